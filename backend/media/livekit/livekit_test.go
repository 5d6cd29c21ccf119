//go:build peers

package livekit_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	lk "github.com/livekit/protocol/livekit"
	lksdk "github.com/livekit/server-sdk-go/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media"
	"meetclub/backend/media/livekit"
	"meetclub/backend/media/sfu"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/enginetest"
	"meetclub/backend/workflow/live/room"
)

func TestRoomsSpreadOverTwoNodesAndOutliveOne(t *testing.T) {
	t.Parallel()
	redis := apitest.FreeAddress(t)
	port := strconv.Itoa(redis.Port)
	store := apitest.Command(t, "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--loglevel", "warning")
	apitest.Serve(t, redis, store)
	doomed, survivor := apitest.StartLiveKit(t, "--redis-host", redis.String()), apitest.StartLiveKit(t, "--redis-host", redis.String())
	engine := enginetest.LiveKit(t, doomed.URL, survivor.URL)
	nodesInUse := func() int {
		query := apitest.Command(t, "redis-cli", "-p", port, "HVALS", "room_node_map")
		query.Stdout = nil
		nodes, err := query.Output()
		require.NoError(t, err)
		return len(slices.Compact(slices.Sorted(strings.FieldsSeq(string(nodes)))))
	}

	var calls []*enginetest.Call
	var listeners []*mediaclient.Client
	var tapped atomic.Int32
	for nodesInUse() < 2 { // LiveKit picks each room's node at random.
		require.Less(t, len(calls), 30)
		c := enginetest.Open(t, engine, media.RoomID(fmt.Sprint("room", len(calls))))
		c.Publish(c.Join("ann"), sfu.Microphone)
		require.NoError(t, c.Room.Tap(t.Context(), func(media.Track) { tapped.Add(1) }))
		calls, listeners = append(calls, c), append(listeners, c.Join("bob"))
		c.Receives(listeners[len(calls)-1], "ann", sfu.Microphone, 5)
	}
	apitest.Until(t, "every room is tapped", func() bool { return int(tapped.Load()) == len(calls) })

	doomed.Kill()
	for _, bob := range listeners {
		before := bob.Received()
		require.Eventually(t, func() bool { return bob.Received() > before+50 }, time.Minute, 10*time.Millisecond, "audio is back")
	}
	apitest.Until(t, "the taps are back", func() bool { return int(tapped.Load()) >= 2*len(calls) })
	assert.Equal(t, 1, nodesInUse())
}

func TestAnUnreachableLiveKitIsAClearErrorAndTheRestWorks(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.OnLiveKit("http://"+apitest.FreeAddress(t).String()))
	number := s.Owner.Call("POST /meetings", apitest.Fields{"topic": "x"}).Text("number")
	assert.Equal(t, room.Failed, apitest.Next[room.Goodbye](s.Owner.Dial(room.Join{Number: number})).Why)
	assert.Equal(t, "media_unavailable", s.Guest.Call("POST /rooms/check").Refused(502, "C0001").Reason)
	s.Owner.Call("GET /users/page").OK()
}

func TestOnlyATicketHoldersSignallingGetsThrough(t *testing.T) {
	t.Parallel()
	node := apitest.StartLiveKit(t)
	wrong, err := livekit.New(livekit.Config{URLs: []string{node.URL}, Key: apitest.LiveKitKey, Secret: "another"})
	require.NoError(t, err)
	assert.ErrorIs(t, wrong.Check(t.Context()), media.ErrUnavailable)

	c := enginetest.Open(t, enginetest.LiveKit(t, node.URL), "room")
	token := c.Admit("ann").Token
	for url, want := range map[string]int{
		c.URL + "/media/rtc/validate?access_token=" + token:                        200,
		c.URL + "/media/rtc/validate?access_token=" + token + "x":                  401,
		c.URL + "/media/rtc/validate":                                              401,
		c.URL + "/media/twirp/livekit.RoomService/ListRooms?access_token=" + token: 404,
		node.URL + "/rtc/validate?access_token=" + token:                           401,
	} {
		response, err := http.Get(url)
		require.NoError(t, err)
		assert.Equal(t, want, response.StatusCode, url)
		require.NoError(t, response.Body.Close())
	}
}

func TestWhoeverSlipsInIsPutOut(t *testing.T) {
	t.Parallel()
	node := apitest.StartLiveKit(t)
	c := enginetest.Open(t, enginetest.LiveKit(t, node.URL), "room")
	c.Join("ann")
	c.Admit("eve")
	require.NoError(t, c.Room.Evict(t.Context(), "eve"))

	// As if her join had been on its way when she was evicted.
	eve, err := lksdk.ConnectToRoom(node.URL, lksdk.ConnectInfo{APIKey: apitest.LiveKitKey, APISecret: apitest.LiveKitSecret, RoomName: "room", ParticipantIdentity: "eve"}, nil)
	if err == nil {
		defer eve.Disconnect()
	}
	service := lksdk.NewRoomServiceClient(node.URL, apitest.LiveKitKey, apitest.LiveKitSecret)
	c.Until("only ann is left", func() bool {
		present, err := service.ListParticipants(t.Context(), &lk.ListParticipantsRequest{Room: "room"})
		return err == nil && len(present.Participants) == 1 && present.Participants[0].Identity == "ann"
	})
}

func TestAMeetingIsRecordedInStep(t *testing.T) {
	lips := apitest.NewLipSync(t)
	s := apitest.Start(t, apitest.OnLiveKit(apitest.StartLiveKit(t).URL))
	number := s.Owner.Call("POST /meetings", apitest.Fields{"topic": "x", "options": apitest.Fields{"autoRecord": "cloud"}}).Text("number")
	host, _ := s.Owner.Join(room.Join{Number: number, Microphone: true, Camera: true})
	lips.Publish(host.Media())
	apitest.AwaitCapture(t, s.Config.Data, 2)
	apitest.PlayOn(t, lips.Voice, 4*time.Second)
	lips.Change()
	host.Send(room.End{})

	var reply apitest.Reply
	apitest.Until(t, "the film is ready", func() bool { reply = s.Owner.Call("GET /recordings/1/file"); return reply.Status == 200 })
	path := filepath.Join(t.TempDir(), "film.mp4")
	require.NoError(t, os.WriteFile(path, reply.Body, 0o600))
	lips.Check(apitest.DecodeVideo(t, path))
}
