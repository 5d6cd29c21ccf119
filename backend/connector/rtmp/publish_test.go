package rtmp

import (
	"context"
	"encoding/binary"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/testkit/rtmptest"
)

const frameTime = 40 * time.Millisecond

// A publisher stands in for an encoder. Its pipe has no buffer, so it is held up as soon as Publish stops reading.
type publisher struct {
	t      *testing.T
	flv    *io.PipeWriter
	frames int
	slow   chan bool
	ended  chan error
}

func publish(ctx context.Context, t *testing.T, r *rtmptest.Receiver, stallAfter time.Duration) *publisher {
	conn, err := Dial(ctx, Target{r.Address, rtmptest.Key, r.RootCertificate})
	require.NoError(t, err)
	conn.stallTimeout = stallAfter
	in, out := io.Pipe()
	p := &publisher{t: t, flv: out, slow: make(chan bool, 100), ended: make(chan error, 1)}
	go func() {
		err := conn.Publish(ctx, in, func(slow bool) { p.slow <- slow })
		_ = in.Close()
		conn.Close()
		p.ended <- err
	}()
	t.Cleanup(func() { _ = out.Close() })
	_, err = out.Write([]byte("FLV\x01\x05\x00\x00\x00\x09\x00\x00\x00\x00"))
	require.NoError(t, err)
	return p
}

// frame writes a frame of that size with its audio. Every tenth is a keyframe.
func (p *publisher) frame(size int) {
	kind := byte(0x27)
	if p.frames%10 == 0 {
		kind = 0x17
	}
	p.tag(typeVideo, append([]byte{kind, 1, 0, 0, 0}, make([]byte, size)...))
	p.tag(typeAudio, []byte{0xaf, 1, 0})
	p.frames++
}

func (p *publisher) tag(kind uint32, body []byte) {
	at := uint32((time.Duration(p.frames) * frameTime).Milliseconds())
	head := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, kind<<24|uint32(len(body))), at<<8|at>>24)
	_, _ = p.flv.Write(slices.Concat(head, make([]byte, 3), body, make([]byte, trailerSize))) // It fails once Publish has returned.
}

// until writes frames until a condition holds.
func (p *publisher) until(size int, holds func() bool) {
	p.t.Helper()
	require.Eventually(p.t, func() bool { p.frame(size); return holds() }, time.Minute, time.Millisecond)
}

func TestAStreamArrivesAnswersPingsAndSaysItsEnd(t *testing.T) {
	t.Parallel()
	for _, scheme := range []string{"rtmp", "rtmps"} {
		r := rtmptest.Start(t, scheme)
		p := publish(t.Context(), t, r, stallTimeout)
		p.frames = int(5 * time.Hour / frameTime) // From here on, a timestamp needs its fourth byte.
		p.until(100, func() bool { return r.Stream(0).Pongs >= 2 })
		require.NoError(t, p.flv.Close())
		require.NoError(t, <-p.ended)
		require.Eventually(t, func() bool { return r.Stream(0).Closed }, time.Minute, time.Millisecond)
		got := r.Stream(0)
		assert.Equal(t, []rtmptest.Frame{{At: 5 * time.Hour, Keyframe: true}, {At: 5*time.Hour + frameTime}}, got.Video[:2])
		assert.Equal(t, 5*time.Hour+frameTime, got.Audio[1])
		assert.True(t, got.SaidItsEnd, scheme)
	}
}

func TestEachFailureToConnectHasItsErrorAndNoneHasTheKey(t *testing.T) {
	t.Parallel()
	plain, secure, other := rtmptest.Start(t, "rtmp"), rtmptest.Start(t, "rtmps"), rtmptest.Start(t, "rtmps")
	for _, c := range []struct {
		target Target
		want   error
	}{
		{Target{plain.Address, "s3cret-but-wrong", ""}, ErrRefused},
		{Target{secure.Address, rtmptest.Key, ""}, ErrCertificate},
		{Target{secure.Address, rtmptest.Key, other.RootCertificate}, ErrCertificate},
		{Target{"rtmps://localhost" + secure.Address[len("rtmps://127.0.0.1"):], rtmptest.Key, secure.RootCertificate}, ErrCertificate},
		{Target{"rtmps" + plain.Address[len("rtmp"):], rtmptest.Key, ""}, ErrUnreachable},
	} {
		_, err := Dial(t.Context(), c.target)
		require.ErrorIs(t, err, c.want, c.target.Address)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}

func TestASlowReceiverLosesFramesUpToAKeyframeAndHoldsNothingUp(t *testing.T) {
	t.Parallel()
	r := rtmptest.Start(t, "rtmp")
	p := publish(t.Context(), t, r, time.Minute)
	r.Pause(true)
	p.until(50_000, func() bool { return len(p.slow) == 1 })
	for range 25 {
		p.frame(50_000)
	}
	r.Pause(false)
	p.until(100, func() bool { return len(p.slow) == 2 })
	assert.Equal(t, []bool{true, false}, []bool{<-p.slow, <-p.slow})
	sent := time.Duration(p.frames) * frameTime
	p.until(100, func() bool { audio := r.Stream(0).Audio; return audio[len(audio)-1] >= sent })

	got, gaps := r.Stream(0), 0
	for i, frame := range got.Video[1:] {
		if frame.At != got.Video[i].At+frameTime {
			gaps++
			assert.True(t, frame.Keyframe)
			assert.Contains(t, got.Audio, frame.At, "the audio resumes with it")
		}
	}
	assert.Positive(t, gaps)
}

func TestPublishingEndsWithItsReceiverOrItsContext(t *testing.T) {
	t.Parallel()
	r := rtmptest.Start(t, "rtmp")
	p := publish(t.Context(), t, r, time.Minute)
	r.Drop()
	p.until(100, func() bool { return len(p.ended) == 1 })
	require.ErrorIs(t, <-p.ended, ErrDropped)

	r.Pause(true)
	p = publish(t.Context(), t, r, 100*time.Millisecond)
	p.until(200_000, func() bool { return len(p.ended) == 1 })
	require.ErrorIs(t, <-p.ended, ErrStalled)

	ctx, cancel := context.WithCancel(t.Context())
	p = publish(ctx, t, r, time.Hour)
	p.until(50_000, func() bool { return len(p.slow) == 1 })
	cancel()
	p.until(100, func() bool { return len(p.ended) == 1 })
	assert.NoError(t, <-p.ended)
}
