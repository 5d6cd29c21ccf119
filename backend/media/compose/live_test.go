package compose_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media/capture"
	"meetclub/backend/media/compose"
	"meetclub/backend/media/sfu"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/enginetest"
)

func liveEncoding(t testing.TB, program string) compose.Encoding {
	font, err := compose.LoadFont("")
	require.NoError(t, err)
	return compose.Encoding{FFmpeg: program, Font: font}
}

func TestALiveStreamFollowsTheStageWithItsMarksAndSurvivesGarbage(t *testing.T) {
	t.Parallel()
	red, cyan := apitest.VideoClip(t, "color=red:320x180", 1), apitest.VideoClip(t, "color=cyan:640x360", 1)
	call := enginetest.Open(t, enginetest.SFU(t), "room")
	publish := func(client *mediaclient.Client, source sfu.Source, clip mediaclient.Clip) *mediaclient.Layer {
		layer, err := client.PublishClip(source, clip)
		require.NoError(t, err)
		return layer
	}
	a, x := call.Join("a"), call.Join("x")
	camera := publish(a, sfu.Camera, red)
	publish(a, sfu.Screen, cyan)
	publish(x, sfu.Camera, mediaclient.Clip{{0, 1, 2, 3}})
	publish(x, sfu.Microphone, mediaclient.Clip{{0xff, 0xff, 0xff, 0xff}, {3, 1, 9, 7}})
	playFor := func(frames int64) {
		until := camera.Sent.Load() + frames
		call.Until("the camera plays on", func() bool { return camera.Sent.Load() >= until })
	}
	playFor(10)

	live, path := compose.NewLive(), filepath.Join(t.TempDir(), "stream.flv")
	file, err := os.Create(path)
	require.NoError(t, err)
	defer file.Close()
	live.SetStage([]capture.Participant{ann, {Peer: "x", Name: "Garbage", Camera: true}})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended, encoding := make(chan error, 1), liveEncoding(t, "ffmpeg")
	go func() {
		ended <- live.Run(ctx, call.Room, encoding, func(flv io.Reader) error {
			_, err := io.Copy(file, flv)
			return err
		})
	}()
	playFor(75)
	sharing := ann
	sharing.Sharing = true
	live.SetStage([]capture.Participant{sharing})
	live.ChangeMarks(map[string]json.RawMessage{"1": json.RawMessage(`{"color":"#ffff00","opacity":1,"size":0.1,"points":[[0.2,0.2],[0.8,0.2]]}`)})
	playFor(120)
	stop()
	require.ErrorIs(t, <-ended, context.Canceled)

	whole := filepath.Join(t.TempDir(), "whole.flv") // The encoder was killed, perhaps in the middle of a tag.
	require.NoError(t, exec.Command("ffmpeg", "-fflags", "discardcorrupt", "-i", path, "-c", "copy", whole).Run())
	film := apitest.DecodeVideo(t, whole)
	shows := func(want map[[2]float64]string) time.Duration {
		return film.First(0, func(at time.Duration) bool {
			for point, colour := range want {
				if film.Colour(at, point[0], point[1]) != colour {
					return false
				}
			}
			return true
		})
	}
	gallery := shows(map[[2]float64]string{{.25, .5}: "red", {.6, .35}: "black"})
	shared := shows(map[[2]float64]string{{.4, .5}: "cyan", {.4, .25}: "yellow", {.93, .5}: "red"})
	assert.Less(t, gallery, shared)
	assert.Less(t, shared, film.Length())
}

func TestALiveStreamReportsAnEncoderThatDies(t *testing.T) {
	t.Parallel()
	call := enginetest.Open(t, enginetest.SFU(t), "room")
	err := compose.NewLive().Run(t.Context(), call.Room, liveEncoding(t, apitest.Command(t, "false").Path), func(flv io.Reader) error {
		_, err := io.Copy(io.Discard, flv)
		return err
	})
	assert.ErrorIs(t, err, compose.ErrEncoder)
}
