package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/media/phone"
	"meetclub/backend/model/meeting"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/phonetest"
	"meetclub/backend/workflow/telephone"
)

func TestInvitationsSayHowToDialIn(t *testing.T) {
	t.Parallel()
	x := startExchange(t)
	dialIn := func(number string) fields {
		return fields{"dialIn": fields{"numbers": []fields{{"number": number, "label": "Shanghai"}}, "sipHost": "meet.example.com", "language": "en"}}
	}
	x.Owner.Call("PUT /telephone", dialIn("call us")).Invalid("numbers")
	x.Owner.Call("PUT /telephone", dialIn("＋86 21 5555-0100")).OK()
	invitation := func(m hostedMeeting) string {
		return x.Owner.Call("GET " + m.path + "/invitation?language=en").Text("text")
	}

	m := x.host(fields{"passcode": "abc123"})
	shown := x.Guest.With("X-Seat-Key", m.Key).Call("GET /rooms/" + m.number + "/telephone").OK()["dialIn"].(fields)
	passcode := shown["passcode"].(string)
	assert.Regexp(t, `^\d{8}$`, passcode)
	assert.Equal(t, []any{fields{"number": "+86 21 5555-0100", "label": "Shanghai", "link": "tel:+862155550100,," + m.number + "%23,," + passcode + "%23"}}, shown["numbers"])
	for _, line := range []string{"One tap: +862155550100,," + m.number + "#,," + passcode + "#", m.number + "@meet.example.com", "Telephone passcode: " + passcode} {
		assert.Contains(t, invitation(m), line)
	}
	_, withoutLink, _ := strings.Cut(invitation(m), m.Room.JoinURL)
	pasted, err := meeting.ParsePasted(withoutLink)
	require.NoError(t, err)
	assert.Equal(t, meeting.Pasted{Number: m.number, Passcode: "abc123"}, pasted)
	x.told(x.phone().Call(m.number+"."+passcode), "joined")

	assert.NotContains(t, invitation(x.host(fields{"options": fields{"inviteesOnly": true}})), "5555")
	assert.NotEqual(t, http.StatusOK, x.Guest.With("X-Seat-Key", "guess").Call("GET /rooms/"+m.number+"/telephone").Status)

	assert.Equal(t, true, x.Guest.Call("GET /site").OK()["telephone"])
	x.Config.SIP = telephone.Options{}
	x.Restart()
	assert.NotContains(t, invitation(m), "5555")
	assert.Equal(t, false, x.Guest.Call("GET /site").OK()["telephone"])
}

func TestAdministratorsReplacePrompts(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	const path = "/telephone/prompts/zh-cn/welcome"
	builtIn, own := s.Owner.Call("GET "+path).Body, phone.WAV(phonetest.Tone(440, time.Second))
	assert.Greater(t, len(builtIn), len(own))

	phonetest.UploadPrompt(s.Owner, "zh-cn/welcome", []byte("ID3")).Invalid("file")
	phonetest.UploadPrompt(s.Owner, "zh-cn/welcome", phone.WAV(phonetest.Tone(440, 31*time.Second))).Invalid("file")
	assert.Contains(t, string(phonetest.UploadPrompt(s.Owner, "zh-cn/jingle", own).Body), "prompt_not_found")
	phonetest.UploadPrompt(s.Owner, "zh-cn/welcome", own).OK()
	s.Restart()
	assert.Equal(t, own, s.Owner.Call("GET "+path).Body)
	s.Owner.Call("DELETE " + path).OK()
	assert.Equal(t, builtIn, s.Owner.Call("GET "+path).Body)
}
