package studio

import (
	"context"
	"errors"
	"os"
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
		err = errors.Join(err, s.Delete(r, now))
	}
	return err
}

// Delete moves a recording into the bin, or purges one that is there.
func (s *Studio) Delete(seen *recording.Recording, now time.Time) error {
	return s.DB.Update(func(tx *store.Tx) error {
		r, err := recording.Recordings.Get(tx, seen.ID)
		switch {
		case err != nil || r.Binned() != seen.Binned(): // somebody was quicker
			return err
		case r.Binned():
			return errors.Join(os.RemoveAll(s.Disk.Folder(r.Key)), recording.Recordings.Delete(tx, r.ID))
		}
		r.DeletedAt = now
		return recording.Recordings.Put(tx, r)
	})
}
