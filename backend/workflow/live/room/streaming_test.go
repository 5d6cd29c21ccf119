package room

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/fault"
	"meetclub/backend/connector/rtmp"
	"meetclub/backend/media/capture"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/meeting"
)

const (
	streamAddress          = "rtmps://live.example.com/app"
	streamKey     rtmp.Key = "s3cret"
)

var startStream = StartStream{streamAddress, streamKey}

func newStreamableRoom(t *testing.T) *testRoom {
	s := newTestRoom(t, meeting.Options{})
	s.StreamAddresses, s.features = []string{streamAddress}, Features
	return s
}

func (s *testRoom) reportStream(status StreamStatus, trouble StreamTrouble) {
	s.handle(StreamChanged{s.stream.serial, status, trouble})
}

// streamEffects returns the effects that the stream has got since the last call.
func (s *testRoom) streamEffects() (effects []Effect) {
	for _, e := range s.otherEffects {
		switch e.(type) {
		case OpenStream, CloseStream, StreamStage, StreamMarks:
			effects = append(effects, e)
		}
	}
	s.otherEffects = nil
	return effects
}

func (s *testRoom) streamLog() (entries [][]string) {
	for _, entry := range s.logged {
		if entry.Action == audit.SetStream {
			entries = append(entries, append([]string{entry.Actor.Name}, convert(entry.Details, func(d fault.Text) string { return d.English })...))
		}
	}
	return entries
}

func TestEveryoneSeesAStreamAndOnlyHostsSeeItsDetails(t *testing.T) {
	s := newStreamableRoom(t)
	owner, ann := s.owner(), s.guest("Ann")
	owner.send(Control{WaitingRoom: new(true)})
	waiting := s.guest("Eve")
	assert.Equal(t, Streaming{Addresses: []string{streamAddress}}, owner.Room.Streaming)

	require.Empty(t, owner.send(StartStream{"RTMPS://live.example.com:443/app/", " s3cret\n"}))
	stage := []capture.Participant{{Peer: owner.Self, Name: "Owner"}, {Peer: ann.Self, Name: "Ann"}}
	assert.Equal(t, []Effect{OpenStream{1, streamAddress, streamKey}, StreamStage{stage}}, s.streamEffects())
	assert.Equal(t, StreamConnecting, owner.Room.Streaming.Status)
	assert.Zero(t, ann.Room.Streaming)
	assert.Equal(t, "stream_running", owner.send(startStream))

	s.reportStream(StreamLive, "")
	s.reportStream(StreamReconnecting, ReceiverDropped)
	assert.Equal(t, Streaming{true, []string{streamAddress}, streamAddress, StreamReconnecting, ReceiverDropped}, owner.Room.Streaming)
	assert.Equal(t, []Streaming{{On: true}, {On: true}}, []Streaming{ann.Room.Streaming, waiting.Room.Streaming})
	assert.Empty(t, ann.Chat)
	saved, err := s.Encode()
	require.NoError(t, err)
	assert.NotContains(t, string(saved)+owner.everythingHeard()+string(s.stream.key), "s3cret")

	require.Empty(t, owner.send(StopStream{}))
	assert.Equal(t, []Effect{CloseStream{1}}, s.streamEffects())
	assert.Zero(t, ann.Room.Streaming)
	owner.send(startStream)
	s.handle(StreamChanged{1, StreamFailed, ReceiverDropped})
	assert.Equal(t, StreamConnecting, owner.Room.Streaming.Status, "a late report is about the earlier stream")
	s.reportStream(StreamFailed, ReceiverRefused)
	assert.Equal(t, Streaming{false, []string{streamAddress}, streamAddress, StreamFailed, ReceiverRefused}, owner.Room.Streaming)
	owner.send(StopStream{})
	assert.Empty(t, owner.Room.Streaming.Status)
	assert.Equal(t, [][]string{
		{"Owner (#1)", "started", streamAddress}, {"Owner (#1)", "stopped", streamAddress},
		{"Owner (#1)", "started", streamAddress}, {"", "stopped", streamAddress, "the receiver refused it"},
	}, s.streamLog())
}

