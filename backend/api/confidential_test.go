package api_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/model/meeting"
	"meetclub/backend/model/presence"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/speechtest"
	"meetclub/backend/workflow/live/room"
)

// TestAConfidentialTopicShowsNowhere holds the same meeting twice. The ordinary one proves that each output would show
// the topic.
func TestAConfidentialTopicShowsNowhere(t *testing.T) {
	t.Parallel()
	const topic = "Takeover"
	for _, confidential := range []bool{false, true} {
		t.Run(fmt.Sprint("confidential=", confidential), func(t *testing.T) {
			t.Parallel()
			hooks := make(chan string, 10)
			receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				hooks <- string(body)
			}))
			defer receiver.Close()
			s := apitest.Start(t)
			s.Owner.Call("POST /webhooks", fields{"url": receiver.URL, "events": []string{"meeting.started", "meeting.ended"}}).OK()
			_, host := addAndSignIn(s, "host", nil)
			annID, ann := addAndSignIn(s, "ann", nil)
			get := func(path string) string { return readable(t, s.Owner.Call("GET "+path)) }
			path, join := planMeeting(host, fields{"topic": topic, "passcode": "1234", "options": fields{"confidential": confidential, "keepChat": true}})
			seat, seen := host.Join(join)
			assert.Equal(t, topic, seen.Room.Topic)
			assert.Equal(t, topic, host.Call("GET "+path).Text("topic"))
			seat.Send(room.Say{Text: "hello"})
			apitest.Next[room.ChatLine](seat)
			tab := ann.OpenTab(presence.MissedCallsFeature)
			host.Call("POST /contacts/"+annID+"/ring", fields{"number": join.Number}).OK()
			claim := fields{"number": join.Number, "passcode": join.Passcode}

			outputs := map[string]string{
				"a ring":                   fmt.Sprint(apitest.Next[presence.Ring](tab)),
				"the dashboard":            get("/dashboard"),
				"a colleague's preview":    string(s.Owner.Call("POST /rooms/preview", claim).Body),
				"a guest's preview":        string(s.Guest.Call("POST /rooms/preview", claim).Body),
				"the link's card":          string(s.Guest.Call("GET //j/" + join.Number + "?pwd=1234").Body),
				"the webhook of its start": <-hooks,
			}
			s.Owner.Call("DELETE /dashboard/rooms/" + join.Number).OK()
			outputs["a missed call"] = fmt.Sprint(apitest.Next[presence.MissedCalls](tab))
			outputs["the webhook of its end"] = <-hooks
			outputs["the audit entry of its end"] = get("/audit/page")
			outputs["the records"] = get("/joinedUsers/page")
			outputs["the records' export"] = get("/joinedUsers/_export")
			host.Call(fmt.Sprint("DELETE /materials/", rows(host, "/materials/page")[0]["id"])).OK()
			outputs["the audit entry of its materials"] = get("/audit/page?pageSize=1")
			outputs["the audit log's export"] = get("/audit/_export")
			for _, search := range []string{"/joinedUsers/page", "/audit/page"} { // A hit gives the topic away without showing it.
				outputs["a search of "+search] = strings.Repeat(topic, len(rows(s.Owner, search+"?keywords="+topic)))
			}
			for name, output := range outputs {
				assert.Equal(t, !confidential, strings.Contains(output, topic), "%s: %s", name, output)
			}
			for _, other := range []string{path, path + "/invitation", path + "/attendance", "/meetings/page?when=previous", "/dashboard/usage"} {
				assert.NotContains(t, get(other), topic, other)
			}
		})
	}
}

