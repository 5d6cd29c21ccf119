package api_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/outside"
	"meetclub/backend/testkit/rtmptest"
	"meetclub/backend/workflow/live/room"
)

func awaitStream(p *apitest.Person, status room.StreamStatus) room.Streaming {
	for {
		if is := apitest.Next[room.RoomChanged](p).Room.Streaming; is.Status == status || is.Status == room.StreamFailed {
			return is
		}
	}
}

// hostOfNewMeeting returns the host of a running meeting, and its number.
func hostOfNewMeeting(s *apitest.Server) (*apitest.Person, string) {
	number := s.Owner.Call("POST /meetings", fields{"topic": "Town hall"}).Text("number")
	host, _ := s.Owner.Join(room.Join{Number: number, Microphone: true, Camera: true, Features: room.Features})
	return host, number
}

func TestAStreamReconnectsEndsAtARestartAndKeepsItsKeySecret(t *testing.T) {
	t.Parallel()
	outside.UsesProgram(t)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = log.Close() })
	receiver := rtmptest.Start(t, "rtmps")
	s := apitest.Start(t, func(c *server.Config) {
		c.Log = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	s.Owner.Call("PUT /settings/streaming", fields{"addresses": receiver.Address, "maxStreams": 1}).OK()
	host, number := hostOfNewMeeting(s)
	start := room.StartStream{Address: receiver.Address, Key: rtmptest.Key}

	host.Send(start)
	assert.Equal(t, room.ReceiverUntrusted, awaitStream(host, room.StreamFailed).Trouble)
	s.Owner.Call("PUT /settings/streaming", fields{"rootCertificate": receiver.RootCertificate}).OK()
	host.Send(room.StartStream{Address: receiver.Address, Key: "s3cret-but-wrong"})
	assert.Equal(t, room.ReceiverRefused, awaitStream(host, room.StreamFailed).Trouble)
	host.Send(start)
	require.True(t, awaitStream(host, room.StreamLive).On)
	assert.Equal(t, true, s.Owner.Call("POST /rooms/preview", fields{"number": number}).OK()["streamed"])

	other, _ := hostOfNewMeeting(s)
	other.Send(start)
	assert.Equal(t, room.TooManyStreams, awaitStream(other, room.StreamFailed).Trouble)

	apitest.Until(t, "two keyframes arrive, though nobody sends anything", func() bool { return len(receiver.Stream(0).Video) > 55 })
	got := receiver.Stream(0)
	assert.InDelta(t, 1280, got.Width, 0)
	for i, frame := range got.Video {
		require.Equal(t, rtmptest.Frame{At: got.Video[0].At + time.Duration(i)*40*time.Millisecond, Keyframe: i%50 == 0}, frame)
	}
	assert.InDelta(t, got.Video[len(got.Video)-1].At.Seconds(), float64(len(got.Audio))*1024/48000, .1, "silence fills the audio")

	receiver.Drop()
	assert.Equal(t, room.ReceiverDropped, awaitStream(host, room.StreamReconnecting).Trouble)
	require.Equal(t, room.StreamLive, awaitStream(host, room.StreamLive).Status)
	apitest.Until(t, "it begins anew", func() bool { return len(receiver.Stream(1).Video) > 0 })
	assert.True(t, receiver.Stream(1).Video[0].Keyframe)

	s.Owner.Call("PUT /settings/streaming", fields{"fullHd": true}).OK()
	host.Send(room.StopStream{})
	host.Send(start)
	require.Equal(t, room.StreamLive, awaitStream(host, room.StreamLive).Status, "the stopped stream has given up its place")
	apitest.Until(t, "it is in 1080p", func() bool { return receiver.Stream(2).Width == 1920 })
	assert.True(t, receiver.Stream(1).SaidItsEnd)

	receiver.Pause(true) // A receiver that reads nothing does not hold the server up.
	s.Restart()
	receiver.Pause(false)
	apitest.Until(t, "the receiver is let go", func() bool { return receiver.Stream(2).Closed })
	_, snapshot := s.Owner.Join(room.Join{Number: number, Features: room.Features})
	assert.Equal(t, room.ServerRestarted, snapshot.Room.Streaming.Trouble)
	assert.False(t, snapshot.Room.Streaming.On)
	var entries []fields
	apitest.Until(t, "each start and each stop is in the audit log", func() bool {
		entries = slices.DeleteFunc(rows(s.Owner, "/audit/page?pageSize=100"), func(entry fields) bool { return entry["action"] != "meeting.stream" })
		return len(entries) == 10
	})

	logged, err := os.ReadFile(log.Name())
	require.NoError(t, err)
	require.Contains(t, string(logged), "a stream has failed")
	database, err := os.ReadFile(filepath.Join(s.Config.Data, "meetclub.db"))
	require.NoError(t, err)
	for where, content := range map[string]string{"log": string(logged), "database": string(database), "audit log": fmt.Sprint(entries), "socket": fmt.Sprint(host.Received())} {
		assert.False(t, strings.Contains(content, "s3cret"), "the key is in the "+where)
	}
}

func TestNobodyStreamsByDefaultOrWithoutFFmpeg(t *testing.T) {
	t.Parallel()
	receiver := rtmptest.Start(t, "rtmp")
	s := apitest.Start(t, func(c *server.Config) { c.FFmpeg = filepath.Join(t.TempDir(), "ffmpeg") })
	host, _ := hostOfNewMeeting(s)
	start := room.StartStream{Address: receiver.Address, Key: rtmptest.Key}
	host.Send(start)
	assert.Equal(t, "stream_not_allowed", apitest.Next[room.Refused](host).Reason)

	s.Owner.Call("PUT /settings/streaming", fields{"addresses": receiver.Address + "?key=1"}).Invalid("addresses")
	s.Owner.Call("PUT /settings/streaming", fields{"maxStreams": 0}).Invalid("maxStreams")
	s.Owner.Call("PUT /settings/streaming", fields{"addresses": receiver.Address}).OK()
	assert.Contains(t, fmt.Sprint(rows(s.Owner, "/audit/page")[0]), receiver.Address)
	assert.Equal(t, []string{receiver.Address}, awaitStream(host, "").Addresses, "a running room follows the list")
	host.Send(start)
	assert.Equal(t, room.NoFFmpeg, awaitStream(host, room.StreamFailed).Trouble)
}
