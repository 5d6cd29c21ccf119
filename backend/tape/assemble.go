package tape

import (
	"slices"
	"time"

	"github.com/pion/rtp"
	"github.com/pion/rtp/codecs"
)

const (
	// repairTime is how long a lost packet is waited for: several retransmissions.
	repairTime = 700 * time.Millisecond
	maxWaiting = 2048
)

// An arrival is a packet, or a frame by its first packet, and when it came.
type arrival struct {
	ticks uint32
	at    time.Duration
	data  []byte
	last  bool // of its frame
}

// An assembler makes VP8 frames that decode. After a packet that is lost for
// good it waits for a keyframe, so the picture freezes rather than smears.
// pion's sample builder would hold each frame until the next begins, which on a still screen is long.
type assembler struct {
	started  bool
	next     uint16
	waiting  map[uint16]arrival
	frame    arrival
	decoding bool // every frame since a keyframe was whole
}

// push returns the frames that p completes.
func (a *assembler) push(p *rtp.Packet, now time.Duration) (frames []arrival) {
	if !a.started {
		a.started, a.next, a.waiting = true, p.SequenceNumber, map[uint16]arrival{}
	}
	if int16(p.SequenceNumber-a.next) < 0 {
		return nil
	}
	a.waiting[p.SequenceNumber] = arrival{p.Timestamp, now, p.Payload, p.Marker}
	for len(a.waiting) > 0 {
		packet, here := a.waiting[a.next]
		if !here && !a.skipGap(now) {
			break
		}
		if here {
			delete(a.waiting, a.next)
			a.next++
			frames = a.take(packet, frames)
		}
	}
	return frames
}

// skipGap gives the next packets up, if those after them have waited long enough.
func (a *assembler) skipGap(now time.Duration) bool {
	after := a.next
	for _, here := a.waiting[after]; !here; _, here = a.waiting[after] {
		after++
	}
	if now-a.waiting[after].at < repairTime && len(a.waiting) < maxWaiting {
		return false
	}
	a.next, a.frame, a.decoding = after, arrival{}, false
	return true
}

func (a *assembler) take(packet arrival, frames []arrival) []arrival {
	var vp8 codecs.VP8Packet
	body, err := vp8.Unmarshal(packet.data)
	switch {
	case err != nil || len(body) == 0: // a filler
		return frames
	case vp8.S == 1 && vp8.PID == 0:
		a.frame = arrival{ticks: packet.ticks, at: packet.at, data: body}
	case a.frame.data == nil || len(a.frame.data)+len(body) > maxFrameSize:
		a.frame, a.decoding = arrival{}, false
		return frames
	default:
		a.frame.data = append(a.frame.data, body...)
	}
	if !packet.last {
		return frames
	}
	whole := a.frame
	if a.frame, a.decoding = (arrival{}), a.decoding || (Frame{Data: whole.data}).Key(); a.decoding {
		return append(frames, whole)
	}
	return frames
}

// A framer returns the frames that a packet completes.
type framer func(p *rtp.Packet, now time.Duration) []arrival

// soundFrames drops a packet that comes after its successor: sound is not sent again, so that is rare.
func soundFrames() framer {
	var newest *uint16
	return func(p *rtp.Packet, now time.Duration) []arrival {
		if newest != nil && int16(p.SequenceNumber-*newest) <= 0 || len(p.Payload) == 0 {
			return nil
		}
		newest = &p.SequenceNumber
		return []arrival{{ticks: p.Timestamp, at: now, data: p.Payload}}
	}
}

func pictureFrames(requestKeyframe func()) framer {
	var a assembler
	var keyAt time.Duration
	return func(p *rtp.Packet, now time.Duration) []arrival {
		frames := a.push(p, now)
		if slices.ContainsFunc(frames, func(f arrival) bool { return Frame{Data: f.data}.Key() }) {
			keyAt = now
		}
		// Not in the middle of a frame, which may be the keyframe that is wanted.
		if p.Marker && (!a.decoding && len(a.waiting) == 0 || now-keyAt > keyframeInterval) {
			requestKeyframe()
		}
		return frames
	}
}
