package planning

import (
	"slices"
	"time"

	"meetclub/backend/base/fault"
)

// ErrHours refuses working hours that are empty.
var ErrHours = fault.Define(fault.Invalid, "bad_working_hours", "上下班时间不能相同", "The start and the end must differ")

// WorkingHours say when someone can usually meet, in their own time zone.
type WorkingHours struct {
	Days  []time.Weekday `json:"days" minItems:"1" maxItems:"7" minimum:"0" maximum:"6" doc:"0 is Sunday."`
	Start string         `json:"start" pattern:"^([01]\\d|2[0-3]):[0-5]\\d$" patternDescription:"a time such as 09:00"`
	End   string         `json:"end" pattern:"^([01]\\d|2[0-3]):[0-5]\\d$" patternDescription:"a time such as 18:00" doc:"One before the start is on the next day."`
}

func officeHours() WorkingHours {
	return WorkingHours{[]time.Weekday{time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday}, "09:00", "18:00"}
}

func (h WorkingHours) check() error {
	if h.Start == h.End {
		return fault.InField("workingHours", ErrHours)
	}
	return nil
}

// Between lists the working time within [from, to), in order.
func (h WorkingHours) Between(from, to time.Time, zone *time.Location) (spans []Span) {
	at := func(day time.Time, clock string) time.Time {
		t, _ := time.Parse("15:04", clock) // The API has checked it.
		return time.Date(day.Year(), day.Month(), day.Day(), t.Hour(), t.Minute(), 0, 0, zone)
	}
	for day := at(from.In(zone), "12:00").AddDate(0, 0, -1); day.Before(to.AddDate(0, 0, 1)); day = day.AddDate(0, 0, 1) {
		span := Span{at(day, h.Start), at(day, h.End)}
		if h.End < h.Start {
			span.End = at(day.AddDate(0, 0, 1), h.End)
		}
		if slices.Contains(h.Days, day.Weekday()) {
			spans = append(spans, span)
		}
	}
	return Merge(spans, from, to)
}

// A Span is a stretch of time, without its end.
type Span struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
}

// Merge cuts spans to [from, to), sorts them, and joins those that touch. The result is in UTC, and never nil.
func Merge(spans []Span, from, to time.Time) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return a.Start.Compare(b.Start) })
	merged := make([]Span, 0, len(spans))
	for _, span := range spans {
		span = Span{later(span.Start, from).UTC(), earlier(span.End, to).UTC()}
		switch last := len(merged) - 1; {
		case !span.Start.Before(span.End):
		case last >= 0 && !span.Start.After(merged[last].End):
			merged[last].End = later(merged[last].End, span.End)
		default:
			merged = append(merged, span)
		}
	}
	return merged
}

// Gaps returns the time within [from, to) that none of the spans covers.
func Gaps(spans []Span, from, to time.Time) (gaps []Span) {
	for _, span := range append(Merge(spans, from, to), Span{to, to}) {
		if from.Before(span.Start) {
			gaps = append(gaps, Span{from, span.Start})
		}
		from = span.End
	}
	return gaps
}

func later(a, b time.Time) time.Time   { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }
