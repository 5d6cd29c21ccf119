package compose_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media"
	"meetclub/backend/media/capture"
	"meetclub/backend/media/compose"
	"meetclub/backend/model/recording"
	"meetclub/backend/testkit/apitest"
)

func s(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// A segmentWriter writes a segment's files as a recorder would, but without taking real time.
type segmentWriter struct {
	t      *testing.T
	folder string
	events []capture.Event
}

func newSegmentWriter(t *testing.T, captureDir, segment string) *segmentWriter {
	folder := filepath.Join(captureDir, segment)
	require.NoError(t, os.MkdirAll(folder, 0o700))
	return &segmentWriter{t: t, folder: folder}
}

// A part is a clip that plays from one second to another.
type part struct {
	clip     mediaclient.Clip
	from, to float64
}

func (w *segmentWriter) track(info media.TrackInfo, parts ...part) string {
	content, interval := capture.IVFHeader(info.Video), 20*time.Millisecond
	if info.Video {
		interval = time.Second / 30
	}
	for _, p := range parts {
		for i, at := 0, s(p.from); at < s(p.to); i, at = i+1, at+interval {
			content = append(content, capture.Frame{At: at, Data: p.clip[i%len(p.clip)]}.Encode()...)
		}
	}
	name := fmt.Sprint(len(w.events), ".ivf")
	require.NoError(w.t, os.WriteFile(filepath.Join(w.folder, name), content, 0o600))
	w.events = append(w.events, capture.Event{Track: &capture.Track{TrackInfo: info, File: name}})
	return filepath.Join(w.folder, name)
}

func (w *segmentWriter) stage(at float64, participants ...capture.Participant) {
	w.events = append(w.events, capture.Event{At: s(at), Stage: &participants})
}

// end writes the timeline. It leaves half a line at the end, as a killed process can.
func (w *segmentWriter) end(at float64) {
	var lines []byte
	for _, e := range append(w.events, capture.Event{At: s(at)}) {
		line, _ := json.Marshal(e)
		lines = append(append(lines, line...), '\n')
	}
	require.NoError(w.t, os.WriteFile(filepath.Join(w.folder, "timeline.jsonl"), append(lines, `{"at":99`...), 0o600))
}

func run(t *testing.T, captureDir string) (apitest.DecodedVideo, string) {
	font, err := compose.LoadFont(compose.FindFont())
	require.NoError(t, err)
	require.True(t, font.HasChinese())
	var progress []float64
	out := t.TempDir()
	output := compose.Output{
		Video: recording.Video.In(out), Audio: recording.Audio.In(out), Chat: recording.Chat.In(out), Thumbnail: recording.Thumbnail.In(out),
		Voices: recording.Voices.In(out),
	}
	job := compose.Job{FFmpeg: "ffmpeg", Font: font, CaptureDir: captureDir, WorkDir: out, Output: output, Progress: func(done float64) error {
		progress = append(progress, done)
		return nil
	}}
	result, err := job.Run(t.Context())
	require.NoError(t, err)
	assert.True(t, slices.IsSorted(progress))
	film := apitest.DecodeVideo(t, recording.Video.In(job.WorkDir))
	assert.Equal(t, result.Duration, film.Length())
	return film, job.WorkDir
}

func camera(peer media.PeerID) media.TrackInfo { return media.TrackInfo{Peer: peer, Video: true} }

var ann, bob = capture.Participant{Peer: "a", Name: "安娜", Camera: true}, capture.Participant{Peer: "b", Name: "Bob: '%{x}'", Camera: true}

func TestEveryPictureIsShownWithinOneFrameOfItsTime(t *testing.T) {
	folder := t.TempDir()
	w := newSegmentWriter(t, folder, "1")
	clips := map[string]mediaclient.Clip{"red": apitest.VideoClip(t, "color=red:320x180", 1), "lime": apitest.VideoClip(t, "color=lime:320x180", 1)}
	colours := slices.Repeat([]string{"red", "lime"}, 4)
	const each = .205 // The changes fall on every part of the 40 ms between two frames.
	var parts []part
	for i, colour := range colours {
		parts = append(parts, part{clips[colour], float64(i) * each, float64(i+1) * each})
	}
	w.track(camera("a"), parts...)
	w.stage(0, ann)
	w.end(2)

	film, _ := run(t, folder)
	var shown time.Duration
	for i, colour := range colours {
		shown = film.First(shown, func(at time.Duration) bool { return film.Colour(at, .5, .5) == colour })
		assert.LessOrEqual(t, (shown - s(parts[i].from)).Abs(), 40*time.Millisecond, "change %d", i)
	}
}

func TestALateJoinerAMuteAndChangingResolutions(t *testing.T) {
	folder := t.TempDir()
	w := newSegmentWriter(t, folder, "1")
	w.track(camera("a"),
		part{apitest.VideoClip(t, "color=red:320x180", 1), 0, 3},
		part{apitest.VideoClip(t, "color=lime:1280x720", 1), 3, 6},
		part{apitest.VideoClip(t, "color=yellow:600x800", 1), 6, 14})
	voice := apitest.Tone(t, 400)
	w.track(media.TrackInfo{Peer: "a"}, part{voice, 0, 2}, part{voice, 12, 14})
	w.track(camera("b"), part{apitest.VideoClip(t, "color=blue:640x360", 1), 8.5, 11}, part{apitest.VideoClip(t, "color=white:640x360", 1), 11, 14})
	w.track(media.TrackInfo{Peer: "b"}, part{apitest.Tone(t, 1000), 11, 14})
	w.stage(0, ann)
	w.stage(8, ann, bob)
	w.end(14)

	film, _ := run(t, folder)
	require.Equal(t, s(14), film.Length())
	shows := func(from float64, colour string, x float64) float64 {
		return film.First(s(from), func(at time.Duration) bool { return film.Colour(at, x, .5) == colour }).Seconds()
	}
	sounds := func(from float64, hertz int, want bool) float64 {
		return film.First(s(from), func(at time.Duration) bool { return film.HasTone(at, hertz) == want }).Seconds()
	}
	assert.InDeltaSlice(t, []float64{0, 3, 6, 8.5, 11}, []float64{shows(0, "red", .5), shows(0, "lime", .5), shows(0, "yellow", .5), shows(0, "blue", .75), shows(9, "white", .75)}, .045)
	assert.InDeltaSlice(t, []float64{2, 12, 11}, []float64{sounds(.1, 400, false), sounds(3, 400, true), sounds(0, 1000, true)}, .045)
	assert.True(t, film.HasTone(s(13), 400) && film.HasTone(s(13), 1000), "both are mixed")

	across := func(at float64, xs ...float64) (colours []string) {
		for _, x := range xs {
			colours = append(colours, film.Colour(s(at), x, .5))
		}
		return colours
	}
	assert.Equal(t, []string{"black", "yellow", "yellow", "black"}, across(7, .26, .32, .68, .74), "600 by 800 keeps its shape")
	assert.Equal(t, []string{"yellow", "white"}, across(13.9, .25, .75))
}

func TestAStillScreenBesideTheSpeakerAndASecondSegment(t *testing.T) {
	folder := t.TempDir()
	w := newSegmentWriter(t, folder, "1")
	// Only a decoder that began at the keyframe shows its later colour.
	w.track(camera("a"), part{apitest.VideoClip(t, "color=black:320x180,drawbox=c=red:t=fill:enable='gte(t,0.3)'", 6), 0, 6})
	w.track(camera("b"), part{apitest.VideoClip(t, "color=blue:320x180", 1), 0, 6})
	w.track(media.TrackInfo{Peer: "a", Video: true, Screen: true},
		part{apitest.VideoClip(t, "color=cyan:800x600", 1), 1, 1.01}, part{apitest.VideoClip(t, "color=white:800x600", 1), 2, 2.01},
		part{apitest.VideoClip(t, "color=magenta:900x600", 1), 4, 4.01})
	w.track(media.TrackInfo{Peer: "b"}, part{apitest.Tone(t, 1000), 3, 6})
	sharing := ann
	sharing.Sharing = true
	w.stage(0, ann, bob)
	w.stage(1, sharing, bob)
	w.end(5)

	w = newSegmentWriter(t, folder, "2")
	cut := w.track(camera("b"), part{apitest.VideoClip(t, "color=lime:320x180", 1), 0, 1})
	info, _ := os.Stat(cut)
	require.NoError(t, os.Truncate(cut, info.Size()-3))
	w.track(camera("x"), part{mediaclient.Clip{{0, 1, 2, 3}}, 0, 2})
	w.track(media.TrackInfo{Peer: "x"}, part{mediaclient.Clip{{0xff, 0xff, 0xff, 0xff}, {3, 1, 9}}, 0, 2})
	w.stage(0, bob, capture.Participant{Peer: "x", Name: "Garbage", Camera: true})
	w.events = append(w.events, capture.Event{At: s(1), Chat: &capture.ChatMessage{Name: "安娜", Text: "你好\nagain"}})
	w.end(2)

	film, out := run(t, folder)
	for at, want := range map[float64][]string{.7: {"red", "blue"}, 1.1: {"cyan", "red"}, 2.1: {"white", "red"}, 3.9: {"white", "blue"}, 4.1: {"magenta", "blue"}, 6.9: {"lime", "black"}} {
		assert.Equal(t, want, []string{film.Colour(s(at), .4, .5), film.Colour(s(at), .93, .5)}, at)
	}
	assert.False(t, film.HasTone(s(5.5), 1000), "nothing is heard past the end of its segment")
	chat, err := os.ReadFile(recording.Chat.In(out))
	require.NoError(t, err)
	assert.Equal(t, "\ufeff00:00:06\t安娜\t你好\r\n\t\tagain\r\n", string(chat))
}

func TestEachSegmentShowsTheScreenFromItsFirstFrame(t *testing.T) {
	folder := t.TempDir()
	sharing := ann
	sharing.Sharing = true
	for segment, colour := range []string{"cyan", "magenta"} {
		w := newSegmentWriter(t, folder, fmt.Sprint(segment))
		w.track(media.TrackInfo{Peer: "a", Video: true, Screen: true},
			part{apitest.VideoClip(t, "color="+colour+":800x600", 1), 1, 1.01}, part{apitest.VideoClip(t, "color=white:800x600", 1), 1.6, 1.61})
		w.track(camera("a"), part{apitest.VideoClip(t, "color=red:320x180", 1), .7, 2})
		w.stage(.3, sharing)
		w.end(2)
	}

	film, _ := run(t, folder)
	for at, screen := range map[float64]string{0: "cyan", .9: "cyan", 1.5: "cyan", 1.7: "white", 2.05: "magenta", 3.5: "magenta", 3.7: "white"} {
		assert.Equal(t, []string{screen, "red"}, []string{film.Colour(s(at), .4, .5), film.Colour(s(at), .93, .5)}, at)
	}
}
