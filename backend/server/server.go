// Package server assembles the backend and runs it. It owns the listeners, the periodic maintenance jobs, the
// metrics, the list of migrations and the order of shutdown. It also implements the commands that work on a data
// folder: backup, restore and reset-password.
//
// It may import every layer below it except the media engines. Package app chooses one, and passes it in through
// [Config.OpenEngine].
package server

import (
	"cmp"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"path/filepath"
	"slices"
	"time"

	"meetclub/backend/api"
	"meetclub/backend/base/normalize"
	"meetclub/backend/connector/workplace"
	"meetclub/backend/media"
	"meetclub/backend/model/quality"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/webhook"
	"meetclub/backend/server/certs"
	"meetclub/backend/workflow/auditlog"
	"meetclub/backend/workflow/auth"
	"meetclub/backend/workflow/documents"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/metering"
	"meetclub/backend/workflow/notify"
	"meetclub/backend/workflow/recordings"
	"meetclub/backend/workflow/staffsync"
	"meetclub/backend/workflow/telephone"
	"meetclub/backend/workflow/transcripts"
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

	FFmpeg, Font string // see [recordings.Config]
	ReserveMB    int64  // disk space that recording must leave free

	OwnerEmail, OwnerPassword string // if set, they create the owner in an empty data folder

	Console fs.FS
	// OpenEngine starts the media engine. It is called after the database is locked, so that a second process on the
	// same folder reports the locked folder rather than a busy port. turn is nil if the embedded TURN server is off.
	OpenEngine func(turn net.Listener) (media.Engine, error)
	MaxPeople  uint          // see [live.Config]
	SeatGrace  time.Duration // shortened by tests; see [live.Config]
	Log        *slog.Logger
}

