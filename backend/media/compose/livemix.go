package compose

import (
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"sync"
	"time"

	"github.com/pion/opus"

	"meetclub/backend/media"
	"meetclub/backend/media/capture"
)

const (
	frameSamples = int64(sampleRate * frameTime / time.Second)
	// mixSamples is how much audio can wait to be taken.
	mixSamples = int64(sampleRate * (liveDelay + maxLag + time.Second) / time.Second)
	// maxPacketSamples is the longest that an Opus packet can last (RFC 6716, section 3.2.5).
	maxPacketSamples = sampleRate * 120 / 1000
)

// A mixer adds up the audio of a running room. Each packet goes to the place of its own time, so whatever nobody sends is
// silence. It is safe for concurrent use.
type mixer struct {
	mu       sync.Mutex
	sums     []int32 // This is a ring, indexed by the sample's position.
	taken    int64   // Everything before this position has left.
	loudness loudness
}

func newMixer(from time.Duration) *mixer {
	return &mixer{sums: make([]int32, mixSamples), taken: samplesIn(from), loudness: loudness{}}
}

// follow decodes a track into the mix until the track ends.
func (m *mixer) follow(track media.TrackInfo, packets iter.Seq[capture.Frame]) {
	var decoder opusDecoder
	var end int64
	for packet := range packets {
		at := samplesIn(packet.At)
		if at <= end+jitterTolerance && at >= end-jitterTolerance {
			at = end
		}
		if samples := decoder.decode(packet.Data); len(samples) > 0 {
			m.add(track, at, samples)
			end = at + int64(len(samples)/2)
		}
	}
}

// add takes 16-bit samples. It drops those that come too late.
func (m *mixer) add(track media.TrackInfo, at int64, samples []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := max(at, m.taken); i < min(at+int64(len(samples)/2), m.taken+mixSamples); i++ {
		m.sums[i%mixSamples] += int32(sampleAt(samples, 2*int(i-at)))
	}
	if !track.Screen {
		m.loudness.add(track.Peer, at, samples)
	}
}

// take returns the clipped 16-bit samples of the frame at a time, and forgets them and all before them.
func (m *mixer) take(at time.Duration) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	samples, from := make([]byte, 0, 2*frameSamples), samplesIn(at)
	for ; m.taken < from+frameSamples; m.taken++ {
		sum := &m.sums[m.taken%mixSamples]
		if m.taken >= from {
			samples = binary.LittleEndian.AppendUint16(samples, uint16(min(max(*sum, math.MinInt16), math.MaxInt16)))
		}
		*sum = 0
	}
	return samples
}

// activeSpeaker follows the rule of a recording, but judges by the second before a time and its own, because the next has
// not been heard yet.
func (m *mixer) activeSpeaker(current media.PeerID, at time.Duration) media.PeerID {
	m.mu.Lock()
	defer m.mu.Unlock()
	previous := int(at/time.Second) - 1
	maps.DeleteFunc(m.loudness, func(second int, _ map[media.PeerID]float64) bool { return second < previous })
	return m.loudness.activeSpeaker(current, previous)
}

// An opusDecoder decodes one track in this process, since an ffmpeg for each microphone would cost far more.
type opusDecoder struct {
	codec *opus.Decoder // It is nil until there is audio, since most people in a large meeting never speak.
	pcm   []int16
	bytes []byte
}

// decode returns a packet as 16-bit mono samples, which are valid until the next call. A silent or damaged packet has none.
func (d *opusDecoder) decode(packet []byte) []byte {
	defer func() {
		if recover() != nil { // Any participant can send any bytes, and a bug in the codec must not stop the server.
			d.codec = nil
		}
	}()
	if len(packet) <= len(silentPacket) {
		return nil
	}
	if d.codec == nil {
		codec, _ := opus.NewDecoderWithOutput(sampleRate, 1) // It fails only for a rate that Opus does not have.
		d.codec, d.pcm = &codec, make([]int16, maxPacketSamples)
	}
	count, err := d.codec.DecodeToInt16(packet, d.pcm)
	if err != nil {
		return nil
	}
	d.bytes = d.bytes[:0]
	for _, sample := range d.pcm[:count] {
		d.bytes = binary.LittleEndian.AppendUint16(d.bytes, uint16(sample))
	}
	return d.bytes
}
