package voice

import (
	"time"

	"github.com/pion/opus"
)

// maxSilentBytes is the size of the packets that a silent or muted microphone sends. They need no decoding.
const maxSilentBytes = 3

// Opus decodes the packets of one track in this process, since an ffmpeg for each microphone would cost far more. The
// zero value is ready to use.
type Opus struct {
	codec *opus.Decoder // It is nil until there is audio, since most people in a large meeting never speak.
	pcm   []int16
}

// Decode returns a packet as mono samples, which are valid until the next call. A silent or damaged packet has none. The
// rate is in Hz, and must be the same in every call.
func (o *Opus) Decode(packet []byte, rate int) []int16 {
	if len(packet) <= maxSilentBytes {
		return nil
	}
	return o.decode(packet, rate)
}

// decode returns a packet's samples, or for nil a frame that conceals a lost packet. It returns nothing on an error.
func (o *Opus) decode(packet []byte, rate int) []int16 {
	defer func() {
		if recover() != nil { // Any participant can send any bytes, and a bug in the codec must not stop the server.
			o.codec = nil
		}
	}()
	samplesIn := func(d time.Duration) int { return int(time.Duration(rate) * d / time.Second) }
	if o.codec == nil {
		codec, _ := opus.NewDecoderWithOutput(rate, 1) // It fails only for a rate that Opus does not have.
		o.codec, o.pcm = &codec, make([]int16, samplesIn(maxPacket))
	}
	count, err := samplesIn(frameTime), error(nil)
	if packet == nil {
		err = o.codec.DecodePLC(o.pcm[:count])
	} else {
		count, err = o.codec.DecodeToInt16(packet, o.pcm)
	}
	if err != nil {
		return nil
	}
	return o.pcm[:count]
}
