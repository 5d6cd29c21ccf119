package rtmp

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"github.com/bluenviron/gortmplib/pkg/rawmessage"
)

const (
	// queueLength is how many messages may wait for a slow receiver. That is about five seconds of audio and video.
	queueLength = 360
	// calmKeyframes is how many keyframes must pass without a loss before a receiver no longer counts as slow.
	calmKeyframes = 5
)

// Publish sends an FLV stream until it ends, ctx ends or the connection fails. Only the last of these is an error.
//
// It reads flv as fast as that comes, whatever the receiver does. What a slow receiver cannot take is left out, up to the
// next keyframe, and onSlow is told when that begins and when it is over.
func (c *Conn) Publish(ctx context.Context, flv io.Reader, onSlow func(slow bool)) error {
	queue := make(chan *rawmessage.Message, queueLength)
	var sender sync.WaitGroup
	defer sender.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	failed := make(chan error, 1)
	sender.Go(func() { failed <- c.send(ctx, queue) })

	tags, shedding := newFLVReader(flv), shedder{onSlow: onSlow}
	for {
		m, err := tags.next()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
		select {
		case err := <-failed:
			return err
		default:
		}
		if shedding.admits(m, len(queue)) {
			m.MessageStreamID = c.streamID()
			queue <- m
		}
	}
}

// send writes the queue to the receiver. It returns nil when ctx ends.
func (c *Conn) send(ctx context.Context, queue <-chan *rawmessage.Message) error {
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = c.socket.SetWriteDeadline(time.Now()) // It fails only if the socket is closed.
		close(interrupted)
	})
	defer func() {
		if !stop() {
			<-interrupted // Otherwise the deadline could land on the goodbye.
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-c.ended:
			return c.endedBy
		case m := <-queue:
			err := c.socket.SetWriteDeadline(time.Now().Add(c.stallTimeout))
			if err == nil && ctx.Err() == nil {
				err = c.write(m)
			}
			switch {
			case ctx.Err() != nil:
				return nil
			case errors.Is(err, os.ErrDeadlineExceeded):
				return ErrStalled
			case err != nil:
				return ErrDropped
			}
		}
	}
}

// A shedder decides which messages a slow receiver does not get. Audio and video are left out together, and resume at a
// keyframe, so that what does arrive can be decoded and is in sync.
type shedder struct {
	onSlow   func(bool)
	dropping bool
	wary     int // This many keyframes must still pass before the receiver is no longer slow.
}

func (s *shedder) admits(m *rawmessage.Message, queued int) bool {
	switch {
	case queued == queueLength:
		if s.wary == 0 {
			s.onSlow(true)
		}
		s.dropping, s.wary = true, calmKeyframes
	case s.wary > 0 && isKeyframe(m) && queued <= queueLength/2:
		if s.dropping, s.wary = false, s.wary-1; s.wary == 0 {
			s.onSlow(false)
		}
	}
	return !s.dropping
}
