package sip

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	wire "github.com/emiago/sipgo/sip"
)

// ErrNoLine means that every RTP port is taken.
var ErrNoLine = errors.New("every RTP port is in use")

// A PortRange holds the UDP ports for RTP. Each call takes an even one.
type PortRange struct{ First, Last uint16 }

// ParsePorts reads a range such as 20000-20399.
func ParsePorts(text string) (PortRange, error) {
	from, to, _ := strings.Cut(text, "-")
	first, firstErr := strconv.ParseUint(from, 10, 16)
	last, lastErr := strconv.ParseUint(to, 10, 16)
	if first += first % 2; firstErr != nil || lastErr != nil || first == 0 || last < first {
		return PortRange{}, fmt.Errorf("%q is not a range of ports such as 20000-20399", text)
	}
	return PortRange{uint16(first), uint16(last)}, nil
}

// openPort starts at a random port, so that a call does not get the last packets of the one before it.
func (a *Agent) openPort() (*net.UDPConn, error) {
	count := int(a.Ports.Last-a.Ports.First)/2 + 1
	for i, start := 0, rand.IntN(count); i < count; i++ {
		if conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: a.udp.IP, Port: int(a.Ports.First) + (start+i)%count*2}); err == nil {
			return conn, nil
		}
	}
	return nil, ErrNoLine
}

// listenTwice opens one port for both TCP and UDP. Given the port 0, it looks for one that is free for both.
func listenTwice(address string) (streams net.Listener, packets net.PacketConn, err error) {
	const tries = 5
	for range tries {
		if streams, err = net.Listen("tcp", address); err != nil {
			break
		}
		if packets, err = net.ListenPacket("udp", streams.Addr().String()); err == nil {
			break
		}
		_ = streams.Close() // The first error is the one to report.
	}
	return streams, packets, err
}

func (a *Agent) admits(from net.Addr) bool {
	trusted := a.trusts(addressOf(from.String()))
	if !trusted {
		a.Log.Debug("SIP from outside --sip-trunks was ignored", "from", from)
	}
	return trusted
}

// addressOf returns the IP address in a host and port, or the zero address.
func addressOf(hostPort string) netip.Addr {
	parsed, _ := netip.ParseAddrPort(hostPort)
	return parsed.Addr().Unmap()
}

// trunkPackets drops the datagrams of strangers before anything parses them.
type trunkPackets struct {
	net.PacketConn
	agent   *Agent
	reading chan struct{} // It is closed at the first read.
	once    sync.Once
}

func (p *trunkPackets) ReadFrom(buffer []byte) (int, net.Addr, error) {
	p.once.Do(func() { close(p.reading) })
	for {
		// The library stops for good at any error, such as the one that Windows reports after an ICMP message.
		if size, from, err := p.PacketConn.ReadFrom(buffer); errors.Is(err, net.ErrClosed) || err == nil && p.agent.admits(from) {
			return size, from, err
		}
	}
}

// trunkListener closes the connections of strangers.
type trunkListener struct {
	net.Listener
	agent *Agent
}

func (l trunkListener) Accept() (net.Conn, error) {
	for {
		switch conn, err := l.Listener.Accept(); {
		case errors.Is(err, net.ErrClosed):
			return nil, err
		case err != nil: // The process may be out of files for a moment.
			time.Sleep(100 * time.Millisecond)
		case l.agent.admits(conn.RemoteAddr()):
			return conn, nil
		default:
			_ = conn.Close()
		}
	}
}

// ownAddress returns the address at which a peer reaches us.
func (a *Agent) ownAddress(peer netip.Addr) netip.Addr {
	own := a.udp.AddrPort().Addr().Unmap()
	if a.Public.IsValid() {
		return a.Public
	} else if !own.IsUnspecified() {
		return own
	}
	// Connecting a UDP socket only looks up the route, and sends nothing.
	probe, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(netip.AddrPortFrom(peer, uint16(a.udp.Port))))
	if err != nil {
		return own
	}
	defer probe.Close()
	return addressOf(probe.LocalAddr().String())
}

// A flow is the way to a peer, and how we are known on it.
type flow struct {
	transport string // It is UDP, TCP or TLS.
	peer      string // This is a host and a port.
	own       netip.Addr
}

func (a *Agent) contact(over flow, user string) *wire.ContactHeader {
	uri := wire.Uri{Scheme: "sip", User: user, Host: hostOf(over.own), Port: a.udp.Port}
	if over.transport == "TLS" && a.tlsPort != 0 {
		uri.Port = a.tlsPort
	}
	if over.transport != "UDP" {
		uri.UriParams.Add("transport", strings.ToLower(over.transport))
	}
	return &wire.ContactHeader{Address: uri}
}

func hostOf(address netip.Addr) string {
	if address.Is6() {
		return "[" + address.WithZone("").String() + "]"
	}
	return address.String()
}

// newRequest returns a request that will leave by a flow.
func (a *Agent) newRequest(over flow, method wire.RequestMethod, to wire.Uri, headers ...wire.Header) *wire.Request {
	req, own := wire.NewRequest(method, to), a.contact(over, "").Address
	via := &wire.ViaHeader{ProtocolName: "SIP", ProtocolVersion: "2.0", Transport: over.transport, Host: own.Host, Port: own.Port}
	via.Params.Add("branch", wire.GenerateBranch())
	via.Params.Add("rport", "") // RFC 3581 has the response come back through a NAT.
	for _, h := range append([]wire.Header{via, new(wire.MaxForwardsHeader(70))}, headers...) {
		req.AppendHeader(h)
	}
	req.SetBody(nil)
	req.SetTransport(over.transport)
	req.SetDestination(over.peer)
	if over.transport == "UDP" {
		req.Laddr = wire.Addr{IP: a.udp.IP, Port: a.udp.Port}
	}
	return req
}
