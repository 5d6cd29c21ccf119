package sfutest

import (
	"slices"
	"sync"

	"github.com/pion/rtcp"
	"github.com/pion/rtp"
	"github.com/pion/webrtc/v4"

	"meetclub/backend/media"
	"meetclub/backend/sfu"
)

// Inbox keeps what arrived on one transceiver.
type Inbox struct {
	pc *webrtc.PeerConnection

	mu      sync.Mutex
	ssrc    uint32
	packets []*rtp.Packet
	repairs []*rtp.Packet
	report  *rtcp.SenderReport
}

// Inbox returns where a peer's source arrives. It is empty while the server has given it no lane.
func (c *Client) Inbox(peer media.PeerID, source sfu.Source) *Inbox {
	c.mu.Lock()
	defer c.mu.Unlock()
	sound := map[sfu.Source]sfu.Source{sfu.Camera: sfu.Microphone, sfu.Screen: sfu.ScreenAudio}
	for _, lane := range c.lanes {
		switch {
		case lane.Peer == peer && lane.Source == source:
			return c.inbox(lane.VideoMid)
		case lane.Peer == peer && sound[lane.Source] == source:
			return c.inbox(lane.AudioMid)
		}
	}
	return &Inbox{}
}

// Received counts the packets of every lane.
func (c *Client) Received() (count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, inbox := range c.inboxes {
		count += len(inbox.Packets())
	}
	return count
}

func (c *Client) inbox(mid string) *Inbox {
	if c.inboxes[mid] == nil {
		c.inboxes[mid] = &Inbox{pc: c.down}
	}
	return c.inboxes[mid]
}

func (c *Client) receive(track *webrtc.TrackRemote, receiver *webrtc.RTPReceiver) {
	c.Flowing.Add(1)
	var inbox *Inbox
	c.locked(func() { inbox = c.inbox(receiver.RTPTransceiver().Mid()) })
	if c.OnlyCount.Load() {
		c.spawn(func() { c.count(track) })
	} else {
		c.spawn(func() { inbox.readMedia(track) })
	}
	c.spawn(func() { inbox.readReports(receiver) })
}

func (c *Client) count(track *webrtc.TrackRemote) {
	for buffer := make([]byte, 1500); ; c.Counted.Add(1) {
		if _, _, err := track.Read(buffer); err != nil {
			return
		}
	}
}

func (in *Inbox) readMedia(track *webrtc.TrackRemote) {
	for {
		p, attributes, err := track.ReadRTP()
		if err != nil {
			return
		}
		in.mu.Lock()
		in.ssrc = uint32(track.SSRC())
		if attributes.Get(webrtc.AttributeRtxSsrc) != nil {
			in.repairs = append(in.repairs, p)
		} else {
			in.packets = append(in.packets, p)
		}
		in.mu.Unlock()
	}
}

func (in *Inbox) readReports(receiver *webrtc.RTPReceiver) {
	for {
		packets, _, err := receiver.ReadRTCP()
		if err != nil {
			return
		}
		for _, p := range packets {
			if report, ok := p.(*rtcp.SenderReport); ok {
				in.mu.Lock()
				in.report = report
				in.mu.Unlock()
			}
		}
	}
}

// Packets returns what has arrived, retransmissions apart.
func (in *Inbox) Packets() []*rtp.Packet {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clip(in.packets)
}

// Repairs returns what has arrived as RTX, unwrapped.
func (in *Inbox) Repairs() []*rtp.Packet {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clip(in.repairs)
}

// Report returns the latest sender report, or nil.
func (in *Inbox) Report() *rtcp.SenderReport {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.report
}

// Nack asks for packets again.
func (in *Inbox) Nack(numbers ...uint16) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.pc.WriteRTCP([]rtcp.Packet{&rtcp.TransportLayerNack{MediaSSRC: in.ssrc, Nacks: rtcp.NackPairsFromSequenceNumbers(numbers)}})
}

// AskForKeyframe reports a lost picture.
func (in *Inbox) AskForKeyframe() error {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.pc.WriteRTCP([]rtcp.Packet{&rtcp.PictureLossIndication{MediaSSRC: in.ssrc}})
}
