package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/connector/mail"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow/schedule/ical"
)

// CalendarType is the content type of a calendar file.
const CalendarType = "text/calendar; charset=utf-8"

// The iTIP methods (RFC 5546).
const (
	publish = "PUBLISH"
	request = "REQUEST"
	cancel  = "CANCEL"
)

// yearsAhead is how many years of time zone changes and excluded dates are written. It is enough to detect a zone's yearly rule.
const yearsAhead = 12

// A calendar is one iCalendar object being written.
type calendar struct {
	ical.Writer
	method string
	lang   fault.Language
	now    time.Time

	// These are set only for a calendar that is attached to mail.
	organizer, attendee string
	sentBy              string // the address of whoever acts for the organizer
	optional            bool
	only                *meeting.Occurrence // set if the mail is about a single occurrence
}

// Calendar returns meetings as an iCalendar file to import or subscribe to.
func Calendar(name string, summaries []Summary, lang fault.Language, now time.Time) []byte {
	return (&calendar{method: publish, lang: lang, now: now}).write(name, summaries)
}

func (c *calendar) write(name string, summaries []Summary) []byte {
	c.Component("VCALENDAR", func() {
		c.Line("VERSION", "2.0")
		c.Line("PRODID", "-//MeetClub//MeetClub//EN")
		c.Line("METHOD", c.method)
		if name != "" {
			c.Text("X-WR-CALNAME", name)
		}
		c.zones(summaries)
		for _, summary := range summaries {
			if c.only != nil {
				c.oneDate(summary, *c.only)
				continue
			}
			c.series(summary)
			for _, moved := range summary.Moved() {
				c.oneDate(summary, moved)
			}
		}
	})
	return c.Bytes()
}

func (c *calendar) zones(summaries []Summary) {
	years := map[string][]int{}
	for _, summary := range summaries {
		years[summary.Timezone] = append(years[summary.Timezone], summary.First.In(time.UTC).Year())
	}
	for _, name := range slices.Sorted(maps.Keys(years)) {
		if zone, err := meeting.Zone(name); err == nil {
			c.Zone(zone, slices.Min(years[name]), max(slices.Max(years[name]), c.now.Year())+yearsAhead)
		}
	}
}

func (c *calendar) series(summary Summary) {
	zoned := ";TZID=" + summary.Timezone
	c.event(summary, func() {
		c.Line("DTSTART"+zoned, summary.First.ID()) // Start need not be a date of the rule, but First is.
		c.end(summary, summary.First.In(summary.Zone()).Add(time.Duration(summary.Minutes)*time.Minute))
		if summary.Rule != "" {
			rule, excluded := summary.PortableRule(max(summary.First.In(time.UTC).Year(), c.now.Year()) + yearsAhead)
			c.Line("RRULE", rule)
			for _, date := range excluded {
				c.Line("EXDATE"+zoned, date.ID())
			}
		}
		for _, id := range slices.Sorted(maps.Keys(summary.Exceptions)) {
			if summary.Exceptions[id].Deleted() {
				c.Line("EXDATE"+zoned, id)
			}
		}
	})
}

func (c *calendar) oneDate(summary Summary, o meeting.Occurrence) {
	c.event(summary, func() {
		c.Line("RECURRENCE-ID;TZID="+summary.Timezone, o.ID)
		c.Line("DTSTART;TZID="+summary.Timezone, meeting.WallTimeAt(o.Start).ID())
		c.end(summary, o.End)
	})
}

// end writes DTEND. It uses UTC for a wall time that occurs twice when the clocks go back, if a reader would take the wrong one.
func (c *calendar) end(summary Summary, t time.Time) {
	if wall := meeting.WallTimeAt(t); wall.In(summary.Zone()).Equal(t) {
		c.Line("DTEND;TZID="+summary.Timezone, wall.ID())
	} else {
		c.Line("DTEND", ical.UTC(t))
	}
}

func (c *calendar) event(summary Summary, when func()) {
	c.Component("VEVENT", func() {
		c.Line("UID", fmt.Sprintf("%d-%d@meetclub", summary.ID, summary.CreatedAt.UnixMicro()))
		c.Line("SEQUENCE", strconv.Itoa(summary.Sequence))
		c.Line("DTSTAMP", ical.UTC(c.now))
		when()
		c.Text("SUMMARY", summary.Topic)
		if summary.Options.Confidential { // A shared calendar then shows colleagues only that the time is taken.
			c.Text("CLASS", "PRIVATE")
		}
		c.Text("LOCATION", cmp.Or(summary.PlaceName, summary.Link, summary.numberLine(c.lang)))
		if summary.Link != "" {
			c.Line("URL", summary.Link)
		}
		c.Text("DESCRIPTION", summary.details(toJoin, c.lang))
		c.Line("STATUS", cmp.Or(map[string]string{cancel: "CANCELLED"}[c.method], "CONFIRMED"))
		if c.attendee != "" {
			c.people(summary)
		}
	})
}

func (c *calendar) people(summary Summary) {
	organizer, role := "ORGANIZER;CN="+ical.Quoted(summary.Host.DisplayName), "REQ-PARTICIPANT"
	if c.sentBy != "" {
		organizer += ";SENT-BY=" + ical.Quoted("mailto:"+mail.ASCIIAddress(c.sentBy))
	}
	if c.optional {
		role = "OPT-PARTICIPANT"
	}
	c.Line(organizer, "mailto:"+mail.ASCIIAddress(c.organizer))
	c.Line("ATTENDEE;ROLE="+role+";PARTSTAT=NEEDS-ACTION;RSVP=TRUE", "mailto:"+mail.ASCIIAddress(c.attendee))
}
