package icalimport

import (
	"slices"
	"sort"
	"strings"
	"time"

	"meetclub/backend/model/meeting"
)

const (
	// checkedYears is how far ahead an IANA zone must agree with a file's own to stand for it.
	checkedYears   = 10
	maxObservances = 300
	maxTransitions = 2000
)

type transition struct {
	at       time.Time
	from, to time.Duration
}

// transitions are the changes of offset that a VTIMEZONE defines, in order.
type transitions []transition

// readTransitions expands a VTIMEZONE up to the end of a year. It returns nil if any part cannot be read.
func readTransitions(definition *component, lastYear int) (all transitions) {
	if len(definition.children) > maxObservances {
		return nil
	}
	for _, observance := range definition.children {
		from, fromOK := parseOffset(observance.text("TZOFFSETFROM"))
		to, toOK := parseOffset(observance.text("TZOFFSETTO"))
		onsets, ok := observance.onsets(from, lastYear)
		if !ok && from == to { // Tencent's mail gives a zone without daylight saving time no start.
			onsets, ok = []time.Time{{}}, true
		}
		if !fromOK || !toOK || !ok || len(all)+len(onsets) > maxTransitions {
			return nil
		}
		for _, wall := range onsets {
			all = append(all, transition{wall.Add(-from), from, to})
		}
	}
	slices.SortStableFunc(all, func(a, b transition) int { return a.at.Compare(b.at) })
	return all
}

func parseOffset(text string) (time.Duration, bool) {
	for _, layout := range []string{"-0700", "-070000"} {
		if t, err := time.Parse(layout, text); err == nil {
			_, seconds := t.Zone()
			return time.Duration(seconds) * time.Second, true
		}
	}
	return 0, false
}

// onsets returns the wall times at which a STANDARD or DAYLIGHT component begins.
func (c *component) onsets(before time.Duration, lastYear int) (walls []time.Time, ok bool) {
	for _, p := range append([]property{c.first("DTSTART")}, c.items("RDATE")...) {
		wall, err := time.Parse(wallLayout, strings.TrimSuffix(p.value, "Z"))
		if err != nil {
			return nil, false
		}
		walls = append(walls, wall)
	}
	if c.text("RRULE") == "" {
		return walls, true
	}
	r, ok := splitRule(c.text("RRULE"))
	if !ok || r["FREQ"] != "YEARLY" {
		return nil, false
	}
	// Outlook starts its rules on 1 January 1601, so the start is moved to a year and a month that a schedule can have.
	start := walls[0].AddDate(max(0, 1970-walls[0].Year()), 0, 0)
	if months := numbers(r["BYMONTH"]); len(months) == 1 && r["BYDAY"]+r["BYMONTHDAY"] != "" {
		start = start.AddDate(0, months[0]-int(start.Month()), 1-start.Day())
	}
	s, ok := r.schedule(start, time.UTC, func(wall time.Time) time.Time { return wall.Add(-before) })
	if !ok {
		return nil, false
	}
	if until, err := time.Parse(utcLayout, r["UNTIL"]); err == nil { // The schedule is in wall time, and UNTIL is in UTC.
		s.Rule = strings.Replace(s.Rule, r["UNTIL"], until.Add(before).Format(utcLayout), 1)
	}
	if s.Normalize() != nil { // The rule ended before 1970.
		return walls, true
	}
	for o := range s.Occurrences(walls[0], time.Date(lastYear+1, 1, 1, 0, 0, 0, 0, time.UTC)) {
		walls = append(walls, o.Start)
	}
	return walls, true
}

func (t transitions) offset(instant time.Time) time.Duration {
	next := sort.Search(len(t), func(i int) bool { return t[i].at.After(instant) })
	if next == 0 {
		return t[0].from
	}
	return t[next-1].to
}

// instant treats a repeated or skipped wall time as [meeting.WallTime.In] does.
func (t transitions) instant(wall time.Time) time.Time {
	before, after := t.offset(wall.Add(-meeting.MaxDuration)), t.offset(wall.Add(meeting.MaxDuration))
	if t.offset(wall.Add(-before)) != before && t.offset(wall.Add(-after)) == after {
		return wall.Add(-after)
	}
	return wall.Add(-before)
}

func (t transitions) agree(location *time.Location, instant time.Time) bool {
	_, seconds := instant.In(location).Zone()
	return t.offset(instant) == time.Duration(seconds)*time.Second
}

// match returns an IANA zone that has the same offset on every day of the coming years, or nil. It tries the likely ones first.
func (t transitions) match(now time.Time, likely ...*time.Location) *time.Location {
	for _, name := range commonZones {
		likely = append(likely, load(name))
	}
	now = now.UTC().Truncate(24 * time.Hour).Add(12 * time.Hour)
	for _, location := range append(likely, fixedZone(int(t.offset(now).Hours()))) {
		day, end := now, now.AddDate(checkedYears, 0, 0)
		for location != nil && day.Before(end) && t.agree(location, day) {
			day = day.Add(24 * time.Hour)
		}
		if !day.Before(end) {
			return location
		}
	}
	return nil
}
