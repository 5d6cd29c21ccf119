package certs

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"
)

const (
	rootFile = "ca.pem"
	leafFile = "server.pem"

	day          = 24 * time.Hour
	rootLifetime = 3650 * day
	// leafLifetime stays under the 398 days that Apple's systems accept.
	leafLifetime = 397 * day
	renewWithin  = 30 * day
)

type privateCA struct {
	store Store
	names Names
	root  *tls.Certificate

	mu   sync.Mutex
	leaf *tls.Certificate
}

// FromPrivateCA issues certificates from a private CA that it keeps in store.
//
// A new root would have to be installed on every client again, so the CA is replaced only when it is about to
// expire, or when its name constraints do not allow names[0]. Any other name that they do not allow is left out of
// the certificate.
func FromPrivateCA(store Store, names Names, log *slog.Logger) (Source, error) {
	p := &privateCA{store: store}
	var err error
	if p.root, err = p.load(rootFile); err != nil {
		return nil, err
	}
	if p.root != nil && (expiring(p.root) || !slices.Contains(names.permittedBy(p.root.Leaf), names[0])) {
		log.Warn("replacing the private certificate authority; browsers must trust its new root", "name", names[0])
		p.root = nil
	}
	if p.root == nil {
		if p.root, err = p.issue(rootFile, rootTemplate(names), nil); err != nil {
			return nil, err
		}
	}
	p.names = names.permittedBy(p.root.Leaf)
	if p.leaf, err = p.load(leafFile); err != nil {
		return nil, err
	}
	if p.leaf != nil && !p.isCurrentLeaf(p.leaf.Leaf) {
		p.leaf = nil
	}
	_, err = p.Certificate(nil)
	return p, err
}

func (p *privateCA) isCurrentLeaf(leaf *x509.Certificate) bool {
	return leaf.CheckSignatureFrom(p.root.Leaf) == nil &&
		!slices.ContainsFunc(p.names, func(name string) bool { return leaf.VerifyHostname(name) != nil })
}

func expiring(c *tls.Certificate) bool { return time.Until(c.Leaf.NotAfter) < renewWithin }

func (p *privateCA) Certificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.leaf != nil && expiring(p.leaf) {
		if stored, _ := p.load(leafFile); stored != nil && p.isCurrentLeaf(stored.Leaf) { // Another node may have renewed it.
			p.leaf = stored
		}
	}
	if p.leaf == nil || expiring(p.leaf) {
		leaf, err := p.issue(leafFile, leafTemplate(p.names), p.root)
		if err != nil {
			return nil, err
		}
		p.leaf = leaf
	}
	return p.leaf, nil
}

func (p *privateCA) Root() []byte { return encode("CERTIFICATE", p.root.Leaf.Raw) }

func rootTemplate(names Names) *x509.Certificate {
	hosts, ips := names.split()
	template := &x509.Certificate{
		Subject:  pkix.Name{CommonName: "MeetClub private CA " + rand.Text()[:6]},
		NotAfter: time.Now().Add(rootLifetime),
		IsCA:     true, BasicConstraintsValid: true, MaxPathLenZero: true,
		KeyUsage:            x509.KeyUsageCertSign,
		PermittedDNSDomains: hosts, PermittedDNSDomainsCritical: true,
	}
	for _, ip := range ips {
		template.PermittedIPRanges = append(template.PermittedIPRanges, &net.IPNet{IP: ip, Mask: net.CIDRMask(8*len(ip), 8*len(ip))})
	}
	return template
}

func leafTemplate(names Names) *x509.Certificate {
	hosts, ips := names.split()
	return &x509.Certificate{
		Subject:  pkix.Name{CommonName: "MeetClub server"},
		NotAfter: time.Now().Add(leafLifetime),
		KeyUsage: x509.KeyUsageDigitalSignature,
		DNSNames: hosts, IPAddresses: ips,
	}
}

// issue creates a key and a certificate from template, and saves both in one file. If parent is nil, the certificate
// is self-signed.
func (p *privateCA) issue(file string, template *x509.Certificate, parent *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if parent == nil {
		parent = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore = time.Now().Add(-time.Hour) // Allow for clients whose clocks are behind.
	template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	certDER, certErr := x509.CreateCertificate(rand.Reader, template, parent.Leaf, key.Public(), parent.PrivateKey)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(certErr, keyErr); err != nil {
		return nil, fmt.Errorf("issuing %s: %w", file, err)
	}
	both := append(encode("CERTIFICATE", certDER), encode("PRIVATE KEY", keyDER)...)
	if err := p.store.Put(context.Background(), file, both); err != nil {
		return nil, err
	}
	return parse(file, both)
}

// load returns nil for a file that does not exist.
func (p *privateCA) load(file string) (*tls.Certificate, error) {
	both, err := p.store.Get(context.Background(), file)
	if errors.Is(err, ErrMissing) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return parse(file, both)
}

func parse(file string, both []byte) (*tls.Certificate, error) {
	pair, err := tls.X509KeyPair(both, both)
	if err != nil {
		return nil, fmt.Errorf("tls/%s: %w", file, err)
	}
	return &pair, nil
}

func encode(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

// Expiry returns the root's expiry, because the leaf certificate is renewed automatically and needs no attention.
func (p *privateCA) Expiry() time.Time { return p.root.Leaf.NotAfter }
