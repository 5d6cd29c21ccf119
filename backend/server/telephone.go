package server

import (
	"crypto/tls"

	"meetclub/backend/base/store"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/telephone"
)

// openTelephone must follow the rooms, so that it is closed before them. SIP over TLS has the certificate of HTTPS.
func (s *services) openTelephone(config Config, db *store.DB, rooms *live.Rooms) (*telephone.Service, error) {
	c := telephone.Config{Options: config.SIP, DB: db, Rooms: rooms, DomainFlag: config.Domain, Log: config.Log}
	if c.TLSAddress != "" {
		c.TLS = &tls.Config{GetCertificate: s.certs.Certificate, MinVersion: tls.VersionTLS12}
	}
	service, err := telephone.Open(c)
	if err == nil {
		s.onClose(service.Close)
	}
	return service, err
}