func TestAStreamIsRefused(t *testing.T) {
	for _, c := range []struct {
		reason  string
		prepare func(*testRoom)
		command StartStream
	}{
		{"stream_not_allowed", func(s *testRoom) { s.StreamAddresses = nil }, startStream},
		{"stream_not_allowed", func(*testRoom) {}, StartStream{streamAddress + "/s3cret", streamKey}},
		{"stream_not_allowed", func(*testRoom) {}, StartStream{"rtmps://live.example.com@example.org/app", streamKey}},
		{"stream_not_allowed", func(*testRoom) {}, StartStream{"rtmps://live.example.com.example.org/app", streamKey}},
		{"stream_not_allowed", func(*testRoom) {}, StartStream{streamAddress + "/../other", streamKey}},
		{"bad_stream_key", func(*testRoom) {}, StartStream{streamAddress, "../other/s3cret"}},
		{"stream_confidential", func(s *testRoom) { s.Confidential = true }, startStream},
		{"stream_rehearsal", func(s *testRoom) { s.Webinar = Webinar{On: true, Rehearsing: true} }, startStream},
	} {
		s := newStreamableRoom(t)
		c.prepare(s)
		owner := s.owner()
		assert.Equal(t, c.reason, owner.send(c.command))
		assert.Empty(t, s.streamEffects())
		assert.NotContains(t, owner.everythingHeard(), "s3cret")
	}
}

func TestAStreamEndsWhenItMayNotGoOn(t *testing.T) {
	for trouble, change := range map[StreamTrouble]func(*Plan){
		BecameConfidential: func(p *Plan) { p.Confidential = true },
		AddressWithdrawn:   func(p *Plan) { p.StreamAddresses = nil },
	} {
		s := newStreamableRoom(t)
		owner := s.owner()
		owner.send(startStream)
		s.reportStream(StreamLive, "")
		s.streamEffects()
		plan := s.Plan
		change(&plan)
		s.handle(PlanChanged(plan))
		assert.Equal(t, []Effect{CloseStream{1}}, s.streamEffects())
		assert.Equal(t, Streaming{Address: streamAddress, Status: StreamFailed, Trouble: trouble}, owner.Room.Streaming)
		assert.Len(t, s.streamLog(), 2)
	}

	s := newStreamableRoom(t)
	owner := s.owner()
	owner.send(startStream)
	owner.send(End{})
	assert.Contains(t, s.streamEffects(), CloseStream{1})
	assert.Len(t, s.streamLog(), 2)
}

func TestAStreamShowsNeitherBreakoutsNorViewers(t *testing.T) {
	s := newStreamableRoom(t)
	owner, ann := s.owner(), s.guest("Ann")
	owner.send(startStream)
	s.streamEffects()
	for _, command := range []Command{PlanBreakouts{Names: []string{"A"}}, Assign{ann.Self, 1}, OpenBreakouts{}} {
		require.Empty(t, owner.send(command))
	}
	alone := StreamStage{[]capture.Participant{{Peer: owner.Self, Name: "Owner"}}}
	assert.Equal(t, []Effect{alone}, s.streamEffects())

	s = newStreamableRoom(t)
	s.Webinar.On = true
	owner, _ = s.owner(), s.guest("Viewer")
	owner.send(startStream)
	assert.Equal(t, []Effect{OpenStream{1, streamAddress, streamKey}, alone}, s.streamEffects())
}

func TestAnOlderClientReadsOfAStreamInTheChat(t *testing.T) {
	s := newStreamableRoom(t)
	owner := s.owner()
	s.features = nil
	early := s.guest("Early")
	owner.send(startStream)
	assert.Empty(t, early.Chat)
	s.reportStream(StreamLive, "")
	late := s.guest("Late")
	s.reportStream(StreamReconnecting, ReceiverDropped)
	owner.send(StopStream{})
	for _, c := range []*client{early, late} {
		language := s.byID(c.Self).language
		assert.Equal(t, []string{streamNotices[true].In(language), streamNotices[false].In(language)}, convert(c.Chat, func(line ChatLine) string { return line.Text }))
	}
	assert.Empty(t, owner.Chat)
}

func TestAnOlderClientReadsThatARestartHasEndedTheStream(t *testing.T) {
	s := newStreamableRoom(t)
	s.owner().send(startStream)
	s.reportStream(StreamLive, "")
	older := s.arrive(Arrival{Join: Join{Name: "Ann"}})
	saved, err := s.Encode()
	require.NoError(t, err)
	reopened, err := Decode(StoredVersion, saved)
	require.NoError(t, err)
	reopened.Resume(s.now, s.now, DefaultGrace)
	reopened.Apply(Arrival{Join: Join{Key: older.Key}, Conn: 9, Locale: fault.English}, s.now)
	require.Len(t, reopened.Chat, 1)
	assert.Equal(t, "The live stream has ended.", reopened.Chat[0].Text)
}
