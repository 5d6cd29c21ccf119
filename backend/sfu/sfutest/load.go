package sfutest

import (
	"math/rand/v2"
	"time"

	"github.com/pion/rtp"

	"meetclub/backend/sfu"
)

const (
	loadFrameInterval = time.Second / 30
	maxPayload        = 1150
	opusPayload       = 80 // 32 kbit/s
	keyframeWeight    = 4
)

// Load is a camera as an encoder would send it: 30 frames a second, of varying size.
type Load struct {
	BitsPerSecond int
	Gap           time.Duration // between a frame's packets; 0 is a burst
}

// PublishLoad sends a camera in one layer, and a microphone. It returns those two.
func (c *Client) PublishLoad(load Load) ([]*Layer, error) {
	camera, microphone := newLayers(sfu.Screen), newLayers(sfu.Microphone)
	camera[0].load, camera[0].interval, microphone[0].padding = load, loadFrameInterval, opusPayload
	if err := c.publish(sfu.Camera, camera); err != nil {
		return nil, err
	}
	return append(camera, microphone...), c.publish(sfu.Microphone, microphone)
}

// grow makes a whole frame of its first packet, cut evenly as browsers do it.
func (l *Layer) grow(first *rtp.Packet) []*rtp.Packet {
	const descriptor = 5
	size := int(float64(l.load.BitsPerSecond) / 8 * l.interval.Seconds() * (0.6 + 0.8*rand.Float64()))
	if ReadFrame(first).Key {
		size *= keyframeWeight
	}
	packets := make([]*rtp.Packet, 1+size/maxPayload)
	for i := range packets {
		p := &rtp.Packet{Header: first.Header, Payload: make([]byte, max(len(first.Payload), (size+i)/len(packets)))}
		if copy(p.Payload, first.Payload[:descriptor]); i == 0 {
			copy(p.Payload, first.Payload)
		} else {
			p.Payload[0] &^= 0x10 // it starts no partition
		}
		p.Marker = i == len(packets)-1
		packets[i] = p
	}
	return packets
}
