package media_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/pion/rtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media"
	"meetclub/backend/media/sfu"
	"meetclub/backend/testkit/enginetest"
)

func TestTheSFUKeepsTheContract(t *testing.T) { testContract(t, enginetest.SFU(t)) }

// testContract checks an engine against everything that [media.Engine] promises.
func testContract(t *testing.T, engine media.Engine) {
	for name, promise := range map[string]func(*enginetest.Call){
		"audio needs no view": audioNeedsNoView, "video follows its tile": videoFollowsItsTile,
		"a grant is enforced": grantIsEnforced, "the zero grant only receives": zeroGrantOnlyReceives,
		"eviction voids the ticket": evictionVoidsTheTicket, "a new ticket replaces the old": newTicketReplacesTheOld,
		"rooms are apart":          func(c *enginetest.Call) { roomsAreApart(c, enginetest.Open(c.T, engine, "other")) },
		"the tap gets every track": tapGetsEveryTrack, "the server publishes": serverPublishes,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			promise(enginetest.Open(t, engine, media.RoomID(name)))
		})
	}
}

func audioNeedsNoView(c *enginetest.Call) {
	ann, bob := c.Join("ann"), c.Join("bob")
	c.Publish(ann, sfu.Camera)
	voice := c.Publish(ann, sfu.Microphone)[0]

	c.Receives(bob, "ann", sfu.Microphone, 20)
	assert.Empty(c, bob.Subscription("ann", sfu.Camera).Packets())
	assert.Zero(c, ann.Received(), "nobody hears themselves")
	c.Until("ann speaks", func() bool { return slices.Equal(bob.Speakers(), []media.PeerID{"ann"}) })

	ann.Send(sfu.Mute{Source: sfu.Microphone, Muted: true})
	voice.Stopped.Store(true)
	c.Until("ann is silent", func() bool { return len(bob.Speakers()) == 0 })
}

func videoFollowsItsTile(c *enginetest.Call) {
	ann, bob := c.Join("ann"), c.Join("bob")
	c.Publish(ann, sfu.Camera)
	for _, size := range []int{180, 720, 360} {
		bob.Watch("ann", sfu.Camera, size)
		c.Sees(bob, "ann", size)
	}
}

func grantIsEnforced(c *enginetest.Call) {
	ann, bob, cai := c.Join("ann"), c.Join("bob"), c.Join("cai")
	c.Publish(ann, sfu.Microphone)
	c.Publish(cai, sfu.Microphone)
	c.Receives(bob, "ann", sfu.Microphone, 1)

	require.NoError(c, c.Room.Allow(c.Context(), "ann", media.Grant{Camera: true}))
	ann.Send(sfu.Mute{Source: sfu.Microphone, Muted: false})
	received := bob.Subscription("ann", sfu.Microphone)
	c.Stops(func() int { return len(received.Packets()) }, func() { c.Receives(bob, "cai", sfu.Microphone, 10) })

	require.NoError(c, c.Room.Allow(c.Context(), "ann", enginetest.Everything))
	c.Receives(bob, "ann", sfu.Microphone, 20)
}

func zeroGrantOnlyReceives(c *enginetest.Call) {
	ticket := c.Admit("eve")
	require.NoError(c, c.Room.Allow(c.Context(), "eve", media.Grant{}), "the ticket is older than the grant")
	ann, eve := c.Join("ann"), c.Dial(ticket)
	c.Publish(eve, sfu.Microphone)
	c.Publish(ann, sfu.Microphone)
	c.Receives(eve, "ann", sfu.Microphone, 50)
	assert.Zero(c, ann.Received())
}

func requireVoid(c *enginetest.Call, ticket media.Ticket) {
	if client, err := mediaclient.Dial(c.Context(), c.URL, ticket, mediaclient.Options{}); err == nil {
		defer client.Close()
		<-client.Done()
		require.Zero(c, client.Received())
	}
}

