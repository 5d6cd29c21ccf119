package api_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"meetclub/backend/testkit/apitest"
)

func TestAMeetingIsCreatedReadAndDeleted(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	created := s.Owner.Call("POST /meetings", fields{
		"topic": "周会", "start": "2027-03-15T09:00:00", "timezone": "Asia/Shanghai", "durationMinutes": 45,
		"passcode": "a@1", "options": fields{"muteOnEntry": true},
	})
	path, number := "/meetings/"+created.Text("id"), created.Text("number")

	assert.Regexp(t, `^[1-9]\d{10}$`, number)
	assert.Regexp(t, "^"+s.URL+"/j/"+number+`\?pwd=a%401&k=[a-z2-7]{12}$`, created.Text("joinUrl"))
	assert.Subset(t, created.OK(), fields{
		"topic": "周会", "kind": "meeting", "start": "2027-03-15T09:00:00", "timezone": "Asia/Shanghai", "durationMinutes": 45.0,
		"options": fields{
			"waitingRoom": false, "joinBeforeHost": false, "muteOnEntry": true, "authenticatedOnly": false, "watermark": false, "transcript": false, "keepChat": false,
			"inviteesOnly": false, "enterpriseOnly": false, "confidential": false, "autoRecord": "none",
		},
	})
	s.Restart()
	assert.Equal(t, created.OK(), s.Owner.Call("GET "+path).OK())
	s.Guest.Call("GET "+path).Refused(401, "A0200")

	s.Owner.Call("DELETE " + path).OK()
	s.Owner.Call("GET "+path).Refused(404, "A0401")
	s.Guest.Call("POST /rooms/preview", fields{"number": number}).Refused(404, "A0401")
}

func TestBadMeetingsNameTheirField(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	for _, c := range []struct {
		field string
		form  fields
	}{
		{"topic", fields{"topic": " "}},
		{"topic", fields{"topic": strings.Repeat("会", 201)}},
		{"kind", fields{"topic": "x", "kind": "party"}},
		{"start", fields{"topic": "x", "start": "2027-02-30T09:00:00"}},
		{"timezone", fields{"topic": "x", "timezone": "Mars/Olympus"}},
		{"durationMinutes", fields{"topic": "x", "durationMinutes": -5}},
		{"passcode", fields{"topic": "x", "passcode": "12345678901"}},
		{"options.autoRecord", fields{"topic": "x", "options": fields{"autoRecord": "tape"}}},
		{"colour", fields{"topic": "x", "colour": "red"}},
	} {
		s.Owner.Call("POST /meetings", c.form).Invalid(c.field)
	}
	s.Owner.Call("GET /meetings/abc").Invalid("id")
}
