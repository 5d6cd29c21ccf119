package room

import (
	"cmp"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/audit"
)

// Admit lets one person in from the waiting room, or everyone if no seat is named.
type Admit struct {
	Seat SeatID `json:"seat,omitempty"`
}

func (Admit) Type() string  { return "admit" }
func (Admit) minRank() rank { return rankCoHost }

func (c Admit) run(s *step, by *seat) error {
	if c.Seat != "" && s.byID(c.Seat) == nil {
		return ErrNoSeat
	}
	var admitted []*seat
	for _, x := range s.Seats {
		if x.Place != Inside && !s.waitsForLive(x) && (c.Seat == "" || c.Seat == x.ID) {
			s.admit(x)
			admitted = append(admitted, x)
		}
	}
	s.logAbout(by, audit.Admitted, admitted)
	return nil
}

// SendBack puts someone into the waiting room.
type SendBack struct {
	Seat SeatID `json:"seat"`
}

func (SendBack) Type() string  { return "sendBack" }
func (SendBack) minRank() rank { return rankCoHost }

func (c SendBack) run(s *step, by *seat) error {
	x, err := s.target(by, c.Seat)
	if err == nil {
		s.logAbout(by, audit.SentBack, []*seat{x})
		s.stop(x, Screen)
		x.Place, x.Hand, x.Talking, x.Breakout, x.Assigned = WaitingRoom, 0, false, MainRoom, MainRoom
		if x.Role == CoHost {
			x.Role = s.speakerRole()
		}
	}
	return err
}

// Stop turns off somebody's microphone, camera or share, or every participant's
// if no seat is named. A stopped camera stays off until they are asked for it.
type Stop struct {
	Seat   SeatID `json:"seat,omitempty"`
	Source Source `json:"source" enum:"microphone,camera,screen"`
}

func (Stop) Type() string  { return "stop" }
func (Stop) minRank() rank { return rankCoHost }

func (c Stop) run(s *step, by *seat) error {
	if c.Source != Microphone && c.Source != Camera && c.Source != Screen {
		return errMalformed
	}
	if _, err := s.target(by, c.Seat); c.Seat != "" && err != nil {
		return err
	}
	for _, x := range slices.Concat(s.Seats, s.Absent) {
		if x.ID == c.Seat || c.Seat == "" && (x.rank() == rankParticipant || x.Talking) {
			s.stop(x, c.Source)
			x.CameraStopped = x.CameraStopped || c.Source == Camera
		}
	}
	return nil
}

var errMalformed = fault.Define(fault.Invalid, "bad_command", "指令不正确", "The command is malformed")

// Ask lets someone turn their microphone or camera on, and asks them to. Nobody can do it for them.
type Ask struct {
	Seat   SeatID `json:"seat"`
	Source Source `json:"source" enum:"microphone,camera"`
}

func (Ask) Type() string  { return "ask" }
func (Ask) minRank() rank { return rankCoHost }

func (c Ask) run(s *step, by *seat) error {
	x, err := s.target(by, c.Seat)
	switch {
	case err != nil:
		return err
	case c.Source == Microphone:
		x.MayUnmute = true
	case c.Source == Camera:
		x.CameraStopped = false
	default:
		return errMalformed
	}
	s.send(x, Asked{c.Source})
	return nil
}

// Control changes the room's [Controls]. A field that is left out stays as it is.
type Control struct {
	Locked         *bool   `json:"locked,omitempty"`
	WaitingRoom    *bool   `json:"waitingRoom,omitempty"`
	MuteOnEntry    *bool   `json:"muteOnEntry,omitempty"`
	NoUnmuting     *bool   `json:"noUnmuting,omitempty"`
	OnlyHostsShare *bool   `json:"onlyHostsShare,omitempty"`
	Spotlight      *SeatID `json:"spotlight,omitempty"`

	ViewerChat         ChatScope `json:"viewerChat,omitempty" enum:"all,panel,nobody"`
	SlowSeconds        *int      `json:"slowSeconds,omitempty"`
	AnonymousQuestions *bool     `json:"anonymousQuestions,omitempty"`

	ChatLimit   *ChatLimit `json:"chatLimit,omitempty" enum:",public,hosts,nobody" doc:"Empty lifts the limit."`
	KeepChat    *bool      `json:"keepChat,omitempty"`
	NotesLocked *bool      `json:"notesLocked,omitempty"`
}

