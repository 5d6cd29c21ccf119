package api_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/media/phone"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/phonetest"
	"meetclub/backend/testkit/speechtest"
	"meetclub/backend/workflow/live/room"
)

func TestCallingIn(t *testing.T) {
	t.Parallel()
	startExchange(t).cases(map[string]func(exchange){
		"everyone hears the others": callersHearTheOthers, "the menu": callersUseTheMenu, "a seat like any other": callersAreSeats,
		"closed meetings": callersAreRefused, "webinars": callersWatchWebinars, "guesses": callersGuessesAreLimited, "hold": callersHoldAndResume,
	})
}

func callersHearTheOthers(x exchange) {
	m := x.host(fields{})
	browser := m.Media()
	x.hum(browser, hostTone)
	ann := x.phone().Call(m.number).Hum(annTone)
	annSeat := m.seat(isCaller)
	x.told(ann, "joined", "keys")
	ann.HearsOnly(hostTone, annTone)
	x.browserHears(browser, annSeat.ID, annTone)

	bob := x.phone()
	bob.Codec = phone.Opus
	bob.Call(m.number).Hum(bobTone)
	bob.HearsOnly(annTone, bobTone)
	bob.HearsOnly(hostTone, bobTone)
	ann.HearsOnly(bobTone, annTone)

	ann.Press("*6")
	x.told(ann, "muted")
	bob.HearsOnly(hostTone, annTone, bobTone)
	ann.Press("*6")
	x.browserHears(browser, annSeat.ID, annTone)

	m.Send(room.PlanBreakouts{Names: []string{"Apart"}})
	m.Send(room.Assign{Seat: annSeat.ID, Breakout: 1})
	m.Send(room.OpenBreakouts{})
	x.told(ann, "breakout")
	ann.HearsOnly(0, hostTone, bobTone)
	bob.HearsOnly(hostTone, annTone)
	m.Send(room.Recall{})
	x.told(ann, "mainRoom")
	ann.HearsOnly(hostTone, annTone)
	x.browserHears(browser, annSeat.ID, annTone)

	ann.HangUp()
	assert.Equal(x.t, annSeat.ID, apitest.Next[room.SeatLeft](m.Person).ID)
	m.Send(room.End{})
	x.turnedAway(bob, "ended")
}

func callersUseTheMenu(x exchange) {
	m := x.host(fields{"passcode": "123456"})
	p := x.phone().Call("4008001234")
	x.told(p, "welcome", "number")
	p.Press("10000000000#")
	x.told(p, "wrongNumber", "number")
	p.Press("99*" + m.number + "#")
	x.told(p, "passcode")
	p.Press("654321#")
	x.told(p, "wrongPasscode", "passcode")
	for _, key := range "123456#" {
		p.Request("INFO", "Signal="+string(key)+"\r\nDuration=160\r\n", "Content-Type: application/dtmf-relay")
	}
	x.told(p, "joined")

	oneTap := x.phone().Call("meet")
	x.told(oneTap, "welcome")
	oneTap.Press(m.number + "#123456#")
	x.told(oneTap, "joined")
	x.told(x.phone().Call(m.number+".123456"), "joined")
}

