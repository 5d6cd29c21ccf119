package compose

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/media"
	"meetclub/backend/media/capture"
)

func frameAt(second int, keyframe bool, size int) capture.Frame {
	frame := capture.Frame{At: time.Duration(second) * time.Second, Data: make([]byte, size)}
	if !keyframe {
		frame.Data[0] = 1
	}
	return frame
}

func TestALiveTrackKeepsWhatADecoderNeedsAndNoMore(t *testing.T) {
	var track liveTrack
	needed := func(done, second int) (seconds []int, next int) {
		frames, next := track.needed(done, time.Duration(second)*time.Second)
		for _, frame := range frames {
			seconds = append(seconds, int(frame.At/time.Second))
		}
		return seconds, next
	}
	for second := range 33 {
		require.True(t, track.add(frameAt(second, second%10 == 0, 1)))
	}
	assert.Len(t, track.frames, 13)
	seconds, done := needed(0, 22)
	assert.Equal(t, []int{20, 21, 22}, seconds)
	seconds, done = needed(done, 23)
	assert.Equal(t, []int{23}, seconds)
	seconds, _ = needed(done, 31)
	assert.Equal(t, []int{30, 31}, seconds)
	seconds, _ = needed(0, 3600)
	assert.Equal(t, []int{30, 31, 32}, seconds, "a still screen can be decoded anew at any time")

	assert.False(t, track.add(frameAt(33, false, maxBacklog)))
	assert.False(t, track.add(frameAt(34, false, 1)))
	assert.True(t, track.add(frameAt(35, true, 1)))
	assert.Equal(t, 1, track.bytes)
}

func TestEventsThatPileUpAreMergedWithoutLoss(t *testing.T) {
	var q eventQueue
	q.add(capture.Event{Marks: map[string]json.RawMessage{"cleared": nil}})
	q.add(capture.Event{ClearMarks: true})
	for i := range 2 * maxEvents {
		q.add(capture.Event{Marks: map[string]json.RawMessage{fmt.Sprint(i): json.RawMessage(`{"color":"#ff0000","opacity":1,"size":0.1,"points":[[0,0]]}`)}})
	}
	events := q.takeUntil(0)
	assert.Len(t, events, maxEvents)
	assert.True(t, events[0].ClearMarks)
	var layer markLayer
	for _, e := range events {
		layer.apply(e)
	}
	assert.Len(t, layer.marks, 2*maxEvents)
}

func TestTheLiveMixClipsAndDropsWhatIsLate(t *testing.T) {
	m, loud := newMixer(0), []byte{0x00, 0x60, 0x00, 0x60}
	m.add(media.TrackInfo{}, 0, loud)
	m.add(media.TrackInfo{}, 1, loud)
	samples := m.take(0)
	assert.Equal(t, []int{0x6000, 0x7fff, 0x6000, 0}, []int{sampleAt(samples, 0), sampleAt(samples, 2), sampleAt(samples, 4), sampleAt(samples, 6)})

	m.add(media.TrackInfo{}, 0, loud)
	m.add(media.TrackInfo{}, 2*mixSamples, loud)
	for at := frameTime; samplesIn(at) < 3*mixSamples; at += frameTime {
		require.Equal(t, make([]byte, 2*frameSamples), m.take(at))
	}
}
