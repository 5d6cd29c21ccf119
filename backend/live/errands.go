package live

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"meetclub/backend/media"
)

// errandTimeout bounds one call to an engine, which may be another machine.
const errandTimeout = 10 * time.Second

// errands carries out a room's slow effects in order, off the room's goroutine.
type errands struct {
	engine media.Engine
	log    *slog.Logger
	report func(input) // hands a result back to the room

	mu    sync.Mutex
	queue []effect // unbounded, because the room must never wait; its commands are rate limited
	wake  chan struct{}

	media map[Breakout]media.Room // each opened on first need
}

func (e *errands) add(errand effect) {
	e.mu.Lock()
	e.queue = append(e.queue, errand)
	e.mu.Unlock()
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

// finish lets run return once the queue is empty.
func (e *errands) finish() { close(e.wake) }

func (e *errands) run() {
	for range e.wake {
		e.mu.Lock()
		queue := e.queue
		e.queue = nil
		e.mu.Unlock()
		for _, errand := range queue {
			e.attempt(func(ctx context.Context) error { return e.perform(ctx, errand) })
		}
	}
	for _, room := range e.media {
		e.attempt(room.Close)
	}
}

func (e *errands) attempt(call func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.Background(), errandTimeout)
	defer cancel()
	if err := call(ctx); err != nil {
		e.log.Error("the media engine failed", "error", err)
	}
}

func (e *errands) perform(ctx context.Context, errand effect) error {
	switch errand := errand.(type) {
	case admitPeer:
		ticket, err := e.admit(ctx, errand)
		e.report(ticketed{errand, ticket, err})
		return err
	case allowPeer:
		if room := e.media[errand.breakout]; room != nil {
			return room.Allow(ctx, errand.seat, errand.grant)
		}
	case evictPeer:
		if room := e.media[errand.breakout]; room != nil {
			return room.Evict(ctx, errand.seat)
		}
	}
	return nil
}

func (e *errands) admit(ctx context.Context, request admitPeer) (ticket media.Ticket, err error) {
	room := e.media[request.breakout]
	if room == nil {
		if room, err = e.engine.Open(ctx, media.RoomID(rand.Text())); err != nil {
			return ticket, err
		}
		e.media[request.breakout] = room
	}
	return room.Admit(ctx, request.seat, request.grant)
}
