package api_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/model/meeting"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/workflow/live/room"
)

func TestALongerSeriesKeepsItsDeletedDate(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	id := s.Owner.Call("POST /meetings", with(mondays, fields{"rrule": "FREQ=WEEKLY;COUNT=3"})).Text("id")
	path := "/meetings/" + id
	s.Owner.Call("DELETE " + path + "/occurrences/20370323T070000").OK()
	dropped := func(start string) string {
		return s.Owner.Call("POST /meetings/preview", fields{"meetingId": ids(id)[0], "start": start, "timezone": "Asia/Shanghai", "rrule": "FREQ=WEEKLY"}).Text("dropped")
	}
	assert.Equal(t, []string{"0", "1"}, []string{dropped("2037-03-16T08:00:00"), dropped("2037-03-17T07:00:00")})

	changed := s.Owner.Call("PATCH "+path, fields{"rrule": "FREQ=WEEKLY;COUNT=4", "start": "2037-03-16T08:00:00"})
	assert.Equal(t, []any{"20370316T080000", "20370330T080000", "20370406T080000"}, column(s.Owner, path+"/occurrences", "id"))
	assert.Equal(t, "Every week on Monday, 3 in all", changed.Text("repeatsAsHeld"))
}

func TestTwoFormsChangeOneWebinarWithoutUndoingEachOther(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	ann, bob := add(s.Owner, "ann", nil), add(s.Owner, "bob", nil)
	path := "/meetings/" + s.Owner.Call("POST /meetings", with(mondays, fields{
		"kind": "webinar", "invitees": fields{"emails": []string{"a@example.org", "b@example.org"}}, "webinar": fields{"registration": fields{"on": true, "limit": 9}},
	})).Text("id")

	s.Owner.Call("PATCH "+path, fields{"add": fields{"invitees": fields{"users": ids(ann)}, "panelists": ids(bob)}, "webinarChanges": fields{"manual": true}}).OK()
	got := s.Owner.Call("PATCH "+path, fields{"remove": fields{"invitees": fields{"emails": []string{"A@example.org"}}}, "webinarChanges": fields{"rehearsal": true}}).OK()
	assert.Equal(t, fields{"users": []any{fields{"id": 2.0, "name": "ann", "answer": "", "optional": false}}, "groups": []any{}, "departments": []any{}, "emails": []any{"b@example.org"}}, got["invitees"])
	assert.Equal(t, fields{
		"panelists": []any{fields{"id": 3.0, "name": "bob"}}, "rehearsal": true, "anonymousQuestions": false,
		"registration": fields{"on": true, "manual": true, "limit": 9.0},
	}, got["webinar"])

	s.Owner.Call("PATCH "+path, fields{"add": fields{"alternativeHosts": []int{99}}}).Invalid("alternativeHosts")
	s.Owner.Call("POST /meetings", fields{"topic": "x", "webinarChanges": fields{"manual": true}}).Invalid("webinar")
	personal := "/meetings/" + s.Owner.Call("GET /meetings/personal").Text("id")
	assert.Equal(t, "personal_room", s.Owner.Call("PATCH "+personal, fields{"add": fields{"invitees": fields{"users": ids(ann)}}}).Reason)
}

func TestAnswersGoByTheirQuestionsID(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	created := s.Owner.Call("POST /meetings", with(mondays, fields{"kind": "webinar", "webinar": fields{"registration": fields{
		"on": true, "questions": []fields{{"label": "Company"}, {"label": "City"}, {"label": "Job"}},
	}}}))
	number, path := created.Text("number"), "/meetings/"+created.Text("id")
	questions := func() []meeting.FormQuestion {
		var form struct{ Questions []meeting.FormQuestion }
		s.Guest.Call("POST /registrations/form", fields{"number": number}).Into(&form)
		return form.Questions
	}
	register := func(name string, more fields) apitest.Reply {
		return s.Guest.Call("POST /registrations", with(fields{"number": number, "name": name, "email": name + "@example.org"}, more))
	}
	replies := func(reply apitest.Reply) map[string]string {
		var data struct {
			Pass struct {
				Replies []struct{ Label, Text string }
			}
		}
		reply.Into(&data)
		byLabel := map[string]string{}
		for _, r := range data.Pass.Replies {
			byLabel[r.Label] = r.Text
		}
		return byLabel
	}
	seen := questions()
	register("early", fields{"answers": []string{"Acme", "Oslo", "Cook"}}).OK()

	// A client of the first release sends no IDs, and a newer one rewords a question.
	s.Owner.Call("PATCH "+path, fields{"webinar": fields{"registration": fields{"on": true, "questions": []fields{{"id": seen[2].ID, "label": "Job title"}, {"label": "City"}}}}}).OK()
	stale := fields{"answersById": fields{seen[0].ID: "Acme", seen[1].ID: "Oslo", seen[2].ID: "Cook"}}
	assert.Equal(t, map[string]string{"City": "Oslo", "Job title": "Cook"}, replies(register("ann", stale)))
	assert.Equal(t, "form_changed", register("bob", fields{"answers": []string{"Acme", "Oslo", "Cook"}}).Reason)
	assert.Equal(t, map[string]string{"City": "Rome", "Job title": "Pilot"}, replies(register("bob", fields{"answers": []string{"Pilot", "Rome"}})))
	assert.Contains(t, string(s.Owner.Call("GET "+path+"/passes?keywords=early").Body), `"label":"Company","text":"Acme"`)

	s.Owner.Call("PATCH "+path, fields{"webinarChanges": fields{"questions": []fields{{"id": seen[0].ID, "label": "Age", "required": true}}}}).OK()
	register("cai", stale).Invalid("answersById." + questions()[0].ID)
}

