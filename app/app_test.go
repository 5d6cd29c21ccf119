package app

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
