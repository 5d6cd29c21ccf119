// Package syslog sends messages to a syslog receiver over TLS, in the format of RFC 5424 and the framing of RFC 5425.
package syslog

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/tlsconfig"
)

const (
	// MaxText is the longest text of a message, in bytes. With its header it fits the 8,192 bytes that RFC 5425 asks
	// receivers to take, and rsyslog's default of 8,096.
	MaxText = 7600
	// priority is the facility "log audit" (13) with the severity "informational" (6).
	priority = 13*8 + 6

	dialTimeout = 10 * time.Second
	// ioTimeout bounds the writing of a batch, and then the receiver's close.
	ioTimeout = 30 * time.Second
	// settleTime is how long a connection must stay open after the last write. It tells a receiver that hangs up by
	// itself from one that answers our close.
	settleTime = 300 * time.Millisecond
)

var (
	errHost    = fault.Define(fault.Invalid, "bad_host", "请填写主机名或 IP 地址，不含端口", "Give a host name or an IP address, without a port")
	errKeyPair = fault.Define(fault.Invalid, "bad_key_pair", "请粘贴相互匹配的 PEM 格式证书和私钥", "Paste a certificate and its private key, both in PEM format")
	errHungUp  = errors.New("the receiver closed the connection early")

	hostShape = regexp.MustCompile(`^[a-zA-Z0-9._-]*$`)
)

// LogReceiver is where messages go. The API exposes it, so its name is unique.
type LogReceiver struct {
	Receiver          string `json:"receiver" maxLength:"253" doc:"A host name or an IP address. Empty is off."`
	Port              int    `json:"port" minimum:"1" maximum:"65535"`
	RootCertificate   string `json:"rootCertificate" maxLength:"20000" doc:"PEM. Empty trusts the system's roots."`
	ClientCertificate string `json:"clientCertificate" maxLength:"20000" doc:"PEM, for a receiver that authenticates its senders."`
	ClientKey         string `json:"clientKey" maxLength:"20000" doc:"PEM."`
}

// On reports whether a receiver has been set.
func (r *LogReceiver) On() bool { return r.Receiver != "" }

// Address returns the host and the port.
func (r *LogReceiver) Address() string { return net.JoinHostPort(r.Receiver, strconv.Itoa(r.Port)) }

// Secrets returns the private key. TLS never sends it, so it is not tied to a destination.
func (r *LogReceiver) Secrets() (map[string]*string, string) {
	return map[string]*string{"clientKey": &r.ClientKey}, ""
}

// Normalize cleans up what an administrator entered, and names the first invalid field.
func (r *LogReceiver) Normalize() error {
	for _, field := range []*string{&r.Receiver, &r.RootCertificate, &r.ClientCertificate, &r.ClientKey} {
		*field = strings.TrimSpace(*field)
	}
	if _, err := netip.ParseAddr(r.Receiver); err != nil && !hostShape.MatchString(r.Receiver) {
		return fault.InField("receiver", errHost)
	}
	_, err := r.tlsConfig()
	return err
}

func (r *LogReceiver) tlsConfig() (*tls.Config, error) {
	config, err := tlsconfig.Client(r.Receiver, r.RootCertificate)
	if err != nil || r.ClientCertificate+r.ClientKey == "" {
		return config, err
	}
	pair, err := tls.X509KeyPair([]byte(r.ClientCertificate), []byte(r.ClientKey))
	if err != nil {
		return nil, fault.InField("clientCertificate", errKeyPair)
	}
	// The certificate is offered even if the receiver's request does not list its issuer.
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	return config, nil
}

// Message is one syslog message.
type Message struct {
	At   time.Time
	Kind string // the MSGID: up to 32 ASCII letters
	Text []byte // UTF-8, up to [MaxText]
}

// frame returns the message with its length before it. The byte order mark says that the text is UTF-8 (RFC 5424, 6.4).
func (m Message) frame(host string) []byte {
	line := fmt.Appendf(nil, "<%d>1 %s %s meetclub - %s - \ufeff%s", priority, m.At.UTC().Format("2006-01-02T15:04:05.000000Z"), host, m.Kind, m.Text)
	return fmt.Appendf(nil, "%d %s", len(line), line)
}

func hostname() string {
	if name, err := os.Hostname(); err == nil && name != "" && hostShape.MatchString(name) {
		return name
	}
	return "-"
}

// Send delivers messages over a connection of their own, and returns nil only if the receiver has read them all.
//
// Syslog has no acknowledgements, and a write succeeds as soon as our own kernel has the bytes. So Send closes its side
// and waits for the receiver to close the other (RFC 5425, 4.4), which it does after reading to the end. A receiver that
// dies instead resets the connection, or closes it before we have.
func (r *LogReceiver) Send(ctx context.Context, messages []Message) error {
	config, err := r.tlsConfig()
	if err != nil {
		return err
	}
	dialed, err := (&tls.Dialer{NetDialer: &net.Dialer{Timeout: dialTimeout}, Config: config}).DialContext(ctx, "tcp", r.Address())
	if err != nil {
		return err
	}
	conn := dialed.(*tls.Conn)
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.NetConn().Close() })()

	if err := conn.SetDeadline(time.Now().Add(ioTimeout)); err != nil {
		return err
	}
	out, host := bufio.NewWriterSize(conn, 16<<10), hostname()
	for _, m := range messages {
		_, _ = out.Write(m.frame(host)) // Flush returns the first error.
	}
	if err := out.Flush(); err != nil {
		return err
	}
	switch err := awaitClose(conn, settleTime); {
	case err == nil:
		return errHungUp
	case !errors.Is(err, os.ErrDeadlineExceeded):
		return err
	}
	if err := conn.CloseWrite(); err != nil {
		return err
	}
	return awaitClose(conn, ioTimeout)
}

// awaitClose returns nil if the other side closes the connection in good order within the time.
func awaitClose(conn net.Conn, within time.Duration) error {
	if err := conn.SetReadDeadline(time.Now().Add(within)); err != nil {
		return err
	}
	_, err := io.Copy(io.Discard, conn)
	return err
}
