package icalimport

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/meeting"
)

// exclude applies one EXDATE. It also removes a date that was moved.
func (s *series) exclude(p property) *fault.Error {
	at, problem := s.stamp(p, &s.start.zone)
	if problem != nil {
		return problem
	}
	before := len(s.extras)
	maps.DeleteFunc(s.extras, func(_ int64, e extra) bool { return at.names(e.original) })
	if id := s.regularDate(at, at.dateOnly); id != "" {
		s.exceptions[id] = meeting.Exception{}
	} else if len(s.extras) == before && s.regularDate(at, true) != "" && at.instant.AddDate(0, 0, 1).After(s.Now) {
		s.event.Note(noteStrayDate.With("date", at.wall.Format(time.DateOnly)))
	}
	return nil
}

// names reports whether an EXDATE or a RECURRENCE-ID means the date that starts at start.
func (s stamp) names(start stamp) bool {
	if s.dateOnly {
		return s.wall.Equal(start.wall.Truncate(24 * time.Hour))
	}
	return s.instant.Equal(start.instant)
}

// applyOverrides applies the newest version of each changed date.
func (s *series) applyOverrides(ctx context.Context, overrides []entry) *fault.Error {
	done, ownDetails := map[string]bool{}, 0
	for _, e := range slices.Backward(overrides) {
		if e.first("RECURRENCE-ID").params["RANGE"] != "" {
			return skipRange
		}
		original, problem := e.stamp(e.first("RECURRENCE-ID"), &s.start.zone)
		if problem != nil || e.damaged || ctx.Err() != nil {
			return skipBadTime
		}
		if e.unusable() == skipReply {
			continue
		}
		// Exchange may name a date by the midnight of its day.
		id := s.regularDate(original, original.wall.Equal(original.wall.Truncate(24*time.Hour)) && (original.dateOnly || original.zone.location != time.UTC))
		if id == "" {
			if !done[original.id] {
				s.replaceExtra(e, original)
			}
			done[original.id] = true
		} else if !done[id] {
			if done[id] = true; s.move(id, e, original) {
				ownDetails++
			}
		}
	}
	if ownDetails > 0 {
		s.event.Note(noteDateDetails.With("count", ownDetails))
	}
	return nil
}

// move changes or deletes a date of the rule. It reports whether a date that is still ahead loses details of its own.
func (s *series) move(id string, e entry, original stamp) (losesDetails bool) {
	s.exceptions[id] = meeting.Exception{}
	if e.cancelled() {
		return false
	}
	date := s.inherit(e, keyOf(e.uid(), original.id))
	var start time.Time
	if date.Skipped == nil {
		start = date.Schedule.Start.In(date.Schedule.Zone())
	}
	wall, ok := wallIn(start, s.regular.Zone())
	// A date that the series cannot hold leaves it, and is listed alone. So does one that is private when the series is not.
	if !ok || date.Private && !s.event.Private {
		date.Note(noteExtraDate)
		s.others = append(s.others, date)
		return false
	}
	moved := meeting.Exception{Start: wall}
	if date.Schedule.Minutes != s.minutes {
		moved.Minutes = date.Schedule.Minutes
	}
	if s.exceptions[id] = moved; wall.ID() == id && moved.Minutes == 0 {
		delete(s.exceptions, id)
	}
	return start.After(s.Now) && (date.Topic != s.event.Topic || date.Agenda != s.event.Agenda || !slices.Equal(date.Attendees, s.event.Attendees))
}

// inherit converts a changed date. What it leaves out is as in the series.
func (s *series) inherit(e entry, key string) Event {
	merged := *e.component
	merged.properties = maps.Clone(merged.properties)
	for _, name := range []string{"SUMMARY", "DESCRIPTION", "LOCATION", "ORGANIZER", "ATTENDEE", "CLASS"} {
		if merged.properties[name] == nil {
			merged.properties[name] = s.properties[name]
		}
	}
	if merged.text("DTEND")+merged.text("DURATION") == "" {
		merged.properties["DURATION"] = []property{{value: "PT" + strconv.Itoa(s.minutes) + "M"}}
	}
	return entry{&merged, e.calendar}.single(key)
}

// replaceExtra applies a change to a date outside the rule. If there is no such date, the change is a meeting of its own.
func (s *series) replaceExtra(e entry, original stamp) {
	for _, at := range slices.Sorted(maps.Keys(s.extras)) {
		if was := s.extras[at]; original.names(was.original) {
			s.extras[at] = extra{was.original, s.inherit(e, was.event.Key)}
			return
		}
	}
	event := s.inherit(e, keyOf(e.uid(), original.id))
	event.Note(noteOrphan)
	s.extras[original.instant.Unix()] = extra{original, event}
}
