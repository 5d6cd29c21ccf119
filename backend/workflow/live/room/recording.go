package room

import (
	"fmt"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/audit"
)

// These errors refuse a command about recording.
var (
	ErrRecordingOff = fault.Define(fault.Forbidden, "recording_off", "会议策略不允许这种录制方式", "Meeting policy does not allow that way of recording")
	ErrNotRecording = fault.Define(fault.Invalid, "not_recording", "云录制尚未开始", "Cloud recording has not been started")
)

// Cloud is the state of a room's cloud recording.
type Cloud string

// These are the states.
const (
	CloudOff    Cloud = "off"
	CloudOn     Cloud = "on"
	CloudPaused Cloud = "paused"
)

// Recording is what everyone in a room is told about recording. Each [Seat] says whether that person records locally.
type Recording struct {
	Cloud        Cloud `json:"cloud" enum:"off,on,paused"`
	CloudAllowed bool  `json:"cloudAllowed"`
	LocalAllowed bool  `json:"localAllowed"`
}

// Record starts, pauses, resumes or stops the cloud recording. The result belongs to the meeting's owner, whoever
// sends it.
type Record struct {
	Cloud Cloud `json:"cloud" enum:"off,on,paused"`
}

func (Record) Type() string  { return "record" }
func (Record) minRank() rank { return rankCoHost }

func (c Record) run(s *step, by *seat) error {
	switch {
	case c.Cloud == CloudOff:
		s.RecordingKey = ""
	case c.Cloud != CloudOn && c.Cloud != CloudPaused:
		return errMalformed
	case !s.Recording.CloudAllowed:
		return ErrRecordingOff
	case s.RecordingKey == "" && c.Cloud == CloudPaused:
		return ErrNotRecording
	case s.RecordingKey == "":
		s.RecordingKey = fmt.Sprintf("%s-%s-%d", s.now.UTC().Format("20060102-150405"), s.Number, s.nextNumber())
	}
	s.Recording.Cloud, s.keeper = c.Cloud, by
	return nil
}

// RecordLocally says that the sender has started or stopped a local recording. If they lack permission, it asks the
// hosts for it.
type RecordLocally struct {
	On bool `json:"on"`
}

func (RecordLocally) Type() string  { return "recordLocally" }
func (RecordLocally) minRank() rank { return rankParticipant }

func (c RecordLocally) run(s *step, by *seat) error {
	if c.On && !s.Recording.LocalAllowed {
		return ErrRecordingOff
	}
	s.setRecording(by, c.On && by.mayRecord())
	by.AsksToRecord = c.On && !by.mayRecord()
	return nil
}

// setRecording notes that a seat's page has started or stopped a local recording.
func (s *step) setRecording(x *seat, on bool) {
	if x.Recording != on {
		x.Recording = on
		s.log(x, audit.SetLocalRecording, started[on])
	}
}

func (x *seat) mayRecord() bool {
	return x.rank() >= rankCoHost || x.rank() == rankParticipant && x.MayRecord
}

// AllowRecording grants or withdraws someone's permission to record locally.
type AllowRecording struct {
	Seat    SeatID `json:"seat"`
	Allowed bool   `json:"allowed"`
}

func (AllowRecording) Type() string  { return "allowRecording" }
func (AllowRecording) minRank() rank { return rankCoHost }

func (c AllowRecording) run(s *step, by *seat) error {
	x, err := s.target(by, c.Seat)
	switch {
	case err != nil:
		return err
	case c.Allowed && !s.Recording.LocalAllowed:
		return ErrRecordingOff
	case !c.Allowed && x.AsksToRecord:
		s.send(x, Refusal(RecordLocally{}, errRecordingDeclined, x.language))
	}
	s.logAbout(by, audit.AllowedRecording, []*seat{x}, permitted[c.Allowed])
	s.setRecording(x, x.Recording || x.AsksToRecord && c.Allowed)
	x.MayRecord, x.AsksToRecord = c.Allowed, false
	return nil
}

var errRecordingDeclined = fault.Define(fault.Forbidden, "recording_declined", "主持人未同意您录制", "The host has not allowed you to record")

// autoRecord starts an automatic recording once, when the meeting has begun and any rehearsal is over.
func (s *step) autoRecord() {
	host := s.host()
	begun := !s.Webinar.Rehearsing && (host != nil || !s.Webinar.On && s.find(func(x *seat) bool { return x.Place == Inside }) != nil)
	switch {
	case begun && s.AutoRecord == "cloud":
		_, s.AutoRecord = Record{CloudOn}.run(s, nil), "" // It cannot fail, because the plan has applied the policy.
	case begun && s.AutoRecord == "local" && host != nil:
		s.setRecording(host, true)
		s.AutoRecord = ""
	}
}
