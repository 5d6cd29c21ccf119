package voice

import "time"

const (
	// maxPacket is the longest that an Opus packet can last (RFC 6716, section 3.2.5).
	maxPacket = 120 * time.Millisecond
	// minGap is the shortest gap that is filled with silence. The packets' times are not exact enough for less.
	minGap = 2 * frameTime
)

// A Packet is one Opus packet of a track.
type Packet struct {
	Data      []byte
	Position  time.Duration // its place in the track, by which gaps are found
	At        time.Duration // when it was heard
	AfterLoss bool          // A gap before it was lost on the way, and is not a silence.
}

// A Decoder feeds a [Cutter] with the Opus packets of one track.
type Decoder struct {
	Cutter
	opus Opus
	end  time.Duration // This is the position up to which the cutter has been fed.
}

// Decode takes the track's next packet. One that is damaged counts as silence.
func (d *Decoder) Decode(p Packet) {
	switch gap := p.Position - d.end; {
	case p.AfterLoss && gap <= maxPacket && d.opus.codec != nil:
		for ; gap > frameTime/2; gap -= frameTime {
			d.Write(d.opus.decode(nil, SampleRate), p.At-gap)
		}
	case gap >= minGap:
		d.Skip(gap)
	}
	samples := d.opus.Decode(p.Data, SampleRate)
	if len(samples) == 0 {
		d.Skip(frameTime)
		d.end = p.Position + frameTime
		return
	}
	d.Write(samples, p.At)
	d.end = p.Position + durationOf(len(samples))
}
