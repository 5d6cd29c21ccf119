package icalimport

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/model/meeting"
)

const (
	dateLayout     = "20060102"
	wallLayout     = "20060102T150405"
	utcLayout      = "20060102T150405Z"
	defaultMinutes = 60
)

// A stamp is a date or a time in a file.
type stamp struct {
	wall     time.Time // as written, as if in UTC
	instant  time.Time
	zone     zone
	id       string // the same for each way of writing the time, and for each reader
	dateOnly bool
	floating bool
}

// stamp reads a property with one time. One that names no zone is in the given zone, or else in the calendar's.
func (c *calendar) stamp(p property, floating *zone) (s stamp, problem *fault.Error) {
	text := strings.ToUpper(strings.TrimSpace(p.value))
	text, isUTC := strings.CutSuffix(text, "Z")
	layout := wallLayout
	if s.dateOnly = len(text) == len(dateLayout); s.dateOnly {
		layout = dateLayout
	}
	var err error
	if s.wall, err = time.Parse(layout, text); err != nil {
		return s, skipBadTime
	}
	name := strings.Trim(p.params["TZID"], ` "`)
	switch {
	case isUTC:
		s.zone = zone{location: time.UTC}
	case name == "" || s.dateOnly:
		s.zone, s.floating = *cmp.Or(floating, &c.floating), true
	default:
		if s.zone = c.zone(name); s.zone.location == nil && s.zone.rules == nil {
			return s, skipZone.With("zone", normalize.Truncate(name, 80))
		}
	}
	s.instant = s.zone.instant(s.wall)
	if s.id = s.instant.UTC().Format(utcLayout); s.floating {
		s.id = text
	}
	return s, nil
}

// wallIn returns an instant's wall time in a zone. It fails if that is out of range, or would mean another instant.
func wallIn(instant time.Time, zone *time.Location) (meeting.WallTime, bool) {
	wall, err := meeting.ParseWallTime(meeting.WallTimeAt(instant.In(zone)).String())
	return wall, err == nil && wall.In(zone).Equal(instant)
}

// span returns when an entry starts and how long it lasts, and notes in event what it had to assume.
func (e entry) span(event *Event) (start stamp, minutes int, problem *fault.Error) {
	if problem := e.unusable(); problem != nil {
		return start, 0, problem
	}
	if start, problem = e.stamp(e.first("DTSTART"), nil); problem != nil {
		return start, 0, problem
	}
	if start.dateOnly || e.is("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE") {
		return start, 0, skipAllDay
	}
	if p := e.first("DTSTART"); start.zone.name == "" && !start.floating && p.params["TZID"] != "" && namedZone(p.params["TZID"]) != time.UTC {
		event.Note(noteTwoZones)
	}
	if start.floating {
		event.Note(noteFloating.With("zone", start.zone.location.String()))
	}
	end := e.first("DTEND")
	if end.value == "" {
		end = e.first("DURATION")
	}
	minutes, problem = e.minutes(event, start, end)
	return start, minutes, problem
}

var durationShape = regexp.MustCompile(`^\+?P(?:(\d{1,6})W)?(?:(\d{1,6})D)?(?:T(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,6})S)?)?$`)

// minutes returns the length from start to end, which is a time, a duration or empty.
func (c *calendar) minutes(event *Event, start stamp, end property) (int, *fault.Error) {
	var length time.Duration
	if parts := durationShape.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(end.value))); parts != nil {
		number := func(i int) int {
			n, _ := strconv.Atoi(parts[i]) // A part that is left out is 0.
			return n
		}
		days := start.zone.instant(start.wall.AddDate(0, 0, min(7*number(1)+number(2), 2))).Sub(start.instant)
		length = days + time.Duration(number(3))*time.Hour + time.Duration(number(4))*time.Minute + time.Duration(number(5))*time.Second
	} else if end.value != "" {
		until, problem := c.stamp(end, &start.zone)
		if problem != nil {
			return 0, problem
		}
		length = until.instant.Sub(start.instant)
	}
	switch {
	case length < 0:
		return 0, skipBadTime
	case length > meeting.MaxDuration:
		return 0, skipTooLong
	case length == 0:
		event.Note(noteNoLength)
		return defaultMinutes, nil
	case length%time.Minute != 0:
		event.Note(noteRounded)
	}
	return int((length + time.Minute - 1) / time.Minute), nil
}

// items returns each value of a property that may be repeated, and may hold a list. It stops once there are too many.
func (c *component) items(name string) (all []property) {
	for _, p := range c.properties[name] {
		for value := range strings.SplitSeq(p.value, ",") {
			if value = strings.TrimSpace(value); value != "" {
				all = append(all, property{value, p.params})
			}
			if len(all) > maxExceptions {
				return all
			}
		}
	}
	return all
}
