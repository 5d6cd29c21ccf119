package apitest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/stretchr/testify/require"

	"meetclub/backend/media"
	"meetclub/backend/media/livekit"
	"meetclub/backend/server"
)

// These are the credentials that build/scripts/livekit configures.
const (
	LiveKitKey    = "test"
	LiveKitSecret = "a-secret-that-is-only-for-loopback"
)

// LiveKit is one real livekit-server on loopback.
type LiveKit struct {
	URL     string
	Process *os.Process
	Kill    func()
}

// StartLiveKit runs a LiveKit server until the test ends.
func StartLiveKit(t T, flags ...string) *LiveKit {
	address := FreeAddress(t)
	port := strconv.Itoa(address.Port) // The same number is used for UDP.
	cmd := exec.Command(filepath.Join(moduleRoot(t), "build/scripts/livekit"), append([]string{port, port}, flags...)...)
	kill := Serve(t, address, cmd)
	return &LiveKit{"http://" + address.String(), cmd.Process, kill}
}

// moduleRoot returns the nearest folder with a go.mod, from the working directory up.
func moduleRoot(t T) string {
	folder, err := os.Getwd()
	require.NoError(t, err)
	for ; ; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		require.NotEqual(t, folder, filepath.Dir(folder), "the working directory is outside the module")
	}
}

// OnLiveKit makes a server use those nodes.
func OnLiveKit(urls ...string) func(*server.Config) {
	return func(c *server.Config) {
		c.OpenEngine = func(net.Listener) (media.Engine, error) {
			return livekit.New(livekit.Config{URLs: urls, Key: LiveKitKey, Secret: LiveKitSecret, Log: c.Log})
		}
	}
}
