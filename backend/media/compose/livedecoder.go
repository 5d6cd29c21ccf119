package compose

import (
	"context"
	"image"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"meetclub/backend/media/capture"
)

const (
	// maxBatches is how many frames of the output a decoder may be behind before it counts as broken.
	maxBatches = int(maxLag / frameTime)
	// restartInterval keeps a participant who sends garbage from having ffmpeg started for every frame.
	restartInterval = 5 * time.Second
)

// A liveDecoder is an ffmpeg process that decodes one live track at one size. Unlike a [decoder], it is never waited for:
// if it is late, its cell keeps the picture that it has. Its pictures are numbered from 1.
type liveDecoder struct {
	stop     context.CancelFunc
	input    chan []capture.Frame
	pictures chan []byte
	spare    chan []byte // These pictures have been shown, and may be overwritten.
	broken   atomic.Bool

	startedAt, neededAt time.Duration // These are the times of the first and the last frame that show it.
	done                int           // This is its place in the track; see [liveTrack.needed].
	stamp               time.Duration // This is the timestamp of the last frame that it was given.
	source              image.Point   // This is the size of the last keyframe.
	requested           int           // This many pictures have been asked for.
	firstCurrent        int           // The pictures before this one only lead up to the time at which it started.
	taken               int
	picture             []byte
}

func startLiveDecoder(ctx context.Context, program string, size image.Point, at time.Duration, workers *sync.WaitGroup) (*liveDecoder, error) {
	ctx, stop := context.WithCancel(ctx)
	p, err := startFFmpeg(ctx, program, livePriority, decoderArgs(size)...)
	if err != nil {
		stop()
		return nil, err
	}
	d := &liveDecoder{
		stop: stop, startedAt: at,
		input: make(chan []capture.Frame, maxBatches), pictures: make(chan []byte, leadFrames+2), spare: make(chan []byte, leadFrames+4),
	}
	p.writeInput(func(w io.Writer) { d.writeInput(ctx, w) })
	workers.Go(func() {
		d.readPictures(ctx, p.out, size)
		d.broken.Store(true)
		stop()
		_ = p.wait() // Bad data from a participant costs only their own cell.
	})
	return d, nil
}

func (d *liveDecoder) writeInput(ctx context.Context, w io.Writer) {
	for _, err := w.Write(capture.IVFHeader(true)); err == nil; {
		select {
		case <-ctx.Done():
			return
		case batch := <-d.input:
			for i := 0; i < len(batch) && err == nil; i++ {
				_, err = w.Write(batch[i].Encode())
			}
		}
	}
}

func (d *liveDecoder) readPictures(ctx context.Context, r io.Reader, size image.Point) {
	for {
		var picture []byte
		select {
		case picture = <-d.spare:
		default:
			picture = newCanvas(size).bytes
		}
		if _, over := io.ReadFull(r, picture); over != nil {
			return
		}
		select {
		case d.pictures <- picture:
		case <-ctx.Done():
			return
		}
	}
}

func (d *liveDecoder) dueForRestart(at time.Duration) bool {
	return d.broken.Load() && at-d.startedAt >= restartInterval
}

// feed asks for the picture that the track shows at a time. As in [videoTrack.writeIVF], only the frames that are to come
// out get timestamps that are whole multiples of frameTime. They are the first keyframe, and the last frame of each batch.
func (d *liveDecoder) feed(t *liveTrack, at time.Duration) {
	var batch []capture.Frame
	d.neededAt = at
	if batch, d.done = t.needed(d.done, at); len(batch) == 0 || d.broken.Load() {
		return
	}
	for i, frame := range batch {
		if frame.IsKeyframe() {
			d.source = frame.Size()
		}
		if d.stamp += time.Microsecond; d.requested == 0 || i == len(batch)-1 {
			d.stamp = time.Duration(d.requested) * frameTime
			d.requested++
		}
		batch[i].At = d.stamp
	}
	if d.firstCurrent == 0 {
		d.firstCurrent = d.requested
	}
	select {
	case d.input <- batch:
	default:
		d.stop()
	}
}

// advanceTo returns the picture with that number, or else the latest before it. It returns nil if there is none yet.
func (d *liveDecoder) advanceTo(number int) []byte {
	for d.taken < number && len(d.pictures) > 0 {
		if d.picture != nil {
			d.spare <- d.picture // There is room for every picture that can exist at once.
		}
		d.picture = <-d.pictures
		d.taken++
	}
	if d.taken < d.firstCurrent {
		return nil
	}
	return d.picture
}
