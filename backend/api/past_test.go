package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/model/meeting"
	"meetclub/backend/model/poll"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/workplacetest"
	"meetclub/backend/workflow/live/room"
)

// endRun ends a meeting, waits until that has been stored, and returns the path of its newest run.
func endRun(host *apitest.Client, seat *apitest.Person, path string, runs int) string {
	seat.Send(room.End{})
	var list []fields
	apitest.Until(host.T, "the run has ended", func() bool {
		list = rows(host, path+"/runs")
		return len(list) == runs && list[0]["end"] != nil
	})
	return fmt.Sprintf("%s/runs/%.0f", path, list[0]["run"])
}

func TestThePageOfAMeetingThatTookPlace(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	_, host := addAndSignIn(s, "host", nil)
	annID, ann := addAndSignIn(s, "ann", nil)
	bobID, bob := addAndSignIn(s, "bob", nil)
	helperID, helper := addAndSignIn(s, "helper", nil)
	today := time.Now().UTC().Truncate(time.Minute)
	plan := fields{
		"topic": "Takeover", "start": today.Format("2006-01-02T15:04:05"), "timezone": "UTC", "rrule": "FREQ=DAILY", "options": fields{"keepChat": true},
		"invitees": fields{"users": userIDs(annID, bobID), "emails": []string{"out@example.org"}},
	}
	path, join := planMeeting(host, plan)
	assert.Empty(t, rows(bob, path+"/runs"))
	seat, _ := host.Join(join)
	ann.Join(join)
	seat.Send(room.DraftPoll{Definition: poll.Definition{Question: "Buy?", Options: []string{"Yes", "No"}}})
	seat.Send(room.RunPoll{ID: 1, Phase: poll.Open})
	seat.Send(room.Say{Text: "hello"})
	apitest.Next[room.ChatLine](seat)
	first := endRun(host, seat, path, 1)
	seat, _ = host.Join(join)
	second := endRun(host, seat, path, 2)

	t.Run("a host sees everything of one run", func(t *testing.T) {
		page := host.Call("GET " + first).OK()
		assert.Subset(t, page, fields{"topic": "Takeover", "people": 2.0, "mayHost": true, "otherRuns": true, "materialsId": 1.0})
		assert.Len(t, page["polls"], 1)
		assert.Empty(t, host.Call("GET " + second).OK()["polls"])
		assert.Equal(t, []any{"host@example.com", "ann@example.com"}, column(host, first+"/present", "email"))
		assert.Equal(t, []any{"bob", "out@example.org"}, column(host, first+"/absent", "name"))
		assert.Equal(t, []any{"ann"}, column(host, second+"/absent?keywords=AN", "name"))
		assert.Len(t, rows(host, path+"/runs?at="+today.Format(time.RFC3339)), 2)
		assert.Empty(t, rows(host, path+"/runs?at="+today.AddDate(0, 0, 1).Format(time.RFC3339)))
	})

	t.Run("others see their part", func(t *testing.T) {
		page := ann.Call("GET " + first).OK()
		assert.Subset(t, page, fields{"attended": true, "mayHost": false, "materialsId": 1.0, "polls": []any{}})
		assert.Equal(t, []fields{{"name": "host", "roleName": "Host"}, {"name": "ann", "roleName": "Participant"}}, rows(ann, first+"/present"))
		assert.Empty(t, rows(ann, first+"/present?keywords=example.com"))
		ann.Call("GET "+first+"/absent").Refused(401, "A0301")
		page = bob.Call("GET " + first).OK()
		assert.Subset(t, page, fields{"topic": "Takeover", "attended": false, "people": 0.0})
		assert.NotContains(t, page, "materialsId")
		for _, route := range []string{path + "/runs", first, first + "/present", first + "/absent"} {
			s.Owner.Call("GET "+route).Refused(404, "A0401")
		}
		host.Call("GET "+path+"/runs/1").Refused(404, "A0401")
	})

	t.Run("a delegate's right ends at once", func(t *testing.T) {
		host.Call("PUT /profile/delegates", fields{"users": userIDs(helperID)}).OK()
		assert.Len(t, rows(helper, first+"/absent"), 2)
		host.Call("PUT /profile/delegates", fields{"users": []int{}}).OK()
		helper.Call("GET "+first).Refused(404, "A0401")
	})

	t.Run("the uninvited lose a topic that becomes confidential", func(t *testing.T) {
		host.Call("PATCH "+path, fields{"options": fields{"confidential": true}, "invitees": fields{"users": userIDs(bobID)}}).OK()
		assert.Equal(t, "Takeover", bob.Call("GET "+first).Text("topic"))
		assert.Equal(t, []any{meeting.HiddenTopic}, column(ann, path+"/runs", "topic"))
		assert.NotContains(t, ann.Call("GET "+first).OK(), "materialsId")
		assert.Equal(t, []any{"ann"}, column(ann, first+"/present", "name"))
		assert.Empty(t, rows(ann, "/materials/page"))
		host.Call("DELETE " + path).OK()
		assert.Subset(t, host.Call("GET "+first).OK(), fields{"topic": meeting.HiddenTopic, "materialsId": 1.0})
		bob.Call("GET "+first).Refused(404, "A0401")
	})

	t.Run("a webinar's audience does not see itself", func(t *testing.T) {
		path, join := planMeeting(s.Owner, fields{"kind": "webinar"})
		seat, _ := s.Owner.Join(join)
		viewer, _ := ann.Join(join)
		bob.Join(join)
		viewer.Send(room.PutQuestion{Text: "When?"})
		apitest.Next[room.Question](seat)
		run := endRun(s.Owner, seat, path, 1)
		assert.Equal(t, []any{"Host", "Viewer"}, column(ann, run+"/present", "roleName"))
		assert.Subset(t, bob.Call("GET "+run).OK(), fields{"people": 2.0, "questions": []any{}})
		assert.Len(t, rows(s.Owner, run+"/present"), 3)
		assert.Len(t, s.Owner.Call("GET " + run).OK()["questions"], 1)
	})
}

