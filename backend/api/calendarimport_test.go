package api_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/testkit/apitest"
)

type importedEvent struct {
	Key, Status, Topic string
	MeetingID          int
	Invitees           int
	Notes              []struct{ Reason string }
}

func (e importedEvent) path() string { return fmt.Sprint("/meetings/", e.MeetingID) }

// calendarFile writes an event for each text, in which a | stands for a line break.
func calendarFile(events ...string) []byte {
	text := "BEGIN:VCALENDAR|BEGIN:VEVENT|" + strings.Join(events, "|END:VEVENT|BEGIN:VEVENT|") + "|END:VEVENT|END:VCALENDAR|"
	return []byte(strings.ReplaceAll(text, "|", "\r\n"))
}

// importCalendar returns the events, and each one's status with its reasons.
func importCalendar(c *apitest.Client, file []byte, more fields) (events []importedEvent, outcomes []string) {
	c.T.Helper()
	var report struct{ Events []importedEvent }
	c.Multipart("POST /meetings/_import", with(fields{"file": file}, more)).Into(&report)
	for _, e := range report.Events {
		outcome := e.Status
		for _, note := range e.Notes {
			outcome += " " + note.Reason
		}
		outcomes = append(outcomes, outcome)
	}
	return report.Events, outcomes
}

func TestImportingACalendar(t *testing.T) {
	t.Parallel()
	s, mailbox := apitest.Start(t), apitest.NewMailbox(t).Start()
	configure(s, "mail", mailbox.Settings)
	_, ann := addAndSignIn(s, "ann", nil)
	_, bob := addAndSignIn(s, "bob", nil)
	add(s.Owner, "cai", fields{"groupId": s.Owner.Call("POST /groups", fields{"name": "Board", "hidden": true}).Text("id")})
	s.Owner.Call("PUT /account/policy", fields{"key": "waitingRoom", "value": "on", "locked": true}).Into(new([]any))

	const at = "|DTSTART;TZID=China Standard Time:20370302T090000|DURATION:PT30M"
	const weekly = "UID:weekly|SUMMARY:Weekly" + at + "|RRULE:FREQ=WEEKLY;COUNT=3|EXDATE:20370309T010000Z|ORGANIZER:mailto:Ann@example.com" +
		"|ATTENDEE:mailto:ann@example.com|ATTENDEE:mailto:bob@example.com|ATTENDEE:mailto:cai@example.com|ATTENDEE:mailto:out@example.org"
	const moved = "UID:weekly|RECURRENCE-ID:20370316T010000Z|DTSTART:20370317T060000Z"
	file := calendarFile(weekly, moved, "UID:theirs|ORGANIZER:mailto:dan@example.org"+at, "UID:private|CLASS:PRIVATE"+at,
		"UID:past|DTSTART:20200302T010000Z|DURATION:PT1H", "UID:holiday|DTSTART;VALUE=DATE:20370302")
	others := []string{"optional other_organizer", "optional private_event", "optional event_over", "skipped all_day"}

	preview, outcomes := importCalendar(ann, file, fields{"dry_run": true})
	require.Equal(t, append([]string{"suggested"}, others...), outcomes)
	events, outcomes := importCalendar(ann, file, nil)
	require.Equal(t, append([]string{"imported"}, others...), outcomes)
	series := events[0].path()
	assert.Equal(t, []any{"2037-03-02T09:00:00+08:00", "2037-03-17T14:00:00+08:00"}, column(bob, series+"/occurrences", "start"))
	stored := ann.Call("GET " + series).OK()
	assert.Equal(t, true, stored["options"].(fields)["waitingRoom"])
	assert.Len(t, stored["invitees"].(fields)["users"], 1)
	assert.Equal(t, []any{"cai@example.com", "out@example.org"}, stored["invitees"].(fields)["emails"], "a hidden user is only an address")

	outcomeOf := func(c *apitest.Client, file []byte) string {
		_, outcomes := importCalendar(c, file, nil)
		return outcomes[0]
	}
	assert.Equal(t, "skipped imported_before", outcomeOf(ann, file))
	assert.Equal(t, "skipped changed_since_import", outcomeOf(ann, calendarFile(weekly)))
	assert.Equal(t, "skipped changed_since_import", outcomeOf(ann, calendarFile(moved)))
	assert.Equal(t, "optional imported_by_colleague other_organizer", outcomeOf(bob, file))
	exported := ann.Call("GET " + series + "/calendar.ics").Body
	assert.Equal(t, "skipped exported_here", outcomeOf(ann, exported))

	events, outcomes = importCalendar(ann, file, fields{"keys": preview[2].Key + "," + preview[4].Key})
	assert.Equal(t, []string{"skipped imported_before", others[0], "imported private_event", others[2], others[3]}, outcomes)
	assert.Equal(t, true, ann.Call("GET " + events[2].path()).OK()["confidential"])
	s.Owner.Call("PUT /account/policy", fields{"key": "confidential", "value": "off", "locked": true}).Into(new([]any))
	assert.Equal(t, "skipped policy_locked", outcomeOf(bob, calendarFile("UID:p|CLASS:PRIVATE"+at)))

	// The outbox keeps its order, so any mail of the imports above would have come first.
	importCalendar(ann, calendarFile(strings.Replace(weekly, "UID:weekly|SUMMARY:Weekly", "UID:loud|SUMMARY:Loud", 1)), fields{"send_invitations": true})
	for _, to := range []string{"bob@example.com", "cai@example.com", "out@example.org"} {
		letter := mailbox.Take(to)
		assert.Contains(t, letter.Subject, "Loud")
		assert.Contains(t, letter.Parts["text/calendar; method=REQUEST; charset=UTF-8"], "EXDATE;TZID=Asia/Shanghai:20370309T090000")
	}
	assert.Zero(t, mailbox.Waiting())

	ann.Call("DELETE " + series).OK()
	assert.Equal(t, "optional deleted_since_import", outcomeOf(ann, file))
	assert.Equal(t, "optional exported_elsewhere", outcomeOf(ann, exported))
	_, outcomes = importCalendar(ann, file, fields{"keys": preview[0].Key})
	assert.Equal(t, "imported deleted_since_import", outcomes[0])
	assert.Equal(t, "skipped imported_before", outcomeOf(ann, file))

	t.Run("two requests at once add an event once", func(t *testing.T) {
		var both sync.WaitGroup
		got := make([]string, 2)
		for i := range got {
			both.Go(func() { got[i] = outcomeOf(bob, calendarFile("UID:race"+at)) })
		}
		both.Wait()
		assert.ElementsMatch(t, []string{"imported", "skipped imported_before"}, got)
	})

	t.Run("limits", func(t *testing.T) {
		var crowd, many []string
		for i := range 501 {
			crowd, many = append(crowd, fmt.Sprintf("|ATTENDEE:mailto:p%d@example.org", i)), append(many, fmt.Sprint("UID:", i, at))
		}
		events, outcomes := importCalendar(bob, calendarFile("UID:crowd"+at+strings.Join(crowd, "")), nil)
		assert.Equal(t, []any{"imported invitees_cut", 200}, []any{outcomes[0], events[0].Invitees})
		assert.Equal(t, "import_too_many", bob.Multipart("POST /meetings/_import", fields{"file": calendarFile(many...)}).Reason)
		bob.Multipart("POST /meetings/_import", fields{"file": []byte("Topic,Start")}).Invalid("file")
		bob.Multipart("POST /meetings/_import", fields{"file": file, "timezone": "Mars"}).Invalid("timezone")
	})
}
