package phone

import "math"

const (
	narrowFrame = frameSamples / 2
	// A voice's pitch period is between these many samples at 8 kHz, which is 200 Hz and 66 Hz (G.711, appendix I).
	minPitch, maxPitch = 40, 120
	// concealedSamples is the 60 ms over which a concealed sound fades out. A longer repetition sounds like a buzzer.
	concealedSamples = 3 * narrowFrame
	// blendSamples is the 4 ms over which real sound takes over from concealed sound, so that there is no click.
	blendSamples = 32
)

// g711Decoder conceals a loss by repeating the last pitch period, in the manner of G.711's appendix I.
type g711Decoder struct {
	expand    func(uint8) int16
	history   [narrowFrame + maxPitch]int16 // These are the latest real samples.
	pitch     int
	concealed int // This many samples have been made up since the last real one.
	narrow    []int16
	up        resampler
}

func (d *g711Decoder) Decode(payload []byte) []int16 {
	d.narrow = d.narrow[:0]
	for i, b := range payload[:min(len(payload), maxPacketSamples/2)] {
		sample := int32(d.expand(b))
		if d.concealed > 0 && i < blendSamples {
			sample = (sample*int32(i) + int32(d.invent())*int32(blendSamples-i)) / blendSamples
		}
		d.narrow = append(d.narrow, int16(sample))
	}
	latest := d.narrow[max(0, len(d.narrow)-len(d.history)):]
	kept := copy(d.history[:], d.history[len(latest):])
	copy(d.history[kept:], latest)
	d.concealed = 0
	return d.up.double(d.narrow)
}

func (d *g711Decoder) Conceal() []int16 {
	if d.concealed == 0 {
		d.pitch = pitchOf(d.history[:])
	}
	d.narrow = d.narrow[:0]
	for range narrowFrame {
		d.narrow = append(d.narrow, d.invent())
	}
	return d.up.double(d.narrow)
}

func (d *g711Decoder) invent() int16 {
	sample := int(d.history[len(d.history)-d.pitch+d.concealed%d.pitch])
	d.concealed++
	return int16(sample * max(0, concealedSamples-d.concealed) / concealedSamples)
}

// pitchOf returns the lag at which the last frame of history is most like what came before it.
func pitchOf(history []int16) int {
	best, bestScore := maxPitch, 0.0
	for lag := minPitch; lag <= maxPitch; lag++ {
		var product, energy float64
		for i := maxPitch; i < len(history); i++ {
			earlier := float64(history[i-lag])
			product, energy = product+earlier*float64(history[i]), energy+earlier*earlier
		}
		if score := product / math.Sqrt(energy+1); score > bestScore {
			best, bestScore = lag, score
		}
	}
	return best
}

type g711Encoder struct {
	compress func(int16) uint8
	down     resampler
	payload  []byte
}

func (e *g711Encoder) Encode(samples []int16) []byte {
	e.payload = e.payload[:0]
	for _, sample := range e.down.halve(samples) {
		e.payload = append(e.payload, e.compress(sample))
	}
	return e.payload
}
