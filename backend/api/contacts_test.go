package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
	"meetclub/backend/model/presence"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/workplacetest"
	"meetclub/backend/workflow/live/room"
)

func TestPresenceAcrossTabs(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	_, ann := addAndSignIn(s, "ann", nil)
	const annID store.ID = 2
	watcher := s.Owner.OpenTab()
	shows := func(want presence.State) {
		t.Helper()
		status := apitest.Next[presence.Status](watcher)
		for status.UserID != annID {
			status = apitest.Next[presence.Status](watcher)
		}
		require.Equal(t, want, status.State)
	}
	watcher.Send(presence.Follow{Users: []store.ID{annID}})
	shows(presence.Offline)

	first, second := ann.OpenTab(), ann.OpenTab()
	shows(presence.Online)
	first.Disconnect()
	seat, _ := ann.Join(room.Join{Number: ann.Call("POST /meetings", fields{"topic": "x"}).Text("number")})
	shows(presence.InMeeting)
	seat.Send(room.Leave{})
	shows(presence.Online)
	ann.Call("PUT /presence", fields{"state": "break"}).OK()
	shows(presence.OnBreak)
	second.Disconnect()
	shows(presence.Offline)

	ann.Call("PUT /presence", fields{"state": "inMeeting"}).Invalid("state")
	ann.Call("PUT /presence", fields{"state": "leave"}).OK()
	s.Restart()
	assert.Equal(t, []any{"leave"}, column(s.Owner, "/contacts/page?keywords=ann", "state"))
}

func TestARingIsAnsweredOnceAndOnlyByItsCallee(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	annID, ann := addAndSignIn(s, "ann", nil)
	_, eve := addAndSignIn(s, "eve", nil)
	form := fields{"number": s.Owner.Call("POST /meetings", fields{"topic": "x", "passcode": "1234"}).Text("number")}
	ring := "POST /contacts/" + annID + "/ring"
	assert.Equal(t, "offline", s.Owner.Call(ring, form).Reason)

	caller, laptop, phone := s.Owner.OpenTab(), ann.OpenTab(), ann.OpenTab()
	eve.Call(ring, form).Refused(401, "A0301")
	s.Owner.Call(ring, form).OK()
	ringing := apitest.Next[presence.Ring](laptop)
	assert.Contains(t, ringing.Path, "?pwd=1234")

	answer := "POST /rings/" + ringing.ID + "/answer"
	eve.Call(answer, fields{"accept": true}).Refused(404, "A0401")
	ann.Call(answer, fields{"accept": false}).OK()
	ann.Call(answer, fields{"accept": true}).Refused(404, "A0401")
	assert.Equal(t, ringing.ID, apitest.Next[presence.RingStopped](phone).ID)
	assert.Equal(t, presence.RingAnswered{Name: "ann", Outcome: presence.Declined}, apitest.Next[presence.RingAnswered](caller))
}

func TestARingStopsWhenTheCallerHangsUpAndLeavesAMissedCall(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	annID, ann := addAndSignIn(s, "ann", nil)
	join := startMeeting(s.Owner)
	tab := ann.OpenTab(presence.MissedCallsFeature)
	s.Owner.Call("POST /contacts/"+annID+"/ring", fields{"number": join.Number}).OK()
	ringing := apitest.Next[presence.Ring](tab)
	caller, _ := s.Owner.Join(join)
	caller.Send(room.Leave{})

	assert.Equal(t, ringing.ID, apitest.Next[presence.RingStopped](tab).ID)
	missed := apitest.Next[presence.MissedCalls](tab).Calls
	require.Len(t, missed, 1)
	assert.Equal(t, "owner", missed[0].From)

	s.Restart()
	tab = ann.OpenTab(presence.MissedCallsFeature)
	assert.Equal(t, missed, apitest.Next[presence.MissedCalls](tab).Calls)
	ann.Call("DELETE /rings/missed").OK()
	assert.Empty(t, apitest.Next[presence.MissedCalls](tab).Calls)
}

