package apitest

import (
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/media"
	"meetclub/backend/media/sfu"
	"meetclub/backend/media/sfu/relay"
	"meetclub/backend/server"
)

// These are the name of every test server's owner, and the password of all its accounts.
const (
	OwnerEmail = "owner@example.com"
	Password   = "Lantern-river-42"
)

// Server is a whole backend on loopback, with a real database and the real SFU.
type Server struct {
	*server.Server
	Config server.Config
	Guest  *Client
	Owner  *Client // It is nil if the server was started without an owner.
	t      *testing.T
}

// NewConfig returns the configuration of a test server, with an empty data folder.
func NewConfig(t *testing.T) server.Config {
	log := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	return server.Config{
		Data: t.TempDir(), HTTP: "127.0.0.1:0", HTTPS: server.Off, OwnerEmail: OwnerEmail, OwnerPassword: Password,
		Console: fstest.MapFS{"index.html": {Data: []byte("<html><title>MeetClub</title>console")}, "assets/app-1.js": {Data: []byte("app")}},
		OpenEngine: func(turn net.Listener) (media.Engine, error) {
			return sfu.New(sfu.Config{Address: "127.0.0.1:0", Relay: relay.Config{Listener: turn}, Log: log})
		},
		Log: log,
	}
}

// Start runs a server until the test ends.
func Start(t *testing.T, adjust ...func(*server.Config)) *Server {
	s := &Server{t: t, Config: NewConfig(t)}
	for _, change := range adjust {
		change(&s.Config)
	}
	s.start()
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	s.Guest = &Client{T: t, URL: s.URL}
	if s.SetupToken == "" {
		s.Owner = s.Guest.SignIn(OwnerEmail)
	}
	return s
}

func (s *Server) start() {
	var err error
	s.Server, err = server.Start(s.Config)
	require.NoError(s.t, err)
}

// Restart stops the server and starts it again at the same address.
func (s *Server) Restart() {
	s.Config.HTTP = strings.TrimPrefix(s.URL, "http://")
	require.NoError(s.t, s.Close())
	s.start()
}

// AfterKill starts another server on the data folder as a kill at this moment would leave it.
func (s *Server) AfterKill(adjust func(*server.Config)) *Server {
	image := s.t.TempDir()
	require.NoError(s.t, filepath.WalkDir(s.Config.Data, func(path string, entry fs.DirEntry, err error) error {
		copied := filepath.Join(image, strings.TrimPrefix(path, s.Config.Data))
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		return errors.Join(err, os.MkdirAll(filepath.Dir(copied), 0o700), os.WriteFile(copied, content, 0o600))
	}))
	return Start(s.t, adjust, func(c *server.Config) { c.Data = image })
}
