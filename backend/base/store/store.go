// Package store owns the database: one bbolt file with a format version, and typed tables over its buckets.
//
// A [Table] holds records as JSON, and keeps their [Index] entries and search [Digest] up to date. A [Value] is a
// single record. Every write goes through [DB.Update]. The package knows no record type of its own, and imports only
// other base packages. A database may be sealed, which encrypts its secrets with a [Key]; see seal.go. In a cluster, every
// node has a replica of it; see replica.go.
package store

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// FileName is the database's name inside the data folder.
const FileName = "meetclub.db"

// lockTimeout is how long Open waits for the file lock. It is just long enough for a restart in which the old
// process is still exiting.
const lockTimeout = time.Second

const (
	// mapSize is the initial size of bbolt's memory map, which costs address space and not memory. Remapping waits
	// for every open read, so until the file outgrows this size, a long read such as a backup never blocks a write.
	mapSize = min(16<<30, math.MaxInt/4)
	// growthStep is how many bytes the file grows by at a time.
	growthStep = 1 << 20
)

// Errors from opening a data folder.
var (
	ErrInUse       = errors.New("another MeetClub process is using it")
	ErrDamaged     = errors.New("its database is damaged; restore a backup")
	ErrNewerFormat = errors.New("a newer MeetClub wrote it; upgrade this program")
)

// A Migration takes the database from one format to the next.
type Migration func(*Tx) error

// DB is an open database.
type DB struct {
	bolt     *bbolt.DB
	seal     *seal // nil unless the secrets are encrypted
	diskFull atomic.Bool
	deferred deferredUpdates
	leader   *leader // nil unless writes go through a cluster
}

// Tx is a transaction. Records read through it are copies, and stay valid after it ends.
type Tx struct {
	bolt    *bbolt.Tx
	seal    *seal
	journal *journal // nil unless the writes are being recorded for a cluster
}

const formatName = "format"

var format = Value[int]{Name: formatName}

// Open opens or creates the database in folder, and brings it to the current format. Formats are numbered from 1,
// and migrations[i] upgrades format i+1 to i+2. All pending migrations run in one transaction.
func Open(folder string, migrations []Migration) (*DB, error) {
	return OpenWithKey(folder, migrations, nil)
}

// OpenWithKey is [Open] for a database that may be sealed. With a missing or wrong key, it writes nothing.
func OpenWithKey(folder string, migrations []Migration, key *Key) (*DB, error) {
	db, err := open(folder, migrations, key)
	if err != nil {
		return nil, fmt.Errorf("data folder %s: %w", folder, err)
	}
	return db, nil
}

func open(folder string, migrations []Migration, key *Key) (_ *DB, err error) {
	defer recoverDamage(&err, debug.SetPanicOnFault(true))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	db, err := openFile(filepath.Join(folder, FileName), false)
	if err != nil {
		return nil, err
	}
	if err = db.Unlock(key); err == nil {
		err = db.Upgrade(migrations)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// recoverDamage must be deferred, and turns a panic into [ErrDamaged]. On a corrupt page bbolt either panics or
// reads outside the mapped file, which [debug.SetPanicOnFault] turns into a panic. faultsPanicked is the earlier
// value of that setting, which is restored here.
func recoverDamage(err *error, faultsPanicked bool) {
	debug.SetPanicOnFault(faultsPanicked)
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w (%v)", ErrDamaged, cause)
	}
}

func openFile(path string, readOnly bool) (_ *DB, err error) {
	defer recoverDamage(&err, debug.SetPanicOnFault(true))
	options := &bbolt.Options{Timeout: lockTimeout, FreelistType: bbolt.FreelistMapType, ReadOnly: readOnly, PreLoadFreelist: true}
	if runtime.GOOS != "windows" { // Windows would grow the file to the size of the map.
		options.InitialMmapSize = mapSize
	}
	before, _ := os.Stat(path) // It is nil for a new database.
	bolt, err := bbolt.Open(path, 0o600, options)
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, ErrInUse
	} else if err != nil {
		return nil, err
	}
	if after, err := os.Stat(path); before != nil && err == nil && !os.SameFile(before, after) {
		// [DB.Rekey] replaced the file during the wait for its lock, so this one may be the old one.
		return nil, errors.Join(ErrInUse, bolt.Close())
	}
	bolt.AllocSize = growthStep
	return &DB{bolt: bolt}, nil
}

// OpenReadOnly opens a database of any format without migrating it. It fails with [ErrInUse] if a server has it
// open. A sealed database can be copied and verified as it is, and its records can be read after [DB.Unlock].
func OpenReadOnly(folder string) (*DB, error) { return openFile(filepath.Join(folder, FileName), true) }

