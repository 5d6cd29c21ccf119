package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/base/fault"
	"meetclub/backend/media/phone"
	"meetclub/backend/media/sfu"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/phonetest"
	"meetclub/backend/workflow/live/room"
)

// callers measures the CPU that 50 callers in one meeting take.
func callers(b *bench) { b.atMost("coresFor50Callers", b.coresForCallers(phone.PCMA), 0.5) }

// opusCallers does the same with the codec that costs most.
func opusCallers(b *bench) { b.atMost("coresFor50OpusCallers", b.coresForCallers(phone.Opus), 0.5) }

// serveSIP returns a server and its SIP address.
func (b *bench) serveSIP() (server *process, sip string) {
	server = b.serve(nil, "--sip", "127.0.0.1:0", "--sip-trunks", "127.0.0.1")
	sip = server.Owner.Call("GET /telephone").Text("listening")
	for _, prompt := range phone.Prompts() { // The built-in prompts would play over the first seconds.
		phonetest.UploadPrompt(server.Owner, "en/"+prompt.Name, phone.WAV(make([]int16, 2))).OK()
	}
	server.Owner.Call("PUT /telephone", apitest.Fields{"dialIn": apitest.Fields{"numbers": []any{}, "sipHost": "", "language": "en"}}).OK()
	return server, sip
}

func openForCallers(server *process) (host *apitest.Person, number string) {
	number = server.Owner.Call("POST /meetings", apitest.Fields{"topic": "Call"}).Text("number")
	host, _ = server.Owner.Join(room.Join{Number: number, Microphone: true})
	return host, number
}

// callDelay times tones from when the speaker is told to make them until the listener has a packet with them. That
// includes the wait for the speaker's next packet, as a real microphone's sound has it.
func callDelay(b *bench) {
	const hertz, runs = 400, 11
	server, sip := b.serveSIP()
	host, number := openForCallers(server)
	tone, quiet := phonetest.Tone(hertz, time.Second), make([]int16, phone.SampleRate)
	browser := host.Media()
	microphone, err := browser.PublishClip(sfu.Microphone, phonetest.Encode(phone.Opus, quiet))
	require.NoError(b, err)
	ann := phonetest.New(b, sip, "1001").Call(number)
	annSeat := apitest.Next[room.SeatChanged](host).Seat.ID
	bob := phonetest.New(b, sip, "1002").Call(number)

	timeTones := func(name string, codec phone.Codec, play func([][]byte), noticed func() bool) {
		on, off := phonetest.Encode(codec, tone), phonetest.Encode(codec, quiet)
		var times []time.Duration
		for range runs {
			play(off)
			time.Sleep(300*time.Millisecond + rand.N(phone.FrameTime))
			for noticed() { // This skips the rest of the last tone.
			}
			began := time.Now()
			for play(on); !noticed(); time.Sleep(time.Millisecond) {
				require.Less(b, time.Since(began), 10*time.Second, "the tone arrives")
			}
			times = append(times, time.Since(began))
		}
		play(off)
		slices.Sort(times)
		b.atMost(name+"MedianMs", times[runs/2].Seconds()*1000, 100)
		b.atMost(name+"SlowestMs", times[runs-1].Seconds()*1000, 0)
	}
	bobNotices := func() bool { return bob.Noticed(hertz, 1) }
	browserHearsAnn := func() bool { return len(browser.Subscription(annSeat, sfu.Microphone).Packets()) > 0 }
	apitest.Until(b, "the browser has connected", browserHearsAnn)
	received, decoder, decoded := browser.Subscription(annSeat, sfu.Microphone), phone.NewDecoder(phone.Opus), 0
	timeTones("phoneToPhone", phone.PCMA, ann.Play, bobNotices)
	timeTones("browserToPhone", phone.Opus, func(clip [][]byte) { microphone.Play(clip) }, bobNotices)
	timeTones("phoneToBrowser", phone.PCMA, ann.Play, func() (found bool) {
		for _, p := range received.Packets()[decoded:] {
			decoded++
			found = phonetest.HasTone(decoder.Decode(p.Payload), hertz) || found
		}
		return found
	})
}

// coresForCallers has two callers and a browser talk at once. Nobody is muted, and the other lines carry noise.
func (b *bench) coresForCallers(codec phone.Codec) float64 {
	const lines, talking, measured = 50, 2, 10 * time.Second
	server, sip := b.serveSIP()
	host, number := openForCallers(server)
	speech, err := phone.BuiltIn("keys", fault.English)
	require.NoError(b, err)
	_, err = host.Media().PublishClip(sfu.Microphone, phonetest.Encode(phone.Opus, speech))
	require.NoError(b, err)
	noise := make([]int16, phone.SampleRate)
	for i := range noise {
		noise[i] = int16(100 * rand.NormFloat64()) // That is -50 dBov.
	}
	talk, hiss := phonetest.Encode(codec, speech), phonetest.Encode(codec, noise)
	for i := range lines {
		p := phonetest.New(b, sip, fmt.Sprint(2000+i))
		p.Codec, p.Deaf = codec, true
		p.Call(number).Play(map[bool][][]byte{true: talk, false: hiss}[i < talking])
		apitest.Next[room.SeatChanged](host)
	}
	time.Sleep(3 * time.Second) // Wait until the browser has negotiated.
	before, began := server.cpu(), time.Now()
	time.Sleep(measured)
	return (server.cpu() - before).Seconds() / time.Since(began).Seconds()
}
