package compose

import (
	"iter"
	"slices"
	"sort"
	"sync"
	"time"

	"meetclub/backend/media"
	"meetclub/backend/media/capture"
)

const (
	// maxBacklog is the most bytes that are kept of one track. A keyframe comes at least every 20 s, so only a publisher who
	// ignores our requests for one reaches it.
	maxBacklog = 24 << 20
	// stillNeeded is how long after its time a frame may yet be laid out.
	stillNeeded = liveDelay + maxLag
)

// liveTracks holds the video tracks of a running room. It is safe for concurrent use.
type liveTracks struct {
	mu     sync.Mutex
	tracks []*liveTrack // The newest is last.
}

// follow keeps a track's frames until the track ends.
func (l *liveTracks) follow(source media.Track, frames iter.Seq[capture.Frame], now func() time.Duration) {
	t := &liveTrack{TrackInfo: source.Info()}
	l.mu.Lock()
	l.tracks = append(l.tracks, t)
	l.mu.Unlock()
	for frame := range frames {
		if !t.add(frame) {
			source.RequestKeyframe()
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	t.endedAt = now()
}

// find returns the track that a cell shows at a time, or nil if it shows only a name. A peer who has reconnected has
// several, and the newest that has begun is used. The times must not decrease, since it forgets the tracks that are over.
func (l *liveTracks) find(c cell, at time.Duration) *liveTrack {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tracks = slices.DeleteFunc(l.tracks, func(t *liveTrack) bool { return t.endedAt != 0 && t.endedAt < at })
	for _, t := range slices.Backward(l.tracks) {
		if t.Peer == c.Peer && t.Screen == c.screen && (c.screen || c.Camera) && t.hasBegun(at) {
			return t
		}
	}
	return nil
}

// A liveTrack keeps a video track's frames from a keyframe on, so that a decoder can start whenever the layout changes,
// even on a screen that stands still.
type liveTrack struct {
	media.TrackInfo
	endedAt time.Duration // It is 0 until then. The lock of [liveTracks] guards it.

	mu      sync.Mutex
	frames  []capture.Frame // The first is a keyframe.
	dropped int             // This many frames came before those.
	bytes   int
}

// add reports false if it cannot use the frame without a new keyframe.
func (t *liveTrack) add(frame capture.Frame) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.dropFirst(t.lastKeyframe(0, t.countUntil(frame.At-stillNeeded)))
	if t.bytes+len(frame.Data) > maxBacklog {
		t.dropFirst(t.lastKeyframe(0, len(t.frames)))
	}
	if t.bytes+len(frame.Data) > maxBacklog {
		t.dropFirst(len(t.frames))
	}
	if len(t.frames) == 0 && !frame.IsKeyframe() {
		return false
	}
	t.frames, t.bytes = append(t.frames, frame), t.bytes+len(frame.Data)
	return true
}

func (t *liveTrack) dropFirst(count int) {
	for _, frame := range t.frames[:count] {
		t.bytes -= len(frame.Data)
	}
	t.frames, t.dropped = slices.Delete(t.frames, 0, count), t.dropped+count
}

func (t *liveTrack) countUntil(at time.Duration) int {
	return sort.Search(len(t.frames), func(i int) bool { return t.frames[i].At > at })
}

// lastKeyframe returns the index of the last keyframe in frames[from:to], or from if there is none.
func (t *liveTrack) lastKeyframe(from, to int) int {
	for i := to - 1; i > from; i-- {
		if t.frames[i].IsKeyframe() {
			return i
		}
	}
	return from
}

func (t *liveTrack) hasBegun(at time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.countUntil(at) > 0
}

// needed returns what a decoder that has had the track's first done frames must decode to show it at a time, and the count
// to pass next. It leaves out whatever comes before a later keyframe.
func (t *liveTrack) needed(done int, at time.Duration) (frames []capture.Frame, next int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	from, to := max(0, done-t.dropped), t.countUntil(at)
	if from >= to {
		return nil, done
	}
	return slices.Clone(t.frames[t.lastKeyframe(from, to):to]), t.dropped + to
}