func TestATranscriptAndItsMinutesLeadToTheirMeeting(t *testing.T) {
	m, ann, outsider := withATranscript(t)
	page := rows(m.Owner, "/recordings/page?kind=transcript")[0]["meetingPath"].(string)
	parts := strings.Split(page, "/")
	require.Len(t, parts, 4)
	run := "GET /meetings/" + parts[2] + "/runs/" + parts[3]
	m.Owner.Call("POST /transcripts/1/minutes").OK()
	assert.Equal(t, page, awaitNotice(m.Owner, "minutes")[0]["path"])
	assert.Equal(t, true, m.Owner.Call(run).OK()["hasMinutes"])
	assert.Empty(t, ann.Call(run).OK()["recordings"])
	outsider.Call(run).Refused(404, "A0401")

	m.Owner.Call("PATCH /recordings/1", fields{"sharing": fields{"company": true, "participants": true}}).OK()
	assert.Equal(t, page, awaitNotice(ann, "transcript")[0]["path"])
	shared := outsider.Call(run).OK()
	assert.Len(t, shared["recordings"], 1)
	assert.Subset(t, shared, fields{"hasMinutes": false, "people": 0.0})
	platform := workplacetest.Start(t, "wecom", workplacetest.Company{People: []workplacetest.Person{{ID: "ann", Name: "Ann"}}})
	configure(m.Server, "general", fields{"domain": m.URL})
	configure(m.Server, "wecom", platform.Settings())
	m.Owner.Call("POST /users/2/identities", fields{"source": "wecom", "subject": "ann"}).OK()
	m.Owner.Call("POST /transcripts/1/minutes/send", fields{"revision": 1}).OK()
	assert.Len(t, awaitNotice(ann, "minutes"), 1)
	assert.Equal(t, true, ann.Call(run).OK()["hasMinutes"])
	apitest.Until(t, "she gets a card, although she had the transcript", func() bool { return len(platform.Cards("ann")) == 1 })

	m.Owner.Call("PATCH /recordings/1", fields{"sharing": fields{"company": false, "participants": false}}).OK()
	assert.Empty(t, listOf(ann, "/notices"))
	outsider.Call(run).Refused(404, "A0401")
}