func TestThePersonalRoomFollowsItsHostsNameUntilItIsGivenATopic(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	id, ann := addAndSignIn(s, "ann", nil)
	room := ann.Call("GET /meetings/personal")
	path := "/meetings/" + room.Text("id")
	ann.Form("POST /profile/save", fields{"displayName": "Ann Lee"}).OK()
	ann.Call("PATCH "+path, fields{"topic": ann.Call("GET " + path).Text("topic"), "passcode": "1"}).OK()
	s.Owner.Call("POST /users/edit", fields{"userId": ids(id)[0], "displayName": "Ann Berg"}).OK()
	assert.Equal(t, "Ann Berg’s personal meeting room", ann.Call("GET "+path).Text("topic"))
	assert.Contains(t, ann.Call("GET "+path+"/invitation").Text("text"), "Topic: Ann Berg’s")

	ann.Call("PATCH "+path, fields{"topic": "Sales’s personal meeting room"}).OK()
	ann.Form("POST /profile/save", fields{"displayName": "Ann"}).OK()
	assert.Equal(t, "Sales’s personal meeting room", ann.Call("GET "+path).Text("topic"))
}

func TestADisabledUsersMeetingsAreTransferred(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	east := group(s.Owner, "East")
	annID, ann := addAndSignIn(s, "ann", fields{"groupId": east, "userType": 3})
	basicID := add(s.Owner, "basic", fields{"groupId": east})
	bobID, bob := addAndSignIn(s, "bob", fields{"groupId": east, "userType": 3})
	_, lead := addAndSignIn(s, "lead", fields{"groupId": east, "role": "10"})
	number := ann.Call("POST /meetings", mondays).Text("number")
	ann.Call("POST /meetings", with(mondays, fields{"kind": "webinar"})).OK()
	ann.Call("POST /meetings", with(mondays, fields{"usePmi": true})).OK()
	transfer := func(to string) apitest.Reply {
		return lead.Call("POST /users/"+annID+"/transferMeetings", fields{"transferTo": ids(to)[0]})
	}

	assert.Equal(t, "host_enabled", transfer(bobID).Reason)
	s.Owner.Call("POST /users/edit", fields{"userId": ids(annID)[0], "disabled": true}).OK()
	for _, unfit := range []string{annID, "1", "99", basicID} {
		transfer(unfit).Invalid("transferTo")
	}
	assert.Empty(t, rows(bob, "/meetings/page"))

	assert.Equal(t, "3", transfer(bobID).Text("meetings"))
	assert.Contains(t, rows(s.Owner, "/audit/page")[0]["detail"], "ann (ann@example.com) → bob (bob@example.com)")
	assert.Len(t, rows(bob, "/meetings/page"), 3)
	_, seen := bob.Join(room.Join{Number: number})
	assert.Equal(t, room.Host, seen.Seats[0].Role)
	assert.Equal(t, "0", transfer(bobID).Text("meetings"))
}

func TestAnInstantMeetingIsListedWithItsRealTimes(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Owner.Call("POST /meetings", fields{"topic": "Nobody came"}).OK()
	number := s.Owner.Call("POST /meetings", fields{"topic": "Call"}).Text("number")
	host, _ := s.Owner.Join(room.Join{Number: number})
	host.Send(room.End{})
	records(s.Owner, 1, 1)
	apitest.Until(t, "both are over", func() bool { return len(rows(s.Owner, "/meetings/page?when=previous")) == 2 })

	instant := func(value any) time.Time {
		parsed, err := time.Parse(time.RFC3339, value.(string))
		require.NoError(t, err)
		return parsed.UTC()
	}
	stay := rows(s.Owner, "/joinedUsers/page")[0]
	call := rows(s.Owner, "/meetings/page?when=previous&keywords=Call")[0]["date"].(fields)
	assert.Equal(t, []time.Time{instant(stay["joinedAt"]), instant(stay["leftAt"])}, []time.Time{instant(call["start"]), instant(call["end"])})
	empty := rows(s.Owner, "/meetings/page?when=previous&keywords=Nobody")[0]["date"].(fields)
	assert.Equal(t, empty["start"], empty["end"])
}

func TestZonesThatBrowsersThrowOnAreRefused(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	for _, zone := range []string{"posix/Asia/Shanghai", "Factory"} {
		s.Owner.Call("POST /meetings", with(mondays, fields{"timezone": zone})).Invalid("timezone")
		s.Owner.Form("POST /profile/save", fields{"timezone": zone}).Invalid("timezone")
	}
}
