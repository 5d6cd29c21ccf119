package compose

import (
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"sync"
	"time"

	"meetclub/backend/media"
	"meetclub/backend/media/capture"
	"meetclub/backend/media/voice"
)

const (
	frameSamples = int64(sampleRate * frameTime / time.Second)
	// mixSamples is how much audio can wait to be taken.
	mixSamples = int64(sampleRate * (liveDelay + maxLag + time.Second) / time.Second)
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
	var decoder voice.Opus
	var samples []byte
	var end int64
	for packet := range packets {
		at := samplesIn(packet.At)
		if at <= end+jitterTolerance && at >= end-jitterTolerance {
			at = end
		}
		samples, _ = binary.Append(samples[:0], binary.LittleEndian, decoder.Decode(packet.Data, sampleRate)) // It cannot fail for samples.
		if len(samples) > 0 {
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
