// Package livekit is the media engine that delegates to a LiveKit server or cluster. It owns the list of who should be
// in each room with which grant, and keeps LiveKit in line with it through LiveKit's room service.
//
// Clients' signalling is proxied through this server, because LiveKit cannot revoke a token. The proxy checks that the
// ticket is still valid, and LiveKit's own HTTP port can stay private. Media flows directly between the clients and
// LiveKit.
package livekit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	lk "github.com/livekit/protocol/livekit"
	"github.com/livekit/protocol/logger"
	lksdk "github.com/livekit/server-sdk-go/v2"

	"meetclub/backend/base/socket"
	"meetclub/backend/media"
)

// Name is the engine's name in a [media.Ticket].
const Name = "livekit"

// dialTimeout is how long we wait for a node to accept a connection before we try the next.
const dialTimeout = 2 * time.Second

// SilenceSDK stops LiveKit's SDK from logging to standard error. The SDK has one logger for the whole process.
var SilenceSDK = sync.OnceFunc(func() { lksdk.SetLogger(logger.LogRLogger(logr.Discard())) })

// Config holds LiveKit's addresses, and the API key with which we authenticate to it.
type Config struct {
	URLs        []string // of nodes of one cluster, or of their load balancer
	Key, Secret string
	Log         *slog.Logger
}

// A node is one address of the cluster. Every room can be reached through any node.
type node struct {
	url *url.URL
	*lksdk.RoomServiceClient
}

// Engine implements [media.Engine].
type Engine struct {
	Config
	nodes   []node
	current atomic.Int32 // the index of the node that last answered
	rooms   sync.Map     // media.RoomID → *room

	inCharge func() error // See [Engine.Fence]. It may be nil.
}

// New checks the configuration but does not contact LiveKit, so that the server can start while LiveKit is down.
func New(config Config) (*Engine, error) {
	SilenceSDK()
	if len(config.URLs) == 0 || config.Key == "" || config.Secret == "" {
		return nil, errors.New("an address, a key and a secret are all needed")
	}
	e := &Engine{Config: config}
	for _, raw := range config.URLs {
		address, err := url.Parse(raw)
		if err == nil {
			address.Scheme = map[string]string{"http": "http", "ws": "http", "https": "https", "wss": "https"}[address.Scheme]
		}
		if err != nil || address.Scheme == "" || address.Host == "" {
			return nil, fmt.Errorf("%q is not an address such as http://10.0.0.5:7880", raw)
		}
		e.nodes = append(e.nodes, node{address, lksdk.NewRoomServiceClient(address.String(), config.Key, config.Secret)})
	}
	return e, nil
}

// Close implements [media.Engine].
func (*Engine) Close() error { return nil }

// Messages implements [media.Engine]. It lists nothing, because LiveKit has its own signalling protocol in protocol
// buffers.
func (*Engine) Messages() (fromClient, fromServer socket.Catalogue) { return nil, nil }

// Open implements [media.Engine]. The room is created in LiveKit only when the first client connects.
func (e *Engine) Open(ctx context.Context, id media.RoomID) (media.Room, error) {
	if err := e.Check(ctx); err != nil {
		return nil, err
	}
	r := openRoom(e, id)
	e.rooms.Store(id, r)
	return r, nil
}

// Check returns an error if LiveKit cannot be reached, or does not accept our key.
func (e *Engine) Check(ctx context.Context) error {
	return e.call(ctx, func(n node) error {
		_, err := n.ListRooms(ctx, &lk.ListRoomsRequest{Names: []string{"-"}})
		return err
	})
}

// call runs a room service request on a reachable node. Any failure is wrapped in [media.ErrUnavailable].
func (e *Engine) call(ctx context.Context, call func(node) error) error {
	n, err := e.reachableNode(ctx)
	if err != nil {
		return err
	}
	if err := call(n); err != nil {
		return media.ErrUnavailable.WithCause(fmt.Errorf("LiveKit at %s: %w", n.url.Host, err))
	}
	return nil
}

// reachableNode returns the first node that accepts a TCP connection, starting with the one that last did.
func (e *Engine) reachableNode(ctx context.Context) (node, error) {
	var failures error
	for i, first := 0, int(e.current.Load()); i < len(e.nodes); i++ {
		index := (first + i) % len(e.nodes)
		n, port := e.nodes[index], e.nodes[index].url.Port()
		if port == "" {
			port = n.url.Scheme
		}
		conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", net.JoinHostPort(n.url.Hostname(), port))
		if err == nil {
			e.current.Store(int32(index))
			return n, conn.Close()
		}
		failures = errors.Join(failures, err)
	}
	return node{}, media.ErrUnavailable.WithCause(fmt.Errorf("no LiveKit node answers: %w", failures))
}
