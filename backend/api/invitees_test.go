package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/model/presence"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/workflow/live/room"
)

// entersAs tries to join, and returns the place of the seat or the reason for the refusal. It leaves again.
func entersAs(c *apitest.Client, join room.Join) (answer string) {
	c.T.Helper()
	join.Name = "Somebody"
	p := c.Dial(join)
	apitest.Until(c.T, "the room answers", func() bool {
		for _, message := range p.Received() {
			switch m := message.(type) {
			case room.Refused:
				answer = m.Reason
			case room.Snapshot:
				answer = string(ownSeatIn(m).Place)
			}
		}
		return answer != ""
	})
	p.Send(room.Leave{})
	<-p.Done()
	return answer
}

func ownSeatIn(snapshot room.Snapshot) (own room.Seat) {
	for _, seat := range snapshot.Seats {
		if seat.ID == snapshot.Self {
			own = seat
		}
	}
	return own
}

func userIDs(ids ...string) (numbers []int) {
	for _, id := range ids {
		var n int
		_, _ = fmt.Sscan(id, &n)
		numbers = append(numbers, n)
	}
	return numbers
}

// planMeeting makes a meeting, and returns its path and what joins it.
func planMeeting(c *apitest.Client, more fields) (path string, join room.Join) {
	c.T.Helper()
	made := c.Call("POST /meetings", with(fields{"topic": "x"}, more))
	return "/meetings/" + made.Text("id"), room.Join{Number: made.Text("number"), Passcode: made.Text("passcode")}
}

