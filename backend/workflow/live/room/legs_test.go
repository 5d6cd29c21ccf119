package room

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/model/attendance"
	"meetclub/backend/model/meeting"
)

func (s *testRoom) caller(leg LegID) (SeatID, error) {
	in := &CallerArrived{Arrival: Arrival{NewID: SeatID(rune('a' + leg)), NewKey: string(rune('a' + leg))}, Leg: leg}
	s.handle(in)
	return in.Arrival.NewID, in.Err
}

func (s *testRoom) toldLeg(leg LegID) LegState {
	for _, effect := range slices.Backward(s.otherEffects) {
		if update, ok := effect.(UpdateLeg); ok && update.Leg == leg {
			return update.State
		}
	}
	return LegState{}
}

func TestACallerTakesAPlaceAndNeverHosts(t *testing.T) {
	s := newTestRoom(t, meeting.Options{})
	s.Capacity = 2
	owner := s.owner()
	caller, err := s.caller(1)
	require.NoError(t, err)
	_, err = s.caller(2)
	assert.ErrorIs(t, err, ErrFull)
	assert.NotContains(t, s.grants, caller, "no ticket is made")

	assert.Equal(t, "caller_cannot_host", owner.send(SetRole{caller, CoHost}))
	owner.send(Record{CloudOn})
	assert.True(t, s.toldLeg(1).Recorded)
	owner.send(Leave{})
	assert.Nil(t, s.host())
	s.handle(LegEnded{1})
	assert.True(t, s.Over(s.now))
}

func TestSoundOnATelephoneKeepsItsSeat(t *testing.T) {
	s := newTestRoom(t, meeting.Options{})
	owner, ann := s.owner(), s.guest("Ann")
	s.handle(&SoundMoved{SeatKey: ann.Key, Leg: 1})
	ann.send(SetDevices{Camera: true})
	assert.Equal(t, LegState{Peer: ann.Self.Telephone(), Place: Inside}, s.toldLeg(1))
	assert.False(t, s.grants[ann.Self].Microphone, "her browser is not heard as well")
	owner.send(Stop{Source: Microphone})
	assert.True(t, s.toldLeg(1).Muted)

	ann.drop()
	s.wait(2 * DefaultGrace)
	assert.Len(t, s.Seats, 2)
	s.handle(LegEnded{1})
	s.wait(DefaultGrace)
	assert.Len(t, s.Seats, 1)

	s.handle(&SoundMoved{SeatKey: owner.Key, Leg: 2})
	plan := s.Plan
	plan.Confidential = true
	s.handle(PlanChanged(plan))
	assert.Contains(t, s.otherEffects, EndLeg{2, Revoked})
	assert.Empty(t, owner.seat().Telephone)
}

func TestNoCallSurvivesACrash(t *testing.T) {
	s := newTestRoom(t, meeting.Options{})
	s.handle(&SoundMoved{SeatKey: s.owner().Key, Leg: 1})
	_, err := s.caller(2)
	require.NoError(t, err)
	saved, err := s.Encode()
	require.NoError(t, err)
	reopened, err := Decode(StoredVersion, saved)
	require.NoError(t, err)
	reopened.Resume(s.now, s.now, DefaultGrace)
	reopened.Apply(Tick{}, s.now)
	require.Len(t, reopened.Seats, 1)
	assert.Empty(t, reopened.Seats[0].Telephone)
}

func TestAReopenedTabLeavesItsTelephoneMuted(t *testing.T) {
	s := newTestRoom(t, meeting.Options{})
	s.owner()
	ann := s.inBrowser("ann's", "Ann")
	s.handle(&SoundMoved{SeatKey: ann.Key, Leg: 1})
	s.handle(&LegMuted{SeatKey: ann.Key, Muted: true})
	ann.drop()
	back := s.arrive(Arrival{Join: Join{Name: "Ann", Microphone: true}, Who: attendance.Who{Browser: "ann's"}})
	require.Equal(t, ann.Self, back.Self)
	assert.True(t, s.toldLeg(1).Muted)
}

func TestACallerIsToldOfAStreamAndNotOfARecording(t *testing.T) {
	s := newStreamableRoom(t)
	owner := s.owner()
	caller, err := s.caller(2)
	require.NoError(t, err)
	owner.send(startStream)
	s.reportStream(StreamLive, "")
	assert.Equal(t, LegState{Peer: caller, Place: Inside, Streamed: true}, s.toldLeg(2))
	owner.send(StopStream{})
	assert.False(t, s.toldLeg(2).Streamed)
}
