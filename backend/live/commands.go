package live

import (
	"crypto/subtle"
	"slices"
	"time"

	"meetclub/backend/fault"
	"meetclub/backend/socket"
	"meetclub/backend/typed"
)

// What a command can be refused with.
var (
	ErrNoSeat         = fault.Define(fault.NotFound, "seat_not_found", "该成员已不在会议中", "That person is no longer in the meeting")
	ErrOnlyHostShares = fault.Define(fault.Forbidden, "only_host_shares", "此会议只有主持人可以共享屏幕", "Only the host may share in this meeting")
	ErrOwnerHosts     = fault.Define(fault.Forbidden, "owner_hosts", "会议的创建者正在主持", "The meeting's own host is here")
	ErrWrongHostKey   = fault.Define(fault.Invalid, "wrong_host_key", "主持人密钥错误", "The host key is wrong")
	ErrOtherSharing   = fault.Define(fault.Forbidden, "other_sharing", "{name} 正在共享屏幕", "{name} is sharing a screen")
)

// A command is a message from a seat. It checks the sender's right before it changes anything.
type command interface {
	socket.Message
	run(s *step, by *seat) error
}

// order is a command as it comes off a connection.
type order struct {
	link    linkID
	command command
}

func (o order) happen(s *step) {
	by := s.byLink(o.link)
	if by == nil {
		return
	}
	if err := o.command.run(s, by); err != nil {
		s.tell(by, Refusal(o.command, err, by.language))
	}
}

// Leave gives up the seat.
type Leave struct{}

func (Leave) Type() string { return "leave" }

func (Leave) run(s *step, by *seat) error {
	s.dismiss(by, Left)
	return nil
}

// SetDevices says whether the sender's microphone and camera are on.
type SetDevices struct {
	Microphone bool `json:"microphone"`
	Camera     bool `json:"camera"`
}

func (SetDevices) Type() string { return "setDevices" }

func (c SetDevices) run(_ *step, by *seat) error {
	by.Microphone, by.Camera = c.Microphone, c.Camera
	return nil
}

// stop turns one of a seat's sources off, and tells its client to do the same.
func (s *step) stop(x *seat, source Source) {
	on := map[Source]*bool{Microphone: &x.Microphone, Camera: &x.Camera, Screen: &x.Sharing}[source]
	if *on {
		*on = false
		s.tell(x, Stopped{source})
	}
}

// Share starts or stops sharing a screen. One person shares at a time, and a host may take over.
type Share struct {
	On bool `json:"on"`
}

func (Share) Type() string { return "share" }

func (c Share) run(s *step, by *seat) error {
	if by.Place != Inside {
		return fault.ErrForbidden
	}
	if c.On && s.OnlyHostShares && by.Role != Host {
		return ErrOnlyHostShares
	}
	if other := s.sharer(); c.On && other != nil && other != by {
		if by.Role != Host {
			return ErrOtherSharing.With("name", other.Name)
		}
		s.stop(other, Screen)
	}
	by.Sharing = c.On
	return nil
}

// Admit lets one person in from the waiting room. For the host.
type Admit struct {
	Seat SeatID `json:"seat"`
}

func (Admit) Type() string { return "admit" }

func (c Admit) run(s *step, by *seat) error {
	if by.Role != Host {
		return fault.ErrForbidden
	}
	x := s.byID(c.Seat)
	if x == nil {
		return ErrNoSeat
	}
	if x.Place != Inside {
		s.letIn(x)
	}
	return nil
}

// A room takes this many wrong host keys in that time, from all its seats
// together: a guest can take a new seat at will.
const (
	keyGuesses     = 5
	keyGuessWindow = 10 * time.Minute
)

// ClaimHost takes the host's role with the meeting owner's host key, unless the owner is hosting.
type ClaimHost struct {
	Key string `json:"key"`
}

func (ClaimHost) Type() string { return "claimHost" }

func (c ClaimHost) run(s *step, by *seat) error {
	if host := s.host(); host != nil && host.UserID == s.HostID && !host.Away {
		return ErrOwnerHosts
	}
	s.keyGuesses = slices.DeleteFunc(s.keyGuesses, func(at time.Time) bool { return s.now.Sub(at) >= keyGuessWindow })
	if len(s.keyGuesses) >= keyGuesses {
		return fault.ErrTooMany
	}
	if s.HostKey == "" || subtle.ConstantTimeCompare([]byte(typed.Digits(c.Key)), []byte(s.HostKey)) != 1 {
		s.keyGuesses = append(s.keyGuesses, s.now)
		return ErrWrongHostKey
	}
	s.makeHost(by)
	return nil
}

// End ends the meeting for everyone. For the host.
type End struct{}

func (End) Type() string { return "end" }

func (End) run(s *step, by *seat) error {
	if by.Role != Host {
		return fault.ErrForbidden
	}
	closure{}.happen(s)
	return nil
}
