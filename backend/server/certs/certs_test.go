package certs

import (
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func open(t *testing.T, folder string, names ...string) *privateCA {
	source, err := FromPrivateCA(Folder(folder), names, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	return source.(*privateCA)
}

func verify(p *privateCA, leaf *tls.Certificate, name string) error {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(p.Root())
	_, err := leaf.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: name})
	return err
}

func TestTheRootSignsForThisServerOnly(t *testing.T) {
	p := open(t, t.TempDir(), "meet.example.com", "192.0.2.7", "::1")
	for _, name := range p.names {
		assert.NoError(t, verify(p, p.leaf, name))
	}
	assert.NotContains(t, string(p.Root()), "PRIVATE")

	for _, name := range []string{"bank.example.com", "192.0.2.8", "2001:db8::1"} {
		forged, err := p.issue("forged.pem", leafTemplate(Names{name}), p.root)
		require.NoError(t, err)
		assert.ErrorContains(t, verify(p, forged, name), "not authorized to sign for this name")
	}
}

func TestTheRootIsKeptUntilTheMainNameChanges(t *testing.T) {
	folder := t.TempDir()
	first := open(t, folder, "192.0.2.7", "localhost")

	same := open(t, folder, "192.0.2.7", "localhost", "198.51.100.1")
	assert.Equal(t, first.Root(), same.Root())
	assert.Equal(t, first.leaf.Certificate, same.leaf.Certificate, "a browser's exception is for one certificate")

	moved := open(t, folder, "192.0.2.9", "localhost")
	assert.NotEqual(t, first.Root(), moved.Root())
	assert.NoError(t, verify(moved, moved.leaf, "192.0.2.9"))
}

func TestALeafNearItsEndIsRenewed(t *testing.T) {
	p := open(t, t.TempDir(), "localhost")
	p.leaf.Leaf.NotAfter = time.Now().Add(day)

	renewed, err := p.Certificate(nil)
	require.NoError(t, err)
	assert.False(t, expiring(renewed))
}

func TestRenewedFilesArePickedUp(t *testing.T) {
	p := open(t, t.TempDir(), "localhost")
	path := filepath.Join(string(p.store.(Folder)), leafFile)
	source, err := FromFiles(path, path)
	require.NoError(t, err)

	renewed, err := p.issue(leafFile, leafTemplate(p.names), p.root)
	require.NoError(t, err)
	require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Minute)))
	served, err := source.Certificate(nil)
	require.NoError(t, err)
	assert.Equal(t, renewed.Certificate, served.Certificate)

	_, err = FromFiles(path, "")
	assert.ErrorContains(t, err, path)
}
