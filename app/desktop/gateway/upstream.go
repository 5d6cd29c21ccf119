package gateway

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"log/slog"
	"mime"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/server"
	"meetclub/backend/workflow/auth"
)

var (
	errUnreachable = fault.Define(fault.Upstream, "unreachable", "无法连接 {server}：{error}", "{server} cannot be reached: {error}")
	errCannotHost  = fault.Define(fault.Upstream, "cannot_host", "无法在本机启动服务：{error}", "This computer cannot host: {error}")
)

// An upstream is the MeetClub server that API requests are proxied to. It is either remote or hosted in this
// process.
type upstream struct {
	mode      string
	origin    string
	transport *http.Transport
	hosted    *server.Server
	failure   error // set if the hosted server failed to start
}

// newUpstream returns an upstream for origin. It trusts only the given certificate, or the system's CAs if that is
// nil.
func (g *Gateway) newUpstream(origin string, trusted *x509.Certificate) *upstream {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if trusted != nil {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AddCert(trusted)
	}
	return &upstream{mode: modeConnect, origin: origin, transport: &http.Transport{
		Proxy: g.Proxy.forRequest, DialContext: (&net.Dialer{Timeout: 8 * time.Second}).DialContext,
		TLSClientConfig: config, TLSHandshakeTimeout: 8 * time.Second, IdleConnTimeout: time.Minute, MaxIdleConnsPerHost: 6,
	}}
}

func (g *Gateway) hostHere() *upstream {
	hosted, err := g.Host(filepath.Join(g.Home, "data"))
	if err != nil {
		return &upstream{mode: modeHost, failure: errCannotHost.With("error", err)}
	}
	u := g.newUpstream(hosted.URL, nil)
	u.mode, u.hosted = modeHost, hosted
	return u
}

// savedUpstream returns the upstream that the settings name, or nil if the user has not chosen one yet.
func (g *Gateway) savedUpstream(chosen Settings) *upstream {
	switch chosen.Mode {
	case modeHost:
		return g.hostHere()
	case modeConnect:
		trusted, _ := x509.ParseCertificate(chosen.Trusted) // nil if there is none
		return g.newUpstream(chosen.Server, trusted)
	}
	return nil
}

func (u *upstream) close() error {
	if u == nil || u.transport == nil {
		return nil
	}
	u.transport.CloseIdleConnections()
	if u.hosted == nil {
		return nil
	}
	return u.hosted.Close()
}

func (g *Gateway) current() *upstream {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.upstream
}

// usable returns the current upstream, or an error that says why there is none.
func (g *Gateway) usable() (*upstream, error) {
	u := g.current()
	if u == nil {
		return nil, auth.ErrNoDomain
	}
	return u, u.failure
}

func (u *upstream) unreachable(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	return errUnreachable.With("server", u.origin).With("error", err)
}

// proxyUpstream forwards an HTTP request or a WebSocket to the upstream.
func (g *Gateway) proxyUpstream(w http.ResponseWriter, r *http.Request) {
	u, err := g.usable()
	if err != nil {
		writeError(w, r, err)
		return
	}
	proxy := httputil.ReverseProxy{
		Transport: u.transport, ModifyResponse: sanitizeResponse, ErrorLog: slog.NewLogLogger(g.Log.Handler(), slog.LevelDebug),
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host, _ = strings.Cut(u.origin, "://")
			p.Out.Host = ""
			for _, ours := range []string{"Cookie", "Origin", "Referer"} {
				p.Out.Header.Del(ours)
			}
		},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) { writeError(w, r, u.unreachable(err)) },
	}
	proxy.ServeHTTP(w, r)
}

var (
	allowedTypes   = []string{"application/json", "image/png", "image/jpeg", "image/gif", "image/webp", "video/mp4", "audio/mp4", "audio/wav"}
	allowedHeaders = []string{
		"Accept-Ranges", "Content-Disposition", "Content-Encoding", "Content-Length", "Content-Range", "Content-Type", "Last-Modified", "Retry-After",
		"Date", // The console corrects this computer's clock by it.
		"Connection", "Upgrade", "Sec-Websocket-Accept", "Sec-Websocket-Extensions", "Sec-Websocket-Protocol",
	}
)

// sanitizeResponse makes sure that nothing from the upstream can run as a page or a script. Code on the gateway's
// origin would have access to the camera and to the recordings folder.
func sanitizeResponse(response *http.Response) error {
	for name := range response.Header {
		if !slices.Contains(allowedHeaders, name) {
			response.Header.Del(name)
		}
	}
	if kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")); slices.Contains(allowedTypes, kind) {
		response.Header.Set("Content-Type", kind)
	} else {
		response.Header.Set("Content-Type", "application/octet-stream")
	}
	response.Header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	return nil
}
