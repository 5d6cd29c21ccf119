// Package audit owns the log of sign-ins, administrative changes and exports, and writes nothing else. An entry is stored
// in the same transaction as the change that it reports, and is linked to the one before it by a hash.
package audit

import (
	"errors"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
)

// Actor is who did something. With no name it is the server itself.
type Actor struct {
	Name    string    `json:"name,omitempty"`
	Address string    `json:"address,omitempty"`
	At      time.Time `json:"at"`
}

// Entry is one line of the log. It holds names rather than IDs, so it stays readable after a user or a group is deleted.
type Entry struct {
	ID store.ID `json:"id"`
	Actor
	Action Action     `json:"action"`
	Target string     `json:"target,omitempty"`
	Detail fault.Text `json:"detail,omitzero"`

	Hash string `json:"hash,omitempty"` // See [Entry.sum].
	Prev string `json:"prev,omitempty"` // This is the hash before it. It is stored only when a hold keeps the entry past retention.
}

// Entries is the log, oldest first. Add to it only through [Actor.Log] and [Batch], which keep the chain.
var Entries = store.Table[Entry]{
	Name:          "audit",
	ID:            func(e *Entry) *store.ID { return &e.ID },
	ErrNotFound:   errors.New("no such audit entry"),
	BloomFiltered: true,
	Digest: func(e *Entry) store.Digest {
		name := e.Action.Name()
		return store.Digest{
			Tags:  []string{string(e.Action.Kind())},
			Names: []string{nameIn(e.Name), nameIn(e.Target)},
			Text:  []string{e.Name, e.Address, e.Target, name.Chinese, name.English, e.Detail.Chinese, e.Detail.English},
		}
	},
}

// nameIn returns the name in a label such as "张三 (zhang@example.com)".
func nameIn(label string) string {
	name, _, _ := strings.Cut(label, " (")
	return normalize.Truncate(name, normalize.MaxName)
}

// Log stores an entry that says that the actor did something to a target. The details are joined with semicolons.
func (a Actor) Log(tx *store.Tx, action Action, target string, details ...fault.Text) error {
	return appendEntries(tx, a.entry(action, target, details))
}

func (a Actor) entry(action Action, target string, details []fault.Text) *Entry {
	entry := &Entry{Actor: a, Action: action, Target: target}
	for i, detail := range details {
		if i > 0 {
			detail = fault.NewText("；"+detail.Chinese, "; "+detail.English)
		}
		entry.Detail = fault.NewText(entry.Detail.Chinese+detail.Chinese, entry.Detail.English+detail.English)
	}
	return entry
}

// Search narrows the log. A zero time is no bound.
type Search struct {
	Keywords     string
	Kind         Kind
	From, Before time.Time
}

// Filter converts the search into a filter for [Entries].
func (s Search) Filter(tx *store.Tx) (store.Filter, error) {
	filter, err := Entries.TimeRange(tx, func(e *Entry) time.Time { return e.At }, s.From, s.Before)
	filter.Keywords = s.Keywords
	if s.Kind != "" {
		filter.Tags = []string{string(s.Kind)}
	}
	return filter, err
}

// Names reports whether a label in the log, such as an entry's actor or target, stands for one of the addresses.
func Names(label string, addresses []string) bool {
	return slices.ContainsFunc(addresses, func(address string) bool {
		return label == address || strings.HasSuffix(label, " ("+address+")")
	})
}
