package icalimport

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"meetclub/backend/model/meeting"
)

const maxRuleBytes = 500

// A rule is an RRULE's parts by name. Its methods rewrite it into what [meeting.ParseRule] accepts, but only where that
// gives the same dates. What they leave in place is refused there.
type rule map[string]string

func splitRule(text string) (r rule, ok bool) {
	r = rule{}
	for part := range strings.SplitSeq(strings.ToUpper(strings.ReplaceAll(text, " ", "")), ";") {
		name, value, _ := strings.Cut(part, "=")
		if r[name] != "" && r[name] != value {
			return nil, false
		}
		if value != "" && !strings.HasPrefix(name, "X-") && part != "RSCALE=GREGORIAN" {
			r[name] = value
		}
	}
	return r, len(text) <= maxRuleBytes
}

// numbers returns a list's numbers, sorted and each once. It returns nil if any item is not a number.
func numbers(list string) (all []int) {
	for item := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(item)
		if err != nil {
			return nil
		}
		all = append(all, n)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// schedule returns the series that starts at a wall time, not yet normalized. instant gives the meaning of an UNTIL that is not in UTC.
func (r rule) schedule(start time.Time, location *time.Location, instant func(wall time.Time) time.Time) (s meeting.Schedule, ok bool) {
	for name, value := range map[string]int{"BYHOUR": start.Hour(), "BYMINUTE": start.Minute(), "BYSECOND": start.Second()} {
		if slices.Equal(numbers(r[name]), []int{value}) {
			delete(r, name)
		}
	}
	until := r["UNTIL"]
	if day := strings.TrimSuffix(until, "Z"); len(day) == len(dateLayout) {
		until = day + "T235959"
	}
	if wall, err := time.Parse(wallLayout, until); err == nil {
		r["UNTIL"] = instant(wall).UTC().Format(utcLayout)
	}
	if r["UNTIL"] > "2200" && r["UNTIL"] < "A" { // Some programs write "never" as a year such as 4501.
		delete(r, "UNTIL")
	}
	r.rewriteMonths(start)
	r.rewritePosition()
	s = meeting.Schedule{Start: meeting.WallTimeAt(start), Timezone: location.String(), Rule: r.String()}
	_, ruleErr := meeting.ParseRule(s.Rule)
	_, startErr := meeting.ParseWallTime(s.Start.String())
	return s, ruleErr == nil && startErr == nil
}

// rewriteMonths turns a yearly rule, or evenly spaced months that include the start's, into an interval of months.
func (r rule) rewriteMonths(start time.Time) {
	yearly, months := r["FREQ"] == "YEARLY", numbers(r["BYMONTH"])
	if yearly && r["BYMONTH"]+r["BYDAY"]+r["BYMONTHDAY"] == "" {
		months = []int{int(start.Month())}
	}
	interval, err := strconv.Atoi(cmp.Or(r["INTERVAL"], "1"))
	if err != nil || interval < 1 || interval > 1000 || !slices.Contains(months, int(start.Month())) || 12%len(months) != 0 {
		return
	}
	step := 12 / len(months)
	for i, month := range months {
		if month != months[0]+i*step || month < 1 || month > 12 {
			return
		}
	}
	switch {
	case yearly && len(months) == 1:
		step *= interval
	case r["FREQ"] == meeting.Monthly && interval%step == 0:
		step = interval
	case yearly && interval == 1 && r["BYSETPOS"] == "", r["FREQ"] == meeting.Monthly && interval == 1:
	default:
		return
	}
	r["FREQ"], r["INTERVAL"] = meeting.Monthly, strconv.Itoa(step)
	delete(r, "BYMONTH")
}

// rewritePosition replaces BYSETPOS where it picks the nth of one weekday in a month, or the nth day of a month.
func (r rule) rewritePosition() {
	positions := numbers(r["BYSETPOS"])
	if positions == nil || r["FREQ"] != meeting.Monthly {
		return
	}
	weekdays := slices.Sorted(strings.SplitSeq(r["BYDAY"], ","))
	switch monthDays := numbers(r["BYMONTHDAY"]); {
	case r["BYMONTHDAY"] == "" && slices.Contains(meeting.DayCodes, r["BYDAY"]) && !slices.Contains(positions, 0):
		var days []string
		for _, position := range positions {
			days = append(days, strconv.Itoa(position)+r["BYDAY"])
		}
		r["BYDAY"] = strings.Join(days, ",")
	case r["BYMONTHDAY"] == "" && slices.Equal(weekdays, slices.Sorted(slices.Values(meeting.DayCodes))):
		r["BYMONTHDAY"] = r["BYSETPOS"]
		delete(r, "BYDAY")
	case r["BYDAY"] == "" && r["BYSETPOS"] == "-1" && slices.Equal(monthDays, []int{28, 29, 30, 31}):
		r["BYMONTHDAY"] = "-1"
	default:
		return
	}
	delete(r, "BYSETPOS")
}

func (r rule) String() string {
	parts := []string{"FREQ=" + r["FREQ"]}
	for _, name := range slices.Sorted(maps.Keys(r)) {
		if part := name + "=" + r[name]; name != "FREQ" && part != "INTERVAL=1" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ";")
}
