package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/crypto/acme"

	"meetclub/backend/api/rest"
	"meetclub/backend/server/certs"
	"meetclub/backend/server/portmux"
)

// drainTimeout is how long running requests may take to finish at shutdown.
const drainTimeout = 10 * time.Second

// httpServer owns the HTTP, HTTPS and TURN listeners, and tracks the requests that are running on them.
type httpServer struct {
	server    *http.Server
	listeners []net.Listener // plain HTTP first
	ports     []*portmux.Port
	turn      net.Listener // nil if the embedded TURN server is off
	secure    *net.TCPAddr // nil if HTTPS is off
	// admit prepares a request. It may answer it instead, and then returns false.
	admit func(http.ResponseWriter, *http.Request) bool
	// abandoned, if it is set, reports that the running requests cannot succeed any more, and need not be waited for.
	abandoned func() bool
	failed    chan error
	cancel    context.CancelFunc
	running   sync.WaitGroup // counts handlers, since net/http stops tracking a request that becomes a WebSocket
}

func newHTTPServer(log *slog.Logger) *httpServer {
	ctx, cancel := context.WithCancel(context.Background())
	return &httpServer{cancel: cancel, failed: make(chan error, 2), server: &http.Server{
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}}
}

// listen opens the listeners. source is nil if none of them uses TLS.
func (w *httpServer) listen(config Config, source certs.Source) error {
	proxies, err := parseProxies(config.TrustedProxies)
	if err != nil {
		return err
	}
	w.admit = func(_ http.ResponseWriter, r *http.Request) bool {
		r.RemoteAddr = proxies.clientAddress(r)
		return true
	}
	plain, err := net.Listen("tcp", config.HTTP)
	if err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	w.listeners = append(w.listeners, plain)
	if config.hasTURNPort() {
		own, err := w.openPort(source, config.TURN)
		if err != nil {
			return fmt.Errorf("--turn: %w", err)
		}
		w.turn, _ = own.TURN, own.Web.Close()
	}
	if config.HTTPS == Off {
		return nil
	}

	secure, err := w.openPort(source, config.HTTPS)
	if err != nil {
		return fmt.Errorf("--https: %w", err)
	}
	w.listeners, w.secure = append(w.listeners, secure.Web), secure.Web.Addr().(*net.TCPAddr)
	if config.TURN == "" {
		w.turn = secure.TURN
	} else {
		_ = secure.TURN.Close() // never fails
	}
	return nil
}

func (c *Config) hasTURNPort() bool { return c.TURN != "" && c.TURN != Off }

// reach returns the addresses and the certificate by which clients reach the server.
func (w *httpServer) reach(config Config, source certs.Source) rest.Reach {
	reach := rest.Reach{Domain: config.Domain}
	if w.secure == nil {
		return reach
	}
	reach.Root, reach.HTTPSPort, reach.Expiry = source.Root(), strconv.Itoa(w.secure.Port), source.Expiry
	host := w.secure.IP
	if lan := certs.LANAddresses(); host.IsUnspecified() && len(lan) > 0 {
		host = lan[0]
	}
	if !host.IsUnspecified() {
		reach.LANURL = "https://" + net.JoinHostPort(host.String(), reach.HTTPSPort)
	}
	return reach
}

func (w *httpServer) openPort(source certs.Source, address string) (*portmux.Port, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	port := portmux.Open(listener, &tls.Config{
		GetCertificate: source.Certificate, MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1", "stun.turn", acme.ALPNProto},
	})
	w.ports = append(w.ports, port)
	return port, nil
}

func (w *httpServer) serve(handler http.Handler) {
	w.server.Handler = http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		w.running.Add(1)
		defer w.running.Done()
		if w.admit(rw, r) {
			handler.ServeHTTP(rw, r)
		}
	})
	for _, listener := range w.listeners {
		w.running.Go(func() {
			if err := w.server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				w.failed <- err
			}
		})
	}
}

func (w *httpServer) localURL() string {
	address := *w.listeners[0].Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}

// drain stops accepting connections, and waits for the running requests, except WebSockets.
func (w *httpServer) drain() error {
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if w.abandoned != nil && w.abandoned() {
		cancel()
	}
	err := w.server.Shutdown(ctx)
	if ctx.Err() != nil {
		err = w.server.Close()
	}
	for _, listener := range w.listeners {
		_ = listener.Close() // Shutdown has closed it already, unless startup failed before serve.
	}
	return err
}

// closeSockets ends every WebSocket and TURN connection, and waits for the handlers to return.
func (w *httpServer) closeSockets() {
	w.cancel()
	w.running.Wait()
	for _, port := range w.ports {
		_ = port.Close() // An error no longer matters at this point.
	}
}

func (w *httpServer) close() error {
	err := w.drain()
	w.closeSockets()
	return err
}
