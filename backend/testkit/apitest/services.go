package apitest

import (
	"log/slog"
	"math/rand/v2"
	"net"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"meetclub/backend/server/certs"
	"meetclub/backend/testkit/outside"
)

// The ports that [FreeAddress] picks from lie below those that Linux gives to outgoing connections and to listeners on
// port 0, so neither can take one before the test listens on it. Each process starts at a random one of them. They are a
// few apart, because some programs also take the next ports.
const firstPort, portCount, portStep = 12000, 5000, 4

var portOffset, portsTaken = rand.IntN(portCount), atomic.Int64{}

// FreeAddress returns a loopback address that nothing listens on, and that it has not returned before.
func FreeAddress(t T) *net.TCPAddr {
	for {
		taken := int(portsTaken.Add(1))
		require.Less(t, taken, portCount, "no port is free")
		address := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: firstPort + (portOffset+taken)%portCount*portStep}
		if probe, err := net.ListenTCP("tcp", address); err == nil {
			require.NoError(t, probe.Close())
			return address
		}
	}
}

// Command finds a program that the tests need. Debian keeps servers off a user's PATH.
func Command(t *testing.T, name string, args ...string) *exec.Cmd {
	outside.UsesProgram(t)
	path, err := exec.LookPath(name)
	if err != nil {
		path, err = exec.LookPath("/usr/sbin/" + name)
	}
	require.NoError(t, err, "`make test` or `make test-peers` installs %s", name)
	cmd := exec.Command(path, args...)
	cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
	return cmd
}

// Serve runs a program until the test ends or stop is called, and waits for it to listen.
func Serve(t T, address net.Addr, cmd *exec.Cmd) (stop func()) {
	require.NoError(t, cmd.Start())
	stop = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(stop)
	Until(t, cmd.Path+" listens", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})
	return stop
}

// TLS is a certificate for 127.0.0.1.
type TLS struct {
	File string // This file holds the certificate and its key.
	Root string // This is the root certificate in PEM format.
}

// NewTLS issues a certificate with the product's own private authority.
func NewTLS(t *testing.T) TLS {
	folder := t.TempDir()
	source, err := certs.FromPrivateCA(certs.Folder(folder), certs.Names{"127.0.0.1"}, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	return TLS{filepath.Join(folder, "server.pem"), string(source.Root())}
}
