package app

import (
	"bytes"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
)

func TestServeNamesWhatIsWrong(t *testing.T) {
	busy := t.TempDir()
	db, err := store.Open(busy, nil)
	require.NoError(t, err)
	defer db.Close()
	t.Setenv("MEETCLUB_HTTP", "127.0.0.1:0")
	t.Setenv("MEETCLUB_HTTPS", "off")
	t.Setenv("MEETCLUB_MEDIA", "127.0.0.1:0")
	t.Setenv("MEETCLUB_DATA", t.TempDir())

	for want, flags := range map[string][]string{
		busy:                  {"--data", busy},
		"--domain":            {"--domain", "https://meet.example.com/path"},
		"--http":              {"--http", "127.0.0.1:99999"},
		"--acme needs":        {"--https", "127.0.0.1:0", "--acme"},
		"--trusted-proxies":   {"--trusted-proxies", "nginx"},
		"--turn-secret":       {"--turn-urls", "turn:127.0.0.1"},
		"listening for media": {"--media", "127.0.0.1"},
		"missing.pem":         {"--https", "127.0.0.1:0", "--tls-cert", "missing.pem"},
		"--livekit":           {"--livekit", "127.0.0.1:9"},
		"--metrics":           {"--metrics", "127.0.0.1:99999"},
		"--backup-folder":     {"--backup-folder", os.Getenv("MEETCLUB_DATA") + "/recordings/backups"},
		"--log-level":         {"--log-level", "loud"},
	} {
		var stdout, stderr bytes.Buffer
		assert.Equal(t, 1, Run(append([]string{"serve"}, flags...), &stdout, &stderr))
		assert.Contains(t, stderr.String(), want)
	}
}

func TestDoctorNamesEachProblem(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	t.Setenv("MEETCLUB_HTTP", "127.0.0.1:0")
	t.Setenv("MEETCLUB_HTTPS", "127.0.0.1:0")
	t.Setenv("MEETCLUB_MEDIA", "127.0.0.1:0")
	t.Setenv("MEETCLUB_DATA", t.TempDir())
	taken, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	own := apitest.NewTLS(t).File

	for want, flags := range map[string][]string{
		"ok    The certificate is valid until":    {"--tls-cert", own, "--tls-key", own, "--domain", "127.0.0.1"},
		"ok    Media is offered at [192.0.2.1":    {"--media-public", "192.0.2.1"},
		"WARN  Media is offered only at [127":     {},
		"WARN  There is no TURN relay":            {"--https", "off"},
		"ffmpeg":                                  {"--ffmpeg", "missing"},
		"FAIL  The certificate cannot be used":    {"--tls-cert", own, "--tls-key", own, "--domain", "meet.example.com"},
		"FAIL  UDP " + taken.LocalAddr().String(): {"--media", taken.LocalAddr().String()},
		"FAIL  The server’s ffmpeg lacks libx264": {"--ffmpeg", apitest.FFmpegWithout(t, "libx264")},
		"FAIL  The server’s ffmpeg does not run":  {"--ffmpeg", "false"},
		"FAIL  The disk has only":                 {"--disk-reserve", "999999999"},
	} {
		var output bytes.Buffer
		status := Run(append([]string{"doctor"}, flags...), &output, &output)
		assert.Contains(t, output.String(), want)
		assert.Equal(t, strings.HasPrefix(want, "FAIL"), status == 1, want)
	}
}

func TestResetPasswordRescuesALockedOutOwnerWhetherOrNotTheServerRuns(t *testing.T) {
	data, err := os.MkdirTemp("", "data") // a socket's path must be short
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(data)) })
	s := apitest.Start(t, func(c *server.Config) { c.Data = data })
	reset := func(args ...string) (status int, lastWord string) {
		var output bytes.Buffer
		status = Run(append([]string{"reset-password", "--data", data}, args...), &output, &output)
		words := strings.Fields(output.String())
		return status, words[len(words)-1]
	}
	for range 3 {
		s.Guest.Login(apitest.OwnerEmail, "wrong")
	}

	status, _ := reset("nobody@example.com")
	assert.Equal(t, 1, status)
	_, password := reset()
	s.Owner.Call("GET /users/me").Refused(401, "A0230")
	assert.Equal(t, "true", s.Guest.As(s.Guest.Login(apitest.OwnerEmail, password)).Call("GET /users/me").Text("mustChangePassword"))

	require.NoError(t, s.Close())
	_, password = reset(apitest.OwnerEmail)
	s.Restart()
	s.Guest.Login(apitest.OwnerEmail, password).OK()
}

func TestLoadTestMeasuresAndClearsUp(t *testing.T) {
	s := apitest.Start(t)
	run := func(token string, more ...string) (int, string) {
		var output bytes.Buffer
		return Run(append([]string{"loadtest", s.URL, "--token", token, "--people", "2", "--kbps", "100", "--duration", "1s"}, more...), &output, &output), output.String()
	}
	status, output := run("stale")
	assert.Equal(t, 1, status)
	assert.Contains(t, output, "Please sign in")

	_, output = run(s.Owner.Token) // on a busy machine some packets are late, and then it fails
	assert.Regexp(t, `1 +[1-9]\d+ +[1-9]\d+\.\d\d%`, output)
	_, output = run(s.Owner.Token, "--people", "3", "--speakers", "1", "--tiles", "0")
	assert.Regexp(t, `1 +(\d\d|10\d) +[1-9]\d+\.\d\d%`, output, "50 packets a second for each of two listeners")
	_, output = run(s.Owner.Token, "--tiles", "51")
	assert.Contains(t, output, "--tiles takes 0 to 50")
	assert.Equal(t, "0", s.Owner.Call("GET /meetings/page?when=previous").Text("total"))
}
