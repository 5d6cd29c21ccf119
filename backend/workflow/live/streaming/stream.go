package streaming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/connector/rtmp"
	"meetclub/backend/media"
	"meetclub/backend/media/compose"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/live/room"
)

const (
	// The wait before reconnecting doubles from the first of these to the second.
	firstRetry, slowestRetry = time.Second, 15 * time.Second
	// giveUpAfter is how long a stream tries to reconnect.
	giveUpAfter = 10 * time.Minute
	// steadyAfter is how long a connection must last to end an outage. Some receivers accept a wrong key, and then hang up.
	steadyAfter = 30 * time.Second
	// inspectionTimeout bounds the wait for an ffmpeg that hangs.
	inspectionTimeout = 30 * time.Second
)

var (
	errBusy     = errors.New("the server runs as many streams as it may")
	errNoFFmpeg = errors.New("there is no usable ffmpeg")
)

var troubles = map[error]room.StreamTrouble{
	rtmp.ErrUnreachable: room.ReceiverUnreachable, rtmp.ErrCertificate: room.ReceiverUntrusted, rtmp.ErrRefused: room.ReceiverRefused,
	rtmp.ErrDropped: room.ReceiverDropped, rtmp.ErrStalled: room.ReceiverSlow,
	errBusy: room.TooManyStreams, errNoFFmpeg: room.NoFFmpeg, compose.ErrOverloaded: room.EncoderOverloaded,
}

func troubleOf(err error) room.StreamTrouble {
	for known, trouble := range troubles {
		if errors.Is(err, known) {
			return trouble
		}
	}
	return room.StreamBroken
}

// A stream is one start by a host, with all its connections.
type stream struct {
	*Session
	order  room.OpenStream
	source media.Room
	live   *compose.Live
	cancel context.CancelFunc
	done   chan struct{}
}

// end stops a stream, which may be nil, and waits for it.
func (s *stream) end() {
	if s != nil {
		s.cancel()
		<-s.done
	}
}

func (s *stream) tell(status room.StreamStatus, trouble room.StreamTrouble) {
	s.report(room.StreamChanged{Serial: s.order.Serial, Status: status, Trouble: trouble})
}

func (s *stream) run(ctx context.Context) {
	if err := s.keepSending(ctx); ctx.Err() == nil {
		s.log.Warn("a stream has failed", "address", s.order.Address, "error", err)
		s.tell(room.StreamFailed, troubleOf(err))
	}
}

// keepSending returns when ctx ends or the stream has failed for good. If the first connection fails, that is at once,
// because the host is waiting and has probably made a mistake.
func (s *stream) keepSending(ctx context.Context) error {
	system, err := store.Read(s.service.DB, settings.Stored.Get)
	if err != nil {
		return err
	}
	if !s.service.acquire(system.Streaming.MaxStreams) {
		return errBusy
	}
	defer s.service.release()
	encoding, err := s.service.findTools(ctx)
	if err != nil {
		return err
	}
	encoding.FullHD = system.Streaming.FullHD
	target := rtmp.Target{Address: s.order.Address, Key: s.order.Key, RootCertificate: system.Streaming.RootCertificate}
	var retries backoff
	for {
		lasted, err := s.sendOnce(ctx, target, encoding)
		wait, again := retries.after(lasted, time.Now())
		if !again || ctx.Err() != nil {
			return err
		}
		s.log.Warn("a stream is reconnecting", "address", s.order.Address, "error", err)
		s.tell(room.StreamReconnecting, troubleOf(err))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

// sendOnce streams over one connection, and returns how long that lasted, or 0 if the receiver never accepted it. The room
// is tapped only while there is a connection, and only after everyone in it has been told.
func (s *stream) sendOnce(ctx context.Context, target rtmp.Target, encoding compose.Encoding) (time.Duration, error) {
	conn, err := rtmp.Dial(ctx, target)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	began := time.Now()
	s.tell(room.StreamLive, "")
	err = s.live.Run(ctx, s.source, encoding, func(flv io.Reader) error {
		return conn.Publish(ctx, flv, func(slow bool) {
			s.tell(room.StreamLive, map[bool]room.StreamTrouble{true: room.ReceiverSlow}[slow])
		})
	})
	return max(1, time.Since(began)), err
}

// findTools looks for ffmpeg and the font anew for each stream, so that installing either needs no restart.
func (s *Service) findTools(ctx context.Context) (encoding compose.Encoding, err error) {
	if encoding.FFmpeg, err = exec.LookPath(cmp.Or(s.FFmpeg, "ffmpeg")); err != nil {
		return encoding, fmt.Errorf("%w: %w", errNoFFmpeg, err)
	}
	ctx, cancel := context.WithTimeout(ctx, inspectionTimeout)
	defer cancel()
	if lacking, err := compose.MissingFeatures(ctx, encoding.FFmpeg); err != nil {
		return encoding, fmt.Errorf("%w: %w", errNoFFmpeg, err)
	} else if len(lacking) > 0 {
		return encoding, fmt.Errorf("%w: it lacks %v", errNoFFmpeg, lacking)
	}
	font := s.Font
	if font == "" {
		font = compose.FindFont()
	}
	encoding.Font, err = compose.LoadFont(font)
	return encoding, err
}

// A backoff decides whether and when a stream reconnects. The zero value belongs to one that has never been connected.
type backoff struct {
	outageBegan time.Time
	wait        time.Duration
}

// after takes an attempt that has just ended, and whose connection lasted that long.
func (b *backoff) after(lasted time.Duration, now time.Time) (wait time.Duration, again bool) {
	switch first := b.outageBegan.IsZero(); {
	case first && lasted == 0:
		return 0, false
	case first || lasted >= steadyAfter:
		b.outageBegan, b.wait = now, firstRetry
	default:
		b.wait = min(2*b.wait, slowestRetry)
	}
	return b.wait, now.Sub(b.outageBegan) < giveUpAfter
}
