package portmux

import (
	"context"
	"net"
)

// A Queue is a [net.Listener] for connections that were accepted elsewhere.
type Queue struct {
	address net.Addr
	conns   chan net.Conn
	closed  <-chan struct{}
	close   context.CancelFunc
}

// NewQueue returns a listener that closes when ctx ends.
func NewQueue(ctx context.Context, address net.Addr) *Queue {
	ctx, cancel := context.WithCancel(ctx)
	return &Queue{address, make(chan net.Conn), ctx.Done(), cancel}
}

// Offer waits until the connection is accepted. If the queue closes first, so does the connection.
func (q *Queue) Offer(conn net.Conn) {
	select {
	case q.conns <- conn:
	case <-q.closed:
		_ = conn.Close()
	}
}

// Accept implements [net.Listener].
func (q *Queue) Accept() (net.Conn, error) {
	select {
	case conn := <-q.conns:
		return conn, nil
	case <-q.closed:
		return nil, net.ErrClosed
	}
}

// Addr implements [net.Listener].
func (q *Queue) Addr() net.Addr { return q.address }

// Close implements [net.Listener].
func (q *Queue) Close() error {
	q.close()
	return nil
}
