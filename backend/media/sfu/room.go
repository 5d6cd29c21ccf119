package sfu

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"meetclub/backend/media"
	"meetclub/backend/media/sfu/speaker"
)

var (
	errRoomClosed = errors.New("the room is closed")
	errNoPeer     = errors.New("no such peer")
)

// A peer is the holder of a ticket, whether or not it is connected. The room's lock guards the fields from token
// on.
type peer struct {
	id     media.PeerID
	room   *room
	served bool // It stands for a [servedMicrophone], and is not among the room's peers.

	token     string
	grant     media.Grant
	session   *session // nil while not connected
	published []*publishedTrack
}

// receiveOnly reports whether p may publish nothing. If such a peer offers tracks all the same, no subscriber allocates
// a slot for them.
func (p *peer) receiveOnly() bool { return p.grant == media.Grant{} }

// room implements [media.Room]. It holds the desired state: the grants, the mutes and the published tracks. After a
// change it wakes the sessions, and each session updates its own peer connections.
type room struct {
	engine  *Engine
	log     *slog.Logger
	stop    context.CancelFunc
	workers sync.WaitGroup

	dispatcher *dispatcher
	voices     voiceSwitch

	mu        sync.Mutex
	peers     map[media.PeerID]*peer // nil once closed
	senders   int                    // how many of them may publish
	published []*publishedTrack
	taps      []*tap

	// These are what the sessions were last told.
	speakers []media.PeerID
	loudest  [speaker.Voices]*publishedTrack
}

func openRoom(engine *Engine, log *slog.Logger) *room {
	ctx, stop := context.WithCancel(context.Background())
	r := &room{engine: engine, log: log, stop: stop, dispatcher: newDispatcher(engine.network), peers: map[media.PeerID]*peer{}}
	r.workers.Go(func() { r.run(ctx) })
	r.workers.Go(func() { r.dispatcher.run(ctx) })
	return r
}

func (r *room) Admit(_ context.Context, id media.PeerID, grant media.Grant) (media.Ticket, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.peers == nil {
		return media.Ticket{}, errRoomClosed
	}
	p := r.peers[id]
	if p == nil {
		p = &peer{id: id, room: r}
		r.peers[id] = p
	}
	r.disconnect(p, closeReplaced)
	r.setGrant(p, grant)
	return r.engine.issueTicket(p), nil
}

func (r *room) Allow(_ context.Context, id media.PeerID, grant media.Grant) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.peers[id]
	if p == nil {
		return errNoPeer
	}
	r.setGrant(p, grant)
	return nil
}

func (r *room) setGrant(p *peer, grant media.Grant) {
	wasReceiveOnly := p.receiveOnly()
	p.grant = grant
	p.applyGrant()
	switch {
	case wasReceiveOnly && !p.receiveOnly():
		r.addSenders(1)
		r.announce(p)
	case !wasReceiveOnly && p.receiveOnly():
		r.addSenders(-1)
		r.withdraw(p)
	}
}

func (r *room) Evict(_ context.Context, id media.PeerID) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p := r.peers[id]; p != nil {
		r.evict(p)
	}
	return nil
}

func (r *room) Close(context.Context) error {
	r.stop()
	r.workers.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.peers {
		r.evict(p)
	}
	r.peers = nil
	return nil
}

func (r *room) evict(p *peer) {
	r.engine.tickets.Delete(p.token)
	p.token = ""
	r.disconnect(p, closeEvicted)
	r.setGrant(p, media.Grant{})
	delete(r.peers, p.id)
}

// disconnect stops a peer's media at once, in both directions. The session's goroutine closes its connections
// afterwards.
func (r *room) disconnect(p *peer, reason string) {
	if p.session == nil {
		return
	}
	p.session.terminate(reason)
	p.session = nil
	p.applyGrant()
	r.withdraw(p)
	r.published = slices.DeleteFunc(r.published, func(pub *publishedTrack) bool { return pub.peer == p })
	p.published = nil
}

// applyGrant enables those of p's published tracks that are granted and not muted, and disables the rest.
func (p *peer) applyGrant() {
	for _, pub := range p.published {
		pub.setEnabled(p.session != nil && pub.source.allowedBy(p.grant) && !p.session.muted[pub.source])
	}
}

// announce tells the taps and the subscribers that p's tracks can be received.
func (r *room) announce(p *peer) {
	if len(p.published) == 0 || p.receiveOnly() {
		return
	}
	for _, t := range r.taps {
		t.add(p.published)
	}
	r.wakeSubscribersOf(p)
}

// withdraw tells them that p's tracks can no longer be received.
func (r *room) withdraw(p *peer) {
	if len(p.published) == 0 {
		return
	}
	for _, t := range r.taps {
		t.remove(p.published)
	}
	r.wakeSubscribersOf(p)
}

// sessions yields the session of each peer who is connected.
func (r *room) sessions(yield func(*session) bool) {
	for _, p := range r.peers {
		if p.session != nil && !yield(p.session) {
			return
		}
	}
}

// attach makes s its peer's current session. It reports false if the ticket has been revoked in the meantime.
func (r *room) attach(s *session, token string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.peer.token != token {
		return false
	}
	r.disconnect(s.peer, closeReplaced)
	s.peer.session = s
	s.wake()
	if len(r.speakers) > 0 {
		s.conn.Send(Speakers{r.speakers})
	}
	return true
}

// ifCurrent runs change under the room's lock, unless s has been disconnected or replaced.
func (r *room) ifCurrent(s *session, change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.peer.session == s {
		change()
	}
}

func (r *room) leave(s *session) { r.ifCurrent(s, func() { r.disconnect(s.peer, closeLeft) }) }

func (r *room) mute(s *session, source Source, muted bool) {
	r.ifCurrent(s, func() {
		s.muted[source] = muted
		s.peer.applyGrant()
	})
}

func (r *room) publish(s *session, pub *publishedTrack) {
	r.ifCurrent(s, func() {
		pub.start(r.senders > LargeRoomSize, time.Now())
		r.published, s.peer.published = append(r.published, pub), append(s.peer.published, pub)
		s.peer.applyGrant()
		r.announce(s.peer)
	})
}
