package api_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/workflow/live/room"
)

func withMail(t *testing.T) (*apitest.Server, *apitest.Mailbox) {
	s, mailbox := apitest.Start(t, func(c *server.Config) { c.Domain = "https://meet.example.com" }), apitest.NewMailbox(t).Start()
	configure(s, "mail", mailbox.Settings)
	return s, mailbox
}

func calendarIn(letter apitest.ReceivedMail) string {
	for kind, content := range letter.Parts {
		if strings.HasPrefix(kind, "text/calendar") {
			return strings.ReplaceAll(content, "\r\n ", "")
		}
	}
	return ""
}

func TestInviteesAnswerFromTheConsoleOrTheirMail(t *testing.T) {
	t.Parallel()
	s, mailbox := withMail(t)
	liID, li := addAndSignIn(s, "li", nil)
	path := "/meetings/" + s.Owner.Call("POST /meetings", with(monday, fields{
		"rrule": "FREQ=WEEKLY;COUNT=3", "invitees": fields{"emails": []string{"guest@example.org"}}, "optionalInvitees": []int{numeric(liID)},
	})).Text("id")
	answers := func(query string) string {
		var list []string
		for _, row := range listOf(s.Owner, path+"/responses"+query) {
			list = append(list, fmt.Sprint(row["name"], "=", row["answer"]))
		}
		return strings.Join(list, " ")
	}
	assert.Contains(t, calendarIn(mailbox.Take("li@example.com")), "ROLE=OPT-PARTICIPANT")
	link := regexp.MustCompile(`https://meet.example.com/answer#token=(\S+)`).FindStringSubmatch(mailbox.Take("guest@example.org").Text())
	require.NotNil(t, link)
	token := fields{"token": link[1]}

	s.Guest.Call("GET //answer")
	assert.Equal(t, "Budget", s.Guest.Call("POST /invitations/read", token).Text("topic"))
	assert.Equal(t, "li= guest@example.org=", answers(""), "opening the link answers nothing")

	li.Call("PUT "+path+"/response", fields{"answer": "maybe"}).OK()
	s.Guest.Call("POST /invitations/answer", with(token, fields{"answer": "yes"})).OK()
	for range 2 {
		s.Guest.Call("POST /invitations/answer", with(token, fields{"answer": "no", "occurrenceId": "20370112T090000"})).OK()
	}
	assert.Equal(t, "li=maybe guest@example.org=yes", answers(""))
	assert.Equal(t, "li=maybe guest@example.org=no", answers("?occurrenceId=20370112T090000"))
	refusal := mailbox.Take(apitest.OwnerEmail)
	assert.Equal(t, "guest@example.org has declined: Budget", refusal.Subject)
	assert.Contains(t, refusal.Text(), "12 January 2037")
	li.Call("GET "+path+"/responses").Refused(401, "A0301")
	assert.Equal(t, "not_invitee", s.Owner.Call("PUT "+path+"/response", fields{"answer": "no"}).Reason)

	s.Owner.Call("PATCH "+path, fields{"topic": "Forecast"}).OK()
	assert.Equal(t, "li=maybe guest@example.org=yes", answers(""))
	s.Owner.Call("PATCH "+path, fields{"start": "2037-01-05T14:00:00"}).OK()
	assert.Equal(t, "li= guest@example.org=", answers(""), "a new time asks again")

	s.Guest.Call("POST /invitations/read", fields{"token": link[1] + "x"}).Refused(404, "A0401")
	s.Owner.Call("PATCH "+path, fields{"remove": fields{"invitees": fields{"emails": []string{"guest@example.org"}}}}).OK()
	s.Guest.Call("POST /invitations/read", token).Refused(404, "A0401")
}

