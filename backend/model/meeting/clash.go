package meeting

import (
	"slices"
	"time"
)

// calendarCycle is the number of years after which dates fall on the same weekdays again. Two series that have not met
// within it are taken never to meet.
const calendarCycle = 28

// Overlaps reports whether two occurrences share any time. One that ends as the other starts does not.
func (o Occurrence) Overlaps(other Occurrence) bool {
	return o.Start.Before(other.End) && other.Start.Before(o.End)
}

// During lists the occurrences that overlap [from, to), in order.
func (s *Schedule) During(from, to time.Time) []Occurrence {
	return slices.DeleteFunc(slices.Collect(s.Occurrences(from.Add(-MaxDuration), to)), func(o Occurrence) bool { return !o.End.After(from) })
}

// Clashes lists the first occurrences of s, up to limit, that have not ended and that overlap one of other's.
func (s *Schedule) Clashes(other *Schedule, now time.Time, limit int) []Occurrence {
	found := s.regularClashes(other, now, limit)
	for _, moved := range s.Moved() {
		if len(other.During(moved.Start, moved.End)) > 0 {
			found = append(found, moved)
		}
	}
	for _, moved := range other.Moved() {
		found = append(found, s.During(moved.Start, moved.End)...)
	}
	return Earliest(slices.DeleteFunc(found, func(o Occurrence) bool { return !o.End.After(now) }), limit)
}

// Earliest sorts occurrences of one meeting, and returns up to limit different ones.
func Earliest(all []Occurrence, limit int) []Occurrence {
	slices.SortFunc(all, func(a, b Occurrence) int { return a.Start.Compare(b.Start) })
	all = slices.CompactFunc(all, func(a, b Occurrence) bool { return a.ID == b.ID })
	return all[:min(limit, len(all))]
}

// regularClashes compares the dates that have no exception. Turning a wall time into an instant is the slow part, so it
// first rules out what the times of day and the two rules' days can rule out.
func (s *Schedule) regularClashes(other *Schedule, now time.Time, limit int) (found []Occurrence) {
	from := slices.MaxFunc([]time.Time{now.UTC(), s.Start.clock, other.Start.clock}, time.Time.Compare).AddDate(0, 0, -3)
	until := from.AddDate(calendarCycle, 0, 3)
	if other.Last != (WallTime{}) && other.Last.clock.Before(until) {
		until = other.Last.clock.AddDate(0, 0, 3)
	}
	offsets, rule := s.daysWithinReach(other, from), other.Recurrence()
	if len(offsets) == 0 {
		return nil
	}
	for date := range s.dates(WallTimeAt(from), WallTimeAt(until)) {
		for _, offset := range offsets {
			theirs, has := other.dateOn(date.day()+offset, rule)
			if !has {
				continue
			}
			own := s.occurrence(date.ID(), Exception{Start: date})
			if own.End.After(now) && own.Overlaps(other.occurrence("", Exception{Start: theirs})) && !s.excepts(date) && !other.excepts(theirs) {
				if found = append(found, own); len(found) == limit {
					return found
				}
				break
			}
		}
	}
	return found
}

func (s *Schedule) excepts(date WallTime) bool {
	_, excepted := s.Exceptions[date.ID()]
	return excepted
}

// daysWithinReach lists by how many days a date of other can follow a date of s and still overlap it.
func (s *Schedule) daysWithinReach(other *Schedule, around time.Time) (offsets []int) {
	const day = 24 * time.Hour
	span := func(x *Schedule) (start, end time.Duration) {
		start = time.Duration(x.Start.clock.Unix())*time.Second - time.Duration(x.Start.day())*day
		return start, start + time.Duration(x.Minutes)*time.Minute
	}
	start, end := span(s)
	theirStart, theirEnd := span(other)

	// Clocks change at night, so they cannot move two daytime meetings of one zone against each other.
	slack := 2 * time.Hour
	if s.Timezone == other.Timezone && min(start, theirStart) >= 5*time.Hour && max(end, theirEnd) <= 22*time.Hour {
		slack = 0
	}
	_, own := around.In(s.Zone()).Zone()
	_, theirs := around.In(other.Zone()).Zone()
	for offset := -3; offset <= 3; offset++ {
		shift := time.Duration(offset)*day + time.Duration(own-theirs)*time.Second
		if theirStart+shift < end+slack && start-slack < theirEnd+shift {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}
