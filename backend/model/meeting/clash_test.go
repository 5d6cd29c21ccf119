package meeting

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var year2027 = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func anySeries(t *rapid.T, label string) *Schedule {
	minute := func(name string) WallTime {
		return WallTimeAt(year2027.Add(time.Duration(rapid.IntRange(60*48, 110*48).Draw(t, label+name)) * 30 * time.Minute))
	}
	s := &Schedule{
		Start: minute("start"), Minutes: rapid.SampledFrom([]int{30, 60, 240, 1440}).Draw(t, label+"minutes"),
		Timezone: rapid.SampledFrom([]string{"America/New_York", "America/New_York", "Europe/Berlin", "Pacific/Kiritimati", "Pacific/Pago_Pago"}).Draw(t, label+"zone"),
		Rule:     rapid.SampledFrom([]string{"", "FREQ=DAILY", "FREQ=DAILY;INTERVAL=3", "FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,WE", "FREQ=MONTHLY;BYDAY=2SU"}).Draw(t, label+"rule"),
	}
	if s.Rule != "" {
		s.Rule += rapid.SampledFrom([]string{";COUNT=9", ";COUNT=40", ";UNTIL=20271201"}).Draw(t, label+"end")
	}
	require.NoError(t, s.Normalize())
	for i, o := range allDates(s) {
		if kind := rapid.IntRange(0, 9).Draw(t, label+"exception"); s.Rule != "" && i < 6 && kind < 2 {
			require.NoError(t, s.SetException(o.ID, []Exception{{}, {Start: minute(fmt.Sprint("moved", i))}}[kind]))
		}
	}
	return s
}

func allDates(s *Schedule) []Occurrence { return slices.Collect(s.Occurrences(time.Time{}, Forever())) }

func idsOf(dates []Occurrence) (ids []string) {
	for _, o := range dates {
		ids = append(ids, o.ID+o.Start.String()+o.End.String())
	}
	slices.Sort(ids)
	return ids
}

func TestClashesAreThoseOfComparingEveryPair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b, now := anySeries(t, "a"), anySeries(t, "b"), year2027.AddDate(0, 0, 70)
		theirs := allDates(b)
		want := slices.DeleteFunc(allDates(a), func(o Occurrence) bool { return !o.End.After(now) || !slices.ContainsFunc(theirs, o.Overlaps) })
		require.Equal(t, idsOf(want), slices.Compact(idsOf(a.Clashes(b, now, 1000))))
	})
}

func TestEndlessSeriesClashYearsLater(t *testing.T) {
	series := func(start, rule string) *Schedule {
		s := &Schedule{Timezone: "Asia/Shanghai", Minutes: 60, Rule: rule}
		s.Start, _ = ParseWallTime(start)
		require.NoError(t, s.Normalize())
		return s
	}
	fridays, thirteenths := series("2027-01-01T09:00", "FREQ=WEEKLY"), series("2027-01-13T09:30", "FREQ=MONTHLY;INTERVAL=12")
	require.Equal(t, "20340113T090000", fridays.Clashes(thirteenths, year2027, 1)[0].ID)
	require.Len(t, fridays.Clashes(series("2100-01-01T09:00", ""), year2027, 5), 1)
	require.Empty(t, fridays.Clashes(series("2027-01-01T10:00", "FREQ=DAILY"), year2027, 5))
}

func TestTheTwoPartsOfASplitHaveEveryDateOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := anySeries(t, "")
		dates := allDates(s)
		at := rapid.SampledFrom(dates).Draw(t, "at")
		before, from, err := s.SplitAt(at.ID)
		require.NoError(t, err)
		require.Equal(t, idsOf(slices.DeleteFunc(slices.Clone(dates), func(o Occurrence) bool { return o.ID < at.ID })), idsOf(allDates(from)))
		earlier := slices.DeleteFunc(dates, func(o Occurrence) bool { return o.ID >= at.ID })
		if require.Equal(t, len(earlier) == 0, before == nil); before != nil {
			require.Equal(t, idsOf(earlier), idsOf(allDates(before)))
		}
	})
}
