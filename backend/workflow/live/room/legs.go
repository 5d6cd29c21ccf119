package room

import (
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
	"meetclub/backend/media"
)

// A leg is a telephone call that the server holds for a seat. It takes the place of the seat's socket and of its media
// client. Like a connection, it is not saved.

// These errors refuse something that has to do with a telephone.
var (
	ErrNoTelephone   = fault.Define(fault.Forbidden, "no_telephone", "此会议不能通过电话加入", "This meeting cannot be joined by telephone")
	ErrCallerHosts   = fault.Define(fault.Invalid, "caller_cannot_host", "电话参会人不能担任主持人或联席主持人", "Someone on the telephone cannot be a host or a co-host")
	errNotOnThePhone = fault.Define(fault.Invalid, "not_on_telephone", "您的电话已挂断", "Your telephone is no longer connected")
)

// Telephone says what a seat uses a telephone for. It is empty for most.
type Telephone string

// These are the uses.
const (
	Caller      Telephone = "caller" // They have no browser.
	SoundOnCall Telephone = "sound"  // They have moved their sound from their browser to a telephone.
)

// LegID identifies a leg. 0 means none.
type LegID uint64

// LegState is all that a leg needs to know of its seat and its room.
type LegState struct {
	Peer                            media.PeerID // The caller's voice is published under this name.
	Place                           Place
	Breakout                        Breakout
	Muted, Hand                     bool
	Recorded, Streamed, Transcribed bool
	Asked                           int // It counts the hosts' requests to unmute.
}

// These effects drive a leg.
type (
	// UpdateLeg tells a leg of a change.
	UpdateLeg struct {
		Leg   LegID
		State LegState
	}
	// EndLeg hangs up.
	EndLeg struct {
		Leg LegID
		Why GoodbyeReason
	}
)

type leg struct {
	id    LegID
	asked int
	told  LegState
}

// overhear notes a message for the seat's client that its telephone must pass on too.
func (l *leg) overhear(event socket.Message) {
	if asked, is := event.(Asked); is && asked.Source == Microphone {
		l.asked++
	}
}

func (st *State) byLeg(id LegID) *seat { return st.find(func(x *seat) bool { return x.leg.id == id }) }

// CallerArrived is the input for a call that is to get a seat of its own. Applying it sets Err.
type CallerArrived struct {
	Arrival Arrival
	Leg     LegID
	Invited bool // A host has called them, so they do not wait.
	Err     error
}

func (c *CallerArrived) applyTo(s *step) {
	a := c.Arrival
	if a.Plan != nil {
		PlanChanged(*a.Plan).applyTo(s)
	}
	a.Microphone, a.Panelist = true, c.Invited
	var x *seat
	if x, c.Err = s.newSeat(a); c.Err != nil {
		return
	}
	if x.Telephone, x.leg = Caller, (leg{id: c.Leg}); c.Invited {
		s.admit(x)
	}
}

// CheckCallOut returns the reason why a person whom a host is about to call would get no seat, or nil.
func (st *State) CheckCallOut(a Arrival) error {
	return st.checkNewSeat(&seat{Seat: Seat{Role: st.speakerRole()}, Who: a.Who}, a)
}

// SoundMoved is the input for a call that takes over the sound of an existing seat. Applying it sets Err.
type SoundMoved struct {
	SeatKey string
	Leg     LegID
	Err     error
}

func (m *SoundMoved) applyTo(s *step) {
	var x *seat
	if x, m.Err = s.byKey(m.SeatKey, rankViewer); m.Err == nil && s.Confidential {
		m.Err = ErrNoTelephone
	}
	if m.Err == nil {
		on := x.Microphone
		s.endLeg(x, Replaced)
		x.Telephone, x.leg, x.Microphone = SoundOnCall, leg{id: m.Leg}, on
	}
}

// LegEnded is the input for a call that has been hung up.
type LegEnded struct{ Leg LegID }

func (e LegEnded) applyTo(s *step) {
	switch x := s.byLeg(e.Leg); {
	case x == nil:
	case x.Telephone == Caller:
		s.removeSeat(x, Left)
	default:
		s.endLeg(x, Left)
	}
}

