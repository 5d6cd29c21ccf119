package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strconv"
	"time"
	"unicode/utf8"

	"meetclub/backend/base/store"
)

// step is how many entries are read at a time by whatever walks the whole log.
const step = 2000

// A Link is a place in the chain: an entry, and the hash that covers it and everything before it.
type Link struct {
	ID   store.ID `json:"id"`
	Hash string   `json:"hash"`
}

// An anchor is where the chain starts: the last entry that retention has passed. The entries up to there that a hold
// has kept no longer have their neighbours, so the anchor accounts for them.
type anchor struct {
	Link
	Kept    int    `json:"kept,omitempty"`
	KeptSum []byte `json:"keptSum,omitempty"` // the exclusive or of the kept entries' hashes
}

// count adds a kept entry to the anchor with n = 1, and takes it out with n = -1.
func (a *anchor) count(e *Entry, n int) {
	sum := make([]byte, sha256.Size)
	copy(sum, a.KeptSum)
	hash, _ := hex.DecodeString(e.Hash) // A hash that is not hexadecimal fails verification by itself.
	for i := range min(len(hash), len(sum)) {
		sum[i] ^= hash[i]
	}
	if a.Kept, a.KeptSum = a.Kept+n, sum; a.Kept == 0 {
		a.KeptSum = nil
	}
}

// Both ends of the chain are stored apart from the entries, so that cutting entries off either end shows.
var (
	start  = store.Value[anchor]{Name: "audit.anchor"}
	newest = store.Value[Link]{Name: "audit.newest"}
)

// sum returns the SHA-256 of the previous hash and the entry's fields, each as a netstring. The layout is documented,
// and part of the format on disk.
func (e *Entry) sum(previous string) string {
	text := make([]byte, 0, 512)
	for _, field := range [...]string{
		previous, e.ID.String(), e.At.UTC().Format(time.RFC3339Nano), e.Name, e.Address, string(e.Action), e.Target, e.Detail.Chinese, e.Detail.English,
	} {
		if !utf8.ValidString(field) {
			field = string([]rune(field)) // JSON stores each invalid byte as U+FFFD, and so does this.
		}
		text = append(strconv.AppendInt(text, int64(len(field)), 10), ':')
		text = append(append(text, field...), ',')
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// appendEntries links new entries to the chain, and stores them.
func appendEntries(tx *store.Tx, entries ...*Entry) error {
	last, err := newest.Get(tx)
	if err != nil || len(entries) == 0 {
		return err
	}
	last.ID = Entries.LastID(tx)
	for _, e := range entries {
		if e.ID != 0 { // A batch that is stored again already has this entry in the chain.
			continue
		}
		numbered := *e
		numbered.ID = last.ID + 1
		e.Hash = numbered.sum(last.Hash)
		last = Link{numbered.ID, e.Hash}
	}
	return errors.Join(Entries.Put(tx, entries...), newest.Put(tx, last))
}

// Chain links the entries that were written before the log was a chain. It is for the migration to format 5.
func Chain(tx *store.Tx) error {
	last := Link{ID: Entries.LastID(tx)}
	if oldest := Entries.After(tx, 0, 1); oldest != nil {
		last.ID = oldest[0] - 1
	}
	if err := start.Put(tx, anchor{Link: last}); err != nil {
		return err
	}
	for {
		entries, err := Entries.GetAll(tx, Entries.After(tx, last.ID, step))
		if err != nil || len(entries) == 0 {
			return errors.Join(err, newest.Put(tx, last))
		}
		for _, e := range entries {
			e.Hash = e.sum(last.Hash)
			last = Link{e.ID, e.Hash}
		}
		if err := Entries.Amend(tx, entries...); err != nil {
			return err
		}
	}
}

// Prune takes one step of a sweep through the entries from before a time. It deletes them, except those for which keep
// is true, and moves the start of the chain past them.
func Prune(tx *store.Tx, before time.Time, sweep *store.Sweep, keep func(*Entry) bool) error {
	from, startErr := start.Get(tx)
	due, err := Entries.Due(tx, func(e *Entry) time.Time { return e.At }, before, sweep)
	if err := errors.Join(startErr, err); err != nil || len(due) == 0 {
		return err
	}
	var gone []store.ID
	var kept []*Entry
	for _, e := range due {
		held, passed := keep(e), e.ID <= from.ID
		switch {
		case held && !passed:
			e.Prev, kept = from.Hash, append(kept, e)
			from.count(e, 1)
		case !held && passed:
			from.count(e, -1)
		}
		if !held {
			gone = append(gone, e.ID)
		}
		if !passed {
			from.Link = Link{e.ID, e.Hash}
		}
	}
	return errors.Join(Entries.Amend(tx, kept...), Entries.Delete(tx, gone...), start.Put(tx, from))
}

// CountAfter returns how many entries of the chain are newer than the one with that ID.
func CountAfter(tx *store.Tx, id store.ID) (int, error) {
	from, err := start.Get(tx)
	last := Entries.LastID(tx)
	return int(last - min(last, max(id, from.ID))), err
}
