package recordings

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/media/compose"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/webhook"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/notify"
)

var noSpace = fault.NewText("服务器磁盘空间不足。腾出空间后，录制会自动生成。",
	"The server’s disk is too full. Once there is space, the recording is composed by itself.")

type progress struct {
	id   store.ID
	done float64
}

// WhyWaiting says what prevents a recording from being composed. It is empty if the recording only waits for its turn.
func (s *Service) WhyWaiting(id store.ID) fault.Text {
	if ffmpeg := s.knownFFmpeg(); ffmpeg.blocksComposing() {
		return ffmpeg.Advice()
	}
	if s.Progress(id) == 0 && !s.hasSpaceFor(id) {
		return noSpace
	}
	return s.waitOf(id).why
}

func (s *Service) hasSpaceFor(id store.ID) bool {
	noted, _ := s.spaceNeeded.Load(id)
	needed, _ := noted.(int64)
	free, err := s.Disk.Free()
	return !s.DB.DiskFull() && !fault.IsDiskFull(err) && (err != nil || free >= s.Disk.Reserve+needed) // Composing reports any other error.
}

func ranOutOfSpace(err error) bool {
	return err != nil && (errors.Is(err, recording.ErrDiskFull) || fault.IsDiskFull(err) || fault.MentionsDiskFull(err.Error()))
}

// Progress is from 0 to 1 for the recording that is being composed, and 0 for the others.
func (s *Service) Progress(id store.ID) float64 {
	if p := s.current.Load(); p != nil && p.id == id {
		return p.done
	}
	return 0
}

// ComposePending composes the queued recordings, one at a time. One that is interrupted by ctx starts again at the next
// call. One that runs out of disk space is retried once more space is free than it had written.
func (s *Service) ComposePending(ctx context.Context, now time.Time) error {
	waiting, err := store.Read(s.DB, func(tx *store.Tx) ([]*recording.Recording, error) {
		return recording.WithStatus(tx, recording.Processing)
	})
	if err != nil || s.InspectFFmpeg(ctx).blocksComposing() {
		return err
	}
	for _, r := range waiting {
		if !s.hasSpaceFor(r.ID) || now.Before(s.waitOf(r.ID).next) {
			continue
		}
		result, written, failure := s.compose(ctx, r, now)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if s.putOff(r, failure, now) {
			continue
		}
		if ranOutOfSpace(failure) {
			s.Log.Warn("a recording waits for space on the disk", "recording", r.ID, "error", failure)
			s.spaceNeeded.Store(r.ID, written+written/4+store.ProbeSize) // Each retry waits for more space, so there are few.
			continue
		}
		s.spaceNeeded.Delete(r.ID)
		if err := s.storeResult(r, result, failure); err != nil {
			return err
		}
	}
	return nil
}

// compose runs ffmpeg and moves the results into the recording's folder. It works in a fresh draft folder, so that an
// ffmpeg left running by a killed server cannot interfere. It also returns the most bytes that the draft folder held.
func (s *Service) compose(ctx context.Context, r *recording.Recording, now time.Time) (result compose.Result, written int64, err error) {
	defer s.current.Store(nil)
	folder := s.Disk.Folder(r.Key)
	abandoned, _ := filepath.Glob(filepath.Join(folder, "draft*")) // Glob fails only on a malformed pattern.
	for _, draft := range abandoned {
		_ = os.RemoveAll(draft) // If this fails, the draft is deleted along with the recording.
	}
	if err := s.gatherCapture(ctx, r, now); err != nil {
		return result, recording.SizeOf(folder), err
	}
	s.waits.Delete(r.ID)
	program, programErr := s.program()
	font, fontErr := compose.LoadFont(s.font())
	if err := errors.Join(programErr, fontErr, os.MkdirAll(folder, 0o700)); err != nil {
		return result, 0, err
	}
	draft, err := os.MkdirTemp(folder, "draft")
	if err != nil {
		return result, 0, err
	}
	defer os.RemoveAll(draft)

	output := compose.Output{
		Video: recording.Video.In(draft), Audio: recording.Audio.In(draft), Chat: recording.Chat.In(draft), Thumbnail: recording.Thumbnail.In(draft),
		Voices: recording.Voices.In(draft),
	}
	job := compose.Job{FFmpeg: program, Font: font, CaptureDir: s.Disk.CaptureFolder(r.Key), WorkDir: draft, Output: output, Progress: func(done float64) error {
		s.current.Store(&progress{r.ID, done})
		written = max(written, recording.SizeOf(draft))
		return s.Disk.Check()
	}}
	if result, err = job.Run(ctx); err != nil {
		return result, max(written, recording.SizeOf(draft)), err
	}
	parts, err := os.ReadDir(draft)
	for _, part := range parts {
		err = errors.Join(err, commitFile(filepath.Join(draft, part.Name()), filepath.Join(folder, part.Name())))
	}
	// In a cluster, the files go up before the recording is ready, so that this node's death cannot leave it without them.
	if err == nil && s.Disk.Clustered && s.Disk.Remote != nil && !s.Disk.Failing() {
		if err := uploadParts(ctx, s.Disk, r.Key); err != nil && ctx.Err() == nil {
			s.Log.Warn("a recording will be uploaded later", "recording", r.ID, "error", err)
		}
	}
	return result, written, err
}

