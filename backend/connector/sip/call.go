package sip

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"

	wire "github.com/emiago/sipgo/sip"
)

// errHungUp ends a call that needs no BYE from us.
var errHungUp = errors.New("the other end hung up")

// A Call is a dialog with its audio. Its methods may be called from any goroutine.
type Call struct {
	// These are set for a call that came in.
	Dialled string     // This is the user part of the address that was called.
	Caller  string     // This is the user part of the caller's address, which is usually their number.
	Trunk   netip.Addr // The call came from this address.

	agent   *Agent
	id, tag string
	ctx     context.Context
	end     context.CancelCauseFunc
	stream  *stream
	account PBX // Its credentials answer a challenge, if we placed the call through it.
	acks    chan *wire.Request
	renewed chan struct{} // The session timer has been set again.

	mu          sync.Mutex
	flow        flow
	local       wire.FromHeader
	remote      wire.ToHeader
	target      wire.Uri
	routes      []string
	proxied     bool // The flow may lead to a proxy, and not to the target itself.
	seq         uint32
	remoteSeq   uint32
	offering    bool // An INVITE or UPDATE of ours awaits its answer.
	hasUpdate   bool // The peer allows UPDATE.
	timer       sessionTimer
	established bool
}

// newCall takes an RTP port. The caller must end with [Call.release] or [Call.supervise].
func (a *Agent) newCall(id string, over flow) (*Call, error) {
	conn, err := a.openPort()
	if err != nil {
		return nil, err
	}
	c := &Call{
		agent: a, id: id, tag: rand.Text(), flow: over, stream: newStream(conn, over.own, a.trusts),
		acks: make(chan *wire.Request, 4), renewed: make(chan struct{}, 1),
	}
	c.ctx, c.end = context.WithCancelCause(a.open)
	a.workers.Go(c.stream.read)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.calls[c.tag] = c
	return c, nil
}

func (c *Call) release() {
	c.end(nil)
	_ = c.stream.conn.Close() // It is closed only here.
	c.agent.mu.Lock()
	defer c.agent.mu.Unlock()
	delete(c.agent.calls, c.tag)
}

// Context ends when the call does.
func (c *Call) Context() context.Context { return c.ctx }

// HangUp ends the call, if it has not ended yet.
func (c *Call) HangUp() { c.end(nil) }

// Keys delivers what the other end presses: 0 to 9, * and #.
func (c *Call) Keys() <-chan byte { return c.stream.keys }

// Attach starts passing the call's audio to a sink.
func (c *Call) Attach(sink Sink) { c.stream.attach(sink) }

// Send sends 20 ms of sound. It must be called every 20 ms, since it also keeps the RTP clock.
func (c *Call) Send(codec string, payload []byte) { c.stream.send(codec, payload) }

// request returns the next request within the dialog (RFC 3261, section 12.2.1.1). An ACK takes the number of its INVITE.
func (c *Call) request(method wire.RequestMethod, ackOf uint32) *wire.Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	seq := ackOf
	if method != wire.ACK {
		c.seq++
		seq = c.seq
	}
	req := c.agent.newRequest(c.nextHop(), method, *c.target.Clone(), wire.HeaderClone(&c.local), wire.HeaderClone(&c.remote),
		new(wire.CallIDHeader(c.id)), &wire.CSeqHeader{SeqNo: seq, MethodName: method})
	for _, route := range c.routes {
		req.AppendHeader(wire.NewHeader("Route", route))
	}
	if method == wire.INVITE || method == wire.UPDATE {
		req.AppendHeader(c.agent.contact(c.flow, c.local.Address.User))
		req.AppendHeader(wire.NewHeader("Allow", allowedMethods))
		req.AppendHeader(wire.NewHeader("Supported", "timer"))
	}
	return req
}

// nextHop is normally the flow that the call began on, which works through a NAT. It is the address in the dialog if
// that flow's connection has closed, or leads to a proxy that has left the dialog. It is never outside the trunks.
func (c *Call) nextHop() flow {
	hop, uri := c.flow, c.target
	if len(c.routes) > 0 {
		uri = wire.Uri{}
		_, _ = wire.ParseAddressValue(c.routes[0], &uri, new(wire.HeaderParams)) // A bad one has no trusted host.
	}
	address, _ := netip.ParseAddr(strings.Trim(uri.Host, "[]"))
	direct := c.proxied && len(c.routes) == 0
	if hop.transport != "UDP" {
		conn, err := c.agent.ua.TransportLayer().GetConnection(hop.transport, hop.peer)
		if direct = err != nil; !direct {
			_, _ = conn.TryClose() // This only gives back the reference.
		}
	}
	if direct && c.established && c.agent.trusts(address) {
		if uri.Port == 0 {
			uri.Port = wire.DefaultPort(hop.transport)
		}
		hop.peer = net.JoinHostPort(address.String(), strconv.Itoa(uri.Port))
	}
	return hop
}

// learn takes what a request or a response says about the peer. The lock must be held.
func (c *Call) learn(message wire.Message, contact *wire.ContactHeader) {
	if contact != nil {
		c.target = *contact.Address.Clone()
	}
	for _, allow := range message.GetHeaders("Allow") {
		c.hasUpdate = c.hasUpdate || strings.Contains(allow.Value(), "UPDATE")
	}
}

func routesOf(message wire.Message) (routes []string) {
	for _, route := range message.GetHeaders("Record-Route") {
		routes = append(routes, route.Value())
	}
	return routes
}

func withSDP[M wire.Message](message M, body []byte) M {
	if body != nil {
		message.AppendHeader(new(wire.ContentTypeHeader("application/sdp")))
		message.SetBody(body)
	}
	return message
}

// handle takes a request within the dialog.
func (c *Call) handle(req *wire.Request, tx *wire.ServerTx) {
	switch req.Method {
	case wire.ACK:
		select {
		case c.acks <- req:
		default:
		}
	case wire.BYE:
		c.end(errHungUp)
		respond(req, tx, wire.StatusOK, "OK")
	case wire.INFO:
		c.stream.press(keyInInfo(header(req, "Content-Type"), req.Body()))
		respond(req, tx, wire.StatusOK, "OK")
	case wire.OPTIONS:
		respond(req, tx, wire.StatusOK, "OK")
	case wire.INVITE, wire.UPDATE:
		c.renegotiate(req, tx)
	default:
		respond(req, tx, wire.StatusMethodNotAllowed, "Method Not Allowed")
	}
}
