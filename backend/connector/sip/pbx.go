package sip

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	wire "github.com/emiago/sipgo/sip"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/tlsconfig"
)

const (
	// registrationTime is what we ask for. Renewing at half of it also keeps most NATs' mappings open.
	registrationTime = 120 * time.Second
	maxRegistration  = time.Hour
	// retryInterval is the wait after a registration has failed.
	retryInterval = 30 * time.Second
)

var (
	errHost = fault.Define(fault.Invalid, "bad_host", "请填写主机名或 IP 地址，不含端口", "Give a host name or an IP address, without a port")
	errUser = fault.Define(fault.Invalid, "bad_sip_user", "只能包含字母、数字和 + . _ -", "Use only letters, digits and + . _ -")

	hostShape = regexp.MustCompile(`^[a-zA-Z0-9._-]*$`)
	userShape = regexp.MustCompile(`^[a-zA-Z0-9+._-]*$`)
)

// PBX is the exchange or the trunk through which calls go out. The API exposes it, so its name is unique.
type PBX struct {
	Host            string `json:"host" maxLength:"253" doc:"It must be within --sip-trunks. Empty for none."`
	Port            int    `json:"port" minimum:"1" maximum:"65535"`
	Transport       string `json:"transport" enum:"udp,tcp,tls" doc:"With tls, calls out also use SRTP."`
	RootCertificate string `json:"rootCertificate" maxLength:"20000" doc:"PEM. Empty trusts the system's roots."`
	Domain          string `json:"domain" maxLength:"253" doc:"Of its SIP addresses. Empty is the host."`
	Username        string `json:"username" maxLength:"64" doc:"Our extension."`
	AuthName        string `json:"authName" maxLength:"128" doc:"Empty is the user name."`
	Password        string `json:"password" maxLength:"256"`
	Register        bool   `json:"register" doc:"Register as that extension."`
	CallerID        string `json:"callerId" maxLength:"64" doc:"The number that calls out come from. Empty is the user name."`
}

// On reports whether a PBX has been set.
func (p *PBX) On() bool { return p.Host != "" }

func (p *PBX) domain() string { return cmp.Or(p.Domain, p.Host) }

// Secrets returns the password, and where it is used.
func (p *PBX) Secrets() (map[string]*string, string) {
	return map[string]*string{"password": &p.Password}, fmt.Sprint(p.Host, " ", p.Port, " ", p.Transport, " ", p.RootCertificate)
}

// Normalize cleans up what an administrator entered, and names the first invalid field.
func (p *PBX) Normalize() error {
	for _, field := range []*string{&p.Host, &p.Domain, &p.Username, &p.AuthName, &p.CallerID} {
		*field = normalize.Code(*field)
	}
	p.RootCertificate = strings.TrimSpace(p.RootCertificate)
	switch {
	case !hostShape.MatchString(p.Host):
		return fault.InField("host", errHost)
	case !hostShape.MatchString(p.Domain):
		return fault.InField("domain", errHost)
	case !userShape.MatchString(p.Username):
		return fault.InField("username", errUser)
	case !userShape.MatchString(strings.ReplaceAll(p.AuthName, "@", "")):
		return fault.InField("authName", errUser)
	case !userShape.MatchString(p.CallerID):
		return fault.InField("callerId", errUser)
	case p.Register && p.On() && p.Username == "":
		return fault.InField("username", fault.ErrRequired)
	}
	_, err := tlsconfig.Client(p.Host, p.RootCertificate)
	return err
}

// flowTo looks a PBX up.
func (a *Agent) flowTo(ctx context.Context, pbx PBX) (flow, error) {
	if !pbx.On() {
		return flow{}, ErrNoPBX
	}
	found, err := net.DefaultResolver.LookupNetIP(ctx, "ip", pbx.Host)
	if err != nil {
		return flow{}, err
	}
	i := slices.IndexFunc(found, a.trusts)
	if i < 0 {
		return flow{}, fmt.Errorf("%s is not within --sip-trunks", pbx.Host)
	}
	address := found[i].Unmap()
	over := flow{strings.ToUpper(pbx.Transport), netip.AddrPortFrom(address, uint16(pbx.Port)).String(), a.ownAddress(address)}
	config, err := tlsconfig.Client(pbx.Host, pbx.RootCertificate)
	a.pbxTLS.Store(config)
	return over, err
}

