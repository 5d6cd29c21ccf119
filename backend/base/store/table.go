package store

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
)

// ID identifies a record in its table. IDs increase and are never reused. The zero ID means no record.
type ID uint64

const idSize = 8

func (id ID) String() string { return strconv.FormatUint(uint64(id), 10) }
func (id ID) key() []byte    { return binary.BigEndian.AppendUint64(nil, uint64(id)) }
func idAtEnd(key []byte) ID  { return ID(binary.BigEndian.Uint64(key[len(key)-idSize:])) }

// Table holds records of one type as JSON, and keeps their indexes up to date. Adding an index, a digest or Bloom
// filters to a table that already has records needs a [Migration].
type Table[T any] struct {
	Name          string
	ID            func(*T) *ID
	ErrNotFound   error // returned when a record does not exist
	Indexes       []Index[T]
	Digest        func(*T) Digest // needed for filtered pages
	BloomFiltered bool            // for a table that is too large to scan every digest; see bloom.go
	Ranked        bool            // a keyword search lists the best matches first, instead of the newest
}

// Get reads one record.
func (t *Table[T]) Get(tx *Tx, id ID) (*T, error) {
	key := id.key()
	raw := tx.get(t.Name, key)
	if raw == nil {
		return nil, t.ErrNotFound
	}
	record := new(T)
	if err := tx.decode(t.Name, key, raw, record); err != nil {
		return nil, fmt.Errorf("decoding %s %d: %w", t.Name, id, err)
	}
	return record, nil
}

// GetAll reads records in the order given.
func (t *Table[T]) GetAll(tx *Tx, ids []ID) ([]*T, error) {
	records := make([]*T, len(ids))
	for i, id := range ids {
		var err error
		if records[i], err = t.Get(tx, id); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// Find reads the record that has key in a unique index.
func (t *Table[T]) Find(tx *Tx, index Index[T], key string) (*T, error) {
	for id := range index.IDs(tx, key) {
		return t.Get(tx, id)
	}
	return nil, t.ErrNotFound
}

// Count is the number of records. It does not scan.
func (t *Table[T]) Count(tx *Tx) (int, error) { return t.counter().Get(tx) }

func (t *Table[T]) counter() Value[int] { return Value[int]{Name: t.Name + ".count"} }

// Put inserts or replaces records, and assigns an ID to each one that has none. No record may be passed twice. To
// store many records, pass them in one call, which takes linear time.
func (t *Table[T]) Put(tx *Tx, records ...*T) error {
	bucket, err := tx.writable(t.Name)
	if err != nil {
		return err
	}
	var changes batch
	added, ids := 0, make([]ID, len(records))
	for i, record := range records {
		id := t.ID(record)
		if *id == 0 {
			if *id, err = bucket.nextID(); err != nil {
				return err
			}
			added++
		} else if err := t.deleteDerived(tx, &changes, *id); err != nil {
			return err
		}
		ids[i] = *id
		key := id.key()
		raw, err := tx.encode(t.Name, key, record)
		if err != nil {
			return err
		}
		changes.puts = append(changes.puts, entry{bucket: t.Name, key: key, value: raw})
		changes.puts = append(changes.puts, t.derived(record)...)
	}
	return t.commit(tx, changes, ids, added)
}

// Rebuild stores every record again, for a [Migration] that adds an index, a digest or Bloom filters.
func (t *Table[T]) Rebuild(tx *Tx) error {
	records, err := t.GetAll(tx, t.all(tx))
	if err != nil {
		return err
	}
	return t.Put(tx, records...)
}

// all lists every record, newest first, whether or not it has a digest yet.
func (t *Table[T]) all(tx *Tx) (ids []ID) {
	for id := range tx.descending(t.Name, 0, math.MaxUint64) {
		ids = append(ids, id)
	}
	return ids
}

// Delete removes records. No ID may be passed twice.
func (t *Table[T]) Delete(tx *Tx, ids ...ID) error {
	var changes batch
	for _, id := range ids {
		if err := t.deleteDerived(tx, &changes, id); err != nil {
			return err
		}
		changes.deletes = append(changes.deletes, entry{bucket: t.Name, key: id.key()})
	}
	return t.commit(tx, changes, ids, -len(ids))
}

// derived returns a record's index entries and its digest entry.
func (t *Table[T]) derived(record *T) []entry {
	id := *t.ID(record)
	var entries []entry
	for _, index := range t.Indexes {
		for _, key := range index.keys(record) {
			entries = append(entries, entry{bucket: index.Name, key: indexKey(key, id), errDuplicate: index.ErrDuplicate})
		}
	}
	if t.Digest != nil {
		entries = append(entries, entry{bucket: t.digestBucket(), key: id.key(), value: t.Digest(record).encode()})
	}
	return entries
}

// deleteDerived adds to changes the deletion of the stored record's index and digest entries.
func (t *Table[T]) deleteDerived(tx *Tx, changes *batch, id ID) error {
	old, err := t.Get(tx, id)
	if err != nil {
		return err
	}
	changes.deletes = append(changes.deletes, t.derived(old)...)
	return nil
}

// commit applies changes, and updates the Bloom filters of ids and the table's count.
func (t *Table[T]) commit(tx *Tx, changes batch, ids []ID, added int) error {
	if err := changes.apply(tx); err != nil {
		return err
	}
	if err := t.rebuildBloomBlocks(tx, ids); err != nil || added == 0 {
		return err
	}
	count, err := t.Count(tx)
	if err != nil {
		return err
	}
	return t.counter().Put(tx, count+added)
}
