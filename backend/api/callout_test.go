package api_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/model/settings"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/phonetest"
	"meetclub/backend/workflow/live/room"
)

func pbxAt(port int, more fields) fields {
	pbx := fields{"host": "127.0.0.1", "port": port, "transport": "udp", "register": false}
	for _, name := range []string{"rootCertificate", "domain", "username", "authName", "password", "callerId"} {
		pbx[name] = ""
	}
	return fields{"pbx": with(pbx, more)}
}

// throughPBX makes a scripted telephone the PBX.
func (x exchange) throughPBX(more fields) *phonetest.Phone {
	p := x.phone()
	x.Owner.Call("PUT /telephone", pbxAt(p.Port(), more)).OK()
	return p
}

func (x exchange) allowCalls(rules ...fields) {
	x.Owner.Call("PUT /telephone", fields{"rules": rules}).OK()
}

func (m hostedMeeting) dial(form fields) apitest.Reply {
	return m.rest.Call("POST /rooms/"+m.number+"/calls", form)
}

func (m hostedMeeting) callBecomes(id, state string) {
	m.rest.T.Helper()
	apitest.Until(m.rest.T, "the call is "+state, func() bool {
		calls := m.rest.Call("GET /rooms/" + m.number + "/telephone").OK()["calls"].([]any)
		return slices.ContainsFunc(calls, func(call any) bool { return call.(fields)["id"] == id && call.(fields)["state"] == state })
	})
}

func replyText(reply apitest.Reply) string { return string(reply.Body) }

func TestAHostCallsOut(t *testing.T) {
	t.Parallel()
	x := startExchange(t)
	m := x.host(fields{"passcode": "1234", "options": fields{"waitingRoom": true}})
	browser := m.Media()
	mobile := fields{"to": "138 0013 8000", "name": "Ann"}
	assert.Contains(t, replyText(m.dial(mobile)), "call_not_allowed", "nobody can by default")
	x.Owner.Call("PUT /telephone", fields{"rules": []fields{{"prefixes": "China", "minutes": 9}}}).Invalid("prefixes")
	x.allowCalls(fields{"prefixes": "+86，8xxx @127.0.0.1", "minutes": 100})
	assert.Contains(t, replyText(m.dial(mobile)), "no_pbx")
	pbx := x.throughPBX(fields{"username": "700", "password": "pbx-secret"})
	for _, to := range []string{"+14155550100", "0014155550100", "800012", "room@example.org"} {
		assert.Contains(t, replyText(m.dial(fields{"to": to})), "call_not_allowed", to)
	}
	m.dial(fields{"to": "8001\r\nVia: x"}).Invalid("to")

	id := m.dial(mobile).Text("id")
	assert.Contains(t, replyText(m.dial(mobile)), "already_calling")
	pbx.Respond(pbx.Await("INVITE"), 407, `Proxy-Authenticate: Digest realm="pbx", nonce="n1"`)
	invite := pbx.Await("INVITE")
	assert.Equal(t, "+8613800138000", invite.Recipient.User)
	assert.Contains(t, invite.GetHeader("Proxy-Authorization").Value(), `username="700"`)
	pbx.Respond(invite, 180)
	m.callBecomes(id, "ringing")
	pbx.Respond(invite, 200)
	x.told(pbx.Hum(annTone), "invited")
	m.callBecomes(id, "answered")
	pbx.Press("1")
	seat := m.seat(isCaller)
	assert.Equal(t, []any{"Ann", room.Inside}, []any{seat.Name, seat.Place})
	x.browserHears(browser, seat.ID, annTone)
	pbx.HangUp()
	m.callBecomes(id, "ended")

	for status, state := range map[int]string{486: "busy", 603: "declined", 404: "noNumber", 480: "noAnswer", 503: "failed"} {
		pbx, id = x.throughPBX(nil), m.dial(fields{"to": "8001"}).Text("id")
		pbx.Respond(pbx.Await("INVITE"), status)
		m.callBecomes(id, state)
	}

	pbx, id = x.throughPBX(nil), m.dial(fields{"to": "8002"}).Text("id")
	invite = pbx.Await("INVITE")
	pbx.Respond(invite, 180)
	m.rest.Call("DELETE /rooms/" + m.number + "/calls/" + id).OK()
	pbx.Respond(pbx.Await("CANCEL"), 200)
	pbx.Respond(invite, 200) // The answer has crossed the CANCEL.
	pbx.Respond(pbx.Await("BYE"), 200)
	m.callBecomes(id, "cancelled")

	system := x.phone()
	id = m.dial(fields{"to": fmt.Sprintf("sip:boardroom@127.0.0.1:%d", system.Port())}).Text("id")
	system.Respond(system.Await("INVITE"), 200)
	m.callBecomes(id, "connected")
	m.seat(func(s room.Seat) bool { return s.Name == "boardroom" })

	log := string(x.Owner.Call("GET /audit/page?pageSize=100").Body)
	for _, logged := range []string{"meeting.calledOut", "meeting.callEnded", "+8613800138000", "8002"} {
		assert.Contains(t, log, logged)
	}
	assert.NotContains(t, log, "pbx-secret")
}

