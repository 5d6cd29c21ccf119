package phone

import (
	"math"
	"slices"
	"testing"

	"github.com/pion/rtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/fault"
	"meetclub/backend/media"
)

func sine(hertz, frames int) []int16 {
	samples := make([]int16, frames*frameSamples)
	for i := range samples {
		samples[i] = int16(8000 * math.Sin(2*math.Pi*float64(hertz*i)/SampleRate))
	}
	return samples
}

func decibels(samples, reference []int16) float64 {
	return 10 * math.Log10(power(samples)/power(reference))
}

func TestCodecsKeepTheTelephonesBand(t *testing.T) {
	through := func(codec Codec, hertz int) float64 {
		encoder, decoder, in := NewEncoder(codec), NewDecoder(codec), sine(hertz, 20)
		var out []int16
		for frame := range slices.Chunk(in, frameSamples) {
			out = append(out, decoder.Decode(encoder.Encode(frame))...)
		}
		require.Len(t, out, len(in))
		return decibels(out[len(out)/2:], in)
	}
	for _, codec := range []Codec{PCMU, PCMA, Opus} {
		assert.InDelta(t, 0, through(codec, 400), 2, codec)
		assert.InDelta(t, 0, through(codec, 3300), 2, codec)
	}
	assert.Less(t, through(PCMA, 5000), -40.0, "it would come back as 3 kHz")
}

func TestALossIsConcealedAndFades(t *testing.T) {
	encoder, decoder, in := NewEncoder(PCMA), NewDecoder(PCMA), sine(130, 6)
	whole := NewDecoder(PCMA)
	var lost []int16
	for i, frame := range slices.Collect(slices.Chunk(in, frameSamples)) {
		payload := encoder.Encode(frame)
		if lost = whole.Decode(payload); i < 5 {
			decoder.Decode(payload)
		}
	}
	wrong := slices.Clone(decoder.Conceal())
	for i := range wrong {
		wrong[i] -= lost[i]
	}
	assert.Less(t, decibels(wrong, lost), -10.0)
	for range 3 {
		decoder.Conceal()
	}
	assert.Zero(t, power(decoder.Conceal()))
}

// numbered is a codec whose samples all hold their packet's number. A concealed frame holds -1.
type numbered struct{}

func (numbered) Decode(payload []byte) []int16 {
	return slices.Repeat([]int16{int16(payload[0])}, frameSamples)
}
func (numbered) Conceal() []int16 { return slices.Repeat([]int16{-1}, frameSamples) }

// played returns a number for each tick, before which those packets arrive. Their sequence numbers wrap around.
func played(ticks [][]int) (heard []int16) {
	p := &playout{codec: PCMA, decoder: numbered{}}
	for _, arrivals := range ticks {
		for _, n := range arrivals {
			p.push(PCMA, &rtp.Packet{Header: rtp.Header{SequenceNumber: uint16(n - 3)}, Payload: []byte{byte(n)}})
		}
		var out frame
		p.pull(&out)
		heard = append(heard, out[0])
	}
	return heard
}

func TestTheJitterBuffer(t *testing.T) {
	for name, c := range map[string]struct {
		ticks [][]int
		want  []int16
	}{
		"in order":          {[][]int{{1}, {2}, {3}, {4}}, []int16{0, 1, 2, 3}},
		"swapped, repeated": {[][]int{{1}, {3}, {2, 3}, {4, 1}, {5}}, []int16{0, 1, 2, 3, 4}},
		"lost":              {[][]int{{1}, {2}, {}, {4}, {5}, {6}}, []int16{0, 1, 2, -1, 4, 5}},
		"late":              {[][]int{{1}, {}, {}, {}, {2, 3, 4, 5}, {6}}, []int16{0, 1, -1, -1, 2, 3}},
		"paused":            {[][]int{{1}, {}, {}, {}, {}, {}, {}, {}, {2}, {3}}, []int16{0, 1, -1, -1, -1, -1, -1, 0, 0, 2}},
	} {
		assert.Equal(t, c.want, played(c.ticks), name)
	}

	burst := [][]int{{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}
	for n := 11; n <= 120; n++ {
		burst = append(burst, []int{n})
	}
	assert.EqualValues(t, 119, played(burst)[110], "the delay of a burst does not stay")
}

type countedMicrophone struct{ voiced int }

func (m *countedMicrophone) WriteRTP(p *rtp.Packet, _ uint8) {
	if len(p.Payload) > maxSilentBytes {
		m.voiced++
	}
}
func (*countedMicrophone) Close() {}

func TestOnlyTheLoudestAreMixedAndPublished(t *testing.T) {
	var m mixer
	last := make([]int16, 6)
	for i := range last {
		line := &Line{codec: PCMA, encoder: NewEncoder(PCMA), in: playout{codec: PCMA, decoder: numbered{}}}
		line.send = func(_ Codec, payload []byte) { last[i] = NewDecoder(PCMA).Decode(payload)[frameSamples-1] }
		m.callers = append(m.callers, &caller{voice: voice{person: media.PeerID(rune('a' + i)), in: &line.in}, line: line, microphone: &countedMicrophone{}})
	}
	m.callers[5].line.SetMuted(true)
	for tick := range uint16(5) {
		for i, c := range m.callers {
			c.line.Receive(PCMA, &rtp.Packet{Header: rtp.Header{SequenceNumber: tick}, Payload: []byte{byte(40 * (i + 1))}})
		}
		m.tick()
	}
	const all = 80 + 120 + 160 + 200
	assert.InDeltaSlice(t, []int16{all, all - 80, all - 120, all - 160, all - 200, all}, last, 17)
	for i, c := range m.callers {
		assert.Equal(t, i > 0 && i < 5, c.microphone.(*countedMicrophone).voiced > 0, i)
	}
}

func TestEveryPromptHasItsSounds(t *testing.T) {
	t.Parallel()
	for _, prompt := range Prompts() {
		for _, language := range []fault.Language{fault.Chinese, fault.English} {
			samples, err := BuiltIn(prompt.Name, language)
			require.NoError(t, err)
			assert.InDelta(t, 24, levelOf(power(samples)), 6, "%s in %s", prompt.Name, language)
		}
	}
}

func FuzzReadWAV(f *testing.F) {
	f.Add(WAV(sine(440, 1)))
	f.Add([]byte("RIFF\xff\xff\xff\xffWAVELIST\x01\x00\x00\x00x\x00data\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if samples, err := ReadWAV(file); err == nil {
			again, err := ReadWAV(WAV(samples))
			require.NoError(t, err)
			require.Equal(t, samples, again)
		}
	})
}

// FuzzPlayout reads its input as packets, each of a length, a sequence number and a payload.
func FuzzPlayout(f *testing.F) {
	f.Add(append([]byte{40, 1}, NewEncoder(Opus).Encode(sine(440, 1))...), true)
	f.Add([]byte{3, 9, 1, 2, 3, 0, 8, 2, 200, 7, 7}, false)
	f.Fuzz(func(t *testing.T, packets []byte, opus bool) {
		var p playout
		for len(packets) >= 2 {
			end := min(len(packets), 2+int(packets[0]))
			p.push(map[bool]Codec{true: Opus, false: PCMU}[opus], &rtp.Packet{Header: rtp.Header{SequenceNumber: uint16(int8(packets[1]))}, Payload: packets[2:end]})
			p.pull(new(frame))
			require.LessOrEqual(t, len(p.queue), maxQueued)
			require.LessOrEqual(t, len(p.samples), maxPacketSamples)
			packets = packets[end:]
		}
	})
}
