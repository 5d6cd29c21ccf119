package store

import (
	"iter"
	"slices"
	"sort"
	"time"
)

// CountLimit is the number of matches at which a filtered page stops counting, which bounds the cost of a request.
const CountLimit = 10_000

// Window is the part of a list to read.
type Window struct{ Offset, Limit int }

// Page holds the records in a [Window], and the length of the whole list.
type Page[T any] struct {
	Records []*T
	Total   int
	Capped  bool // counting stopped at Total, and there are more
}

// Select yields the IDs of the records that match filter, newest first. Do not write during the iteration.
func (t *Table[T]) Select(tx *Tx, filter Filter) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		t.matching(tx, filter)(func(id ID, _ []byte) bool { return yield(id) })
	}
}

// matching is [Table.Select] with each record's digest.
func (t *Table[T]) matching(tx *Tx, filter Filter) iter.Seq2[ID, []byte] {
	matches, bucket := filter.matcher(), t.Name
	if t.Digest != nil {
		bucket = t.digestBucket()
	}
	entries := tx.descending(bucket, filter.From, filter.before())
	if ids := t.candidates(tx, filter); ids != nil {
		entries = tx.entriesFor(bucket, ids)
	}
	return func(yield func(ID, []byte) bool) {
		for id, digest := range entries {
			if id >= filter.From && id < filter.before() && (matches == nil || matches(digest)) && !yield(id, digest) {
				return
			}
		}
	}
}

// entriesFor yields a bucket's entries for the given IDs, which must be in descending order.
func (tx *Tx) entriesFor(bucket string, ids iter.Seq[ID]) iter.Seq2[ID, []byte] {
	const near = 24 // Stepping the cursor up to this many times is cheaper than a seek.
	return func(yield func(ID, []byte) bool) {
		cursor, ok := tx.cursor(bucket)
		if !ok {
			return
		}
		var k, value []byte
		for id := range ids {
			if k == nil || idAtEnd(k) > id+near {
				k, value = cursor.Seek(id.key())
			}
			for k != nil && idAtEnd(k) > id {
				k, value = cursor.Prev()
			}
			if k != nil && idAtEnd(k) == id && !yield(id, value) {
				return
			}
		}
	}
}

// descending yields the entries with IDs in [from, before), highest first. The bucket's keys must be IDs.
func (tx *Tx) descending(bucket string, from, before ID) iter.Seq2[ID, []byte] {
	return func(yield func(ID, []byte) bool) {
		cursor, ok := tx.cursor(bucket)
		if !ok {
			return
		}
		var k, value []byte
		if past, _ := cursor.Seek(before.key()); past == nil {
			k, value = cursor.Last()
		} else {
			k, value = cursor.Prev()
		}
		for k != nil && idAtEnd(k) >= from && yield(idAtEnd(k), value) {
			k, value = cursor.Prev()
		}
	}
}

// Page reads a window of [Table.Select], or of [Table.SelectRanked] when a ranked table is searched.
func (t *Table[T]) Page(tx *Tx, filter Filter, window Window) (page Page[T], err error) {
	if t.Ranked && len(filter.words()) > 0 {
		ids := t.SelectRanked(tx, filter)
		page.Total = len(ids)
		page.Records, err = t.GetAll(tx, ids[min(window.Offset, len(ids)):min(window.Offset+window.Limit, len(ids))])
		return page, err
	}
	filtered := filter.matcher() != nil || filter.Among != nil || filter.From != 0 || filter.Before != 0
	count, err := t.Count(tx)
	if err != nil {
		return page, err
	}
	if oldest, newest := t.idRange(tx); !filtered && int(newest-oldest)+1 == count && window.Offset < count {
		// The IDs have no gaps, so the offset can be computed instead of scanned.
		filter.Before, window.Offset = newest+1-ID(window.Offset), 0
	}
	end := window.Offset + window.Limit
	stop := end
	if filtered {
		stop = max(end, CountLimit)
	}
	var ids []ID
	for id := range t.Select(tx, filter) {
		if page.Total == stop {
			page.Capped = filtered
			break
		}
		if page.Total >= window.Offset && page.Total < end {
			ids = append(ids, id)
		}
		page.Total++
	}
	if !filtered {
		page.Total = count
	}
	page.Records, err = t.GetAll(tx, ids)
	return page, err
}

// idRange returns the lowest and the highest ID in the table, or zeros if it is empty.
func (t *Table[T]) idRange(tx *Tx) (oldest, newest ID) {
	if cursor, ok := tx.cursor(t.Name); ok {
		if first, _ := cursor.First(); first != nil {
			last, _ := cursor.Last()
			return idAtEnd(first), idAtEnd(last)
		}
	}
	return 0, 0
}

// TimeRange returns a filter for the records whose time, as given by at, is in [from, before). A zero time means no
// bound. The table's records must have been added in time order.
func (t *Table[T]) TimeRange(tx *Tx, at func(*T) time.Time, from, before time.Time) (filter Filter, err error) {
	for bound, instant := range map[*ID]time.Time{&filter.From: from, &filter.Before: before} {
		if err == nil && !instant.IsZero() {
			*bound, err = t.firstID(tx, func(record *T) bool { return !at(record).Before(instant) })
		}
	}
	return filter, err
}

// A Sweep is the progress of retention through a table. It remembers where it got to, so that records which must be
// kept are looked at once, and do not stand in the way of the newer ones.
type Sweep struct {
	After ID  // the last record that has been looked at
	Limit int // how many records one step looks at
}

// Due reads the next records of a sweep that are from before the given time, and moves the sweep past them. As with
// [Table.TimeRange], the records must have been added in time order.
func (t *Table[T]) Due(tx *Tx, at func(*T) time.Time, before time.Time, sweep *Sweep) ([]*T, error) {
	filter, err := t.TimeRange(tx, at, time.Time{}, before)
	ids := slices.DeleteFunc(t.After(tx, sweep.After, sweep.Limit), func(id ID) bool { return id >= filter.Before })
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	sweep.After = ids[len(ids)-1]
	return t.GetAll(tx, ids)
}

// Prune deletes the records that are [Table.Due], except those for which keep is true.
func (t *Table[T]) Prune(tx *Tx, at func(*T) time.Time, before time.Time, sweep *Sweep, keep func(*T) bool) error {
	due, err := t.Due(tx, at, before, sweep)
	if err != nil {
		return err
	}
	var ids []ID
	for _, record := range slices.DeleteFunc(due, keep) {
		ids = append(ids, *t.ID(record))
	}
	return t.Delete(tx, ids...)
}

// firstID finds by binary search the lowest ID from which reached is true of every record.
func (t *Table[T]) firstID(tx *Tx, reached func(*T) bool) (first ID, err error) {
	cursor, ok := tx.cursor(t.Name)
	if !ok {
		return 1, nil
	}
	skipped := sort.Search(int(cursor.Bucket().Sequence()), func(i int) bool {
		k, _ := cursor.Seek(ID(i + 1).key())
		if k == nil || err != nil {
			return true
		}
		var record *T
		record, err = t.Get(tx, idAtEnd(k))
		return err != nil || reached(record)
	})
	return ID(skipped + 1), err
}
