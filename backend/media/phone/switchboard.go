package phone

import (
	"context"
	"slices"
	"sync"

	"github.com/pion/rtp"

	"meetclub/backend/media"
)

// A Switchboard runs one mixer for each media room that has a line in it. The zero value is ready to use.
type Switchboard struct {
	mu      sync.Mutex
	bridges map[media.Room]*bridge
}

// A bridge is a mixer with its tap and its clock.
type bridge struct {
	mixer
	lines int          // The switchboard's lock guards it.
	open  func() error // Only the first call does anything.
	close func()
}

// Plug connects a line to a room, in which it is published as peer. The line must be unplugged before it is plugged in
// elsewhere or closed, and only one goroutine may do these three things.
func (s *Switchboard) Plug(ctx context.Context, line *Line, room media.Room, peer media.PeerID) (unplug func(), err error) {
	b := s.acquire(room)
	var microphone media.Microphone
	if err = b.open(); err == nil {
		microphone, err = room.Publish(ctx, peer)
	}
	if err != nil {
		s.release(room, b)
		return nil, err
	}
	c := &caller{voice: voice{person: peer.Person(), in: &line.in}, line: line, microphone: microphone, header: rtp.Header{Version: 2}}
	line.stopAlone()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.callers = append(b.callers, c)
	return func() {
		b.mu.Lock()
		b.callers = slices.DeleteFunc(b.callers, func(other *caller) bool { return other == c })
		b.mu.Unlock()
		line.runAlone()
		microphone.Close()
		s.release(room, b)
	}, nil
}

func (s *Switchboard) acquire(room media.Room) *bridge {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bridges == nil {
		s.bridges = map[media.Room]*bridge{}
	}
	if s.bridges[room] == nil {
		s.bridges[room] = newBridge(room)
	}
	s.bridges[room].lines++
	return s.bridges[room]
}

func (s *Switchboard) release(room media.Room, b *bridge) {
	s.mu.Lock()
	b.lines--
	last := b.lines == 0
	if last {
		delete(s.bridges, room)
	}
	s.mu.Unlock()
	if last {
		b.close()
	}
}

func newBridge(room media.Room) *bridge {
	b := &bridge{}
	ctx, cancel := context.WithCancel(context.Background())
	b.open = sync.OnceValue(func() error {
		return room.Tap(ctx, func(track media.Track) {
			if info := track.Info(); info.Video || info.Served {
				track.SetPreferredHeight(0)
			} else {
				go b.read(track) // The end of the tap ends the track.
			}
		})
	})
	stopClock := startClock(b.tick)
	b.close = func() {
		cancel()
		stopClock()
	}
	return b
}
