package store

import (
	"bytes"
	"iter"
)

// Index finds a table's records by a key that is derived from them.
type Index[T any] struct {
	Name  string          // its bucket
	Key   func(*T) string // "" leaves the record out
	Taken error           // if set, keys are unique, and this is the refusal
}

// An entry is the key, a zero byte and the record's ID, with no value.
func indexKey(key string, id ID) []byte { return append([]byte(key+"\x00"), id.key()...) }

// IDs yields the records that have key, oldest first. Do not write while ranging.
func (x Index[T]) IDs(tx *Tx, key string) iter.Seq[ID] {
	return x.Between(tx, key+"\x00", key+"\x01")
}

// Between yields the records with from ≤ key < to, in key order. Do not write while ranging.
func (x Index[T]) Between(tx *Tx, from, to string) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		cursor, ok := tx.cursor(x.Name)
		if !ok {
			return
		}
		end := []byte(to)
		for k, _ := cursor.Seek([]byte(from)); k != nil && bytes.Compare(k, end) < 0; k, _ = cursor.Next() {
			if !yield(idAtEnd(k)) {
				return
			}
		}
	}
}

// Has reports whether any record has key.
func (x Index[T]) Has(tx *Tx, key string) bool {
	for range x.IDs(tx, key) {
		return true
	}
	return false
}
