//go:build peers

package api_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/phonetest"
	"meetclub/backend/workflow/live/room"
)

func TestTelephonesOnLiveKit(t *testing.T) {
	t.Parallel()
	onLiveKit := apitest.OnLiveKit(apitest.StartLiveKit(t).URL)
	t.Run("call me", func(t *testing.T) { testCallMe(t, onLiveKit) })
	startExchange(t, onLiveKit).cases(map[string]func(exchange){"everyone hears the others": callersHearTheOthers})
}

func TestBaresip(t *testing.T) {
	t.Parallel()
	secure := apitest.FreeAddress(t).String()
	x := startExchange(t, func(c *server.Config) { c.SIP.TLSAddress = secure })
	converses := func(x exchange, m hostedMeeting, baresip *phonetest.Baresip) {
		seat := m.seat(isCaller)
		bob := x.phone().Call(m.number).Hum(bobTone)
		bob.HearsOnly(annTone, bobTone)
		baresip.HearsOnly(bobTone, annTone)
		baresip.Type("*9")
		m.seat(func(s room.Seat) bool { return s.ID == seat.ID && s.Hand > 0 })
		baresip.Type("/hold\n")
		bob.HearsOnly(0, annTone)
		baresip.Type("/resume\n")
		bob.HearsOnly(annTone, bobTone)
		baresip.Type("/hangup\n")
		assert.Equal(x.t, seat.ID, apitest.Next[room.SeatLeft](m.Person).ID)
	}
	callsIn := func(account, at string) func(exchange) {
		return func(x exchange) {
			m, baresip := x.host(fields{}), phonetest.StartBaresip(x.t, account, annTone)
			baresip.Type("/dial sip:" + m.number + "@" + at + "\n")
			converses(x, m, baresip)
		}
	}
	x.cases(map[string]func(exchange){
		"UDP and PCMA":       callsIn("<sip:1001@127.0.0.1>;audio_codecs=PCMA", x.address),
		"TCP and PCMU":       callsIn("<sip:1002@127.0.0.1;transport=tcp>;audio_codecs=PCMU", x.address+";transport=tcp"),
		"TLS, SRTP and Opus": callsIn("<sip:1003@127.0.0.1;transport=tls>;audio_codecs=opus/48000/2;mediaenc=srtp-mand", secure+";transport=tls"),
		"called over TLS": func(x exchange) {
			m, baresip := x.host(fields{}), phonetest.StartBaresip(x.t, "<sip:room@127.0.0.1;transport=tls>;mediaenc=srtp-mand;answermode=auto", annTone)
			x.allowCalls(fields{"prefixes": "@example.com", "minutes": 10})
			call := func(root string) string {
				x.Owner.Call("PUT /telephone", pbxAt(baresip.Port+1, fields{"transport": "tls", "rootCertificate": root})).OK()
				return m.dial(fields{"to": "room@example.com"}).Text("id")
			}
			m.callBecomes(call(apitest.NewTLS(x.t).Root), "failed")
			m.callBecomes(call(baresip.TLS.Root), "connected")
			converses(x, m, baresip)
		},
	})
}

// A script is a scenario for SIPp.
type script struct {
	strings.Builder
	seq         int
	established bool
}

func sippSDP(formats, direction string) string {
	return "v=0\no=- 1 1 IN IP4 [local_ip]\ns=-\nc=IN IP4 [media_ip]\nt=0 0\nm=audio [media_port] RTP/AVP " + formats + "\na=" + direction
}

func (s *script) send(method, branch, body string, headers ...string) *script {
	target, tag := "sip:[service]@[remote_ip]:[remote_port]", ""
	if strings.HasPrefix(body, "v=0") {
		headers = append(headers, "Content-Type: application/sdp")
	}
	if s.established {
		target, headers = "[next_url]", append(headers, "[routes]")
	}
	if s.established || method == "ACK" {
		tag = "[peer_tag_param]"
	}
	fmt.Fprintf(s, "<send><![CDATA[\n%s %s SIP/2.0\nVia: SIP/2.0/[transport] [local_ip]:[local_port];branch=%s\nFrom: <sip:13800138000@[local_ip]>;tag=[pid]\n"+
		"To: <sip:[service]@[remote_ip]>%s\nCall-ID: [call_id]\nCSeq: %d %[1]s\nMax-Forwards: 70\nContact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>\n%[6]s\n\n%s\n]]></send>\n",
		method, target, branch, tag, s.seq, strings.Join(append(headers, "Content-Length: [len]"), "\n"), body)
	return s
}

// ask sends a request, and expects a status.
func (s *script) ask(method string, status int, body string, headers ...string) *script {
	s.seq++
	s.send(method, "[branch]", body, headers...)
	fmt.Fprintf(s, `<recv response="100" optional="true"/><recv response="%d" rrs="%t"/>`, status, !s.established)
	s.established = s.established || status == 200
	return s
}

func (s *script) invite(body string) *script {
	return s.ask("INVITE", 200, body).send("ACK", "[branch]", "")
}

func (s *script) press(keys string) *script {
	for _, key := range keys {
		s.ask("INFO", 200, "Signal="+string(key), "Content-Type: application/dtmf-relay")
	}
	return s
}

func (s *script) answer(method, status string) *script {
	fmt.Fprintf(s, "<recv request=%q/><send><![CDATA[\nSIP/2.0 %s\n[last_Via:]\n[last_From:]\n[last_To:]\n[last_Call-ID:]\n[last_CSeq:]\nContent-Length: 0\n\n]]></send>\n", method, status)
	return s
}

