package sfu_test

import (
	"log/slog"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"meetclub/backend/media"
	"meetclub/backend/robot"
	"meetclub/backend/sfu"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var everything = media.Grant{Microphone: true, Camera: true, Screen: true}

type call struct {
	*testing.T
	url  string
	room media.Room
}

func newCall(t *testing.T) *call {
	t.Parallel()
	engine, err := sfu.New(sfu.Config{Address: "127.0.0.1:0", Log: slog.New(slog.NewTextHandler(t.Output(), nil))})
	require.NoError(t, err)
	server := httptest.NewServer(engine)
	room, err := engine.Open(t.Context(), "room")
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, room.Close(t.Context()))
		server.Close()
		assert.NoError(t, engine.Close())
	})
	return &call{t, server.URL, room}
}

func (c *call) admit(peer media.PeerID) media.Ticket {
	ticket, err := c.room.Admit(c.Context(), peer, everything)
	require.NoError(c, err)
	return ticket
}

func (c *call) dial(ticket media.Ticket) *robot.Client {
	client, err := robot.Dial(c.Context(), c.url, ticket, robot.Options{})
	require.NoError(c, err)
	c.Cleanup(client.Close)
	return client
}

func (c *call) join(peer media.PeerID) *robot.Client { return c.dial(c.admit(peer)) }

func (c *call) publish(client *robot.Client, source sfu.Source) []*robot.Layer {
	layers, err := client.Publish(source)
	require.NoError(c, err)
	return layers
}

func (c *call) until(what string, holds func() bool) {
	c.Helper()
	require.Eventually(c, holds, 20*time.Second, 5*time.Millisecond, what)
}

// receives waits for count more packets of a source.
func (c *call) receives(client *robot.Client, peer media.PeerID, source sfu.Source, count int) {
	c.Helper()
	before := len(client.Inbox(peer, source).Packets())
	c.until(string(source)+" arrives", func() bool { return len(client.Inbox(peer, source).Packets()) >= before+count })
}

func (c *call) sees(client *robot.Client, peer media.PeerID, size int) {
	c.Helper()
	c.until("the layer arrives", func() bool {
		packets := client.Inbox(peer, sfu.Camera).Packets()
		return len(packets) > 0 && robot.ReadFrame(packets[len(packets)-1]).Size == size
	})
}

// stops waits until count stands still while ten packets of the witness pass.
func (c *call) stops(count func() int, witness func()) {
	c.Helper()
	for range 50 {
		before := count()
		witness()
		if count() == before {
			return
		}
	}
	c.Fatal("the packets never stopped")
}

func TestLayersFollowTheTileAndSwitchCleanly(t *testing.T) {
	c := newCall(t)
	ann, bob := c.join("ann"), c.join("bob")
	layers := c.publish(ann, sfu.Camera)

	for _, step := range []struct{ tile, size int }{{100, 180}, {700, 720}, {300, 360}, {700, 720}} {
		bob.Watch("ann", sfu.Camera, step.tile)
		c.sees(bob, "ann", step.size)
	}
	layers[2].Stopped.Store(true)
	c.sees(bob, "ann", 360)
	layers[2].Stopped.Store(false)
	c.sees(bob, "ann", 720)

	packets := bob.Inbox("ann", sfu.Camera).Packets()
	assert.True(t, robot.ReadFrame(packets[0]).Key)
	for i, p := range packets[1:] {
		before := packets[i]
		was, is := robot.ReadFrame(before), robot.ReadFrame(p)
		require.Equal(t, before.SequenceNumber+1, p.SequenceNumber)
		require.Positive(t, int32(p.Timestamp-before.Timestamp))
		require.Equal(t, (was.Picture+1)&0x7fff, is.Picture)
		require.Equal(t, was.BaseFrame+1, is.BaseFrame)
		require.True(t, is.Size == was.Size || is.Key, "a switch lands on a keyframe")
		require.Len(t, p.Extensions, 1, "only the number for feedback")
	}
	assert.Equal(t, 1, bob.Offers(), "switching never renegotiates")
}

func TestSoundNeedsNoViewAndNamesTheSpeaker(t *testing.T) {
	c := newCall(t)
	ann, bob := c.join("ann"), c.join("bob")
	c.publish(ann, sfu.Camera)
	c.publish(ann, sfu.Microphone)

	c.receives(bob, "ann", sfu.Microphone, 20)
	assert.Empty(t, bob.Inbox("ann", sfu.Camera).Packets())
	assert.Zero(t, ann.Received(), "nobody hears themselves")
	c.until("ann speaks", func() bool { return slices.Equal(bob.Speakers(), []media.PeerID{"ann"}) })

	ann.Send(sfu.Mute{Source: sfu.Microphone, Muted: true})
	c.until("ann is silent", func() bool { return len(bob.Speakers()) == 0 })
}

func TestALostPacketComesAgainAsRTX(t *testing.T) {
	c := newCall(t)
	ann, bob := c.join("ann"), c.join("bob")
	c.publish(ann, sfu.Screen)
	bob.Watch("ann", sfu.Screen, 1080)
	c.receives(bob, "ann", sfu.Screen, 5)

	inbox := bob.Inbox("ann", sfu.Screen)
	lost := inbox.Packets()[2]
	require.NoError(t, inbox.Nack(lost.SequenceNumber))
	c.until("the repair arrives", func() bool { return len(inbox.Repairs()) > 0 })

	repair := inbox.Repairs()[0]
	assert.Equal(t, []any{lost.SequenceNumber, lost.Timestamp, lost.Payload}, []any{repair.SequenceNumber, repair.Timestamp, repair.Payload})
}

