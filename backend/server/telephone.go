package server

import (
	"crypto/tls"
	"fmt"

	"meetclub/backend/base/store"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/telephone"
)

// openTelephone must follow the rooms, so that it is closed before them. SIP over TLS has the certificate of HTTPS.
func (s *Server) openTelephone(config Config, db *store.DB, rooms *live.Rooms) (_ *telephone.Service, err error) {
	c := telephone.Config{Options: config.SIP, DB: db, Rooms: rooms, DomainFlag: config.Domain, Log: config.Log}
	if c.TLSAddress != "" {
		if s.http.certs == nil {
			if s.http.certs, err = certificates(config); err != nil {
				return nil, fmt.Errorf("--sip-tls: %w", err)
			}
		}
		c.TLS = &tls.Config{GetCertificate: s.http.certs.Certificate, MinVersion: tls.VersionTLS12}
	}
	service, err := telephone.Open(c)
	if err == nil {
		s.onClose(service.Close)
	}
	return service, err
}
