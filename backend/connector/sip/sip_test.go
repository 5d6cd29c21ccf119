package sip

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	wire "github.com/emiago/sipgo/sip"
	"github.com/pion/rtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

const (
	sdpHead    = "v=0\r\no=- 1 1 IN IP4 10.0.0.9\r\ns=-\r\nc=IN IP4 10.0.0.9\r\nt=0 0\r\n"
	someKey    = "inline:PS1uQCVeeCFCanVmcjkpPywjNWhcYD0mXXtxaVBR"
	roomSystem = sdpHead + "m=audio 5004 RTP/AVP 9 96 8 97 98\r\na=rtpmap:96 OPUS/48000/2\r\na=rtpmap:97 telephone-event/8000\r\na=rtpmap:98 telephone-event/48000\r\n" +
		"m=video 5006 RTP/AVP 99\r\nc=IN IP4 10.0.0.10\r\na=sendonly\r\nm=application 5008 UDP/BFCP *\r\n"
	encrypted = sdpHead + "m=audio 5004 RTP/SAVP 0\r\na=crypto:1 AEAD_AES_256_GCM inline:eA==\r\na=crypto:2 AES_CM_128_HMAC_SHA1_32 " + someKey + "|2^31\r\n"
)

var loopback = netip.MustParseAddr("127.0.0.1")

func testStream(t testing.TB) *stream {
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: loopback.AsSlice()})
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return newStream(conn, loopback, func(a netip.Addr) bool { return a == loopback })
}

func TestAnswers(t *testing.T) {
	for offer, lines := range map[string][]string{
		roomSystem: {"RTP/AVP 96 98\r\n", "a=sendrecv\r\nm=video 0 RTP/AVP 99\r\nm=application 0 UDP/BFCP *\r\n"},
		encrypted:  {"RTP/SAVP 0\r\n", "a=crypto:2 AES_CM_128_HMAC_SHA1_32 inline:"},
		sdpHead + "a=inactive\nm=audio 5004 RTP/AVP 18 8\n":                                            {"RTP/AVP 8\r\n", "a=inactive"},
		sdpHead + "m=audio 5004 RTP/AVP 18\r\n":                                                        nil,
		sdpHead + "m=audio 5004 RTP/SAVP 0\r\n":                                                        nil,
		sdpHead + "m=audio 5004 RTP/AVP 0\r\nc=IN IP4 224.0.0.1\r\n":                                   nil,
		sdpHead + "m=audio 5004 RTP/SAVP 0\r\na=crypto:1 " + defaultSuite + " " + someKey + "|1:4\r\n": nil,
	} {
		answer, err := testStream(t).accept([]byte(offer), true)
		assert.Equal(t, lines == nil, err != nil, offer)
		for _, line := range lines {
			assert.Contains(t, string(answer), line)
		}
		assert.NotContains(t, string(answer), someKey)
	}
}

func TestALaterOfferKeepsTheKeyAndTheEncryption(t *testing.T) {
	s := testStream(t)
	first, _ := s.accept([]byte(encrypted), true)
	second, _ := s.accept([]byte(encrypted), true)
	assert.Equal(t, string(first), string(second))
	_, err := s.accept([]byte(roomSystem), true)
	assert.ErrorIs(t, err, errDowngrade)
}

func packetOf(payloadType uint8, timestamp uint32, payload ...byte) []byte {
	raw, _ := (&rtp.Packet{Header: rtp.Header{Version: 2, PayloadType: payloadType, Timestamp: timestamp}, Payload: payload}).Marshal()
	return raw
}

func TestAudioGoesBackThroughANAT(t *testing.T) {
	s := testStream(t)
	_, err := s.accept([]byte(roomSystem), true)
	require.NoError(t, err)
	from := func(address string) string {
		s.receive(packetOf(96, 1, 1), netip.MustParseAddrPort(address), new(rtp.Packet))
		return s.sendTo.String()
	}
	assert.Equal(t, "10.0.0.9:5004", from("192.0.2.1:7000"), "a stranger is ignored")
	assert.Equal(t, "127.0.0.1:7000", from("127.0.0.1:7000"))
	assert.Equal(t, "127.0.0.1:7000", from("127.0.0.1:7002"), "the first is still sending")
	s.heardAt = time.Now().Add(-relatchAfter)
	assert.Equal(t, "127.0.0.1:7002", from("127.0.0.1:7002"))
}

func TestEachPressCountsOnce(t *testing.T) {
	var r eventReader
	var pressed []byte
	for _, p := range []struct {
		code        byte
		timestamp   uint32
		marker, end bool
	}{
		{1, 100, true, false}, {1, 100, true, false}, {1, 100, false, true}, {1, 100, false, true},
		{1, 200, false, false}, {1, 100, false, true}, {1, 200, false, true}, // The first packet is lost, and an old one is late.
		{1, 200, true, false}, {11, 300, false, true}, {16, 400, true, false},
	} {
		if key := r.read(&rtp.Packet{Header: rtp.Header{Timestamp: p.timestamp, Marker: p.marker}, Payload: []byte{p.code, map[bool]byte{true: 0x80}[p.end], 0, 0}}); key != 0 {
			pressed = append(pressed, key)
		}
	}
	assert.Equal(t, "111#", string(pressed))
	for body, want := range map[string]byte{"Signal=5\r\nDuration=100": '5', "signal = *": '*', "Signal=11": '#', "Signal=16": 0, "Duration=1": 0} {
		assert.Equal(t, want, keyInInfo("application/dtmf-relay", []byte(body)), body)
	}
}

