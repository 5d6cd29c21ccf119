package api_test

import (
	"fmt"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/testkit/apitest"
	"meetclub/backend/workflow/live/room"
)

// monday is 5 January 2037, from 09:00 to 10:00 in Shanghai.
var monday = fields{"topic": "Budget", "start": "2037-01-05T09:00:00", "timezone": "Asia/Shanghai", "durationMinutes": 60}

const january = "from=2037-01-01T00:00:00Z&to=2037-02-01T00:00:00Z"

func numeric(id string) int {
	n, _ := strconv.Atoi(id)
	return n
}

func addPlace(s *apitest.Server, name string) int {
	return numeric(s.Owner.Call("POST /places", fields{"name": name, "capacity": 8}).Text("id"))
}

func listOf(c *apitest.Client, path string) (list []fields) {
	c.T.Helper()
	c.Call("GET " + path).Into(&list)
	return list
}

func TestADelegatePlansForADirectorUntilTheRightIsTakenAway(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	directorID, director := addAndSignIn(s, "director", nil)
	assistantID, assistant := addAndSignIn(s, "assistant", nil)
	forDirector := with(monday, fields{"hostId": numeric(directorID), "options": fields{"inviteesOnly": true}})
	assistant.Call("POST /meetings", forDirector).Refused(401, "A0301")
	director.Call("PUT /profile/delegates", fields{"users": []int{numeric(assistantID)}}).OK()

	planned := assistant.Call("POST /meetings", forDirector)
	path, number := "/meetings/"+planned.Text("id"), planned.Text("number")
	assert.Subset(t, director.Call("GET "+path).OK(), fields{"scheduledBy": "assistant", "mayChange": true})
	assert.Contains(t, director.Call("GET "+path+"/invitation").Text("text"), "assistant, on behalf of director, invites you")
	assistant.Call("PATCH "+path, fields{"topic": "Forecast"}).OK()
	logged := rows(s.Owner, "/audit/page?keywords="+number)
	require.Len(t, logged, 2)
	assert.Subset(t, logged[0], fields{"actor": "assistant (assistant@example.com)", "detail": "For: director (director@example.com)"})
	_, snapshot := assistant.Join(room.Join{Number: number})
	assert.Equal(t, room.Host, snapshot.Seats[0].Role)

	secret := director.Call("POST /meetings", with(monday, fields{"topic": "Merger", "start": "2037-01-06T09:00:00", "options": fields{"confidential": true}}))
	s.Owner.Call("POST /meetings", with(monday, fields{"topic": "Review", "start": "2037-01-07T09:00:00", "invitees": fields{"users": []int{numeric(directorID)}}})).OK()
	var seen []string
	for _, entry := range listOf(assistant, "/agenda?hostId="+directorID+"&"+january) {
		seen = append(seen, fmt.Sprint(entry["topic"], " ", entry["mayChange"], " ", entry["joinUrl"] != ""))
	}
	assert.Equal(t, []string{"Forecast true true", "保密会议 Confidential false false", "Review false false"}, seen)
	assistant.Call("PATCH /meetings/"+secret.Text("id"), fields{"options": fields{"confidential": false}}).Refused(404, "A0401")
	assert.Equal(t, "not_invited", assistant.Call("POST /rooms/preview", fields{"number": secret.Text("number")}).Reason)

	personal := assistant.Call("GET /meetings/personal?hostId=" + directorID)
	assistant.Call("PATCH /meetings/"+personal.Text("id"), fields{"passcode": ""}).Refused(404, "A0401")
	s.Owner.Call("POST /meetings", with(forDirector, fields{"usePmi": true})).Refused(401, "A0301")
	s.Owner.Call("POST /meetings", forDirector).OK()

	director.Call("PUT /profile/delegates", fields{"users": []int{}}).OK()
	for _, route := range []string{"GET " + path, "DELETE " + path, "GET /agenda?hostId=" + directorID + "&" + january, "GET /profile/policy?hostId=" + directorID, "GET /meetings/personal?hostId=" + directorID} {
		assert.Contains(t, []string{"A0301", "A0401"}, assistant.Call(route).Code, route)
	}
	assert.Equal(t, "not_invited", assistant.Call("POST /rooms/preview", fields{"number": number}).Reason)
}

