package server

import (
	"cmp"
	"encoding/pem"
	"fmt"
	"path/filepath"
	"time"

	"meetclub/backend/api"
	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/workplace"
	"meetclub/backend/model/quality"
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
	"meetclub/backend/workflow/system"
	"meetclub/backend/workflow/transcripts"
)

// services are the product itself: the API, the rooms, the media engine and the periodic jobs.
type services struct {
	db    *store.DB
	http  *httpServer // It is listening already.
	reach rest.Reach
	certs certs.Source                // nil if no listener uses TLS
	nodes func() []system.ClusterNode // nil on a single server
	leads func() error                // nil on a single server

	lifetime
	metrics    *metrics
	setupToken string
}

// start leaves it to the caller to close the services, also after an error.
func (s *services) start(config Config) error {
	db := s.db
	s.onClose(db.RunDeferred)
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

	disk := config.disk()
	s.startMover(config)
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

	engine, err := config.OpenEngine(s.http.turn)
	if err != nil {
		return err
	}
	s.onClose(engine.Close)

	shared := documents.New(db, config.Log)
	s.onClose(func() error { shared.Close(); return nil })
	rooms, reopening := live.New(live.Config{
		DB: db, Engine: engine, Documents: shared, Files: filepath.Join(config.Data, "chat"), Recordings: disk, Recorded: recorded,
		Log: config.Log, Grace: config.SeatGrace, MaxPeople: config.MaxPeople, FFmpeg: config.FFmpeg, Font: config.Font, InCharge: s.leads,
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
	s.startJob(config.Log, "chat files", config.Storage.sweeps(), rooms.SyncFiles)
	shared.Running = rooms.Holding
	s.metrics = newMetrics(db, rooms, engine, disk, s.reach)
	workflows := withWorkflows(api.Config{
		DB: db, Auth: signIn, Rooms: rooms, Documents: shared, Recordings: composer, Transcripts: transcriber, StaffSync: staffSync,
		Engine: engine, Log: config.Log, Reach: s.reach, Console: Console(config.Console), Answered: s.metrics.observeRequest,
	}, mailQueued)
	workflows.System.Cluster = s.nodes
	s.startJob(config.Log, "reminders", jobInterval, workflows.Schedule.Remind)
	s.startJob(config.Log, "notices", webhookInterval, workflows.Bell.Deliver)
	if workflows.Backups, err = s.startBackups(config, db); err != nil {
		return err
	}
	if workflows.Telephone, err = s.openTelephone(config, db, rooms); err != nil {
		return err
	}
	s.http.serve(api.New(workflows))
	if config.ACME.On && s.certs != nil {
		s.startJob(config.Log, "ACME", acmeInterval, fetchCertificate(s.certs))
	}
	s.setupToken = signIn.SetupToken()
	return nil
}

func (s *services) links() Links {
	links := Links{SecureURL: cmp.Or(s.reach.Domain, s.reach.LANURL), SetupToken: s.setupToken}
	if root, _ := pem.Decode(s.reach.Root); root != nil {
		links.Fingerprint = certs.Fingerprint(root.Bytes)
	}
	return links
}
