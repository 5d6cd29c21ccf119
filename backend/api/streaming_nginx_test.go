//go:build peers

package api_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/speechtest"
	"meetclub/backend/workflow/live/room"
)

// startNginx runs nginx with its RTMP module, which writes each stream to a file in a folder.
func startNginx(t *testing.T) (address, folder string) {
	listen, folder := apitest.FreeAddress(t), t.TempDir()
	config := filepath.Join(folder, "nginx.conf")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, `load_module /usr/lib/nginx/modules/ngx_rtmp_module.so;
		daemon off; master_process off; pid %[2]s/nginx.pid; error_log stderr; events {}
		rtmp { access_log off; server { listen %[1]s; application live { live on; record all; record_path %[2]s; } } }`, listen, folder), 0o600))
	apitest.Serve(t, listen, apitest.Command(t, "nginx", "-e", "stderr", "-c", config))
	return "rtmp://" + listen.String() + "/live", folder
}

type probedPacket struct {
	Kind  string  `json:"codec_type"`
	At    float64 `json:"pts_time,string"`
	Flags string  `json:"flags"`
}

type probedStream struct {
	Packets []probedPacket
	Streams []struct {
		Codec string `json:"codec_name"`
	}
}

func probe(path string) (found probedStream, err error) {
	printed, err := exec.Command("ffprobe", "-v", "error", "-of", "json", "-show_entries", "stream=codec_name:packet=codec_type,pts_time,flags", path).Output()
	if err == nil {
		err = json.Unmarshal(printed, &found)
	}
	return found, err
}

func TestNginxGetsAWholeStreamInSyncFromBothEngines(t *testing.T) {
	for name, engine := range map[string]func(*server.Config){"sfu": func(*server.Config) {}, "livekit": apitest.OnLiveKit(apitest.StartLiveKit(t).URL)} {
		t.Run(name, func(t *testing.T) {
			lips := apitest.NewLipSync(t)
			address, folder := startNginx(t)
			s := apitest.Start(t, engine)
			s.Owner.Call("PUT /settings/streaming", fields{"addresses": address}).OK()
			host, _ := hostOfNewMeeting(s)
			devices := host.Media()
			lips.Publish(devices)
			apitest.PlayOn(t, lips.Voice, time.Second)

			host.Send(room.StartStream{Address: address, Key: "town-hall?token=1"})
			require.Equal(t, room.StreamLive, awaitStream(host, room.StreamLive).Status)
			apitest.PlayOn(t, lips.Voice, 5*time.Second)
			lips.Change()
			lips.Voice.Play(mediaclient.Clip{speechtest.SilentPacket})
			apitest.PlayOn(t, lips.Voice, 3*time.Second)
			host.Send(room.StopStream{})
			awaitStream(host, "")
			devices.Close()
			require.NoError(t, s.Close()) // It waits for the stream's end.

			path := filepath.Join(folder, "town-hall.flv")
			found, err := probe(path)
			require.NoError(t, err)
			require.Len(t, found.Streams, 2)
			assert.ElementsMatch(t, []string{"h264", "aac"}, []string{found.Streams[0].Codec, found.Streams[1].Codec})
			last, frames := map[string]float64{}, 0
			for _, packet := range found.Packets {
				if before, begun := last[packet.Kind]; begun {
					require.InDelta(t, map[string]float64{"video": .04, "audio": 1024. / 48000}[packet.Kind], packet.At-before, .002, "a gap in the %s at %v", packet.Kind, before)
				}
				if last[packet.Kind] = packet.At; packet.Kind == "video" {
					require.Equal(t, frames%50 == 0, packet.Flags[0] == 'K', "frame %d", frames)
					frames++
				}
			}
			assert.InDelta(t, last["video"], last["audio"], .1)

			film := apitest.DecodeVideo(t, path)
			silent := film.First(lips.Check(film)+100*time.Millisecond, func(at time.Duration) bool { return !film.HasTone(at, 700) })
			assert.Less(t, silent, film.Length(), "the stream goes on in silence")
		})
	}
}
