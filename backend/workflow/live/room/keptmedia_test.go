package room

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/media"
	"meetclub/backend/model/meeting"
)

// takeOver saves the room and opens it again, as the next server does with an engine that has kept its peers. It
// returns who was handed to each of the engine's rooms.
func (s *testRoom) takeOver() map[Breakout][]media.Holder {
	tickets := map[SeatID]media.Ticket{}
	for _, x := range s.Seats {
		x.peer.ticket.Serial = x.peer.ticket.Token
		tickets[x.ID] = x.peer.ticket
	}
	encoded, err := s.Encode()
	require.NoError(s.t, err)
	s.State, err = Decode(StoredVersion, encoded)
	require.NoError(s.t, err)
	savedAt := s.now
	s.now = s.now.Add(5 * time.Second)
	s.Resume(savedAt, s.now, DefaultGrace)
	adopted := map[Breakout][]media.Holder{}
	s.KeepMedia(s.now, func(in Breakout, holders []media.Holder) map[SeatID]media.Ticket {
		adopted[in] = holders
		return tickets
	})
	s.handle(Tick{})
	return adopted
}

func (c *client) token() string {
	admitted, _ := last[Admitted](c.received)
	return admitted.Ticket.Token
}

func (c *client) holder(grant media.Grant) media.Holder {
	return media.Holder{Peer: c.Self, Serial: c.token(), Grant: grant}
}

func TestTicketsGrantsAndAShareAreKeptForTheNextServer(t *testing.T) {
	s := newTestRoom(t, meeting.Options{})
	host, ann, bob, eve := s.owner(), s.guest("Ann"), s.guest("Bob"), s.guest("Eve")
	for _, command := range []Command{Stop{bob.Self, Microphone}, Remove{eve.Self}, PlanBreakouts{Names: []string{"A", "B"}}, Assign{bob.Self, 1}, OpenBreakouts{}} {
		require.Empty(t, host.send(command))
	}
	require.Empty(t, ann.send(Share{On: true}))

	assert.Equal(t, map[Breakout][]media.Holder{
		MainRoom: {host.holder(media.Grant{Microphone: true, Camera: true}), ann.holder(media.Grant{Microphone: true, Camera: true, Screen: true})},
		1:        {bob.holder(media.Grant{Camera: true})},
		2:        nil,
	}, s.takeOver())

	back := host.comeBack()
	assert.Equal(t, host.token(), back.token())
	seen, _ := back.sees(ann)
	assert.True(t, seen.Sharing && !seen.Away && s.grants[ann.Self].Screen, "her pictures stay on the screen before she is back")
	assert.Equal(t, "removed", s.arrive(Arrival{Join: Join{Key: eve.Key}}).joinRefusal())

	require.Empty(t, back.send(Stop{ann.Self, Microphone}))
	require.Empty(t, back.send(Remove{bob.Self}))
	assert.False(t, s.grants[ann.Self].Microphone)
	assert.NotContains(t, s.grants, bob.Self)
}

func TestWhoeverDoesNotReturnToTheNextServerIsAwayAndThenEvicted(t *testing.T) {
	s := newTestRoom(t, meeting.Options{})
	host, ann, dropped, dave := s.owner(), s.guest("Ann"), s.guest("Bob"), s.inBrowser("one", "Dave")
	require.Empty(t, ann.send(Share{On: true}))
	dropped.drop()
	savedAt := s.now
	s.takeOver()
	host = host.comeBack()
	seen, _ := host.sees(dropped)
	assert.True(t, seen.Away)
	assert.Equal(t, dave.Self, s.inBrowser("one", "Dave").Self, "a reopened tab finds its seat")

	s.wait(DefaultGrace / 2)
	seen, _ = host.sees(ann)
	assert.True(t, seen.Away)
	assert.Equal(t, media.Grant{Microphone: true, Camera: true}, s.grants[ann.Self])
	assert.False(t, host.seat().Away)

	s.wait(DefaultGrace / 2)
	assert.NotContains(t, s.grants, ann.Self)
	assert.NotContains(t, s.grants, dropped.Self)
	assert.Len(t, s.grants, 2)
	assert.Equal(t, savedAt, s.records[1].LeftAt)
	assert.NotEmpty(t, ann.comeBack().token())
}

func TestAViewerIsStillOnlyAViewerForTheNextServer(t *testing.T) {
	s := newTestRoom(t, meeting.Options{})
	s.Webinar.On = true
	s.owner()
	viewer := s.guest("Ann")
	assert.Contains(t, s.takeOver()[MainRoom], viewer.holder(media.Grant{}))
	assert.Equal(t, viewer.token(), viewer.comeBack().token())
}

func TestTheSeatsOfAnEarlierReleaseGetNewTickets(t *testing.T) {
	s := reopened(t, "meeting")
	s.KeepMedia(s.now, func(_ Breakout, holders []media.Holder) map[SeatID]media.Ticket {
		assert.Empty(t, holders)
		return nil
	})
	assert.True(t, s.arrive(Arrival{Join: Join{Key: "key3"}}).hasTicket())
}
