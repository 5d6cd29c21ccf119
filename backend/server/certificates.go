package server

import (
	"net/url"
	"path/filepath"

	"meetclub/backend/server/certs"
)

const tlsFolder = "tls"

// certificateStores returns the store of the certificates in a subfolder of tls, or in that folder itself for "".
type certificateStores func(subfolder string) certs.Store

func certificateFolder(data string) certificateStores {
	return func(subfolder string) certs.Store { return certs.Folder(filepath.Join(data, tlsFolder, subfolder)) }
}

func (c *Config) usesTLS() bool { return c.HTTPS != Off || c.hasTURNPort() || c.SIP.TLSAddress != "" }

func (c *Config) usesPrivateCA() bool { return c.usesTLS() && c.CertFile+c.KeyFile == "" && !c.ACME.On }

// certificates returns nil if no listener uses TLS. names are those that a private CA vouches for.
func certificates(config Config, names certs.Names, stores certificateStores) (certs.Source, error) {
	switch {
	case !config.usesTLS():
		return nil, nil
	case config.usesPrivateCA():
		return certs.FromPrivateCA(stores(""), names, config.Log)
	case config.CertFile+config.KeyFile != "":
		return certs.FromFiles(config.CertFile, config.KeyFile)
	}
	return certs.FromACME(config.ACME, stores("acme"), hostOf(config.Domain))
}

// hostOf takes an origin that has been normalized, or "".
func hostOf(origin string) string {
	address, _ := url.Parse(origin)
	return address.Hostname()
}
