// Package sfutest is a Go client of the embedded SFU for tests and benchmarks.
// It speaks the real protocol over real sockets on loopback, and sends
// whatever packets it is given, whatever the meeting's rules say.
package sfutest

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"

	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/logging"
	"github.com/pion/sdp/v3"
	"github.com/pion/webrtc/v4"

	"meetclub/backend/media"
	"meetclub/backend/sfu"
	"meetclub/backend/socket"
)

// Client is one peer.
type Client struct {
	OnlyCount atomic.Bool // set it before media flows, and packets are counted rather than kept
	Counted   atomic.Int64
	Flowing   atomic.Int32 // how many tracks have had a packet

	conn     *socket.Conn
	up, down *webrtc.PeerConnection
	answers  chan string
	done     chan struct{}
	workers  sync.WaitGroup
	sources  map[*webrtc.RTPTransceiver]sfu.Source

	mu       sync.Mutex
	closed   bool
	lanes    []sfu.Lane
	inboxes  map[string]*Inbox // by mid
	speakers []media.PeerID
	offers   int
}

// Dial connects to the server at base with a ticket.
func Dial(ctx context.Context, base string, ticket media.Ticket) (*Client, error) {
	up, upErr := newPeerConnection()
	down, downErr := newPeerConnection()
	if err := errors.Join(upErr, downErr); err != nil {
		return nil, err
	}
	conn, err := socket.Dial(ctx, base+ticket.URL, sfu.FromServer)
	if err != nil {
		return nil, errors.Join(err, up.Close(), down.Close())
	}
	c := &Client{
		conn: conn, up: up, down: down, answers: make(chan string, 1), done: make(chan struct{}),
		sources: map[*webrtc.RTPTransceiver]sfu.Source{}, inboxes: map[string]*Inbox{},
	}
	down.OnTrack(c.receive)
	conn.Send(sfu.Hello{Token: ticket.Token})
	c.workers.Go(c.signal)
	return c, nil
}

func newPeerConnection() (*webrtc.PeerConnection, error) {
	settings := webrtc.SettingEngine{LoggerFactory: &logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled}}
	settings.SetIncludeLoopbackCandidate(true)
	settings.SetIPFilter(net.IP.IsLoopback)
	settings.SetRemoteIPFilter(net.IP.IsLoopback)
	settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4})
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	codecs := &webrtc.MediaEngine{}
	if err := errors.Join(
		codecs.RegisterDefaultCodecs(),
		webrtc.ConfigureSimulcastExtensionHeaders(codecs),
		codecs.RegisterHeaderExtension(webrtc.RTPHeaderExtensionCapability{URI: sdp.AudioLevelURI}, webrtc.RTPCodecTypeAudio),
	); err != nil {
		return nil, err
	}
	api := webrtc.NewAPI(webrtc.WithSettingEngine(settings), webrtc.WithMediaEngine(codecs), webrtc.WithInterceptorRegistry(&interceptor.Registry{}))
	return api.NewPeerConnection(webrtc.Configuration{})
}

func (c *Client) signal() {
	defer close(c.done)
	for {
		message, err := c.conn.Receive()
		if err != nil {
			return
		}
		switch m := message.(type) {
		case sfu.UpAnswer:
			c.answers <- m.SDP
		case sfu.DownOffer:
			c.locked(func() { c.offers++ })
			if c.answer(m.SDP) != nil {
				return
			}
		case sfu.Lanes:
			c.locked(func() { c.lanes = m.Lanes })
		case sfu.Speakers:
			c.locked(func() { c.speakers = m.Peers })
		}
	}
}

func (c *Client) answer(offer string) error {
	if err := c.down.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeOffer, SDP: offer}); err != nil {
		return err
	}
	answer, err := c.down.CreateAnswer(nil)
	if err != nil {
		return err
	}
	c.conn.Send(sfu.DownAnswer{SDP: answer.SDP})
	return c.down.SetLocalDescription(answer)
}

func (c *Client) locked(do func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do()
}

// spawn runs work until the client closes.
func (c *Client) spawn(work func()) {
	c.locked(func() {
		if !c.closed {
			c.workers.Go(work)
		}
	})
}

// Send passes any signalling message to the server.
func (c *Client) Send(m socket.Message) { c.conn.Send(m) }

// Watch asks for one video alone.
func (c *Client) Watch(peer media.PeerID, source sfu.Source, height int) {
	c.Send(sfu.View{Wants: []sfu.Want{{Peer: peer, Source: source, Height: height}}})
}

// Speakers is the server's latest list.
func (c *Client) Speakers() (peers []media.PeerID) {
	c.locked(func() { peers = c.speakers })
	return peers
}

// Offers counts how often the server has renegotiated.
func (c *Client) Offers() (count int) {
	c.locked(func() { count = c.offers })
	return count
}

// Done is closed when the signalling socket is. The peer connections stay up until Close.
func (c *Client) Done() <-chan struct{} { return c.done }

// Close drops everything and waits for the client's goroutines.
func (c *Client) Close() {
	c.locked(func() { c.closed = true })
	c.conn.Drop()
	<-c.done
	_, _ = c.up.GracefulClose(), c.down.GracefulClose()
	c.workers.Wait()
	c.conn.Close()
}
