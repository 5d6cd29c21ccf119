package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/speechtest"
	"meetclub/backend/workflow/live/room"
)

// subscribe adds a webhook. The result waits for its next event, which must be of that type, and returns the data.
func subscribe(t *testing.T, by *apitest.Client, events ...string) (next func(event string) fields) {
	type received struct {
		Type string
		Data fields
	}
	all := make(chan received, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event received
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&event))
		event.Data["webhook-id"] = r.Header.Get("Webhook-Id")
		all <- event
	}))
	t.Cleanup(receiver.Close)
	by.Call("POST /webhooks", fields{"url": receiver.URL, "events": events}).OK()
	return func(event string) fields {
		t.Helper()
		select {
		case got := <-all:
			require.Equal(t, event, got.Type, got.Data)
			return got.Data
		case <-time.After(20 * time.Second):
			require.FailNow(t, "no webhook came", event)
			return nil
		}
	}
}

func TestWebhooksFollowUsersAndCanBeSentAgain(t *testing.T) {
	t.Parallel()
	s, mailbox := apitest.Start(t), apitest.NewMailbox(t).Start()
	next := subscribe(t, s.Owner, "user.created", "user.disabled", "meeting.created", "meeting.updated", "meeting.deleted")
	subscribe(t, s.Owner, "meeting.started", "meeting.ended", "recording.ready")

	ann := add(s.Owner, "ann", nil)
	s.Owner.Multipart("POST /users/_import", fields{"file": []byte("Email,Name\nbob@example.com,Bob\nbroken,X\nann@example.com,Anne")}).OK()
	var made struct{ ID string }
	idp := s.Guest.With("Authorization", "Bearer "+s.Owner.Call("POST /profile/tokens", fields{"name": "idp", "days": 1, "password": password}).Text("token"))
	scim := func(route, body string) []byte { return idp.Raw(route, "application/scim+json", []byte(body)).Body }
	require.NoError(t, json.Unmarshal(scim("POST //scim/v2/Users", `{"schemas":["urn:ietf:params:scim:schemas:core:2.0:User"],"userName":"cy@example.com"}`), &made))
	scim("DELETE //scim/v2/Users/"+made.ID, "")
	configure(s, "mail", mailbox.Settings)
	configure(s, "signIn", fields{"registration": true})
	form := fields{"email": "dee@example.com", "purpose": "register"}
	s.Guest.Form("POST //signup/sendsms", form).OK()
	ticket := s.Guest.Form("POST //signup/verify_sms", with(form, fields{"code": sixDigits.FindString(mailbox.Take("dee@example.com").Text())})).Text("ticket")
	s.Guest.Form("POST //signup/reset_password", fields{"ticket": ticket, "password": password, "displayName": "Dee"}).OK()

	first := next("user.created")
	assert.Equal(t, ann, fmt.Sprint(first["userId"]))
	assert.Subset(t, next("user.created"), fields{"userId": 3.0, "email": "bob@example.com", "displayName": "Bob", "disabled": false})
	assert.Subset(t, next("user.created"), fields{"userId": 4.0})
	assert.Subset(t, next("user.disabled"), fields{"userId": 4.0, "disabled": true})
	assert.Subset(t, next("user.created"), fields{"userId": 5.0, "displayName": "Dee"})

	var deliveries []fields
	s.Owner.Call("GET /webhooks/1/deliveries").Into(&deliveries)
	assert.Subset(t, deliveries[len(deliveries)-1], fields{"id": 1.0, "event": "user.created", "status": "delivered", "messageId": first["webhook-id"]})
	s.Owner.Call("POST /webhooks/2/deliveries/1/resend").Refused(404, "A0401")
	s.Owner.Call("POST /webhooks/1/deliveries/1/resend").OK()
	assert.Equal(t, first, next("user.created"))
	assert.JSONEq(t, "[]", string(s.Owner.Call("GET /webhooks/2/deliveries").Data), "a hook gets only what it asked for")
}

func TestWebhooksFollowAMeetingFromItsCreation(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	next := subscribe(t, s.Owner, "meeting.created", "meeting.updated", "meeting.deleted")
	made := s.Owner.Call("POST /meetings", fields{"topic": "Plans", "start": "2037-01-01T09:00:00", "timezone": "Asia/Shanghai", "rrule": "FREQ=DAILY"})
	path := "/meetings/" + made.Text("id")
	s.Owner.Call("DELETE " + path + "/occurrences/20370102T090000").OK()
	s.Owner.Call("PATCH "+path, fields{"options": fields{"confidential": true}}).OK()
	s.Owner.Call("DELETE " + path).OK()
	assert.Subset(t, next("meeting.created"), fields{"topic": "Plans", "meetingNumber": made.Text("number"), "startsAt": "2037-01-01T09:00:00+08:00", "recurring": true})
	assert.Subset(t, next("meeting.updated"), fields{"topic": "Plans"})
	assert.NotContains(t, next("meeting.updated")["topic"], "Plans")
	assert.NotContains(t, next("meeting.deleted")["topic"], "Plans")
}

func TestWebhooksFollowPeopleAndTheTranscript(t *testing.T) {
	m := startSpokenMeeting(t)
	apitest.Until(t, "the host's record is saved", func() bool { return len(rows(m.Owner, "/joinedUsers/page")) == 1 })
	people, transcripts := subscribe(t, m.Owner, "participant.joined", "participant.left"), subscribe(t, m.Owner, "transcript.ready")
	ann, _ := m.Guest.Join(room.Join{Number: m.number, Name: "Ann"})
	m.say(m.host, speechtest.Budget)
	m.awaitLines(1)
	ann.Send(room.Leave{})
	joined := people("participant.joined")
	assert.Subset(t, joined, fields{"name": "Ann", "role": "participant", "topic": "Review", "meetingNumber": m.number})
	assert.NotContains(t, joined, "leftAt")
	assert.Subset(t, people("participant.left"), fields{"participantId": joined["participantId"], "joinedAt": joined["joinedAt"]})
	m.host.Send(room.End{})
	assert.Subset(t, people("participant.left"), fields{"userId": 1.0, "role": "host"})
	assert.Subset(t, transcripts("transcript.ready"), fields{"transcriptId": 1.0, "topic": "Review", "startedAt": joined["startedAt"]})
	awaitNotice(m.Owner, "transcript")
}
