package room

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/model/meeting"
)

func TestAdmittingACrowdIsOneBatchOfEntries(t *testing.T) {
	s := newTestRoom(t, meeting.Options{WaitingRoom: true})
	s.Capacity, s.features = 500, Features
	host := s.owner()
	for i := range 300 {
		s.guest(fmt.Sprint("guest ", i))
	}
	require.Empty(t, host.send(Admit{}))
	require.Len(t, s.logged, 1)
	assert.Len(t, s.logged[0].Targets, 300)
}

func TestRecordingsAndTranscriptsAreLoggedWhoeverChangesThem(t *testing.T) {
	s := newTestRoom(t, meeting.Options{})
	s.AutoRecord, s.Transcription.Available = "cloud", true
	host := s.owner()
	for _, command := range []Command{Record{CloudOn}, Record{CloudPaused}, Record{CloudOn}, SaveTranscript{true}, RecordLocally{true}} {
		require.Empty(t, host.send(command))
	}
	plan := s.Plan
	plan.Confidential = true
	s.handle(PlanChanged(plan))

	var lines []string
	for _, logged := range s.logged {
		lines = append(lines, fmt.Sprint(logged.Action, " ", logged.Details[0].English, " by ", logged.Actor.Name))
	}
	const owner = "Owner (#1)"
	assert.Equal(t, []string{
		"meeting.recording started by ", "meeting.recording paused by " + owner, "meeting.recording resumed by " + owner,
		"meeting.transcript started by " + owner, "meeting.localRecording started by " + owner, "meeting.localRecording stopped by " + owner,
		"meeting.recording stopped by ", "meeting.transcript stopped by ",
	}, lines)
	requireSavable(t, s)
}

func TestSomeoneWhoIsUninvitedWhileAbsentCannotReturnByTheirKey(t *testing.T) {
	s := newTestRoom(t, meeting.Options{})
	s.owner()
	eve := s.guest("Eve")
	eve.drop()
	s.wait(2 * DefaultGrace)
	require.Len(t, s.Absent, 1)
	plan := s.Plan
	plan.Uninvited = map[Credentials]bool{{}: true}
	s.handle(PlanChanged(plan))
	assert.Equal(t, "room_locked", s.arrive(Arrival{Join: Join{Key: eve.Key}, Denied: ErrLocked}).joinRefusal())
}
