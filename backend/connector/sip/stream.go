package sip

import (
	"bytes"
	crand "crypto/rand"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/pion/rtp"
	"github.com/pion/srtp/v3"
)

const (
	// relatchAfter is how long a caller's address must have been silent before another may take its place.
	relatchAfter  = time.Second
	replayWindow  = 64
	maxPacketSize = 1500
	packetsPerSec = 50
)

var errDowngrade = errors.New("an encrypted call cannot become an unencrypted one")

// A Sink takes the audio of a call. Codecs are named PCMU, PCMA and opus.
type Sink struct {
	// Codec is told what [Call.Send] must be given from now on.
	Codec func(name string)
	// Packet gets each packet, which is valid only during the call. One that holds no sound has an empty payload.
	Packet func(codec string, p *rtp.Packet)
}

// A stream is the RTP of one call, and the SDP that describes it.
type stream struct {
	conn   *net.UDPConn
	trusts func(netip.Addr) bool
	keys   chan byte
	id     uint32

	mu      sync.Mutex
	sink    Sink
	local   description
	written []byte // This is the SDP that we last sent.
	version int
	remote  section // It has no formats until the peer's SDP has come.

	sendTo           netip.AddrPort
	latched          bool // sendTo is where the peer's packets come from, which behind a NAT is not what its SDP says.
	heardAt          time.Time
	header           rtp.Header
	encrypt, decrypt *srtp.Context
	events           eventReader
	soundCodec       string // This is the codec of the last sound that came.
	plain, sealed    []byte
}

func newStream(conn *net.UDPConn, own netip.Addr, trusts func(netip.Addr) bool) *stream {
	const typedAhead = 64 // A one-tap link dials all its digits at once.
	audio := section{address: own, port: uint16(conn.LocalAddr().(*net.UDPAddr).Port), protocol: "RTP/AVP", formats: ownFormats}
	return &stream{
		conn: conn, trusts: trusts, keys: make(chan byte, typedAhead), id: rand.Uint32(), local: description{sections: []section{audio}}, heardAt: time.Now(),
		header: rtp.Header{Version: 2, Marker: true, SSRC: rand.Uint32(), SequenceNumber: uint16(rand.N(1 << 15)), Timestamp: rand.Uint32()},
	}
}

func contextOf(c crypto, options ...srtp.ContextOption) *srtp.Context {
	context, _ := srtp.CreateContext(c.key[:keyBytes], c.key[keyBytes:], suites[c.suite], options...) // The lengths are right for both suites.
	return context
}

// secure makes sure that we have a key for a suite. Only a new suite gets a new key.
func (s *stream) secure(tag uint64, suite string) {
	own := &s.local.audio().crypto
	if own.tag = tag; own.suite != suite {
		own.suite = suite
		_, _ = crand.Read(own.key[:]) // It never fails.
		s.encrypt = contextOf(*own)
	}
}

// offer returns our offer. The first one of a call asks for SRTP if encrypted is set, and later ones keep what there is.
func (s *stream) offer(encrypted bool) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.written == nil && encrypted {
		s.local.audio().protocol = "RTP/SAVP"
		s.secure(1, defaultSuite)
	}
	s.local.audio().direction = "sendrecv"
	return s.describe()
}

// describe returns our SDP, whose version changes only if something else does (RFC 3264, section 8).
func (s *stream) describe() []byte {
	if !bytes.Equal(s.local.write(s.id, s.version), s.written) {
		s.version++
		s.written = s.local.write(s.id, s.version)
	}
	return s.written
}

// accept takes the peer's SDP. If that is an offer, it returns our answer. After an error, nothing has changed.
func (s *stream) accept(body []byte, isOffer bool) (answer []byte, err error) {
	theirs, err := parseSDP(body)
	if err != nil {
		return nil, err
	}
	remote := *theirs.audio()
	defer s.announceCodec()
	s.mu.Lock()
	defer s.mu.Unlock()
	own := *s.local.audio()
	switch {
	case own.crypto.suite != "" && remote.crypto.suite == "":
		return nil, errDowngrade
	case isOffer:
		own.protocol, own.formats, own.direction = remote.protocol, answerFormats(remote), answerTo[remote.direction]
		s.local = theirs
		if *s.local.audio() = own; remote.crypto.suite != "" {
			s.secure(remote.crypto.tag, remote.crypto.suite)
		}
		answer = s.describe()
	case own.crypto.suite != remote.crypto.suite:
		return nil, errNoAudio
	}
	if remote.crypto.key != s.remote.crypto.key || remote.crypto.suite != s.remote.crypto.suite {
		s.decrypt = contextOf(remote.crypto, srtp.SRTPReplayProtection(replayWindow))
	}
	if remote.address != s.remote.address || remote.port != s.remote.port {
		s.sendTo, s.latched = netip.AddrPortFrom(remote.address, remote.port), false
	}
	if remote.direction != s.remote.direction {
		s.heardAt = time.Now()
	}
	s.remote = remote
	return answer, nil
}

