package server

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
	"sync"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/server/cluster"
)

// In these headers a node tells the leader what only it can know of a client. It overwrites whatever the client sent in them.
const clientHeader, secureHeader = "Meetclub-Client", "Meetclub-Secure"

func (n *node) transport(channel cluster.Channel) *http.Transport {
	return &http.Transport{
		DisableCompression: true, MaxIdleConnsPerHost: 128, IdleConnTimeout: time.Minute,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			select {
			case <-n.started:
				return n.cluster.DialLeader(ctx, channel)
			default:
				return nil, cluster.ErrNoLeader
			}
		},
	}
}

func (n *node) proxy(channel cluster.Channel, failed func(http.ResponseWriter, *http.Request, error)) http.Handler {
	return &httputil.ReverseProxy{
		Transport: n.transport(channel), ErrorHandler: failed, ErrorLog: slog.NewLogLogger(n.config.Log.Handler(), slog.LevelDebug),
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host, p.Out.URL.RawQuery = "http", "leader", p.In.URL.RawQuery
			p.Out.Header.Set(clientHeader, p.In.RemoteAddr)
			p.Out.Header.Set(secureHeader, strconv.FormatBool(p.In.TLS != nil))
		},
	}
}

// forwardRequests passes every request and socket on to the leader.
func (n *node) forwardRequests() http.Handler {
	leader := n.proxy(webChannel, refuseUnforwarded)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A load balancer needs its answer at once. A new node is not healthy before it has its vote.
		if r.URL.Path == "/healthz" && !n.cluster.Ready() {
			refuseUnforwarded(w, r, cluster.ErrNoLeader)
		} else {
			leader.ServeHTTP(rest.WithTimeouts(w), r)
		}
	})
}

func refuseUnforwarded(w http.ResponseWriter, r *http.Request, err error) {
	if !errors.Is(err, cluster.ErrNoLeader) { // The leader may have had the request.
		err = cluster.ErrLeaderChanged
	}
	if strings.HasPrefix(r.URL.Path, rest.Prefix) {
		rest.Refuse(w, r, err)
	} else {
		http.Error(w, fault.From(err).Message(rest.LanguageOf(r)), http.StatusServiceUnavailable)
	}
}

// forwardTURN passes relay connections on to the leader, whose engine carries the media.
func (n *node) forwardTURN(listener net.Listener) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() {
				defer client.Close()
				leader, err := n.cluster.DialLeader(ctx, turnChannel)
				if err != nil {
					return
				}
				defer leader.Close()
				// Whichever direction ends first, for whatever reason, ends the other.
				connected, end := context.WithCancel(ctx)
				running.Go(func() { _, _ = io.Copy(leader, client); end() })
				running.Go(func() { _, _ = io.Copy(client, leader); end() })
				<-connected.Done()
			})
		}
	})
	return func() error {
		cancel()
		defer running.Wait()
		return listener.Close()
	}
}