func TestAConfidentialMeetingKeepsAndHandsOutNothing(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Owner.Call("PUT /settings/speech", fields{"url": speechtest.Start(t, answerChat).URL, "model": "ears"}).OK()
	for key, value := range map[string]string{"cloudRecording": "on", "localRecording": "on", "watermark": "off"} {
		s.Owner.Call("PUT /account/policy", fields{"key": key, "value": value, "locked": true}).Into(new([]any))
	}
	path, join := planMeeting(s.Owner, fields{"topic": "Takeover", "options": fields{"keepChat": true, "autoRecord": "local", "transcript": true}})
	join.Features = room.Features
	host, seen := s.Owner.Join(join)
	require.True(t, seen.Seats[0].Recording && seen.Room.Transcription.Saved)
	seated, inRoom := s.Guest.With("X-Seat-Key", seen.Key), "/rooms/"+join.Number
	upload := func() apitest.Reply { return seated.Raw("POST "+inRoom+"/files?name=a.txt", "text/plain", []byte("a")) }
	upload().OK()
	guest, _ := s.Guest.Join(room.Join{Number: join.Number, Name: "Eve"})
	file := guest.Received()[0].(room.Snapshot).Chat[0].File.ID

	s.Owner.Call("PATCH "+path, fields{"options": fields{"confidential": true}}).OK()
	apitest.Next[room.Goodbye](guest)
	assert.Equal(t, "confidential", s.Owner.Call("GET "+path+"/report").Reason)
	assert.Contains(t, string(s.Owner.Call("GET "+path+"/calendar.ics").Body), "CLASS:PRIVATE")
	s.Owner.Call("PATCH "+path, fields{"options": fields{"confidential": false}}).OK() // The run stays confidential.
	join.Key = seen.Key
	host.Disconnect()
	host, seen = s.Owner.Join(join)
	assert.True(t, seen.Room.Confidential && seen.Room.Watermark)
	assert.False(t, seen.Seats[0].Recording)
	assert.Equal(t, room.Recording{Cloud: room.CloudOff}, seen.Room.Recording)
	assert.Zero(t, seen.Room.Transcription)
	assert.Equal(t, "not_invited", entersAs(s.Guest, room.Join{Number: join.Number}))
	for _, command := range []room.Command{room.Record{Cloud: room.CloudOn}, room.RecordLocally{On: true}, room.SaveTranscript{On: true}, room.ReadCaptions{On: true}} {
		host.Send(command)
		assert.Contains(t, []string{"recording_off", "transcription_off"}, apitest.Next[room.Refused](host).Reason)
	}
	assert.Equal(t, "confidential", upload().Reason)
	for _, export := range []string{"/chat", "/polls", "/files/" + file} {
		assert.Equal(t, "confidential", seated.Call("GET "+inRoom+export).Reason, export)
	}

	host.Send(room.End{})
	apitest.Until(t, "the chat is kept", func() bool { return len(rows(s.Owner, "/materials/page")) == 1 })
	materials := fmt.Sprint("/materials/", rows(s.Owner, "/materials/page")[0]["id"])
	assert.Subset(t, s.Owner.Call("GET "+materials).OK(), fields{"confidential": true, "watermark": true})
	assert.Equal(t, "confidential", s.Owner.Call("GET "+materials+"/chat/export").Reason)
	assert.Equal(t, []any{meeting.HiddenTopic, meeting.HiddenTopic}, column(s.Owner, "/joinedUsers/page", "topic"))
}

func TestPolicyMakesMeetingsConfidential(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	east := group(s.Owner, "East")
	_, host := addAndSignIn(s, "host", fields{"groupId": east})
	past, pastJoin := planMeeting(host, fields{"topic": "Past"})
	seat, _ := host.Join(pastJoin)
	seat.Send(room.End{})
	apitest.Until(t, "it is on record", func() bool { return len(rows(s.Owner, "/joinedUsers/page?keywords=Past")) == 1 })
	host.Call("PATCH "+past, fields{"options": fields{"confidential": true}}).OK()
	assert.Empty(t, rows(s.Owner, "/joinedUsers/page?keywords=Past"), "earlier records lose the topic")

	path, join := planMeeting(host, fields{"topic": "Running"})
	host.Join(join)
	early := entersAs(s.Guest, join)
	guest, _ := s.Guest.Join(room.Join{Number: join.Number, Name: "Eve"})
	host.Call("PUT /profile/policy", fields{"key": "confidential", "value": "on"}).Into(new([]any))
	assert.Equal(t, true, host.Call("POST /meetings", fields{"topic": "x"}).OK()["confidential"])
	assert.Equal(t, []string{"inside", "inside"}, []string{early, entersAs(s.Guest, join)}, "a default leaves older meetings alone")

	s.Owner.Call("PUT /groups/"+east+"/policy", fields{"key": "confidential", "value": "on", "locked": true}).Into(new([]any))
	apitest.Next[room.Goodbye](guest)
	assert.Equal(t, "policy_locked", host.Call("PATCH "+path, fields{"options": fields{"confidential": false}}).Reason)
	apitest.Until(t, "the records lose the topic", func() bool {
		return len(rows(s.Owner, "/joinedUsers/page")) == 5 && len(rows(s.Owner, "/joinedUsers/page?keywords=Running")) == 0
	})
}

