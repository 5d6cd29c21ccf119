// Package batch is a UDP socket that sends many RTP packets in one system call.
// Forwarding spends most of its time in the kernel, and most of that per call.
package batch

import (
	"net"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
)

const (
	// A queue is sent when it is this full, whoever has yet to flush.
	queueBytes = 256 << 10
	queueRuns  = 128
	// The kernel cuts one run into at most 64 packets, and takes at most a datagram's worth.
	runPackets = 64
	runBytes   = 60_000
)

// A run is packets in a row for one address. All have one size, except that the last may be shorter.
type run struct {
	to   netip.AddrPort
	size int
	data []byte
}

func (r *run) takes(to netip.AddrPort, size int) bool {
	return r.to == to && size <= r.size && len(r.data)%r.size == 0 && len(r.data) < runPackets*r.size && len(r.data)+size <= runBytes
}

// A queue serves a share of the addresses, so that each keeps its order and no lock serves all.
type queue struct {
	waiting atomic.Bool

	mu      sync.Mutex
	buffer  []byte
	runs    []run
	scratch scratch
}

// Port is a [net.PacketConn] on which RTP waits for [Port.Flush]. Everything else leaves at once.
type Port struct {
	*net.UDPConn
	Packets, Bytes atomic.Uint64 // of the RTP that has been sent

	raw    syscall.RawConn
	queues []queue
	noGSO  atomic.Bool // the kernel, or the network card, has refused to cut runs
	send   func(*Port, *queue)
}

// Wrap takes a socket over.
func Wrap(conn *net.UDPConn) (*Port, error) {
	raw, err := conn.SyscallConn()
	return &Port{UDPConn: conn, raw: raw, queues: make([]queue, runtime.GOMAXPROCS(0)), send: sendFast}, err
}

// isRTP tells it from STUN, DTLS and RTCP on the same port (RFC 7983, RFC 5761).
func isRTP(b []byte) bool { return len(b) > 1 && b[0]>>6 == 2 && (b[1] < 192 || b[1] > 223) }

// ReadFromAddrPort is half of what lets pion avoid an allocation for each packet.
func (p *Port) ReadFromAddrPort(b []byte) (int, netip.AddrPort, error) {
	return p.ReadFromUDPAddrPort(b)
}

// WriteTo implements [net.PacketConn].
func (p *Port) WriteTo(b []byte, to net.Addr) (int, error) {
	if address, ok := to.(*net.UDPAddr); ok {
		return p.WriteToAddrPort(b, address.AddrPort())
	}
	return p.UDPConn.WriteTo(b, to)
}

// WriteToAddrPort is the other half. A queued packet that cannot be sent is simply lost.
func (p *Port) WriteToAddrPort(b []byte, to netip.AddrPort) (int, error) {
	to = netip.AddrPortFrom(to.Addr().Unmap(), to.Port())
	if !isRTP(b) || to.Addr().Zone() != "" {
		return p.WriteToUDPAddrPort(b, to)
	}
	q := &p.queues[(int(to.Port())+int(to.Addr().As16()[15]))%len(p.queues)]
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.buffer == nil {
		q.buffer = make([]byte, 0, queueBytes)
	}
	if len(q.buffer)+len(b) > cap(q.buffer) || len(q.runs) == queueRuns {
		p.drain(q)
	}
	start := len(q.buffer)
	q.buffer = append(q.buffer, b...)
	if n := len(q.runs); n > 0 && !p.noGSO.Load() && q.runs[n-1].takes(to, len(b)) {
		last := &q.runs[n-1]
		last.data = last.data[:len(last.data)+len(b)]
	} else {
		q.runs = append(q.runs, run{to, len(b), q.buffer[start:]})
	}
	q.waiting.Store(true)
	return len(b), nil
}

// Flush sends what waits.
func (p *Port) Flush() {
	for i := range p.queues {
		if q := &p.queues[i]; q.waiting.Load() {
			q.mu.Lock()
			p.drain(q)
			q.mu.Unlock()
		}
	}
}

func (p *Port) drain(q *queue) {
	q.waiting.Store(false)
	p.send(p, q)
	packets := 0
	for _, r := range q.runs {
		packets += (len(r.data) + r.size - 1) / r.size
	}
	p.Packets.Add(uint64(packets))
	p.Bytes.Add(uint64(len(q.buffer)))
	q.buffer, q.runs = q.buffer[:0], q.runs[:0]
}

// sendPlainly makes one call for each packet, and works everywhere.
func sendPlainly(p *Port, q *queue) {
	for _, r := range q.runs {
		p.sendSingly(r)
	}
}

func (p *Port) sendSingly(r run) {
	for packet := range slices.Chunk(r.data, r.size) {
		_, _ = p.WriteToUDPAddrPort(packet, r.to)
	}
}