func listenFor(t *testing.T, trunk string, adjust func(*Config), answered func(*Call)) *Agent {
	config := Config{Address: "127.0.0.1:0", Trunks: []netip.Prefix{netip.MustParsePrefix(trunk)}, Ports: PortRange{20000, 20399}, Log: slog.New(slog.DiscardHandler)}
	adjust(&config)
	a, err := Listen(config, answered)
	require.NoError(t, err)
	return a
}

func dialAgent(ctx context.Context, from, to *Agent, transport string) (*Call, error) {
	return from.Dial(ctx, PBX{Host: "127.0.0.1", Port: to.udp.Port, Transport: transport}, Target{User: "100"}, func() {})
}

func TestCloseLeavesNothingBehind(t *testing.T) {
	defer goleak.VerifyNone(t)
	callee := listenFor(t, "127.0.0.1/32", func(*Config) {}, func(c *Call) { <-c.Context().Done() })
	caller := listenFor(t, "127.0.0.1/32", func(*Config) {}, nil)
	var calls []*Call
	for _, transport := range []string{"udp", "tcp"} {
		call, err := dialAgent(t.Context(), caller, callee, transport)
		require.NoError(t, err)
		calls = append(calls, call)
	}
	require.NoError(t, callee.Close())
	for _, call := range calls {
		<-call.Context().Done()
		assert.ErrorIs(t, context.Cause(call.Context()), errHungUp)
	}
	again := listenFor(t, "127.0.0.1/32", func(c *Config) { c.Address = callee.Addr() }, nil)
	require.NoError(t, errors.Join(again.Close(), caller.Close()))
}

func TestOnlyTrunksAreAnswered(t *testing.T) {
	callee := listenFor(t, "127.0.0.2/32", func(*Config) {}, nil)
	defer callee.Close()
	conn, err := net.Dial("tcp", callee.Addr())
	require.NoError(t, err)
	defer conn.Close()
	_, err = conn.Read(make([]byte, 1))
	assert.Error(t, err, "the connection is closed")

	caller := listenFor(t, "127.0.0.1/32", func(*Config) {}, nil)
	defer caller.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err = dialAgent(ctx, caller, callee, "udp")
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	_, err = dialAgent(t.Context(), callee, caller, "udp")
	assert.ErrorContains(t, err, "not within --sip-trunks")
}

func TestThePublicAddressIsAnnounced(t *testing.T) {
	a := listenFor(t, "127.0.0.1/32", func(c *Config) { c.Public = netip.MustParseAddr("127.0.0.9") }, nil)
	defer a.Close()
	over, err := a.flowTo(t.Context(), PBX{Host: "127.0.0.1", Transport: "udp"})
	require.NoError(t, err)
	c, err := a.newCall("id", over)
	require.NoError(t, err)
	defer c.release()
	invite := c.request(wire.INVITE, 0)
	assert.Equal(t, []string{"127.0.0.9", "127.0.0.9"}, []string{invite.Via().Host, invite.Contact().Address.Host})
	assert.Contains(t, string(c.stream.offer(false)), "c=IN IP4 127.0.0.9")
}

func FuzzSDP(f *testing.F) {
	f.Add(roomSystem, packetOf(98, 1, 5, 0x80, 0, 160))
	f.Add(encrypted, packetOf(0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11))
	conn := testStream(f).conn
	f.Fuzz(func(t *testing.T, offer string, datagram []byte) {
		s := newStream(conn, loopback, func(netip.Addr) bool { return true })
		if answer, err := s.accept([]byte(offer), true); err == nil {
			own, err := parseSDP(answer)
			require.NoError(t, err, "we can read our own answer")
			require.Equal(t, s.remote.codec().name, own.audio().codec().name)
			require.Len(t, own.sections, len(s.local.sections))
		}
		s.receive(datagram, netip.AddrPortFrom(loopback, 9), new(rtp.Packet))
	})
}

func FuzzRequest(f *testing.F) {
	f.Add("INVITE sip:%2B86;npdi@h SIP/2.0\r\nx: 1800 ;refresher=uas\r\nRequire: timer, 100rel\r\nContent-Type: multipart/mixed;boundary=b\r\nContent-Length: 52\r\n\r\n" +
		"--b\r\nContent-Type: application/sdp\r\n\r\nv=0\r\n\r\n--b--\r\n\r\n")
	f.Add("INFO tel:+1 SIP/2.0\r\nContent-Type: application/dtmf\r\nContent-Length: 1\r\n\r\n#")
	f.Fuzz(func(t *testing.T, text string) {
		message, err := wire.ParseMessage([]byte(text))
		if req, ok := message.(*wire.Request); ok && err == nil {
			require.GreaterOrEqual(t, timerAskedBy(req).interval, time.Duration(0))
			require.LessOrEqual(t, len(sdpIn(req)), len(req.Body()))
			require.LessOrEqual(t, len(userOf(req.Recipient)), len(text))
			require.NotContains(t, unsupportedIn(req), ",")
			key := keyInInfo(header(req, "Content-Type"), req.Body())
			require.True(t, key == 0 || strings.IndexByte(keys, key) >= 0)
		}
	})
}
