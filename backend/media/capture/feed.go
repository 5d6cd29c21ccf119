package capture

import (
	"context"
	"iter"
	"sync"
	"time"

	"meetclub/backend/media"
)

// A Feed hands on a room's frames as they arrive, where a [Recorder] would write them to disk. It assembles and times them
// in the same way, and asks for the same cameras. Its methods are safe for concurrent use.
type Feed struct {
	began   time.Time
	consume func(media.Track, iter.Seq[Frame])
	cancel  context.CancelFunc
	workers sync.WaitGroup

	mu      sync.Mutex
	stopped bool
	cameras *cameraPicker
	offsets map[media.PeerID]*clockOffset
}

// Follow taps a room. It calls consume for each track, on a goroutine of that track's own, with frames that are timed
// from began. The frames end when the track or the feed does.
func Follow(ctx context.Context, room media.Room, began time.Time, consume func(media.Track, iter.Seq[Frame])) (*Feed, error) {
	f := &Feed{began: began, consume: consume, cameras: newCameraPicker(), offsets: map[media.PeerID]*clockOffset{}}
	ctx, f.cancel = context.WithCancel(ctx)
	f.workers.Go(func() { f.followSpeakers(ctx) })
	if err := room.Tap(ctx, f.addTrack); err != nil {
		f.Stop()
		return nil, err
	}
	return f, nil
}

// Stop ends the tap, and waits until every call of consume has returned.
func (f *Feed) Stop() {
	f.mu.Lock()
	f.stopped = true
	f.mu.Unlock()
	f.cancel()
	f.workers.Wait()
}

// SetStage says who is on the stage from now on, which decides whose cameras are received.
func (f *Feed) SetStage(participants []Participant) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.cameras.stage = participants
	f.cameras.update()
}

func (f *Feed) followSpeakers(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(heartbeatInterval):
			f.mu.Lock()
			f.cameras.followSpeakers()
			f.mu.Unlock()
		}
	}
}

func (f *Feed) addTrack(track media.Track) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stopped {
		return
	}
	info := track.Info()
	if f.offsets[info.Peer] == nil {
		f.offsets[info.Peer] = &clockOffset{}
	}
	clock := &trackTimer{rate: time.Duration(info.ClockRate), peerOffset: f.offsets[info.Peer]}
	f.cameras.add(track)
	f.workers.Go(func() {
		f.consume(track, f.framesOf(track, clock))
		f.mu.Lock()
		defer f.mu.Unlock()
		f.cameras.remove(track)
	})
}

func (f *Feed) framesOf(track media.Track, clock *trackTimer) iter.Seq[Frame] {
	var framing framer = &audioFramer{}
	if track.Info().Video {
		framing = &videoFramer{requestKeyframe: track.RequestKeyframe}
	}
	return func(yield func(Frame) bool) {
		for packet, ended := track.ReadRTP(); ended == nil; packet, ended = track.ReadRTP() {
			report, hasReport := track.Clock()
			for _, frame := range framing.push(packet, time.Since(f.began)) {
				if !yield(Frame{clock.timeOf(frame, report, hasReport), frame.Data}) {
					return
				}
			}
		}
	}
}
