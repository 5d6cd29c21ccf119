package store

import (
	"bytes"
	"cmp"
	"iter"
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
}

const (
	tagMark  = "\x1f"
	textMark = "\x1e"
)

func (d Digest) encode() []byte {
	text := strings.ToLower(strings.Join(d.Text, "\n"))
	return []byte(tagMark + strings.Join(d.Tags, tagMark) + tagMark + textMark + text)
}

// Filter selects the records whose digest has every tag and every keyword.
type Filter struct {
	Tags         []string
	Without      []string // tags that it must not have
	Among        []ID     // if not nil, the only candidates
	Keywords     string   // separated by spaces
	From, Before ID       // if not 0, bounds on the ID; see [Table.During]
}

// Only narrows the filter to some records, and its scan to the stretch that they lie in.
func (f Filter) Only(ids []ID) Filter {
	f.Among = append([]ID{}, ids...)
	from, before := ID(1), ID(1)
	if len(ids) > 0 {
		from, before = slices.Min(ids), slices.Max(ids)+1
	}
	f.From, f.Before = max(f.From, from), min(cmp.Or(f.Before, before), before)
	return f
}

// matcher returns nil for a filter that selects everything.
func (f Filter) matcher() func(id ID, digest []byte) bool {
	words := bytes.Fields([]byte(strings.ToLower(f.Keywords)))
	if len(words)+len(f.Tags)+len(f.Without) == 0 && f.Among == nil {
		return nil
	}
	tags, without, among := marked(f.Tags), marked(f.Without), slices.Sorted(slices.Values(f.Among))
	return func(id ID, digest []byte) bool {
		if _, listed := slices.BinarySearch(among, id); f.Among != nil && !listed {
			return false
		}
		head, text, _ := bytes.Cut(digest, []byte(textMark))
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
	return func(yield func(ID) bool) {
		cursor, ok := tx.cursor(bucket)
		if !ok {
			return
		}
		k, digest := cursor.Last()
		if filter.Before != 0 && k != nil && idAtEnd(k) >= filter.Before {
			cursor.Seek(filter.Before.key())
			k, digest = cursor.Prev()
		}
		for ; k != nil && idAtEnd(k) >= filter.From; k, digest = cursor.Prev() {
			if (matches == nil || matches(idAtEnd(k), digest)) && !yield(idAtEnd(k)) {
				return
			}
		}
	}
}

// Page reads a window of [Table.Select].
func (t *Table[T]) Page(tx *Tx, filter Filter, window Window) (page Page[T], err error) {
	filtered := filter.matcher() != nil || filter.From != 0 || filter.Before != 0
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
		if page.Total, err = t.Count(tx); err != nil {
			return page, err
		}
	}
	page.Records, err = t.GetAll(tx, ids)
	return page, err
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
