package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"go.etcd.io/bbolt"
)

const (
	// rekeyPrefix starts the name of a file that [DB.Rekey] is still writing.
	rekeyPrefix = ".rekeying-"
	// rekeyBatch is how many bytes of records go into one transaction, which bounds the memory that is needed.
	rekeyBatch = 16 << 20
)

// Rekey encrypts every [Value] and the named tables with key, or decrypts them if key is nil. It closes the database,
// whether it succeeds or not.
//
// bbolt leaves old records in its free pages, so the records go into a new file that replaces the old one. The copies
// that migrations have left are treated in the same way. No file is replaced until all are written, and the database
// is the last, so an interrupted call can be repeated.
func (db *DB) Rekey(key *Key, tables []string) (err error) {
	database, folder := db.bolt.Path(), filepath.Dir(db.bolt.Path())
	var target *seal
	if key != nil {
		target = &seal{key, tables}
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	defer func() { err = errors.Join(err, removeUnfinished(folder)) }()
	if err := removeUnfinished(folder); err != nil {
		return err
	}
	copies, err := filesStartingWith(folder, FileName+".format-")
	if err != nil {
		return err
	}
	for _, path := range copies {
		if err := db.rewriteCopy(path, target); err != nil {
			return fmt.Errorf("%s, which an upgrade left, cannot be rewritten; delete it or move it away: %w", path, err)
		}
	}
	if err := db.rewrite(target); err != nil {
		return err
	}
	if runtime.GOOS == "windows" { // Windows cannot replace an open file. Elsewhere the lock is held to the end.
		if err := db.Close(); err != nil {
			return err
		}
	}
	for _, path := range append(copies, database) {
		if err := os.Rename(unfinished(path), path); err != nil {
			return err
		}
	}
	return syncFolder(folder)
}

func unfinished(path string) string {
	return filepath.Join(filepath.Dir(path), rekeyPrefix+filepath.Base(path))
}

func filesStartingWith(folder, prefix string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}

func removeUnfinished(folder string) error {
	paths, err := filesStartingWith(folder, rekeyPrefix)
	for _, path := range paths {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

// rewriteCopy rewrites a migration's copy. It has the database's key, or the new one after an interrupted call.
func (db *DB) rewriteCopy(path string, target *seal) error {
	copied, err := openFile(path, true)
	if err != nil {
		return err
	}
	err = copied.Unlock(nil)
	for _, candidate := range []*seal{db.seal, target} {
		if err != nil && candidate != nil {
			err = copied.Unlock(candidate.key)
		}
	}
	if err == nil {
		err = copied.rewrite(target)
	}
	return errors.Join(err, copied.Close())
}

// rewrite copies every record into a new file beside the database, under another seal.
func (db *DB) rewrite(target *seal) (err error) {
	defer recoverDamage(&err, debug.SetPanicOnFault(true))
	if _, err := os.Readlink(db.bolt.Path()); err == nil { // Replacing the link would leave the old file where it is.
		return fmt.Errorf("%s is a symbolic link; put the file itself in its place", db.bolt.Path())
	}
	path := unfinished(db.bolt.Path())
	fresh, err := openFile(path, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, fresh.Close()) }()
	fresh.bolt.NoSync = true // Nothing depends on the file until it is complete.
	err = db.bolt.View(func(tx *bbolt.Tx) error {
		return tx.ForEach(func(name []byte, bucket *bbolt.Bucket) error {
			if string(name) == sealBucket {
				return nil
			}
			return copyBucket(fresh.bolt, string(name), bucket, db.seal, target)
		})
	})
	if err != nil {
		return err
	}
	return errors.Join(fresh.bolt.Update(target.writeHeader), copyOwner(db.bolt.Path(), path), fresh.bolt.Sync())
}

func copyBucket(into *bbolt.DB, name string, source *bbolt.Bucket, from, to *seal) (err error) {
	cursor := source.Cursor()
	key, value := cursor.First()
	for more := true; more && err == nil; more = key != nil {
		err = into.Update(func(tx *bbolt.Tx) error {
			bucket, err := tx.CreateBucketIfNotExists([]byte(name))
			if err != nil {
				return err
			}
			bucket.FillPercent = 0.9 // The keys arrive in order, so pages need little room for inserts.
			for size := 0; key != nil && size < rekeyBatch; key, value = cursor.Next() {
				plain, err := from.unwrap(name, key, value)
				if err != nil {
					return fmt.Errorf("decrypting %s %x: %w", name, key, err)
				}
				if err := bucket.Put(key, to.wrap(name, key, plain)); err != nil {
					return err
				}
				size += len(key) + len(plain)
			}
			return bucket.SetSequence(source.Sequence())
		})
	}
	return err
}