// verifyPBX checks the certificate of a TLS connection that we have opened. The PBX is the only peer that we can verify.
func (a *Agent) verifyPBX(state tls.ConnectionState) error {
	config := a.pbxTLS.Load()
	if config == nil {
		return ErrNoPBX
	}
	options := x509.VerifyOptions{DNSName: config.ServerName, Roots: config.RootCAs, Intermediates: x509.NewCertPool()}
	for _, intermediate := range state.PeerCertificates[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	_, err := state.PeerCertificates[0].Verify(options)
	return err
}

// Register keeps us registered with a PBX, and reports the outcome of each attempt. The function that it returns ends
// the registration, and no report follows it.
func (a *Agent) Register(pbx PBX, report func(error)) (stop func()) {
	if !a.begin() {
		return func() {}
	}
	ctx, cancel := context.WithCancel(a.open)
	done := make(chan struct{})
	go func() {
		defer a.workers.Done()
		defer close(done)
		(&registration{agent: a, pbx: pbx, id: rand.Text(), wanted: registrationTime}).run(ctx, report)
	}()
	return func() {
		cancel()
		<-done
	}
}

type registration struct {
	agent  *Agent
	pbx    PBX
	id     string
	seq    uint32
	wanted time.Duration
}

func (r *registration) run(ctx context.Context, report func(error)) {
	registered := false
	for ctx.Err() == nil {
		granted, err := r.ask(ctx, r.wanted)
		if ctx.Err() != nil {
			break
		}
		report(err)
		wait := retryInterval
		if registered = err == nil; registered {
			wait = max(time.Second, granted/2)
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	if registered {
		ctx, cancel := context.WithTimeout(r.agent.alive, closeTimeout)
		defer cancel()
		_, _ = r.ask(ctx, 0) // Otherwise it expires by itself.
	}
}

// ask registers for a time, or with 0 ends the registration. It returns the time that was granted.
func (r *registration) ask(ctx context.Context, wanted time.Duration) (time.Duration, error) {
	over, err := r.agent.flowTo(ctx, r.pbx)
	if err != nil {
		return 0, err
	}
	own, contact := wire.Uri{Scheme: "sip", User: r.pbx.Username, Host: r.pbx.domain()}, r.agent.contact(over, r.pbx.Username)
	res, err := r.agent.exchange(ctx, r.pbx, func() *wire.Request {
		r.seq++
		from := &wire.FromHeader{Address: own}
		from.Params.Add("tag", rand.Text())
		return r.agent.newRequest(over, wire.REGISTER, wire.Uri{Scheme: "sip", Host: own.Host}, from, &wire.ToHeader{Address: own}, new(wire.CallIDHeader(r.id)),
			&wire.CSeqHeader{SeqNo: r.seq, MethodName: wire.REGISTER}, contact, wire.NewHeader("Expires", strconv.Itoa(int(wanted.Seconds()))))
	}, requestHooks{})
	if err != nil {
		return 0, err
	}
	if least := seconds(header(res, "Min-Expires")); res.StatusCode == wire.StatusIntervalToBrief && least > wanted && wanted > 0 {
		r.wanted = least
		return r.ask(ctx, least)
	} else if !res.IsSuccess() {
		return 0, errors.New(strconv.Itoa(res.StatusCode) + " " + normalize.Truncate(res.Reason, normalize.MaxName))
	}
	granted := cmp.Or(seconds(header(res, "Expires")), wanted)
	for _, h := range res.GetHeaders("Contact") { // The PBX lists every device of the extension.
		if bound, ok := h.(*wire.ContactHeader); ok && bound.Address.HostPort() == contact.Address.HostPort() {
			granted = cmp.Or(seconds(bound.Params.GetOr("expires", "")), granted)
		}
	}
	return min(granted, wanted), nil
}

// seconds reads a time of a registration, and returns 0 for anything else.
func seconds(text string) time.Duration {
	count, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	if err != nil {
		return 0
	}
	return min(maxRegistration, time.Duration(count)*time.Second)
}
