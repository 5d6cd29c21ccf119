package cluster

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/hashicorp/raft"

	"meetclub/backend/base/store"
)

// No copy of the database is kept as a snapshot. Taking one only notes how far the log may be cut, and sending one streams
// the live file. That may be newer than the note says, which is harmless, because a replica skips the changes that it has.

// These are the IDs of the snapshot to send, and of the one that has just been received and needs no reading.
const liveSnapshot, installedSnapshot = "live", "installed"

// List implements [raft.SnapshotStore].
func (r *replica) List() ([]*raft.SnapshotMeta, error) {
	meta, err := r.log.snapshot()
	if meta == nil {
		return nil, err
	}
	meta.ID = liveSnapshot
	return []*raft.SnapshotMeta{meta}, nil
}

// Open implements [raft.SnapshotStore].
func (r *replica) Open(id string) (*raft.SnapshotMeta, io.ReadCloser, error) {
	meta, err := r.log.snapshot()
	if err != nil || id == installedSnapshot {
		return meta, http.NoBody, err
	}
	db := r.db.Load()
	if db == nil {
		return nil, nil, errors.New("the database is being replaced")
	}
	reader, writer := io.Pipe()
	began := make(chan error, 2)
	go func() { // It ends when Raft closes the reader, at the latest.
		err := db.Snapshot(func(size int64) (io.Writer, error) {
			meta.Size = size
			began <- nil
			return writer, nil
		})
		began <- err
		writer.CloseWithError(err)
	}()
	return meta, reader, <-began
}

// Create implements [raft.SnapshotStore].
func (r *replica) Create(version raft.SnapshotVersion, index, term uint64, members raft.Configuration, membersIndex uint64, _ raft.Transport) (raft.SnapshotSink, error) {
	return &sink{replica: r, meta: raft.SnapshotMeta{Version: version, Index: index, Term: term, Configuration: members, ConfigurationIndex: membersIndex}}, nil
}

// A sink receives the leader's database. For a snapshot of this node's own, nothing is written to it.
type sink struct {
	replica *replica
	meta    raft.SnapshotMeta
	file    *os.File
}

func (*sink) ID() string { return installedSnapshot }

func (s *sink) Write(p []byte) (_ int, err error) {
	if s.file == nil {
		if s.file, err = os.OpenFile(filepath.Join(s.replica.folder, Folder, "incoming.db"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
			return 0, err
		}
	}
	return s.file.Write(p)
}

func (s *sink) Cancel() error {
	if s.file == nil {
		return nil
	}
	return errors.Join(s.file.Close(), os.Remove(s.file.Name()))
}

// Close stores the note last, so that it never promises more than the database holds.
func (s *sink) Close() error {
	r := s.replica
	if s.file != nil {
		if err := errors.Join(s.file.Sync(), s.file.Close()); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.file != nil {
		if err := r.check(r.install(s.file.Name())); err != nil {
			return err
		}
	}
	if noted, err := r.log.snapshot(); err != nil || noted != nil && noted.Index > s.meta.Index {
		return err
	}
	return r.log.setSnapshot(s.meta)
}

func (r *replica) install(file string) error {
	if err := r.close(); err != nil {
		return err
	}
	if err := store.InstallReplica(r.folder, file); err != nil {
		return err
	}
	return r.reopen()
}
