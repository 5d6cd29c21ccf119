package room

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"meetclub/backend/base/socket"
	"meetclub/backend/media"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/document"
	"meetclub/backend/model/meeting"
)

func TestWhateverHappensTheInvariantsHold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newTestRoom(t, meeting.Options{WaitingRoom: rapid.Bool().Draw(t, "waitingRoom"), JoinBeforeHost: rapid.Bool().Draw(t, "joinBeforeHost")})
		s.HostKey, s.Webinar = "424242", Webinar{On: rapid.Bool().Draw(t, "webinar"), Rehearsing: rapid.Bool().Draw(t, "rehearsing")}
		s.features = rapid.SampledFrom([][]socket.Feature{nil, Features}).Draw(t, "features")
		s.Transcription.Available = rapid.Bool().Draw(t, "speech")
		s.StreamAddresses = []string{streamAddress}
		s.guest("First")
		anyone := func(t *rapid.T) *client { return s.clients[rapid.IntRange(0, len(s.clients)-1).Draw(t, "who")] }
		t.Repeat(map[string]func(*rapid.T){
			"guest":     func(*rapid.T) { s.guest("Guest") },
			"reopen":    func(t *rapid.T) { s.inBrowser(rapid.SampledFrom([]string{"one", "two"}).Draw(t, "browser"), "Dave") },
			"owner":     func(*rapid.T) { s.owner() },
			"drop":      func(t *rapid.T) { anyone(t).drop() },
			"comeBack":  func(t *rapid.T) { anyone(t).comeBack() },
			"wait":      func(*rapid.T) { s.wait(20 * time.Second) },
			"connected": func(*rapid.T) { s.reportStream(StreamLive, "") },
			"open": func(t *rapid.T) {
				anyone(t).open(rapid.SampledFrom([]document.Name{notes, board, {Kind: document.Board, Breakout: 1}, {Kind: document.Marks, Layer: s.LastNumber}}).Draw(t, "document"))
			},
			"say": func(t *rapid.T) {
				on := rapid.Bool().Draw(t, "on")
				commands := append(slices.Concat(commandsAbout(anyone(t).Self, s.LastNumber)...), Say{To: anyone(t).Self, Text: "psst"}, Promote{anyone(t).Self, Viewer}, Visit{1}, Recall{30},
					Share{On: on}, Share{On: true, Board: on, Resume: true}, Say{Text: "re", ReplyTo: s.LastNumber}, DeleteLine{s.LastNumber - 1},
					SetDevices{on, on}, ClaimHost{"424242"}, Admit{}, Stop{Source: Microphone}, SetRole{anyone(t).Self, Host},
					Control{NoUnmuting: &on}, Control{OnlyHostsShare: &on}, Control{WaitingRoom: &on})
				anyone(t).send(rapid.SampledFrom(commands).Draw(t, "command"))
			},
			"": func(t *rapid.T) { requireInvariants(t, s) },
		})
		requireSavable(t, s)
	})
}

func requireInvariants(t require.TestingT, s *testRoom) {
	hosts, sharers, present, admitted := 0, map[Breakout]int{}, 0, 0
	for _, x := range s.Seats {
		if x.Role == Host {
			hosts++
		}
		if x.holdsStage() {
			sharers[x.Breakout]++
			require.Equal(t, 1, sharers[x.Breakout])
		}
		if x.Place == Inside {
			require.False(t, s.grants[x.ID].Microphone && !s.mayUnmute(x), "somebody can speak who may not")
			require.False(t, s.waitsForLive(x), "a viewer is at the rehearsal")
			require.False(t, x.Role == Viewer && x.peer.admitted && s.grants[x.ID] != media.Grant{Microphone: x.Talking && !x.ForceMuted}, "a viewer can send")
			present++
		}
		if _, held := s.grants[x.ID]; x.Place == Inside && (held || !x.Away) {
			admitted++
			require.Equal(t, x.grant(), s.grants[x.ID])
			require.Equal(t, x.Breakout, s.mediaRoom[x.ID])
		}
		if x.conn != 0 && slices.ContainsFunc(s.listening, func(l Listen) bool { return l.Breakout == x.Breakout }) {
			require.Contains(t, s.clients[x.conn-1].Room.Transcription.Rooms, x.Breakout, "somebody is transcribed without being told")
		}
		if x.conn != 0 {
			require.ElementsMatch(t, s.snapshot(x).Seats, s.clients[x.conn-1].Seats, "a client's copy of the seats has drifted")
			require.Equal(t, s.snapshot(x).Chat, s.clients[x.conn-1].Chat)
			require.ElementsMatch(t, s.snapshot(x).Polls, s.clients[x.conn-1].Polls)
			require.Equal(t, s.snapshot(x).Room, s.clients[x.conn-1].Room)
		}
	}
	for conn, grant := range s.documentGrants {
		if i := slices.IndexFunc(s.documents, func(open *openDocument) bool { return open.conn == conn }); grant.Read {
			by, name := s.byID(SeatID(grant.Seat)), s.documents[i].name
			require.Equal(t, Inside, by.Place, "somebody reads a document from outside")
			require.True(t, name.Kind == document.Notes || name.Breakout == int(by.Breakout), "somebody reads another breakout's document")
			require.False(t, by.Role == Viewer && grant.Write, "a viewer can write")
		}
	}
	require.False(t, s.streamer.serial != 0 && s.Webinar.Rehearsing, "a rehearsal is streamed")
	require.LessOrEqual(t, hosts, 1)
	open := slices.DeleteFunc(slices.Clone(s.records), func(r attendance.Record) bool { return !r.LeftAt.IsZero() })
	require.Len(t, open, present, "one open record for each seat inside")
	require.Len(t, s.grants, admitted, "somebody has a ticket who is not inside")
}
