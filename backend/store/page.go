package store

import (
	"bytes"
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"
	"time"
)

// CountLimit is where a filtered page stops counting, so that its cost is bounded.
const CountLimit = 10_000

// Digest is what lists filter a record by. Digests lie side by side in a
// bucket of their own, so a search reads little and decodes nothing.
type Digest struct {
	Tags []string // matched whole
	Text []string // matched in part, in any case
	// Private is text that a [Filter.Public] matches only whole, or a search would give it away letter by letter.
	Private string
}

const (
	tagMark     = "\x1f"
	textMark    = "\x1e"
	privateMark = "\x1d"
)

func (d Digest) encode() []byte {
	text := strings.ToLower(strings.Join(d.Text, "\n"))
	if d.Private != "" {
		text += privateMark + strings.ToLower(d.Private)
	}
	return []byte(tagMark + strings.Join(d.Tags, tagMark) + tagMark + textMark + text)
}

// Filter selects the records whose digest has every tag and every keyword.
type Filter struct {
	Tags         []string
	Without      []string // tags that it must not have
	Among        []ID     // if not nil, the only candidates
	Keywords     string   // separated by spaces
	Public       bool     // see [Digest.Private]
	From, Before ID       // if not 0, bounds on the ID; see [Table.During]
}

// Only narrows the filter to some records.
func (f Filter) Only(ids []ID) Filter {
	f.Among = append([]ID{}, ids...)
	return f
}

func (f Filter) words() [][]byte { return bytes.Fields([]byte(strings.ToLower(f.Keywords))) }
func (f Filter) before() ID      { return cmp.Or(f.Before, math.MaxUint64) }

// matcher returns nil for a filter that asks nothing of a digest.
func (f Filter) matcher() func(digest []byte) bool {
	words, tags, without := f.words(), marked(f.Tags), marked(f.Without)
	if len(words)+len(tags)+len(without) == 0 {
		return nil
	}
	return func(digest []byte) bool {
		head, text, _ := bytes.Cut(digest, []byte(textMark))
		if f.Public && len(words) > 0 {
			if open, private, _ := bytes.Cut(text, []byte(privateMark)); len(words) > 1 || !bytes.Equal(private, words[0]) {
				text = open
			}
		}
		return containsAll(head, tags) && containsAll(text, words) &&
			!slices.ContainsFunc(without, func(tag []byte) bool { return bytes.Contains(head, tag) })
	}
}

func marked(tags []string) [][]byte {
	all := make([][]byte, len(tags))
	for i, tag := range tags {
		all[i] = []byte(tagMark + tag + tagMark)
	}
	return all
}

func containsAll(whole []byte, parts [][]byte) bool {
	for _, part := range parts {
		if !bytes.Contains(whole, part) {
			return false
		}
	}
	return true
}

// Window is the part of a list to read.
type Window struct{ Offset, Limit int }

// Page is that part, and the length of the whole list.
type Page[T any] struct {
	Records []*T
	Total   int
	Capped  bool // there are more than Total
}

func (t *Table[T]) digests() string { return t.Name + ".digest" }

// Select yields the records that pass filter, newest first. Do not write while ranging.
func (t *Table[T]) Select(tx *Tx, filter Filter) iter.Seq[ID] {
	matches, bucket := filter.matcher(), t.Name
	if t.Digest != nil {
		bucket = t.digests()
	}
	entries := tx.descending(bucket, filter.From, filter.before())
	if ids := t.candidates(tx, filter); ids != nil {
		entries = tx.among(bucket, ids)
	}
	return func(yield func(ID) bool) {
		for id, digest := range entries {
			if id >= filter.From && id < filter.before() && (matches == nil || matches(digest)) && !yield(id) {
				return
			}
		}
	}
}

// among yields the entries that a bucket has for some falling IDs.
func (tx *Tx) among(bucket string, ids iter.Seq[ID]) iter.Seq2[ID, []byte] {
	const near = 24 // steps that cost less than a seek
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

// descending yields the entries in [from, before) of a bucket whose keys are IDs.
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

// Page reads a window of [Table.Select].
func (t *Table[T]) Page(tx *Tx, filter Filter, window Window) (page Page[T], err error) {
	filtered := filter.matcher() != nil || filter.Among != nil || filter.From != 0 || filter.Before != 0
	count, err := t.Count(tx)
	if err != nil {
		return page, err
	}
	if oldest, newest := t.ends(tx); !filtered && int(newest-oldest)+1 == count && window.Offset < count {
		filter.Before, window.Offset = newest+1-ID(window.Offset), 0 // with no ID missing, nothing needs counting off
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

// ends are 0 for an empty table.
func (t *Table[T]) ends(tx *Tx) (oldest, newest ID) {
	if cursor, ok := tx.cursor(t.Name); ok {
		if first, _ := cursor.First(); first != nil {
			last, _ := cursor.Last()
			return idAtEnd(first), idAtEnd(last)
		}
	}
	return 0, 0
}

// During selects [from, before) of a table that grows in time order. A zero time is no bound.
func (t *Table[T]) During(tx *Tx, at func(*T) time.Time, from, before time.Time) (filter Filter, err error) {
	for bound, instant := range map[*ID]time.Time{&filter.From: from, &filter.Before: before} {
		if err == nil && !instant.IsZero() {
			*bound, err = t.first(tx, func(record *T) bool { return !at(record).Before(instant) })
		}
	}
	return filter, err
}

// Prune deletes up to limit of the oldest records of such a table, from before a time, and says how many.
func (t *Table[T]) Prune(tx *Tx, at func(*T) time.Time, before time.Time, limit int) (int, error) {
	filter, err := t.During(tx, at, time.Time{}, before)
	if err != nil {
		return 0, err
	}
	oldest, _ := t.ends(tx)
	filter.Before = min(filter.Before, oldest+ID(limit))
	ids := slices.Collect(t.Select(tx, filter))
	return len(ids), t.Delete(tx, ids...)
}

// first finds, by bisection, the ID from which on every record is reached.
func (t *Table[T]) first(tx *Tx, reached func(*T) bool) (first ID, err error) {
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
