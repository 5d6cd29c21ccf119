package main

import (
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/apitest"
	"meetclub/backend/live"
	"meetclub/backend/robot"
	"meetclub/backend/sfu"
)

const small, large = 180, 720 // a camera's layers

// A trace is every frame that one viewer has had a part of, of sound too.
type trace struct {
	mu     sync.Mutex
	frames map[frameID]*frame
}

type frameID struct {
	size   int
	number uint32
}

type frame struct {
	frameID
	sentAt, wholeAt time.Time
	parts           int
}

func (t *trace) hear(h robot.Heard) {
	t.mu.Lock()
	defer t.mu.Unlock()
	id := frameID{h.Size, h.Frame}
	if t.frames[id] == nil {
		t.frames[id] = &frame{frameID: id, sentAt: h.SentAt}
	}
	f := t.frames[id]
	if f.parts++; f.parts == h.Parts {
		f.wholeAt = time.Now()
	}
}

// whole lists in order the complete frames of one size that were sent in a period.
func (t *trace) whole(size int, from, to time.Time) (frames []frame) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range t.frames {
		if f.size == size && !f.wholeAt.IsZero() && f.sentAt.After(from) && f.sentAt.Before(to) {
			frames = append(frames, *f)
		}
	}
	slices.SortFunc(frames, func(a, b frame) int { return int(a.number) - int(b.number) })
	return frames
}

// await returns how long after from the first whole frame of that size came.
func (t *trace) await(b *bench, size int, from time.Time) time.Duration {
	apitest.Until(b, "the layer arrives", func() bool { return len(t.whole(size, from, time.Now())) > 0 })
	return t.whole(size, from, time.Now())[0].wholeAt.Sub(from)
}

// punctual is the percentage of the frames that were sent which were whole within limit.
func punctual(frames []frame, limit time.Duration) float64 {
	sent := frames[len(frames)-1].number - frames[0].number + 1
	inTime := slices.DeleteFunc(slices.Clone(frames), func(f frame) bool { return f.wholeAt.Sub(f.sentAt) > limit })
	return 100 * float64(len(inTime)) / float64(sent)
}

// longestFreeze takes a decoder that shows a frame only once it has all before it. One that never comes costs a keyframe.
func longestFreeze(frames []frame) (longest time.Duration) {
	const givingUp = 1200 * time.Millisecond
	shownAt := frames[0].wholeAt
	for i, f := range frames[1:] {
		if f.number != frames[i].number+1 {
			longest = max(longest, givingUp)
		}
		if f.wholeAt.After(shownAt) {
			longest, shownAt = max(longest, f.wholeAt.Sub(shownAt)), f.wholeAt
		}
	}
	return longest
}

// network has three viewers watch one camera: through a lossy link, through one that narrows, and directly.
func network(b *bench) {
	server := b.serve(nil)
	number := server.Owner.Call("POST /meetings", apitest.Fields{"topic": "Far away"}).Text("number")
	host, stage := server.Owner.Join(live.Join{Number: number, Microphone: true, Camera: true})
	_, err := host.Media().PublishLoad(robot.Load{BitsPerSecond: 1_500_000, Gap: 3 * time.Millisecond})
	require.NoError(b, err)
	watch := func(through *link) *trace {
		t, person := &trace{frames: map[frameID]*frame{}}, server.Guest.Knock(live.Join{Number: number, Name: "Viewer"})
		if person.Options.Hear = t.hear; through != nil {
			through.capacity.Store(3_000_000)
			person.Options.Detour = func(port int) int { return through.open(b, port) }
		}
		person.Media().Watch(stage.Self, sfu.Camera, large)
		t.await(b, large, time.Time{})
		return t
	}
	narrowing := &link{roundTrip: 40 * time.Millisecond}
	lossy, narrow, direct := watch(&link{loss: 0.1, roundTrip: 100 * time.Millisecond}), watch(narrowing), watch(nil)

	began := time.Now()
	var down, up []time.Duration
	for range 3 {
		time.Sleep(12 * time.Second)
		fell := time.Now()
		narrowing.capacity.Store(300_000)
		down = append(down, narrow.await(b, small, fell))
		time.Sleep(15 * time.Second)
		narrowing.capacity.Store(3_000_000)
		up = append(up, narrow.await(b, large, time.Now()))
	}
	ended := time.Now()
	time.Sleep(2 * time.Second) // for the last repairs

	percent := punctual(lossy.whole(large, began, ended), 500*time.Millisecond)
	b.record("lossyFramesInTimePercent", percent, "99", percent >= 99)
	b.judge("lossyLongestFreeze", time.Second, []time.Duration{longestFreeze(lossy.whole(large, began, ended))})
	b.judge("fittingLayerAfterFall", 3*time.Second, down)
	b.judge("topLayerAfterReturn", 15*time.Second, up)
	percent = punctual(narrow.whole(0, began, ended), time.Second)
	b.record("narrowSoundPercent", percent, "99.9", percent >= 99.9)
	b.judge("narrowLongestSilence", time.Second, []time.Duration{longestFreeze(narrow.whole(0, began, ended))})
	percent = punctual(direct.whole(large, began, ended), 100*time.Millisecond)
	b.record("othersTopLayerPercent", percent, "99.9", percent >= 99.9)
}
