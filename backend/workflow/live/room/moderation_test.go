package room

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/model/attendance"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/webinar"
)

// commandsAbout is every command, aimed at a participant, under the lowest rank that may send it.
func commandsAbout(other SeatID, number int) [][]Command {
	return [][]Command{
		rankWaiting:     {Leave{}, SetDevices{}, ClaimHost{"wrong"}, Report{LossPercent: 12}},
		rankViewer:      {Say{Text: "hello"}, LoadChat{1}, React{"👍"}, Vote{number, []int{0}}, PutQuestion{Text: "Why?"}, Upvote{number, true}, ReadCaptions{On: true}, LoadCaptions{}, ReactToLine{number, "👍", true}, DeleteLine{number}},
		rankParticipant: {Share{On: true}, Annotate{}, LimitDrawing{HostsDraw}, Visit{MainRoom}, Respond{number, webinar.Dismissed, "So."}, RecordLocally{true}},
		rankCoHost: {
			Rename{other, "New"}, Hand{Seat: other}, Admit{other}, SendBack{other}, Remove{other}, AllowBack{other}, Stop{other, Camera}, Ask{other, Microphone},
			Control{Spotlight: &other}, DraftPoll{Definition: lunch}, RunPoll{number, poll.Open}, DeletePoll{number}, DraftPollSet{Questionnaire: quiz},
			PlanBreakouts{[]string{"A", "B"}, true}, Assign{other, 1}, OpenBreakouts{}, Broadcast{"hello"}, Recall{},
			GoLive{}, Promote{other, Panelist}, AllowTalk{other, true}, Record{CloudOn}, AllowRecording{other, true}, SaveTranscript{true}, StopStream{},
		},
		rankHost: {SetRole{other, CoHost}, StartStream{streamAddress, streamKey}, End{}},
	}
}

// cast has one client of each rank, and a participant to act on.
func cast(t *testing.T) (*testRoom, map[rank]*client, *client) {
	s := newTestRoom(t, meeting.Options{WaitingRoom: true})
	s.Transcription.Available = true
	ranks := map[rank]*client{rankHost: s.owner(), rankCoHost: s.guest("Co"), rankParticipant: s.guest("Ann")}
	other := s.guest("Bob")
	ranks[rankHost].send(Admit{})
	ranks[rankHost].send(SetRole{ranks[rankCoHost].Self, CoHost})
	ranks[rankWaiting] = s.guest("Eve")
	return s, ranks, other
}

func TestEveryCommandFromEveryRank(t *testing.T) {
	_, _, sample := cast(t)
	byRank := commandsAbout(sample.Self, 1)
	require.Len(t, slices.Concat(byRank...), len(FromClient.Incoming)-2, "every message but join and ping")
	for least, commands := range byRank {
		for _, cmd := range commands {
			for by := range rank(len(byRank)) {
				_, inMeeting, _ := cast(t)
				_, inWebinar, _ := castWebinar(t)
				for _, c := range []*client{inMeeting[by], inWebinar[by]} {
					if c != nil { // a meeting has no audience
						assert.Equal(t, by < rank(least), c.send(cmd) == "forbidden", "%s from rank %d", cmd.Type(), by)
					}
				}
			}
		}
	}
}

func TestACoHostCannotActOnTheHost(t *testing.T) {
	_, ranks, _ := cast(t)
	id := ranks[rankHost].Self
	for _, cmd := range []Command{Remove{id}, SendBack{id}, Stop{id, Microphone}, Rename{id, "x"}} {
		assert.Equal(t, "forbidden", ranks[rankCoHost].send(cmd), cmd.Type())
	}
}

func TestMutingIsEnforcedUntilThePersonMayUnmuteAndDoes(t *testing.T) {
	s, ranks, bob := cast(t)
	ranks[rankHost].send(Stop{Source: Microphone})
	ranks[rankHost].send(Control{NoUnmuting: new(true)})
	assert.True(t, s.grants[ranks[rankCoHost].Self].Microphone, "mute all spares the hosts")
	assert.Equal(t, "no_unmuting", bob.send(SetDevices{Microphone: true}))
	assert.False(t, s.grants[bob.Self].Microphone)

	ranks[rankHost].send(Ask{bob.Self, Microphone})
	assert.False(t, s.grants[bob.Self].Microphone, "nobody unmutes them but themselves")
	assert.Empty(t, bob.send(SetDevices{Microphone: true}))
	assert.True(t, s.grants[bob.Self].Microphone)

	bob.drop()
	ranks[rankHost].send(Stop{bob.Self, Microphone})
	back := s.arrive(Arrival{Join: Join{Key: bob.Key, Microphone: true}})
	assert.Contains(t, back.received, Stopped{Microphone}, "a mute reaches someone who was away")
}

