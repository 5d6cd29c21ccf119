package phone

import "math"

// halfTaps is how many coefficients on each side of the half-band filter are not zero. With 12 the filter passes the
// telephone's band up to 3.4 kHz, stops what is above 4.6 kHz, and delays the sound by 1.5 ms.
const halfTaps = 12

// halfBand holds those coefficients, from the middle outwards: a sinc in a Hamming window. The middle one is 1/2.
var halfBand = func() (taps [halfTaps]float32) {
	for i := range taps {
		n := float64(2*i + 1)
		taps[i] = float32(math.Sin(math.Pi*n/2) / (math.Pi * n) * (0.54 + 0.46*math.Cos(math.Pi*n/(2*halfTaps))))
	}
	return taps
}()

// A resampler converts one stream between 8 kHz and 16 kHz, in one direction. Its results are valid until the next call.
type resampler struct {
	input  []float32
	output []int16
}

// window returns the samples with the last few of the stream before them.
func (r *resampler) window(samples []int16, before int) []float32 {
	if r.input == nil {
		r.input = make([]float32, before)
	}
	r.input, r.output = r.input[:copy(r.input, r.input[len(r.input)-before:])], r.output[:0]
	for _, sample := range samples {
		r.input = append(r.input, float32(sample))
	}
	return r.input
}

func (r *resampler) double(samples []int16) []int16 {
	in := r.window(samples, 2*halfTaps-1)
	for i := range samples {
		var between float32
		for k, tap := range halfBand {
			between += tap * (in[i+halfTaps-1-k] + in[i+halfTaps+k])
		}
		r.output = append(r.output, int16(in[i+halfTaps-1]), clip(int32(2*between)))
	}
	return r.output
}

func (r *resampler) halve(samples []int16) []int16 {
	in := r.window(samples, 4*halfTaps-2)
	for i := range len(samples) / 2 {
		middle := 2*i + 2*halfTaps - 1
		sum := in[middle] / 2
		for k, tap := range halfBand {
			sum += tap * (in[middle-2*k-1] + in[middle+2*k+1])
		}
		r.output = append(r.output, clip(int32(sum)))
	}
	return r.output
}
