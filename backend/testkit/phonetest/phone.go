// Package phonetest is a scripted SIP telephone on loopback, for tests and benchmarks. It writes its SIP by hand, so that
// it can also do what no good telephone would.
package phonetest

import (
	"crypto/rand"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	wire "github.com/emiago/sipgo/sip"
	"github.com/stretchr/testify/require"

	"meetclub/backend/media/phone"
	"meetclub/backend/testkit/apitest"
)

var audioPort = regexp.MustCompile(`m=audio (\d+)`)

// A Phone makes or takes one call.
type Phone struct {
	Codec phone.Codec
	Deaf  bool // It keeps nothing of what it hears.

	t       apitest.T
	user    string
	server  *net.UDPAddr
	signals *net.UDPConn
	audio
	id, from, to string
	seq          int

	inboxMu sync.Mutex
	inbox   []wire.Message
}

// New returns a phone with that number, for the server at a SIP address.
func New(t apitest.T, server, user string) *Phone {
	address, err := net.ResolveUDPAddr("udp", server)
	require.NoError(t, err)
	p := &Phone{Codec: phone.PCMA, t: t, user: user, server: address, signals: listen(t), id: rand.Text()}
	p.conn, p.from = listen(t), fmt.Sprintf("<sip:%s@127.0.0.1>;tag=%s", user, rand.Text())
	go func() {
		for buffer := make([]byte, 8000); ; {
			size, err := p.signals.Read(buffer)
			if err != nil {
				return
			}
			if message, err := wire.ParseMessage(slices.Clone(buffer[:size])); err == nil {
				if req, ok := message.(*wire.Request); ok && req.Method == wire.BYE {
					p.fallSilent()
				}
				p.inboxMu.Lock()
				p.inbox = append(p.inbox, message)
				p.inboxMu.Unlock()
			}
		}
	}()
	return p
}

func listen(t apitest.T) *net.UDPConn {
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// Port is where the phone takes SIP.
func (p *Phone) Port() int { return p.signals.LocalAddr().(*net.UDPAddr).Port }

// SDP describes the phone's audio, in a direction such as sendrecv.
func (p *Phone) SDP(direction string) string {
	encoding := map[phone.Codec]string{phone.PCMU: "PCMU/8000", phone.PCMA: "PCMA/8000", phone.Opus: "opus/48000/2"}[p.Codec]
	return fmt.Sprintf("v=0\r\no=- 1 1 IN IP4 127.0.0.1\r\ns=-\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\nm=audio %d RTP/AVP %d %d\r\na=rtpmap:%[2]d %[4]s\r\na=rtpmap:%[3]d telephone-event/8000\r\na=%[5]s\r\n",
		p.conn.LocalAddr().(*net.UDPAddr).Port, payloadTypes[p.Codec], eventType, encoding, direction)
}

func (p *Phone) write(message string) {
	_, err := p.signals.WriteToUDP([]byte(message), p.server)
	require.NoError(p.t, err)
}

func (p *Phone) send(method, branch, body string, headers ...string) {
	if body != "" && !slices.ContainsFunc(headers, func(h string) bool { return strings.HasPrefix(h, "Content-Type") }) {
		headers = append(headers, "Content-Type: application/sdp")
	}
	target, _, _ := strings.Cut(strings.TrimPrefix(p.to, "<"), ">")
	p.write(strings.Join(slices.Concat([]string{
		method + " " + target + " SIP/2.0", fmt.Sprintf("Via: SIP/2.0/UDP %s;branch=z9hG4bK%s", p.signals.LocalAddr(), branch), "From: " + p.from, "To: " + p.to,
		"Call-ID: " + p.id, fmt.Sprint("CSeq: ", p.seq, " ", method), p.contact(), fmt.Sprint("Content-Length: ", len(body)),
	}, headers, []string{"", body}), "\r\n"))
}

func (p *Phone) contact() string {
	return fmt.Sprintf("Contact: <sip:%s@%s>", p.user, p.signals.LocalAddr())
}

// take waits for a message, and removes it from the inbox.
func take[M wire.Message](p *Phone, what string, wanted func(M) bool) (found M) {
	p.t.Helper()
	apitest.Until(p.t, what, func() bool {
		p.inboxMu.Lock()
		defer p.inboxMu.Unlock()
		i := slices.IndexFunc(p.inbox, func(m wire.Message) bool { is, ok := m.(M); return ok && wanted(is) })
		if i >= 0 {
			found = p.inbox[i].(M)
			p.inbox = slices.Delete(p.inbox, i, i+1)
		}
		return i >= 0
	})
	return found
}

// Request sends a request and returns its final response. It acknowledges that of an INVITE, with the phone's SDP if
// the INVITE had none.
func (p *Phone) Request(method, body string, headers ...string) *wire.Response {
	p.t.Helper()
	if method == "BYE" {
		p.fallSilent()
	}
	p.seq++
	branch := rand.Text()
	p.send(method, branch, body, headers...)
	res := take(p, "a response to "+method, func(res *wire.Response) bool { return !res.IsProvisional() && int(res.CSeq().SeqNo) == p.seq })
	switch {
	case method != "INVITE":
	case res.IsSuccess():
		p.to = res.To().Value()
		p.connect(res.Body())
		p.send("ACK", rand.Text(), map[bool]string{true: p.SDP("sendrecv")}[body == ""])
	default:
		p.send("ACK", branch, "")
	}
	return res
}

// Invite begins a call to a SIP user at the server.
func (p *Phone) Invite(user, body string, headers ...string) *wire.Response {
	p.t.Helper()
	p.to = fmt.Sprintf("<sip:%s@%s>", user, p.server)
	return p.Request("INVITE", body, headers...)
}

// Call is [Phone.Invite] for an ordinary call, which must be answered.
func (p *Phone) Call(user string) *Phone {
	p.t.Helper()
	require.Equal(p.t, wire.StatusOK, p.Invite(user, p.SDP("sendrecv")).StatusCode)
	return p
}

// HangUp ends the call.
func (p *Phone) HangUp() {
	p.t.Helper()
	require.Equal(p.t, wire.StatusOK, p.Request("BYE", "").StatusCode)
}

// fallSilent stops the RTP of a call that is ending. The server may give its port to the next call, which would take
// this phone for its own caller behind a NAT.
func (p *Phone) fallSilent() { p.Play(nil) }

// Await waits for a request from the server.
func (p *Phone) Await(method string) *wire.Request {
	p.t.Helper()
	return take(p, "a "+method+" comes", func(req *wire.Request) bool { return string(req.Method) == method })
}

// Respond answers a request. A 200 to an INVITE connects the audio.
func (p *Phone) Respond(req *wire.Request, status int, headers ...string) {
	res := wire.NewResponseFromRequest(req, status, "Status "+strconv.Itoa(status), nil)
	if req.IsInvite() && status == wire.StatusOK {
		p.id, p.from, p.to = req.CallID().Value(), res.To().Value(), req.From().Value()
		headers = append(headers, p.contact(), "Content-Type: application/sdp")
		res.SetBody([]byte(p.SDP("sendrecv")))
		p.connect(req.Body())
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		res.AppendHeader(wire.NewHeader(name, value))
	}
	p.write(res.String())
}

func (p *Phone) connect(sdp []byte) {
	port, err := strconv.Atoi(string(audioPort.FindSubmatch(sdp)[1]))
	require.NoError(p.t, err)
	p.start(p.Codec, &net.UDPAddr{IP: p.server.IP, Port: port}, p.Deaf)
}
