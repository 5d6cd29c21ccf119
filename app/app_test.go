package app

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/apitest"
	"meetclub/backend/server"
	"meetclub/backend/store"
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
		busy:            {"--data", busy},
		"--domain":      {"--domain", "https://meet.example.com/path"},
		"--http":        {"--http", "127.0.0.1:99999"},
		"media address": {"--media", "127.0.0.1"},
		"missing.pem":   {"--https", "127.0.0.1:0", "--tls-cert", "missing.pem"},
		"--log-level":   {"--log-level", "loud"},
	} {
		var stdout, stderr bytes.Buffer
		assert.Equal(t, 1, Run(append([]string{"serve"}, flags...), &stdout, &stderr))
		assert.Contains(t, stderr.String(), want)
	}
}

func TestResetPasswordRescuesALockedOutOwnerWhetherOrNotTheServerRuns(t *testing.T) {
	data, err := os.MkdirTemp("", "data") // a socket's path must be short
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(data)) })
	s := apitest.Start(t, func(c *server.Config) { c.Data = data })
	rescue := func(args ...string) (status int, lastWord string) {
		var output bytes.Buffer
		status = Run(append([]string{"reset-password", "--data", data}, args...), &output, &output)
		words := strings.Fields(output.String())
		return status, words[len(words)-1]
	}
	for range 3 {
		s.Guest.Login(apitest.OwnerEmail, "wrong")
	}

	status, _ := rescue("nobody@example.com")
	assert.Equal(t, 1, status)
	_, password := rescue()
	s.Owner.Call("GET /users/me").Refused(401, "A0230")
	assert.Equal(t, "true", s.Guest.As(s.Guest.Login(apitest.OwnerEmail, password)).Call("GET /users/me").Text("mustChangePassword"))

	require.NoError(t, s.Close())
	_, password = rescue(apitest.OwnerEmail)
	s.Restart()
	s.Guest.Login(apitest.OwnerEmail, password).OK()
}