func TestHoldsAndExportsFollowAMeetingThatBecomesConfidential(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	east := group(s.Owner, "East")
	hostID, host := addAndSignIn(s, "host", fields{"groupId": east})
	path, byOption := planMeeting(host, fields{"topic": "Takeover"})
	_, byLock := planMeeting(host, fields{"topic": "Merger"})
	export := func() string { return unzipped(t, s.Owner.Call("GET /users/"+hostID+"/data"))["meetings.json"] }

	assert.Equal(t, "Takeover", s.Owner.Call("POST /holds", fields{"number": byOption.Number, "reason": "Case 12"}).Text("name"))
	host.Call("PATCH "+path, fields{"options": fields{"confidential": true}}).OK()
	assert.Empty(t, rows(s.Owner, "/holds/page?keywords=Takeover"))
	assert.Contains(t, export(), "Merger")

	s.Owner.Call("PUT /groups/"+east+"/policy", fields{"key": "confidential", "value": "on", "locked": true}).Into(new(any))
	s.Owner.Call("POST /holds", fields{"number": byLock.Number, "reason": "Case 13"}).OK()
	assert.Equal(t, []any{meeting.HiddenTopic, meeting.HiddenTopic}, column(s.Owner, "/holds/page", "name"))
	assert.NotContains(t, export(), "Merger")
}

func TestTheAuditLogHasWhatHostsDo(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	_, ann := addAndSignIn(s, "ann", nil)
	_, join := planMeeting(s.Owner, fields{"options": fields{"waitingRoom": true}})
	host, _ := s.Owner.Join(join)
	_, annSaw := ann.Join(join)
	_, eveSaw := s.Guest.Join(room.Join{Number: join.Number, Name: "Eve"})
	for _, command := range []room.Command{
		room.Rename{Name: "Somebody else"}, room.Admit{}, room.Admit{}, room.Remove{Seat: eveSaw.Self}, room.Remove{Seat: "nobody"},
		room.Control{Locked: new(true)}, room.Control{Locked: new(true)}, room.SetRole{Seat: annSaw.Self, Role: room.CoHost}, room.End{},
	} {
		host.Send(command)
	}
	const log = "/audit/page?kind=meeting"
	apitest.Until(t, "the end is logged", func() bool { return len(rows(s.Owner, log+"&keywords=Ended")) == 1 })

	var lines []string
	for _, entry := range rows(s.Owner, log+"&keywords="+join.Number) {
		assert.Subset(t, entry, fields{"actor": "owner (owner@example.com)", "address": "127.0.0.1"})
		lines = append(lines, strings.ReplaceAll(fmt.Sprint(entry["action"], " ", entry["target"], ": ", entry["detail"]), join.Number, "N"))
	}
	assert.Equal(t, []string{
		"meeting.ended N: ", "meeting.role ann (ann@example.com): Co-host; meeting N", "meeting.lock N: locked", "meeting.removed Eve (guest): meeting N",
		"meeting.admitted Eve (guest): meeting N", "meeting.admitted ann (ann@example.com): meeting N",
	}, lines)
}

func TestTheAuditLogCoversATranscriptAsItDoesARecording(t *testing.T) {
	m, _, _ := withATranscript(t)
	m.host.Send(room.End{})
	const own = "/recordings/1"
	for _, step := range []struct {
		route string
		body  fields
		want  string
	}{
		{"POST " + own + "/open", fields{}, "export.transcriptViewed"},
		{"POST " + own + "/open", fields{"download": "text"}, "export.transcript"},
		{"GET /meetings/" + m.id + "/transcript", nil, "export.transcriptViewed"},
		{"PATCH " + own, fields{"sharing": fields{"company": true}}, "change.transcriptShared"},
		{"PUT " + own + "/link", fields{}, "change.transcriptShared"},
		{"DELETE " + own + "/link", nil, "change.transcriptShared"},
		{"DELETE " + own, nil, "change.transcriptDeleted"},
		{"POST " + own + "/restore", nil, "change.transcriptRestored"},
	} {
		const log = "/audit/page?pageSize=100&keywords=Review"
		before := len(rows(m.Owner, log))
		if step.body == nil {
			m.Owner.Call(step.route).OK()
		} else {
			m.Owner.Call(step.route, step.body).OK()
		}
		actions := column(m.Owner, log, "action")
		require.Len(t, actions, before+1, step.route)
		assert.Equal(t, step.want, actions[0], step.route)
	}
}
