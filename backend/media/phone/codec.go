// Package phone connects telephones to a room's audio. A [Line] is the sound of one call: it takes the caller's packets
// through a jitter buffer, and sends them a packet every 20 ms. A [Switchboard] plugs lines into media rooms, where each
// hears a mix of the loudest voices without their own, and is published as a microphone.
//
// All audio in between is 16-bit mono at [SampleRate]. The package also holds the built-in prompts. It knows nothing of
// SIP.
package phone

import (
	"math"
	"time"

	"github.com/thesyncim/gopus"
	"github.com/zaf/g711"
)

const (
	// SampleRate is in Hz. It is twice that of G.711, so that callers with Opus get wideband sound.
	SampleRate = 16_000
	// FrameTime is how much sound each packet that we send holds.
	FrameTime    = 20 * time.Millisecond
	frameSamples = SampleRate / 50
	// maxPacketSamples is the 120 ms of the longest Opus packet (RFC 6716, section 3.2.5).
	maxPacketSamples = 6 * frameSamples
	// maxSilentBytes is the size of the Opus packets that a silent microphone sends. They need no decoding.
	maxSilentBytes = 3

	opusBitrate    = 24_000
	opusComplexity = 3
)

// A frame is [FrameTime] of sound.
type frame = [frameSamples]int16

// Codec is the name of an encoding, as SDP writes it.
type Codec string

// These are the codecs.
const (
	PCMU Codec = "PCMU"
	PCMA Codec = "PCMA"
	Opus Codec = "opus"
)

// A Decoder turns the packets of one stream into samples. Its results are valid until the next call.
type Decoder interface {
	// Decode returns nothing for a damaged packet.
	Decode(payload []byte) []int16
	// Conceal returns one frame in place of a lost one.
	Conceal() []int16
}

// An Encoder turns each [FrameTime] of one stream into a payload, which is valid until the next call.
type Encoder interface{ Encode(samples []int16) []byte }

// NewDecoder returns a decoder for one stream.
func NewDecoder(codec Codec) Decoder {
	switch codec {
	case PCMU:
		return &g711Decoder{expand: g711.DecodeUlawFrame}
	case PCMA:
		return &g711Decoder{expand: g711.DecodeAlawFrame}
	}
	return &opusDecoder{}
}

// NewEncoder returns an encoder for one stream.
func NewEncoder(codec Codec) Encoder {
	switch codec {
	case PCMU:
		return &g711Encoder{compress: g711.EncodeUlawFrame}
	case PCMA:
		return &g711Encoder{compress: g711.EncodeAlawFrame}
	}
	return &opusEncoder{}
}

type opusDecoder struct {
	opus    *gopus.Decoder // It is nil until there is sound, since most people in a large meeting never speak.
	samples []int16
}

func (d *opusDecoder) Conceal() []int16 { return d.decode(nil, frameSamples) }

func (d *opusDecoder) Decode(payload []byte) []int16 { return d.decode(payload, maxPacketSamples) }

func (d *opusDecoder) decode(payload []byte, room int) []int16 {
	defer func() {
		if recover() != nil { // Any participant can send any bytes, and a bug in the codec must not stop the server.
			d.opus = nil
		}
	}()
	if d.opus == nil {
		d.opus, _ = gopus.NewDecoder(gopus.DefaultDecoderConfig(SampleRate, 1)) // It fails only for a rate that Opus does not have.
		d.samples = make([]int16, maxPacketSamples)
	}
	count, err := d.opus.DecodeInt16(payload, d.samples[:room])
	if err != nil {
		return nil
	}
	return d.samples[:count]
}

type opusEncoder struct {
	opus    *gopus.Encoder // It is nil until the first frame.
	payload [400]byte
}

func (e *opusEncoder) Encode(samples []int16) []byte {
	defer func() {
		if recover() != nil {
			e.opus = nil
		}
	}()
	if e.opus == nil { // These calls fail only for values that Opus does not have.
		e.opus, _ = gopus.NewEncoder(gopus.EncoderConfig{SampleRate: SampleRate, Channels: 1, Application: gopus.ApplicationVoIP})
		_, _ = e.opus.SetBitrate(opusBitrate), e.opus.SetComplexity(opusComplexity)
	}
	size, err := e.opus.EncodeInt16(samples, e.payload[:])
	if err != nil {
		return nil
	}
	return e.payload[:size]
}

func clip(sample int32) int16 { return int16(max(-math.MaxInt16, min(math.MaxInt16, sample))) }

// power returns the mean square of the samples, where 1 is full scale.
func power(samples []int16) float64 {
	var sum int64
	for _, s := range samples {
		sum += int64(s) * int64(s)
	}
	return float64(sum) / float64(len(samples)) / (1 << 30)
}

// levelOf converts a power to -dBov, from 0 for the loudest to 127 for silence (RFC 6464).
func levelOf(power float64) uint8 { return uint8(min(127, max(0, -10*math.Log10(power)))) }
