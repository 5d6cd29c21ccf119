package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/workflow/auth"
)

// controlSocket returns the path of the Unix socket through which commands reach a running server. They cannot open
// the database themselves, because its lock is exclusive. The socket has no authentication: it is protected by the
// permissions of its folder.
func controlSocket(data string) string { return filepath.Join(data, "control", "socket") }

func (s *Server) serveControl(config Config, routes http.Handler) {
	if listener, err := listenForControl(config.Data); err != nil {
		config.Log.Warn("commands such as reset-password will need the server stopped", "error", err)
	} else {
		noteStore(config)
		s.onClose(servePrivate(listener, routes))
	}
}

func listenForControl(data string) (net.Listener, error) {
	path := controlSocket(data)
	// This process holds the database lock, so any existing socket was left by a crash.
	if err := errors.Join(os.RemoveAll(filepath.Dir(path)), os.Mkdir(filepath.Dir(path), 0o700)); err != nil {
		return nil, err
	}
	return net.Listen("unix", path)
}

// controlRoutes are what the commands need of a running server.
func controlRoutes(db *store.DB) *http.ServeMux {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /rescue", func(w http.ResponseWriter, r *http.Request) {
		recovered, err := auth.RecoverAccount(db, r.FormValue("address"), time.Now())
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		_ = json.NewEncoder(w).Encode(recovered) // An error means that the command has disconnected.
	})
	routes.HandleFunc("GET /database", func(w http.ResponseWriter, _ *http.Request) {
		err := db.Snapshot(func(size int64) (io.Writer, error) {
			w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
			return w, nil
		})
		if errors.Is(err, store.ErrDamaged) { // The command sees any other error as a truncated body.
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	routes.HandleFunc("GET /audit", serveVerification(db))
	return routes
}

// servePrivate serves routes on an internal listener (the control socket or the metrics port) until stop is called.
func servePrivate(listener net.Listener, routes http.Handler) (stop func() error) {
	server := &http.Server{Handler: routes, ReadHeaderTimeout: drainTimeout}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // Serve returns when stop closes the server.
	return func() error {
		defer serving.Wait()
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		defer cancel()
		_ = server.Shutdown(ctx) // Close cuts off any request that outlasts the timeout.
		return server.Close()
	}
}

// ErrServerStopped is returned to a command when the server stops before its response is complete.
var ErrServerStopped = errors.New("the server stopped before it had answered")

// A controlBody is a response body that reports any read error as [ErrServerStopped].
type controlBody struct{ io.ReadCloser }

func (b controlBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = ErrServerStopped
	}
	return n, err
}

// callControl sends a request to the running server over its control socket.
func callControl(ctx context.Context, data, method, path string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://control"+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Transport{
		DisableKeepAlives: true, ResponseHeaderTimeout: 10 * time.Minute,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", controlSocket(data)) },
	}).RoundTrip(request)
	switch {
	case os.IsTimeout(err):
		return nil, err
	case err != nil:
		return nil, ErrServerStopped
	case response.StatusCode == http.StatusOK:
		response.Body = controlBody{response.Body}
		return response, nil
	}
	defer response.Body.Close()
	message, _ := io.ReadAll(response.Body)
	return nil, errors.New(strings.TrimSpace(string(message)))
}

// Running reports whether a server is running on the data folder.
func Running(data string) bool {
	conn, err := net.Dial("unix", controlSocket(data))
	return err == nil && conn.Close() == nil
}
