// Package recordings is the workflow of a cloud recording after it has stopped: composing its captured tracks
// into a video, sharing it, playing it, and deleting it. A transcript is shared, opened and deleted here too. It
// writes recordings and their files, the audit log, and the webhook event that says that a recording is ready.
package recordings

import (
	"cmp"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/limit"
	"meetclub/backend/base/store"
	"meetclub/backend/media/compose"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/recording"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/auth"
)

// Config is what a [Service] works with.
type Config struct {
	DB     *store.DB
	Auth   *auth.Service // signs playback tickets and passes
	Disk   recording.Disk
	FFmpeg string // a name on PATH, or a path; "" is ffmpeg
	Font   string // a file; "" looks among the system's fonts
	Log    *slog.Logger
}

// Service is safe for concurrent use, as long as only one goroutine calls [Service.ComposePending].
type Service struct {
	Config
	Queued func() // wakes that goroutine; set it before any use

	current     atomic.Pointer[progress]
	spaceNeeded sync.Map // maps the ID of a recording that ran out of space to the free bytes that its next try waits for
	waits       sync.Map // maps the ID of a recording whose capture is elsewhere to its [wait]

	inspecting sync.Mutex
	ffmpeg     atomic.Pointer[FFmpegState]

	passcodeLimiter, openLimiter *limit.RateLimiter // for share links
}

// New returns a service. It fails if the configured font cannot be loaded, and logs a warning if there is no Chinese font.
func New(config Config) (*Service, error) {
	s := &Service{
		Config:          config,
		passcodeLimiter: limit.NewRateLimiter(linkGuessBurst, linkGuessInterval),
		openLimiter:     limit.NewRateLimiter(linkOpenBurst, linkOpenInterval),
	}
	if s.Font != "" {
		font, err := compose.LoadFont(s.Font)
		if err != nil {
			return nil, fmt.Errorf("--font: %w", err)
		}
		if !font.HasChinese() {
			s.Log.Warn("the font has no Chinese, so Chinese names in recordings show as boxes", "font", s.Font)
		}
	}
	if !s.HasFont() {
		s.Log.Warn(NoFont.English)
	}
	return s, nil
}

// Own returns one of the caller's own recordings. Anyone else's is reported as not existing.
func Own(tx *store.Tx, by workflow.Caller, id store.ID) (*recording.Recording, error) {
	r, err := recording.Recordings.Get(tx, id)
	if err != nil || r.OwnerID != by.User.ID {
		return nil, cmp.Or[error](err, recording.ErrNoRecording)
	}
	return r, nil
}

// editOwn stores a change to one of the caller's own recordings, and returns it.
func (s *Service) editOwn(by workflow.Caller, id store.ID, change func(*store.Tx, *recording.Recording) error) (*recording.Recording, error) {
	return store.Write(s.DB, func(tx *store.Tx) (*recording.Recording, error) {
		r, err := Own(tx, by, id)
		if err != nil {
			return nil, err
		}
		if err := change(tx, r); err != nil {
			return nil, err
		}
		return r, recording.Recordings.Put(tx, r)
	})
}

func (s *Service) get(id store.ID) (*recording.Recording, error) {
	return store.Read(s.DB, func(tx *store.Tx) (*recording.Recording, error) { return recording.Recordings.Get(tx, id) })
}

var transcriptActions = map[audit.Action]audit.Action{
	audit.SharedRecording: audit.SharedTranscript, audit.RestoredRecording: audit.RestoredTranscript, audit.DeletedRecording: audit.DeletedTranscript,
	audit.ViewedRecording: audit.ViewedTranscript, audit.DownloadedRecording: audit.DownloadedTranscript,
}

// Audit logs something that was done with a recording. For a transcript it logs the action that says so.
func Audit(tx *store.Tx, actor audit.Actor, action audit.Action, r *recording.Recording, details ...fault.Text) error {
	if r.Kind == recording.KindTranscript {
		action = cmp.Or(transcriptActions[action], action)
	}
	return actor.Log(tx, action, r.Topic+" (#"+r.ID.String()+")", details...)
}
