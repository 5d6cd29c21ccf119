package certs

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
)

// ACME configures automatic certificates from an authority such as Let's Encrypt (RFC 8555).
type ACME struct {
	On        bool // turning it on also accepts the authority's terms of service
	Directory string
	Email     string
	RootFile  string // the root CA of the ACME server's own HTTPS certificate, if that is private
}

type acmeSource struct {
	manager *autocert.Manager
	domain  string
	latest  atomic.Pointer[x509.Certificate]
}

// FromACME obtains and renews the certificate for domain, and keeps it in store. It uses the TLS-ALPN-01 challenge
// (RFC 8737), so the authority needs to reach only port 443.
func FromACME(config ACME, store Store, domain string) (Source, error) {
	if !strings.Contains(domain, ".") || net.ParseIP(domain) != nil {
		return nil, errors.New("--acme needs a --domain with a name, such as https://meet.example.com")
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	if config.RootFile != "" {
		roots := x509.NewCertPool()
		if content, err := os.ReadFile(config.RootFile); err != nil || !roots.AppendCertsFromPEM(content) {
			return nil, errors.Join(fmt.Errorf("--acme-root: no certificate in %s", config.RootFile), err)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return &acmeSource{domain: domain, manager: &autocert.Manager{
		Prompt: autocert.AcceptTOS, Cache: store, Email: config.Email,
		Client: &acme.Client{DirectoryURL: config.Directory, HTTPClient: &http.Client{Transport: transport, Timeout: time.Minute}},
	}}, nil
}

// Certificate returns the domain's certificate whatever server name the client asks for, except during a challenge.
func (a *acmeSource) Certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	if slices.Equal(hello.SupportedProtos, []string{acme.ALPNProto}) {
		return a.manager.GetCertificate(hello)
	}
	current, err := a.manager.GetCertificate(&tls.ClientHelloInfo{ServerName: a.domain, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}})
	if err == nil {
		a.latest.Store(current.Leaf)
	}
	return current, err
}

func (*acmeSource) Root() []byte { return nil }

func (a *acmeSource) Expiry() time.Time {
	if latest := a.latest.Load(); latest != nil {
		return latest.NotAfter
	}
	return time.Time{}
}
