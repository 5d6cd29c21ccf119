package api

import (
	"net"
	"net/http"
	"net/url"
	"strings"
)

// Reach is how people get to this server.
type Reach struct {
	Domain    string // https://meet.example.com, or ""
	HTTPSPort string // "" when HTTPS is off
	LANURL    string // the HTTPS address on the local network, or ""
	Root      []byte // the private CA's certificate in PEM, if one is in use
}

const rootPath = "/ca.crt"

func (a *API) siteRoutes() {
	a.router.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) })
	a.router.Get(rootPath, a.downloadRoot)
	handle(a, route{"GET /site", anyone, "Read what the console needs before anyone signs in"}, a.readSite)
}

// origin is what links start with: the domain, or else the request's own address.
func (a *API) origin(r *http.Request) string {
	switch {
	case a.Reach.Domain != "":
		return a.Reach.Domain
	case r.TLS != nil:
		return "https://" + r.Host
	default:
		return "http://" + r.Host
	}
}

type site struct {
	SetupNeeded bool   `json:"setupNeeded" doc:"There is no owner yet."`
	Domain      string `json:"domain"`
	SecureURL   string `json:"secureUrl" doc:"Where others reach this server over HTTPS, or empty."`
	RootURL     string `json:"rootUrl" doc:"The private CA's certificate, or empty."`
}

func (a *API) readSite(c *call, _ *none) (site, error) {
	s := site{SetupNeeded: a.Auth.SetupToken() != "", Domain: a.Reach.Domain, SecureURL: a.secureURL(c.request)}
	if a.Reach.Root != nil {
		s.RootURL = rootPath
	}
	return s, nil
}

func (a *API) secureURL(r *http.Request) string {
	host := (&url.URL{Host: r.Host}).Hostname()
	switch {
	case strings.HasPrefix(a.Reach.Domain, "https://"):
		return a.Reach.Domain
	case a.Reach.HTTPSPort == "":
		return ""
	case host == "localhost" || net.ParseIP(host).IsLoopback():
		return a.Reach.LANURL
	default:
		return "https://" + net.JoinHostPort(host, a.Reach.HTTPSPort)
	}
}

func (a *API) downloadRoot(w http.ResponseWriter, r *http.Request) {
	if a.Reach.Root == nil {
		a.refuse(w, r, errNoRoute)
		return
	}
	w.Header().Set("Content-Type", "application/x-x509-ca-cert")
	w.Header().Set("Content-Disposition", `attachment; filename="meetclub-ca.crt"`)
	_, _ = w.Write(a.Reach.Root)
}
