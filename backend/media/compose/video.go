package compose

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"meetclub/backend/media"
	"meetclub/backend/media/capture"
)

const (
	framesPerSecond = "25"
	frameTime       = time.Second / 25
	// keyframeWait is the longest that we expect a track's first keyframe to take after the recorder has requested it.
	keyframeWait = 5 * time.Second
)

// outputSize returns 1080p if a screen was ever shared, so that its text can be read, and 720p otherwise.
func outputSize(segments []*segment) image.Point {
	for _, s := range segments {
		if slices.ContainsFunc(s.tracks(true), func(track capture.Track) bool { return track.Screen }) {
			return image.Pt(1920, 1080)
		}
	}
	return image.Pt(1280, 720)
}

// renderVideo paints every frame and pipes it to an H.264 encoder, which also copies in the finished audio file.
func (j Job) renderVideo(ctx context.Context, segments []*segment, frames int) error {
	size := outputSize(segments)
	encoder, err := j.start(ctx, "-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", fmt.Sprintf("%dx%d", size.X, size.Y), "-r", framesPerSecond, "-i", "pipe:0",
		"-i", j.Output.Audio, "-c:a", "copy", "-c:v", "libx264", "-preset", "superfast", "-crf", "25", "-g", "100",
		"-colorspace", "smpte170m", "-color_range", "tv", "-movflags", "+faststart", j.Output.Video)
	if err != nil {
		return err
	}
	for _, s := range segments {
		err := j.paint(ctx, s, size, func(frame int, c *canvas) error {
			if _, err := encoder.in.Write(c.bytes); err != nil {
				return cmp.Or(encoder.wait(), err)
			}
			if frame%25 != 0 {
				return nil
			}
			return j.Progress(audioShare + (1-audioShare)*float64(s.first+frame)/float64(frames))
		})
		if err != nil {
			encoder.kill()
			return err
		}
	}
	return encoder.wait()
}

// A scaledTrack is a video track at one output size. It has a decoder for as long as some cell shows it.
type scaledTrack struct {
	track *videoTrack
	size  image.Point
}

// A painter draws the frames of one segment.
type painter struct {
	Job
	cellPainter
	tracks       []*videoTrack
	initialStage []capture.Participant // the stage at the start of the segment
	decoders     map[scaledTrack]*decoder
	marks        markLayer
}

// paint draws each frame of a segment, and passes it to emit.
func (j Job) paint(ctx context.Context, s *segment, size image.Point, emit func(frame int, c *canvas) error) error {
	p := &painter{Job: j, cellPainter: newCellPainter(size, j.Font), initialStage: firstStage(s.Events), decoders: map[scaledTrack]*decoder{}}
	defer p.keepOnly(nil)
	for _, track := range s.tracks(true) {
		t, err := indexKeyframes(track)
		if err != nil {
			return err
		}
		p.tracks = append(p.tracks, t)
	}
	stage := p.initialStage
	var speaker media.PeerID
	events := s.Events
	for frame := range s.frames {
		now := time.Duration(frame) * frameTime
		for ; len(events) > 0 && events[0].At < now+frameTime; events = events[1:] {
			if events[0].Stage != nil {
				stage = *events[0].Stage
			}
			p.marks.apply(events[0])
		}
		speaker = s.loudness.activeSpeaker(speaker, int(now/time.Second))
		if err := p.drawFrame(ctx, arrange(size, stage, speaker), now); err != nil {
			return err
		}
		if err := emit(frame, p.canvas); err != nil {
			return err
		}
	}
	return nil
}

// firstStage returns the first stage in a timeline. We apply it from the very start of the segment, because it is
// written only after the recorder has joined the room.
func firstStage(events []capture.Event) []capture.Participant {
	if i := slices.IndexFunc(events, func(e capture.Event) bool { return e.Stage != nil }); i >= 0 {
		return *events[i].Stage
	}
	return nil
}

func (p *painter) drawFrame(ctx context.Context, cells []cell, now time.Duration) (err error) {
	p.clear()
	var used []scaledTrack
	for _, c := range cells {
		v := scaledTrack{p.trackFor(c, now), c.Size()}
		if v.track == nil {
			p.drawNameTile(c)
			continue
		}
		if p.decoders[v] == nil {
			d, err := p.decode(ctx, v.track, now, v.size)
			if err != nil {
				return err
			}
			p.decoders[v] = d
		}
		d := p.decoders[v]
		if used, err = append(used, v), d.advance(); err != nil {
			return err
		}
		if p.drawVideo(c, d.frame, d.hasFrame); c.screen {
			p.marks.draw(p.canvas, fitted(v.track.keyframeFor(now).size, c.Rectangle), p.Font, now)
		}
	}
	p.keepOnly(used)
	return nil
}

// trackFor returns the track to show in a cell, or nil to show only the name. A peer who reconnected has several
// tracks, and the newest that has begun is used. If none has begun, the first frame to come is shown early for a shared
// screen, and for a camera that was already on when the segment began.
func (p *painter) trackFor(c cell, now time.Duration) (upcoming *videoTrack) {
	if !c.screen && !c.Camera {
		return nil
	}
	for _, t := range slices.Backward(p.tracks) {
		if t.Peer != c.Peer || t.Screen != c.screen || len(t.keyframes) == 0 {
			continue
		}
		switch first := t.keyframes[0].at; {
		case first <= now:
			return t
		case c.screen && first <= now+keyframeWait, !c.screen && first <= keyframeWait && p.onAtStart(c.Peer):
			upcoming = t
		}
	}
	return upcoming
}

func (p *painter) onAtStart(peer media.PeerID) bool {
	return slices.ContainsFunc(p.initialStage, func(m capture.Participant) bool { return m.Peer == peer && m.Camera })
}

// keepOnly closes every decoder except those of the given tracks.
func (p *painter) keepOnly(tracks []scaledTrack) {
	for v, d := range p.decoders {
		if !slices.Contains(tracks, v) {
			d.close()
			delete(p.decoders, v)
		}
	}
}
