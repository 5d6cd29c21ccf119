// Package icalimport reads an iCalendar file (RFC 5545) from another program, and turns its events into schedules. An
// event is either converted exactly, or carries the reason why it is skipped, or notes that say what it loses. The
// package stores nothing.
package icalimport

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/meeting"
)

// The limits of one file.
const (
	MaxBytes      = 10 << 20
	MaxEvents     = 10_000
	maxComponents = 10 * MaxEvents // Alarms and changed dates count too.
	maxExceptions = 2000           // of one series
)

// Event is a meeting that a file describes.
type Event struct {
	// Key identifies the event in this and any later export of its calendar.
	Key string
	// SeriesKey is set for a changed date whose series is not in the file. It is the key that the series would have.
	SeriesKey string
	UID       string

	Topic, Agenda string
	Organizer     string   // an e-mail address, or ""
	Attendees     []string // e-mail addresses
	Private       bool
	Schedule      meeting.Schedule // normalized, unless the event is skipped
	Day           string           // the first day as the file writes it, as 2027-03-15, or ""

	Skipped *fault.Error
	Notes   []*fault.Error
}

// Note adds a note, unless the event has one of that kind.
func (e *Event) Note(note *fault.Error) {
	if !slices.ContainsFunc(e.Notes, func(had *fault.Error) bool { return had.Is(note) }) {
		e.Notes = append(e.Notes, note)
	}
}

// Reader holds what is known about the person who imports.
type Reader struct {
	Zone     *time.Location // It must come from [meeting.Zone].
	Language fault.Language
	Now      time.Time
}

// An entry is a VEVENT with the calendar that it is in.
type entry struct {
	*component
	*calendar
}

// Read returns a file's events, in its order. If ctx ends first, the file counts as too large.
func (r Reader) Read(ctx context.Context, file []byte) (events []Event, err error) {
	if len(file) > MaxBytes {
		return nil, ErrTooLarge
	}
	calendars, err := parse(file)
	if err != nil {
		return nil, err
	}
	var order []string
	byUID := map[string][]entry{}
	for _, c := range calendars {
		source := newCalendar(r, c)
		for _, child := range c.children {
			if !slices.Contains([]string{"VEVENT", "VTODO", "VJOURNAL"}, child.name) {
				continue
			}
			e := entry{child, source}
			uid := e.uid()
			if byUID[uid] == nil {
				order = append(order, uid)
			}
			byUID[uid] = append(byUID[uid], e)
		}
	}
	seen := map[string]bool{}
	for _, uid := range order {
		for _, event := range convert(ctx, byUID[uid]) {
			if !seen[event.Key] {
				seen[event.Key], events = true, append(events, event)
			}
		}
		if len(events) > MaxEvents || ctx.Err() != nil {
			return nil, ErrTooLarge
		}
	}
	return events, nil
}

// uid returns the UID. An event that has none is identified by its topic and time.
func (e entry) uid() string { return cmp.Or(e.text("UID"), e.outline()) }

func (e entry) outline() string {
	return strings.Join([]string{e.text("SUMMARY"), e.text("DTSTART"), e.text("RRULE"), e.text("RECURRENCE-ID")}, "\n")
}

func keyOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// byVersion sorts older versions of an event before newer ones.
func byVersion(a, b entry) int {
	sequence := func(e entry) int {
		n, _ := strconv.Atoi(e.text("SEQUENCE")) // Without one, it is 0.
		return n
	}
	return cmp.Or(cmp.Compare(sequence(a), sequence(b)), cmp.Compare(a.text("LAST-MODIFIED"), b.text("LAST-MODIFIED")), cmp.Compare(a.text("DTSTAMP"), b.text("DTSTAMP")))
}

// convert turns the entries that share a UID into events: the series, and any dates that it cannot hold.
func convert(ctx context.Context, entries []entry) (events []Event) {
	slices.SortStableFunc(entries, byVersion)
	var masters, overrides []entry
	for _, e := range entries {
		if e.text("RECURRENCE-ID") == "" {
			masters = append(masters, e)
		} else {
			overrides = append(overrides, e)
		}
	}
	if len(masters) == 0 {
		for _, e := range slices.Backward(overrides) { // Read keeps the first event of each key, which must be the newest.
			if ctx.Err() != nil {
				return nil
			}
			event := e.orphan()
			event.SeriesKey = keyOf(e.uid())
			events = append(events, event)
		}
		return events
	}
	master := masters[len(masters)-1]
	events = master.series(ctx, overrides)
	for _, old := range masters[:len(masters)-1] {
		if old.outline() != master.outline() { // Some programs give different events one UID, so none vanishes unlisted.
			event := old.describe(keyOf(old.uid(), old.outline()))
			event.Skipped = skipSuperseded
			events = append(events, event)
		}
	}
	return events
}

// unusable returns why an entry is no meeting whatever its time, or nil.
func (e entry) unusable() *fault.Error {
	switch {
	case e.name != "VEVENT":
		return skipNotEvent
	case e.cancelled():
		return skipCancelled
	case e.method == "REPLY" || e.method == "COUNTER" || e.method == "DECLINECOUNTER" || e.method == "REFRESH":
		return skipReply
	case e.damaged, slices.ContainsFunc(e.properties["DTSTART"], func(p property) bool { return p.value != e.first("DTSTART").value }):
		return skipBadTime
	}
	return nil
}

func (e entry) cancelled() bool { return e.is("STATUS", "CANCELLED") || e.method == "CANCEL" }

// orphan converts a changed date that belongs to no date of a series.
func (e entry) orphan() Event {
	id := e.text("RECURRENCE-ID")
	if original, problem := e.stamp(e.first("RECURRENCE-ID"), nil); problem == nil {
		id = original.id
	}
	event := e.single(keyOf(e.uid(), id))
	event.Note(noteOrphan)
	return event
}

// single converts an entry as one meeting, ignoring any rule.
func (e entry) single(key string) Event {
	event := e.describe(key)
	start, minutes, problem := e.span(&event)
	if event.Skipped = problem; problem == nil {
		event.place(start, minutes, e.Zone)
	}
	return event
}

// place schedules the event once. It prefers the zone that the file names, and then the reader's. A time in the repeated
// hour after the clocks go back can only be stored in UTC.
func (e *Event) place(start stamp, minutes int, readers *time.Location) {
	e.Day = start.wall.Format(time.DateOnly)
	zones := []*time.Location{start.zone.location, readers, time.UTC}
	if zones[0] == nil || zones[0] == time.UTC {
		zones = zones[1:]
	}
	for _, zone := range zones {
		if wall, ok := wallIn(start.instant, zone); ok {
			e.Schedule = meeting.Schedule{Start: wall, First: wall, Last: wall, Timezone: zone.String(), Minutes: minutes}
			return
		}
	}
	e.Skipped = skipBadTime
}