func (Control) Type() string  { return "control" }
func (Control) minRank() rank { return rankCoHost }

func (c Control) run(s *step, by *seat) error {
	next := s.Controls
	for field, given := range map[*bool]*bool{
		&next.Locked: c.Locked, &next.WaitingRoom: c.WaitingRoom, &next.MuteOnEntry: c.MuteOnEntry,
		&next.NoUnmuting: c.NoUnmuting, &next.OnlyHostsShare: c.OnlyHostsShare, &next.AnonymousQuestions: c.AnonymousQuestions,
		&next.KeepChat: c.KeepChat, &next.NotesLocked: c.NotesLocked,
	} {
		if given != nil {
			*field = *given
		}
	}
	if c.Spotlight != nil {
		next.Spotlight = *c.Spotlight
	}
	if c.SlowSeconds != nil {
		next.SlowSeconds = *c.SlowSeconds
	}
	if c.ChatLimit != nil {
		if next.ChatLimit = *c.ChatLimit; !slices.Contains([]ChatLimit{"", PublicOnly, HostsOnly, NoChat}, next.ChatLimit) {
			return errMalformed
		}
	}
	next.ViewerChat = cmp.Or(c.ViewerChat, next.ViewerChat)
	if next.SlowSeconds < 0 || next.SlowSeconds > int(maxSlowMode.Seconds()) || !slices.Contains([]ChatScope{"", ToAll, ToPanel, ToNobody}, c.ViewerChat) {
		return errMalformed
	}
	for name, changed := range map[string]bool{
		WaitingRoomPolicy: next.WaitingRoom != s.Controls.WaitingRoom, MuteOnEntryPolicy: next.MuteOnEntry != s.Controls.MuteOnEntry,
		"whoCanShare": next.OnlyHostsShare != s.Controls.OnlyHostsShare, KeepChatPolicy: next.KeepChat != s.Controls.KeepChat,
	} {
		if changed && s.PolicyLocks[name] {
			return ErrPolicyLocked
		}
	}
	if next.NoUnmuting && !s.Controls.NoUnmuting {
		for _, x := range s.Seats {
			x.MayUnmute = x.Microphone && x.Place == Inside // Whoever is speaking now may finish.
		}
	}
	if next.Locked != s.Controls.Locked {
		s.log(by, audit.SetLock, locked[next.Locked])
	}
	if next.WaitingRoom != s.Controls.WaitingRoom {
		s.log(by, audit.SetWaitingRoom, turnedOn[next.WaitingRoom])
	}
	s.Controls = next
	return nil
}

// ErrPolicyLocked keeps a host from undoing in the room what an administrator has locked.
var ErrPolicyLocked = fault.Define(fault.Forbidden, "control_locked", "此项已被管理员锁定", "An administrator has locked this")

// End ends the meeting for everyone.
type End struct{}

func (End) Type() string  { return "end" }
func (End) minRank() rank { return rankHost }

func (End) run(s *step, by *seat) error {
	s.log(by, audit.EndedForAll)
	ForcedEnd{}.applyTo(s)
	return nil
}

// enforcePermissions turns off whatever is no longer allowed after the last input, such as a former co-host's screen
// share.
func (s *step) enforcePermissions() {
	for _, x := range s.Seats {
		if x.rank() >= rankCoHost {
			x.CameraStopped = false
		}
		s.setRecording(x, x.Recording && x.mayRecord() && s.Recording.LocalAllowed)
		x.AsksToRecord = x.AsksToRecord && x.rank() == rankParticipant
		if !s.mayUnmute(x) {
			s.stop(x, Microphone)
		}
		if x.Role == Viewer {
			s.stop(x, Camera)
		}
		if x.Role == Viewer || s.Controls.OnlyHostsShare && x.rank() < rankCoHost {
			s.stop(x, Screen)
		}
	}
	if x := s.byID(s.Controls.Spotlight); x == nil || x.rank() < rankParticipant {
		s.Controls.Spotlight = ""
	}
}
