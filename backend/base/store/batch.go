package store

import (
	"bytes"
	"cmp"
	"slices"
)

// An entry is one key of one bucket that a batch writes or deletes.
type entry struct {
	bucket       string
	key, value   []byte
	errDuplicate error // set if the entry belongs to a unique index
}

// A batch collects writes and applies them in key order. bbolt splits pages only on commit, so unsorted inserts in
// one transaction would take quadratic time.
type batch struct{ deletes, puts []entry }

func (b batch) apply(tx *Tx) error {
	for _, e := range b.deletes {
		bucket, err := tx.writable(e.bucket)
		if err != nil {
			return err
		}
		if err := bucket.delete(e.key); err != nil {
			return err
		}
	}
	slices.SortFunc(b.puts, func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.bucket, y.bucket), bytes.Compare(x.key, y.key))
	})
	for _, e := range b.puts {
		bucket, err := tx.writable(e.bucket)
		if err != nil {
			return err
		}
		if e.errDuplicate != nil {
			prefix := e.key[:len(e.key)-idSize]
			if next, _ := bucket.bolt.Cursor().Seek(prefix); bytes.HasPrefix(next, prefix) {
				return e.errDuplicate
			}
		}
		if err := bucket.put(e.key, e.value); err != nil {
			return err
		}
	}
	return nil
}