// commitFile makes a composed file private, syncs it and moves it into place. It must be on disk before the capture that
// it was made from is deleted.
func commitFile(from, to string) error {
	file, err := os.OpenFile(from, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Chmod(0o600), file.Sync(), file.Close(), os.Rename(from, to))
}

// storeResult marks a recording as ready or failed. It deletes the capture of a ready one, and keeps that of a failed one for a retry.
func (s *Service) storeResult(r *recording.Recording, result compose.Result, failure error) error {
	status, problem, size := recording.Ready, fault.Text{}, recording.SizeOf(s.Disk.Folder(r.Key))
	if failure != nil {
		s.Log.Warn("a recording could not be composed; its capture is kept", "recording", r.ID, "error", failure)
		status, problem = recording.Failed, problemOf(failure)
	} else {
		var err error
		if _, size, err = localParts(s.Disk, r.Key); err != nil {
			return err
		}
	}
	var spans []recording.Span
	for _, span := range result.Spans {
		spans = append(spans, recording.Span(span))
	}
	err := s.DB.Update(func(tx *store.Tx) error {
		r, err := recording.Recordings.Get(tx, r.ID) // It may have been renamed or shared while it was composed.
		if err != nil {
			return err
		}
		r.Status, r.Problem, r.Size, r.Duration, r.HasChat, r.Spans = status, problem, size, result.Duration, result.HasChat, spans
		r.ToStore = s.Disk.Remote != nil
		if err := recording.Recordings.Put(tx, r); err != nil || status != recording.Ready {
			return err
		}
		if err := notify.RecordingReady(tx, r); err != nil {
			return err
		}
		return webhook.Emit(tx, webhook.RecordingReady, time.Now(), webhook.Recording{
			Meeting:     webhook.Meeting{MeetingID: r.MeetingID, Number: r.Number, Topic: r.Topic, HostID: r.OwnerID, StartedAt: r.RoomOpenedAt},
			RecordingID: r.ID, Seconds: int(r.Duration.Seconds()),
		})
	})
	switch {
	case errors.Is(err, recording.ErrNoRecording): // It was purged while it was composed.
		return os.RemoveAll(s.Disk.Folder(r.Key))
	case err != nil || failure != nil:
		return err
	}
	return os.RemoveAll(s.Disk.CaptureFolder(r.Key))
}

func problemOf(failure error) fault.Text {
	if known := fault.From(failure); known.Code != fault.Internal {
		return fault.NewText(known.Message(fault.Chinese), known.Message(fault.English))
	}
	return fault.NewText("生成失败，原因见服务器日志。素材已保留，可以重试。", "Composing failed; the server’s log says why. The tracks are kept, so it can be tried again.")
}

// Retry queues one of the caller's recordings for composing again, if it has failed.
func (s *Service) Retry(by workflow.Caller, id store.ID) (*recording.Recording, error) {
	defer s.Queued()
	return s.editOwn(by, id, func(_ *store.Tx, r *recording.Recording) error {
		if r.Status == recording.Failed {
			r.Status, r.Problem = recording.Processing, fault.Text{}
		}
		return nil
	})
}
