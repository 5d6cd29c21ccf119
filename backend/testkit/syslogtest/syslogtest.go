// Package syslogtest is a syslog receiver over TLS that runs inside a test, and can fail on demand.
package syslogtest

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/connector/syslog"
)

// Certificate returns a self-signed certificate for 127.0.0.1 and its key, as PEM.
func Certificate(t *testing.T) (certificate, key string) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	require.NoError(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}))
}

// Receiver keeps the messages of each connection that it has read to the end.
type Receiver struct {
	Settings syslog.LogReceiver

	mu       sync.Mutex
	messages []string
	dieAfter int
}

// Start runs a receiver until the test ends.
func Start(t *testing.T) *Receiver {
	certificate, key := Certificate(t)
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	require.NoError(t, err)
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12})
	require.NoError(t, err)
	r := &Receiver{Settings: syslog.LogReceiver{Receiver: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, RootCertificate: certificate}}
	var serving sync.WaitGroup
	serving.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			r.serve(conn)
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		serving.Wait()
	})
	return r
}

func (r *Receiver) serve(conn net.Conn) {
	defer conn.Close()
	r.mu.Lock()
	defer r.mu.Unlock()
	in := bufio.NewReader(conn)
	var read []string
	for r.dieAfter == 0 || len(read) < r.dieAfter {
		var length int
		if _, err := fmt.Fscanf(in, "%d", &length); err != nil {
			r.messages = append(r.messages, read...)
			return
		}
		frame := make([]byte, 1+length) // A space follows the length.
		if _, err := io.ReadFull(in, frame); err != nil {
			return
		}
		read = append(read, string(frame[1:]))
	}
}

// DieAfter makes the receiver hang up after n messages of each connection, and lose them. With 0 it works again.
func (r *Receiver) DieAfter(n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dieAfter = n
}

// Messages returns every message so far.
func (r *Receiver) Messages() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.messages)
}
