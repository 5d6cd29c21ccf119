package api_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"meetclub/backend/model/meeting"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/workflow/live/room"
)

func TestQualityLiveAndAfterwardsAndUsage(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	list := func(path string) (all []fields) {
		s.Owner.Call("GET " + path).Into(&all)
		return all
	}
	type timeline struct {
		Person struct {
			Name          string
			Reconnections int
			Findings      []fields
		}
		Samples []struct{ Report room.Report }
	}
	_, bob := addAndSignIn(s, "bob", fields{"groupId": group(s.Owner, "=East")})
	made := bob.Call("POST /meetings", fields{"topic": "Weekly"})
	number := made.Text("number")
	host, _ := bob.Join(room.Join{Number: number, Features: room.Features})
	ann, seated := s.Guest.Join(room.Join{Number: number, Name: "Ann", Features: room.Features})
	lossy := room.Report{LossPercent: 12, DelayMs: 40, Path: "udp", Directions: &room.Directions{UpLossPercent: 12, DownLossPercent: -5, UpKbps: 1 << 40, DownKbps: 900}}
	do(ann, lossy)
	do(host, room.Report{LossPercent: 4, Path: "tcp"}) // An older client sends this much.
	ann.Disconnect()
	ann, _ = s.Guest.Join(room.Join{Number: number, Name: "Ann", Key: seated.Key, Features: room.Features})

	check := func(path string) {
		var got timeline
		s.Owner.Call("GET " + path).Into(&got)
		assert.Equal(t, []any{"Ann", 1}, []any{got.Person.Name, got.Person.Reconnections})
		require.Len(t, got.Person.Findings, 1)
		assert.Subset(t, got.Person.Findings[0], fields{"cause": "uplink", "mean": 12.0})
		assert.Equal(t, &room.Directions{UpLossPercent: 12, UpKbps: 65_000, DownKbps: 900}, got.Samples[0].Report.Directions)
	}
	var live []room.Connection
	s.Owner.Call("GET /dashboard/rooms/" + number).Into(&live)
	check("/quality/rooms/" + number + "/" + string(live[1].Seat.ID))
	s.Owner.Call("GET /quality/rooms/"+number+"/nobody").Refused(404, "A0401")

	host.Send(room.End{})
	apitest.Next[room.Goodbye](ann)
	s.Restart()
	require.Len(t, list("/quality/calls"), 1)
	assert.Subset(t, list("/quality/calls")[0], fields{"topic": "Weekly", "number": number, "people": 2.0, "poorPeople": 1.0, "reconnections": 1.0})
	assert.Len(t, list("/quality/calls?order=latest&number="+number), 1)
	assert.Empty(t, list("/quality/calls?number="+number[:5]))
	people := list("/quality/calls/1")
	check(fmt.Sprint("/quality/people/", people[0]["id"]))
	assert.Subset(t, people[1]["findings"].([]any)[0], fields{"cause": "loss", "mean": 4.0})
	assert.Subset(t, list("/quality/networks?days=1")[0], fields{"prefix": "127.0.0.0/24", "people": 2.0})
	s.Owner.Call("GET /quality/calls?days=31").Invalid("days")
	s.Owner.Call("GET /quality/people/99").Refused(404, "A0401")

	bob = s.Guest.SignIn("bob@example.com")
	bob.Call("PATCH /meetings/"+made.Text("id"), fields{"options": fields{"confidential": true}}).OK()
	assert.Equal(t, meeting.HiddenTopic, list("/quality/calls")[0]["topic"])

	days := "?first=" + time.Now().AddDate(0, 0, -2).Format(time.DateOnly) + "&last=" + time.Now().AddDate(0, 0, 2).Format(time.DateOnly)
	var usage struct{ Groups, Hosts []fields }
	apitest.Until(t, "the meeting is counted", func() bool {
		s.Owner.Call("GET /usage" + days).Into(&usage)
		return len(usage.Hosts) > 0
	})
	assert.Subset(t, usage.Hosts[0], fields{"name": "bob", "groupName": "=East", "meetings": 1.0, "people": 2.0})
	s.Owner.Call("GET /usage?first=2027-01-01&last=2028-01-02").Invalid("last")
	s.Owner.Call("GET /usage/_export?first=2027-01-02&last=2027-01-01").Invalid("last")
	book, err := excelize.OpenReader(bytes.NewReader(s.Owner.Call("GET /usage/_export" + days).Body))
	require.NoError(t, err)
	defer book.Close()
	groups, err := book.GetRows(book.GetSheetName(1))
	require.NoError(t, err)
	assert.Equal(t, []string{"=East", "1", "2"}, groups[1][:3])
	assert.Contains(t, column(s.Owner, "/audit/page", "action"), "export.usage")
}
