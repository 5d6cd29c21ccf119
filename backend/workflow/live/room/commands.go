package room

import (
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/socket"
)

// These errors refuse a command.
var (
	ErrNoSeat        = fault.Define(fault.NotFound, "seat_not_found", "该成员已不在会议中", "That person is no longer in the meeting")
	ErrNoUnmuting    = fault.Define(fault.Forbidden, "no_unmuting", "主持人不允许自行解除静音，您可以举手", "The host does not let people unmute; you can raise your hand")
	ErrCameraStopped = fault.Define(fault.Forbidden, "camera_stopped", "主持人停止了您的视频，您可以举手", "The host has stopped your video; you can raise your hand")
)

// A rank is a level of permission. Each rank may do everything that the ranks before it may.
type rank int

const (
	rankWaiting rank = iota // This is the rank of anyone in the lobby or the waiting room.
	rankViewer
	rankParticipant
	rankCoHost
	rankHost
)

func (r Role) rank() rank {
	switch r {
	case Host:
		return rankHost
	case CoHost:
		return rankCoHost
	case Viewer:
		return rankViewer
	default:
		return rankParticipant
	}
}

func (x *seat) rank() rank {
	if x.Place != Inside {
		return rankWaiting
	}
	return x.Role.rank()
}

// A Command is a message from a client. Its run method must leave the state unchanged when it returns an error.
type Command interface {
	socket.Message
	minRank() rank
	run(s *step, by *seat) error
}

// CommandReceived is the input for a command that has arrived on a connection.
type CommandReceived struct {
	Conn    ConnID
	Command Command
	ID      string // It is empty unless the client wants an [Ack].
}

func (v CommandReceived) applyTo(s *step) {
	by := s.byConn(v.Conn)
	if by == nil {
		return
	}
	s.byModerator = by.rank() >= rankCoHost
	var err error
	switch {
	case slices.Contains(by.Applied, v.ID): // It was sent again after a dropped connection.
	case by.rank() < v.Command.minRank():
		err = fault.ErrForbidden
	default:
		err = v.Command.run(s, by)
	}
	if err != nil {
		refused := Refusal(v.Command, err, by.language)
		refused.ID = v.ID
		s.send(by, refused)
		return
	}
	s.acknowledge(by, v.ID)
}

// target finds the seat that a host's command is aimed at. The sender must be at least a co-host, and must outrank it.
func (s *step) target(by *seat, id SeatID) (*seat, error) {
	x := s.byID(id)
	switch {
	case by.rank() < rankCoHost:
		return nil, fault.ErrForbidden
	case x == nil:
		return nil, ErrNoSeat
	case x.rank() >= by.rank():
		return nil, fault.ErrForbidden
	}
	return x, nil
}

// selfOrTarget is like [step.target], but also accepts the sender's own ID, or an empty one that stands for it.
func (s *step) selfOrTarget(by *seat, id SeatID) (*seat, error) {
	if id == "" || id == by.ID {
		return by, nil
	}
	return s.target(by, id)
}

// Leave gives up the seat.
type Leave struct{}

func (Leave) Type() string  { return "leave" }
func (Leave) minRank() rank { return rankWaiting }

func (Leave) run(s *step, by *seat) error {
	if s.removeSeat(by, Left); len(s.Seats) == 0 {
		s.Absent = nil // The last person left on purpose, so the room does not wait for those who dropped out.
	}
	return nil
}

// SetDevices says whether the sender's microphone and camera are on. If one may not be on, the room turns it off
// again.
type SetDevices struct {
	Microphone bool `json:"microphone"`
	Camera     bool `json:"camera"`
}

func (SetDevices) Type() string  { return "setDevices" }
func (SetDevices) minRank() rank { return rankWaiting }

func (c SetDevices) run(s *step, by *seat) error {
	if by.Telephone != "" { // The microphone is then the telephone's; see [LegMuted].
		c.Microphone = by.Microphone
	}
	by.Microphone, by.Camera = c.Microphone, c.Camera
	if by.Role == Viewer && (c.Camera || c.Microphone && !by.Talking) {
		s.send(by, Refusal(c, ErrOnlyViewing, by.language))
		return nil // [step.enforcePermissions] turns them off.
	}
	if c.Microphone && !s.mayUnmute(by) {
		s.stop(by, Microphone)
		s.send(by, Refusal(c, ErrNoUnmuting, by.language))
	} else if c.Microphone {
		by.ForceMuted = false
	}
	if c.Camera && by.CameraStopped {
		s.stop(by, Camera)
		s.send(by, Refusal(c, ErrCameraStopped, by.language))
	}
	return nil
}

func (st *State) mayUnmute(x *seat) bool {
	if x.Role == Viewer && !x.Talking {
		return false
	}
	return !st.Controls.NoUnmuting || x.MayUnmute || x.rank() >= rankCoHost || x.Place != Inside
}

// stop turns one of a seat's sources off, and tells its client to do the same.
func (s *step) stop(x *seat, source Source) {
	var on bool
	switch source {
	case Screen:
		on = x.onStage()
		x.endShare()
	case Microphone:
		on, x.Microphone, x.ForceMuted, x.MayUnmute = x.Microphone, false, true, false
	case Camera:
		on, x.Camera = x.Camera, false
	}
	if on {
		s.send(x, Stopped{source})
	}
}

// Rename changes the sender's name, or a host changes somebody else's.
type Rename struct {
	Seat SeatID `json:"seat,omitempty"`
	Name string `json:"name"`
}

func (Rename) Type() string  { return "rename" }
func (Rename) minRank() rank { return rankParticipant }

func (c Rename) run(s *step, by *seat) error {
	x, err := s.selfOrTarget(by, c.Seat)
	if err != nil {
		return err
	}
	name, err := normalize.Required(c.Name, normalize.MaxName)
	if err == nil {
		x.Name = name
	}
	return err
}

// Hand raises or lowers the sender's hand. A host can lower somebody else's.
type Hand struct {
	Seat   SeatID `json:"seat,omitempty"`
	Raised bool   `json:"raised"`
}

func (Hand) Type() string  { return "hand" }
func (Hand) minRank() rank { return rankViewer }

func (c Hand) run(s *step, by *seat) error {
	x, err := s.selfOrTarget(by, c.Seat)
	switch {
	case err != nil:
		return err
	case !c.Raised:
		x.Hand = 0
	case x != by:
		return fault.ErrForbidden
	case x.Hand == 0:
		x.Hand = s.nextNumber()
	}
	return nil
}