func TestOnlyThoseWhomTheRulesNameCallOut(t *testing.T) {
	t.Parallel()
	x := startExchange(t, func(c *server.Config) { c.SIP.Minute = time.Second })
	pbx := x.throughPBX(nil)
	annID, ann := addAndSignIn(x.Server, "ann", nil)
	annNumber, _ := strconv.Atoi(annID)
	x.allowCalls(fields{"userId": annNumber, "prefixes": "@example.com", "minutes": 2})
	to := fields{"to": "room@example.com"}

	m := x.host(fields{})
	assert.Contains(t, replyText(m.dial(to)), "call_not_allowed")
	_, visit := ann.Join(room.Join{Number: m.number})
	for _, key := range []string{visit.Key, m.Key} {
		assert.Contains(t, replyText(ann.With("X-Seat-Key", key).Call("POST /rooms/"+m.number+"/calls", to)), `"forbidden"`, "she does not host")
	}

	asAnn := x
	asAnn.Server = new(*x.Server)
	asAnn.Owner = ann
	assert.Contains(t, replyText(asAnn.host(fields{"options": fields{"inviteesOnly": true}}).dial(to)), "no_telephone")
	assert.Contains(t, replyText(asAnn.host(fields{"options": fields{"confidential": true}}).dial(with(to, fields{"me": true}))), "no_telephone")

	own := asAnn.host(fields{})
	id := own.dial(to).Text("id")
	pbx.Respond(pbx.Await("INVITE"), 200)
	x.turnedAway(pbx, "noMinutes")
	own.callBecomes(id, "ended")
	assert.Contains(t, replyText(own.dial(to)), "no_minutes")
}

func TestCallMeMovesTheSound(t *testing.T) { testCallMe(t) }

func testCallMe(t *testing.T, adjust ...func(*server.Config)) {
	t.Parallel()
	x := startExchange(t, adjust...)
	mobile := x.throughPBX(nil)
	x.allowCalls(fields{"prefixes": "+86", "minutes": 100})
	m := x.host(fields{})
	guest, _ := x.Guest.Join(room.Join{Number: m.number, Name: "Bob", Microphone: true})
	bob := guest.Media()
	x.hum(bob, bobTone)

	m.dial(fields{"to": "13800138000", "me": true}).OK()
	mobile.Respond(mobile.Await("INVITE"), 200)
	x.told(mobile.Hum(hostTone), "invited")
	mobile.Press("1")
	require.Equal(t, m.Self, m.seat(func(s room.Seat) bool { return s.Telephone == room.SoundOnCall }).ID)
	x.browserHears(bob, m.Self.Telephone(), hostTone)
	mobile.HearsOnly(bobTone, hostTone)

	m.rest.Call("PUT /rooms/"+m.number+"/telephone", fields{"muted": true}).OK()
	x.told(mobile, "muted")
	mobile.HangUp()
	m.seat(func(s room.Seat) bool { return s.ID == m.Self && s.Telephone == "" })
}

func TestThePBXPasswordIsASecret(t *testing.T) {
	t.Parallel()
	x := startExchange(t)
	account := fields{"username": "700", "password": "pbx-secret", "register": true}
	pbx := x.throughPBX(account)
	standing := func(state string) {
		apitest.Until(t, "the registration is "+state, func() bool { return x.Owner.Call("GET /telephone").Text("registration") == state })
	}
	challenge := `WWW-Authenticate: Digest realm="pbx", nonce="n1"`
	pbx.Respond(pbx.Await("REGISTER"), 401, challenge)
	pbx.Respond(pbx.Await("REGISTER"), 401, challenge)
	standing("failed")

	account["password"] = settings.Mask
	x.Owner.Call("PUT /telephone", pbxAt(pbx.Port()+1, account)).Invalid("password")
	assert.NotContains(t, string(x.Owner.Call("PUT /telephone", pbxAt(pbx.Port(), account)).Body), "pbx-secret")
	pbx.Respond(pbx.Await("REGISTER"), 423, "Min-Expires: 300")
	again := pbx.Await("REGISTER")
	assert.Equal(t, "300", again.GetHeader("Expires").Value())
	pbx.Respond(again, 200)
	standing("registered")
}