// endLeg hangs up a seat's telephone, if it has one. A browser that is away gets its grace period from now.
func (s *step) endLeg(x *seat, why GoodbyeReason) {
	if x.leg.id == 0 {
		return
	}
	s.emit(EndLeg{x.leg.id, why})
	if x.leg = (leg{}); x.Telephone == SoundOnCall {
		x.Telephone, x.Microphone = "", false
	}
	if x.Away {
		x.DroppedAt, x.graceEnds = s.now, s.now.Add(s.grace)
	}
}

// MuteToggled is the input for a caller's *6. Applying it sets Err.
type MuteToggled struct {
	Leg LegID
	Err error
}

func (t *MuteToggled) applyTo(s *step) {
	if x := s.byLeg(t.Leg); x != nil && x.Place == Inside {
		t.Err = s.muteLeg(x, x.Microphone)
	}
}

// LegMuted is the input for a person who mutes or unmutes their telephone from their browser. Applying it sets Err.
type LegMuted struct {
	SeatKey string
	Muted   bool
	Err     error
}

func (m *LegMuted) applyTo(s *step) {
	x, err := s.byKey(m.SeatKey, rankViewer)
	switch {
	case err != nil:
		m.Err = err
	case x.leg.id == 0:
		m.Err = errNotOnThePhone
	default:
		m.Err = s.muteLeg(x, m.Muted)
	}
}

func (s *step) muteLeg(x *seat, muted bool) error {
	if !muted && !s.mayUnmute(x) {
		return ErrNoUnmuting
	}
	x.Microphone, x.ForceMuted = !muted, x.ForceMuted && muted
	return nil
}

// HandToggled is the input for a caller's *9.
type HandToggled struct{ Leg LegID }

func (t HandToggled) applyTo(s *step) {
	if x := s.byLeg(t.Leg); x != nil && x.Place == Inside {
		_ = Hand{Raised: x.Hand == 0}.run(s, x) // Nobody is refused their own hand.
	}
}

// syncLegs compares each seat that has a leg with what that was last told, and emits the difference. It hangs up in a
// meeting that has become confidential.
func (s *step) syncLegs() {
	var recorded map[Breakout]bool
	for _, x := range s.Seats {
		if s.Confidential {
			s.endLeg(x, Revoked)
		}
		if x.leg.id == 0 {
			continue
		}
		if recorded == nil {
			recorded = s.recordedRooms()
		}
		state := LegState{Peer: x.ID, Place: x.Place, Breakout: x.Breakout, Muted: !x.Microphone || x.ForceMuted, Hand: x.Hand != 0, Asked: x.leg.asked}
		if x.Telephone == SoundOnCall {
			state.Peer = x.ID.Telephone()
		}
		if x.Place == Inside {
			state.Recorded, state.Transcribed = recorded[x.Breakout], slices.Contains(s.Transcription.Rooms, x.Breakout)
			state.Streamed = s.Streaming.On && x.Breakout == MainRoom
		}
		if state != x.leg.told {
			x.leg.told = state
			s.emit(UpdateLeg{x.leg.id, state})
		}
	}
}

// recordedRooms says where the server or somebody's browser is recording.
func (st *State) recordedRooms() map[Breakout]bool {
	recorded := map[Breakout]bool{MainRoom: st.Recording.Cloud == CloudOn}
	for _, x := range st.Seats {
		recorded[x.Breakout] = recorded[x.Breakout] || x.Recording
	}
	return recorded
}

// forgetLeg is for a room that has been read after a restart, which no call survives. A caller's seat is not kept,
// because a number is no proof that the same person has called again.
func (x *seat) forgetLeg(now time.Time) {
	switch x.Telephone {
	case Caller:
		x.graceEnds = now
	case SoundOnCall:
		x.Telephone, x.Microphone = "", false
	}
}

// HolderOf returns the user who has the seat with that key, and whether they host. The seat must be inside.
func (st *State) HolderOf(seatKey string) (user store.ID, moderator bool, err error) {
	x, err := st.byKey(seatKey, rankViewer)
	if err != nil {
		return 0, false, err
	}
	return x.UserID, x.rank() >= rankCoHost, nil
}
