//go:build peers

package livekit_test

import (
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	lk "github.com/livekit/protocol/livekit"
	lksdk "github.com/livekit/server-sdk-go/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/media"
	"meetclub/backend/media/sfu"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/enginetest"
	"meetclub/backend/workflow/live/room"
)

// An observer asks LiveKit itself what it holds.
type observer struct {
	*testing.T
	service *lksdk.RoomServiceClient
}

func observe(t *testing.T, node *apitest.LiveKit) observer {
	return observer{t, lksdk.NewRoomServiceClient(node.URL, apitest.LiveKitKey, apitest.LiveKitSecret)}
}

func (o observer) rooms() []*lk.Room {
	listed, err := o.service.ListRooms(o.Context(), &lk.ListRoomsRequest{})
	require.NoError(o, err)
	return listed.Rooms
}

// present returns the peers in all rooms, and the names of the taps.
func (o observer) present() (peers map[media.PeerID]*lk.ParticipantInfo, taps []string) {
	peers = map[media.PeerID]*lk.ParticipantInfo{}
	for _, r := range o.rooms() {
		listed, err := o.service.ListParticipants(o.Context(), &lk.ListParticipantsRequest{Room: r.Name})
		require.NoError(o, err)
		for _, p := range listed.Participants {
			if strings.HasPrefix(p.Identity, "tap:") {
				taps = append(taps, p.Identity)
			} else {
				peers[media.PeerID(p.Identity)] = p
			}
		}
	}
	return peers, taps
}

func (o observer) peer(id media.PeerID) *lk.ParticipantInfo {
	peers, _ := o.present()
	return peers[id]
}

func (o observer) mayTalk(id media.PeerID) bool {
	return slices.Contains(o.peer(id).GetPermission().GetCanPublishSources(), lk.TrackSource_MICROPHONE)
}

func validate(t *testing.T, base string, ticket media.Ticket) int {
	response, err := http.Get(base + "/media/rtc/validate?access_token=" + ticket.Token)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode
}

func TestACallGoesOnThroughARestartAndStaysUnderControl(t *testing.T) {
	t.Parallel()
	node := apitest.StartLiveKit(t)
	o := observe(t, node)
	s := apitest.Start(t, apitest.OnLiveKit(node.URL))
	number := s.Owner.Call("POST /meetings", apitest.Fields{"topic": "x", "options": apitest.Fields{"autoRecord": "cloud"}}).Text("number")
	host, hostSeat := s.Owner.Join(room.Join{Number: number})
	hostTicket := apitest.Next[room.Admitted](host).Ticket
	seats, tickets := map[string]room.SeatID{}, map[string]media.Ticket{}
	for _, name := range []string{"Ann", "Bob", "Eve"} {
		guest, seat := s.Guest.Join(room.Join{Number: number, Name: name, Microphone: true})
		admitted := apitest.Next[room.Admitted](guest)
		seats[name], tickets[name] = seat.Self, admitted.Ticket
		if client := s.Guest.Media(admitted); name == "Ann" {
			_, err := client.Publish(sfu.Microphone)
			require.NoError(t, err)
		}
	}
	captured := func(count int) func() bool {
		return func() bool {
			tracks, _ := filepath.Glob(filepath.Join(s.Config.Data, "recordings/*/tape/*/*.ivf"))
			return len(tracks) >= count
		}
	}
	apitest.Until(t, "Ann is recorded", captured(1))
	host.Send(room.Stop{Seat: seats["Bob"], Source: room.Microphone})
	host.Send(room.Remove{Seat: seats["Eve"]})
	apitest.Until(t, "Eve is out", func() bool { return o.peer(seats["Eve"]) == nil })
	before := o.rooms()[0].Sid

	s.Restart()
	host, _ = s.Owner.Join(room.Join{Number: number, Key: hostSeat.Key})
	assert.Equal(t, hostTicket, apitest.Next[room.Admitted](host).Ticket)
	assert.Equal(t, 200, validate(t, s.URL, tickets["Ann"]))
	assert.Equal(t, 401, validate(t, s.URL, tickets["Eve"]))
	apitest.Until(t, "Ann is recorded again", captured(2))
	assert.Equal(t, before, o.rooms()[0].Sid)
	// LiveKit's Go client may join afresh, as an earlier release's console does.
	apitest.Until(t, "Ann may talk, and Bob may not", func() bool {
		return o.mayTalk(seats["Ann"]) && o.peer(seats["Bob"]) != nil && !o.mayTalk(seats["Bob"])
	})

	// Neither of the two has opened the room socket again.
	host.Send(room.Stop{Seat: seats["Ann"], Source: room.Microphone})
	host.Send(room.Remove{Seat: seats["Bob"]})
	apitest.Until(t, "Bob is out, and Ann is muted", func() bool {
		return o.peer(seats["Bob"]) == nil && o.peer(seats["Ann"]) != nil && !o.mayTalk(seats["Ann"])
	})

	s.Config.SeatGrace = 2 * time.Second
	s.Restart()
	host, _ = s.Owner.Join(room.Join{Number: number, Key: hostSeat.Key})
	apitest.Until(t, "Ann's grace period ends", func() bool { return o.peer(seats["Ann"]) == nil })
	assert.Equal(t, 401, validate(t, s.URL, tickets["Ann"]))
	require.Len(t, o.rooms(), 1)
	host.Send(room.End{})
	apitest.Until(t, "the room is deleted", func() bool { return len(o.rooms()) == 0 })
}

func TestADeposedServerChangesNothingAndItsSuccessorClearsUp(t *testing.T) {
	t.Parallel()
	node := apitest.StartLiveKit(t)
	o := observe(t, node)
	var deposed atomic.Bool
	engine := enginetest.LiveKit(t, node.URL)
	engine.(media.Durable).Fence(func() error {
		if deposed.Load() {
			return errors.New("deposed")
		}
		return nil
	})
	old := enginetest.Open(t, engine, "room")
	ticket := old.Admit("ann")
	old.Dial(ticket)
	old.Join("unsaved")
	require.NoError(t, old.Room.Tap(t.Context(), func(media.Track) {}))
	_, oldTaps := o.present()
	require.Len(t, oldTaps, 1)

	next, tickets := enginetest.LiveKit(t, node.URL).(media.Durable).Adopt("room", []media.Holder{{Peer: "ann", Serial: ticket.Serial, Grant: enginetest.Everything}})
	deposed.Store(true)
	defer deposed.Store(false) // The test's own clean-up closes the room.
	assert.Equal(t, ticket, tickets["ann"])
	require.NoError(t, next.Tap(t.Context(), func(media.Track) {}))
	old.Until("the old tap and the unknown peer are out", func() bool {
		peers, taps := o.present()
		return peers["unsaved"] == nil && len(taps) > 0 && !slices.Contains(taps, oldTaps[0])
	})

	assert.Error(t, old.Room.Allow(t.Context(), "ann", media.Grant{}))
	assert.Error(t, old.Room.Evict(t.Context(), "ann"))
	assert.Error(t, old.Room.Close(t.Context()))
	assert.True(t, o.mayTalk("ann"))
	require.NoError(t, next.Close(t.Context()))
}
