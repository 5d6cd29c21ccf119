package recordings

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/store"
	"meetclub/backend/model/recording"
)

// purgedKeys lists the folders whose records have been deleted and whose files have not yet been. A key is added in the
// transaction that deletes its record, so a purge that fails leaves every file in place.
var purgedKeys = store.Value[[]string]{Name: "recordings.purged"}

// A tombstone says for good that a recording was purged. A node that was away then knows to delete its copy.
type tombstone struct {
	ID  store.ID `json:"id"`
	Key string   `json:"key"`
}

var (
	tombstoneByKey = store.Index[tombstone]{Name: "recordings.tombstones.key", Key: func(t *tombstone) string { return t.Key }}
	tombstones     = store.Table[tombstone]{
		Name: "recordings.tombstones", ID: func(t *tombstone) *store.ID { return &t.ID }, ErrNotFound: recording.ErrNoRecording,
		Indexes: []store.Index[tombstone]{tombstoneByKey},
	}
)

func wasPurged(tx *store.Tx, key string) bool {
	_, err := tombstones.Find(tx, tombstoneByKey, key)
	return err == nil
}

// notePurged has the files of a recording deleted, wherever they are. Call it in the transaction that deletes the record.
func (s *Service) notePurged(tx *store.Tx, r *recording.Recording) error {
	keys, err := purgedKeys.Get(tx)
	if r.Kind == recording.KindVideo && s.Disk.Backing != (blob.Backing{}) {
		err = errors.Join(err, tombstones.Put(tx, &tombstone{Key: r.Key}))
	}
	return errors.Join(err, purgedKeys.Put(tx, append(keys, r.Key)))
}

// deletePurgedFiles deletes the files of purged recordings from the disk. That can take seconds, so it runs outside any
// transaction. A remote store is left to [Mover.FinishPurges], so that nobody waits for it.
func (s *Service) deletePurgedFiles() error {
	return finishPurges(s.DB, func(key string) (bool, error) { return s.Disk.Remote == nil, os.RemoveAll(s.Disk.Folder(key)) })
}

// FinishPurges deletes the files of purged recordings from the remote store. Each stays listed until that has succeeded.
func (m *Mover) FinishPurges(ctx context.Context, _ time.Time) error {
	return finishPurges(m.DB, func(key string) (bool, error) {
		if m.Disk.Remote == nil || m.Disk.Failing() {
			return false, nil
		}
		return true, errors.Join(os.RemoveAll(m.Disk.Folder(key)), blob.DeleteAll(ctx, m.Disk.Files().Remote, key))
	})
}

// finishPurges calls remove for each listed key, and takes those off the list of which nothing is left.
func finishPurges(db *store.DB, remove func(key string) (all bool, err error)) error {
	keys, err := store.Read(db, purgedKeys.Get)
	var deleted []string
	for _, key := range keys {
		all, failure := remove(key)
		if err = errors.Join(err, failure); all && failure == nil {
			deleted = append(deleted, key)
		}
	}
	if len(deleted) == 0 {
		return err
	}
	return errors.Join(err, db.Update(func(tx *store.Tx) error {
		keys, err := purgedKeys.Get(tx)
		return errors.Join(err, purgedKeys.Put(tx, slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(deleted, key) })))
	}))
}

// SweepStore deletes from the remote store what was uploaded too late: files of a recording that had just been purged, and
// the capture of one that had just been composed. It lists every recording, so call it seldom.
func (m *Mover) SweepStore(ctx context.Context, _ time.Time) error {
	if m.Disk.Remote == nil || m.Disk.Failing() {
		return nil
	}
	remote := m.Disk.Files().Remote
	files, err := remote.List(ctx, "")
	hasCapture := map[string]bool{}
	for _, file := range files {
		key, name, _ := strings.Cut(file.Name, "/")
		hasCapture[key] = hasCapture[key] || strings.HasPrefix(name, recording.CaptureName+"/")
	}
	var purged, composed []string
	err = errors.Join(err, m.DB.View(func(tx *store.Tx) error {
		for key, captured := range hasCapture {
			if r, err := recording.ByKey(tx, key); errors.Is(err, recording.ErrNoRecording) && wasPurged(tx, key) {
				purged = append(purged, key)
			} else if err == nil && captured && r.Status == recording.Ready {
				composed = append(composed, key)
			}
		}
		return nil
	}))
	for _, key := range purged {
		err = errors.Join(err, blob.DeleteAll(ctx, remote, key))
	}
	for _, key := range composed {
		err = errors.Join(err, dropStoredCapture(ctx, m.Disk, key))
	}
	return err
}
