package phonetest

import (
	"math"
	"math/cmplx"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pion/rtp"

	"meetclub/backend/media/phone"
	"meetclub/backend/testkit/apitest"
)

const (
	eventType    = 101
	frameSamples = phone.SampleRate / 50
	amplitude    = 6000
)

var payloadTypes = map[phone.Codec]uint8{phone.PCMU: 0, phone.PCMA: 8, phone.Opus: 111}

// Tone returns a sine. A frame tells the multiples of 50 Hz apart.
func Tone(hertz int, length time.Duration) []int16 {
	samples := make([]int16, phone.SampleRate*length/time.Second)
	for i := range samples {
		samples[i] = int16(amplitude * math.Sin(2*math.Pi*float64(hertz*i)/phone.SampleRate))
	}
	return samples
}

// Encode returns a payload for each frame of the samples.
func Encode(codec phone.Codec, samples []int16) (payloads [][]byte) {
	encoder := phone.NewEncoder(codec)
	for ; len(samples) >= frameSamples; samples = samples[frameSamples:] {
		payloads = append(payloads, slices.Clone(encoder.Encode(samples[:frameSamples])))
	}
	return payloads
}

// HasTone reports whether a frame holds a [Tone], even one that a prompt has turned down.
func HasTone(frame []int16, hertz int) bool {
	var sum complex128
	step, turn := cmplx.Rect(1, 2*math.Pi*float64(hertz)/phone.SampleRate), complex(1, 0)
	for _, sample := range frame {
		sum, turn = sum+turn*complex(float64(sample), 0), turn*step
	}
	return len(frame) > 0 && 2*cmplx.Abs(sum)/float64(len(frame)) > amplitude/6
}

// audio is a phone's RTP.
type audio struct {
	conn *net.UDPConn

	mu      sync.Mutex
	codec   phone.Codec
	peer    *net.UDPAddr
	header  rtp.Header
	playing [][]byte
	played  int
	heard   [][]int16
	looked  int // [Phone.Hears] has gone through this many frames.
}

func (a *audio) start(codec phone.Codec, peer *net.UDPAddr, deaf bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.peer == nil {
		a.header = rtp.Header{Version: 2, SSRC: 7}
		go a.speak()
		if !deaf {
			go a.listen()
		}
	}
	a.codec, a.peer = codec, peer
}

func (a *audio) listen() {
	decoders := map[uint8]phone.Decoder{}
	for codec, number := range payloadTypes {
		decoders[number] = phone.NewDecoder(codec)
	}
	for buffer := make([]byte, 1500); ; {
		size, from, err := a.conn.ReadFromUDP(buffer)
		if err != nil {
			return
		}
		var p rtp.Packet
		a.mu.Lock()
		// Another call may still be sending to this port, if an earlier phone had it and never hung up.
		if from.Port == a.peer.Port && p.Unmarshal(buffer[:size]) == nil {
			a.heard = append(a.heard, slices.Clone(decoders[p.PayloadType].Decode(p.Payload)))
		}
		a.mu.Unlock()
	}
}

func (a *audio) speak() {
	began, ticker := time.Now(), time.NewTicker(phone.FrameTime)
	defer ticker.Stop()
	for sent := 0; a.conn.SetWriteDeadline(time.Time{}) == nil; <-ticker.C {
		a.mu.Lock()
		for ; sent <= int(time.Since(began)/phone.FrameTime); sent++ {
			if a.header.Timestamp += map[bool]uint32{true: 960, false: 160}[a.codec == phone.Opus]; len(a.playing) > 0 {
				a.sendRTP(payloadTypes[a.codec], a.playing[a.played%len(a.playing)])
				a.played++
			}
		}
		a.mu.Unlock()
	}
}

func (a *audio) sendRTP(payloadType uint8, payload []byte) {
	a.header.SequenceNumber++
	a.header.PayloadType = payloadType
	raw, _ := (&rtp.Packet{Header: a.header, Payload: payload}).Marshal()
	_, _ = a.conn.WriteToUDP(raw, a.peer)
}

// Play sends payloads in a loop. With none, the phone sends no RTP.
func (a *audio) Play(payloads [][]byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.playing, a.played = payloads, 0
}

// Hum plays a tone.
func (p *Phone) Hum(hertz int) *Phone {
	const settling = 5 // An encoder's first frames do not fit into a loop.
	p.Play(Encode(p.Codec, Tone(hertz, 30*phone.FrameTime))[settling:])
	return p
}

// Press sends keys as RFC 4733 events.
func (a *audio) Press(keys string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, key := range keys {
		a.header.Timestamp += 160
		code := byte(strings.IndexRune("0123456789*#", key))
		for _, end := range []byte{0, 0, 0x80, 0x80, 0x80} {
			a.sendRTP(eventType, []byte{code, end | 10, 0, 160})
		}
	}
}

// Forget drops what has been heard so far.
func (a *audio) Forget() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.heard, a.looked = nil, 0
}

// Noticed reports whether a tone has sounded for some frames in a row, after the last one that was noticed.
func (a *audio) Noticed(hertz, frames int) bool { return a.FirstNoticed(frames, hertz) != 0 }

// FirstNoticed is Noticed for several tones. It returns the one that sounded first, or 0.
func (a *audio) FirstNoticed(frames int, tones ...int) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	for ; a.looked+frames <= len(a.heard); a.looked++ {
		for _, hertz := range tones {
			if !slices.ContainsFunc(a.heard[a.looked:a.looked+frames], func(frame []int16) bool { return !HasTone(frame, hertz) }) {
				a.looked += frames
				return hertz
			}
		}
	}
	return 0
}

// HearsOnly waits for half a second in which one tone sounds and the others do not. The tone 0 is silence.
func (p *Phone) HearsOnly(hertz int, others ...int) {
	p.t.Helper()
	p.Forget()
	run := 0
	apitest.Until(p.t, "only one tone is heard", func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, frame := range p.heard[p.looked:] {
			if slices.ContainsFunc(others, func(other int) bool { return HasTone(frame, other) }) {
				run = 0
			} else if hertz == 0 || HasTone(frame, hertz) {
				run++
			}
		}
		p.looked = len(p.heard)
		return run >= 25
	})
}
