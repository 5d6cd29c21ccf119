package compose

import (
	"context"
	"fmt"
	"image"
	"io"
	"slices"
	"sync"
	"time"

	"meetclub/backend/media"
)

// A livePainter makes the frames of one run of a [Live].
type livePainter struct {
	*Live
	cellPainter
	program string
	tracks  liveTracks
	mixer   *mixer

	speaker  media.PeerID
	decoders map[scaledLiveTrack]*liveDecoder // These are the ones in the last frame that was laid out.
	running  []*liveDecoder                   // These include the ones that frames still to be drawn need.
	workers  sync.WaitGroup
}

type scaledLiveTrack struct {
	track *liveTrack
	size  image.Point
}

// A plannedCell is a cell of a frame that has been laid out and not yet drawn.
type plannedCell struct {
	cell
	decoder *liveDecoder // It is nil if the cell shows only a name.
	picture int          // It shows the decoder's picture with this number.
	source  image.Point  // This is the size at which the track was sent.
}

// paint writes a frame and its audio for each frameTime that passes, until ctx ends or the encoder stops reading. The
// frames follow the clock and not the tracks, so a room in which nothing is sent still makes a whole stream.
func (p *livePainter) paint(ctx context.Context, encoder io.Writer, fail context.CancelCauseFunc) {
	defer p.workers.Wait()
	defer p.retireUntil(1 << 62)
	watchdog := time.AfterFunc(liveDelay+maxLag, func() { fail(ErrOverloaded) })
	defer watchdog.Stop()
	out, start := newMatroskaWriter(encoder, p.canvas.size), p.now()
	var planned [][]plannedCell
	for frame := -leadFrames; out.err == nil; frame++ {
		at := start + time.Duration(frame)*frameTime
		early := at + liveDelay - p.now()
		watchdog.Reset(early + maxLag)
		select {
		case <-ctx.Done():
			return
		case <-time.After(early):
		}
		cells, err := p.plan(ctx, at+leadFrames*frameTime)
		if err != nil {
			fail(fmt.Errorf("%w: %w", ErrEncoder, err))
			return
		}
		if planned = append(planned, cells); frame < 0 {
			continue
		}
		var picture []byte
		if early > -hurryAfter || frame%hurriedStep == 0 {
			picture = p.draw(planned[0], at)
		}
		planned = planned[1:]
		p.retireUntil(at)
		out.write(time.Duration(frame)*frameTime, picture, p.mixer.take(at))
	}
}

// plan lays out the frame at a time, and gives each of its decoders what it must decode for that.
func (p *livePainter) plan(ctx context.Context, at time.Duration) (cells []plannedCell, err error) {
	for _, e := range p.stageEvents.takeUntil(at) {
		p.stage = *e.Stage
	}
	p.speaker = p.mixer.activeSpeaker(p.speaker, at)
	used := map[scaledLiveTrack]*liveDecoder{}
	for _, c := range arrange(p.canvas.size, p.stage, p.speaker) {
		v := scaledLiveTrack{p.tracks.find(c, at), c.Size()}
		if v.track == nil {
			cells = append(cells, plannedCell{cell: c})
			continue
		}
		d := p.decoders[v]
		if d == nil || d.dueForRestart(at) {
			if d, err = startLiveDecoder(ctx, p.program, v.size, at, &p.workers); err != nil {
				return nil, err
			}
			p.running = append(p.running, d)
		}
		d.feed(v.track, at)
		used[v], cells = d, append(cells, plannedCell{c, d, d.requested, d.source})
	}
	p.decoders = used
	return cells, nil
}

func (p *livePainter) draw(cells []plannedCell, at time.Duration) []byte {
	for _, e := range p.markEvents.takeUntil(at) {
		p.marks.apply(e)
	}
	p.clear()
	for _, c := range cells {
		var picture []byte
		if c.decoder != nil {
			picture = c.decoder.advanceTo(c.picture)
		}
		if p.drawVideo(c.cell, picture, picture != nil); c.screen && picture != nil {
			p.marks.draw(p.canvas, fitted(c.source, c.Rectangle), p.font, at)
		}
	}
	return p.canvas.bytes
}

// retireUntil stops the decoders that no frame after a time shows.
func (p *livePainter) retireUntil(at time.Duration) {
	p.running = slices.DeleteFunc(p.running, func(d *liveDecoder) bool {
		if d.neededAt <= at {
			d.stop()
		}
		return d.neededAt <= at
	})
}
