package apitest

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/api/accountapi"
	"meetclub/backend/api/meetingapi"
	"meetclub/backend/base/socket"
	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/model/presence"
	"meetclub/backend/workflow/live/room"
)

// waitTimeout bounds every wait. It is long because composing a recording runs at a lower priority than every other
// test.
const waitTimeout = 5 * time.Minute

// Until polls until a condition holds, and fails the test if it never does.
func Until(t T, what string, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, waitTimeout, 5*time.Millisecond, what)
}

// Person is a client on the room socket, or on another of ours. It reads all the time, because a socket that nobody reads
// answers no ping, and is closed.
type Person struct {
	*socket.Conn
	Options mediaclient.Options // They are used by [Person.Media].
	client  *Client
	done    chan struct{}

	mu    sync.Mutex
	heard []socket.Message
	taken int // This many messages have been consumed by [Next].
}

// Dial opens the room socket, and does not wait for the answer.
func (c *Client) Dial(join room.Join) *Person {
	c.T.Helper()
	conn, err := socket.Dial(context.Background(), c.URL+meetingapi.RoomSocket, room.FromServer)
	require.NoError(c.T, err)
	join.Token, join.Language = c.Token, "en"
	return c.start(conn, join)
}

// OpenTab opens a presence socket as a console does, and returns once the server has accepted it.
func (c *Client) OpenTab(features ...socket.Feature) *Person {
	c.T.Helper()
	conn, err := socket.Dial(context.Background(), c.URL+accountapi.PresenceSocket, presence.FromServer)
	require.NoError(c.T, err)
	tab := c.start(conn, presence.SignOn{Token: c.Token, Features: features})
	Next[presence.Status](tab)
	return tab
}

func (c *Client) start(conn *socket.Conn, first socket.Message) *Person {
	p := &Person{Conn: conn, client: c, done: make(chan struct{})}
	go p.listen()
	c.T.Cleanup(p.Disconnect)
	conn.Send(first)
	return p
}

// Join takes a seat, and returns the first snapshot.
func (c *Client) Join(join room.Join) (*Person, room.Snapshot) {
	c.T.Helper()
	p := c.Dial(join)
	return p, Next[room.Snapshot](p)
}

func (p *Person) listen() {
	defer close(p.done)
	defer p.Close()
	for {
		message, err := p.Receive()
		if err != nil {
			return
		}
		p.mu.Lock()
		p.heard = append(p.heard, message)
		p.mu.Unlock()
	}
}

// Next waits for the next message of type M, and skips others.
func Next[M socket.Message](p *Person) (next M) {
	p.client.T.Helper()
	Until(p.client.T, "a "+next.Type()+" arrives", func() (found bool) {
		p.mu.Lock()
		defer p.mu.Unlock()
		for ; !found && p.taken < len(p.heard); p.taken++ {
			next, found = p.heard[p.taken].(M)
		}
		return found
	})
	return next
}

// Received returns every message so far.
func (p *Person) Received() []socket.Message {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clip(p.heard)
}

// Media waits for a ticket and connects to the engine with it.
func (p *Person) Media() *mediaclient.Client {
	p.client.T.Helper()
	return p.client.dial(Next[room.Admitted](p), p.Options)
}

// Media connects to the engine with a ticket.
func (c *Client) Media(admitted room.Admitted) *mediaclient.Client {
	c.T.Helper()
	return c.dial(admitted, mediaclient.Options{})
}

func (c *Client) dial(admitted room.Admitted, options mediaclient.Options) *mediaclient.Client {
	c.T.Helper()
	client, err := mediaclient.Dial(context.Background(), c.URL, admitted.Ticket, options)
	require.NoError(c.T, err)
	c.T.Cleanup(client.Close)
	return client
}

// Done returns a channel that is closed when the socket closes.
func (p *Person) Done() <-chan struct{} { return p.done }

// Disconnect drops the connection without sending a leave command.
func (p *Person) Disconnect() {
	p.Drop()
	<-p.done
}
