package rtmp

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/bits"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/bluenviron/gortmplib/pkg/amf0"
	"github.com/bluenviron/gortmplib/pkg/handshake"

	"meetclub/backend/base/tlsconfig"
)

const (
	dialTimeout = 10 * time.Second
	// stallTimeout is how long a receiver may take nothing before we give up on the connection.
	stallTimeout   = 10 * time.Second
	goodbyeTimeout = time.Second
)

// These are the ways in which a connection fails.
var (
	ErrUnreachable = errors.New("the receiver cannot be reached")
	ErrCertificate = errors.New("the receiver's certificate is not trusted")
	ErrRefused     = errors.New("the receiver has refused the stream")
	ErrDropped     = errors.New("the connection to the receiver was lost")
	ErrStalled     = errors.New("the receiver has stopped reading")
)

// Target says where a stream goes.
type Target struct {
	Address         string // as [Canonical] returns it
	Key             Key
	RootCertificate string
}

// Conn is a connection on which a receiver has accepted a stream.
type Conn struct {
	*wire
	socket       net.Conn
	key          Key
	stream       float64 // This is the message stream that the receiver has made for us.
	stallTimeout time.Duration

	ended   chan struct{} // It is closed when the receiver has hung up or has withdrawn its consent.
	endedBy error
}

// Dial connects to a receiver, and asks it to take a stream. The caller must close the result.
func Dial(ctx context.Context, target Target) (*Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	address, err := url.Parse(target.Address)
	if err != nil {
		return nil, ErrUnreachable
	}
	c := &Conn{key: target.Key, stallTimeout: stallTimeout, ended: make(chan struct{})}
	if c.socket, err = connect(ctx, address, target.RootCertificate); err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = c.socket.Close() })
	err = c.announce(address)
	switch inTime := stop(); {
	case !inTime:
		return nil, ErrUnreachable
	case err != nil:
		_ = c.socket.Close()
		return nil, ErrRefused // Many receivers answer a wrong key by hanging up.
	}
	go c.listen()
	return c, nil
}

func connect(ctx context.Context, address *url.URL, rootPEM string) (socket net.Conn, err error) {
	dial := (&net.Dialer{}).DialContext
	if address.Scheme == "rtmps" {
		config, err := tlsconfig.Client(address.Hostname(), rootPEM)
		if err != nil {
			return nil, ErrCertificate
		}
		dial = (&tls.Dialer{Config: config}).DialContext
	}
	socket, err = dial(ctx, "tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), defaultPorts[address.Scheme])))
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil, fmt.Errorf("%w: %w", ErrCertificate, err)
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return socket, nil
}

// announce sends the commands that encoders such as OBS send, and returns once the receiver has accepted the stream.
func (c *Conn) announce(address *url.URL) (err error) {
	if _, _, err := handshake.DoClient(c.socket, false, false); err != nil {
		return err
	}
	if c.wire, err = newWire(c.socket); err != nil {
		return err
	}
	if _, err := c.call("connect", 1, amf0.Object{
		{Key: "app", Value: strings.TrimPrefix(address.Path, "/")}, {Key: "type", Value: "nonprivate"},
		{Key: "flashVer", Value: "FMLE/3.0 (compatible; MeetClub)"}, {Key: "tcUrl", Value: address.String()},
	}); err != nil {
		return err
	}
	key := string(c.key)
	if err := errors.Join(c.command(0, "releaseStream", 2.0, nil, key), c.command(0, "FCPublish", 3.0, nil, key)); err != nil {
		return err
	}
	made, err := c.call("createStream", 4, nil)
	if c.stream, _ = made.(float64); err != nil {
		return err
	}
	if err := c.command(c.streamID(), "publish", 5.0, nil, key, "live"); err != nil {
		return err
	}
	a, err := c.await(func(a answer) bool {
		return a.status("code") == "NetStream.Publish.Start" || a.name == "_error" && a.transaction == 5
	})
	if a.name == "_error" {
		return ErrRefused
	}
	return err
}

// streamID returns the message stream as the library wants it, which is with its bytes in the order of the wire.
func (c *Conn) streamID() uint32 { return bits.ReverseBytes32(uint32(c.stream)) }

// listen reads until the connection ends. Reading is also what answers the receiver's pings.
func (c *Conn) listen() {
	defer close(c.ended)
	if _, c.endedBy = c.await(func(answer) bool { return false }); !errors.Is(c.endedBy, ErrRefused) {
		c.endedBy = ErrDropped
	}
}

// Close tells the receiver that the stream is over, if it still listens, and hangs up. [Conn.Publish] must have
// returned.
func (c *Conn) Close() {
	_ = c.socket.SetDeadline(time.Now().Add(goodbyeTimeout)) // If any of this fails, the receiver sees the hang-up.
	_ = c.command(0, "FCUnpublish", 6.0, nil, string(c.key))
	_ = c.command(0, "deleteStream", 7.0, nil, c.stream)
	if socket, ok := c.socket.(interface{ CloseWrite() error }); ok {
		_ = socket.CloseWrite() // Closing with a ping unread would reset the connection, and the goodbye could be lost.
	}
	<-c.ended
	_ = c.socket.Close()
}