func TestFreeTimesFollowAnswersHoursAndZones(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	liID, li := addAndSignIn(s, "li", nil)
	annID, ann := addAndSignIn(s, "ann", nil)
	hidden := add(s.Owner, "hidden", fields{"groupId": s.Owner.Call("POST /groups", fields{"name": "West", "hidden": true}).Text("id")})
	ann.Multipart("POST /profile/save", fields{"timezone": "Europe/Berlin"}).OK()
	ann.Call("PUT /profile/planning", fields{"workingHours": fields{"days": []int{1, 2}, "start": "08:30", "end": "16:00"}}).OK()
	ann.Call("PUT /profile/planning", fields{"workingHours": fields{"days": []int{1}, "start": "25:00", "end": "16:00"}}).Refused(400, "A0400")
	id := s.Owner.Call("POST /meetings", with(monday, fields{
		"start": "2037-01-05T15:30:00", "rrule": "FREQ=DAILY;COUNT=3", "invitees": fields{"users": []int{numeric(liID), numeric(hidden)}},
	})).Text("id")
	li.Call("PUT /meetings/"+id+"/response", fields{"answer": "no", "occurrenceId": "20370106T153000"}).OK()

	query := "?timezone=Asia/Shanghai&users=" + liID + "," + annID + "," + hidden + ",999&" + january
	reply := ann.Call("GET /freebusy" + query)
	people := listOf(ann, "/freebusy"+query)
	require.Len(t, people, 2)
	assert.Equal(t, []any{
		fields{"start": "2037-01-05T07:30:00Z", "end": "2037-01-05T08:30:00Z"}, fields{"start": "2037-01-07T07:30:00Z", "end": "2037-01-07T08:30:00Z"},
	}, people[0]["busy"])
	assert.NotContains(t, string(reply.Body), "Budget")

	// Both are at work from 07:30 to 10:00 UTC on Mondays and Tuesdays.
	var starts []string
	ann.Call("GET /freebusy/suggestions" + query).Into(&starts)
	assert.Equal(t, []string{"2037-01-05T08:30:00Z", "2037-01-06T07:30:00Z", "2037-01-06T08:30:00Z"}, starts[:3])
	ann.Call("GET /freebusy/suggestions" + query + "&except=" + id).Into(&starts)
	assert.Equal(t, "2037-01-05T07:30:00Z", starts[0])
}

func TestAPlaceCannotBeBookedTwice(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	_, member := addAndSignIn(s, "member", nil)
	hall := addPlace(s, "Hall")
	s.Owner.Call("POST /places", fields{"name": " ｈall "}).Invalid("name")
	there := with(monday, fields{"placeId": hall})

	var racing sync.WaitGroup
	replies := make([]apitest.Reply, 4)
	for i := range replies {
		racing.Go(func() { replies[i] = s.Owner.Call("POST /meetings", with(there, fields{"rrule": "FREQ=WEEKLY"})) })
	}
	racing.Wait()
	weekly := rows(s.Owner, "/meetings/page")
	require.Len(t, weekly, 1)

	refused := member.Call("POST /meetings", with(there, fields{"start": "2037-01-13T09:30:00", "rrule": "FREQ=MONTHLY;COUNT=8"})).Invalid("placeId")
	assert.Contains(t, refused.Msg, "“Hall” is already booked on 13 April 2037 at 09:30, 13 July 2037 at 09:30")
	later := "/meetings/" + member.Call("POST /meetings", with(there, fields{"start": "2037-01-05T10:00:00", "rrule": "FREQ=DAILY"})).Text("id")
	member.Call("PATCH "+later+"/occurrences/20370106T100000", fields{"start": "2037-01-12T08:30:00"}).Invalid("placeId")
	member.Call("PATCH "+later+"/occurrences/20370112T100000/following", fields{"start": "2037-01-12T09:45:00"}).Invalid("placeId")
	member.Call("PATCH "+later, fields{"placeId": 99}).Refused(404, "A0401")
	s.Owner.Call(fmt.Sprint("DELETE /meetings/", weekly[0]["id"], "/occurrences/20370112T090000")).OK()
	member.Call("PATCH "+later+"/occurrences/20370106T100000", fields{"start": "2037-01-12T08:30:00"}).OK()

	bookings := rows(member, "/places?from=2037-01-05T00:00:00Z&to=2037-01-06T00:00:00Z")[0]["bookings"].([]any)
	assert.Equal(t, fields{"start": "2037-01-05T01:00:00Z", "end": "2037-01-05T02:00:00Z", "host": "owner"}, bookings[0])
	assert.Equal(t, "Budget", bookings[1].(fields)["topic"])
	assert.Contains(t, member.Call("GET "+later+"/invitation").Text("text"), "Place: Hall")
	assert.Equal(t, "place_in_use", s.Owner.Call(fmt.Sprint("DELETE /places/", hall)).Reason)
}

func TestATemplateOutlivesItsMeetingAndIsPrivate(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	id, member := addAndSignIn(s, "member", nil)
	source := s.Owner.Call("POST /meetings", with(monday, fields{"passcode": "abc", "optionalInvitees": []int{numeric(id)}, "options": fields{"waitingRoom": true}}))
	save := fields{"name": "Weekly", "meetingId": numeric(source.Text("id"))}
	member.Call("POST /templates", save).Refused(401, "A0301")
	s.Owner.Call("POST /templates", save).OK()
	path := "/templates/" + s.Owner.Call("POST /templates", save).Text("id")
	s.Owner.Call("DELETE /meetings/" + source.Text("id")).OK()

	assert.Len(t, listOf(s.Owner, "/templates"), 1)
	template := s.Owner.Call("GET " + path).OK()
	assert.Subset(t, template, fields{"topic": "Budget", "number": "", "joinUrl": ""})
	assert.NotContains(t, []string{"abc", ""}, template["passcode"])
	assert.Equal(t, true, template["options"].(fields)["waitingRoom"])
	assert.Equal(t, true, template["invitees"].(fields)["users"].([]any)[0].(fields)["optional"])
	member.Call("GET "+path).Refused(404, "A0401")
	member.Call("DELETE "+path).Refused(404, "A0401")
}
