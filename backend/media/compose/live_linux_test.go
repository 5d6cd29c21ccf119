package compose_test

import (
	"context"
	"fmt"
	"io"
	"syscall"
	"testing"
	"time"

	"github.com/pion/rtp"
	"github.com/pion/rtp/codecs"
	"github.com/stretchr/testify/require"

	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media"
	"meetclub/backend/media/capture"
	"meetclub/backend/media/compose"
	"meetclub/backend/testkit/apitest"
)

// A playedRoom plays clips to its tap, so that no engine and no client is measured along with the stream.
type playedRoom struct {
	media.Room
	clips map[media.TrackInfo]mediaclient.Clip
}

func (r playedRoom) Tap(ctx context.Context, onTrack func(media.Track)) error {
	for info, clip := range r.clips {
		onTrack(&playedTrack{ctx: ctx, info: info, clip: clip, began: time.Now()})
	}
	return nil
}

type playedTrack struct {
	ctx      context.Context
	info     media.TrackInfo
	clip     mediaclient.Clip
	began    time.Time
	frames   int
	header   rtp.Header
	payloads [][]byte
}

func (t *playedTrack) Info() media.TrackInfo    { return t.info }
func (*playedTrack) Clock() (media.Clock, bool) { return media.Clock{}, false }
func (*playedTrack) RequestKeyframe()           {}
func (*playedTrack) SetPreferredHeight(int)     {}
func (*playedTrack) Speaking() bool             { return false }

func (t *playedTrack) ReadRTP() (*rtp.Packet, error) {
	if len(t.payloads) == 0 {
		rate, frame := 50, t.clip[t.frames%len(t.clip)]
		if t.payloads = [][]byte{frame}; t.info.Video {
			rate, t.payloads = 30, new(codecs.VP8Payloader).Payload(1200, frame)
		}
		t.frames++
		t.header.Timestamp += t.info.ClockRate / uint32(rate)
		select {
		case <-t.ctx.Done():
			return nil, io.EOF
		case <-time.After(time.Until(t.began.Add(time.Duration(t.frames) * time.Second / time.Duration(rate)))):
		}
	}
	t.header.SequenceNumber, t.header.Marker = t.header.SequenceNumber+1, len(t.payloads) == 1
	packet := &rtp.Packet{Header: t.header, Payload: t.payloads[0]}
	t.payloads = t.payloads[1:]
	return packet, nil
}

// cpuTime includes that of the child processes that have exited.
func cpuTime(b *testing.B) (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		require.NoError(b, syscall.Getrusage(who, &usage))
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// BenchmarkLive reports how many cores one stream keeps busy, with every camera moving and one person speaking.
func BenchmarkLive(b *testing.B) {
	const length = 15 * time.Second
	for _, c := range []struct {
		cameras int
		size    string
		fullHD  bool
	}{{1, "1280x720", false}, {4, "640x360", false}, {16, "320x180", false}, {4, "640x360", true}} {
		b.Run(fmt.Sprintf("cameras=%d,fullHD=%t", c.cameras, c.fullHD), func(b *testing.B) {
			clip := apitest.VideoClip(b, "testsrc2="+c.size, 2)
			room := playedRoom{clips: map[media.TrackInfo]mediaclient.Clip{{Peer: "0", ClockRate: 48_000}: apitest.Tone(b, 400)}}
			var stage []capture.Participant
			for i := range c.cameras {
				peer := media.PeerID(fmt.Sprint(i))
				stage = append(stage, capture.Participant{Peer: peer, Name: string(peer), Camera: true})
				room.clips[media.TrackInfo{Peer: peer, Video: true, ClockRate: 90_000}] = clip
			}
			encoding, before := liveEncoding(b, "ffmpeg"), cpuTime(b)
			encoding.FullHD = c.fullHD
			var bytes int64
			for b.Loop() {
				live := compose.NewLive()
				live.SetStage(stage)
				ctx, cancel := context.WithTimeout(b.Context(), time.Second+length) // The stream begins a second late.
				err := live.Run(ctx, room, encoding, func(flv io.Reader) (err error) {
					bytes, err = io.Copy(io.Discard, flv)
					return err
				})
				cancel()
				require.ErrorIs(b, err, context.DeadlineExceeded)
			}
			b.ReportMetric((cpuTime(b)-before).Seconds()/length.Seconds()/float64(b.N), "cores")
			b.ReportMetric(float64(bytes)*8/1e6/length.Seconds(), "Mbit/s")
		})
	}
}
