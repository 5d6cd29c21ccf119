package robot

import (
	"encoding/binary"
	"time"

	"github.com/pion/rtcp"
	"github.com/pion/rtp"
	"github.com/pion/webrtc/v4"
)

const (
	// askAgain is a little over the longest round trip that the benchmark makes.
	askAgain = 110 * time.Millisecond
	giveUp   = time.Second
	// longestGap is where a browser asks for a keyframe instead.
	longestGap = 500

	// A packet of a load ends in the time, its frame's number and its layer's size, and how many packets the frame has.
	stampBytes = 8 + 4 + 2 + 1
)

// Heard is one packet of a [Load], the first time that it arrives.
type Heard struct {
	SentAt time.Time
	Frame  uint32
	Size   int // of the picture; 0 for sound
	Parts  int
}

func (l *Layer) stamp(p *rtp.Packet, parts int) {
	stamp := p.Payload[len(p.Payload)-stampBytes:]
	binary.BigEndian.PutUint64(stamp, uint64(time.Now().UnixNano()))
	binary.BigEndian.PutUint32(stamp[8:], l.frame)
	binary.BigEndian.PutUint16(stamp[12:], l.size)
	stamp[14] = byte(parts)
	if l.load.Sent != nil {
		heard, _ := readStamp(stamp)
		l.load.Sent(heard)
	}
}

func readStamp(payload []byte) (h Heard, ok bool) {
	if len(payload) < stampBytes {
		return h, false
	}
	stamp := payload[len(payload)-stampBytes:]
	h = Heard{time.Unix(0, int64(binary.BigEndian.Uint64(stamp))), binary.BigEndian.Uint32(stamp[8:]), int(binary.BigEndian.Uint16(stamp[12:])), int(stamp[14])}
	return h, time.Since(h.SentAt).Abs() < time.Hour // an engine may send frames of its own
}

// gaps are the packets that one track is missing.
type gaps struct {
	next    uint16
	started bool
	missing map[uint16]gap
}

type gap struct{ since, askedAt time.Time }

// fill reports whether a packet is new.
func (g *gaps) fill(seq uint16, now time.Time) bool {
	if ahead := int16(seq - g.next); g.started && ahead < 0 {
		_, missed := g.missing[seq]
		delete(g.missing, seq)
		return missed
	} else if g.started && ahead < longestGap {
		for ; g.next != seq; g.next++ {
			g.missing[g.next] = gap{since: now}
		}
	}
	g.next, g.started = seq+1, true
	return true
}

func (g *gaps) due(now time.Time) (pairs []rtcp.NackPair) {
	for seq, missed := range g.missing {
		if now.Sub(missed.since) > giveUp {
			delete(g.missing, seq)
		} else if now.Sub(missed.askedAt) > askAgain && len(pairs) < 250 { // what one request holds
			g.missing[seq] = gap{missed.since, now}
			pairs = append(pairs, rtcp.NackPair{PacketID: seq})
		}
	}
	return pairs
}

func listen(track *webrtc.TrackRemote, feedback rtcpWriter, hear func(Heard)) {
	buffer, g := make([]byte, 1500), gaps{missing: map[uint16]gap{}}
	var p rtp.Packet
	for {
		n, _, err := track.Read(buffer)
		if err != nil {
			return
		}
		now := time.Now()
		if p.Unmarshal(buffer[:n]) == nil && g.fill(p.SequenceNumber, now) {
			if heard, ok := readStamp(p.Payload); ok {
				hear(heard)
			}
		}
		if pairs := g.due(now); pairs != nil {
			_ = feedback([]rtcp.Packet{&rtcp.TransportLayerNack{MediaSSRC: uint32(track.SSRC()), Nacks: pairs}}) // asked again if lost
		}
	}
}