func TestWhomARestrictedMeetingAdmits(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	east, west := group(s.Owner, "East"), group(s.Owner, "West")
	_, host := addAndSignIn(s, "host", fields{"groupId": east})
	annID, ann := addAndSignIn(s, "ann", fields{"groupId": east})
	bobID, bob := addAndSignIn(s, "bob", fields{"groupId": west})
	legal := s.Owner.Call("POST /departments", fields{"name": "Legal", "groupId": userIDs(west)[0]}).OK()["id"]
	addWithJob(s, "cy", fields{"groupId": userIDs(west)[0], "departmentIds": []any{legal}})
	cy := s.Guest.SignIn("cy@example.com")
	only := fields{"inviteesOnly": true}

	for name, c := range map[string]struct {
		plan fields
		want string // for ann, bob, cy, the owner and a guest
	}{
		"open":             {fields{}, "++++ +"},
		"nobody invited":   {fields{"options": only}, "---- -"},
		"confidential":     {fields{"options": fields{"confidential": true}, "invitees": fields{"users": userIDs(annID)}}, "+--- -"},
		"alternative host": {fields{"options": only, "alternativeHosts": userIDs(bobID)}, "-+-- -"},
		"group":            {fields{"options": only, "invitees": fields{"groups": userIDs(west)}}, "-++- -"},
		"department":       {fields{"options": only, "invitees": fields{"departments": []any{legal}}}, "--+- -"},
		"typed address":    {fields{"options": only, "invitees": fields{"emails": []string{"Bob@Example.com"}}}, "-+-- -"},
		"enterprise":       {fields{"options": fields{"enterpriseOnly": true}, "invitees": fields{"users": userIDs(bobID)}}, "++-- -"},
	} {
		_, join := planMeeting(host, c.plan)
		host.Join(join)
		for i, visitor := range []*apitest.Client{ann, bob, cy, s.Owner, s.Guest} {
			answer, preview := entersAs(visitor, join), visitor.Call("POST /rooms/preview", fields{"number": join.Number})
			if strings.ReplaceAll(c.want, " ", "")[i] == '+' {
				assert.Equal(t, []string{"inside", "00000"}, []string{answer, preview.Code}, "%s, visitor %d", name, i)
			} else {
				assert.Contains(t, []string{"not_invited", "not_in_enterprise"}, answer, "%s, visitor %d", name, i)
				assert.Equal(t, answer, preview.Reason)
			}
		}
	}

	t.Run("outsiders are marked", func(t *testing.T) {
		_, join := planMeeting(host, nil)
		host.Join(join)
		ann.Join(join)
		_, seen := bob.Join(join)
		assert.Equal(t, []bool{false, false, true}, []bool{seen.Seats[0].Outsider, seen.Seats[1].Outsider, seen.Seats[2].Outsider})
	})

	t.Run("a change reaches the running room", func(t *testing.T) {
		path, join := planMeeting(host, fields{"invitees": fields{"users": userIDs(annID)}, "options": fields{"keepChat": true}})
		hosting, _ := host.Join(join)
		annSeat, annSaw := ann.Join(join)
		guest, guestSaw := s.Guest.Join(room.Join{Number: join.Number, Name: "Eve"})
		host.Call("PATCH "+path, fields{"options": only}).OK()
		assert.Equal(t, room.Removed, apitest.Next[room.Goodbye](guest).Why)
		assert.Equal(t, "not_invited", entersAs(s.Guest, room.Join{Number: join.Number, Key: guestSaw.Key}))
		annSeat.Send(room.Say{Text: "still here"})
		assert.Equal(t, "still here", apitest.Next[room.ChatLine](hosting).Text)

		host.Call("PATCH "+path, fields{"remove": fields{"invitees": fields{"users": userIDs(annID)}}}).OK()
		assert.Equal(t, room.Removed, apitest.Next[room.Goodbye](annSeat).Why)
		assert.Equal(t, "not_invited", entersAs(ann, room.Join{Number: join.Number, Key: annSaw.Key}))
		hosting.Send(room.End{})
		apitest.Until(t, "the chat is kept", func() bool { return len(rows(host, "/materials/page")) == 1 })
		assert.Empty(t, rows(ann, "/materials/page"))
	})

	t.Run("a personal room admits the invitees of the meeting that it holds", func(t *testing.T) {
		at := func(d time.Duration) string { return time.Now().UTC().Add(d).Format("2006-01-02T15:04:05") }
		inRoom := func(start, invitee string) fields {
			return fields{"usePmi": true, "start": start, "timezone": "UTC", "options": only, "invitees": fields{"users": userIDs(invitee)}}
		}
		first, join := planMeeting(host, inRoom(at(0), annID))
		second, _ := planMeeting(host, inRoom(at(5*time.Hour), bobID))
		hosting, _ := host.Join(join)
		assert.Equal(t, []string{"inside", "not_invited"}, []string{entersAs(ann, join), entersAs(bob, join)})

		host.Call("PATCH "+first, fields{"start": at(-3 * time.Hour)}).OK()
		host.Call("PATCH "+second, fields{"start": at(0)}).OK()
		assert.Equal(t, []string{"inside", "not_invited"}, []string{entersAs(ann, join), entersAs(bob, join)}, "while the first overruns")
		hosting.Send(room.End{})
		apitest.Until(t, "the next meeting has the room", func() bool { return entersAs(bob, join) == "lobby" })
		assert.Equal(t, "not_invited", entersAs(ann, join))
	})

	t.Run("only a host's ring invites, for one run and across a restart", func(t *testing.T) {
		_, join := planMeeting(host, fields{"options": fields{"confidential": true}, "invitees": fields{"users": userIDs(annID)}})
		ring, form := "POST /contacts/"+bobID+"/ring", fields{"number": join.Number}
		assert.Equal(t, "offline", host.Call(ring, form).Reason)
		_, hostSaw := host.Join(join)
		ann.Join(join)
		tab := bob.OpenTab()
		assert.Equal(t, "callee_not_invited", ann.Call(ring, form).Reason)
		assert.Equal(t, "not_invited", entersAs(bob, join))
		host.Call(ring, form).OK()
		apitest.Next[presence.Ring](tab)
		assert.Equal(t, "inside", entersAs(bob, join))

		s.Restart()
		hosting, back := host.Join(room.Join{Number: join.Number, Key: hostSaw.Key})
		assert.True(t, back.Room.Confidential)
		assert.Equal(t, []string{"inside", "not_invited"}, []string{entersAs(bob, join), entersAs(cy, join)})
		hosting.Send(room.End{})
		apitest.Until(t, "the invitation lapses", func() bool { return entersAs(bob, join) == "not_invited" })

		bob.OpenTab()
		host.Call(ring, form).OK()
		assert.Equal(t, "lobby", entersAs(bob, join), "he may arrive before the host")
	})
}

