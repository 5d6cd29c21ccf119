package meeting

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
)

// ErrNoOccurrence means that an ID names no occurrence of the meeting.
var ErrNoOccurrence = fault.Define(fault.NotFound, "occurrence_not_found", "这场会议不存在或已删除", "The meeting has no such date")

const (
	idLayout = "20060102T150405"
	// MaxDuration is the longest that a meeting is scheduled for.
	MaxDuration = 24 * time.Hour
)

// horizon is where an endless series ends.
var horizon = WallTime{time.Date(lastYear+1, 1, 1, 0, 0, 0, 0, time.UTC)}

// Schedule is when a meeting takes place. Call [Schedule.Normalize] before its other methods.
type Schedule struct {
	Start      WallTime             `json:"start"`
	Timezone   string               `json:"timezone"`
	Minutes    int                  `json:"minutes"`
	Rule       string               `json:"rule,omitempty"`
	Exceptions map[string]Exception `json:"exceptions,omitempty"` // by occurrence ID

	// The first and last occurrences, ignoring exceptions. Normalize computes them. An endless series has no Last.
	First WallTime `json:"first"`
	Last  WallTime `json:"last,omitzero"`
}

// Exception is an occurrence that was moved or, if it has no start, deleted.
type Exception struct {
	Start   WallTime `json:"start,omitzero"`
	Minutes int      `json:"minutes,omitempty"` // 0 keeps the series' length
}

// Deleted reports whether the occurrence was deleted rather than moved.
func (e Exception) Deleted() bool { return e.Start == WallTime{} }

// Occurrence is one date of a meeting.
type Occurrence struct {
	ID         string // the original wall time, which survives a move
	Start, End time.Time
}

// Normalize checks the zone and the rule, and works out the first and last dates.
func (s *Schedule) Normalize() error {
	zone, err := Zone(s.Timezone)
	if err != nil {
		return fault.InField("timezone", err)
	}
	s.First, s.Last = s.Start, s.Start
	if s.Rule = strings.TrimPrefix(strings.ToUpper(normalize.Code(s.Rule)), "RRULE:"); s.Rule == "" {
		return nil
	}
	rule, err := ParseRule(s.Rule)
	if err != nil {
		return fault.InField("rrule", err)
	}
	until, _ := rule.until(zone) // ParseRule has validated it, and without an UNTIL it is not used.
	s.Last = WallTime{}
	count, last := 0, WallTime{}
	for date := range s.dates(s.Start, horizon) {
		if rule.Until != "" && date.In(zone).After(until) {
			break
		}
		if count++; count == 1 {
			s.First = date
		}
		if rule.Count == 0 && rule.Until == "" {
			return nil
		}
		if last = date; count == rule.Count {
			break
		}
	}
	if s.Last = last; count == 0 {
		return fault.InField("rrule", ErrNoDates)
	}
	return nil
}

// Zone is the series' time zone.
func (s *Schedule) Zone() *time.Location {
	zone, _ := Zone(s.Timezone)
	return cmp.Or(zone, time.UTC)
}

// Recurrence returns the parsed rule. If the rule names no day, it has the day of the start.
func (s *Schedule) Recurrence() Rule {
	rule, _ := ParseRule(s.Rule) // Normalize has validated it.
	return rule.withDefaultDay(s.Start)
}

// dates yields the wall times that the rule gives, ignoring exceptions, on the days from one to the other inclusive.
func (s *Schedule) dates(from, to WallTime) iter.Seq[WallTime] {
	return func(yield func(WallTime) bool) {
		last := min(to.day(), horizon.day()-1)
		if s.Last != (WallTime{}) {
			last = min(last, s.Last.day())
		}
		rule := s.Recurrence()
		for day := max(from.day(), s.Start.day()); day <= last; day++ {
			if date, has := s.dateOn(day, rule); has && !yield(date) {
				return
			}
		}
	}
}

// dateOn returns the wall time on a day, and whether the rule gives it. The rule must be [Schedule.Recurrence].
func (s *Schedule) dateOn(day int, rule Rule) (WallTime, bool) {
	date := WallTime{s.Start.clock.Add(time.Duration(day-s.Start.day()) * 24 * time.Hour)}
	return date, day >= s.Start.day() && (s.Last == WallTime{} || day <= s.Last.day()) && (s.Rule == "" || rule.matches(s.Start, date))
}

