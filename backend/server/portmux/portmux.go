// Package portmux serves HTTPS and TURN on one TCP port, for guests whose firewall allows no other. It tells them
// apart by ALPN, or by the first byte of the connection, before or after the TLS handshake. It terminates TLS, and
// parses neither protocol.
package portmux

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync"
	"time"
)

const (
	// identifyTimeout is how long a client has to finish the TLS handshake and send its first byte.
	identifyTimeout = 10 * time.Second
	// turnIdleTimeout closes a silent TURN connection. During a call, ICE sends a check every few seconds.
	turnIdleTimeout = time.Minute
	// A STUN request starts with a zero (RFC 8489, section 5), which neither TLS nor HTTP does.
	stunByte = 0
)

// Port splits the connections of one listener into two listeners.
type Port struct {
	// Web and TURN yield connections whose TLS, if any, is already terminated. If one is closed, its clients are
	// disconnected and the other keeps working.
	Web, TURN net.Listener

	listener net.Listener
	config   *tls.Config
	ctx      context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
}

// Open starts accepting on listener, which the Port then owns and closes.
func Open(listener net.Listener, config *tls.Config) *Port {
	p := &Port{listener: listener, config: config}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	web, turn := NewQueue(p.ctx, listener.Addr()), NewQueue(p.ctx, listener.Addr())
	p.Web, p.TURN = web, turn
	p.running.Go(func() {
		for {
			conn, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil { // Probably out of file descriptors, so wait and retry.
				time.Sleep(100 * time.Millisecond)
				continue
			}
			p.running.Go(func() { p.route(conn, web, turn) })
		}
	})
	return p
}

func (p *Port) route(raw net.Conn, web, turn *Queue) {
	ctx, cancel := context.WithTimeout(p.ctx, identifyTimeout)
	defer cancel()
	inTime := context.AfterFunc(ctx, func() { _ = raw.Close() })
	conn, isTURN, err := p.identify(raw)
	switch {
	case !inTime() || err != nil:
		_ = raw.Close()
	case isTURN:
		turn.Offer(turnConn{conn, context.AfterFunc(p.ctx, func() { _ = raw.Close() })})
	default:
		web.Offer(conn)
	}
}

func (p *Port) identify(raw net.Conn) (conn net.Conn, isTURN bool, err error) {
	plain, first, err := peek(raw)
	if err != nil || first == stunByte {
		return plain, true, err
	}
	secure := tls.Server(plain, p.config)
	if err := secure.Handshake(); err != nil {
		if header, ok := errors.AsType[tls.RecordHeaderError](err); ok && header.Conn != nil {
			_, _ = raw.Write([]byte("HTTP/1.0 400 Bad Request\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n此端口请用 https:// 访问。 Use https:// on this port.\n"))
			_, _ = raw.Read(make([]byte, 8<<10)) // Closing with an unread request would reset the connection and lose the reply.
		}
		return nil, false, err
	}
	if protocol := secure.ConnectionState().NegotiatedProtocol; protocol == "h2" || protocol == "http/1.1" {
		return secure, false, nil
	}
	inner, first, err := peek(secure)
	return tlsConn{inner, secure}, first == stunByte, err
}

// A peekedConn is a connection whose first byte was inspected, and can still be read.
type peekedConn struct {
	net.Conn
	reader *bufio.Reader
}

func peek(conn net.Conn) (peekedConn, byte, error) {
	p := peekedConn{conn, bufio.NewReaderSize(conn, 16)} // Larger reads bypass this small buffer.
	first, err := p.reader.Peek(1)
	if err != nil {
		return p, 0, err
	}
	return p, first[0], nil
}

func (p peekedConn) Read(b []byte) (int, error) { return p.reader.Read(b) }

// A tlsConn is a peekedConn that exposes its TLS state, so that net/http knows that the request is HTTPS.
type tlsConn struct {
	peekedConn
	secure *tls.Conn
}

func (d tlsConn) ConnectionState() tls.ConnectionState { return d.secure.ConnectionState() }

// A turnConn closes when its client is idle or the port closes. pion's TURN server handles neither case itself.
type turnConn struct {
	net.Conn
	stopWatching func() bool
}

func (w turnConn) Read(b []byte) (int, error) {
	_ = w.SetDeadline(time.Now().Add(turnIdleTimeout)) // If the connection is closed, Read reports that.
	return w.Conn.Read(b)
}

func (w turnConn) Close() error {
	w.stopWatching()
	return w.Conn.Close()
}

// Close stops listening, and ends every TURN connection.
func (p *Port) Close() error {
	p.cancel()
	err := p.listener.Close()
	p.running.Wait()
	return err
}
