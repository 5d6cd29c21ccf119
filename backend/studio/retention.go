package studio

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/recording"
	"meetclub/backend/settings"
	"meetclub/backend/store"
)

// KeptUntil is when a recording goes into the bin under its owner's policy, or leaves it for good. It is zero for never.
func KeptUntil(tx *store.Tx, r *recording.Recording) (time.Time, error) {
	if r.Binned() {
		return r.DeletedAt.Add(recording.BinTime), nil
	}
	owner, err := account.Optional(account.Users.Get(tx, r.OwnerID))
	if owner == nil { // deleted while it was recording
		return r.StartedAt, err
	}
	policy, err := settings.ChainOf(owner.GroupID, owner.ID).Resolve(tx)
	days := policy.Of(settings.RecordingDays).Number()
	if days == 0 {
		return time.Time{}, err
	}
	from := r.StartedAt
	if r.RestoredAt.After(from) {
		from = r.RestoredAt
	}
	return from.AddDate(0, 0, days), err
}

// Expire moves recordings into the bin when their time is up, and purges it.
func (s *Studio) Expire(_ context.Context, now time.Time) error {
	var due []*recording.Recording
	err := s.DB.View(func(tx *store.Tx) error {
		for id := range recording.Recordings.Select(tx, store.Filter{}) {
			r, err := recording.Recordings.Get(tx, id)
			if err != nil {
				return err
			}
			if r.Status == recording.Ready {
				_ = os.RemoveAll(s.Disk.Tape(r.Key)) // left by a crash, if it is there at all
			}
			until, err := KeptUntil(tx, r)
			if err != nil {
				return err
			}
			if !until.IsZero() && now.After(until) && r.Status != recording.Running {
				due = append(due, r)
			}
		}
		return nil
	})
	for _, r := range due {
		err = errors.Join(err, s.Delete(r, now, func(*store.Tx) error { return nil }))
	}
	return errors.Join(err, s.sweep())
}

// Delete moves a recording into the bin, or purges one that is there. It calls also in the same transaction.
func (s *Studio) Delete(seen *recording.Recording, now time.Time, also func(*store.Tx) error) error {
	err := s.DB.Update(func(tx *store.Tx) error {
		r, err := recording.Recordings.Get(tx, seen.ID)
		switch {
		case err != nil || r.Binned() != seen.Binned(): // somebody was quicker
			return err
		case r.Binned():
			return errors.Join(also(tx), recording.Recordings.Delete(tx, r.ID), s.setAside(r))
		}
		r.DeletedAt = now
		return errors.Join(also(tx), recording.Recordings.Put(tx, r))
	})
	return errors.Join(err, s.sweep())
}

// purged ends the name of a folder that waits to be deleted. That can take seconds, which no transaction should.
const purged = ".purged"

func (s *Studio) setAside(r *recording.Recording) error {
	folder := s.Disk.Folder(r.Key)
	if err := os.Rename(folder, folder+purged); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s *Studio) sweep() (err error) {
	entries, _ := os.ReadDir(s.Disk.Root) // it is made with the first recording
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), purged) {
			err = errors.Join(err, os.RemoveAll(s.Disk.Folder(entry.Name())))
		}
	}
	return err
}
