package icalimport

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/model/meeting"
)

var reader = Reader{Zone: load("Asia/Shanghai"), Language: fault.English, Now: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}

// file writes a calendar. A | stands for a line break.
func file(parts ...string) []byte {
	return []byte(strings.ReplaceAll("BEGIN:VCALENDAR|VERSION:2.0|"+strings.Join(parts, "")+"END:VCALENDAR|", "|", "\r\n"))
}

func event(lines string) string { return "BEGIN:VEVENT|UID:a|" + lines + "|END:VEVENT|" }

// ownZone defines a zone as Outlook does, with summer time from a Sunday in March to one in October.
func ownZone(name, sunday string) string {
	return "BEGIN:VTIMEZONE|TZID:" + name + "|BEGIN:STANDARD|DTSTART:16010101T030000|TZOFFSETFROM:+0200|TZOFFSETTO:+0100|" +
		"RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=10|END:STANDARD|BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:+0100|" +
		"TZOFFSETTO:+0200|RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=" + sunday + ";BYMONTH=3|END:DAYLIGHT|END:VTIMEZONE|"
}

// outline gives each event's zone, first four dates and notes, or the reason why it is skipped.
func outline(events []Event) string {
	var all []string
	for _, e := range events {
		if e.Skipped != nil {
			all = append(all, "skipped "+e.Skipped.Reason)
			continue
		}
		words := []string{e.Schedule.Timezone}
		for o := range e.Schedule.Occurrences(time.Time{}, meeting.Forever()) {
			if words = append(words, fmt.Sprintf("%s/%.0f", o.Start.Format("060102T1504"), o.End.Sub(o.Start).Minutes())); len(words) > 4 {
				break
			}
		}
		for _, note := range e.Notes {
			words = append(words, note.Reason)
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, "; ")
}

const (
	monday = "DTSTART;TZID=PRC:20270301T090000|DURATION:PT30M|"
	thrice = monday + "RRULE:FREQ=WEEKLY;COUNT=3|"
	second = "RECURRENCE-ID:20270308T010000Z|"
)

func inZone(name string) string {
	return event("DTSTART;TZID=" + name + ":20270322T090000|DURATION:PT1H|RRULE:FREQ=WEEKLY;COUNT=2")
}

func repeating(rule string) string { return event(monday + "RRULE:" + rule) }

var cases = map[string]struct{ events, want string }{
	"Windows zone":         {inZone(`"China Standard Time"`), "Asia/Shanghai 270322T0900/60 270329T0900/60"},
	"label without quotes": {inZone("(UTC+08:00) 北京，重庆，香港特别行政区，乌鲁木齐"), "Asia/Shanghai 270322T0900/60 270329T0900/60"},
	"label with a city":    {inZone("(UTC+01:00) Amsterdam, Berlin, Bern"), "Europe/Berlin 270322T0900/60 270329T0900/60"},
	"prefixed zone":        {inZone("/mozilla.org/20050126_1/Europe/Berlin"), "Europe/Berlin 270322T0900/60 270329T0900/60"},
	"bare offset":          {inZone("GMT+08:00"), "Etc/GMT-8 270322T0900/60 270329T0900/60"},
	"unknown place":        {inZone("(UTC+01:00) Atlantis"), "skipped event_zone"},
	"own zone":             {ownZone("Customized Time Zone", "-1SU") + inZone("Customized Time Zone"), "Europe/Berlin 270322T0900/60 270329T0900/60 zone_matched"},
	"odd zone, series":     {ownZone("Odd", "1SU") + inZone("Odd"), "skipped event_zone"},
	"odd zone, once":       {ownZone("Odd", "1SU") + event("DTSTART;TZID=Odd:20270322T090000|DURATION:PT1H"), "Asia/Shanghai 270322T1500/60"},
	"UTC":                  {event("DTSTART:20270301T010000Z|DTEND:20270301T020000Z|RRULE:FREQ=DAILY;UNTIL=20270302"), "Asia/Shanghai 270301T0900/60 270302T0900/60"},
	"UTC, another day":     {event("DTSTART:20270301T200000Z|DURATION:PT1H|RRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=1"), "UTC 270301T2000/60"},
	"UTC, summer time":     {"X-WR-TIMEZONE:Europe/Berlin|" + event("DTSTART:20270301T010000Z|DURATION:PT1H|RRULE:FREQ=DAILY;COUNT=1"), "UTC 270301T0100/60 repeats_in_utc"},
	"UTC and a zone":       {event("DTSTART;TZID=Asia/Tokyo:20270301T010000Z|DURATION:PT1H"), "Asia/Shanghai 270301T0900/60 zone_conflict"},
	"zone without start":   {"BEGIN:VTIMEZONE|TZID:+8|BEGIN:STANDARD|TZOFFSETFROM: +0800|TZOFFSETTO:+0800|END:STANDARD|END:VTIMEZONE|" + inZone("+8"), "Asia/Shanghai 270322T0900/60 270329T0900/60 zone_matched"},
	"two starts":           {event(monday + "DTSTART:20270401T010000Z"), "skipped event_time"},
	"floating":             {"X-WR-TIMEZONE:Asia/Tokyo|" + event("DTSTART:20270301T090000"), "Asia/Tokyo 270301T0900/60 zone_assumed length_assumed"},
	"seconds":              {event("DTSTART:20270301T010000Z|DTEND:20270301T015959Z"), "Asia/Shanghai 270301T0900/60 length_rounded"},

	"all day":       {event("DTSTART;VALUE=DATE:20270301"), "skipped all_day"},
	"two days":      {event("DTSTART:20270301T010000Z|DURATION:P1DT1M"), "skipped over_a_day"},
	"ends first":    {event("DTSTART:20270301T010000Z|DTEND:20270301T000000Z"), "skipped event_time"},
	"before 1970":   {event("DTSTART:19600301T010000Z"), "skipped event_time"},
	"cancelled":     {event(monday + "STATUS:CANCELLED"), "skipped event_cancelled"},
	"a reply":       {"METHOD:REPLY|" + event(monday), "skipped only_a_reply"},
	"a task":        {"BEGIN:VTODO|UID:t|END:VTODO|", "skipped not_an_event"},
	"newer version": {event("SEQUENCE:10|"+monday) + event("SEQUENCE:9|DTSTART:20270401T010000Z"), "Asia/Shanghai 270301T0900/30; skipped event_superseded"},
	"a bad line":    {event(monday + "no colon here|X-A;B=\"|BEGIN:VALARM|DURATION:PT5M|END:VALARM"), "Asia/Shanghai 270301T0900/30"},

	"nth weekday":    {repeating("FREQ=MONTHLY;COUNT=2;BYDAY=MO;BYSETPOS=1"), "Asia/Shanghai 270301T0900/30 270405T0900/30"},
	"nth day":        {repeating("FREQ=MONTHLY;COUNT=2;BYDAY=SU,MO,TU,WE,TH,FR,SA;BYSETPOS=1"), "Asia/Shanghai 270301T0900/30 270401T0900/30"},
	"first workday":  {repeating("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1"), "skipped event_rule"},
	"yearly":         {repeating("FREQ=YEARLY;INTERVAL=2;COUNT=2"), "Asia/Shanghai 270301T0900/30 290301T0900/30"},
	"yearly weekday": {repeating("FREQ=YEARLY;COUNT=2;BYDAY=MO;BYMONTH=3;BYSETPOS=1"), "Asia/Shanghai 270301T0900/30 280306T0900/30"},
	"quarterly":      {repeating("FREQ=YEARLY;COUNT=3;BYMONTH=3,6,9,12"), "Asia/Shanghai 270301T0900/30 270601T0900/30 270901T0900/30"},
	"uneven months":  {repeating("FREQ=YEARLY;BYMONTH=3,4"), "skipped event_rule"},
	"day of a year":  {repeating("FREQ=YEARLY;BYDAY=9MO"), "skipped event_rule"},
	"hourly":         {repeating("FREQ=HOURLY"), "skipped event_rule"},
	"start off rule": {repeating("FREQ=WEEKLY;BYDAY=TU;COUNT=3"), "Asia/Shanghai 270302T0900/30 270309T0900/30; Asia/Shanghai 270301T0900/30 extra_date"},
	"added date":     {event(monday + "RDATE;VALUE=PERIOD:20270303T020000Z/PT2H"), "Asia/Shanghai 270301T0900/30; Asia/Shanghai 270303T1000/120 extra_date"},

	"deleted, listed":  {event(thrice + "EXDATE:20270301T010000Z,20270315T090000"), "Asia/Shanghai 270308T0900/30"},
	"deleted, by day":  {event(thrice + "EXDATE;VALUE=DATE:20270308|EXDATE;TZID=Asia/Tokyo:20270315T100000"), "Asia/Shanghai 270301T0900/30"},
	"deleted, stray":   {event(thrice + "EXDATE:20270308T050000Z"), "Asia/Shanghai 270301T0900/30 270308T0900/30 270315T0900/30 stray_exception"},
	"deleted, garbled": {event(thrice + "EXDATE:soon"), "skipped event_time"},
	"deleted, all":     {event(thrice + "EXDATE:20270301,20270308,20270315"), "skipped event_no_dates"},
	"moved twice": {
		event(second+"SEQUENCE:2|DTSTART:20270309T060000Z|DURATION:PT45M") + event(thrice) + event(second+"SEQUENCE:1|DTSTART:20270310T060000Z"),
		"Asia/Shanghai 270301T0900/30 270309T1400/45 270315T0900/30",
	},
	"date cancelled":  {event(thrice) + event(second+"STATUS:CANCELLED"), "Asia/Shanghai 270301T0900/30 270315T0900/30"},
	"another topic":   {event(thrice) + event(second+"DTSTART:20270308T010000Z|SUMMARY:Other"), "Asia/Shanghai 270301T0900/30 270308T0900/30 270315T0900/30 date_details"},
	"made all day":    {event(thrice) + event(second+"DTSTART;VALUE=DATE:20270308"), "Asia/Shanghai 270301T0900/30 270315T0900/30; skipped all_day"},
	"orphan":          {event(second + monday), "Asia/Shanghai 270301T0900/30 orphaned_date"},
	"and following":   {event(thrice) + event("RECURRENCE-ID;RANGE=THISANDFUTURE:20270308T010000Z|"+monday), "skipped event_range"},
	"single, changed": {event(monday) + event("RECURRENCE-ID:20270301T010000Z|DTSTART:20270302T010000Z"), "Asia/Shanghai 270302T0900/30"},
}

func TestDatesAreExactOrHaveAReason(t *testing.T) {
	t.Parallel()
	for name, c := range cases {
		events, err := reader.Read(t.Context(), file(c.events))
		require.NoError(t, err, name)
		assert.Equal(t, c.want, outline(events), name)
	}
}

func TestTextIsReadInEveryEncodingAndFolding(t *testing.T) {
	t.Parallel()
	plain := file(event(monday + `SUMMARY:产品周会\, 上海`))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(plain)
	require.NoError(t, err)
	gbk, err := simplifiedchinese.GBK.NewEncoder().Bytes(plain)
	require.NoError(t, err)
	for name, content := range map[string]string{
		"BOM": "\uFEFF" + string(plain), "LF": strings.ReplaceAll(string(plain), "\r", ""), "UTF-16": string(utf16), "GBK": string(gbk),
		"folded in a character": strings.Replace(string(plain), "周", "周"[:1]+"\r\n\t"+"周"[1:], 1), "twice": string(plain) + string(plain),
	} {
		events, err := reader.Read(t.Context(), []byte(content))
		require.NoError(t, err, name)
		require.Len(t, events, 1, name)
		assert.Equal(t, "产品周会, 上海", events[0].Topic, name)
	}
}

func TestDetailsBecomePlainTextAndAddresses(t *testing.T) {
	t.Parallel()
	events, err := reader.Read(t.Context(), file(event(monday+`LOCATION:Room 3|DESCRIPTION:<b>Q&amp\;A</b><br><a href="https://example.com/x">Slides</a><script>x</script>|`+
		`ORGANIZER;CN="Lee: Ann":MAILTO:Ann@Example.com|ATTENDEE;EMAIL=bob@example.com:/123/principal/|ATTENDEE;CUTYPE=ROOM:mailto:r3@example.com|CLASS:PRIVATE`)))
	require.NoError(t, err)
	e := events[0]
	assert.Equal(t, []any{"(No topic)", "Location: Room 3\n\nQ&A\nSlides (https://example.com/x)", "ann@example.com", []string{"bob@example.com"}, true},
		[]any{e.Topic, e.Agenda, e.Organizer, e.Attendees, e.Private})
	assert.Equal(t, "Asia/Shanghai 270301T0900/30 attendees_lost", outline(events))

	events, err = reader.Read(t.Context(), file(event(monday+"DESCRIPTION:a < b "+strings.Repeat("长", 3000))))
	require.NoError(t, err)
	assert.Equal(t, "a < b "+strings.Repeat("长", maxAgenda-7)+"…", events[0].Agenda)
	assert.Contains(t, outline(events), "text_shortened")
}

func TestAFileThatCannotBeTrustedIsRefusedWhole(t *testing.T) {
	t.Parallel()
	var many strings.Builder
	for i := range MaxEvents + 1 {
		fmt.Fprintf(&many, "BEGIN:VEVENT|UID:%d|END:VEVENT|", i)
	}
	whole := file(event(thrice))
	for i, c := range []struct {
		content []byte
		want    error
	}{
		{nil, ErrNotCalendar},
		{[]byte("PK\x03\x04"), ErrNotCalendar},
		{whole[:len(whole)-20], ErrIncomplete},
		{file("BEGIN:VEVENT|", event(monday)), ErrIncomplete},
		{file(strings.Repeat("BEGIN:X|", 20)), ErrIncomplete},
		{file(many.String()), ErrTooLarge},
	} {
		_, err := reader.Read(t.Context(), c.content)
		require.ErrorIs(t, err, c.want, i)
	}
	late, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := reader.Read(late, whole)
	require.ErrorIs(t, err, ErrTooLarge)
}

// FuzzRead checks that whatever is not skipped can be stored as it is.
func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(file(c.events))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		events, err := reader.Read(t.Context(), content)
		if err != nil {
			require.Equal(t, fault.Invalid, fault.From(err).Code)
		}
		for _, e := range events {
			if e.Skipped != nil {
				continue
			}
			_, topicErr := normalize.Required(e.Topic, maxTopic)
			_, agendaErr := normalize.Paragraphs(e.Agenda, maxAgenda)
			stored := e.Schedule
			require.NoError(t, stored.Normalize())
			dropped, err := stored.KeepExceptions(stored.Exceptions)
			require.Equal(t, []any{nil, nil, nil, 0}, []any{topicErr, agendaErr, err, dropped})
			require.Equal(t, e.Schedule, stored)
			require.True(t, stored.Minutes >= 1 && stored.Minutes <= 24*60)
		}
	})
}
