package room

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/model/attendance"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/webinar"
)

// reopened is a room in testdata, which the release of that version saved.
func reopened(t *testing.T, name string) *testRoom {
	encoded, err := os.ReadFile("testdata/" + name + "-version-0.json")
	require.NoError(t, err)
	s := newTestRoom(t, meeting.Options{})
	s.State, err = Decode(0, encoded)
	require.NoError(t, err)
	for _, x := range s.Seats {
		x.markAway(s.now)
	}
	return s
}

func TestAMeetingThatTheFirstReleaseSavedComesBack(t *testing.T) {
	s := reopened(t, "meeting")
	host := s.arrive(Arrival{Join: Join{Key: "key2"}, Who: attendance.Who{UserID: 7}})
	ann := s.arrive(Arrival{Join: Join{Key: "key3", Microphone: true}})

	assert.Equal(t, []Seat{
		{ID: "seat1", Name: "Owner", Role: Participant, Place: Inside, Away: true, Microphone: true},
		{ID: "seat2", Name: "李雷", Role: Host, StandsIn: true, Place: Inside, Camera: true},
		{ID: "seat3", Name: "Ann", Guest: true, Role: Participant, Place: Inside, Hand: 3, Breakout: 1, Assigned: 1},
		{ID: "seat5", Name: "Late", Guest: true, Role: Participant, Place: WaitingRoom, Away: true, Microphone: true},
	}, host.Seats)
	assert.Equal(t, Breakouts{Names: []string{"A", "B"}, Open: true}, host.Room.Breakouts)
	assert.Equal(t, "123456", host.Room.Passcode)
	require.Len(t, host.Chat, 2)
	assert.Equal(t, "大家好", host.Chat[0].Text)
	assert.Equal(t, File{"F1", "notes.pdf", 12}, host.Chat[1].File)
	require.Len(t, ann.Chat, 1)
	assert.Equal(t, "in private", ann.Chat[0].Text)

	assert.Contains(t, ann.received, Stopped{Microphone})
	assert.Equal(t, "poll_voted", ann.send(Vote{4, []int{0}}))
	assert.Equal(t, []int{0, 1, 0}, host.Polls[0].Counts)
	assert.Equal(t, "control_locked", host.send(Control{MuteOnEntry: new(true)}))
	assert.Equal(t, "removed", s.arrive(Arrival{Join: Join{Key: "key4"}}).joinRefusal())
	assert.Empty(t, s.records, "their stays go on")
}

func TestAWebinarThatTheFirstReleaseSavedComesBack(t *testing.T) {
	ann := reopened(t, "webinar").arrive(Arrival{Join: Join{Key: "key3"}})
	assert.Equal(t, Seat{ID: "seat3", Name: "Ann", Guest: true, Role: Viewer, Place: Inside, Hand: 3, Alias: 3}, ann.seat())
	assert.True(t, ann.Room.Controls.Locked)
	assert.Equal(t, []Question{{ID: 5, Mine: true, Upvoted: true, Question: webinar.Question{
		Text: "Why?", Asker: "Ann", At: time.Date(2001, 9, 9, 1, 47, 40, 0, time.UTC), Votes: 1,
		Progress: webinar.Answered, Answers: []webinar.Answer{{By: "李雷", Text: "Because."}},
	}}}, ann.Questions)
	assert.Equal(t, []Poll{{ID: 4, Definition: lunch, Phase: poll.Open, Voted: true}}, ann.Polls)
}

func TestARoomFromALaterReleaseIsNotMisread(t *testing.T) {
	_, err := Decode(StoredVersion+1, []byte("{}"))
	assert.ErrorContains(t, err, "later release")
}

// requireSavable checks that everyone sees the same after a save and a load.
func requireSavable(t require.TestingT, s *testRoom) {
	encoded, err := s.Encode()
	require.NoError(t, err)
	chat, err := EncodeChat(s.storedChat.Lines)
	require.NoError(t, err)
	loaded, err := Decode(StoredVersion, encoded, chat)
	require.NoError(t, err)
	(&step{State: loaded}).updateHostInfo()
	require.Equal(t, s.WantsTranscript, loaded.WantsTranscript)
	loaded.Transcription = s.Transcription // It follows from the settings and the readers, and is not saved.
	loaded.Streaming = s.Streaming         // A stream ends with the process.
	require.Len(t, loaded.Absent, len(s.Absent))
	for i, x := range s.Seats {
		require.Equal(t, x.privateSeat, loaded.Seats[i].privateSeat)
		loaded.Seats[i].takesBatches, loaded.Seats[i].pagesChat = x.takesBatches, x.pagesChat
		loaded.Seats[i].takesRichChat = x.takesRichChat
		require.Equal(t, s.snapshot(x), loaded.snapshot(loaded.Seats[i]))
	}
}
