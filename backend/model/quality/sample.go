package quality

import (
	"encoding/binary"
	"math"
	"slices"
	"time"
)

// Speech breaks up at these rates of loss, and people talk over each other at these round trips (ITU-T G.114).
const (
	FairLossPercent = 3
	PoorLossPercent = 10
	FairDelayMs     = 300
	PoorDelayMs     = 800
)

// Blocked is the path of a client whose media gets through by no transport.
const Blocked = "blocked"

// Paths lists the ways in which media can travel. A stored sample has an index into it, so add only at its end.
var Paths = []string{"", "udp", "tcp", "relay", Blocked}

// Sample is the mean of one client's reports over a short time.
type Sample struct {
	At      time.Time
	Seconds int // It is 0 if nothing was measured, and the sample only counts reconnections.
	// Split is false for an older client, which reports no bit rates, and only the worse direction's loss. UpLoss and
	// DownLoss then both hold that loss.
	Split            bool
	UpLoss, DownLoss float64 // in percent
	UpKbps, DownKbps int
	DelayMs          int
	Path             string
	Reconnections    int
}

func (s Sample) end() time.Time { return s.At.Add(time.Duration(s.Seconds) * time.Second) }

// Loss is the percentage that was lost in the worse direction.
func (s Sample) Loss() float64 { return max(s.UpLoss, s.DownLoss) }

// Poor reports whether speech broke up, or came too late for a conversation.
func (s Sample) Poor() bool {
	return s.Path == Blocked || s.Loss() >= PoorLossPercent || s.DelayMs >= PoorDelayMs
}

// Unsteady reports whether the connection was anything less than good.
func (s Sample) Unsteady() bool {
	return s.Poor() || s.Loss() >= FairLossPercent || s.DelayMs >= FairDelayMs
}

// A packedSample is the stored form of a [Sample]. It takes 19 bytes, where JSON would take about 150.
type packedSample struct {
	At                       uint32
	Seconds, DelayMs         uint16
	UpPermille, DownPermille uint16
	UpKbps, DownKbps         uint16
	PathIndex, Reconnections uint8
	Split                    bool
}

func pack(samples []Sample) ([]byte, error) {
	short := func(n int) uint16 { return uint16(min(max(n, 0), math.MaxUint16)) }
	permille := func(percent float64) uint16 { return short(int(math.Round(10 * percent))) }
	packed := make([]packedSample, len(samples))
	for i, s := range samples {
		packed[i] = packedSample{
			At: uint32(s.At.Unix()), Seconds: short(s.Seconds), DelayMs: short(s.DelayMs),
			UpPermille: permille(s.UpLoss), DownPermille: permille(s.DownLoss), UpKbps: short(s.UpKbps), DownKbps: short(s.DownKbps),
			PathIndex: uint8(max(0, slices.Index(Paths, s.Path))), Reconnections: uint8(min(s.Reconnections, math.MaxUint8)), Split: s.Split,
		}
	}
	return binary.Append(nil, binary.BigEndian, packed)
}

func unpack(raw []byte) (samples []Sample, err error) {
	packed := make([]packedSample, len(raw)/binary.Size(packedSample{}))
	_, err = binary.Decode(raw, binary.BigEndian, packed)
	for _, p := range packed {
		samples = append(samples, Sample{
			At: time.Unix(int64(p.At), 0), Seconds: int(p.Seconds), DelayMs: int(p.DelayMs),
			UpLoss: float64(p.UpPermille) / 10, DownLoss: float64(p.DownPermille) / 10, UpKbps: int(p.UpKbps), DownKbps: int(p.DownKbps),
			Path: Paths[int(p.PathIndex)%len(Paths)], Reconnections: int(p.Reconnections), Split: p.Split,
		})
	}
	return samples, err
}
