package room

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
)

// These errors refuse a seat to someone who has passed the access check.
var (
	ErrFull       = fault.Define(fault.Forbidden, "room_full", "会议人数已达上限（{capacity} 人）", "The meeting is full ({capacity} people)")
	ErrServerFull = fault.Define(fault.Forbidden, "server_full", "服务器已满，暂时无法容纳更多人。请稍后再试，或联系管理员", "The server is full, and cannot take anyone else now. Try again later, or tell an administrator")
	ErrLocked     = fault.Define(fault.Forbidden, "room_locked", "主持人已锁定会议", "The host has locked the meeting")
	ErrRemoved    = fault.Define(fault.Forbidden, "removed", "您已被主持人移出此会议", "The host has removed you from this meeting")
)

// Arrival is the input for a new connection that has sent its [Join].
type Arrival struct {
	Join
	Conn            ConnID
	Locale          fault.Language
	Who             attendance.Who
	Session         store.ID
	Avatar          string
	AlternativeHost bool // They may host in the owner's place.
	Panelist        bool
	Outsider        bool
	ProvenEmail     string
	ServerFull      bool  // One more person would spoil the meetings of those who are in.
	Denied          error // If set, it says why they may not take a new seat. They may still return to an old one.
	Plan            *Plan // This is the meeting's plan as the access check read it.

	// These are used if a new seat is made. The caller draws them at random, so that a step stays deterministic.
	NewID  SeatID
	NewKey string
}

func (a Arrival) applyTo(s *step) {
	if a.Plan != nil && a.Denied == nil {
		PlanChanged(*a.Plan).applyTo(s)
	}
	if KeyHasRunPrefix(a.Key) && !strings.HasPrefix(a.Key, s.keyPrefix()) {
		s.emit(Send{a.Conn, Goodbye{Ended}})
		s.emit(HangUp{a.Conn, string(Ended)})
		return
	}
	x, err := s.formerSeat(a)
	returning := x != nil
	if x == nil && err == nil {
		x, err = s.newSeat(a)
	}
	if err != nil {
		s.emit(Send{a.Conn, Refusal(a.Join, err, a.Locale)})
		s.emit(HangUp{a.Conn, fault.From(err).Reason})
		return
	}
	if returning {
		s.returned = x
	}
	s.disconnect(x, Replaced)
	x.conn, x.language, x.Away, x.lastVisibility = a.Conn, a.Locale, false, visibility{}
	x.takesBatches, x.pagesChat = slices.Contains(a.Features, Batches), slices.Contains(a.Features, ChatHistory)
	x.takesCaptions, x.takesRichChat = slices.Contains(a.Features, Captions), slices.Contains(a.Features, RichChat)
	x.showsStream = slices.Contains(a.Features, LiveStream)
	x.peer.delivered = false
	if x.UserID != 0 {
		x.SessionID = a.Session
	}
	// A host may have stopped their microphone or camera while they were away.
	if a.Microphone && x.ForceMuted {
		s.send(x, Stopped{Microphone})
	}
	if a.Camera && x.CameraStopped {
		s.send(x, Stopped{Camera})
	}
}

func (s *step) newSeat(a Arrival) (*seat, error) {
	x := &seat{
		Seat: Seat{
			ID: a.NewID, Name: a.Name, Avatar: a.Avatar, Guest: a.Who.UserID == 0, Outsider: a.Outsider,
			Role: s.roleFor(a), Place: Lobby, Microphone: a.Microphone, Camera: a.Camera,
		},
		Who: a.Who, privateSeat: privateSeat{Key: s.keyPrefix() + a.NewKey, Person: a.Who.PersonKey(a.Name), ProvenEmail: a.ProvenEmail},
	}
	if err := cmp.Or(a.Denied, s.checkNewSeat(x, a)); err != nil {
		return nil, err
	}
	switch {
	case x.Role == Host:
		s.makeHost(x)
	case x.Role == CoHost || x.Role == Panelist:
		s.admit(x)
	case x.Guest && x.PassID == 0 && slices.ContainsFunc(s.Removed, func(r removal) bool { return r.Address == x.Address }):
		x.Place = WaitingRoom
	}
	if s.Webinar.On {
		s.LastAlias++
		x.Alias = s.LastAlias
	}
	s.Seats = append(s.Seats, x)
	s.Expelled = slices.DeleteFunc(s.Expelled, func(user store.ID) bool { return user == x.UserID })
	return x, nil
}

