package recordings

import (
	"context"
	"errors"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/holds"
)

// KeptUntil returns when a recording moves into the bin under its owner's policy or, if it is in the bin, when it is
// purged. The zero time means never, or not while a legal hold lasts.
func KeptUntil(tx *store.Tx, r *recording.Recording) (time.Time, error) {
	if held := holds.Load(tx); held.Recording(r) {
		return time.Time{}, held.Err()
	}
	return retentionEnd(tx, r)
}

func retentionEnd(tx *store.Tx, r *recording.Recording) (time.Time, error) {
	if r.InBin() {
		return r.DeletedAt.Add(recording.BinRetention), nil
	}
	owner, err := account.Optional(account.Users.Get(tx, r.OwnerID))
	if owner == nil { // The owner was deleted while the recording was running.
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

func noAudit(*store.Tx) error { return nil }

// Expire moves recordings into the bin when their retention ends, and purges those that have been in the bin long enough.
// It leaves alone what is under a legal hold.
func (s *Service) Expire(_ context.Context, now time.Time) error {
	var due []*recording.Recording
	err := s.DB.View(func(tx *store.Tx) error {
		held := holds.Load(tx)
		for id := range recording.Recordings.Select(tx, store.Filter{}) {
			r, err := recording.Recordings.Get(tx, id)
			if err != nil {
				return err
			}
			if r.Status == recording.Ready {
				_ = dropCapture(s.Disk, r) // A crash just after composing can leave the capture behind.
			}
			until, err := retentionEnd(tx, r)
			if err != nil {
				return err
			}
			if !until.IsZero() && now.After(until) && r.Status != recording.Running && !held.Recording(r) {
				due = append(due, r)
			}
		}
		return held.Err()
	})
	for _, r := range due {
		if r.InBin() {
			err = errors.Join(err, s.purge(r.ID, noAudit))
		} else {
			err = errors.Join(err, s.moveToBin(r.ID, now, noAudit))
		}
	}
	return errors.Join(err, s.deletePurgedFiles(), s.cleanUpLegacyPurges())
}

// Space is how much of their quota a user's recordings take, in bytes.
type Space struct {
	Used  int64 // without those in the bin
	Quota int64 // 0 is no limit
}

// Space returns a user's space.
func (s *Service) Space(user *account.User) (Space, error) {
	return store.Read(s.DB, func(tx *store.Tx) (Space, error) { return spaceOf(tx, user) })
}

func spaceOf(tx *store.Tx, user *account.User) (Space, error) {
	used, usedErr := recording.BytesUsed(tx, user.ID)
	policy, policyErr := settings.ChainOf(user.GroupID, user.ID).Resolve(tx)
	return Space{used, policy.Quota()}, errors.Join(usedErr, policyErr)
}
