package icalimport

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/model/meeting"
)

// A series is an event while its rule, its added dates and its exceptions are put together.
type series struct {
	entry
	event      Event
	start      stamp
	minutes    int
	regular    *meeting.Schedule // the dates of the rule, or nil if it gives none
	exceptions map[string]meeting.Exception
	extras     map[int64]extra // the dates outside the rule, by the Unix time of their original start
	others     []Event
}

type extra struct {
	original stamp
	event    Event
}

// series converts an event and its changed dates, which come oldest version first.
func (e entry) series(ctx context.Context, overrides []entry) []Event {
	s := &series{entry: e, event: e.describe(keyOf(e.uid())), exceptions: map[string]meeting.Exception{}, extras: map[int64]extra{}}
	if s.event.Skipped = s.build(ctx, overrides); s.event.Skipped != nil {
		return []Event{s.event}
	}
	var events []Event
	if s.regular != nil {
		s.event.Schedule = *s.regular
		if _, err := s.event.Schedule.KeepExceptions(s.exceptions); err != nil {
			s.event.Skipped = skipNoDates
		}
		events = append(events, s.event)
	}
	for _, at := range slices.Sorted(maps.Keys(s.extras)) {
		events = append(events, s.extras[at].event)
	}
	if events == nil {
		s.event.Skipped = skipNoDates
		events = append(events, s.event)
	}
	return append(events, s.others...)
}

func (s *series) build(ctx context.Context, overrides []entry) (problem *fault.Error) {
	if s.start, s.minutes, problem = s.span(&s.event); problem != nil {
		return problem
	}
	added, deleted := s.items("RDATE"), s.items("EXDATE")
	if len(added)+len(deleted)+len(overrides) > maxExceptions {
		return skipExceptions.With("max", maxExceptions)
	}
	if problem := s.repeat(); problem != nil {
		return problem
	}
	if s.regularDate(s.start, false) == "" {
		s.addExtra(s.start, s.minutes, nil)
	}
	for _, p := range added {
		if problem := s.add(p); problem != nil {
			return problem
		}
	}
	if problem := s.applyOverrides(ctx, overrides); problem != nil {
		return problem
	}
	for _, p := range deleted {
		if problem := s.exclude(p); problem != nil {
			return problem
		}
	}
	return nil
}

// repeat works out the dates of the rule, if there is one.
func (s *series) repeat() *fault.Error {
	text := s.text("RRULE")
	unsupported := skipRule.With("rule", normalize.Truncate(text, 120))
	if s.text("EXRULE") != "" {
		return skipRule.With("rule", "EXRULE")
	}
	if slices.ContainsFunc(s.properties["RRULE"], func(p property) bool { return strings.TrimSpace(p.value) != text }) {
		return skipRule.With("rule", "RRULE + RRULE")
	}
	if text == "" {
		return nil
	}
	wall, location := s.seriesZone()
	if location == nil {
		return skipZone.With("zone", normalize.Truncate(s.start.zone.name, 80))
	}
	r, ok := splitRule(text)
	if !ok {
		return unsupported
	}
	regular, ok := r.schedule(wall, location, s.start.zone.instant)
	if !ok {
		return unsupported
	}
	regular.Minutes = s.minutes
	if !normalized(&regular) {
		return nil
	}
	// A start that is no date of the rule is still held, and counts as the first of COUNT (RFC 5545, section 3.3.10).
	if count := regular.Recurrence().Count; count > 0 && regular.First != regular.Start {
		r["COUNT"] = strconv.Itoa(count - 1)
		if regular.Rule = r.String(); !normalized(&regular) {
			return nil
		}
	}
	s.regular = &regular
	if days := regular.Recurrence().MonthDays; s.outlook && len(days) == 1 && days[0] > 28 {
		s.event.Note(noteShortMonths)
	}
	return s.checkZone()
}

// normalized reports whether a schedule has any date. Its zone and the form of its rule have been checked.
func normalized(s *meeting.Schedule) bool { return s.Normalize() == nil }