func callersAreSeats(x exchange) {
	m := x.host(fields{"topic": "By telephone", "options": fields{"waitingRoom": true, "muteOnEntry": true}})
	x.hum(m.Media(), hostTone)
	p := phonetest.New(x.t, x.address, "13800138000").Call(m.number).Hum(annTone)
	seat := m.seat(isCaller)
	assert.Equal(x.t, []any{"+86138****8000", room.WaitingRoom}, []any{seat.Name, seat.Place})
	x.told(p, "waiting")
	p.HearsOnly(0, hostTone)

	m.Send(room.Admit{})
	x.told(p, "joined", "muted", "keys")
	m.Send(room.Control{NoUnmuting: new(true)})
	apitest.Next[room.RoomChanged](m.Person)
	p.Press("*6")
	x.told(p, "cannotUnmute")
	p.Press("*9")
	x.told(p, "handRaised")
	m.seat(func(s room.Seat) bool { return s.Hand > 0 })
	m.Send(room.Ask{Seat: seat.ID, Source: room.Microphone})
	x.told(p, "askedToUnmute")
	p.Press("*6")
	x.told(p, "unmuted")
	m.Send(room.RecordLocally{On: true})
	x.told(p, "recorded")
	m.Send(room.Rename{Seat: seat.ID, Name: "Ann"})
	m.seat(func(s room.Seat) bool { return s.Name == "Ann" })
	m.Send(room.SendBack{Seat: seat.ID})
	x.told(p, "waiting")
	p.HearsOnly(0, hostTone)

	m.Send(room.Remove{Seat: seat.ID})
	x.turnedAway(p, "removed")
	x.turnedAway(phonetest.New(x.t, x.address, "+8613800138000").Call(m.number), "removed")
	m.Send(room.Control{Locked: new(true)})
	for !apitest.Next[room.RoomChanged](m.Person).Room.Controls.Locked { //nolint:revive // The condition does the waiting.
	}
	x.turnedAway(x.phone().Call(m.number), "locked")

	apitest.Until(x.t, "the caller is in the attendance records", func() bool {
		return slices.Contains(column(x.Owner, "/joinedUsers/page?keywords="+m.number, "phone"), "+86138****8000")
	})
	assert.NotContains(x.t, fmt.Sprint(m.Received()), "13800138000")
}

func callersAreRefused(x exchange) {
	for _, option := range []string{"inviteesOnly", "enterpriseOnly", "confidential", "authenticatedOnly"} {
		m := x.host(fields{"options": fields{option: true}})
		x.turnedAway(x.phone().Call(m.number), "refused")
	}
	registering := x.host(fields{"kind": "webinar", "webinar": fields{"registration": fields{"on": true}}})
	x.turnedAway(x.phone().Call(registering.number), "refused")

	_, ann := addAndSignIn(x.Server, "ann", nil)
	ann.Call("PUT /profile/policy", fields{"key": "realNames", "value": "on"}).Into(new(any))
	_, named := planMeeting(ann, fields{})
	x.turnedAway(x.phone().Call(named.Number), "refused")

	m := x.host(fields{})
	p := x.phone().Call(m.number)
	x.told(p, "joined")
	x.Owner.Call("PATCH "+m.path, fields{"options": fields{"inviteesOnly": true}}).OK()
	x.turnedAway(p, "removed")
}

func callersWatchWebinars(x exchange) {
	_, join := planMeeting(x.Owner, fields{"kind": "webinar"})
	p := x.phone().Call(join.Number).Hum(annTone)
	x.told(p, "lobby")
	host, snapshot := x.Owner.Join(join)
	x.told(p, "joined", "muted", "keys")
	p.Press("*6")
	x.told(p, "cannotUnmute")

	seat := snapshot.Seats[slices.IndexFunc(snapshot.Seats, isCaller)]
	host.Send(room.AllowTalk{Seat: seat.ID, Allowed: true})
	x.told(p, "askedToUnmute")
	p.Press("*6")
	x.browserHears(host.Media(), seat.ID, annTone)
}

func callersGuessesAreLimited(x exchange) {
	m := x.host(fields{"passcode": "123456"})
	guess := func(from, passcode string) (told string) {
		p := phonetest.New(x.t, x.address, from).Call(m.number + "." + passcode)
		if told = x.toldOneOf(p, "joined", "wrongPasscode", "tooMany"); told == "tooMany" {
			p.Respond(p.Await("BYE"), 200)
		} else {
			p.HangUp()
		}
		return told
	}
	for range 10 {
		require.Equal(x.t, "wrongPasscode", guess("2001", "000000"))
	}
	assert.Equal(x.t, "tooMany", guess("2001", "123456"))
	assert.Equal(x.t, "joined", guess("2002", "123456"))

	var forged []*phonetest.Phone
	for range 45 {
		forged = append(forged, x.phone().Call(m.number+".000000"))
	}
	for _, p := range forged[:30] {
		x.told(p, "wrongPasscode")
	}
	for _, p := range forged[30:] {
		x.toldOneOf(p, "wrongPasscode", "tooMany")
	}
	// The trunk gets a guess back every 12 s. If that has just happened, another wrong one uses it up.
	told := guess("2003", "123456")
	if told == "joined" {
		guess("2004", "000000")
		told = guess("2003", "123456")
	}
	assert.Equal(x.t, "tooMany", told)
	for _, p := range forged {
		p.Request("BYE", "")
	}
}