func TestFollowingDatesChangeUnderTheSameLink(t *testing.T) {
	t.Parallel()
	s, mailbox := withMail(t)
	liID, li := addAndSignIn(s, "li", nil)
	today := time.Now().UTC().Truncate(time.Minute)
	day := func(n int, layout string) string { return today.AddDate(0, 0, n).Format(layout) }
	const wall, dateID = "2006-01-02T15:04:05", "20060102T150405"
	first := s.Owner.Call("POST /meetings", fields{
		"topic": "Old", "start": day(-2, wall), "timezone": "UTC", "rrule": "FREQ=DAILY;COUNT=6", "passcode": "111111", "invitees": fields{"users": []int{numeric(liID)}},
	})
	firstPath, number := "/meetings/"+first.Text("id"), first.Text("number")
	mailbox.Take("li@example.com")
	li.Call("PUT "+firstPath+"/response", fields{"answer": "yes"}).OK()
	agenda := func() (topics []any) {
		for _, entry := range listOf(li, "/agenda?from="+day(-3, time.RFC3339)+"&to="+day(9, time.RFC3339)) {
			assert.Equal(t, []any{first.Text("joinUrl"), "yes"}, []any{entry["joinUrl"], entry["answer"]})
			topics = append(topics, entry["topic"])
		}
		return topics
	}

	later := s.Owner.Call("PATCH "+firstPath+"/occurrences/"+day(0, dateID)+"/following", fields{"topic": "New", "options": fields{"muteOnEntry": true}})
	laterPath := "/meetings/" + later.Text("id")
	assert.Equal(t, []any{"Old", "Old", "New", "New", "New", "New"}, agenda())
	assert.Equal(t, false, s.Owner.Call("GET " + firstPath).OK()["options"].(fields)["muteOnEntry"])
	assert.Len(t, rows(li, "/meetings/page?keywords="+number), 1)

	// The old series is updated and not cancelled, or its past would leave people's calendars.
	mailed := calendarIn(mailbox.Take("li@example.com")) + calendarIn(mailbox.Take("li@example.com"))
	feed := s.Guest.Call("GET /calendar.ics?key=" + strings.Split(li.Call("POST /profile/feed").Text("url"), "key=")[1]).Body
	for _, calendar := range []string{mailed, string(feed)} {
		assert.Contains(t, calendar, "RRULE:FREQ=DAILY;UNTIL="+day(-1, dateID)+"Z")
		assert.Contains(t, calendar, "RRULE:FREQ=DAILY;COUNT=4")
		assert.NotContains(t, calendar, "CANCEL")
	}

	host, snapshot := s.Owner.Join(room.Join{Number: number})
	assert.Equal(t, []any{"New", true}, []any{snapshot.Room.Topic, snapshot.Room.Controls.MuteOnEntry})
	assert.Equal(t, []any{true}, column(li, "/meetings/page", "inProgress"))
	apitest.Until(t, "the later part has the attendance", func() bool { return len(rows(s.Owner, laterPath+"/attendance")) == 1 })
	assert.Equal(t, "later_part_running", s.Owner.Call("DELETE "+firstPath).Reason)
	host.Send(room.End{})
	apitest.Until(t, "the room has closed", func() bool { return len(s.Owner.Call("GET /dashboard").OK()["rooms"].([]any)) == 0 })

	s.Owner.Call("DELETE " + laterPath + "/occurrences/" + day(2, dateID) + "/following").OK()
	assert.Equal(t, "Later dates cancelled: New", mailbox.Take("li@example.com").Subject)
	s.Owner.Call("DELETE " + firstPath).OK()
	assert.Equal(t, []any{"New", "New"}, agenda(), "the number and the link pass to the part that is left")
	assert.Equal(t, "New", s.Guest.Call("POST /rooms/preview", fields{"number": first.Text("joinUrl")}).Text("topic"))
}

func TestAPasscodeBelongsToEveryPartOfASeries(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	first := s.Owner.Call("POST /meetings", with(monday, fields{"rrule": "FREQ=WEEKLY", "passcode": "111111"}))
	path := "/meetings/" + first.Text("id")
	later := "/meetings/" + s.Owner.Call("PATCH "+path+"/occurrences/20370119T090000/following", fields{"passcode": "222222"}).Text("id")
	assert.Equal(t, "222222", s.Owner.Call("GET "+path).Text("passcode"))
	assert.Equal(t, first.Text("id"), s.Owner.Call("PATCH "+path+"/occurrences/20370105T090000/following", fields{"topic": "All"}).Text("id"))

	assert.NotEqual(t, first.Text("number"), s.Owner.Call("PATCH "+path, fields{"usePmi": true}).Text("number"))
	assert.Subset(t, s.Owner.Call("GET "+later).OK(), fields{"number": first.Text("number"), "passcode": "222222"})
}

func TestAHoldOnANumberKeepsEveryPartOfItsSeries(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	first := s.Owner.Call("POST /meetings", fields{"topic": "Old", "start": "2037-01-01T09:00:00", "rrule": "FREQ=DAILY"})
	later := s.Owner.Call("PATCH /meetings/"+first.Text("id")+"/occurrences/20370105T090000/following", fields{"topic": "New"})
	s.Owner.Call("POST /holds", fields{"number": first.Text("number"), "reason": "Case 12"}).OK()
	assert.Equal(t, "legal_hold", s.Owner.Call("DELETE /meetings/"+later.Text("id")).Reason)
}