func evictionVoidsTheTicket(c *enginetest.Call) {
	ticket := c.Admit("eve")
	ann, bob, eve := c.Join("ann"), c.Join("bob"), c.Dial(ticket)
	c.Publish(ann, sfu.Microphone)
	c.Receives(eve, "ann", sfu.Microphone, 1)

	require.NoError(c, c.Room.Evict(c.Context(), "eve"))
	c.Stops(eve.Received, func() { c.Receives(bob, "ann", sfu.Microphone, 10) })
	requireVoid(c, ticket)
}

func newTicketReplacesTheOld(c *enginetest.Call) {
	c.Publish(c.Join("ann"), sfu.Microphone)
	old := c.Admit("bob")
	first := c.Dial(old)
	c.Receives(first, "ann", sfu.Microphone, 1)

	second := c.Join("bob")
	requireVoid(c, old)
	c.Stops(first.Received, func() { c.Receives(second, "ann", sfu.Microphone, 10) })
}

func roomsAreApart(c, other *enginetest.Call) {
	outsider := other.Join("bob")
	c.Publish(c.Join("ann"), sfu.Microphone)
	c.Receives(c.Join("bob"), "ann", sfu.Microphone, 20)
	assert.Zero(c, outsider.Received())
}

func tapGetsEveryTrack(c *enginetest.Call) {
	c.Publish(c.Join("ann"), sfu.Microphone)
	ctx, stop := context.WithCancel(c.Context())
	defer stop()
	found := make(chan media.Track, 2)
	require.NoError(c, c.Room.Tap(ctx, func(track media.Track) { found <- track }))
	audio := <-found
	assert.Equal(c, media.TrackInfo{Peer: "ann", ClockRate: 48_000}, audio.Info())

	c.Publish(c.Join("bob"), sfu.Camera)
	camera := <-found
	assert.Equal(c, media.TrackInfo{Peer: "bob", Video: true, ClockRate: 90_000}, camera.Info())
	for _, size := range []int{720, 180} {
		c.Until("the preferred size arrives", func() bool {
			p, err := camera.ReadRTP()
			return err == nil && mediaclient.ReadFrame(p).Size == size
		})
		camera.SetPreferredHeight(180)
	}
	c.Until("the sender's clock is known", func() bool { _, known := camera.Clock(); return known })

	ends := func(track media.Track) func() bool {
		return func() bool { _, err := track.ReadRTP(); return errors.Is(err, io.EOF) }
	}
	require.NoError(c, c.Room.Evict(c.Context(), "bob"))
	c.Until("the leaver's track ends", ends(camera))
	stop()
	c.Until("the tap ends", ends(audio))
}

func serverPublishes(c *enginetest.Call) {
	ann := c.Join("ann")
	found := make(chan media.Track, 1)
	require.NoError(c, c.Room.Tap(c.Context(), func(track media.Track) { found <- track }))
	bob := media.PeerID("bob").Telephone()
	microphone, err := c.Room.Publish(c.Context(), bob)
	require.NoError(c, err)
	defer microphone.Close()
	go func() {
		const loud = 20
		for n, ticks := uint16(0), time.Tick(20*time.Millisecond); c.Context().Err() == nil; n++ {
			microphone.WriteRTP(&rtp.Packet{Header: rtp.Header{Version: 2, SequenceNumber: n, Timestamp: 960 * uint32(n)}, Payload: []byte("Hello, Ann")}, loud)
			<-ticks
		}
	}()

	c.Receives(ann, bob, sfu.Microphone, 20)
	c.Until("bob speaks", func() bool { return slices.Equal(ann.Speakers(), []media.PeerID{bob}) })
	tapped := <-found
	assert.Equal(c, media.TrackInfo{Peer: "bob", ClockRate: 48_000, Served: true}, tapped.Info())

	microphone.Close()
	c.Until("the track ends", func() bool { _, err := tapped.ReadRTP(); return errors.Is(err, io.EOF) })
}
