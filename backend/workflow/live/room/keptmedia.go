package room

import (
	"time"

	"meetclub/backend/media"
)

// keptMedia is what a saved seat was doing at the media engine, which may have carried on without this server.
type keptMedia struct {
	serial           string // It is empty unless a [media.Durable] engine had issued the seat's ticket.
	present, sharing bool
	awaitedUntil     time.Time // Until then the seat is not shown as away, although it has no connection.
}

func (x storedSeat) keptMedia() keptMedia {
	return keptMedia{serial: x.TicketSerial, present: !x.Away, sharing: x.Sharing}
}

// MediaRooms lists the rooms in which the media engine may have peers.
func (st *State) MediaRooms() []Breakout {
	rooms := []Breakout{MainRoom}
	for i := range st.Breakouts.Names {
		rooms = append(rooms, Breakout(i+1))
	}
	return rooms
}

// KeepMedia follows [State.Resume] if the engine's rooms have outlived the server. It calls adopt for each of them, and
// the seats keep the tickets that adopt returns.
//
// Clients hide the camera of a seat that is away, and its share ends. A seat whose media still flows is therefore
// awaited for the first half of its grace period, and only then counts as away.
func (st *State) KeepMedia(now time.Time, adopt func(Breakout, []media.Holder) map[SeatID]media.Ticket) {
	for _, in := range st.MediaRooms() {
		var seats []*seat
		var holders []media.Holder
		for _, x := range st.Seats {
			if x.kept.serial == "" || x.Breakout != in {
				continue
			}
			if x.kept.present {
				x.Away, x.Sharing, x.kept.awaitedUntil = false, x.kept.sharing, now.Add(st.grace/2)
			}
			seats, holders = append(seats, x), append(holders, media.Holder{Peer: x.ID, Serial: x.kept.serial, Grant: x.grant()})
		}
		tickets := adopt(in, holders)
		for _, x := range seats {
			if ticket, kept := tickets[x.ID]; kept {
				x.peer = peerState{admitted: true, id: Peer{x.ID, in}, grant: x.grant(), ticket: ticket}
			}
		}
	}
}

// awaited reports whether a seat's client has yet to come back after a restart, and is not shown as away meanwhile.
func (x *seat) awaited() bool { return x.conn == 0 && !x.kept.awaitedUntil.IsZero() }

// stopAwaiting marks as away the seats that have been awaited for long enough.
func (s *step) stopAwaiting() {
	for _, x := range s.Seats {
		if s.now.Before(x.kept.awaitedUntil) {
			continue
		}
		if x.awaited() {
			x.markAway(x.DroppedAt)
		}
		x.kept = keptMedia{}
	}
}
