// Package studio is the workflow of cloud recordings after their rooms: composing
// them one at a time, and deleting them when their time is up.
package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"time"

	"meetclub/backend/fault"
	"meetclub/backend/recording"
	"meetclub/backend/store"
	"meetclub/backend/studio/compose"
	"meetclub/backend/webhook"
)

// What an administrator has yet to install.
var (
	NoFFmpeg = fault.Say("服务器未安装 ffmpeg。安装后（如 apt install ffmpeg），录制会自动生成。",
		"The server has no ffmpeg. Once it is installed (as by apt install ffmpeg), recordings are composed by themselves.")
	NoFont = fault.Say("服务器没有中文字体，录制中的中文姓名会显示为方框。请安装 fonts-noto-cjk，或用 --font 指定字体。",
		"The server has no Chinese font, so Chinese names in recordings show as boxes. Install fonts-noto-cjk, or name a font with --font.")
)

// Config is what a studio works with.
type Config struct {
	DB     *store.DB
	Disk   recording.Disk
	FFmpeg string // a name on PATH, or a path; "" is ffmpeg
	Font   string // a file; "" looks among the system's
	Log    *slog.Logger
}

// Studio is safe for concurrent use, as long as one goroutine calls [Studio.Work].
type Studio struct {
	Config
	current atomic.Pointer[progress]
}

type progress struct {
	id   store.ID
	done float64
}

// New refuses a font that was named and cannot be used, and warns of what is missing.
func New(config Config) (*Studio, error) {
	s := &Studio{Config: config}
	if s.Font != "" {
		font, err := compose.LoadFont(s.Font)
		if err != nil {
			return nil, fmt.Errorf("--font: %w", err)
		}
		if !font.HasChinese() {
			s.Log.Warn("the font has no Chinese, so Chinese names in recordings show as boxes", "font", s.Font)
		}
	}
	for _, missing := range s.Missing() {
		s.Log.Warn(missing.English)
	}
	return s, nil
}

// Both are looked for each time, so that installing them needs no restart.
func (s *Studio) program() (string, error) { return exec.LookPath(cmp.Or(s.FFmpeg, "ffmpeg")) }

func (s *Studio) font() string {
	if s.Font != "" {
		return s.Font
	}
	return compose.FindFont()
}

// Missing says what to install.
func (s *Studio) Missing() (advice []fault.Text) {
	if !s.CanCompose() {
		advice = append(advice, NoFFmpeg)
	}
	if s.font() == "" {
		advice = append(advice, NoFont)
	}
	return advice
}

// CanCompose is false while there is no ffmpeg.
func (s *Studio) CanCompose() bool {
	_, err := s.program()
	return err == nil
}

// Progress is from 0 to 1 for the recording that is being composed, and 0 for the others.
func (s *Studio) Progress(id store.ID) float64 {
	if p := s.current.Load(); p != nil && p.id == id {
		return p.done
	}
	return 0
}

// Work composes what waits. A job that ctx cuts short starts again at the next call.
func (s *Studio) Work(ctx context.Context, _ time.Time) error {
	waiting, err := store.Read(s.DB, func(tx *store.Tx) ([]*recording.Recording, error) {
		return recording.WithStatus(tx, recording.Processing)
	})
	if err != nil || len(waiting) == 0 || !s.CanCompose() {
		return err
	}
	for _, r := range waiting {
		result, failure := s.compose(ctx, r)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := s.conclude(r, result, failure); err != nil {
			return err
		}
	}
	return nil
}

// compose works in a folder of its own, where an ffmpeg that outlived a killed server cannot get in the way.
func (s *Studio) compose(ctx context.Context, r *recording.Recording) (result compose.Result, err error) {
	defer s.current.Store(nil)
	folder := s.Disk.Folder(r.Key)
	abandoned, _ := filepath.Glob(filepath.Join(folder, "draft*")) // the pattern is sound
	for _, draft := range abandoned {
		_ = os.RemoveAll(draft) // or else it goes with the recording
	}
	program, programErr := s.program()
	font, fontErr := compose.LoadFont(s.font())
	if err := errors.Join(programErr, fontErr, os.MkdirAll(folder, 0o700)); err != nil {
		return result, err
	}
	draft, err := os.MkdirTemp(folder, "draft")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(draft)

	job := compose.Job{FFmpeg: program, Font: font, Tape: s.Disk.Tape(r.Key), Out: draft, Progress: func(done float64) error {
		s.current.Store(&progress{r.ID, done})
		return s.Disk.Check()
	}}
	if result, err = job.Run(ctx); err != nil {
		return result, err
	}
	parts, err := os.ReadDir(draft)
	for _, part := range parts {
		err = errors.Join(err, keep(filepath.Join(draft, part.Name()), filepath.Join(folder, part.Name())))
	}
	return result, err
}

// keep has a file on disk, and private, before the tape that it came from is deleted.
func keep(from, to string) error {
	file, err := os.OpenFile(from, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Chmod(0o600), file.Sync(), file.Close(), os.Rename(from, to))
}

func (s *Studio) conclude(r *recording.Recording, result compose.Result, failure error) error {
	status, problem, size := recording.Ready, fault.Text{}, recording.SizeOf(s.Disk.Folder(r.Key))
	if failure != nil {
		s.Log.Warn("a recording could not be composed; its tape is kept", "recording", r.ID, "error", failure)
		status, problem = recording.Failed, problemOf(failure)
	} else {
		size -= recording.SizeOf(s.Disk.Tape(r.Key))
	}
	err := s.DB.Update(func(tx *store.Tx) error {
		r, err := recording.Recordings.Get(tx, r.ID) // it may have been renamed or shared meanwhile
		if err != nil {
			return err
		}
		r.Status, r.Problem, r.Size, r.Duration, r.HasChat = status, problem, size, result.Duration, result.HasChat
		if err := recording.Recordings.Put(tx, r); err != nil || status != recording.Ready {
			return err
		}
		return webhook.Emit(tx, webhook.RecordingReady, time.Now(), webhook.Recording{
			Meeting:     webhook.Meeting{MeetingID: r.MeetingID, Number: r.Number, Topic: r.Topic, HostID: r.OwnerID, StartedAt: r.RoomAt},
			RecordingID: r.ID, Seconds: int(r.Duration.Seconds()),
		})
	})
	switch {
	case errors.Is(err, recording.ErrNoRecording): // or purged
		return os.RemoveAll(s.Disk.Folder(r.Key))
	case err != nil || failure != nil:
		return err
	}
	return os.RemoveAll(s.Disk.Tape(r.Key))
}

func problemOf(failure error) fault.Text {
	if known := fault.From(failure); known.Code != fault.Internal {
		return fault.Say(known.Message(fault.Chinese), known.Message(fault.English))
	}
	return fault.Say("生成失败，原因见服务器日志。素材已保留，可以重试。", "Composing failed; the server’s log says why. The tracks are kept, so it can be tried again.")
}
