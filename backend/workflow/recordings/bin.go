package recordings

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/transcript"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/holds"
)

// ErrNotInBin refuses to purge a recording that was never deleted, or has been restored meanwhile.
var ErrNotInBin = fault.Define(fault.Invalid, "not_in_bin", "此录制不在回收站中，未被删除", "This recording is not in the bin, so it was not deleted")

var errStillRecording = fault.Define(fault.Invalid, "still_recording", "请先停止录制", "Stop the recording first")

// Delete deletes one of the caller's recordings from a shelf. From [recording.Mine] it goes into the bin, and from
// [recording.Bin] it is purged; either can safely be repeated. With "", it is deleted from the shelf that it is on.
func (s *Service) Delete(by workflow.Caller, id store.ID, from recording.Shelf) error {
	r, err := s.get(id)
	switch {
	case errors.Is(err, recording.ErrNoRecording) && from != "":
		return nil
	case err != nil || r.OwnerID != by.User.ID:
		return cmp.Or[error](err, recording.ErrNoRecording)
	case r.Status == recording.Running:
		return errStillRecording
	}
	logged := func(how fault.Text) func(*store.Tx) error {
		return func(tx *store.Tx) error { return Audit(tx, by.Actor(), audit.DeletedRecording, r, how) }
	}
	if from == recording.Bin || from == "" && r.InBin() {
		return s.purge(id, logged(fault.NewText("彻底删除", "for good")))
	}
	return s.moveToBin(id, by.Now, logged(fault.NewText("移入回收站", "into the bin")))
}

// Restore takes one of the caller's recordings out of the bin, if it fits their quota. It is then shared with nobody.
func (s *Service) Restore(by workflow.Caller, id store.ID) (*recording.Recording, error) {
	return s.editOwn(by, id, func(tx *store.Tx, r *recording.Recording) error {
		space, err := spaceOf(tx, by.User)
		switch {
		case err != nil || !r.InBin():
			return err
		case space.Quota > 0 && space.Used+r.Size > space.Quota:
			return recording.ErrQuota
		}
		r.Restore(by.Now)
		return Audit(tx, by.Actor(), audit.RestoredRecording, r)
	})
}

// moveToBin deletes a recording so that it can be restored, and calls logChange in the same transaction. It does nothing
// if the recording is already in the bin or does not exist.
func (s *Service) moveToBin(id store.ID, now time.Time, logChange func(*store.Tx) error) error {
	return ignoreNotFound(s.DB.Update(func(tx *store.Tx) error {
		r, err := recording.Recordings.Get(tx, id)
		if err != nil || r.InBin() {
			return err
		}
		r.DeletedAt = now
		return errors.Join(logChange(tx), recording.Recordings.Put(tx, r))
	}))
}

// purge permanently deletes a recording that is in the bin, and calls logChange in the same transaction. It does nothing
// if the recording does not exist, and refuses one that is under a legal hold.
func (s *Service) purge(id store.ID, logChange func(*store.Tx) error) error {
	err := s.DB.Update(func(tx *store.Tx) error {
		r, err := recording.Recordings.Get(tx, id)
		switch {
		case err != nil:
			return err
		case !r.InBin():
			return ErrNotInBin
		}
		if err := holds.Check(tx, (*holds.Scope).Recording, r); err != nil {
			return err
		}
		return errors.Join(logChange(tx), recording.Recordings.Delete(tx, id), transcript.Delete(tx, id), s.notePurged(tx, r))
	})
	if err != nil {
		return ignoreNotFound(err)
	}
	if err := s.deletePurgedFiles(); err != nil { // Windows refuses to delete a file that someone is still watching.
		s.Log.Warn("the files of a purged recording are left until the next try", "recording", id, "error", err)
	}
	return nil
}

func ignoreNotFound(err error) error {
	if errors.Is(err, recording.ErrNoRecording) {
		return nil
	}
	return err
}

// cleanUpLegacyPurges handles the folders that the first release renamed to KEY.purged before it deleted their records. A
// folder whose record still exists gets its name back, and any other is deleted.
func (s *Service) cleanUpLegacyPurges() (failures error) {
	entries, _ := os.ReadDir(s.Disk.Root) // The folder does not exist until the first recording.
	for _, entry := range entries {
		key, setAside := strings.CutSuffix(entry.Name(), ".purged")
		if !setAside {
			continue
		}
		_, err := store.Read(s.DB, func(tx *store.Tx) (*recording.Recording, error) { return recording.ByKey(tx, key) })
		if err == nil {
			err = os.Rename(s.Disk.Folder(entry.Name()), s.Disk.Folder(key))
		} else if errors.Is(err, recording.ErrNoRecording) {
			err = os.RemoveAll(s.Disk.Folder(entry.Name()))
		}
		failures = errors.Join(failures, err)
	}
	return failures
}
