// Package compose turns a capture into one MP4, with an audio file, the chat, a thumbnail and the separate voices. It
// reads the capture's folder, runs ffmpeg, and writes only the paths that a [Job] names. [Live] draws the same layout
// from a running room, and encodes it as a stream.
//
// ffmpeg decodes each track and encodes the result. The layout, the name labels and the audio mix between those two
// steps are done here in Go. So a track that starts late, stops or changes resolution needs no filter graph, and no
// participant's name ever reaches a command line.
package compose

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/media/capture"
)

// ErrEmpty is returned for a capture that is shorter than one frame.
var ErrEmpty = fault.Define(fault.Invalid, "recording_empty", "录制时间太短，没有内容", "The recording was too short to hold anything")

// audioShare is the part of a job's progress that mixing the audio accounts for.
const audioShare = 0.1

// Job describes how to compose one capture.
type Job struct {
	FFmpeg     string // the path of an ffmpeg with no [MissingFeatures]
	Font       *Font
	CaptureDir string // as written by package capture
	WorkDir    string // for temporary files
	Output     Output
	// Progress is called with the part of the job that is done, from 0 to 1. An error from it stops the job.
	Progress func(done float64) error
}

// Output holds the paths of the files that a job writes.
type Output struct {
	Video     string // MP4, with audio
	Audio     string // M4A
	Chat      string // plain text; written only if there was any chat
	Thumbnail string // JPEG
	Voices    string // for [Audio.Utterances]
}

// Result describes the output of a job that has succeeded.
type Result struct {
	Duration time.Duration
	HasChat  bool
	Spans    []Span // nil if the capture does not say when it was made
}

// A Span is a stretch that was recorded without a pause. The video shows its spans one after another.
type Span struct {
	Began  time.Time
	Length time.Duration
}

// A segment is a segment of the capture, with its place in the output.
type segment struct {
	capture.Segment
	first, frames int // its first frame in the output, and its length in frames
	loudness      loudness
}

func (s *segment) start() time.Duration  { return time.Duration(s.first) * frameTime }
func (s *segment) length() time.Duration { return time.Duration(s.frames) * frameTime }

func (s *segment) tracks(video bool) (tracks []capture.Track) {
	for _, e := range s.Events {
		if e.Track != nil && e.Track.Video == video {
			tracks = append(tracks, *e.Track)
		}
	}
	return tracks
}

// Run writes the output files, and verifies the video by reading it back. It does not change the capture.
func (j Job) Run(ctx context.Context) (Result, error) {
	read, err := capture.Read(j.CaptureDir)
	if err != nil {
		return Result{}, err
	}
	var segments []*segment
	frames := 0
	for _, s := range read {
		segments = append(segments, &segment{Segment: s, first: frames, frames: int(s.Length / frameTime), loudness: loudness{}})
		frames += segments[len(segments)-1].frames
	}
	if frames == 0 {
		return Result{}, ErrEmpty
	}
	result := Result{Duration: time.Duration(frames) * frameTime, Spans: spansOf(segments)}
	if err := j.mixAudio(ctx, segments, result.Duration); err != nil {
		return result, err
	}
	if err := j.renderVideo(ctx, segments, frames); err != nil {
		return result, err
	}
	if result.HasChat, err = j.writeChat(segments); err != nil {
		return result, err
	}
	if err := j.writeVoices(segments); err != nil {
		return result, err
	}
	return result, j.verify(ctx, frames)
}

func spansOf(segments []*segment) (spans []Span) {
	for _, s := range segments {
		if s.frames == 0 {
			continue
		}
		if s.Began.IsZero() {
			return nil
		}
		spans = append(spans, Span{s.Began, s.length()})
	}
	return spans
}

// writeChat writes the chat transcript, and reports false if there was no chat.
func (j Job) writeChat(segments []*segment) (bool, error) {
	deleted := map[int]bool{}
	for _, s := range segments {
		for _, e := range s.Events {
			if e.Chat != nil && e.Chat.Deleted {
				deleted[e.Chat.ID] = true
			}
		}
	}
	var text strings.Builder
	for _, s := range segments {
		for _, e := range s.Events {
			if e.Chat != nil && !deleted[e.Chat.ID] {
				at := time.Time{}.Add(s.start() + e.At).Format(time.TimeOnly)
				fmt.Fprintf(&text, "%s\t%s\t%s\r\n", at, e.Chat.Name, strings.ReplaceAll(e.Chat.Text, "\n", "\r\n\t\t"))
			}
		}
	}
	if text.Len() == 0 {
		return false, nil
	}
	return true, os.WriteFile(j.Output.Chat, []byte("\ufeff"+text.String()), 0o600) // Windows programs need the byte order mark.
}

// verify reads the whole video back and checks its number of frames. It then decodes one frame as the thumbnail.
func (j Job) verify(ctx context.Context, frames int) error {
	video := j.Output.Video
	// The framecrc format prints one line for each frame, which starts with the stream's index.
	listing, err := j.run(ctx, "-xerror", "-i", video, "-map", "0:v", "-map", "0:a", "-c", "copy", "-f", "framecrc", "pipe:1")
	if err != nil {
		return err
	}
	if found := strings.Count(listing, "\n0,"); found != frames {
		return fmt.Errorf("the result has %d frames of %d", found, frames)
	}
	at := min(time.Duration(frames/2)*frameTime, time.Minute)
	if _, err := j.run(ctx, "-ss", fmt.Sprint(at.Seconds()), "-i", video, "-frames:v", "1", "-vf", "scale=480:-2", "-q:v", "4", "-update", "1", j.Output.Thumbnail); err != nil {
		return err
	}
	_, err = os.Stat(j.Output.Thumbnail)
	return err
}

func (j Job) tempPath(name string) string { return filepath.Join(j.WorkDir, name) }
