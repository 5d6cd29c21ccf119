package cluster

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/raft"

	"meetclub/backend/base/store"
)

// An entry of the log is one part of a transaction's changes. It starts with the term in which the leader computed them
// (8 bytes), and one byte of flags. Parts keep a large import from filling one call that no follower could answer in time.
const (
	headerSize = 9
	partSize   = 256 << 10

	firstPart, lastPart = 1, 2
)

func entriesOf(term uint64, changes []byte) (entries [][]byte) {
	for part := range slices.Chunk(changes, partSize) {
		entries = append(entries, append(append(binary.BigEndian.AppendUint64(nil, term), 0), part...))
	}
	entries[0][headerSize-1] |= firstPart
	entries[len(entries)-1][headerSize-1] |= lastPart
	return entries
}

// replica is this node's database as Raft sees it: both its state machine and, in snapshot.go, its store of snapshots.
type replica struct {
	folder string
	key    *store.Key
	log    *raftLog
	fail   func(error)
	db     atomic.Pointer[store.DB]

	mu      sync.Mutex
	pending []byte // the parts of a transaction whose last part is yet to come
	broken  error  // After one change has failed, no later one may be applied.
}

// reopen opens the database, if the node has one yet.
func (r *replica) reopen() error {
	if !hasDatabase(r.folder) {
		if meta, err := r.log.snapshot(); meta == nil {
			return err
		}
		return fmt.Errorf("data folder %s: its database is missing; empty the folder, and the node will join as a new one", r.folder)
	}
	db, err := store.OpenReplica(r.folder, r.key)
	if err != nil {
		return fmt.Errorf("data folder %s: %w", r.folder, err)
	}
	if r.key != nil && !db.Sealed() {
		return errors.Join(errors.New("--secret-key: this cluster was founded without one, and cannot be given one while it runs"), db.Close())
	}
	r.db.Store(db)
	return nil
}

func hasDatabase(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, store.FileName))
	return err == nil
}

func (r *replica) close() error {
	if db := r.db.Swap(nil); db != nil {
		return db.Close()
	}
	return nil
}

// Apply implements [raft.FSM]. Its result is an error or nil.
func (r *replica) Apply(entry *raft.Log) any {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.broken != nil {
		return r.broken
	}
	term, flags := binary.BigEndian.Uint64(entry.Data), entry.Data[headerSize-1]
	if term != entry.Term { // Another leader may have changed what these changes were computed from.
		return raft.ErrLeadershipLost
	}
	if flags&firstPart != 0 {
		r.pending = nil
	}
	if r.pending = append(r.pending, entry.Data[headerSize:]...); flags&lastPart == 0 {
		return nil
	}
	err := r.db.Load().Replay(entry.Index, r.pending)
	r.pending = nil
	return r.check(err)
}

// check stops the node if its database could not be changed. Its next start tries the same change again.
func (r *replica) check(err error) error {
	if err != nil {
		r.broken = fmt.Errorf("this node cannot store the cluster's changes: %w", err)
		r.fail(r.broken)
	}
	return r.broken
}

// Snapshot implements [raft.FSM]. Everything that was applied is on disk already, so there is nothing to write.
func (r *replica) Snapshot() (raft.FSMSnapshot, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pending != nil { // The log must keep these parts. Raft tries again later.
		return nil, errors.New("a transaction has arrived only in part")
	}
	return nothingToWrite{}, r.broken
}

// Restore implements [raft.FSM]. The leader's database was installed when its last byte arrived.
func (r *replica) Restore(io.ReadCloser) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending = nil
	return r.broken
}

type nothingToWrite struct{}

func (nothingToWrite) Persist(raft.SnapshotSink) error { return nil }
func (nothingToWrite) Release()                        {}
