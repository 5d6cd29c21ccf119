package backups

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/recording"
)

// Maintain makes a backup if one is due or has been asked for, and then deletes those beyond the number to keep.
func (s *Service) Maintain(ctx context.Context, now time.Time) error {
	plan, runs, err := s.read()
	if err != nil {
		return err
	}
	manual := s.requested.Load()
	if !manual && (!plan.Enabled || now.Before(latest(due(plan, runs), s.pausedUntil))) {
		return s.catchUp(ctx)
	}
	s.running.Store(true)
	defer s.running.Store(false)
	s.requested.Store(false)

	run := Run{At: now, Manual: manual, Encrypted: plan.Recipient != "", Recordings: plan.Recordings}
	run.Recordings = run.Recordings && s.Remote == nil // Those in the remote store are left out, so it must not claim to have them.
	failure := s.write(ctx, plan, &run)
	if failure != nil && ctx.Err() != nil {
		return failure // The server is stopping. A scheduled backup is still due when it is back.
	} else if failure != nil {
		run.File, run.Problem = "", describe(failure)
	}
	run.Waiting = s.Remote != nil && !run.Failed()
	runs, pruneErr := s.prune(ctx, append([]Run{run}, runs...), plan.Keep)
	if err = s.DB.Update(func(tx *store.Tx) error { return history.Put(tx, runs) }); err != nil {
		s.pausedUntil = plan.next(now)
	}
	return errors.Join(failure, pruneErr, err, s.catchUp(ctx))
}

// write makes the backup, and fills in the run's file and size.
func (s *Service) write(ctx context.Context, plan Plan, run *Run) error {
	order := Order{Recordings: plan.Recordings}
	// The random part keeps apart two backups of one second, also from two servers that share the folder.
	run.File = "meetclub-" + run.At.UTC().Format("20060102T150405Z") + "-" + strings.ToLower(rand.Text()[:4]) + ".tar.gz"
	if run.Encrypted {
		recipient, err := ParseRecipient(plan.Recipient)
		if err != nil {
			return err
		}
		order.Recipients, run.File = append(order.Recipients, recipient), run.File+".age"
	}
	order.File = filepath.Join(s.Folder, run.File)
	if err := s.Write(ctx, order); err != nil {
		return err
	}
	info, err := os.Stat(order.File)
	if err == nil {
		run.Size = info.Size()
	}
	return err
}

func describe(failure error) fault.Text {
	switch {
	case errors.Is(failure, recording.ErrDiskFull) || fault.IsDiskFull(failure):
		return fault.NewText("备份目录或数据目录所在磁盘空间不足。", "The disk of the backup folder or of the data folder has too little space.")
	case errors.Is(failure, store.ErrDamaged):
		return fault.NewText("数据库已损坏，请从较早的备份恢复。", "The database is damaged. Restore an earlier backup.")
	}
	if path, ok := errors.AsType[*fs.PathError](failure); ok {
		return fault.NewText("无法读写 "+path.Path+"（"+path.Err.Error()+"）", path.Path+" cannot be used ("+path.Err.Error()+")")
	}
	return fault.Untranslated(failure.Error())
}

// prune returns the runs that stay in the history. It deletes backups only when the newest run is good, and only files
// that the history names. One that cannot be deleted stays listed, and is tried again next time. A backup counts
// towards those in the remote store only once it is there, so that an outage does not cost the copies that are off this machine.
func (s *Service) prune(ctx context.Context, runs []Run, keep int) (kept []Run, err error) {
	good, waiting, failed := 0, 0, 0
	for _, run := range runs {
		if run.Failed() {
			if failed++; failed <= keptFailures && good < keep {
				kept = append(kept, run)
			}
			continue
		}
		var place int
		if run.Waiting && s.Remote != nil {
			waiting++
			place = good + waiting
		} else {
			good++
			place = good
		}
		if place > keep && !runs[0].Failed() {
			removeErr := s.remove(ctx, run)
			if removeErr == nil {
				continue
			}
			err = errors.Join(err, removeErr)
		}
		kept = append(kept, run)
	}
	return kept, err
}
