package live

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"meetclub/backend/media"
	"meetclub/backend/media/capture"
	"meetclub/backend/workflow/live/captions"
	"meetclub/backend/workflow/live/room"
)

// effectTimeout bounds one call to the media engine, which may be on another machine.
const effectTimeout = 10 * time.Second

// effectRunner carries out a room's slow effects in order, on a goroutine of its own.
type effectRunner struct {
	rooms  *Rooms
	log    *slog.Logger
	report func(room.Input) // It posts a result back to the room.

	mu    sync.Mutex
	queue []room.Effect // The queue is unbounded, because the room must never wait. The sockets' rate limits keep it short.
	wake  chan struct{}

	media         map[room.Breakout]media.Room // Each is opened when it is first needed.
	recorder      *capture.Recorder            // It is nil unless capture is running.
	recordedMarks markWatch
	captions      *captions.Session
	stream        roomStream

	mediaKey    mediaKey
	meetingOver bool // It is set before finish is called, unless the room only stops with the server.
}

func (e *effectRunner) add(effect room.Effect) {
	e.mu.Lock()
	e.queue = append(e.queue, effect)
	e.mu.Unlock()
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

// finish lets run return once the queue is empty.
func (e *effectRunner) finish() { close(e.wake) }

func (e *effectRunner) run() {
	for range e.wake {
		e.mu.Lock()
		queue := e.queue
		e.queue = nil
		e.mu.Unlock()
		for _, effect := range queue {
			if err := withTimeout(func(ctx context.Context) error { return e.perform(ctx, effect) }); err != nil {
				e.log.Error("the media engine or the recorder failed", "error", err)
			}
		}
	}
	e.stopCapture()
	e.endStream()
	e.captions.StopAll()
	e.leaveMedia()
	e.captions.Wait() // The meeting's last words may still be with the speech server.
}

// closeMediaRoom only warns of an error, which is expected when the engine's node has died and the room is gone
// already.
func closeMediaRoom(mediaRoom media.Room, log *slog.Logger) {
	if err := withTimeout(mediaRoom.Close); err != nil {
		log.Warn("the media engine did not confirm the end of a room", "error", err)
	}
}

func withTimeout(call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), effectTimeout)
	defer cancel()
	return call(ctx)
}

func (e *effectRunner) perform(ctx context.Context, effect room.Effect) error {
	switch effect := effect.(type) {
	case room.AdmitPeer:
		ticket, err := e.admit(ctx, effect)
		e.report(room.TicketIssued{Request: effect, Ticket: ticket, Err: err})
		return err
	case room.UpdateGrant:
		if mediaRoom := e.media[effect.Breakout]; mediaRoom != nil {
			return mediaRoom.Allow(ctx, effect.Seat, effect.Grant)
		}
	case room.EvictPeer:
		if mediaRoom := e.media[effect.Breakout]; mediaRoom != nil {
			return mediaRoom.Evict(ctx, effect.Seat)
		}
	case room.Listen:
		mediaRoom, err := e.openMediaRoom(ctx, effect.Breakout)
		if err != nil {
			e.report(room.Recognized{Trouble: room.CaptionsUnavailable})
			return err
		}
		e.captions.Listen(effect, mediaRoom)
	case room.StopListening:
		e.captions.Stop(effect.Breakout)
	case room.OpenStream, room.StreamStage, room.StreamMarks:
		return e.performStreaming(ctx, effect)
	case room.UpdateLeg:
		return e.updateLeg(ctx, effect)
	case room.EndLeg:
		e.rooms.endLeg(effect)
	case room.DeleteFile:
		return e.rooms.files().Local.Delete(ctx, effect.ID)
	default:
		return e.performRecording(ctx, effect)
	}
	return nil
}

func (e *effectRunner) admit(ctx context.Context, request room.AdmitPeer) (media.Ticket, error) {
	mediaRoom, err := e.openMediaRoom(ctx, request.Breakout)
	if err != nil {
		return media.Ticket{}, err
	}
	return mediaRoom.Admit(ctx, request.Seat, request.Grant)
}

func (e *effectRunner) openMediaRoom(ctx context.Context, breakout room.Breakout) (mediaRoom media.Room, err error) {
	if mediaRoom = e.media[breakout]; mediaRoom == nil {
		if mediaRoom, err = e.rooms.Engine.Open(ctx, e.mediaKey.room(breakout)); err == nil {
			e.media[breakout] = mediaRoom
		}
	}
	return mediaRoom, err
}
