package live

import (
	"context"

	"meetclub/backend/media/compose"
	"meetclub/backend/workflow/live/room"
	"meetclub/backend/workflow/live/streaming"
)

// roomStream is an effect runner's hold on its room's live stream.
type roomStream struct {
	*streaming.Session
	picture *compose.Live // It is nil unless the latest stream could be opened.
	marks   markWatch
}

// performStreaming carries out an effect that drives the live stream. A [room.CloseStream] does not come this way.
func (e *effectRunner) performStreaming(ctx context.Context, effect room.Effect) error {
	s := &e.stream
	switch effect := effect.(type) {
	case room.OpenStream:
		s.picture = nil
		mediaRoom, err := e.openMediaRoom(ctx, room.MainRoom)
		if err != nil {
			e.report(room.StreamChanged{Serial: effect.Serial, Status: room.StreamFailed, Trouble: room.StreamBroken})
			return err
		}
		s.picture = s.Open(e.rooms.ctx, effect, mediaRoom)
	case room.StreamStage:
		if s.picture != nil {
			s.picture.SetStage(effect.Participants)
		}
	case room.StreamMarks:
		if s.marks.stop(); s.picture != nil {
			return s.marks.follow(e.rooms.Documents, room.RecordMarks(effect), s.picture)
		}
	}
	return nil
}

// endStream waits until nothing is left of the room's stream.
func (e *effectRunner) endStream() {
	e.stream.marks.stop()
	e.stream.End()
}
