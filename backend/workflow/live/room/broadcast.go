package room

import "reflect"

// visibility holds the facts (role, place, breakout room) that decide which events a seat receives. When they change,
// the seat gets a new snapshot. The zero value belongs to a seat that has been sent nothing yet.
type visibility struct {
	self      SeatID
	inside    bool
	moderator bool
	viewer    bool // They are in a webinar's audience.
	breakout  Breakout
	richChat  bool // Their client can show that a line was deleted.
}

func (x *seat) visibility() visibility {
	return visibility{self: x.ID, inside: x.Place == Inside, moderator: x.rank() >= rankCoHost, viewer: x.Role == Viewer, breakout: x.Breakout, richChat: x.takesRichChat}
}

// hasSnapshot reports whether a seat's client is up to date. Otherwise it gets a snapshot at the end of this step.
func (x *seat) hasSnapshot() bool { return x.conn != 0 && x.lastVisibility == x.visibility() }

func (v visibility) canSee(other Seat) bool {
	if other.ID == "" { // This is the empty seat from before an arrival or after a departure.
		return false
	}
	together := v.inside && other.Place == Inside && other.Breakout == v.breakout
	return other.ID == v.self || v.moderator || together && (!v.viewer || other.Role != Viewer || other.Talking)
}

// redactSeat hides the name and avatar of one viewer from another.
func (v visibility) redactSeat(other Seat) Seat {
	if v.viewer && other.Role == Viewer && other.ID != v.self {
		other.Name, other.Avatar = "", ""
	}
	return other
}

// redactRoom hides what a seat may not know about the room. People who are waiting do not get the passcode, because
// the host may have changed it to keep them out.
func (v visibility) redactRoom(r Room) Room {
	if !v.inside {
		r.Passcode, r.JoinURL = "", ""
	}
	if !v.moderator {
		r.RemovedPeople, r.Streaming = nil, Streaming{On: r.Streaming.On}
	}
	return r
}

// A seatChange is a seat before and after. One of the two is the zero Seat if it has arrived or left.
type seatChange struct{ was, is Seat }

// broadcast sends each seat the difference between what it was last sent and what it may see now.
func (s *step) broadcast() {
	var changes []seatChange
	for _, x := range s.departed {
		changes = append(changes, seatChange{was: x.lastSent})
	}
	for _, x := range s.Seats {
		if x.Seat != x.lastSent {
			changes = append(changes, seatChange{x.lastSent, x.Seat})
		}
	}
	s.batcher.seatsChanged = s.batcher.seatsChanged || len(changes) > 0
	roomChanged, due := !reflect.DeepEqual(s.Room, s.lastSentRoom), s.takeNews()
	s.lastSentRoom = s.Room

	forRoster, forBatch := audiences{}, audiences{}
	for _, x := range s.Seats {
		view, ownChange := x.visibility(), x.Seat != x.lastSent
		if x.lastSent = x.Seat; x.conn == 0 {
			continue
		}
		if view != x.lastVisibility {
			x.lastVisibility = view
			if s.sendSnapshot(x).RosterFollows {
				forRoster.add(x)
			}
			continue
		}
		if roomChanged {
			s.send(x, RoomChanged{view.redactRoom(s.Room)})
		}
		if !x.takesBatches {
			s.sendChanges(x, changes)
			continue
		}
		if ownChange {
			s.send(x, SeatChanged{x.Seat})
		}
		if due != nil {
			forBatch.add(x)
		}
	}
	for view, conns := range forRoster {
		s.emit(Multicast{conns, s.batcher.rosterFor(view)})
	}
	for view, conns := range forBatch {
		if batch, worthSending := due.batchFor(view); worthSending {
			s.emit(Multicast{conns, batch})
		}
	}
}

// sendChanges sends one message for each change that a seat can see.
func (s *step) sendChanges(to *seat, changes []seatChange) {
	view := to.visibility()
	for _, c := range changes {
		if view.canSee(c.is) {
			s.send(to, SeatChanged{view.redactSeat(c.is)})
		} else if view.canSee(c.was) {
			s.send(to, SeatLeft{c.was.ID})
		}
	}
}

func (s *step) sendSnapshot(to *seat) Snapshot {
	snapshot := s.snapshot(to)
	snapshot.Features, snapshot.Now = Features, s.now
	s.send(to, snapshot)
	return snapshot
}

func (st *State) snapshot(to *seat) Snapshot {
	view := to.visibility()
	snapshot := Snapshot{Self: to.ID, Key: to.Key, Room: view.redactRoom(st.Room), Polls: []Poll{}, Questions: []Question{}}
	if snapshot.RosterFollows = to.takesBatches && len(st.Seats) > smallRoom; snapshot.RosterFollows {
		snapshot.Seats = []Seat{to.Seat}
	} else {
		snapshot.Seats = st.seatsSeenBy(view)
	}
	if to.pagesChat {
		page := st.chatBefore(st.LastNumber+1, view)
		snapshot.Chat, snapshot.EarlierChat = page.Lines, page.Earlier
	} else {
		snapshot.Chat = st.latestChat(view)
	}
	for _, p := range st.Polls {
		if seen, may := p.seenBy(to); may {
			snapshot.Polls = append(snapshot.Polls, seen)
		}
	}
	for _, q := range st.Questions {
		if view.inside {
			snapshot.Questions = append(snapshot.Questions, q.seenBy(to))
		}
	}
	return snapshot
}

func (st *State) seatsSeenBy(view visibility) (seats []Seat) {
	for _, x := range st.Seats {
		if view.canSee(x.Seat) {
			seats = append(seats, view.redactSeat(x.Seat))
		}
	}
	return seats
}
