package room

import (
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/media/capture"
	"meetclub/backend/model/document"
	"meetclub/backend/model/recording"
)

// These effects drive the cloud recorder. A [capture.ChatMessage] is such an effect too.
type (
	// StartCapture starts or resumes writing the main room's tracks to disk.
	StartCapture struct{ Recording recording.Recording }
	// UpdateStage tells the recorder who is to appear in the video.
	UpdateStage struct{ Participants []capture.Participant }
	// RecordMarks tells the recorder which marks lie over the shared screen. With the layer 0 there are none.
	RecordMarks struct {
		About document.About
		Layer int
	}
	// PauseCapture stops writing, and leaves the recording open.
	PauseCapture struct{}
	// FinishRecording queues a recording to be composed.
	FinishRecording struct{ Key string }
)

// recorderState is what the recorder was last told.
type recorderState struct {
	key       string
	capturing bool
	stage     []capture.Participant
	layer     int
}

// mainStage returns who appears in a recording or a stream, whether any of them is connected, and the layer of the marks
// over the shared screen.
func (st *State) mainStage() (stage []capture.Participant, present bool, layer int) {
	for _, x := range st.Seats {
		if x.rank() >= rankParticipant && x.Breakout == MainRoom {
			stage, present = append(stage, capture.Participant{Peer: x.ID, Name: x.Name, Camera: x.Camera && !x.Away, Sharing: x.Sharing}), present || !x.Away || x.leg.id != 0
			layer = max(layer, x.Layer)
		}
	}
	return stage, present, layer
}

// syncRecorder compares the room with what the recorder was last told, and emits the difference. Capture pauses while
// the main room is empty.
func (s *step) syncRecorder() {
	var stage []capture.Participant
	present, layer := false, 0
	if s.RecordingKey != "" {
		stage, present, layer = s.mainStage()
	}
	if len(s.Seats) == 0 {
		s.RecordingKey = ""
	}
	capturing := present && s.Recording.Cloud == CloudOn
	if s.recorder.capturing && !capturing {
		s.emit(PauseCapture{})
	}
	if s.recorder.key != "" && s.recorder.key != s.RecordingKey {
		s.emit(FinishRecording{s.recorder.key})
	}
	if capturing && !s.recorder.capturing {
		s.emit(StartCapture{recording.Recording{
			Key: s.RecordingKey, MeetingID: s.OccupantID, Number: s.Number, RoomOpenedAt: s.StartedAt, Topic: s.Topic, OwnerID: s.HostID, StartedAt: s.now,
		}})
		for _, line := range s.Chat {
			if line.Deleted != "" && line.public() { // It may have been deleted during a pause.
				s.emit(line.recorded())
			}
		}
		s.recorder.layer = 0
	}
	if capturing && layer != s.recorder.layer {
		s.emit(RecordMarks{s.About(), layer})
	}
	if capturing && (!s.recorder.capturing || !slices.Equal(stage, s.recorder.stage)) {
		s.emit(UpdateStage{stage})
	}
	s.recorder = recorderState{s.RecordingKey, capturing, stage, layer}
}

// recordChat adds a line to the recording if everyone in the main room can read it. A deleted line is taken out again.
func (s *step) recordChat(line ChatLine) {
	if s.recorder.capturing && line.public() {
		s.emit(line.recorded())
	}
}

func (line ChatLine) recorded() capture.ChatMessage {
	return capture.ChatMessage{ID: line.ID, Name: line.publicName(), Text: line.Text + line.File.Name, Deleted: line.Deleted != ""}
}

// RecordingFailed is the input for a recording that could not start or continue. What has been captured is kept.
type RecordingFailed struct {
	Key string
	Err error
}

var errRecordingStopped = fault.Define(fault.Internal, "recording_stopped", "云录制已停止：{why}", "Cloud recording has stopped: {why}")

func (b RecordingFailed) applyTo(s *step) {
	if b.Key != s.RecordingKey {
		return
	}
	s.RecordingKey, s.Recording.Cloud = "", CloudOff
	for _, x := range s.Seats {
		if x.rank() >= rankCoHost {
			s.send(x, Refusal(Record{}, errRecordingStopped.With("why", fault.From(b.Err).Message(x.language)), x.language))
		}
	}
}

// ResumeRecording tells a room that is being reopened that its cloud recording, if it has one, is unfinished.
func (st *State) ResumeRecording() { st.recorder.key = st.RecordingKey }