// Server is a running backend.
type Server struct {
	URL         string // the plain HTTP address, for use on this machine
	SecureURL   string // the address for other machines; "" if there is none
	Fingerprint string // of the private CA; "" if none is in use
	SetupToken  string // the secret of the set-up link; "" if an owner existed at startup

	http    *httpServer
	closers []func() error // run in reverse order by Close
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
	db, err := openForServing(config)
	if err != nil {
		return err
	}
	s.onClose(func() error { return errors.Join(db.RunDeferred(), db.Close()) })

	signIn, err := auth.New(db, config.Log)
	if err != nil {
		return err
	}
	signIn.DomainFlag = config.Domain
	s.onClose(func() error { signIn.Close(); return nil })
	if token := signIn.SetupToken(); token != "" && config.OwnerEmail+config.OwnerPassword != "" {
		if err := signIn.SetUp(token, auth.NewOwner{Email: config.OwnerEmail, Password: config.OwnerPassword}); err != nil {
			return fmt.Errorf("creating the owner: %w", err)
		}
	}

	if stop, err := serveControl(config.Data, db); err != nil {
		config.Log.Warn("commands such as reset-password will need the server stopped", "error", err)
	} else {
		s.onClose(stop)
	}
	s.startJob(config.Log, "sign-in", jobInterval, signIn.Maintain)
	s.startJob(config.Log, "dormant accounts", time.Hour, signIn.DisableDormant)
	s.startJob(config.Log, "retention of records", jobInterval, prune(db))
	s.startJob(config.Log, "syslog", webhookInterval, (&auditlog.Forwarder{DB: db}).Forward)
	s.startJob(config.Log, "retention of call quality", jobInterval, quality.Pruner{DB: db}.Prune)
	s.startJob(config.Log, "usage", metering.Interval, metering.Counter{DB: db}.Count)
	dispatcher := &webhook.Dispatcher{DB: db, Failed: func(err error) { config.Log.Warn("a webhook failed", "error", err) }}
	s.onClose(func() error {
		dispatcher.Wait()
		return nil
	})
	s.startJob(config.Log, "webhooks", webhookInterval, dispatcher.Deliver)
	mailQueued := s.startJob(config.Log, "mail", jobInterval, sendMail(db))

	staffSync := staffsync.New(db, &signIn.Platforms)
	s.onClose(staffSync.Close)
	s.startJob(config.Log, "staff sync", jobInterval, staffSync.Maintain)
	for _, kind := range workplace.Kinds {
		s.startJob(config.Log, kind+" cards", webhookInterval, notify.Sender{DB: db, Platforms: &signIn.Platforms, DomainFlag: config.Domain}.Job(kind))
	}

	disk := recording.Disk{Root: filepath.Join(config.Data, "recordings"), Reserve: config.ReserveMB << 20}
	composer, err := recordings.New(recordings.Config{DB: db, Auth: signIn, Disk: disk, FFmpeg: config.FFmpeg, Font: config.Font, Log: config.Log})
	if err != nil {
		return err
	}
	s.startJob(config.Log, "disk space", diskInterval, watchDisk(db, config.Data, config.Log))
	recorded := s.startJob(config.Log, "composing", diskInterval, composer.ComposePending)
	composer.Queued = recorded
	s.startJob(config.Log, "retention of recordings", time.Hour, composer.Expire)
	transcriber := &transcripts.Service{DB: db, Recordings: composer, Log: config.Log, DomainFlag: config.Domain, MailQueued: mailQueued}
	transcriber.TranscriptionQueued = s.startJob(config.Log, "transcribing", jobInterval, transcriber.TranscribePending)
	transcriber.MinutesQueued = s.startJob(config.Log, "minutes", jobInterval, transcriber.WritePendingMinutes)

	s.http = newHTTPServer(config.Log)
	s.onClose(func() error {
		err := s.http.drain() // This matters only if startup fails. Otherwise the closer below has drained already.
		s.http.closeSockets()
		return err
	})
	reach, err := s.http.listen(config)
	if err != nil {
		return err
	}
	engine, err := config.OpenEngine(s.http.turn)
	if err != nil {
		return err
	}
	s.onClose(engine.Close)

	shared := documents.New(db, config.Log)
	s.onClose(func() error { shared.Close(); return nil })
	rooms, reopening := live.New(live.Config{
		DB: db, Engine: engine, Documents: shared, Files: filepath.Join(config.Data, "chat"), Recordings: disk, Recorded: recorded,
		Log: config.Log, Grace: config.SeatGrace, MaxPeople: config.MaxPeople, FFmpeg: config.FFmpeg, Font: config.Font,
	})
	s.onClose(func() error {
		err := s.http.drain()
		// Close the rooms before their sockets, or they would record every participant as disconnected.
		rooms.Close()
		s.http.closeSockets()
		return err
	})
	if reopening != nil {
		return reopening
	}
	shared.Running = rooms.Holding
	metrics := newMetrics(db, rooms, engine, disk, reach)
	if config.Metrics != "" {
		stop, err := metrics.serve(config.Metrics)
		if err != nil {
			return fmt.Errorf("--metrics: %w", err)
		}
		s.onClose(stop)
	}
	workflows := withWorkflows(api.Config{
		DB: db, Auth: signIn, Rooms: rooms, Documents: shared, Recordings: composer, Transcripts: transcriber, StaffSync: staffSync,
		Engine: engine, Log: config.Log, Reach: reach, Console: Console(config.Console), Answered: metrics.observeRequest,
	}, mailQueued)
	s.startJob(config.Log, "reminders", jobInterval, workflows.Schedule.Remind)
	s.startJob(config.Log, "notices", webhookInterval, workflows.Bell.Deliver)
	if workflows.Backups, err = s.startBackups(config, db); err != nil {
		return err
	}
	if workflows.Telephone, err = s.openTelephone(config, db, rooms); err != nil {
		return err
	}
	s.http.serve(api.New(workflows))
	if config.ACME.On && s.http.certs != nil {
		s.startJob(config.Log, "ACME", acmeInterval, fetchCertificate(s.http.certs))
	}
	s.URL, s.SecureURL, s.SetupToken = s.http.localURL(), cmp.Or(reach.Domain, reach.LANURL), signIn.SetupToken()
	if root, _ := pem.Decode(reach.Root); root != nil {
		s.Fingerprint = certs.Fingerprint(root.Bytes)
	}
	return nil
}

func (s *Server) onClose(closer func() error) { s.closers = append(s.closers, closer) }

// Wait blocks until ctx ends or a listener fails.
func (s *Server) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-s.http.failed:
		return err
	}
}

// Close lets running requests finish, and then stops everything.
func (s *Server) Close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	s.closers = nil
	return err
}