func TestKeyframesAreAskedForOnlyWhenNeededAndNotTooOften(t *testing.T) {
	c := newCall(t)
	ann, bob := c.join("ann"), c.join("bob")
	screen := c.publish(ann, sfu.Screen)[0]
	bob.Watch("ann", sfu.Screen, 1080)
	c.receives(bob, "ann", sfu.Screen, 30)

	settled := screen.Requests.Load()
	c.receives(bob, "ann", sfu.Screen, 60)
	assert.Equal(t, settled, screen.Requests.Load())

	began := time.Now()
	for range 50 {
		require.NoError(t, bob.Inbox("ann", sfu.Screen).AskForKeyframe())
		c.receives(bob, "ann", sfu.Screen, 1)
	}
	requests := screen.Requests.Load() - settled
	assert.Positive(t, requests)
	assert.LessOrEqual(t, requests, int32(time.Since(began)/(500*time.Millisecond))+1)
}

func TestSenderReportsPlaceEachFrameOnTheSendersClock(t *testing.T) {
	c := newCall(t)
	ann, bob := c.join("ann"), c.join("bob")
	c.publish(ann, sfu.Screen)
	bob.Watch("ann", sfu.Screen, 1080)
	c.until("a report arrives", func() bool { return bob.Inbox("ann", sfu.Screen).Report() != nil })

	inbox := bob.Inbox("ann", sfu.Screen)
	report, p := inbox.Report(), inbox.Packets()[0]
	shownAt := float64(report.NTPTime)/(1<<32) + float64(int32(p.Timestamp-report.RTPTime))/90_000
	takenAt := (time.Duration(robot.ReadFrame(p).Number) * robot.FrameInterval).Seconds()
	assert.InDelta(t, takenAt, shownAt, 0.001)
}

func TestALeaversLaneGoesToTheNextPerson(t *testing.T) {
	c := newCall(t)
	bob := c.join("bob")
	for _, peer := range []media.PeerID{"ann", "cai", "dan"} {
		c.publish(c.join(peer), sfu.Microphone)
		c.receives(bob, peer, sfu.Microphone, 5)
		require.NoError(t, c.room.Evict(t.Context(), peer))
	}
	assert.Equal(t, 1, bob.Offers())
}

func TestAGrantIsEnforced(t *testing.T) {
	c := newCall(t)
	ann, bob, cai := c.join("ann"), c.join("bob"), c.join("cai")
	c.publish(ann, sfu.Microphone)
	c.publish(cai, sfu.Microphone)
	c.receives(bob, "ann", sfu.Microphone, 1)

	require.NoError(t, c.room.Allow(t.Context(), "ann", media.Grant{Camera: true}))
	ann.Send(sfu.Mute{Source: sfu.Microphone, Muted: false})
	inbox := bob.Inbox("ann", sfu.Microphone)
	c.stops(func() int { return len(inbox.Packets()) }, func() { c.receives(bob, "cai", sfu.Microphone, 10) })

	require.NoError(t, c.room.Allow(t.Context(), "ann", everything))
	c.receives(bob, "ann", sfu.Microphone, 1)
}

func TestEvictionStopsMediaAndVoidsTheTicket(t *testing.T) {
	c := newCall(t)
	ticket := c.admit("eve")
	ann, bob, eve := c.join("ann"), c.join("bob"), c.dial(ticket)
	c.publish(ann, sfu.Microphone)
	c.receives(eve, "ann", sfu.Microphone, 1)

	require.NoError(t, c.room.Evict(t.Context(), "eve"))
	<-eve.Done()
	c.stops(eve.Received, func() { c.receives(bob, "ann", sfu.Microphone, 10) })

	again := c.dial(ticket)
	<-again.Done()
	assert.Zero(t, again.Offers())
}

func TestNonsenseEndsOnlyItsOwnSession(t *testing.T) {
	c := newCall(t)
	ann, bob := c.join("ann"), c.join("bob")
	c.publish(ann, sfu.Microphone)
	for _, nonsense := range []interface{ Type() string }{
		sfu.UpOffer{SDP: "v=0"},
		sfu.UpOffer{Sources: map[string]sfu.Source{"0": "radio"}},
		sfu.DownAnswer{SDP: "?"},
		sfu.Mute{Source: "radio"},
		sfu.Hello{},
	} {
		eve := c.join("eve")
		eve.Send(nonsense)
		<-eve.Done()
	}
	c.receives(bob, "ann", sfu.Microphone, 5)
}

func TestASenderStopsTheLayersThatNobodyWatches(t *testing.T) {
	c := newCall(t)
	layers, err := c.join("ann").PublishLoad(robot.Load{BitsPerSecond: 200_000})
	require.NoError(t, err)
	idle := func(want ...bool) func() bool {
		return func() bool {
			return slices.Equal(want, []bool{layers[0].Idle.Load(), layers[1].Idle.Load(), layers[2].Idle.Load()})
		}
	}
	c.until("nobody watches", idle(true, true, true))
	bob := c.join("bob")
	bob.Watch("ann", sfu.Camera, 360)
	c.until("one layer is sent", idle(true, false, true))
	c.receives(bob, "ann", sfu.Camera, 5)
}