// CheckFormat returns [ErrNewerFormat] if the migrations do not reach the database's format. It needs no key.
func (db *DB) CheckFormat(migrations []Migration) error {
	found, err := Read(db, format.Get)
	if err == nil && found > len(migrations)+1 {
		return ErrNewerFormat
	}
	return err
}

// Upgrade runs the pending migrations. It first copies the file to meetclub.db.format-N, so that an administrator
// can go back to the previous release.
func (db *DB) Upgrade(migrations []Migration) error {
	var found int
	err := db.View(func(tx *Tx) (err error) {
		found, err = format.Get(tx)
		if err != nil || found == 0 || found > len(migrations) {
			return err
		}
		copied, err := os.OpenFile(fmt.Sprintf("%s.format-%d", db.bolt.Path(), found), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err == nil {
			_, err = tx.bolt.WriteTo(copied)
			err = errors.Join(err, copied.Sync(), copied.Close())
		}
		if err != nil {
			return fmt.Errorf("copying the database before migrating it: %w", err)
		}
		return nil
	})
	// A database of the current format needs no write, so the server also starts on a full disk.
	if err != nil || found == len(migrations)+1 {
		return err
	}
	return db.Update(func(tx *Tx) error { return migrate(tx, migrations) })
}

// Verify reads every page that holds records, and returns [ErrDamaged] if one is corrupt.
func (db *DB) Verify() (err error) {
	defer recoverDamage(&err, debug.SetPanicOnFault(true))
	return db.bolt.View(func(tx *bbolt.Tx) error {
		return tx.ForEach(func(_ []byte, bucket *bbolt.Bucket) error {
			return bucket.ForEach(func(_, _ []byte) error { return nil })
		})
	})
}

// Snapshot writes a consistent copy of the database without blocking writes. It calls open with the size of the copy
// in bytes, and writes to the writer that open returns.
func (db *DB) Snapshot(open func(size int64) (io.Writer, error)) error {
	// Verify first, so that a damaged copy never replaces a good backup.
	if err := db.Verify(); err != nil {
		return err
	}
	return db.bolt.View(func(tx *bbolt.Tx) error {
		w, err := open(tx.Size())
		if err == nil {
			_, err = tx.WriteTo(w)
		}
		return err
	})
}

func migrate(tx *Tx, migrations []Migration) error {
	current := len(migrations) + 1
	found, err := format.Get(tx)
	if err != nil {
		return err
	}
	if found > current {
		return fmt.Errorf("format %d is past %d: %w", found, current, ErrNewerFormat)
	}
	for ; found > 0 && found < current; found++ {
		if err := migrations[found-1](tx); err != nil {
			return fmt.Errorf("migrating format %d: %w", found, err)
		}
	}
	return format.Put(tx, current)
}

// Close waits for open transactions and releases the folder.
func (db *DB) Close() error { return db.bolt.Close() }

// View runs fn in a read-only transaction.
func (db *DB) View(fn func(*Tx) error) error {
	return db.bolt.View(func(tx *bbolt.Tx) error { return fn(&Tx{bolt: tx, seal: db.seal}) })
}

// Update runs fn in a write transaction. When it returns nil, the changes are on disk. On a full disk it returns
// [fault.ErrNoSpace], and nothing has changed.
func (db *DB) Update(fn func(*Tx) error) error {
	if db.leader != nil {
		return db.propose(fn)
	}
	var fnErr error
	err := db.bolt.Update(func(tx *bbolt.Tx) error {
		fnErr = fn(&Tx{bolt: tx, seal: db.seal})
		return fnErr
	})
	if fnErr != nil {
		return fnErr
	}
	return db.commitError(err)
}

// Read is [DB.View] with a result.
func Read[T any](db *DB, fn func(*Tx) (T, error)) (result T, err error) {
	err = db.View(func(tx *Tx) error {
		result, err = fn(tx)
		return err
	})
	return result, err
}

// Write is [DB.Update] with a result.
func Write[T any](db *DB, fn func(*Tx) (T, error)) (result T, err error) {
	err = db.Update(func(tx *Tx) error {
		result, err = fn(tx)
		return err
	})
	return result, err
}

// A bucket is created by its first write. Until then it reads as empty.

func (tx *Tx) get(bucket string, key []byte) []byte {
	if b := tx.bolt.Bucket([]byte(bucket)); b != nil {
		return b.Get(key)
	}
	return nil
}

func (tx *Tx) cursor(bucket string) (*bbolt.Cursor, bool) {
	if b := tx.bolt.Bucket([]byte(bucket)); b != nil {
		return b.Cursor(), true
	}
	return nil, false
}
