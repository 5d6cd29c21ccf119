package meeting

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"meetclub/backend/base/store"
)

// A series that is changed from one date on is stored as two meetings, as calendars do it. The first keeps its ID, its
// past and the number. The later part has no number of its own, and meets under the first one's.

var bySharedNumber = store.Index[Meeting]{Name: "meetings.sharedNumber", Key: func(m *Meeting) string { return m.SharedNumber }}

// LaterParts lists the meetings that have been split from m and meet under its number, oldest first.
func (m *Meeting) LaterParts(tx *store.Tx) ([]*Meeting, error) {
	return Meetings.GetAll(tx, slices.Collect(bySharedNumber.IDs(tx, m.Number)))
}

// HeldUnder reads the stored meetings that meet under m's number.
func (m *Meeting) HeldUnder(tx *store.Tx) ([]*Meeting, error) {
	if m.Personal {
		return InPersonalRoom(tx, m.HostID)
	}
	return Meetings.GetAll(tx, slices.AppendSeq(slices.Collect(byNumber.IDs(tx, m.Number)), bySharedNumber.IDs(tx, m.Number)))
}

// Room returns the meeting that has the number and the passcode which m meets under. For most meetings that is m itself.
func (m *Meeting) Room(tx *store.Tx) (*Meeting, error) {
	switch {
	case m.UsePMI:
		return PersonalRoomOf(tx, m.HostID)
	case m.SharedNumber != "":
		return Meetings.Find(tx, byNumber, m.SharedNumber)
	}
	return m, nil
}

// nearestPart returns whichever of a series' parts has the date that is nearest to now.
func nearestPart(tx *store.Tx, first *Meeting, now time.Time) (*Meeting, error) {
	later, err := first.LaterParts(tx)
	if len(later) == 0 {
		return first, err
	}
	distance := func(m *Meeting) time.Duration {
		away := Forever().Sub(now)
		if next, ahead := m.Next(now); ahead {
			away = max(0, next.Start.Sub(now))
		}
		if last, past := m.Previous(now); past {
			away = min(away, now.Sub(last.End))
		}
		return away
	}
	return slices.MinFunc(append(later, first), func(a, b *Meeting) int { return cmp.Compare(distance(a), distance(b)) }), nil
}

var ruleEnd = regexp.MustCompile(`(?:UNTIL|COUNT)=\w+;?`)

// SplitAt divides a series into the dates before an occurrence, and that one with all that follow. Each keeps its
// exceptions. If no date is left before it, the first result is nil.
func (s *Schedule) SplitAt(id string) (before, from *Schedule, err error) {
	if _, err := s.Find(id); err != nil {
		return nil, nil, err
	}
	original, _ := time.Parse(idLayout, id) // Find has checked it.
	before, from = s.withExceptions(func(other string) bool { return other < id }), s.withExceptions(func(other string) bool { return other >= id })
	earlier := slices.Collect(s.dates(s.Start, WallTime{original.AddDate(0, 0, -1)}))

	from.Start = WallTime{original}
	if count := s.Recurrence().Count; count > 0 {
		from.endWith("COUNT=" + strconv.Itoa(count-len(earlier)))
	}
	if err := from.Normalize(); err != nil || !slices.ContainsFunc(earlier, func(date WallTime) bool { return !s.excepts(date) || !s.Exceptions[date.ID()].Deleted() }) {
		return nil, from, err
	}
	before.endWith("UNTIL=" + earlier[len(earlier)-1].clock.Format("20060102"))
	return before, from, before.Normalize()
}

func (s *Schedule) withExceptions(keep func(id string) bool) *Schedule {
	part := *s
	part.Exceptions = maps.Clone(s.Exceptions)
	maps.DeleteFunc(part.Exceptions, func(id string, _ Exception) bool { return !keep(id) })
	return &part
}

func (s *Schedule) endWith(part string) {
	s.Rule = strings.TrimSuffix(ruleEnd.ReplaceAllString(s.Rule, ""), ";") + ";" + part
}
