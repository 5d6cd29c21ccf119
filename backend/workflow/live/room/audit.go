package room

import (
	"cmp"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
)

// Logged is the effect that adds an entry to the audit log for each target. It names the meeting by its number alone,
// because a meeting may become confidential later, and the log cannot be rewritten.
type Logged struct {
	Actor   audit.Actor
	Action  audit.Action
	Targets []string
	Details []fault.Text
}

var (
	turnedOn  = map[bool]fault.Text{true: fault.NewText("开启", "on"), false: fault.NewText("关闭", "off")}
	locked    = map[bool]fault.Text{true: fault.NewText("锁定", "locked"), false: fault.NewText("解锁", "unlocked")}
	permitted = map[bool]fault.Text{true: fault.NewText("允许", "allowed"), false: fault.NewText("不允许", "not allowed")}
	started   = map[bool]fault.Text{true: fault.NewText("开始", "started"), false: fault.NewText("停止", "stopped")}
	paused    = fault.NewText("暂停", "paused")
	resumed   = fault.NewText("继续", "resumed")
)

// label names a seat's holder in the log. A user goes by their account, since anybody can rename themselves.
func (x *seat) label() string {
	switch {
	case x.UserID != 0:
		return cmp.Or(x.RealName, x.Name) + " (" + cmp.Or(x.Email, x.Phone, "#"+x.UserID.String()) + ")"
	case x.ProvenEmail != "":
		return x.Name + " (guest, " + x.ProvenEmail + ")"
	}
	return x.Name + " (guest)"
}

// actor returns who did something. by is nil for what the server does by itself.
func (s *step) actor(by *seat) audit.Actor {
	if by == nil {
		return audit.Actor{At: s.now}
	}
	return audit.Actor{Name: by.label(), Address: by.Address, At: s.now}
}

// log records something that was done to the whole meeting.
func (s *step) log(by *seat, action audit.Action, details ...fault.Text) {
	s.emit(Logged{s.actor(by), action, []string{s.Number}, details})
}

// logAbout records something that was done to each of these seats, if there are any.
func (s *step) logAbout(by *seat, action audit.Action, seats []*seat, details ...fault.Text) {
	if len(seats) > 0 {
		s.emit(Logged{s.actor(by), action, convert(seats, (*seat).label), append(details, InMeeting(s.Number))})
	}
}

// InMeeting is the detail of an audit entry that says in which meeting something was done to a person.
func InMeeting(number string) fault.Text { return fault.NewText("会议 "+number, "meeting "+number) }

func (s *step) logRole(by, x *seat) {
	record := attendance.Record{Role: string(x.Role)}
	s.logAbout(by, audit.SetRole, []*seat{x}, record.RoleName())
}

// keeping says what the server keeps of the meeting. Options and policy change that too, and not only commands.
type keeping struct {
	cloud      Cloud
	transcript bool
}

func (st *State) keeping() keeping {
	return keeping{cmp.Or(st.Recording.Cloud, CloudOff), st.Transcription.Saved && st.Begun()}
}

// logKeeping records how a step has changed the cloud recording and the transcript.
func (s *step) logKeeping(was keeping) {
	is := s.keeping()
	switch {
	case is.cloud == was.cloud:
	case is.cloud == CloudPaused:
		s.log(s.keeper, audit.SetCloudRecording, paused)
	case is.cloud == CloudOn && was.cloud == CloudPaused:
		s.log(s.keeper, audit.SetCloudRecording, resumed)
	default:
		s.log(s.keeper, audit.SetCloudRecording, started[is.cloud == CloudOn])
	}
	if is.transcript != was.transcript {
		s.log(s.keeper, audit.SetTranscript, started[is.transcript])
	}
}
