//go:build peers

package auditlog

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/connector/syslog"
	"meetclub/backend/testkit/syslogtest"
)

// The template writes what rsyslog has parsed, so that the test sees whether it understood the header.
const rsyslogConfig = `
global(workDirectory="%[1]s" defaultNetstreamDriverCAFile="%[1]s/client.pem"
  defaultNetstreamDriverCertFile="%[1]s/server.pem" defaultNetstreamDriverKeyFile="%[1]s/server.key")
module(load="imtcp" streamDriver.name="gtls" streamDriver.mode="1" streamDriver.authMode="x509/certvalid")
template(name="parsed" type="string" string="%%protocol-version%% %%syslogfacility%% %%app-name%% %%msgid%% %%msg%%\n")
ruleset(name="audit") { action(type="omfile" file="%[1]s/received" template="parsed") }
input(type="imtcp" address="127.0.0.1" port="%[2]d" ruleset="audit")
`

func TestARealRsyslogGetsEverything(t *testing.T) {
	t.Parallel()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	folder, to := t.TempDir(), syslog.LogReceiver{Receiver: "127.0.0.1", Port: free.Addr().(*net.TCPAddr).Port}
	var serverKey string
	to.RootCertificate, serverKey = syslogtest.Certificate(t)
	to.ClientCertificate, to.ClientKey = syslogtest.Certificate(t)
	for name, content := range map[string]string{
		"server.pem": to.RootCertificate, "server.key": serverKey, "client.pem": to.ClientCertificate, "conf": fmt.Sprintf(rsyslogConfig, folder, to.Port),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	f := newFixture(t, to)
	start := func() *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "/usr/sbin/rsyslogd", "-n", "-iNONE", "-f", filepath.Join(folder, "conf"))
		cmd.Stderr = t.Output()
		require.NoError(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() })
		require.Eventually(t, func() bool { return to.Send(t.Context(), nil) == nil }, 20*time.Second, 50*time.Millisecond)
		return cmd
	}
	received := func() []string {
		content, _ := os.ReadFile(filepath.Join(folder, "received"))
		lines := strings.Split(string(content), "\n")
		return lines[:len(lines)-1]
	}
	expect := func(count int) {
		require.NoError(t, f.forward())
		require.Eventually(t, func() bool {
			_, ids := f.parse(received())
			slices.Sort(ids)
			return len(slices.Compact(ids)) == count
		}, 20*time.Second, 50*time.Millisecond)
	}

	f.log(1, strings.Repeat("长", 9000))
	require.Error(t, f.forward(), "it is down")
	rsyslog := start()
	expect(1)
	assert.Regexp(t, `^1 13 meetclub change \x{feff}\{"id":1,"hash":.*"actor":"张三".*"truncated":true}$`, received()[0])

	stranger := to
	stranger.ClientCertificate, stranger.ClientKey = syslogtest.Certificate(t)
	require.Error(t, stranger.Send(t.Context(), []syslog.Message{{Kind: "test"}}), "a sender whom it refuses must not think that all is well")

	// It is killed as soon as the first batch is in its file, with two more to come.
	f.log(3*batchSize, "")
	failed := make(chan error)
	go func() { failed <- f.forward() }()
	require.Eventually(t, func() bool { return len(received()) > batchSize }, 20*time.Second, 5*time.Millisecond)
	require.NoError(t, rsyslog.Process.Kill())
	require.Error(t, <-failed)
	assert.True(t, f.status().Behind)
	// The kill may have cut a line short.
	require.NoError(t, os.WriteFile(filepath.Join(folder, "received"), []byte(strings.Join(received(), "\n")+"\n"), 0o600))

	f.log(5, "")
	start()
	expect(3*batchSize + 6)
	assert.Equal(t, Forwarding{On: true}, f.status())
}