func (s *Schedule) occurrence(id string, e Exception) Occurrence {
	start := e.Start.In(s.Zone())
	return Occurrence{id, start, start.Add(time.Duration(cmp.Or(e.Minutes, s.Minutes)) * time.Minute)}
}

// Occurrences yields the occurrences that start in [from, to), in order. It expands only that range.
func (s *Schedule) Occurrences(from, to time.Time) iter.Seq[Occurrence] {
	within := func(o Occurrence) bool { return !o.Start.Before(from) && o.Start.Before(to) }
	return func(yield func(Occurrence) bool) {
		moved := slices.DeleteFunc(s.Moved(), func(o Occurrence) bool { return !within(o) })
		// Every zone is less than a day from UTC, so a day's margin on each side is enough.
		for date := range s.dates(WallTimeAt(from.UTC().AddDate(0, 0, -1)), WallTimeAt(to.UTC().AddDate(0, 0, 1))) {
			o := s.occurrence(date.ID(), Exception{Start: date})
			if _, excepted := s.Exceptions[o.ID]; excepted || !within(o) {
				continue
			}
			for ; len(moved) > 0 && moved[0].Start.Before(o.Start); moved = moved[1:] {
				if !yield(moved[0]) {
					return
				}
			}
			if !yield(o) {
				return
			}
		}
		slices.Values(moved)(yield)
	}
}

// Moved lists the occurrences that have been moved, in order.
func (s *Schedule) Moved() (moved []Occurrence) {
	if len(s.Exceptions) == 0 { // Most meetings have none, and a calendar asks thousands of them.
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(s.Exceptions)) {
		if e := s.Exceptions[id]; !e.Deleted() {
			moved = append(moved, s.occurrence(id, e))
		}
	}
	slices.SortStableFunc(moved, func(a, b Occurrence) int { return a.Start.Compare(b.Start) })
	return moved
}

// Forever returns a time that is later than every occurrence.
func Forever() time.Time { return horizon.clock.AddDate(0, 0, 2) }

// Next returns the first occurrence that has not ended.
func (s *Schedule) Next(now time.Time) (Occurrence, bool) {
	for o := range s.Occurrences(now.Add(-MaxDuration), Forever()) {
		if o.End.After(now) {
			return o, true
		}
	}
	return Occurrence{}, false
}

// Previous returns the last occurrence that has ended. It searches the last week, then the last year, and only then the whole series.
func (s *Schedule) Previous(now time.Time) (last Occurrence, found bool) {
	for _, from := range []time.Time{now.AddDate(0, 0, -8), now.AddDate(-1, 0, 0), {}} {
		for o := range s.Occurrences(from, now) {
			if !o.End.After(now) {
				last, found = o, true
			}
		}
		if found {
			break
		}
	}
	return last, found
}

// Find returns the occurrence with an ID, at its moved time if it has been moved.
func (s *Schedule) Find(id string) (Occurrence, error) {
	if original, err := time.Parse(idLayout, id); err == nil {
		for date := range s.dates(WallTime{original}, WallTime{original}) {
			e, excepted := s.Exceptions[id]
			if !excepted {
				e = Exception{Start: date}
			}
			if date.ID() == id && !e.Deleted() {
				return s.occurrence(id, e), nil
			}
		}
	}
	return Occurrence{}, ErrNoOccurrence
}

// SetException moves or deletes one occurrence of a series.
func (s *Schedule) SetException(id string, e Exception) error {
	if _, err := s.Find(id); err != nil {
		return err
	}
	exceptions := map[string]Exception{}
	maps.Copy(exceptions, s.Exceptions) // Copies of the schedule share the old map, so it is not changed.
	exceptions[id], s.Exceptions = e, exceptions
	return nil
}

// end returns when the last occurrence ends.
func (s *Schedule) end() time.Time {
	if s.Last == (WallTime{}) {
		return Forever()
	}
	end := s.occurrence("", Exception{Start: s.Last}).End
	for _, o := range s.Moved() {
		if o.End.After(end) {
			end = o.End
		}
	}
	return end
}

// Nearest returns the next occurrence or, if the series is over, the last.
func (s *Schedule) Nearest(now time.Time) Occurrence {
	date, ahead := s.Next(now)
	if !ahead {
		date, _ = s.Previous(now)
	}
	return date
}
