package store

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"go.etcd.io/bbolt"
)

// In a cluster, every node has a replica of the database. The leader runs a write transaction on its own replica only to
// record the writes, and rolls it back. The cluster's log then brings that journal to every replica, the leader's included.

const replicaBucket, positionKey = "replica", "position"

// A Position says how far a replica has come in a cluster's log. It is stored in the same transaction as each change.
type Position struct {
	Cluster string `json:"cluster"` // a random name that the cluster got when it was founded
	Applied uint64 `json:"applied"` // the index of the last change
}

// OpenReplica opens a node's database without migrating it. Only the leader does that, through [DB.Replicated].
func OpenReplica(folder string, key *Key) (*DB, error) {
	db, err := openFile(filepath.Join(folder, FileName), false)
	if err != nil {
		return nil, err
	}
	if err := db.Unlock(key); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// InstallReplica moves a copy of the leader's database into a folder, in place of the one that is there. That one must be closed.
func InstallReplica(folder, file string) error {
	if err := os.Rename(file, filepath.Join(folder, FileName)); err != nil {
		return err
	}
	return syncFolder(folder)
}

// Position returns the zero value for a database that has never been in a cluster.
func (db *DB) Position() (Position, error) { return Read(db, (*Tx).position) }

// SetPosition makes the database the first replica of a cluster.
func (db *DB) SetPosition(p Position) error {
	return db.commitError(db.bolt.Update(p.store))
}

func (tx *Tx) position() (p Position, err error) {
	if stored := tx.get(replicaBucket, []byte(positionKey)); stored != nil {
		err = json.Unmarshal(stored, &p)
	}
	return p, err
}

func (p Position) store(tx *bbolt.Tx) error {
	stored, encodeErr := json.Marshal(p)
	bucket, err := tx.CreateBucketIfNotExists([]byte(replicaBucket))
	if err := errors.Join(encodeErr, err); err != nil {
		return err
	}
	return bucket.Put([]byte(positionKey), stored)
}

// Replay applies the changes at an index of the cluster's log, unless the replica has them already. It must not be
// called concurrently.
func (db *DB) Replay(index uint64, changes []byte) error {
	p, err := db.Position()
	if err != nil || index <= p.Applied {
		return err
	}
	p.Applied = index
	return db.commitError(db.bolt.Update(func(tx *bbolt.Tx) error { return errors.Join(journal(changes).replay(tx), p.store(tx)) }))
}

type leader struct {
	mu     sync.Mutex // Each transaction must see the one before it, so they go through the cluster one at a time.
	commit func(changes []byte) error
}

// Replicated returns a view of the database whose writes go to commit, and not into the file. When commit returns nil,
// it must have had them replayed on db. Close db, and not the view.
func (db *DB) Replicated(commit func(changes []byte) error) *DB {
	return &DB{bolt: db.bolt, seal: db.seal, leader: &leader{commit: commit}}
}

func (db *DB) propose(fn func(*Tx) error) error {
	db.leader.mu.Lock()
	defer db.leader.mu.Unlock()
	changes, err := db.rehearse(fn)
	if err != nil || len(changes) == 0 {
		return err
	}
	return db.leader.commit(changes)
}

// rehearse returns the writes that fn makes, and undoes them.
func (db *DB) rehearse(fn func(*Tx) error) (changes journal, err error) {
	tx, err := db.bolt.Begin(true)
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // It fails only for a transaction that is already closed.
	err = fn(&Tx{bolt: tx, seal: db.seal, journal: &changes})
	return changes, err
}
