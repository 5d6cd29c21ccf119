package live

import (
	"fmt"
	"slices"

	"meetclub/backend/fault"
	"meetclub/backend/recording"
	"meetclub/backend/tape"
)

// What recording can be refused with.
var (
	ErrRecordingOff = fault.Define(fault.Forbidden, "recording_off", "会议策略不允许这种录制方式", "Meeting policy does not allow that way of recording")
	ErrNotRecording = fault.Define(fault.Invalid, "not_recording", "云录制尚未开始", "Cloud recording has not been started")
)

// Cloud is the state of a room's cloud recording.
type Cloud string

// The states.
const (
	CloudOff    Cloud = "off"
	CloudOn     Cloud = "on"
	CloudPaused Cloud = "paused"
)

// Recording is what everyone in a room is told about it. Seats say who records locally.
type Recording struct {
	Cloud        Cloud `json:"cloud" enum:"off,on,paused"`
	CloudAllowed bool  `json:"cloudAllowed"`
	LocalAllowed bool  `json:"localAllowed"`
}

// Record starts, pauses, resumes or stops the cloud recording. It belongs to the meeting's own host.
type Record struct {
	Cloud Cloud `json:"cloud" enum:"off,on,paused"`
}

func (Record) Type() string { return "record" }
func (Record) needs() rank  { return moderator }

func (c Record) run(s *step, _ *seat) error {
	switch {
	case c.Cloud == CloudOff:
		s.Tape = ""
	case c.Cloud != CloudOn && c.Cloud != CloudPaused:
		return errMalformed
	case !s.Recording.CloudAllowed:
		return ErrRecordingOff
	case s.Tape == "" && c.Cloud == CloudPaused:
		return ErrNotRecording
	case s.Tape == "":
		s.Tape = fmt.Sprintf("%s-%s-%d", s.now.UTC().Format("20060102-150405"), s.Number, s.nextNumber())
	}
	s.Recording.Cloud = c.Cloud
	return nil
}

// RecordLocally says that the sender's page records, or has stopped. From someone without leave, it asks the hosts.
type RecordLocally struct {
	On bool `json:"on"`
}

func (RecordLocally) Type() string { return "recordLocally" }
func (RecordLocally) needs() rank  { return inside }

func (c RecordLocally) run(s *step, by *seat) error {
	if c.On && !s.Recording.LocalAllowed {
		return ErrRecordingOff
	}
	by.Recording, by.AsksToRecord = c.On && by.mayRecord(), c.On && !by.mayRecord()
	return nil
}

func (x *seat) mayRecord() bool { return x.rank() >= moderator || x.rank() == inside && x.MayRecord }

// AllowRecording gives someone leave to record locally, or takes it away.
type AllowRecording struct {
	Seat    SeatID `json:"seat"`
	Allowed bool   `json:"allowed"`
}

func (AllowRecording) Type() string { return "allowRecording" }
func (AllowRecording) needs() rank  { return moderator }

func (c AllowRecording) run(s *step, by *seat) error {
	x, err := s.below(by, c.Seat)
	switch {
	case err != nil:
		return err
	case c.Allowed && !s.Recording.LocalAllowed:
		return ErrRecordingOff
	case !c.Allowed && x.AsksToRecord:
		s.tell(x, Refusal(RecordLocally{}, errNoLeave, x.language))
	}
	x.MayRecord, x.Recording, x.AsksToRecord = c.Allowed, x.Recording || x.AsksToRecord, false
	return nil
}

var errNoLeave = fault.Define(fault.Forbidden, "recording_declined", "主持人未同意您录制", "The host has not allowed you to record")

// autoRecord starts recording once, when the meeting has really begun, and ends a local one that has lost its leave.
func (s *step) autoRecord() {
	host := s.host()
	begun := !s.Webinar.Rehearsing && (host != nil || !s.Webinar.On && s.find(func(x *seat) bool { return x.Place == Inside }) != nil)
	switch {
	case begun && s.AutoRecord == "cloud":
		_, s.AutoRecord = Record{CloudOn}.run(s, nil), "" // policy was asked when the room opened
	case begun && s.AutoRecord == "local" && host != nil:
		host.Recording, s.AutoRecord = true, ""
	}
	for _, x := range s.Seats {
		x.Recording, x.AsksToRecord = x.Recording && x.mayRecord(), x.AsksToRecord && x.rank() == inside
	}
}

// Effects on the tape. A [tape.Line] is one too.
type (
	rollTape   struct{ recording recording.Recording }
	stageTape  struct{ members []tape.Member }
	pauseTape  struct{}
	finishTape struct{ key string }
)

// A deck is what the recorder last heard.
type deck struct {
	key     string
	rolling bool
	stage   []tape.Member
}

// roll brings the recorder into line with the room. The tape stands still while the main room is empty.
func (s *step) roll() {
	var stage []tape.Member
	present := false
	for _, x := range s.Seats {
		if s.Tape != "" && x.rank() >= inside && x.Breakout == mainRoom {
			stage, present = append(stage, tape.Member{Peer: x.ID, Name: x.Name, Camera: x.Camera && !x.Away, Sharing: x.Sharing}), present || !x.Away
		}
	}
	if len(s.Seats) == 0 {
		s.Tape = ""
	}
	rolls := present && s.Recording.Cloud == CloudOn
	if s.deck.rolling && !rolls {
		s.do(pauseTape{})
	}
	if s.deck.key != "" && s.deck.key != s.Tape {
		s.do(finishTape{s.deck.key})
	}
	if rolls && !s.deck.rolling {
		s.do(rollTape{recording.Recording{
			Key: s.Tape, MeetingID: s.OccupantID, Number: s.Number, RoomAt: s.StartedAt, Topic: s.Topic, OwnerID: s.HostID, StartedAt: s.now,
		}})
	}
	if rolls && (!s.deck.rolling || !slices.Equal(stage, s.deck.stage)) {
		s.do(stageTape{stage})
	}
	s.deck = deck{s.Tape, rolls, stage}
}

// transcribe puts a line that everyone in the main room can read onto the tape. Viewers stay nameless there too.
func (s *step) transcribe(line ChatLine) {
	if s.deck.rolling && line.To == "" && !line.Panel && line.Breakout == mainRoom {
		if line.Alias != 0 {
			line.FromName = fmt.Sprint("#", line.Alias)
		}
		s.do(tape.Line{Name: line.FromName, Text: line.Text + line.File.Name})
	}
}

// tapeBroke is a recording that could not begin or go on. What it has so far is kept.
type tapeBroke struct {
	key string
	err error
}

var errRecordingStopped = fault.Define(fault.Internal, "recording_stopped", "云录制已停止：{why}", "Cloud recording has stopped: {why}")

func (b tapeBroke) happen(s *step) {
	if b.key != s.Tape {
		return
	}
	s.Tape, s.Recording.Cloud = "", CloudOff
	for _, x := range s.Seats {
		if x.rank() >= moderator {
			s.tell(x, Refusal(Record{}, errRecordingStopped.With("why", fault.From(b.err).Message(x.language)), x.language))
		}
	}
}
