package api_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media"
	"meetclub/backend/media/phone"
	"meetclub/backend/media/sfu"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/phonetest"
	"meetclub/backend/workflow/live/room"
	"meetclub/backend/workflow/telephone"
)

// People hum these tones. Each prompt is replaced by a higher one.
const hostTone, annTone, bobTone = 200, 300, 400

// An exchange is a server that answers SIP, whose prompts are short tones.
type exchange struct {
	*apitest.Server
	t       *testing.T
	address string
}

func withSIP(c *server.Config) {
	c.SIP = telephone.Options{Address: "127.0.0.1:0", Trunks: []string{"127.0.0.1"}, MinSession: 2 * time.Second}
}

func startExchange(t *testing.T, adjust ...func(*server.Config)) exchange {
	s := apitest.Start(t, append([]func(*server.Config){withSIP}, adjust...)...)
	settings := s.Owner.Call("PUT /telephone", fields{"dialIn": fields{"numbers": []fields{}, "sipHost": "", "language": "en"}})
	for _, prompt := range phone.Prompts() {
		phonetest.UploadPrompt(s.Owner, "en/"+prompt.Name, phone.WAV(phonetest.Tone(toneOfPrompt(prompt.Name), 120*time.Millisecond))).OK()
	}
	return exchange{s, t, settings.Text("listening")}
}

func toneOfPrompt(name string) int {
	return 500 + 100*slices.IndexFunc(phone.Prompts(), func(p phone.Prompt) bool { return p.Name == name })
}

// cases runs subtests side by side on one server.
func (x exchange) cases(all map[string]func(exchange)) {
	for name, run := range all {
		x.t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, guest, owner := *x.Server, *x.Guest, *x.Owner
			guest.T, owner.T, s.Guest, s.Owner = t, t, &guest, &owner
			run(exchange{&s, t, x.address})
		})
	}
}

var lastCaller atomic.Int32

// phone returns a telephone with a number of its own.
func (x exchange) phone() *phonetest.Phone {
	return phonetest.New(x.t, x.address, fmt.Sprintf("139%08d", lastCaller.Add(1)))
}

func (x exchange) told(p *phonetest.Phone, prompts ...string) {
	x.t.Helper()
	for _, name := range prompts {
		apitest.Until(x.t, "the caller is told "+name, func() bool { return p.Noticed(toneOfPrompt(name), 3) })
	}
}

// toldOneOf waits for any of the prompts, and returns the one that came.
func (x exchange) toldOneOf(p *phonetest.Phone, prompts ...string) string {
	x.t.Helper()
	var tones []int
	for _, name := range prompts {
		tones = append(tones, toneOfPrompt(name))
	}
	heard := 0
	apitest.Until(x.t, fmt.Sprint("the caller is told one of ", prompts), func() bool { heard = p.FirstNoticed(3, tones...); return heard != 0 })
	return prompts[slices.Index(tones, heard)]
}

// turnedAway waits for a prompt and the end of the call.
func (x exchange) turnedAway(p *phonetest.Phone, prompt string) {
	x.t.Helper()
	x.told(p, prompt, "goodbye")
	p.Respond(p.Await("BYE"), 200)
}

// A hostedMeeting has the owner in it.
type hostedMeeting struct {
	*apitest.Person
	room.Snapshot
	path, number string
	rest         *apitest.Client // It carries the host's seat key.
}

func (x exchange) host(plan fields) hostedMeeting {
	path, join := planMeeting(x.Owner, plan)
	join.Microphone = true
	host, snapshot := x.Owner.Join(join)
	return hostedMeeting{host, snapshot, path, join.Number, x.Owner.With("X-Seat-Key", snapshot.Key)}
}

func (m hostedMeeting) seat(matches func(room.Seat) bool) room.Seat {
	for {
		if seat := apitest.Next[room.SeatChanged](m.Person).Seat; matches(seat) {
			return seat
		}
	}
}

func isCaller(seat room.Seat) bool { return seat.Telephone == room.Caller }

func (x exchange) hum(client *mediaclient.Client, hertz int) {
	_, err := client.PublishClip(sfu.Microphone, phonetest.Encode(phone.Opus, phonetest.Tone(hertz, time.Second))[5:])
	require.NoError(x.t, err)
}

func (x exchange) browserHears(client *mediaclient.Client, peer media.PeerID, hertz int) {
	x.t.Helper()
	decoder, found := phone.NewDecoder(phone.Opus), 0
	received := client.Subscription(peer, sfu.Microphone)
	decoded := len(received.Packets())
	apitest.Until(x.t, "the browser hears the caller", func() bool {
		if now := client.Subscription(peer, sfu.Microphone); now != received { // The peer has only now got its slot.
			received, decoded = now, 0
		}
		for _, p := range received.Packets()[decoded:] {
			if decoded++; phonetest.HasTone(decoder.Decode(p.Payload), hertz) {
				found++
			}
		}
		return found > 10
	})
}
