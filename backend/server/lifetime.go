package server

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"
)

// A lifetime collects what has been started, and stops it in the reverse order.
type lifetime struct{ closers []func() error }

func (s *lifetime) onClose(closer func() error) { s.closers = append(s.closers, closer) }

// Close stops everything. A second call does nothing.
func (s *lifetime) Close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	s.closers = nil
	return err
}

// A job is a periodic maintenance task. Each call does the work that is due at now.
type job func(ctx context.Context, now time.Time) error

// startJob runs a job immediately, and then again after each interval, until the lifetime ends. Calling wake runs it
// without waiting for the interval.
func (s *lifetime) startJob(log *slog.Logger, name string, interval time.Duration, do job) (wake func()) {
	ctx, cancel := context.WithCancel(context.Background())
	woken := make(chan struct{}, 1)
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			if err := do(ctx, time.Now()); err != nil && ctx.Err() == nil {
				log.Warn("a periodic job failed", "job", name, "error", err)
			}
			select {
			case <-ctx.Done():
			case <-woken:
			case <-time.After(interval):
			}
		}
	})
	s.onClose(func() error {
		cancel()
		running.Wait()
		return nil
	})
	return func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
}
