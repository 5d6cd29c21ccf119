// Package server assembles the backend and runs it. It owns the listeners, the periodic maintenance jobs, the
// metrics, the list of migrations and the order of shutdown. It also implements the commands that work on a data
// folder: backup, restore and reset-password.
//
// A single server runs its [services] for as long as it lives. In a cluster, only the leader runs them; see node.go.
//
// It may import every layer below it except the media engines. Package app chooses one, and passes it in through
// [Config.OpenEngine].
package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"path/filepath"
	"time"

	"meetclub/backend/base/normalize"
	"meetclub/backend/media"
	"meetclub/backend/server/certs"
	"meetclub/backend/server/cluster"
	"meetclub/backend/workflow/telephone"
)

// Off disables a listener when it is given as [Config.HTTPS] or [Config.TURN].
const Off = "off"

// Config is everything that a server is started with.
type Config struct {
	Data              string // the one folder that holds all state
	SecretKey         string // the file of the key that encrypts the stored secrets; "" leaves them unencrypted
	BackupFolder      string // where scheduled backups go; "" is a folder inside Data
	HTTP, HTTPS       string // addresses to listen on
	Domain            string // the public address, if there is one
	TURN              string // a separate address for TURN; "" shares the HTTPS port
	Metrics           string // an address for Prometheus and the profiler; "" disables them
	TrustedProxies    []string
	CertFile, KeyFile string // without them or ACME, a private CA issues the certificate
	ACME              certs.ACME
	SIP               telephone.Options

	Storage Storage

	FFmpeg, Font string // see [recordings.Config]
	ReserveMB    int64  // disk space that recording must leave free

	OwnerEmail, OwnerPassword string // if set, they create the owner in an empty data folder

	Cluster cluster.Config                // A single server leaves it empty. A node sets its Address, Peers, Secret and Version.
	Leads   func(url string, links Links) // It is called whenever this node has become its cluster's leader, and may be nil.

	Console fs.FS
	// OpenEngine starts the media engine. It is called after the database is locked, so that a second process on the
	// same folder reports the locked folder rather than a busy port. turn is nil if the embedded TURN server is off.
	OpenEngine func(turn net.Listener) (media.Engine, error)
	MaxPeople  uint          // see [live.Config]
	SeatGrace  time.Duration // shortened by tests; see [live.Config]
	Log        *slog.Logger
}

// Server is a running backend. Closing it lets running requests finish, and then stops everything.
type Server struct {
	URL   string // the plain HTTP address, for use on this machine
	Links        // A cluster's node has none when it starts; see [Config.Leads].

	lifetime
	http       *httpServer
	nodeFailed <-chan error // nil on a single server
}

// Links say how people get to a server.
type Links struct {
	SecureURL   string // the address for other machines; "" if there is none
	Fingerprint string // of the private CA; "" if none is in use
	SetupToken  string // the secret of the set-up link; "" if an owner existed at startup
}

// Start starts a server, and returns once it accepts requests.
func Start(config Config) (*Server, error) {
	s := &Server{}
	if err := s.assemble(config); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) assemble(config Config) (err error) {
	if config.Domain, err = normalize.Origin(config.Domain); err != nil {
		return fmt.Errorf("--domain: %w", err)
	}
	// The path is made absolute because ffmpeg would take a relative path with a colon for a protocol.
	if config.Data, err = filepath.Abs(config.Data); err != nil {
		return fmt.Errorf("--data: %w", err)
	}
	if err := s.openStorage(&config); err != nil {
		return err
	}
	s.http = newHTTPServer(config.Log)
	if config.Cluster.Address != "" || len(config.Cluster.Peers) > 0 {
		return s.assembleNode(config)
	}
	if cluster.IsNode(config.Data) {
		return fmt.Errorf("data folder %s: %w", config.Data, errIsNode)
	}
	db, err := openForServing(config)
	if err != nil {
		return err
	}
	s.onClose(db.Close)
	s.serveControl(config, controlRoutes(db))

	s.onClose(s.http.close) // This matters only if startup fails. Otherwise the services have closed it already.
	source, err := certificates(config, certs.LocalNames(hostOf(config.Domain)), certificateFolder(config.Data))
	if err != nil {
		return err
	}
	if err := s.http.listen(config, source); err != nil {
		return err
	}
	running := &services{db: db, http: s.http, reach: s.http.reach(config, source), certs: source}
	s.onClose(running.Close)
	if err := running.start(config); err != nil {
		return err
	}
	s.URL, s.Links = s.http.localURL(), running.links()
	return s.serveMetrics(config.Metrics, running.metrics.registry)
}

// Wait blocks until ctx ends, or a listener or the cluster's node fails.
func (s *Server) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-s.http.failed:
		return err
	case err := <-s.nodeFailed:
		return err
	}
}
