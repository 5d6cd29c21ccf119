package livekit

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	lk "github.com/livekit/protocol/livekit"
	"github.com/twitchtv/twirp"

	"meetclub/backend/media"
)

const (
	// After a change that LiveKit did not confirm, the room is reconciled this often and this many times. Together that
	// is longer than a join can take.
	reconcileInterval = time.Second
	reconcileAttempts = 15
	// createInterval is how long the result of CreateRoom is reused, so that clients who join together share one call.
	createInterval = time.Second
	callTimeout    = 5 * time.Second
)

// A peer is the holder of a ticket, whether or not it is connected.
type peer struct {
	serial string // identifies its current ticket
	grant  media.Grant
	valid  context.Context // ends when the ticket is revoked, which closes its signalling
	revoke context.CancelFunc
}

// room implements [media.Room]. It holds the desired state, which is the peers and their grants, and reconciles LiveKit
// with it.
type room struct {
	engine  *Engine
	id      media.RoomID
	log     *slog.Logger
	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	ownTaps string // It begins the identity of each tap of ours. Any other tap was left by an earlier server.

	syncMu         sync.Mutex // keeps our updates to LiveKit in order, and guards reconcilesLeft
	reconcilesLeft int

	mu    sync.Mutex
	peers map[media.PeerID]peer

	served sync.Map // media.PeerID → *servedMicrophone

	createMu  sync.Mutex
	createdAt time.Time
	createErr error
}

func openRoom(engine *Engine, id media.RoomID) *room {
	r := &room{engine: engine, id: id, log: engine.Log.With("room", id), peers: map[media.PeerID]peer{}, ownTaps: tapPrefix + rand.Text()}
	r.ctx, r.stop = context.WithCancel(context.Background())
	r.workers.Go(r.run)
	return r
}

func (r *room) Admit(ctx context.Context, id media.PeerID, grant media.Grant) (media.Ticket, error) {
	if err := errors.Join(r.ctx.Err(), r.engine.Check(ctx), r.Evict(ctx, id)); err != nil {
		return media.Ticket{}, err
	}
	p := peer{serial: rand.Text(), grant: grant}
	p.valid, p.revoke = context.WithCancel(r.ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.peers[id] = p
	return r.engine.ticket(ticketClaims{r.id, id, p.serial})
}

func (r *room) Allow(ctx context.Context, id media.PeerID, grant media.Grant) error {
	r.mu.Lock()
	p, admitted := r.peers[id]
	if p.grant = grant; admitted {
		r.peers[id] = p
	}
	r.mu.Unlock()
	if !admitted {
		return errors.New("no such peer")
	}
	return r.syncPeer(ctx, id)
}

func (r *room) Evict(ctx context.Context, id media.PeerID) error {
	r.mu.Lock()
	p, admitted := r.peers[id]
	delete(r.peers, id)
	r.mu.Unlock()
	if !admitted {
		return nil
	}
	defer p.revoke() // Revoke last, so that LiveKit can still tell the client why it was removed.
	return r.syncPeer(ctx, id)
}

func (r *room) Close(ctx context.Context) error {
	r.engine.rooms.Delete(r.id)
	defer r.halt()
	return ignoreNotFound(r.engine.change(ctx, func(n node) error {
		_, err := n.DeleteRoom(ctx, &lk.DeleteRoomRequest{Room: string(r.id)})
		return err
	}))
}

// halt stops the room's goroutines, and waits for them.
func (r *room) halt() {
	r.mu.Lock()
	r.stop()
	r.mu.Unlock()
	r.workers.Wait()
}

// addWorker counts the caller among the goroutines that [room.halt] waits for, unless the room has been halted.
func (r *room) addWorker() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() == nil {
		r.workers.Add(1)
	}
	return r.ctx.Err()
}

// peerFor returns the peer that holds a ticket, or the zero peer if the ticket has been revoked or replaced.
func (r *room) peerFor(claims ticketClaims) peer {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p := r.peers[claims.peer]; p.serial == claims.serial {
		return p
	}
	return peer{}
}

// ensureCreated makes sure that the room exists in LiveKit, and returns a reachable node. It is called for every
// connection, because LiveKit forgets a room that has stood empty or whose node has died.
func (r *room) ensureCreated(ctx context.Context) (node, error) {
	r.createMu.Lock()
	if time.Since(r.createdAt) > createInterval {
		ctx, cancel := context.WithTimeout(r.ctx, callTimeout)
		defer cancel()
		r.createErr = r.engine.call(ctx, func(n node) error {
			_, err := n.CreateRoom(ctx, &lk.CreateRoomRequest{Name: string(r.id), SyncStreams: true})
			return err
		})
		r.createdAt = time.Now()
	}
	err := r.createErr
	r.createMu.Unlock()
	if err != nil {
		return node{}, err
	}
	return r.engine.reachableNode(ctx)
}

// syncPeer sends a peer's desired state to LiveKit: its grant, or its removal. Any failure starts reconciliation. That
// includes "not found", because the peer may be joining at this very moment with an older token.
func (r *room) syncPeer(ctx context.Context, id media.PeerID) error {
	r.syncMu.Lock()
	defer r.syncMu.Unlock()
	r.mu.Lock()
	p, admitted := r.peers[id]
	r.mu.Unlock()
	err := r.engine.change(ctx, func(n node) (err error) {
		if admitted {
			_, err = n.UpdateParticipant(ctx, &lk.UpdateParticipantRequest{Room: string(r.id), Identity: string(id), Permission: permission(p.grant)})
		} else {
			_, err = n.RemoveParticipant(ctx, &lk.RoomParticipantIdentity{Room: string(r.id), Identity: string(id)})
		}
		return err
	})
	if err != nil {
		r.reconcilesLeft = reconcileAttempts
	}
	return ignoreNotFound(err)
}

func ignoreNotFound(err error) error {
	if refusal, ok := errors.AsType[twirp.Error](err); ok && refusal.Code() == twirp.NotFound {
		return nil
	}
	return err
}

// run reconciles the room while there are unconfirmed changes, until the room closes.
func (r *room) run() {
	ticker := time.NewTicker(reconcileInterval)
	defer ticker.Stop()
	for {
		select {
		case <-r.ctx.Done():
			return
		case <-ticker.C:
		}
		r.syncMu.Lock()
		due := r.reconcilesLeft > 0
		r.syncMu.Unlock()
		if due && r.reconcile() == nil {
			r.syncMu.Lock()
			r.reconcilesLeft--
			r.syncMu.Unlock()
		}
	}
}

// reconcile lists LiveKit's participants, removes those who are not admitted, and corrects those whose permissions
// differ from their grant.
func (r *room) reconcile() error {
	ctx, cancel := context.WithTimeout(r.ctx, callTimeout)
	defer cancel()
	var present *lk.ListParticipantsResponse
	err := r.engine.call(ctx, func(n node) (err error) {
		present, err = n.ListParticipants(ctx, &lk.ListParticipantsRequest{Room: string(r.id)})
		return err
	})
	for _, participant := range present.GetParticipants() {
		id := media.PeerID(participant.Identity)
		r.mu.Lock()
		p, admitted := r.peers[id]
		r.mu.Unlock()
		if !strings.HasPrefix(participant.Identity, r.ownTaps) && !r.serves(id) && (!admitted || grantOf(participant.Permission) != p.grant) {
			err = errors.Join(err, r.syncPeer(ctx, id))
		}
	}
	return ignoreNotFound(err)
}
