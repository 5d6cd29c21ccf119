package livekit

import (
	"context"

	"meetclub/backend/media"
)

// LiveKit keeps a participant for as long as its peer connection lives, with or without signalling. A call therefore
// survives this server as long as nobody deletes its room, and the next server accepts the same tickets.
var _ media.Durable = (*Engine)(nil)

// Fence implements [media.Durable].
func (e *Engine) Fence(inCharge func() error) { e.inCharge = inCharge }

// change is like [Engine.call], for a request that alters a room.
func (e *Engine) change(ctx context.Context, call func(node) error) error {
	return e.call(ctx, func(n node) error {
		if e.inCharge != nil {
			if err := e.inCharge(); err != nil {
				return err
			}
		}
		return call(n)
	})
}

// Adopt implements [media.Durable].
func (e *Engine) Adopt(id media.RoomID, holders []media.Holder) (media.Room, map[media.PeerID]media.Ticket) {
	r, tickets := openRoom(e, id), map[media.PeerID]media.Ticket{}
	r.syncMu.Lock()
	defer r.syncMu.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, holder := range holders {
		ticket, err := e.ticket(ticketClaims{id, holder.Peer, holder.Serial})
		if err != nil {
			continue // This peer is admitted afresh when it returns.
		}
		p := peer{serial: holder.Serial, grant: holder.Grant}
		p.valid, p.revoke = context.WithCancel(r.ctx)
		r.peers[holder.Peer], tickets[holder.Peer] = p, ticket
	}
	r.reconcilesLeft = reconcileAttempts // The earlier server's last changes may have reached only LiveKit, or only the database.
	e.rooms.Store(id, r)
	return r, tickets
}

// Release implements [media.Durable]. The room stays listed, so that a client that reconnects at this moment is told to
// try again, and not that its ticket is invalid.
func (e *Engine) Release(id media.RoomID) {
	found, _ := e.rooms.Load(id)
	if r, open := found.(*room); open {
		r.halt()
	}
}
