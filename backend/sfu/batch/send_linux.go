package batch

import (
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// message is struct mmsghdr. x/net's WriteBatch is not used because it holds
// the socket's write lock, which would let one core send at a time.
type message struct {
	header unix.Msghdr
	_      uint32 // how much was sent
}

// An envelope is everything that a message points to, but for the packets.
type envelope struct {
	data    unix.Iovec
	control unix.Cmsghdr
	size    uint16 // the control's value, so it must follow it
	_       [6]byte
	four    unix.RawSockaddrInet4
	six     unix.RawSockaddrInet6
}

type scratch struct {
	messages  [queueRuns]message
	envelopes [queueRuns]envelope
}

// sendFast sends a queue with sendmmsg(2), and lets the kernel cut each run into its packets (UDP GSO).
func sendFast(p *Port, q *queue) {
	for i, r := range q.runs {
		q.scratch.messages[i].header = q.scratch.envelopes[i].address(r)
	}
	for sent := 0; sent < len(q.runs); {
		n, errno := p.sendMessages(q.scratch.messages[sent:len(q.runs)])
		if r := q.runs[sent]; errno != 0 {
			if len(r.data) > r.size && (errno == unix.EIO || errno == unix.EINVAL || errno == unix.EMSGSIZE) {
				p.noGSO.Store(true)
				p.sendSingly(r)
			}
			n = 1 // only the first failed, and the others are for other people
		}
		sent += n
	}
}

func (p *Port) sendMessages(messages []message) (sent int, errno unix.Errno) {
	try := func(fd uintptr) bool {
		var n uintptr
		for errno = unix.EINTR; errno == unix.EINTR; {
			n, _, errno = unix.Syscall6(unix.SYS_SENDMMSG, fd, uintptr(unsafe.Pointer(&messages[0])), uintptr(len(messages)), 0, 0, 0)
		}
		sent = int(n)
		return errno != unix.EAGAIN
	}
	err := p.raw.Control(func(fd uintptr) { try(fd) })
	if err == nil && errno == unix.EAGAIN {
		err = p.raw.Write(try) // waits for room in the socket's buffer
	}
	if err != nil {
		return len(messages), 0 // the port has closed
	}
	return sent, errno
}

func (e *envelope) address(r run) (header unix.Msghdr) {
	e.data.Base = &r.data[0]
	e.data.SetLen(len(r.data))
	header.Iov, header.Iovlen = &e.data, 1
	header.Name, header.Namelen = e.name(r.to)
	if len(r.data) > r.size {
		e.control, e.size = unix.Cmsghdr{Level: unix.SOL_UDP, Type: unix.UDP_SEGMENT}, uint16(r.size)
		e.control.SetLen(unix.CmsgLen(2))
		header.Control = (*byte)(unsafe.Pointer(&e.control))
		header.SetControllen(unix.CmsgSpace(2))
	}
	return header
}

func (e *envelope) name(to netip.AddrPort) (*byte, uint32) {
	port := binary.NativeEndian.Uint16([]byte{byte(to.Port() >> 8), byte(to.Port())})
	if to.Addr().Is4() {
		e.four = unix.RawSockaddrInet4{Family: unix.AF_INET, Port: port, Addr: to.Addr().As4()}
		return (*byte)(unsafe.Pointer(&e.four)), unix.SizeofSockaddrInet4
	}
	e.six = unix.RawSockaddrInet6{Family: unix.AF_INET6, Port: port, Addr: to.Addr().As16()}
	return (*byte)(unsafe.Pointer(&e.six)), unix.SizeofSockaddrInet6
}
