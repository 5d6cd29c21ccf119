package api_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/model/meeting"
	"meetclub/backend/model/presence"
	"meetclub/backend/testkit/apitest"
)

// awaitNotice waits until the newest of someone's notices is of a kind, and returns them all.
func awaitNotice(c *apitest.Client, kind string) (list []fields) {
	c.T.Helper()
	apitest.Until(c.T, "the newest notice is "+kind, func() bool {
		list = listOf(c, "/notices")
		return len(list) > 0 && list[0]["kind"] == kind
	})
	return list
}

func TestTheBell(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	inviting := func(ids ...string) fields { return fields{"invitees": fields{"users": userIDs(ids...)}} }

	t.Run("keeps notices for every tab, until their owner is erased", func(t *testing.T) {
		hostID, host := addAndSignIn(s, "hilda", nil)
		annID, ann := addAndSignIn(s, "ann", nil)
		helperID, helper := addAndSignIn(s, "helper", nil)
		host.Call("PUT /profile/delegates", fields{"users": userIDs(helperID)}).OK()
		tab := ann.OpenTab(presence.NoticesFeature)
		path, _ := planMeeting(helper, with(with(monday, inviting(annID)), fields{"hostId": numeric(hostID)}))
		apitest.Next[presence.NoticesChanged](tab)
		invitation := listOf(ann, "/notices")[0]
		assert.Subset(t, invitation, fields{
			"text": "helper, on behalf of hilda, invites you to a meeting", "topic": "Budget", "start": "2037-01-05T09:00:00+08:00", "read": false,
			"path": "/calendar?at=2037-01-05T01:00:00Z",
		})
		assert.Equal(t, "helper 代表 hilda 邀请您参加会议", listOf(ann.With("Accept-Language", "zh-CN"), "/notices")[0]["text"])
		ann.Call("POST /notices/read", fields{"ids": []any{invitation["id"], 999}}).OK()
		apitest.Next[presence.NoticesChanged](tab)
		assert.Equal(t, true, listOf(ann, "/notices")[0]["read"])
		assert.Equal(t, false, listOf(host, "/notices")[0]["read"], "the host has the same notice")
		assert.Contains(t, unzipped(t, ann.Call("GET /profile/data"))["notices.json"], "Budget")

		ann.Call("PUT "+path+"/response", fields{"answer": "no"}).OK()
		assert.Equal(t, "ann has declined", awaitNotice(helper, "declined")[0]["text"])
		host.Call("PUT /profile/delegates", fields{"users": []int{}}).OK()
		assert.Empty(t, listOf(helper, "/notices"))
		s.Owner.Multipart("POST /users/delete", fields{"ids": annID, "erase": true}).OK()
		assert.Equal(t, "Deleted user has declined", listOf(host, "/notices")[0]["text"])
	})

	t.Run("hides a topic that has become confidential from the uninvited", func(t *testing.T) {
		bobID, bob := addAndSignIn(s, "bob", nil)
		cyID, cy := addAndSignIn(s, "cy", nil)
		path, _ := planMeeting(s.Owner, with(with(monday, inviting(bobID, cyID)), fields{"topic": "Takeover"}))
		s.Owner.Call("PATCH "+path, inviting(cyID)).OK()
		assert.Equal(t, "Takeover", awaitNotice(bob, "cancelled")[1]["topic"])
		s.Owner.Call("PATCH "+path, fields{"options": fields{"confidential": true}}).OK()
		assert.Subset(t, listOf(bob, "/notices")[1], fields{"topic": meeting.HiddenTopic, "path": ""})
		assert.Equal(t, "Takeover", listOf(cy, "/notices")[0]["topic"])
		assert.NotContains(t, unzipped(t, s.Owner.Call("GET /users/"+cyID+"/data"))["notices.json"], "Takeover")
		s.Owner.Call("DELETE " + path).OK()
		assert.Equal(t, "Takeover", awaitNotice(cy, "cancelled")[0]["topic"])
		assert.NotContains(t, fmt.Sprint(listOf(bob, "/notices")), "Takeover")
	})

	t.Run("has no reminder for those who have been to a webinar that ended early", func(t *testing.T) {
		eveID, eve := addAndSignIn(s, "eve", nil)
		fayID, fay := addAndSignIn(s, "fay", nil)
		soon := fields{"kind": "webinar", "start": time.Now().UTC().Add(9 * time.Minute).Format("2006-01-02T15:04:05"), "timezone": "UTC"}
		path, join := planMeeting(s.Owner, with(soon, inviting(eveID, fayID)))
		reminded := func(c *apitest.Client) bool { return listOf(c, "/notices")[0]["kind"] == "reminder" }
		rehearsal, _ := s.Owner.Join(join)
		endRun(s.Owner, rehearsal, path, 1)
		s.Restart() // The job of reminders runs at the start.
		awaitNotice(eve, "reminder")
		assert.True(t, reminded(s.Owner))

		seat, _ := s.Owner.Join(join)
		eve.Join(join)
		endRun(s.Owner, seat, path, 2)
		assert.Equal(t, []bool{false, true}, []bool{reminded(eve), reminded(fay)})
	})

	t.Run("has a reminder until its date moves, and a missed call", func(t *testing.T) {
		deeID, dee := addAndSignIn(s, "dee", nil)
		soon := fields{"start": time.Now().UTC().Add(4 * time.Minute).Format("2006-01-02T15:04:05"), "timezone": "UTC"}
		path, join := planMeeting(s.Owner, with(soon, inviting(deeID)))
		s.Restart() // The job of reminders runs at the start.
		assert.Contains(t, awaitNotice(dee, "reminder")[0]["path"], "/j/"+join.Number)
		s.Owner.Call("PATCH "+path, monday).OK()
		require.Len(t, awaitNotice(dee, "changed"), 2)

		tab := dee.OpenTab()
		s.Owner.Join(join)
		s.Owner.Call("POST /contacts/"+deeID+"/ring", fields{"number": join.Number}).OK()
		apitest.Next[presence.Ring](tab)
		s.Owner.Call("DELETE /dashboard/rooms/" + join.Number).OK()
		assert.Equal(t, "Budget", awaitNotice(dee, "missedCall")[0]["topic"])
	})
}