func TestAWebinarForInviteesHonoursPanelistsAndNoRegistrant(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	path, join := planMeeting(s.Owner, fields{"kind": "webinar", "webinar": fields{"registration": fields{"on": true}}})
	holding := func(issued apitest.Reply) room.Join {
		_, pass, found := strings.Cut(issued.OK()["pass"].(fields)["link"].(string), "pass=")
		require.True(t, found)
		return room.Join{Number: join.Number, Pass: pass}
	}
	form := fields{"number": join.Number, "name": "Eve", "email": "eve@example.org"}
	registrant := holding(s.Guest.Call("POST /registrations", form))
	panelist := holding(s.Owner.Call("POST "+path+"/passes", fields{"name": "Pat", "email": "pat@example.org"}))
	s.Owner.Call("PATCH "+path, fields{"options": fields{"confidential": true}, "invitees": fields{"emails": []string{"eve@example.org"}}}).OK()
	s.Owner.Join(join)

	assert.Equal(t, "inside", entersAs(s.Guest, panelist))
	assert.Equal(t, "not_invited", entersAs(s.Guest, registrant), "anybody could have registered under that address")
	assert.Equal(t, "not_invited", s.Guest.Call("POST /registrations", form).Reason)
	assert.Equal(t, "not_invited", s.Guest.Call("POST /registrations/form", fields{"number": join.Number}).Reason)
	assert.Equal(t, "You are invited to a meeting", cardAt(s.Guest, "/j/"+join.Number+"?pass="+panelist.Pass)["title"])
}

func TestAnOutsideInviteeProvesTheirAddress(t *testing.T) {
	t.Parallel()
	s, mailbox := apitest.Start(t), apitest.NewMailbox(t).Start()
	const invited, stranger = "lawyer@example.org", "eve@example.org"
	path, join := planMeeting(s.Owner, fields{"passcode": "1234", "options": fields{"inviteesOnly": true}, "invitees": fields{"emails": []string{invited}}})
	_, other := planMeeting(s.Owner, fields{"options": fields{"inviteesOnly": true}})
	ask := func(email string) string {
		return string(s.Guest.Call("POST /rooms/invitee/code", fields{"number": join.Number, "email": email}).Body)
	}
	verify := func(email, code string) apitest.Reply {
		return s.Guest.Call("POST /rooms/invitee/verify", fields{"email": email, "code": code})
	}
	assert.Contains(t, ask(invited), "no_mail")
	assert.Equal(t, ask(stranger), ask(invited))
	configure(s, "mail", mailbox.Settings)

	first := ask(stranger)
	assert.Contains(t, first, `"00000"`)
	assert.Equal(t, first, ask(invited))
	assert.Equal(t, ask(stranger), ask(invited), "both are told to wait")
	assert.Equal(t, verify(stranger, "x").Invalid("code").Body, verify(invited, "x").Body)
	assert.Contains(t, ask("nonsense"), `"field":"email"`)
	join.EmailProof = verify(invited, sixDigits.FindString(mailbox.Take(invited).Text())).Text("emailProof")
	assert.Zero(t, mailbox.Waiting())

	host, _ := s.Owner.Join(room.Join{Number: join.Number})
	assert.Equal(t, true, s.Guest.Call("POST /rooms/preview", fields{"number": join.Number, "emailProof": join.EmailProof}).OK()["passcodeNeeded"])
	assert.Equal(t, "not_invited", entersAs(s.Guest, room.Join{Number: other.Number, EmailProof: join.EmailProof}))
	assert.Equal(t, "not_invited", entersAs(s.Guest, room.Join{Number: join.Number, Passcode: join.Passcode, EmailProof: invited}))
	join.Name, join.Browser = "Lawyer", "one"
	lawyer, seen := s.Guest.Join(join)
	assert.True(t, ownSeatIn(seen).Guest)
	apitest.Until(t, "the address is on record", func() bool { return len(rows(s.Owner, path+"/attendance?keywords=lawyer@")) == 1 })

	host.Send(room.Remove{Seat: seen.Self})
	apitest.Next[room.Goodbye](lawyer)
	join.Browser = "another"
	assert.Equal(t, "removed", entersAs(s.Guest, join))
}