// seriesZone returns the zone that the rule repeats in, and the start in it. A series in UTC moves to the reader's zone if
// that changes no date, which needs a zone that keeps its offset, and a start on the same day in both.
func (s *series) seriesZone() (wall time.Time, location *time.Location) {
	if s.start.zone.location != time.UTC || s.start.zone.rules != nil {
		return s.start.wall, s.start.zone.location
	}
	local := s.start.instant.In(s.Zone)
	_, readersChange := local.ZoneBounds()
	if _, calendarsChange := local.In(s.floating.location).ZoneBounds(); !readersChange.IsZero() || !calendarsChange.IsZero() {
		s.event.Note(noteUTC)
	} else if local.Day() == s.start.wall.Day() && !strings.Contains(strings.ToUpper(s.text("RRULE")), "BYHOUR") {
		return local, s.Zone
	}
	return s.start.wall, time.UTC
}

// checkZone compares the dates in the IANA zone with those that the file's own zone gives.
func (s *series) checkZone() *fault.Error {
	z := s.start.zone
	if z.rules == nil {
		return nil
	}
	name := normalize.Truncate(z.name, 80)
	for o := range s.regular.Occurrences(time.Time{}, s.Now.AddDate(checkedYears, 0, 0)) {
		switch {
		case z.rules.agree(z.location, o.Start):
		case o.End.After(s.Now):
			return skipZone.With("zone", name)
		default:
			s.event.Note(notePastZone)
		}
	}
	s.event.Note(noteMatchedZone.With("zone", z.location.String()).With("name", name))
	return nil
}

// regularDate returns the ID of the rule's date at a time, or on its day, or "" if there is none.
func (s *series) regularDate(at stamp, wholeDay bool) string {
	if s.regular == nil {
		return ""
	}
	local := at.instant.In(s.regular.Zone())
	sameZone := at.zone.rules != nil && at.zone.name == s.start.zone.name
	if at.dateOnly || sameZone {
		local = at.wall
	}
	id := local.Format(dateLayout) + s.regular.Start.ID()[len(dateLayout):]
	o, err := s.regular.Find(id)
	if err != nil || !wholeDay && !o.Start.Equal(at.instant) && (!sameZone || id != at.wall.Format(wallLayout)) {
		return ""
	}
	return id
}

// addExtra adds a date that is a meeting of its own. The start of an event without a rule keeps the event's key.
func (s *series) addExtra(start stamp, minutes int, notes []*fault.Error) {
	event := s.event
	event.Notes = slices.Concat(event.Notes, notes)
	if s.regular != nil || !start.instant.Equal(s.start.instant) {
		event.Key = keyOf(s.uid(), start.id)
		event.Note(noteExtraDate)
	}
	event.place(start, minutes, s.Zone)
	s.extras[start.instant.Unix()] = extra{start, event}
}

// add applies one RDATE, which is a time, a period, or a day that takes the series' time.
func (s *series) add(p property) *fault.Error {
	from, to, isPeriod := strings.Cut(p.value, "/")
	at, problem := s.stamp(property{from, p.params}, &s.start.zone)
	if at.dateOnly && isPeriod {
		return skipBadTime
	}
	if problem == nil && at.dateOnly {
		at, problem = s.stamp(property{value: at.wall.Format(dateLayout) + s.start.wall.Format("T150405")}, &s.start.zone)
	}
	minutes, period := s.minutes, Event{}
	if problem == nil && isPeriod {
		minutes, problem = s.calendar.minutes(&period, at, property{to, p.params})
	}
	if problem != nil {
		return problem
	}
	if id := s.regularDate(at, false); id == "" {
		s.addExtra(at, minutes, period.Notes)
	} else if minutes != s.minutes {
		s.exceptions[id] = meeting.Exception{Start: meeting.WallTimeAt(s.regular.Original(id).Start), Minutes: minutes}
	}
	return nil
}
