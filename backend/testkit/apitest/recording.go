package apitest

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media/capture"
)

// AwaitCapture waits until the server with this data folder has written frames of so many tracks. A file by itself is not
// enough: on a busy disk, the recorder may be slow to read its first packet.
func AwaitCapture(t T, data string, tracks int) {
	t.Helper()
	isEmpty := func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.Size() <= int64(len(capture.IVFHeader(false)))
	}
	Until(t, "the tracks are captured", func() bool {
		files, _ := filepath.Glob(filepath.Join(data, "recordings/*/tape/*/*.ivf"))
		return len(slices.DeleteFunc(files, isEmpty)) >= tracks
	})
}

// PlayOn waits until a layer has sent d more of its audio, so that a recording has that length.
func PlayOn(t T, audio *mediaclient.Layer, d time.Duration) {
	t.Helper()
	until := audio.Sent.Load() + int64(d/mediaclient.FrameInterval)
	Until(t, "the audio plays on", func() bool { return audio.Sent.Load() >= until })
}