func TestRemovalAndTheLock(t *testing.T) {
	s := newTestRoom(t, meeting.Options{})
	user := Arrival{Join: Join{Name: "Ann"}, Who: attendance.Who{UserID: 7}}
	owner, ann, eve := s.owner(), s.arrive(user), s.guest("Eve")
	owner.send(Remove{ann.Self})
	owner.send(Remove{eve.Self})
	assert.Equal(t, "removed", s.arrive(user).joinRefusal())
	assert.Equal(t, WaitingRoom, s.guest("Not Eve").seat().Place)

	owner.send(Control{Locked: new(true)})
	assert.Equal(t, "room_locked", s.guest("Bob").joinRefusal())
	owner.send(Control{WaitingRoom: new(true)})
	s.Capacity = len(s.Seats)
	owner.drop()
	assert.Equal(t, Host, owner.comeBack().seat().Role, "straight into a room that is locked, full and has a waiting room")
	s.Controls.WaitingRoom = false

	s.PolicyLocks = map[string]bool{"waitingRoom": true}
	assert.Equal(t, "control_locked", s.owner().send(Control{WaitingRoom: new(true)}))
}

func TestSuccession(t *testing.T) {
	s, ranks, _ := cast(t)
	ranks[rankHost].drop()
	s.wait(29 * time.Second)
	assert.Equal(t, CoHost, ranks[rankCoHost].seat().Role, "a host who dropped is waited for")
	s.wait(time.Second)
	assert.Equal(t, Host, ranks[rankCoHost].seat().Role)
	ranks[rankCoHost].send(Leave{})
	assert.Equal(t, Host, ranks[rankParticipant].seat().Role)
	assert.Equal(t, Host, s.owner().seat().Role)
}

func TestACoHostWhoStoodInIsOneAgainWhenTheHostReturns(t *testing.T) {
	s, ranks, _ := cast(t)
	ranks[rankHost].send(Leave{})
	s.owner()
	assert.Equal(t, CoHost, ranks[rankCoHost].seat().Role)
}

func TestHandsKeepTheirOrder(t *testing.T) {
	_, ranks, bob := cast(t)
	bob.send(Hand{Raised: true})
	ranks[rankParticipant].send(Hand{Raised: true})
	bob.send(Hand{Raised: true})
	assert.Less(t, bob.seat().Hand, ranks[rankParticipant].seat().Hand)
}

func TestWhoReadsTheChat(t *testing.T) {
	s, ranks, bob := cast(t)
	bob.send(Say{Text: "to all"})
	bob.send(Say{To: ranks[rankParticipant].Self, Text: "in private"})
	assert.Len(t, ranks[rankParticipant].Chat, 2)
	assert.Len(t, ranks[rankHost].Chat, 1)
	assert.Empty(t, ranks[rankWaiting].Chat)
	assert.Len(t, bob.comeBack().Chat, 2)

	ann := ranks[rankParticipant]
	assert.Equal(t, "too_long", ann.send(Say{Text: strings.Repeat("会", maxChatText+1)}))
	for range chatBurst {
		assert.Empty(t, ann.send(Say{Text: "again"}))
	}
	assert.Equal(t, "too_many", ann.send(React{"👍"}))
	s.wait(chatInterval)
	assert.Empty(t, ann.send(React{"👍"}))
}

func TestChatKeepsItsSpacing(t *testing.T) {
	_, ranks, bob := cast(t)
	const code = "if ok:\n    run()\n\n\tdone  = 1"
	bob.send(Say{Text: code})
	assert.Equal(t, code, ranks[rankHost].Chat[0].Text)
}

func TestAViewerCanAnswerAPrivateMessageInPrivate(t *testing.T) {
	_, ranks, bob := castWebinar(t)
	ranks[rankHost].send(Control{ViewerChat: ToNobody})
	assert.Equal(t, "chat_restricted", bob.send(Say{To: ranks[rankHost].Self, Text: "unasked"}))
	ranks[rankHost].send(Say{To: bob.Self, Text: "Can you hear us?"})
	assert.Empty(t, bob.send(Say{To: ranks[rankHost].Self, Text: "No"}))
	assert.Equal(t, "chat_restricted", bob.send(Say{To: ranks[rankCoHost].Self, Text: "unasked"}))
	assert.Len(t, ranks[rankHost].Chat, 2)
	assert.Empty(t, ranks[rankCoHost].Chat)
	assert.Empty(t, ranks[rankViewer].Chat)
}
