package cluster

import (
	"context"
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/raft"

	"meetclub/backend/server/portmux"
)

// A Channel is one kind of connection between nodes. It is chosen by ALPN, so all of them share one port.
type Channel string

const raftChannel, statusChannel Channel = "meetclub-raft", "meetclub-status"

const (
	dialTimeout = 2 * time.Second
	rpcTimeout  = 10 * time.Second
	// Raft waits longer after each failed call, and would take ten seconds to notice that a node is back. So one of its calls
	// keeps dialling for this long.
	redialFor, redialInterval = time.Minute, 200 * time.Millisecond
)

var errSecret = errors.New("it has another MEETCLUB_CLUSTER_SECRET")

// A port is where a node meets the others. Every node derives the same key pair from the cluster's secret, and both ends
// of a TLS connection must prove that they hold it.
type port struct {
	listener net.Listener
	tls      *tls.Config
	raft     *raftStream
	// receiver returns what takes a connection of that channel, or nil to refuse it. id is the node that the caller wants.
	receiver func(channel Channel, id string) func(net.Conn)

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func listen(address, secret, id string) (_ *port, err error) {
	p := &port{}
	if p.tls, err = tlsConfig(secret); err != nil {
		return nil, err
	}
	if p.listener, err = net.Listen("tcp", address); err != nil {
		return nil, fmt.Errorf("--cluster: %w", err)
	}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.raft = &raftStream{portmux.NewQueue(p.ctx, raftAddress(id+"@"+address)), p}
	return p, nil
}

func tlsConfig(secret string) (*tls.Config, error) {
	seed, err := hkdf.Key(sha256.New, []byte(secret), nil, "MeetClub cluster", ed25519.SeedSize)
	if err != nil {
		return nil, err
	}
	key := ed25519.NewKeyFromSeed(seed)
	blank := &x509.Certificate{}
	certificate, err := x509.CreateCertificate(rand.Reader, blank, blank, key.Public(), key)
	return &tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		ClientAuth: tls.RequireAnyClientCert, SessionTicketsDisabled: true,
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection checks the key itself, so no name or authority matters.
		VerifyConnection: func(state tls.ConnectionState) error {
			if !key.Public().(ed25519.PublicKey).Equal(state.PeerCertificates[0].PublicKey) {
				return errSecret
			}
			return nil
		},
	}, err
}

func (p *port) serve(receiver func(channel Channel, id string) func(net.Conn)) {
	p.receiver = receiver
	p.running.Go(func() {
		for p.ctx.Err() == nil {
			if conn, err := p.listener.Accept(); err == nil {
				p.running.Go(func() { p.admit(conn) })
			} else {
				sleep(p.ctx, redialInterval) // The port is closed, or the process is out of file descriptors.
			}
		}
	})
}

// admit refuses a channel during the handshake, so the caller learns of it before it has sent anything.
func (p *port) admit(raw net.Conn) {
	var receive func(net.Conn)
	conn := tls.Server(raw, &tls.Config{MinVersion: tls.VersionTLS13, GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		if len(hello.SupportedProtos) == 1 {
			receive = p.receiver(Channel(hello.SupportedProtos[0]), hello.ServerName)
		}
		if receive == nil {
			return nil, errors.New("this node does not serve that channel now")
		}
		return p.tls, nil
	}})
	ctx, cancel := context.WithTimeout(p.ctx, rpcTimeout)
	defer cancel()
	if conn.HandshakeContext(ctx) != nil {
		_ = raw.Close()
		return
	}
	receive(closedWith(p.ctx, conn))
}

// dial connects to a node. The connection is cut when lifetime ends.
func (p *port) dial(lifetime context.Context, address string, channel Channel, id string) (net.Conn, error) {
	config := p.tls.Clone()
	config.NextProtos, config.ServerName = []string{string(channel)}, id
	ctx, cancel := context.WithTimeout(lifetime, dialTimeout)
	defer cancel()
	conn, err := (&tls.Dialer{Config: config}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return closedWith(lifetime, conn.(*tls.Conn)), nil
}

func (p *port) close() {
	p.cancel()
	_ = p.listener.Close() // An error no longer matters at this point.
	p.running.Wait()
}

// A boundConn ends together with a context. It also hides that it is TLS from net/http, since its clients may not be.
type boundConn struct {
	net.Conn
	unbind func() bool
}

func closedWith(ctx context.Context, conn *tls.Conn) net.Conn {
	return boundConn{conn, context.AfterFunc(ctx, func() { _ = conn.NetConn().Close() })}
}

func (c boundConn) Close() error {
	c.unbind()
	return c.Conn.Close()
}

// A raftAddress is "id@host:port". A node answers Raft only under its own ID, so one that has replaced another at the same
// address is never taken for it.
type raftAddress string

func (raftAddress) Network() string  { return "tcp" }
func (a raftAddress) String() string { return string(a) }

func splitAddress(a raft.ServerAddress) (id, address string) {
	id, address, _ = strings.Cut(string(a), "@")
	return id, address
}

// raftStream implements [raft.StreamLayer].
type raftStream struct {
	*portmux.Queue
	port *port
}

func (s *raftStream) Dial(to raft.ServerAddress, _ time.Duration) (net.Conn, error) {
	id, address := splitAddress(to)
	for began := time.Now(); ; {
		conn, err := s.port.dial(s.port.ctx, address, raftChannel, id)
		if err == nil || time.Since(began) > redialFor || !sleep(s.port.ctx, redialInterval) {
			return conn, err
		}
	}
}

// receiver routes the connections that other nodes open.
func (n *Node) receiver(channel Channel, id string) func(net.Conn) {
	switch term := n.term.Load(); {
	case channel == statusChannel:
		return n.sendStatus
	case channel == raftChannel && id == n.log.id && n.raft.Load() != nil:
		return n.port.raft.Offer
	case term != nil && term.listeners[channel] != nil:
		return term.listeners[channel].Offer
	}
	return nil
}