func (st *State) roleFor(a Arrival) Role {
	switch {
	case a.Who.UserID == st.HostID, a.AlternativeHost && st.host() == nil:
		return Host
	case a.AlternativeHost:
		return CoHost
	case st.Webinar.On && !a.Panelist:
		return Viewer
	}
	return st.speakerRole()
}

// checkNewSeat returns the reason why a new seat is refused, or nil.
func (st *State) checkNewSeat(x *seat, a Arrival) error {
	switch {
	case st.wasRemoved(x.Who, a.Key):
		return ErrRemoved
	case st.Controls.Locked && x.Role != Host && x.Role != CoHost:
		return ErrLocked
	case a.ServerFull && (x.Role != Host || len(st.Seats) == 0): // People who are in may be waiting for their host.
		return ErrServerFull
	}
	return st.checkCapacity(x)
}

// checkCapacity returns the reason why a new or returning seat does not fit into the room, or nil.
func (st *State) checkCapacity(x *seat) error {
	switch {
	case x.Role == Host:
	case x.PassID != 0 && st.find(func(other *seat) bool { return other.PassID == x.PassID }) != nil:
		return ErrPassInUse
	case !st.Webinar.On && st.full():
		return ErrFull.With("capacity", st.Capacity)
	case x.Role == Viewer && st.count(isViewer) >= st.Capacity:
		return ErrWebinarFull.With("capacity", st.Capacity)
	case st.Webinar.On && x.Role != Viewer && st.panelIsFull():
		return ErrPanelFull
	}
	return nil
}

// full reports whether the meeting has reached its capacity. One place is reserved for a host who has not arrived.
func (st *State) full() bool {
	taken := len(st.Seats)
	if st.host() == nil {
		taken++
	}
	return taken >= st.Capacity
}

// advanceLobby moves people from the lobby to the waiting room or inside, as far as the meeting's options allow.
func (s *step) advanceLobby() {
	for _, x := range s.Seats {
		switch {
		case x.Place != Lobby, s.waitsForLive(x):
		case x.Role == Panelist:
			s.admit(x)
		case s.Controls.WaitingRoom:
			x.Place = WaitingRoom
		case s.HostHasJoined || s.JoinBeforeHost:
			s.admit(x)
		}
	}
}

func (s *step) admit(x *seat) {
	x.Place = Inside
	if s.Controls.MuteOnEntry && x.rank() < rankCoHost || !s.mayUnmute(x) {
		s.stop(x, Microphone)
	}
}

// SessionRevoked is the input for a connection whose user has been signed out, disabled or deleted.
type SessionRevoked struct{ Conn ConnID }

func (r SessionRevoked) applyTo(s *step) {
	if x := s.byConn(r.Conn); x != nil {
		s.removeSeat(x, SignedOut)
	}
}

// TickInterval is how often a room gets a [Tick].
const TickInterval = 500 * time.Millisecond

// Tick is the periodic input that handles timeouts and batched updates.
type Tick struct{}

func (Tick) applyTo(s *step) {
	s.stopAwaiting()
	s.markAbsent()
	s.countViewers()
	s.sendUpvotes()
}

// ForcedEnd is the input that ends the room for everyone.
type ForcedEnd struct{}

func (ForcedEnd) applyTo(s *step) {
	s.removeSeats(Ended, everyone)
	s.Absent = nil
}