func TestAMissedCallAndASharedRecordingArriveAsCards(t *testing.T) {
	s, _ := withARecording(t)
	platform := workplacetest.Start(t, "wecom", workplacetest.Company{
		Units: []workplacetest.Unit{{ID: 2, Parent: 1, Name: "Sales"}}, People: []workplacetest.Person{{ID: "ann", Name: "Ann", Units: []int{2}}},
	})
	configure(s, "general", fields{"domain": s.URL})
	configure(s, "wecom", platform.Settings())
	sales := department(s.Owner, "Sales", 0)
	ann := addWithJob(s, "ann", fields{"departmentIds": []any{sales}})
	ann.Call("POST /profile/save", fields{"locale": "en"}).OK()
	s.Owner.Call("POST /users/2/identities", fields{"source": "wecom", "subject": "ann"}).OK()

	for _, sharing := range []fields{{"departments": []any{sales}}, {"download": true}} {
		s.Owner.Call("PATCH /recordings/1", fields{"sharing": sharing}).OK()
	}
	join, tab := startMeeting(s.Owner), ann.OpenTab()
	s.Owner.Call("POST /contacts/2/ring", fields{"number": join.Number}).OK()
	apitest.Next[presence.Ring](tab)
	caller, _ := s.Owner.Join(join)
	caller.Send(room.Leave{})
	apitest.Until(t, "the cards arrive", func() bool { return len(platform.Cards("ann")) >= 2 })
	cards := platform.Cards("ann")
	assert.Equal(t, []string{"owner has shared a recording", "Missed call: owner"}, []string{cards[0].Title, cards[1].Title})
}

func TestThePresenceSocketRefusesAnUnknownCommandAndStays(t *testing.T) {
	t.Parallel()
	tab := apitest.Start(t).Owner.OpenTab()
	tab.Send(socket.Unknown("wave"))
	assert.Equal(t, "wave", apitest.Next[presence.UnknownCommand](tab).Command)
	tab.Send(presence.Follow{})
	assert.Equal(t, presence.Online, apitest.Next[presence.Status](tab).State)
}

func TestAnOpenTabLearnsThatItsAccountHasChanged(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	id, ann := addAndSignIn(s, "ann", nil)
	tab := ann.OpenTab(presence.AccountChangesFeature)
	s.Owner.Form("POST /users/edit", fields{"userId": id, "role": "1"}).OK()
	apitest.Next[presence.AccountChanged](tab)
	assert.Contains(t, string(ann.Call("GET /users/me").Data), `"roles":["1"`)
}

func TestAHiddenGroupIsSeenFromInsideOnly(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	board := s.Owner.Call("POST /groups", fields{"name": "Board", "hidden": true}).Text("id")
	bossID, boss := addAndSignIn(s, "boss", fields{"groupId": board})
	annID, ann := addAndSignIn(s, "ann", fields{"displayName": "曾安"})

	assert.Equal(t, []any{"曾安", "owner"}, column(ann, "/contacts/page", "displayName"))
	assert.Empty(t, rows(ann, "/contacts/groups"))
	assert.Empty(t, rows(ann, "/contacts/page?groupId="+board))
	ann.Call("PUT /contacts/"+bossID+"/favourite", fields{"favourite": true}).Refused(404, "A0401")
	ann.Call("POST /meetings", fields{"topic": "x", "invitees": fields{"groups": ids(board)}}).Invalid("invitees")
	tab := ann.OpenTab()
	tab.Send(presence.Follow{Users: []store.ID{2, 1}})
	assert.EqualValues(t, 1, apitest.Next[presence.Status](tab).UserID)

	assert.Len(t, rows(boss, "/contacts/page"), 3)
	assert.Empty(t, rows(boss, "/contacts/page?favourites=true"))
	boss.Call("PUT /contacts/"+annID+"/favourite", fields{"favourite": true}).OK()
	assert.Equal(t, []any{"曾安"}, column(boss, "/contacts/page?favourites=true&keywords=zengan", "displayName"))
}

func TestOnlyAdministratorsSearchByAPartOfAPhoneNumber(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	add(s.Owner, "ann", fields{"phone": "13800138000"})
	_, bob := addAndSignIn(s, "bob", nil)
	assert.Len(t, rows(s.Owner, "/users/page?keywords=ann+138"), 1)
	assert.Empty(t, rows(bob, "/contacts/page?keywords=ann+138"))
	assert.Len(t, rows(bob, "/contacts/page?keywords=138+0013+8000"), 1)
}
