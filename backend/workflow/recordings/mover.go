package recordings

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/store"
	"meetclub/backend/media/capture"
	"meetclub/backend/model/recording"
)

// parallelUploads is how many running recordings upload at once.
const parallelUploads = 8

// A Mover brings this machine's disk into line with the database: it uploads what the remote store lacks, and deletes what
// is stale. It deletes nothing that the database does not know, since that database may have come from an older backup.
//
// Every step can be repeated, and can run beside another Mover on the same disk. The methods are safe for concurrent use.
type Mover struct {
	DB   *store.DB
	Disk recording.Disk

	replicas sync.Map // maps the key of a recording to its [capture.Replica], which remembers what has been uploaded
}

// UploadRunning uploads what the running recordings have captured since the last call. In a cluster, it notes in the
// database how much it could not upload, so only the leader may call it.
func (m *Mover) UploadRunning(ctx context.Context, _ time.Time) error {
	running, err := store.Read(m.DB, func(tx *store.Tx) ([]*recording.Recording, error) {
		return recording.WithStatus(tx, recording.Running)
	})
	var uploads errgroup.Group
	uploads.SetLimit(parallelUploads)
	for _, r := range running {
		uploads.Go(func() (err error) {
			if m.Disk.Remote != nil {
				if err = m.uploadCapture(ctx, r.Key); err == nil {
					return nil
				}
			}
			if errors.Is(err, blob.ErrUnavailable) { // The store's own job reports that.
				err = nil
			}
			return errors.Join(err, m.noteLengths(r))
		})
	}
	return errors.Join(err, uploads.Wait())
}

func (m *Mover) uploadCapture(ctx context.Context, key string) error {
	replica, _ := m.replicas.LoadOrStore(key, m.Disk.Replica(key))
	return replica.(*capture.Replica).Upload(ctx)
}

// noteLengths tells the other nodes how much of a capture is on this one.
func (m *Mover) noteLengths(r *recording.Recording) error {
	if !m.Disk.Clustered {
		return nil
	}
	lengths := make([]time.Duration, len(r.Segments))
	for i, noted := range r.Segments {
		lengths[i] = max(noted, capture.Length(m.Disk.CaptureFolder(r.Key), i+1))
	}
	if slices.Equal(lengths, r.Segments) {
		return nil
	}
	return ignoreNotFound(m.DB.Update(func(tx *store.Tx) error {
		r, err := recording.Recordings.Get(tx, r.ID)
		if err != nil {
			return err
		}
		copy(r.Segments, lengths)
		return recording.Recordings.Put(tx, r)
	}))
}

// A localFolder is a folder on this machine's disk, with what the database says about it.
type localFolder struct {
	key       string
	recording *recording.Recording // nil if there is no record
	purged    bool
}

func (m *Mover) localFolders() (folders []localFolder, err error) {
	entries, _ := os.ReadDir(m.Disk.Root) // The folder does not exist until the first recording.
	err = m.DB.View(func(tx *store.Tx) error {
		for _, entry := range entries {
			r, err := recording.ByKey(tx, entry.Name())
			if ignoreNotFound(err) != nil {
				return err
			}
			if entry.Name() != transcribingFolder {
				folders = append(folders, localFolder{entry.Name(), r, r == nil && wasPurged(tx, entry.Name())})
			}
		}
		return nil
	})
	return folders, err
}

// Sweep deals with every recording on the disk. It only reads the database, so a follower may call it: a record that is
// out of date makes it keep more, and never less. Recordings from before there was a remote store stay where they are.
func (m *Mover) Sweep(ctx context.Context, _ time.Time) error {
	folders, err := m.localFolders()
	capturing := map[any]bool{}
	for _, folder := range folders {
		r := folder.recording
		capturing[folder.key] = r != nil && r.Status != recording.Ready
		upload := m.Disk.Remote != nil && !m.Disk.Failing() && r != nil && (r.ToStore || r.Status != recording.Ready)
		err = errors.Join(err, m.settle(ctx, folder, upload))
	}
	for key := range m.replicas.Range {
		if !capturing[key] {
			m.replicas.Delete(key)
		}
	}
	return err
}

// settle deletes what is stale in one folder. If upload is set, it also moves a composed recording to the remote store, or
// copies the capture of any other.
func (m *Mover) settle(ctx context.Context, folder localFolder, upload bool) (err error) {
	defer func() {
		if errors.Is(err, fs.ErrNotExist) { // It was composed, purged or moved meanwhile.
			err = nil
		}
	}()
	r := folder.recording
	switch {
	case folder.purged:
		return os.RemoveAll(m.Disk.Folder(folder.key))
	case r == nil, r.Status != recording.Ready && !upload:
		return nil
	case r.Status != recording.Ready:
		return m.uploadCapture(ctx, r.Key)
	}
	if err := dropCapture(m.Disk, r); err != nil || !upload {
		return err
	}
	if err := uploadParts(ctx, m.Disk, r.Key); err != nil {
		return err
	}
	if err := dropStoredCapture(ctx, m.Disk, r.Key); err != nil {
		return err
	}
	return os.RemoveAll(m.Disk.Folder(r.Key))
}

// Outcome is what [Mover.MoveAll] did with one folder.
type Outcome int

// The outcomes.
const (
	Moved   Outcome = iota // It is in the store, and no longer on the disk.
	Copied                 // It has not been composed, so it also stays on the disk.
	Deleted                // It had been purged.
	Unknown                // The database does not know it, so it was left alone.
)

// MoveProgress reports one folder, and how far the whole move has come with it.
type MoveProgress struct {
	Key             string
	Outcome         Outcome
	Done, Of        int
	Bytes, AllBytes int64
}

// MoveAll is [Mover.Sweep] for recordings of any age. It stops at the first error.
func (m *Mover) MoveAll(ctx context.Context, report func(MoveProgress)) error {
	folders, err := m.localFolders()
	progress, sizes := MoveProgress{Of: len(folders)}, map[string]int64{}
	for _, folder := range folders {
		sizes[folder.key] = recording.SizeOf(m.Disk.Folder(folder.key))
		progress.AllBytes += sizes[folder.key]
	}
	for _, folder := range folders {
		if err := m.settle(ctx, folder, true); err != nil {
			return err
		}
		switch r := folder.recording; {
		case folder.purged:
			progress.Outcome = Deleted
		case r == nil:
			progress.Outcome = Unknown
		case r.Status != recording.Ready:
			progress.Outcome = Copied
		default:
			progress.Outcome = Moved
		}
		progress.Key, progress.Done, progress.Bytes = folder.key, progress.Done+1, progress.Bytes+sizes[folder.key]
		report(progress)
	}
	return err
}
