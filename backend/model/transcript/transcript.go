// Package transcript owns the lines of transcripts, the search over them, their export formats, and the minutes that
// are written from them. It knows a transcript only by the ID of its record in package recording, which says who may
// read it and how long it is kept.
package transcript

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// MaxText is the longest that a line or an item of the minutes can be made by hand, in characters.
const MaxText = 1000

// ErrNoLine is returned for a line that does not exist.
var ErrNoLine = fault.Define(fault.NotFound, "line_not_found", "这句话已被删除", "That line has been deleted")

// A Line is what one person said between two pauses.
type Line struct {
	ID         store.ID      `json:"id"`
	Transcript store.ID      `json:"transcript"`
	At         time.Time     `json:"at"`
	Length     time.Duration `json:"length"`
	Name       string        `json:"name,omitempty"`
	Seat       string        `json:"seat,omitempty"` // This is the speaker's seat in the attendance records, if it is known.
	Text       string        `json:"text,omitempty"`
	Gap        bool          `json:"gap,omitempty"` // Somebody spoke, and it was not transcribed. A gap has no name or text.
}

var byTranscript = store.Index[Line]{Name: "transcriptLines.transcript", Key: func(l *Line) string { return l.Transcript.String() }}

// Lines is the table of the lines of all transcripts.
var Lines = store.Table[Line]{
	Name: "transcriptLines", ID: func(l *Line) *store.ID { return &l.ID }, ErrNotFound: ErrNoLine,
	Indexes: []store.Index[Line]{byTranscript}, BloomFiltered: true,
	Digest: func(l *Line) store.Digest {
		return store.Digest{Tags: []string{l.Transcript.String()}, Text: []string{l.Text}}
	},
}

// Append adds new lines to a transcript. A gap that follows a gap only makes that one longer.
func Append(tx *store.Tx, transcript store.ID, lines ...Line) (err error) {
	var last *Line
	if _, id := byTranscript.Bounds(tx, transcript.String()); id != 0 {
		if last, err = Lines.Get(tx, id); err != nil {
			return err
		}
	}
	var changed []*Line
	for _, line := range lines {
		if line.Transcript = transcript; last != nil && last.Gap && line.Gap {
			last.include(line)
		} else {
			last = &line
		}
		changed = append(changed, last)
	}
	return Lines.Put(tx, slices.Compact(changed)...)
}

func (l *Line) include(other Line) {
	if other.At.Before(l.At) {
		l.At, l.Length = other.At, l.Length+l.At.Sub(other.At)
	}
	l.Length = max(l.Length, other.At.Sub(l.At)+other.Length)
}

// Read returns a transcript's lines in the order in which they were spoken.
func Read(tx *store.Tx, transcript store.ID) ([]*Line, error) {
	lines, err := Lines.GetAll(tx, lineIDs(tx, transcript))
	slices.SortStableFunc(lines, func(a, b *Line) int { return a.At.Compare(b.At) })
	return lines, err
}

func lineIDs(tx *store.Tx, transcript store.ID) []store.ID {
	return slices.Collect(byTranscript.IDs(tx, transcript.String()))
}

// Delete deletes a transcript's lines and its minutes.
func Delete(tx *store.Tx, transcript store.ID) error {
	return errors.Join(
		Lines.Delete(tx, lineIDs(tx, transcript)...),
		allMinutes.Delete(tx, slices.Collect(minutesByTranscript.IDs(tx, transcript.String()))...),
	)
}
