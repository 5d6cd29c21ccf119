package compose

import (
	"bufio"
	"context"
	"fmt"
	"image"
	"io"
	"sort"
	"time"

	"meetclub/backend/media/capture"
)

// A videoTrack is a captured video track with an index of its keyframes.
type videoTrack struct {
	capture.Track
	keyframes []keyframe
}

type keyframe struct {
	at       time.Duration
	position capture.Position
	size     image.Point
}

func indexKeyframes(track capture.Track) (*videoTrack, error) {
	t := &videoTrack{Track: track}
	return t, track.Frames(0, func(position capture.Position, frame capture.Frame) bool {
		if frame.IsKeyframe() {
			t.keyframes = append(t.keyframes, keyframe{frame.At, position, frame.Size()})
		}
		return true
	})
}

// keyframeFor returns the last keyframe at or before a time, or the first keyframe if they are all later. The track
// must have at least one.
func (t *videoTrack) keyframeFor(at time.Duration) keyframe {
	after := sort.Search(len(t.keyframes), func(i int) bool { return t.keyframes[i].at > at })
	return t.keyframes[max(0, after-1)]
}

// writeIVF writes the track as the input of a decoder that starts at the time from. It retimes the frames so that the
// decoder's output frame n+1 is what the track shows n frames after from. Output frame 0 is the keyframe with which
// decoding has to begin.
//
// Several input frames can fall on one output frame. All must be decoded, but only the last gets a timestamp that is a
// whole multiple of frameTime, and the select filter in [decoderArgs] keeps only those. We do not let ffmpeg convert the
// frame rate itself: its methods run two frames late, or lose a still frame when the resolution changes.
//
// ffmpeg fills a gap in the track by repeating a frame, but it lets its output get one frame ahead before it does. We
// round the times up, so that a picture is never shown more than that one frame early.
func (t *videoTrack) writeIVF(w io.Writer, from time.Duration) {
	out := bufio.NewWriterSize(w, 64<<10)
	defer out.Flush()
	_, err := out.Write(capture.IVFHeader(true))
	var held capture.Frame // the previous frame, with the time of its output frame
	last := -time.Microsecond
	release := func(shown bool) {
		if last += time.Microsecond; shown {
			last = held.At
		}
		if held.Data != nil && err == nil {
			_, err = out.Write(capture.Frame{At: last, Data: held.Data}.Encode())
		}
	}
	start := t.keyframeFor(from)
	_ = t.Frames(start.position, func(position capture.Position, frame capture.Frame) bool { // indexKeyframes has already reported any read error.
		if frame.At = (max(0, frame.At-from) + frameTime - 1).Truncate(frameTime) + frameTime; position == start.position {
			frame.At = 0
		} else {
			release(frame.At != held.At)
		}
		held = frame
		return err == nil
	})
	release(true)
}

// A decoder is an ffmpeg process that yields one frame of a track for each frame of the output. The frames are scaled
// to a fixed size, and padded to keep their aspect ratio.
type decoder struct {
	process  *process // nil once it has ended
	frame    []byte
	hasFrame bool
}

// decoderArgs returns the arguments of an ffmpeg that reads IVF and writes frames of one size. It leaves out each frame
// whose timestamp is not a whole multiple of frameTime.
func decoderArgs(size image.Point) []string {
	fit := fmt.Sprintf("select='not(mod(pts,%d))',scale=%[2]d:%[3]d:force_original_aspect_ratio=decrease:force_divisible_by=2:flags=bilinear,pad=%[2]d:%[3]d:-1:-1",
		frameTime.Microseconds(), size.X, size.Y)
	return []string{
		"-threads", "1", "-probesize", "32", "-analyzeduration", "0", "-f", "ivf", "-i", "pipe:0",
		"-filter_threads", "1", "-vf", fit, "-r", framesPerSecond, "-pix_fmt", "yuv420p", "-threads", "1", "-f", "rawvideo", "pipe:1",
	}
}

func (j Job) decode(ctx context.Context, t *videoTrack, from time.Duration, size image.Point) (*decoder, error) {
	p, err := j.start(ctx, decoderArgs(size)...)
	if err != nil {
		return nil, err
	}
	p.writeInput(func(w io.Writer) { t.writeIVF(w, from) })
	d := &decoder{process: p, frame: newCanvas(size).bytes}
	return d, d.advance()
}

// advance reads the next frame into d.frame. After the track has ended, d.frame keeps its last frame.
func (d *decoder) advance() error {
	if d.process == nil {
		return nil
	}
	if _, over := io.ReadFull(d.process.out, d.frame); over != nil {
		p := d.process
		d.process = nil
		return p.waitDecoder()
	}
	d.hasFrame = true
	return nil
}

func (d *decoder) close() {
	if d.process != nil {
		d.process.kill()
	}
}
