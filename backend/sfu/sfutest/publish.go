package sfutest

import (
	"errors"
	"time"

	"github.com/pion/rtcp"
	"github.com/pion/sdp/v3"
	"github.com/pion/webrtc/v4"

	"meetclub/backend/sfu"
)

// Publish starts sending a source: a camera in three layers, the others in one.
// It returns the layers from small to large.
func (c *Client) Publish(source sfu.Source) ([]*Layer, error) {
	layers := newLayers(source)
	return layers, c.publish(source, layers)
}

func (c *Client) publish(source sfu.Source, layers []*Layer) error {
	transceiver, err := c.up.AddTransceiverFromTrack(layers[0].track, webrtc.RTPTransceiverInit{Direction: webrtc.RTPTransceiverDirectionSendonly})
	if err != nil {
		return err
	}
	sender := transceiver.Sender()
	for _, l := range layers[1:] {
		if err := sender.AddEncoding(l.track); err != nil {
			return err
		}
	}
	c.sources[transceiver] = source
	if err := c.offer(); err != nil {
		return err
	}

	parameters := sender.GetParameters()
	ids := map[string]uint8{}
	for _, extension := range parameters.HeaderExtensions {
		ids[extension.URI] = uint8(extension.ID)
	}
	for i, l := range layers {
		l.ssrc = uint32(parameters.Encodings[i].SSRC)
		l.extensions = map[uint8][]byte{ids[sdp.AudioLevelURI]: {speechLevel}}
		if l.size > 0 {
			l.extensions = map[uint8][]byte{ids[sdp.SDESMidURI]: []byte(transceiver.Mid())}
		}
		if rid := l.track.RID(); rid != "" {
			l.extensions[ids[sdp.SDESRTPStreamIDURI]] = []byte(rid)
		}
		c.spawn(func() { l.readRequests(sender) })
		c.spawn(func() { c.play(l) })
	}
	return nil
}

func (c *Client) offer() error {
	offer, err := c.up.CreateOffer(nil)
	if err != nil {
		return err
	}
	if err := c.up.SetLocalDescription(offer); err != nil {
		return err
	}
	sources := map[string]sfu.Source{}
	for transceiver, source := range c.sources {
		sources[transceiver.Mid()] = source
	}
	c.Send(sfu.UpOffer{SDP: offer.SDP, Sources: sources})
	select {
	case answer := <-c.answers:
		return c.up.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeAnswer, SDP: answer})
	case <-c.done:
		return errors.New("the server hung up")
	}
}

// play sends until the client closes, also after the server has hung up on it.
func (c *Client) play(l *Layer) {
	ticker := time.NewTicker(l.interval)
	defer ticker.Stop()
	for range ticker.C {
		if c.up.ConnectionState() == webrtc.PeerConnectionStateClosed {
			return
		}
		if !l.Stopped.Load() {
			l.sendFrame()
			if l.frame%10 == 0 {
				_ = c.up.WriteRTCP([]rtcp.Packet{l.report()})
			}
		}
	}
}
