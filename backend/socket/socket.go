// Package socket carries typed JSON messages over a WebSocket. Sending never
// blocks, so a slow client cannot delay anyone else.
package socket

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"
)

const (
	// queueLength covers a full room arriving at once; a client further behind is cut off.
	queueLength = 1024
	// pingInterval stays well under the 60 s after which nginx drops an idle socket.
	pingInterval = 10 * time.Second
	// patience bounds a write, a pong and the wait for the first message.
	patience = 10 * time.Second

	messagesPerSecond = 50
	messageBurst      = 200
)

// ErrFlood is returned when the other side sends too often.
var ErrFlood = errors.New("too many messages")

// Protocol describes what one end of a socket receives.
type Protocol struct {
	Incoming Catalogue
	MaxBytes int64 // of one message
}

// Conn is one end of a socket. One goroutine receives and finally calls
// [Conn.Close]; any may call [Conn.Send] and [Conn.HangUp].
type Conn struct {
	ws       *websocket.Conn
	incoming Catalogue
	allowed  *rate.Limiter
	queue    chan Message // nil asks the writer to hang up
	ctx      context.Context
	cancel   context.CancelFunc
	workers  sync.WaitGroup
}

// Accept upgrades a request; on failure it has answered it. The socket lasts
// no longer than the request's context. The caller checks the origin.
func Accept(w http.ResponseWriter, r *http.Request, protocol Protocol) (*Conn, error) {
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	return start(r.Context(), ws, protocol, rate.NewLimiter(messagesPerSecond, messageBurst)), nil
}

// Dial opens the client's end of a socket, which lasts no longer than ctx.
func Dial(ctx context.Context, url string, protocol Protocol) (*Conn, error) {
	ws, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // the library closes it
	if err != nil {
		return nil, err
	}
	return start(ctx, ws, protocol, rate.NewLimiter(rate.Inf, 0)), nil
}

func start(ctx context.Context, ws *websocket.Conn, protocol Protocol, allowed *rate.Limiter) *Conn {
	ws.SetReadLimit(protocol.MaxBytes)
	c := &Conn{ws: ws, incoming: protocol.Incoming, allowed: allowed, queue: make(chan Message, queueLength)}
	c.ctx, c.cancel = context.WithCancel(ctx)
	c.workers.Go(c.write)
	c.workers.Go(c.ping)
	return c
}

// First receives the opening message, which must be a T and come promptly.
func First[T Message](c *Conn) (first T, err error) {
	deadline := time.AfterFunc(patience, c.cancel)
	defer deadline.Stop()
	message, err := c.Receive()
	if err != nil {
		return first, err
	}
	first, ok := message.(T)
	if !ok {
		return first, ErrMalformed
	}
	return first, nil
}

// Receive waits for a message. After an error the socket is only good for closing.
func (c *Conn) Receive() (Message, error) {
	_, raw, err := c.ws.Read(c.ctx)
	if err != nil {
		return nil, err
	}
	if !c.allowed.Allow() {
		return nil, ErrFlood
	}
	return c.incoming.Decode(raw)
}

// Send queues a message, which must not change afterwards.
func (c *Conn) Send(m Message) {
	select {
	case c.queue <- m:
	default:
		c.cancel()
	}
}

// HangUp ends the socket once what is queued has been written.
func (c *Conn) HangUp() { c.Send(nil) }

// Close hangs up and waits until that is done.
func (c *Conn) Close() {
	c.HangUp()
	c.workers.Wait()
}

// Drop ends the socket at once, as a failing network would.
func (c *Conn) Drop() { c.cancel() }

func (c *Conn) write() {
	defer c.ws.CloseNow() //nolint:errcheck // nobody is left to tell
	defer c.cancel()
	for {
		select {
		case <-c.ctx.Done():
			return
		case message := <-c.queue:
			if message == nil {
				_ = c.ws.Close(websocket.StatusNormalClosure, "")
				return
			}
			raw, err := encode(message)
			if err != nil || c.within(func(ctx context.Context) error { return c.ws.Write(ctx, websocket.MessageText, raw) }) != nil {
				return
			}
		}
	}
}

func (c *Conn) ping() {
	defer c.cancel()
	ticker := time.NewTicker(pingInterval)
	defer ticker.Stop()
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-ticker.C:
			if c.within(c.ws.Ping) != nil {
				return
			}
		}
	}
}

func (c *Conn) within(do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	return do(ctx)
}
