// Package sip is a SIP user agent for voice calls (RFC 3261). It answers calls from named networks, places calls, and
// registers with a PBX. It owns the SIP listeners, and for each [Call] the dialog, the SDP and the RTP port.
//
// The library sipgo supplies the messages, the transports and the transactions. The package decodes no audio, and knows
// nothing of meetings.
package sip

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emiago/sipgo"
	wire "github.com/emiago/sipgo/sip"
)

const (
	allowedMethods = "INVITE, ACK, CANCEL, BYE, OPTIONS, INFO, UPDATE"
	// closeTimeout is how long the last BYEs and the end of a registration may take at shutdown.
	closeTimeout = time.Second

	defaultQuiet = 30 * time.Second
	// defaultMinSession is the least that RFC 4028 allows.
	defaultMinSession = 90 * time.Second
)

// configureLibrary sets what sipgo has only one of in the process.
var configureLibrary = sync.OnceFunc(func() {
	wire.SetDefaultLogger(slog.New(slog.DiscardHandler)) // It would log whole messages, with their callers' numbers.
	wire.UDPMTUSize = 8000                               // An answer must go back over UDP, even if it is fragmented.
})

// Config says where an agent listens, and to whom.
type Config struct {
	Address    string // It is used for both UDP and TCP.
	TLSAddress string // It is empty for no TLS listener.
	TLS        *tls.Config
	Trunks     []netip.Prefix // Packets and connections from anywhere else get no answer at all.
	Public     netip.Addr     // If it is valid, a NAT forwards our ports from this address.
	Ports      PortRange

	// Only tests shorten these.
	Quiet      time.Duration // After this long without RTP, a caller is asked whether they are still there.
	MinSession time.Duration // This is the shortest session timer that is accepted.

	Log *slog.Logger
}

// An Agent is a listening user agent. Its methods may be called from any goroutine.
type Agent struct {
	Config
	answered  func(*Call)
	ua        *sipgo.UserAgent
	udp       *net.UDPAddr
	tlsPort   int
	listeners []func() error // These close them.
	pbxTLS    atomic.Pointer[tls.Config]

	open, alive    context.Context // The first ends when Close begins, and the second when its time is up.
	shut, kill     context.CancelFunc
	workers, loops sync.WaitGroup

	mu    sync.Mutex
	calls map[string]*Call // The key is our tag.
}

// Listen opens the listeners. Every call that comes in is answered, and then passed to answered on a goroutine of its
// own. It is hung up when that function returns.
func Listen(config Config, answered func(*Call)) (_ *Agent, err error) {
	configureLibrary()
	config.Quiet, config.MinSession = cmp.Or(config.Quiet, defaultQuiet), cmp.Or(config.MinSession, defaultMinSession)
	a := &Agent{Config: config, answered: answered, calls: map[string]*Call{}}
	a.open, a.shut = context.WithCancel(context.Background())
	a.alive, a.kill = context.WithCancel(context.Background())
	// The library takes one TLS configuration for good, while the PBX's name and root can change. So we verify.
	client := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: true, VerifyConnection: a.verifyPBX}
	if a.ua, err = sipgo.NewUA(sipgo.WithUserAgenTLSConfig(client)); err != nil {
		return nil, err
	}
	a.ua.TransactionLayer().OnRequest(a.handle)
	if err := a.listen(); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *Agent) listen() error {
	transports := a.ua.TransportLayer()
	streams, packets, err := listenTwice(a.Address)
	if err != nil {
		return fmt.Errorf("--sip: %w", err)
	}
	a.udp, a.listeners = packets.LocalAddr().(*net.UDPAddr), append(a.listeners, streams.Close, packets.Close)
	filtered := &trunkPackets{PacketConn: packets, agent: a, reading: make(chan struct{})}
	// Each of these ends with an error when its listener is closed.
	a.loops.Go(func() { _ = transports.ServeUDP(filtered) })
	a.loops.Go(func() { _ = transports.ServeTCP(trunkListener{streams, a}) })
	<-filtered.reading // Only now would the library send from this socket.
	if a.TLSAddress == "" {
		return nil
	}
	secure, err := net.Listen("tcp", a.TLSAddress)
	if err != nil {
		return fmt.Errorf("--sip-tls: %w", err)
	}
	a.tlsPort, a.listeners = secure.Addr().(*net.TCPAddr).Port, append(a.listeners, secure.Close)
	a.loops.Go(func() { _ = transports.ServeTLS(tls.NewListener(trunkListener{secure, a}, a.TLS)) })
	return nil
}

// Addr returns the address of the UDP and TCP listeners.
func (a *Agent) Addr() string { return a.udp.String() }

// Close hangs up every call, waits for their handlers, and releases every port.
func (a *Agent) Close() (err error) {
	a.mu.Lock()
	a.shut()
	a.mu.Unlock()
	timeUp := time.AfterFunc(closeTimeout, a.kill)
	a.workers.Wait()
	timeUp.Stop()
	a.kill()
	for _, closeListener := range a.listeners {
		err = errors.Join(err, closeListener())
	}
	a.loops.Wait()
	_ = a.ua.Close() // It fails only for connections that the other end has closed already.
	return err
}

// begin counts a piece of work that Close must wait for, or reports false if the agent is closing.
func (a *Agent) begin() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.open.Err() == nil {
		a.workers.Add(1)
	}
	return a.open.Err() == nil
}

// Calls counts the calls that are ringing or connected.
func (a *Agent) Calls() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.calls)
}

func (a *Agent) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(a.Trunks, func(trunk netip.Prefix) bool { return trunk.Contains(address.Unmap().WithZone("")) })
}

// handle is called by the library for each new request, on a goroutine of its own.
func (a *Agent) handle(req *wire.Request, tx *wire.ServerTx) {
	defer tx.TerminateGracefully()
	if !a.begin() {
		respond(req, tx, wire.StatusServiceUnavailable, "Service Unavailable")
		return
	}
	defer a.workers.Done()
	if req.From() == nil || req.To() == nil || req.CallID() == nil || req.CSeq() == nil {
		respond(req, tx, wire.StatusBadRequest, "Bad Request")
		return
	}
	tag, inDialog := req.To().Params.Get("tag")
	a.mu.Lock()
	c := a.calls[tag]
	a.mu.Unlock()
	switch {
	case c != nil && c.id == req.CallID().Value():
		c.handle(req, tx)
	case inDialog || req.IsCancel() || req.Method == wire.BYE:
		respond(req, tx, wire.StatusCallTransactionDoesNotExists, "Call Does Not Exist")
	case req.IsInvite():
		a.answer(req, tx)
	case req.Method == wire.OPTIONS:
		respond(req, tx, wire.StatusOK, "OK")
	default:
		respond(req, tx, wire.StatusMethodNotAllowed, "Method Not Allowed")
	}
}

// respond sends a response without a body. An ACK never gets one.
func respond(req *wire.Request, tx *wire.ServerTx, status int, reason string, headers ...wire.Header) {
	if req.IsAck() {
		return
	}
	res := wire.NewResponseFromRequest(req, status, reason, nil)
	for _, header := range append(headers, wire.NewHeader("Allow", allowedMethods)) {
		res.AppendHeader(header)
	}
	_ = tx.Respond(res) // The peer repeats its request, or gives up.
}

// header returns the value of the first of these headers that a message has, or "".
func header(message wire.Message, names ...string) string {
	for _, name := range names {
		if found := message.GetHeaders(name); len(found) > 0 {
			return found[0].Value()
		}
	}
	return ""
}
