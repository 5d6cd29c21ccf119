package room

import (
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

const (
	maxPanel = 100
	// countInterval is the least time between two updates of the viewer count, so that a large audience does not mean
	// more traffic.
	countInterval = 3 * time.Second
	maxSlowMode   = 10 * time.Minute
)

// These errors refuse a seat or a command in a webinar.
var (
	ErrWebinarFull = fault.Define(fault.Forbidden, "webinar_full", "观众人数已满（{capacity} 人），请稍后再试", "The webinar is full ({capacity} viewers); please try again later")
	ErrPanelFull   = fault.Define(fault.Forbidden, "panel_full", "台上最多 100 人", "The panel has at most 100 people")
	ErrPassInUse   = fault.Define(fault.Forbidden, "link_in_use", "此专属链接正在另一台设备上使用，请先在那里离开", "This personal link is in use on another device; leave there first")
	ErrOnlyViewing = fault.Define(fault.Forbidden, "only_viewing", "观众不能开启麦克风或摄像头，您可以举手", "Viewers cannot turn on a microphone or camera; you can raise your hand")
	ErrNotWebinar  = fault.Define(fault.Invalid, "not_a_webinar", "仅网络研讨会支持此功能", "Only a webinar has this")
	ErrNotMeeting  = fault.Define(fault.Invalid, "not_a_meeting", "网络研讨会不支持此功能", "A webinar does not have this")
)

// Webinar holds the state that only webinars have.
type Webinar struct {
	On         bool `json:"on"`
	Rehearsing bool `json:"rehearsing" doc:"The panel meets while viewers wait."`
	Viewers    int  `json:"viewers" doc:"Inside; at most 3 s old."`
}

// speakerRole returns the lowest role that may publish: participant in a meeting, and panelist in a webinar.
func (st *State) speakerRole() Role {
	if st.Webinar.On {
		return Panelist
	}
	return Participant
}

func (st *State) count(match func(*seat) bool) (n int) {
	for _, x := range st.Seats {
		if match(x) {
			n++
		}
	}
	return n
}

func isViewer(x *seat) bool { return x.Role == Viewer }

func (st *State) panelIsFull() bool { return len(st.Seats)-st.count(isViewer) >= maxPanel }

// waitsForLive reports whether a seat must wait for the webinar to go live.
func (st *State) waitsForLive(x *seat) bool {
	return x.Role == Viewer && (!st.HostHasJoined || st.Webinar.Rehearsing)
}

func (s *step) countViewers() {
	viewers := s.count(func(x *seat) bool { return x.rank() == rankViewer })
	if viewers != s.Webinar.Viewers && s.now.Sub(s.viewersCountedAt) >= countInterval {
		s.Webinar.Viewers, s.viewersCountedAt = viewers, s.now
	}
}

// GoLive ends the rehearsal and lets the viewers in.
type GoLive struct{}

func (GoLive) Type() string  { return "goLive" }
func (GoLive) minRank() rank { return rankCoHost }

func (GoLive) run(s *step, _ *seat) error {
	s.Webinar.Rehearsing = false
	return nil
}

// Promote brings a viewer onto the panel, or sends a panelist back.
type Promote struct {
	Seat SeatID `json:"seat"`
	Role Role   `json:"role" enum:"panelist,viewer"`
}

func (Promote) Type() string  { return "promote" }
func (Promote) minRank() rank { return rankCoHost }

func (c Promote) run(s *step, by *seat) error {
	x, err := s.target(by, c.Seat)
	switch {
	case err != nil:
		return err
	case !s.Webinar.On:
		return ErrNotWebinar
	case c.Role != Panelist && c.Role != Viewer:
		return errMalformed
	case c.Role == Panelist && x.Role == Viewer && s.panelIsFull():
		return ErrPanelFull
	}
	x.Role, x.Talking, x.Hand = c.Role, false, 0
	s.logRole(by, x)
	if c.Role == Viewer { // The client turns its sources off when it sees the new role, so no [Stopped] is sent.
		x.Microphone, x.Camera, x.Sharing = false, false, false
	}
	if x.Place == Inside && s.waitsForLive(x) {
		x.Place = Lobby
	}
	return nil
}

// AllowTalk lets a viewer turn their microphone on and asks them to, or takes that back.
type AllowTalk struct {
	Seat    SeatID `json:"seat"`
	Allowed bool   `json:"allowed"`
}

func (AllowTalk) Type() string  { return "allowTalk" }
func (AllowTalk) minRank() rank { return rankCoHost }

func (c AllowTalk) run(s *step, by *seat) error {
	x, err := s.target(by, c.Seat)
	switch {
	case err != nil:
		return err
	case x.rank() != rankViewer:
		return ErrNoSeat
	}
	if x.Talking = c.Allowed; c.Allowed {
		x.MayUnmute, x.Hand = true, 0
		s.send(x, Asked{Microphone})
	}
	return nil
}

// PassesRevoked removes whoever joined with one of these personal links.
type PassesRevoked []store.ID

func (ids PassesRevoked) applyTo(s *step) {
	for _, id := range ids {
		revoked := func(x *seat) bool { return x.PassID == id }
		s.removeSeats(Revoked, revoked)
		s.Absent = slices.DeleteFunc(s.Absent, revoked)
	}
}
