// Package streaming sends a room's stage to an RTMP receiver. It joins the composer of package compose to the client of
// package rtmp, reconnects when the connection fails, and reports to the room. It stores nothing: a stream's key lives only
// in the goroutine that sends it.
package streaming

import (
	"context"
	"log/slog"
	"sync"

	"meetclub/backend/base/store"
	"meetclub/backend/media"
	"meetclub/backend/media/compose"
	"meetclub/backend/workflow/live/room"
)

// Service holds what all of a server's streams share. It is safe for concurrent use.
type Service struct {
	DB     *store.DB
	FFmpeg string // a name on PATH, or a path; "" is ffmpeg
	Font   string // a file; "" looks among the system's fonts

	mu      sync.Mutex
	running int
}

// acquire counts one more stream, unless there are that many already.
func (s *Service) acquire(most int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running >= most {
		return false
	}
	s.running++
	return true
}

func (s *Service) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running--
}

// A Session runs the streams of one room, one after another. It is safe for concurrent use.
type Session struct {
	service *Service
	log     *slog.Logger
	report  func(room.Input)

	mu     sync.Mutex
	closed int // Every stream up to this serial has been closed.
	latest *stream
}

// NewSession returns a session that posts each [room.StreamChanged] to report.
func (s *Service) NewSession(log *slog.Logger, report func(room.Input)) *Session {
	return &Session{service: s, log: log, report: report}
}

// Open starts a stream that lasts until it is closed, it fails or ctx ends. It does not wait for the receiver. The caller
// tells the result about the stage and the marks.
func (s *Session) Open(ctx context.Context, order room.OpenStream, source media.Room) *compose.Live {
	s.mu.Lock()
	defer s.mu.Unlock()
	live := compose.NewLive()
	if order.Serial <= s.closed { // Its [room.CloseStream] has overtaken it.
		return live
	}
	previous, next := s.latest, &stream{Session: s, order: order, source: source, live: live, done: make(chan struct{})}
	ctx, next.cancel = context.WithCancel(ctx)
	s.latest = next
	go func() {
		defer close(next.done)
		previous.end() // It may still hold its place among the server's streams, and its key at the receiver.
		next.run(ctx)
		next.order.Key = ""
	}()
	return live
}

// Close stops the stream with that serial at once, and does not wait for it.
func (s *Session) Close(serial int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed = serial; s.latest != nil {
		s.latest.cancel()
	}
}

// End stops the latest stream, and waits until its processes have exited.
func (s *Session) End() {
	s.mu.Lock()
	latest := s.latest
	s.mu.Unlock()
	latest.end()
}
