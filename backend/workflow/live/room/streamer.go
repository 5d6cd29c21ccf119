package room

import (
	"slices"

	"meetclub/backend/connector/rtmp"
	"meetclub/backend/media/capture"
)

// These effects drive the live stream.
type (
	// OpenStream starts sending the main room to a receiver. The stream reports back with [StreamChanged].
	OpenStream struct {
		Serial  int
		Address string
		Key     rtmp.Key
	}
	// CloseStream ends the stream with that serial. It must not wait behind slower effects, since people have been told that
	// nothing more is sent.
	CloseStream struct{ Serial int }
	// StreamStage says who is to appear in the stream.
	StreamStage UpdateStage
	// StreamMarks says which marks lie over the shared screen in the stream.
	StreamMarks RecordMarks
)

// streamerState is what the stream was last told. Its serial is 0 while there is none.
type streamerState struct {
	serial int
	stage  []capture.Participant
	layer  int
}

// syncStream compares the room with what the stream was last told, and emits the difference.
func (s *step) syncStream() {
	var is streamerState
	if s.stream.running() {
		is.serial = s.stream.serial
		is.stage, _, is.layer = s.mainStage()
	}
	was := s.streamer
	if was.serial != 0 && was.serial != is.serial {
		s.emit(CloseStream{was.serial})
	}
	if is.serial != 0 && was.serial != is.serial {
		s.emit(OpenStream{is.serial, s.stream.address, s.stream.key})
	}
	if is.serial != 0 && !slices.Equal(is.stage, was.stage) {
		s.emit(StreamStage{is.stage})
	}
	if is.layer != was.layer {
		s.emit(StreamMarks{s.About(), is.layer})
	}
	s.streamer, s.stream.key = is, ""
	s.tellOlderClientsOfStream()
}
