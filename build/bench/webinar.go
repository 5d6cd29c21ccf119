package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/apitest"
	"meetclub/backend/live"
	"meetclub/backend/robot"
	"meetclub/backend/sfu"
)

type viewer struct {
	*apitest.Person
	sound, pictures *atomic.Int64 // packets
}

func webinar(b *bench) {
	const audience, atOnce, watching = 500, 10, 20 * time.Second
	server := b.serve(nil)
	number := server.Owner.Call("POST /meetings", apitest.Fields{"topic": "All hands", "kind": "webinar", "passcode": "123456"}).Text("number")
	host, stage := server.Owner.Join(live.Join{Number: number, Microphone: true, Camera: true})
	layers, err := host.Media().PublishLoad(robot.Load{BitsPerSecond: 500_000})
	require.NoError(b, err)

	layers = layers[2:] // the largest, and the sound

	viewers := make([]viewer, audience)
	b.measure("join500Viewers", 30*time.Second, 1, func() {
		var joining sync.WaitGroup
		for first := range atOnce {
			joining.Go(func() {
				for i := first; i < audience; i += atOnce {
					server.Guest.Call("POST /rooms/preview", live.Claim{Number: number, Passcode: "123456"}).OK()
					person := server.Guest.Knock(live.Join{Number: number, Passcode: "123456", Name: fmt.Sprint("Viewer ", i)})
					v := viewer{person, new(atomic.Int64), new(atomic.Int64)}
					person.Options.Hear = func(h robot.Heard) {
						switch h.Size {
						case 0:
							v.sound.Add(1)
						case 720:
							v.pictures.Add(1)
						}
					}
					person.Media().Watch(stage.Self, sfu.Camera, 720)
					apitest.Until(b, "sound arrives", func() bool { return v.sound.Load() > 0 })
					viewers[i] = v
				}
			})
		}
		joining.Wait()
		apitest.Until(b, "everyone has the picture", func() bool {
			return !slices.ContainsFunc(viewers, func(v viewer) bool { return v.pictures.Load() == 0 })
		})
	})

	sentBefore, arrivedBefore := settle(layers, viewers)
	cpu := server.cpu()
	time.Sleep(watching)
	cpu = server.cpu() - cpu
	sent, arrived := settle(layers, viewers)
	percent := 100 * float64(arrived-arrivedBefore) / float64((sent-sentBefore)*audience)
	b.record("webinarDeliveredPercent", percent, "99.9", percent >= 99.9)
	b.record("webinarCores", cpu.Seconds()/watching.Seconds(), "none", true)
	b.record("webinarPeakMegabytes", server.peakMegabytes(), "400", server.peakMegabytes() < 400)

	large := controlTraffic(viewers)
	for _, v := range viewers[audience/10:] {
		v.Send(live.Leave{})
	}
	time.Sleep(4 * time.Second) // past the next head count
	small := controlTraffic(viewers[:audience/10])
	b.record("controlBytesAt50Viewers", small, "none", true)
	b.record("controlBytesAt500Viewers", large, "1.5x", large <= 1.5*small) // one more head count may fall into a window
}

// settle counts packets while none is on its way.
func settle(layers []*robot.Layer, viewers []viewer) (sent, arrived int64) {
	for _, l := range layers {
		l.Stopped.Store(true)
		defer l.Stopped.Store(false)
	}
	time.Sleep(500 * time.Millisecond)
	for _, l := range layers {
		sent += l.Sent.Load()
	}
	for _, v := range viewers {
		arrived += v.sound.Load() + v.pictures.Load()
	}
	return sent, arrived
}

// controlTraffic is what the first viewer hears in 9 s, while all others raise a hand and react, and a tenth of them leave.
func controlTraffic(viewers []viewer) float64 {
	before, others := len(viewers[0].Heard()), viewers[1:]
	pace := time.NewTicker(9 * time.Second / time.Duration(len(others)))
	defer pace.Stop()
	for i, v := range others {
		<-pace.C
		v.Send(live.Hand{Raised: true})
		v.Send(live.React{Emoji: "👏"})
		if i%10 == 0 {
			others[len(others)-1-i/10].Send(live.Leave{})
		}
	}
	heard, _ := json.Marshal(viewers[0].Heard()[before:]) // they came as JSON
	return float64(len(heard))
}
