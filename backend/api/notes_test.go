package api_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"meetclub/backend/testkit/apitest"
	"meetclub/backend/workflow/live/room"
)

func TestNotesCloseOnceAMeetingIsHeldEarlyAndFreezeUnderAHold(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	annID, ann := addAndSignIn(s, "ann", nil)
	bobID, absent := addAndSignIn(s, "bob", nil)
	start := time.Now().UTC().Add(30 * time.Minute).Format("2006-01-02T15:04:05")
	_, join := planMeeting(s.Owner, fields{"start": start, "timezone": "UTC", "invitees": fields{"users": ids(annID, bobID)}})
	meet := func(others ...*apitest.Client) {
		host, seat := s.Owner.Join(join)
		s.Owner.OpenDocument(inRoom(seat, theNotes))
		for _, other := range others {
			other.Join(join)
		}
		host.Send(room.End{})
	}
	mayWrite := func(c *apitest.Client) bool {
		_, opened := c.OpenDocument(inFolder("1", theNotes))
		return opened.Rights.Write
	}

	meet()
	apitest.Until(t, "the trial is over", func() bool { return s.Owner.Call("GET /materials/1").OK()["held"] == true })
	apitest.Until(t, "the room has closed", func() bool { return absent.Call("GET /materials/1").Status == 200 })
	assert.True(t, mayWrite(absent), "the host has only tried the room")

	meet(ann)
	apitest.Until(t, "the absent invitee is shut out", func() bool { return absent.Call("GET /materials/1").Status == 404 })
	assert.True(t, mayWrite(s.Owner))
	s.Owner.Call("POST /holds", fields{"number": join.Number, "reason": "A dispute"}).OK()
	assert.False(t, mayWrite(s.Owner))
}
