package staffsync_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/testkit/apitest"
)

// invite schedules a meeting of the owner's for a department.
func (s site) invite(topic, department string, in time.Duration) apitest.Reply {
	s.t.Helper()
	return s.Owner.Call("POST /meetings", fields{
		"topic": topic, "start": wallTime(in), "timezone": "UTC", "durationMinutes": 30,
		"invitees": fields{"departments": []store.ID{s.departments()[department]}},
	})
}

func wallTime(in time.Duration) string { return time.Now().UTC().Add(in).Format("2006-01-02T15:04:00") }

func (s site) titles(id string) (titles []string) {
	for _, card := range s.platform.Cards(id) {
		titles = append(titles, card.Title)
	}
	return titles
}

func (s site) drain() {
	s.t.Helper()
	s.until("the cards are sent", func() bool { return s.status().Cards.Waiting == 0 })
}

func TestCardsArriveInOrderThroughAnOutage(t *testing.T) {
	onEach(t, func(t *testing.T, s site) {
		s.sync()
		cai := s.signIn("Cai")
		cai.Call("PUT /profile/channels", fields{"channel": s.kind, "on": false}).OK()
		var channels []fields
		cai.Call("GET /profile/channels").Into(&channels)
		assert.Equal(t, []fields{{"channel": s.kind, "on": false}}, channels)

		// Ann's cards are queued first and cannot be delivered, which must not hold up Bob's.
		s.platform.Change(remove("Ann"))
		s.platform.Change(func(c *company) { c.Down = true })
		created := s.invite("Q&A", "Engineering", 24*time.Hour)
		s.Owner.Call("PATCH /meetings/"+created.Text("id"), fields{"start": wallTime(48 * time.Hour)}).OK()
		s.Owner.Call("DELETE /meetings/" + created.Text("id")).OK()
		s.until("the outage is reported", func() bool { return strings.Contains(s.status().Cards.Failure, "502") })
		assert.Equal(t, 6, s.status().Cards.Waiting)

		s.platform.ExpireToken()
		s.platform.Change(func(c *company) { c.Down, c.Throttled = false, 1 })
		s.drain()
		require.Equal(t, []string{"Invitation: Q&A", "Updated: Q&A", "Cancelled: Q&A"}, s.titles("Bob"))
		assert.Empty(t, s.titles("Cai"), "he has turned the channel off")
		assert.Empty(t, s.titles("Dee"), "she is not in the department")

		cards := s.platform.Cards("Bob")
		assert.Contains(t, cards[0].Text, "invites you")
		assert.Equal(t, []string{"Join", "Open"}, []string{cards[0].Button, cards[2].Button})
		link, err := url.Parse(cards[0].URL)
		require.NoError(t, err)
		assert.Equal(t, domain+"/login", link.Scheme+"://"+link.Host+link.Path)
		assert.Equal(t, created.Text("joinUrl"), domain+link.Query().Get("redirect"))
	})
}

func TestAReminderArrivesOnce(t *testing.T) {
	onEach(t, func(t *testing.T, s site) {
		s.sync()
		s.invite("Soon", "销售部", 5*time.Minute).OK()
		s.invite("Later", "销售部", time.Hour).OK()
		s.drain()
		s.Restart() // The job runs when the server starts.
		s.until("the reminder arrives", func() bool { return len(s.titles("Ann")) >= 3 })
		s.drain()
		s.Restart()
		// Cards keep their order, so a second reminder would come before this one or be sent along with it.
		s.invite("Last", "销售部", time.Hour).OK()
		s.drain()
		titles := s.titles("Ann")
		require.Len(t, titles, 4)
		assert.Regexp(t, "^(Starting soon: |即将开始：)Soon$", titles[2])
	})
}

func TestEachPersonIsRemindedWhenTheyChose(t *testing.T) {
	onEach(t, func(t *testing.T, s site) {
		s.sync()
		s.signIn("Bob").Call("PUT /profile/planning", fields{"reminderMinutes": 30}).OK()
		s.invite("Soon", "Engineering", 25*time.Minute).OK()
		s.drain()
		s.Restart()
		s.until("the reminder arrives", func() bool { return len(s.titles("Bob")) == 2 })
		s.drain()
		assert.Len(t, s.titles("Cai"), 1, "he has only the invitation, since his reminder is due ten minutes before")
	})
}