func (s *stream) attach(sink Sink) {
	s.mu.Lock()
	s.sink = sink
	s.mu.Unlock()
	s.announceCodec()
}

func (s *stream) announceCodec() {
	s.mu.Lock()
	tell, remote := s.sink.Codec, s.remote
	s.mu.Unlock()
	if tell != nil && remote.formats != nil {
		tell(remote.codec().name)
	}
}

// onHold reports whether the peer has stopped listening. What it sends then is music, which nobody is to hear.
func (s *stream) onHold() bool {
	return s.remote.direction == "sendonly" || s.remote.direction == "inactive" || s.remote.address.IsUnspecified()
}

// silence returns how long nothing has come, and whether the call is on hold.
func (s *stream) silence() (lasted time.Duration, held bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Since(s.heardAt), s.onHold()
}

func (s *stream) send(codec string, payload []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.remote.formats == nil {
		return
	}
	f := s.remote.codec()
	if s.header.Timestamp += uint32(f.rate / packetsPerSec); f.name != codec || len(payload) == 0 || s.onHold() {
		s.header.Marker = true
		return
	}
	s.header.PayloadType = f.number
	s.header.SequenceNumber++
	packet := rtp.Packet{Header: s.header, Payload: payload}
	s.header.Marker, s.plain = false, slices.Grow(s.plain[:0], packet.MarshalSize())[:packet.MarshalSize()]
	_, err := packet.MarshalTo(s.plain)
	out := s.plain
	if s.encrypt != nil && err == nil {
		s.sealed, err = s.encrypt.EncryptRTP(s.sealed[:0], s.plain, nil)
		out = s.sealed
	}
	if err == nil {
		_, _ = s.conn.WriteToUDPAddrPort(out, s.sendTo) // A failed write is a lost packet.
	}
}

// read runs until the port is closed.
func (s *stream) read() {
	var packet rtp.Packet
	for buffer := make([]byte, maxPacketSize); ; {
		size, from, err := s.conn.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			continue
		}
		if deliver, codec := s.receive(buffer[:size], netip.AddrPortFrom(from.Addr().Unmap(), from.Port()), &packet); deliver != nil {
			deliver(codec, &packet)
		}
	}
}

// receive reads a datagram into p. If p is for the sink, it returns the sink's function and the codec.
func (s *stream) receive(raw []byte, from netip.AddrPort, p *rtp.Packet) (deliver func(string, *rtp.Packet), codec string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.latched && from != s.sendTo && time.Since(s.heardAt) < relatchAfter
	if s.remote.formats == nil || taken || from.Addr() != s.remote.address && !s.trusts(from.Addr()) || !s.open(raw, p) {
		return nil, ""
	}
	s.sendTo, s.latched, s.heardAt = from, true, time.Now()
	f := s.formatOf(p.PayloadType)
	if f.name == events {
		s.press(s.events.read(p))
	}
	if f.name == "" || !f.isSound() || s.onHold() {
		p.Payload = nil
	} else {
		s.soundCodec = f.name
	}
	if s.soundCodec == "" {
		return nil, ""
	}
	return s.sink.Packet, s.soundCodec
}

// open decrypts and parses a datagram, and reports whether it is RTP.
func (s *stream) open(raw []byte, p *rtp.Packet) bool {
	if len(raw) < 2 || raw[0]>>6 != 2 || raw[1] >= 192 && raw[1] <= 223 { // Those types are RTCP (RFC 5761, section 4).
		return false
	}
	var err error
	if s.decrypt != nil {
		raw, err = s.decrypt.DecryptRTP(raw, raw, nil)
	}
	return err == nil && p.Unmarshal(raw) == nil
}

// formatOf looks in our own SDP first, since that is what the peer should go by.
func (s *stream) formatOf(number uint8) format {
	for _, formats := range [][]format{s.local.audio().formats, s.remote.formats} {
		if i := slices.IndexFunc(formats, func(f format) bool { return f.number == number }); i >= 0 {
			return formats[i]
		}
	}
	return format{}
}

func (s *stream) press(key byte) {
	if key != 0 {
		select {
		case s.keys <- key:
		default:
		}
	}
}
