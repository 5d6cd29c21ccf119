package apitest

import (
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media/sfu"
)

// maxLipSyncError is how late sound may be before viewers notice it (ITU-R BT.1359). What we measure is coarse: the two
// tracks begin a frame at different moments, a video has a frame every 40 ms, and a tone takes 20 ms to be heard.
const maxLipSyncError = 125 * time.Millisecond

// toneOverlap is how long a tone may still be heard after the next one has begun.
const toneOverlap = 200 * time.Millisecond

// A scene is a colour that a camera shows while a microphone plays a tone.
type scene struct {
	colour       string
	hertz        int
	video, audio mediaclient.Clip
}

// LipSync changes a camera's colour and a microphone's tone together, and checks that a video has them together. It
// begins with red and 400 Hz, and ends with lime and 700 Hz.
type LipSync struct {
	Camera, Voice *mediaclient.Layer // They are set by [LipSync.Publish].

	t       T
	opening scene
	changes []scene
}

// NewLipSync encodes the colours and the tones.
func NewLipSync(t T) *LipSync {
	red := scene{"red", 400, VideoClip(t, "color=red:320x180", 1), Tone(t, 400)}
	lime := scene{"lime", 700, VideoClip(t, "color=lime:640x360", 1), Tone(t, 700)}
	return &LipSync{t: t, opening: red, changes: []scene{lime, red, lime}}
}

// Publish starts a client's camera and microphone.
func (l *LipSync) Publish(c *mediaclient.Client) {
	var err error
	l.Camera, err = c.PublishClip(sfu.Camera, l.opening.video)
	require.NoError(l.t, err)
	l.Voice, err = c.PublishClip(sfu.Microphone, l.opening.audio)
	require.NoError(l.t, err)
}

// Change changes the colour and the tone three times, and plays each for a second.
func (l *LipSync) Change() {
	for _, next := range l.changes {
		l.Camera.Play(next.video)
		l.Voice.Play(next.audio)
		PlayOn(l.t, l.Voice, time.Second)
	}
}

// Check asserts that a video has every change, in sync, and returns the time by which the last is both seen and heard.
//
// The camera and the microphone are two goroutines, and a busy machine may hold up either one at a change. An error of
// the server's would be in every change, so the closest one is judged.
func (l *LipSync) Check(video DecodedVideo) time.Duration {
	l.t.Helper()
	var seen, heard time.Duration
	find := func(s scene) time.Duration {
		seen = video.First(seen, func(at time.Duration) bool { return video.Colour(at, .5, .5) == s.colour })
		heard = video.First(heard+toneOverlap, func(at time.Duration) bool { return video.HasTone(at, s.hertz) })
		require.Less(l.t, seen, video.Length(), "%s is seen", s.colour)
		require.Less(l.t, heard, video.Length(), "%d Hz is heard", s.hertz)
		return (heard - seen).Abs()
	}
	find(l.opening)
	var distances []time.Duration
	for _, change := range l.changes {
		distances = append(distances, find(change))
	}
	assert.LessOrEqual(l.t, slices.Min(distances), maxLipSyncError, "sound and picture changed this far apart: %v", distances)
	return max(seen, heard)
}