// run starts SIPp. The function that it returns waits for the scenario to pass.
func (s *script) run(t *testing.T, flags ...string) (passed func()) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "call.xml"), []byte(`<?xml version="1.0"?><scenario name="call">`+s.String()+"</scenario>"), 0o600))
	port := func() string { return strconv.Itoa(apitest.FreeAddress(t).Port) }
	cmd := apitest.Command(t, "sipp", append([]string{
		"-sf", "call.xml", "-m", "1", "-i", "127.0.0.1", "-mi", "127.0.0.1", "-ci", "127.0.0.1", "-bind_local", "-p", port(), "-mp", port(), "-nostdin", "-timeout", "60s", "-timeout_error",
	}, flags...)...)
	cmd.Dir, cmd.Stdout = folder, nil
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	return func() {
		t.Helper()
		require.NoError(t, cmd.Wait())
	}
}

func TestSIPp(t *testing.T) {
	t.Parallel()
	offer := sippSDP("8", "sendrecv")
	drives := func(transport string, s *script) func(exchange) {
		return func(x exchange) {
			m := x.host(fields{})
			passed := s.run(x.t, x.address, "-s", m.number, "-t", transport)
			assert.Equal(x.t, m.seat(isCaller).ID, apitest.Next[room.SeatLeft](m.Person).ID)
			passed()
		}
	}
	startExchange(t).cases(map[string]func(exchange){
		"the menu": func(x exchange) {
			m := x.host(fields{"passcode": "4711"})
			passed := new(script).invite(offer).press("123#"+m.number+"#0000#4711#*9").answer("BYE", "200 OK").run(x.t, x.address, "-s", "menu")
			m.Send(room.Remove{Seat: m.seat(func(s room.Seat) bool { return s.Hand > 0 }).ID})
			passed()
		},
		"no common codec": func(x exchange) {
			new(script).ask("INVITE", 488, sippSDP("18", "sendrecv")).send("ACK", "[branch-3]", "").run(x.t, x.address)()
		},
		"a late offer, hold and a refresh that stops": drives("t1", new(script).ask("INVITE", 200, "").send("ACK", "[branch]", offer).
			invite(sippSDP("8", "sendonly")).invite(sippSDP("0", "sendrecv")).ask("UPDATE", 200, "", "Supported: timer", "Session-Expires: 3").answer("BYE", "200 OK")),
	})
	startExchange(t, func(c *server.Config) { c.SIP.Quiet = time.Second }).cases(map[string]func(exchange){
		"a telephone that has forgotten the call": drives("u1", new(script).invite(offer).answer("OPTIONS", "481 Call Does Not Exist").answer("BYE", "481 Call Does Not Exist")),
	})
}

// kamailioConfig is a PBX at which 700 has a password. It passes any other number on to one telephone.
const kamailioConfig = `#!KAMAILIO
log_stderror=yes
children=1
tcp_children=1
auto_aliases=no
listen=udp:%[1]s
listen=tcp:%[1]s
loadmodule "tm.so"
loadmodule "sl.so"
loadmodule "rr.so"
loadmodule "pv.so"
loadmodule "textops.so"
loadmodule "siputils.so"
loadmodule "usrloc.so"
loadmodule "registrar.so"
loadmodule "auth.so"
request_route {
	if (has_totag()) {
		if (loose_route() || t_check_trans()) t_relay();
		exit;
	}
	if ($fU == "700" && !pv_auth_check("pbx", "pbx-secret", "0", "0")) {
		auth_challenge("pbx", "1");
		exit;
	}
	if (is_method("REGISTER")) {
		save("location");
		exit;
	}
	record_route();
	if ($rU != "700") {
		$ru = "sip:room@127.0.0.1:%[2]d";
	} else if (!lookup("location")) {
		sl_send_reply("404", "Not Found");
		exit;
	}
	t_relay();
}
`

func TestKamailioIsThePBX(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"udp", "tcp"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			x, pbx, folder := startExchange(t), apitest.FreeAddress(t), t.TempDir()
			baresip := phonetest.StartBaresip(t, "<sip:room@127.0.0.1>;audio_codecs=PCMA;answermode=auto", annTone)
			config := filepath.Join(folder, "kamailio.cfg")
			require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, kamailioConfig, pbx, baresip.Port), 0o600))
			cmd := apitest.Command(t, "kamailio", "-f", config, "-DD", "-Y", folder, "-w", folder, "-m", "16", "-M", "8")
			cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			apitest.Serve(t, pbx, cmd)
			t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }) // It has forked its workers.

			register := func(password, want string) {
				x.Owner.Call("PUT /telephone", pbxAt(pbx.Port, fields{"transport": transport, "username": "700", "password": password, "register": true})).OK()
				apitest.Until(t, "the registration is "+want, func() bool { return x.Owner.Call("GET /telephone").Text("registration") == want })
			}
			register("wrong", "failed")
			register("pbx-secret", "registered")

			m := x.host(fields{})
			x.hum(m.Media(), hostTone)
			passed := new(script).invite(sippSDP("8", "sendrecv")).press(m.number+"#").answer("BYE", "200 OK").run(t, pbx.String(), "-s", "700")
			m.Send(room.Remove{Seat: m.seat(isCaller).ID})
			passed()

			x.allowCalls(fields{"prefixes": "8xxx", "minutes": 10})
			id := m.dial(fields{"to": "8001"}).Text("id")
			m.callBecomes(id, "answered")
			baresip.HearsOnly(0, hostTone)
			baresip.Type("1")
			baresip.HearsOnly(hostTone, annTone)
			baresip.Type("/hangup\n")
			m.callBecomes(id, "ended")

			x.Owner.Call("PUT /telephone", pbxAt(pbx.Port, nil)).OK()
			new(script).ask("INVITE", 404, "").send("ACK", "[branch-3]", "").run(t, pbx.String(), "-s", "700")()
		})
	}
}
