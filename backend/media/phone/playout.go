package phone

import (
	"bytes"
	"slices"
	"sync"

	"github.com/pion/rtp"
)

const (
	// maxQueued is a second of the usual packets. The oldest are dropped beyond it.
	maxQueued = 50
	// maxConcealed is how many frames are made up in a row. After that the stream counts as paused.
	maxConcealed = 5
	// maxJump is the largest step in the sequence numbers that is not taken for a new stream.
	maxJump = 200
	// trimFrames is the second over which the queue is watched for packets that it never needed.
	trimFrames = 50
)

type queued struct {
	seq     uint16
	payload []byte // It is empty for a packet that has a sequence number and no sound, such as a digit's.
}

// A playout is a jitter buffer. It takes packets as they arrive, and gives one frame for each tick of our own clock.
//
// It starts with one frame to spare. When a packet is late it conceals the gap, which makes the delay grow by as much
// as the network needed. When packets have waited in vain for a second, it drops them, which also makes up for a
// sender whose clock runs fast.
type playout struct {
	mu      sync.Mutex
	codec   Codec
	decoder Decoder
	ssrc    uint32
	queue   []queued // It is in the order of the sequence numbers.
	next    uint16   // This packet is due, or for a paused stream follows the last that was played.
	known   bool     // There has been a packet, so next has a meaning.
	playing bool
	primed  bool    // The first packet after a pause has waited its frame.
	samples []int16 // These are decoded, and not yet played.
	missed  int     // These many frames have been concealed since the last packet was played.

	watched, leastQueued int
}

func (p *playout) push(codec Codec, packet *rtp.Packet) {
	p.mu.Lock()
	defer p.mu.Unlock()
	seq, payload := packet.SequenceNumber, packet.Payload
	if codec != p.codec {
		p.codec, p.decoder, p.known = codec, NewDecoder(codec), false
	}
	if ahead := int16(seq - p.next); !p.known || packet.SSRC != p.ssrc || ahead > maxJump || ahead < -maxJump {
		p.ssrc, p.next, p.known, p.queue, p.playing = packet.SSRC, seq, true, p.queue[:0], false
	} else if ahead < 0 {
		return
	}
	if codec == Opus && len(payload) <= maxSilentBytes {
		payload = nil
	}
	at, repeated := slices.BinarySearchFunc(p.queue, seq, func(q queued, seq uint16) int { return int(int16(q.seq - seq)) })
	if !repeated {
		p.queue = slices.Insert(p.queue, at, queued{seq, bytes.Clone(payload)})
		p.drop(len(p.queue) - maxQueued)
	}
}

// drop forgets the oldest packets.
func (p *playout) drop(count int) {
	if count > 0 {
		p.next = p.queue[count-1].seq + 1
		p.queue = slices.Delete(p.queue, 0, count)
	}
}

// busy reports whether there is sound to play.
func (p *playout) busy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.playing || slices.ContainsFunc(p.queue, func(q queued) bool { return len(q.payload) > 0 })
}

// skip takes the place of pull for a stream that nobody is to hear. It decodes nothing.
func (p *playout) skip() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drop(len(p.queue))
	p.playing, p.primed, p.samples = false, false, p.samples[:0]
}

// pull fills the next frame, and reports false if the stream is paused and the frame is silent.
func (p *playout) pull(into *frame) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.playing {
		p.start()
	}
	for p.playing && len(p.samples) < frameSamples {
		p.advance()
	}
	count := copy(into[:], p.samples)
	clear(into[count:])
	p.samples = slices.Delete(p.samples, 0, count)
	p.trim()
	return count > 0
}

func (p *playout) start() {
	for len(p.queue) > 0 && len(p.queue[0].payload) == 0 {
		p.drop(1)
	}
	if len(p.queue) > 0 && p.primed {
		p.playing, p.next, p.missed, p.watched = true, p.queue[0].seq, 0, 0
	}
	p.primed = len(p.queue) > 0 && !p.playing
}

// advance adds samples, takes a packet off the queue, or pauses the stream.
func (p *playout) advance() {
	// A missing packet is given up once as many frames have been concealed as are missing.
	if len(p.queue) > 0 && int(p.queue[0].seq-p.next) <= p.missed {
		if payload := p.queue[0].payload; len(payload) > 0 {
			p.samples, p.missed = append(p.samples, p.decoder.Decode(payload)...), 0
		}
		p.drop(1)
		return
	}
	if p.missed++; p.missed > maxConcealed {
		p.playing = false
		return
	}
	p.samples = append(p.samples, p.decoder.Conceal()...)
}

func (p *playout) trim() {
	if p.watched == 0 || len(p.queue) < p.leastQueued {
		p.leastQueued = len(p.queue)
	}
	if p.watched++; p.watched == trimFrames {
		p.watched = 0
		p.drop(p.leastQueued - 1)
	}
}
