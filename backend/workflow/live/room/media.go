package room

import "meetclub/backend/media"

// peerState is what the media engine has been told about a seat.
type peerState struct {
	admitted  bool
	id        Peer
	serial    int // It counts the seat's admissions, so that a late ticket for an earlier one can be ignored.
	grant     media.Grant
	ticket    media.Ticket
	delivered bool // The ticket has been sent on the seat's current connection.
}

func (x *seat) grant() media.Grant {
	return media.Grant{Microphone: !x.ForceMuted && x.Telephone == "", Camera: !x.CameraStopped && x.Role != Viewer, Screen: x.Sharing}
}

// syncMedia compares each seat with what the media engine was last told, and emits the difference. No other code emits
// media effects, so a seat that is not inside can never get a ticket.
func (s *step) syncMedia() {
	for _, x := range s.departed {
		if x.peer.admitted {
			s.emit(EvictPeer{x.peer.id})
		}
	}
	for _, x := range s.Seats {
		a, in, as, grant := &x.peer, x.Place == Inside && x.Telephone != Caller, Peer{x.ID, x.Breakout}, x.grant()
		if a.admitted && (!in || a.id != as) {
			s.emit(EvictPeer{a.id})
			*a = peerState{serial: a.serial}
		}
		switch {
		// A seat that is away is admitted on its return, since after a restart an external engine may still be down.
		case !a.admitted && in && !x.Away:
			*a = peerState{admitted: true, id: as, serial: a.serial + 1, grant: grant}
			s.emit(AdmitPeer{as, grant, a.serial})
		case a.admitted && a.grant != grant:
			a.grant = grant
			s.emit(UpdateGrant{as, grant})
		}
		if a.ticket != (media.Ticket{}) && !a.delivered && x.conn != 0 {
			a.delivered = true
			s.send(x, Admitted{a.ticket})
		}
	}
}

// TicketIssued is the engine's answer to an [AdmitPeer].
type TicketIssued struct {
	Request AdmitPeer
	Ticket  media.Ticket
	Err     error
}

func (t TicketIssued) applyTo(s *step) {
	x := s.byID(t.Request.Seat)
	switch {
	case x == nil || !x.peer.admitted || x.peer.serial != t.Request.serial:
	case t.Err != nil:
		s.removeSeat(x, Failed)
	default:
		x.peer.ticket = t.Ticket
	}
}
