package main

import (
	"context"
	"fmt"
	"net/url"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/loadtest"
	"meetclub/backend/media/sfu"
	"meetclub/backend/testkit/apitest"
)

// A largeMeeting is a meeting in which everyone has a microphone and a camera of 300 kbit/s.
type largeMeeting struct {
	*loadtest.Room
	b              *bench
	server         *process
	people         int
	emptyMegabytes float64
}

func (b *bench) openLargeMeeting(speakers, tiles int) *largeMeeting {
	debug.FreeOSMemory()
	server, _ := embedded.start(b)
	return b.openLargeMeetingOn(server, speakers, tiles)
}

func (b *bench) openLargeMeetingOn(server *process, speakers, tiles int) *largeMeeting {
	config := loadtest.Config{URL: server.Owner.URL, Token: server.Owner.Token, BitsPerSecond: 300_000, Gap: paced, Speakers: &speakers, Tiles: &tiles}
	room, err := loadtest.Open(context.Background(), config)
	b.Cleanup(func() { assert.NoError(b, room.Close()) })
	require.NoError(b, err)
	return &largeMeeting{room, b, server, 1, server.megabytes()}
}

func (m *largeMeeting) growTo(people int) error {
	err := m.AddGuests(context.Background(), people-m.people)
	m.people = people
	return err
}

func (m *largeMeeting) settleAt(people int) {
	require.NoError(m.b, m.growTo(people))
	m.WarmUp(context.Background(), 20*time.Second)
}

// capacity measures how many people a meeting holds while three of them talk, and what each of them costs.
func capacity(b *bench) {
	for _, load := range []struct {
		name  string
		tiles int
		sizes []int // the first is the target
	}{{"OneTile", 1, []int{300, 400, 500}}, {"FourTiles", 4, []int{150, 200, 250, 300}}} {
		m, held := b.openLargeMeeting(3, load.tiles), 0
		for _, people := range load.sizes {
			if !m.holds(people) {
				break
			}
			if held = people; people == load.sizes[0] {
				b.atMost("megabytesPerPerson"+load.name, (m.server.peakMegabytes()-m.emptyMegabytes)/float64(people), 1.5)
			}
		}
		b.record("peopleHeld"+load.name, float64(held), fmt.Sprint(load.sizes[0]), held >= load.sizes[0])
		b.cleanUp()
	}
}

// holds grows the meeting, and reports whether everyone got in and 99.9% of the due packets arrive.
func (m *largeMeeting) holds(people int) bool {
	const watching = 15 * time.Second
	if err := m.growTo(people); err != nil {
		fmt.Printf("  %d people: %v\n", people, err)
		return false
	}
	m.WarmUp(context.Background(), 20*time.Second)
	var cpu time.Duration
	r := m.Measure(context.Background(), watching, func() { cpu = m.server.cpu() - cpu })
	fmt.Printf("  %d people: %.3f%% of %.0f packets/s, %.2f cores, %.0f MB, delay %v (99th percentile %v)\n", people, r.DeliveredPercent(),
		float64(r.Expected)/watching.Seconds(), cpu.Seconds()/watching.Seconds(), m.server.peakMegabytes(),
		loadtest.Quantile(r.Delays, .5).Round(time.Millisecond), loadtest.Quantile(r.Delays, .99).Round(time.Millisecond))
	return r.DeliveredPercent() >= 99.9
}

// allHands measures a meeting of 300 in which one person talks: one more join, a new speaker, a real browser, and a
// restart of the server.
func allHands(b *bench) {
	m := b.openLargeMeeting(1, 1)
	presenter := m.Join()
	presenter.Name, presenter.Camera = "Presenter", true
	_, err := m.server.Guest.Dial(presenter).Media().PublishClip(sfu.Camera, apitest.VideoClip(b, "testsrc=320x180", 10)) // A browser can decode this one.
	require.NoError(b, err)

	m.settleAt(30)
	among30 := m.cpuPerJoin()
	m.settleAt(300)
	among300 := m.cpuPerJoin()
	b.atMost("joinCpuMsAmong30", among30.Seconds()*1000, 0)
	b.atMost("joinCpuMsAmong300", among300.Seconds()*1000, 0)
	b.atMost("joinCpuRatio", among300.Seconds()/among30.Seconds(), 2)

	runtime.GC() // A collection of our own, with the heap of 300 clients, would hold up the listener.
	var delays []time.Duration
	for index := 100; index < 120; index++ {
		delay, err := m.TimeNewSpeaker(context.Background(), index)
		require.NoError(b, err)
		delays = append(delays, delay)
		time.Sleep(500 * time.Millisecond)
	}
	b.recordTimes("newSpeakerHeard", 100*time.Millisecond, delays)

	link := fmt.Sprintf("%s/j/%s?pwd=%s", m.URL, presenter.Number, url.QueryEscape(presenter.Passcode))
	browser := b.playwright("large.bench.ts", "MEETING_LINK="+link)
	b.atMost("receiversAmong300", slices.Max(browser.figures("receivers")), 60)
	b.recordTimes("firstPictureAmong300", 2*time.Second, browser.times("firstPicture"))

	m.server.kill()
	m.Disconnect()
	m.server.start()
	b.measure("everyoneBackAfterRestart", 30*time.Second, 1, func() { require.NoError(b, m.Reconnect(context.Background())) })
}

// cpuPerJoin returns the median of the server's CPU time for one more join. It compares periods that have a join with
// equal periods that have none. Each is longer than the room's batches, so no two joins share one.
func (m *largeMeeting) cpuPerJoin() time.Duration {
	const joins, period = 20, 600 * time.Millisecond
	cpuDuring := func(length time.Duration, work func()) (used, took time.Duration) {
		began, before := time.Now(), m.server.cpu()
		work()
		time.Sleep(time.Until(began.Add(length)))
		return m.server.cpu() - before, time.Since(began)
	}
	var costs []time.Duration
	for range joins {
		with, took := cpuDuring(period, func() { require.NoError(m.b, m.growTo(m.people+1)) })
		without, _ := cpuDuring(took, func() {})
		costs = append(costs, with-without)
	}
	return loadtest.Quantile(slices.Sorted(slices.Values(costs)), .5)
}
