// Package usage owns one small summary of each meeting that has ended: whose it was, and how many people were in it
// at each moment. A report reads these instead of the attendance records. They name nobody, and outlive those records.
package usage

import (
	"encoding/binary"
	"errors"
	"iter"
	"maps"
	"slices"
	"time"

	"meetclub/backend/base/store"
)

// Run sums up one run of a meeting.
type Run struct {
	ID          store.ID   `json:"id"`
	Key         string     `json:"key"`   // It tells this run from all others.
	Start       int64      `json:"start"` // This is when the first person entered, in Unix seconds.
	Host        store.ID   `json:"host,omitempty"`
	Group       store.ID   `json:"group,omitempty"`
	Departments []store.ID `json:"departments,omitempty"` // These are the host's, and all those above them.
	People      int        `json:"people"`
	Seconds     int64      `json:"seconds"`
	Steps       []byte     `json:"steps"` // These are pairs of varints: the seconds since the last step, and the change in people.
}

// Span is a time that somebody spent in a meeting, in Unix seconds.
type Span struct{ From, Until int64 }

// SetPresence fills in the start, the people, their time and the steps. It takes each person's spans in order of their
// start. Time on two devices at once counts once.
func (r *Run) SetPresence(people iter.Seq[[]Span]) {
	changes := map[int64]int64{}
	for spans := range people {
		r.People++
		var counted int64
		for _, s := range spans {
			from := max(s.From, counted)
			counted = max(from, s.Until)
			r.Seconds += counted - from
			changes[from]++
			changes[counted]--
		}
	}
	var last int64
	for i, at := range slices.Sorted(maps.Keys(changes)) {
		if i == 0 {
			r.Start, last = at, at
		}
		if changes[at] != 0 {
			r.Steps, last = binary.AppendVarint(binary.AppendVarint(r.Steps, at-last), changes[at]), at
		}
	}
}

// Changes yields each Unix time at which the number of people changed, with the change.
func (r *Run) Changes() iter.Seq2[int64, int] {
	return func(yield func(int64, int) bool) {
		at, rest := r.Start, r.Steps
		for len(rest) > 0 {
			wait, n := binary.Varint(rest)
			change, m := binary.Varint(rest[max(0, n):])
			if at += wait; n <= 0 || m <= 0 || !yield(at, int(change)) {
				return
			}
			rest = rest[n+m:]
		}
	}
}

func timeKey(t time.Time) string { return t.UTC().Format("20060102T150405") }

var (
	errNoRun = errors.New("no such usage summary")
	byKey    = store.Index[Run]{Name: "usage.runs.key", Key: func(r *Run) string { return r.Key }}
	byStart  = store.Index[Run]{Name: "usage.runs.start", Key: func(r *Run) string { return timeKey(time.Unix(r.Start, 0)) }}
	runs     = store.Table[Run]{Name: "usage.runs", ID: func(r *Run) *store.ID { return &r.ID }, ErrNotFound: errNoRun, Indexes: []store.Index[Run]{byKey, byStart}}
)

// Save stores summaries. Each replaces an earlier one of the same run.
func Save(tx *store.Tx, all []*Run) error {
	for _, r := range all {
		r.ID, _ = byKey.Bounds(tx, r.Key)
	}
	return runs.Put(tx, all...)
}

// Between returns the runs that started in [from, before), in that order.
func Between(tx *store.Tx, from, before time.Time) ([]*Run, error) {
	return runs.GetAll(tx, slices.Collect(byStart.Between(tx, timeKey(from), timeKey(before))))
}

// Progress says which attendance records have been summed up.
type Progress struct {
	After store.ID   `json:"after"`          // Every record up to this one has been looked at.
	Open  []store.ID `json:"open,omitempty"` // This is one open record of each run that was still going on.
}

// StoredProgress is written in one transaction with the summaries.
var StoredProgress = store.Value[Progress]{Name: "usage.progress"}
