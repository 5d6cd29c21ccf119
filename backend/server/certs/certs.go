// Package certs supplies the server's TLS certificate from one of three sources: PEM files, an ACME authority, or a
// private CA that is name-constrained to this server. It owns what is in the data folder's tls folder, and imports
// nothing else of the project.
package certs

import (
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/acme/autocert"
)

// A Store keeps certificates and their keys by name. A missing one is [ErrMissing].
type Store = autocert.Cache

// Folder is the [Store] of a single server.
type Folder = autocert.DirCache

// ErrMissing means that a store has nothing under a name.
var ErrMissing = autocert.ErrCacheMiss

// Source supplies the current certificate.
type Source interface {
	Certificate(*tls.ClientHelloInfo) (*tls.Certificate, error)
	// Root returns the CA certificate that browsers must be told to trust, in PEM. It is nil unless the CA is
	// private.
	Root() []byte
	// Expiry returns when the certificate expires, or the zero time while there is none.
	Expiry() time.Time
}

// Fingerprint is a certificate's SHA-256 digest as browsers and openssl show it.
func Fingerprint(der []byte) string {
	return strings.ReplaceAll(fmt.Sprintf("% X", sha256.Sum256(der)), " ", ":")
}

type fileSource struct {
	certFile, keyFile string

	mu       sync.Mutex
	current  *tls.Certificate
	modified time.Time
}

// FromFiles serves a PEM certificate and key, and picks up their renewal without a restart.
func FromFiles(certFile, keyFile string) (Source, error) {
	f := &fileSource{certFile: certFile, keyFile: keyFile}
	if err := f.reload(); err != nil {
		return nil, fmt.Errorf("certificate %q with key %q: %w", certFile, keyFile, err)
	}
	return f, nil
}

func (f *fileSource) reload() error {
	info, err := os.Stat(f.certFile)
	if err != nil || info.ModTime().Equal(f.modified) {
		return err
	}
	pair, err := tls.LoadX509KeyPair(f.certFile, f.keyFile)
	if err == nil {
		f.current, f.modified = &pair, info.ModTime()
	}
	return err
}

func (f *fileSource) Certificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	_ = f.reload() // If a renewal has replaced only one of the files so far, keep serving the old pair.
	return f.current, nil
}

func (*fileSource) Root() []byte { return nil }

func (f *fileSource) Expiry() time.Time {
	current, _ := f.Certificate(nil) // never fails
	return current.Leaf.NotAfter
}
