package live

import (
	"meetclub/backend/fault"
	"meetclub/backend/store"
)

// ErrFull refuses one person too many.
var ErrFull = fault.Define(fault.Forbidden, "room_full", "会议人数已达上限（{capacity} 人）", "The meeting is full ({capacity} people)")

// arrival is a new connection that has given its [Join].
type arrival struct {
	Join
	link        linkID
	language    fault.Language
	userID      store.ID
	avatar      string
	alternative bool  // they may host in the owner's place
	barred      error // why they may not take a new seat, if so

	// For a new seat. They are drawn outside, so that a step is repeatable.
	newID  SeatID
	newKey string
}

func (a arrival) happen(s *step) {
	x := s.find(func(x *seat) bool { return x.Key == a.Key && (x.UserID == 0 || x.UserID == a.userID) })
	if x == nil {
		var err error
		if x, err = s.newSeat(a); err != nil {
			s.do(send{a.link, Refusal(a.Join, err, a.language)})
			s.do(hangUp{a.link})
			return
		}
	}
	s.disconnect(x, Replaced)
	x.link, x.language, x.Away, x.saw = a.link, a.language, false, outlook{}
	x.admission.delivered = false
}

func (s *step) newSeat(a arrival) (*seat, error) {
	hosts := a.userID == s.HostID || a.alternative && s.host() == nil
	switch {
	case a.barred != nil:
		return nil, a.barred
	case !hosts && s.full():
		return nil, ErrFull.With("capacity", s.Capacity)
	}
	x := &seat{
		Seat: Seat{
			ID: a.newID, Name: a.Name, Avatar: a.avatar, Guest: a.userID == 0,
			Role: Participant, Place: Lobby, Microphone: a.Microphone, Camera: a.Camera,
		},
		Key: a.newKey, UserID: a.userID,
	}
	if hosts {
		s.makeHost(x)
	} else if a.alternative {
		x.Place = Inside
	}
	s.Seats = append(s.Seats, x)
	return x, nil
}

// full keeps one place free for a host who is not there yet.
func (st *state) full() bool {
	taken := len(st.Seats)
	if st.host() == nil {
		taken++
	}
	return taken >= st.Capacity
}

func (s *step) makeHost(x *seat) {
	if old := s.host(); old != nil {
		if old.Role = Participant; s.OnlyHostShares && old != x {
			s.stop(old, Screen)
		}
	}
	x.Role, x.Place, s.Hosted = Host, Inside, true
}

// openLobby moves people on as far as the meeting's options let them.
func (s *step) openLobby() {
	for _, x := range s.Seats {
		switch {
		case x.Place != Lobby:
		case s.Options.WaitingRoom:
			x.Place = WaitingRoom
		case s.Hosted || s.Options.JoinBeforeHost:
			s.letIn(x)
		}
	}
}

func (s *step) letIn(x *seat) {
	x.Place = Inside
	if s.Options.MuteOnEntry {
		s.stop(x, Microphone)
	}
}

// drop is a connection that ended without a [Leave].
type drop struct{ link linkID }

func (d drop) happen(s *step) {
	if x := s.byLink(d.link); x != nil {
		x.link, x.Away, x.droppedAt, x.Sharing = 0, true, s.now, false
	}
}

// revocation is the end of the session that a connection was opened with.
type revocation struct{ link linkID }

func (r revocation) happen(s *step) {
	if x := s.byLink(r.link); x != nil {
		s.dismiss(x, SignedOut)
	}
}

// tick is the passing of time.
type tick struct{}

func (tick) happen(s *step) {
	s.dismissAll(Left, func(x *seat) bool { return x.Away && s.now.Sub(x.droppedAt) >= s.grace })
}

// closure ends the room for everyone.
type closure struct{}

func (closure) happen(s *step) { s.dismissAll(Ended, func(*seat) bool { return true }) }