func callersHoldAndResume(x exchange) {
	m := x.host(fields{})
	ann, bob := x.phone().Hum(annTone), x.phone().Call(m.number).Hum(bobTone)
	require.Equal(x.t, http.StatusOK, ann.Invite(m.number, "").StatusCode, "the offer may be left to us")
	bob.HearsOnly(annTone, bobTone)

	assert.Contains(x.t, string(ann.Request("INVITE", ann.SDP("sendonly")).Body()), "a=recvonly")
	bob.HearsOnly(0, annTone)
	assert.Equal(x.t, 488, ann.Request("INVITE", "v=0\r\nc=IN IP4 127.0.0.1\r\nm=image 4000 udptl t38\r\n").StatusCode)

	ann.Codec = phone.PCMU
	assert.Contains(x.t, string(ann.Request("INVITE", ann.SDP("sendrecv")).Body()), "PCMU")
	ann.Hum(annTone)
	bob.HearsOnly(annTone, bobTone)
	ann.HearsOnly(bobTone, annTone)
}

func TestCallsThatFallSilentEnd(t *testing.T) {
	t.Parallel()
	startExchange(t, func(c *server.Config) { c.SIP.Quiet = time.Second }).cases(map[string]func(exchange){
		"a caller vanishes": func(x exchange) {
			m := x.host(fields{})
			p := x.phone().Call(m.number)
			seat := m.seat(isCaller)
			p.Respond(p.Await("OPTIONS"), 200) // A muted telephone is still there.
			p.Await("OPTIONS")
			assert.Equal(x.t, seat.ID, apitest.Next[room.SeatLeft](m.Person).ID)
			p.Await("BYE")
		},
		"a session expires": func(x exchange) {
			p := x.phone().Hum(annTone)
			assert.Equal(x.t, "2", p.Invite("menu", p.SDP("sendrecv"), "Supported: timer", "Session-Expires: 1").GetHeader("Min-SE").Value())
			assert.Equal(x.t, "3;refresher=uac", p.Invite("menu", p.SDP("sendrecv"), "Supported: timer", "Session-Expires: 3").GetHeader("Session-Expires").Value())
			p.Await("BYE")
		},
		"we refresh a session": func(x exchange) {
			p := x.phone().Hum(annTone)
			p.Invite("menu", p.SDP("sendrecv"), "Session-Expires: 2")
			p.Respond(p.Await("INVITE"), 200)
			p.Await("ACK")
			p.Respond(p.Await("INVITE"), 481)
			p.Await("BYE")
		},
	})
}

func TestARestartHangsUpAndAnswersAgain(t *testing.T) {
	t.Parallel()
	x := startExchange(t, func(c *server.Config) { c.MaxPeople = 2 })
	m := x.host(fields{})
	p := x.phone().Call(m.number)
	x.told(p, "joined")
	x.turnedAway(x.phone().Call(m.number), "full")

	x.Config.SIP.Address = x.address
	x.Restart()
	p.Await("BYE")
	_, snapshot := x.Owner.Join(room.Join{Number: m.number, Key: m.Key})
	assert.Len(t, snapshot.Seats, 1)
	x.told(x.phone().Call(m.number), "joined")
}

func TestCallersAreCaptionedAndRecorded(t *testing.T) {
	m := startSpokenMeeting(t, withSIP)
	caller := phonetest.New(t, m.Owner.Call("GET /telephone").Text("listening"), "13800138000")
	caller.Codec = phone.Opus
	m.host.Send(room.Record{Cloud: room.CloudOn})
	caller.Call(m.number).Play(speechtest.Saying(t, speechtest.Budget))
	apitest.Until(t, "the transcript has a line", func() bool { return len(m.lines()) > 0 })
	line := m.lines()[0]
	assert.Equal(t, []any{"+86138****8000", speechtest.Sentences[speechtest.Budget]}, []any{line["name"], line["text"]})

	apitest.Until(t, "both microphones are being captured", func() bool {
		tracks, _ := filepath.Glob(filepath.Join(m.Config.Data, "recordings", "*", "tape", "*", "*.ivf"))
		return len(tracks) == 2
	})
}
