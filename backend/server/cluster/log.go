package cluster

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/raft"
	raftboltdb "github.com/hashicorp/raft-boltdb/v2"
	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"meetclub/backend/base/store"
)

// Folder is the name, inside the data folder, of the folder that makes it a node's.
const Folder = "cluster"

// The keys of our own values, beside Raft's term and vote.
var idKey, snapshotKey = []byte("MeetClubNode"), []byte("MeetClubSnapshot")

// raftLog is the file in which Raft keeps its log and its vote.
type raftLog struct {
	*raftboltdb.BoltStore
	// id names this node. It is random, and is lost together with the log. A machine that comes back with an empty disk is
	// therefore a new node, and cannot break a promise that the old one made.
	id string
}

// IsNode reports whether a data folder belongs to a cluster. Nothing but its node may then write to it.
func IsNode(data string) bool {
	_, err := os.Stat(filepath.Join(data, Folder))
	return err == nil
}

func openLog(data string) (*raftLog, error) {
	if err := os.MkdirAll(filepath.Join(data, Folder), 0o700); err != nil {
		return nil, err
	}
	bolt, err := raftboltdb.New(raftboltdb.Options{
		Path:        filepath.Join(data, Folder, "raft.db"),
		BoltOptions: &bbolt.Options{Timeout: time.Second, NoFreelistSync: true, FreelistType: bbolt.FreelistMapType},
	})
	if errors.Is(err, bolterrors.ErrTimeout) {
		err = store.ErrInUse
	}
	if err != nil {
		return nil, fmt.Errorf("data folder %s: %w", data, err)
	}
	id, err := bolt.Get(idKey)
	if errors.Is(err, raftboltdb.ErrKeyNotFound) {
		id = []byte(strings.ToLower(rand.Text()))
		err = bolt.Set(idKey, id)
	}
	if err != nil {
		return nil, errors.Join(err, bolt.Close())
	}
	return &raftLog{bolt, string(id)}, nil
}

// snapshot returns the point of the log up to which the database is known to be complete, or nil on a new node.
func (l *raftLog) snapshot() (meta *raft.SnapshotMeta, err error) {
	stored, err := l.Get(snapshotKey)
	if errors.Is(err, raftboltdb.ErrKeyNotFound) {
		return nil, nil
	} else if err == nil {
		err = json.Unmarshal(stored, &meta)
	}
	return meta, err
}

func (l *raftLog) setSnapshot(meta raft.SnapshotMeta) error {
	stored, err := json.Marshal(meta)
	if err != nil {
		return err
	}
	return l.Set(snapshotKey, stored)
}

// Leave turns the data folder of a stopped node into that of a single server. The node's log may hold changes that the
// cluster has acknowledged and that its database lacks, so those are applied first.
func Leave(data string, key *store.Key) error {
	if !IsNode(data) {
		return fmt.Errorf("%s does not belong to a cluster", data)
	}
	log, err := openLog(data)
	if err != nil {
		return err
	}
	r := &replica{folder: data, key: key, log: log, fail: func(error) {}}
	if err := errors.Join(r.catchUp(), r.close(), log.Close()); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(data, Folder))
}

// catchUp applies the whole log, whether or not this node has heard that an entry is committed.
func (r *replica) catchUp() error {
	from, err := r.log.snapshot()
	if from == nil {
		return err
	}
	last, lastErr := r.log.LastIndex()
	if err := errors.Join(lastErr, r.reopen()); err != nil {
		return err
	}
	for index := from.Index + 1; index <= last && r.broken == nil; index++ {
		var entry raft.Log
		if err := r.log.GetLog(index, &entry); err != nil {
			return err
		}
		if entry.Type == raft.LogCommand && entry.Term >= from.Term { // An older one was overruled by the snapshot.
			r.Apply(&entry)
		}
	}
	return r.broken
}
