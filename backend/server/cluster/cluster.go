// Package cluster keeps the database of several nodes the same, with hashicorp/raft, and tells one of them to lead.
//
// It owns the folder "cluster" in the data folder, which holds Raft's log, and the port on which nodes talk to each other.
// It knows nothing of meetings. Package server runs the whole product inside a [Term] on the leader, and has every node
// pass its clients on through [Node.DialLeader].
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/raft"

	"meetclub/backend/base/store"
	"meetclub/backend/workflow/system"
)

const (
	// DefaultPatience is a compromise. A needless election interrupts every meeting, so a short stall must not cause one.
	DefaultPatience = 1500 * time.Millisecond
	// watchInterval is how soon a node acts on a change of leader.
	watchInterval = 50 * time.Millisecond
	// keptEntries is how far a node may fall behind and still catch up from the log. Beyond that it gets the whole database.
	keptEntries = 4096

	minSecret, maxPeers = 32, 7
)

// Config describes one node.
type Config struct {
	Address string   // where this node listens for the others
	Peers   []string // the addresses of all nodes, this one included
	Secret  string
	// Patience is how long a node waits for a sign of the leader, and the leader for a majority. 0 is [DefaultPatience].
	Patience time.Duration

	Data    string
	Key     *store.Key // nil unless the stored secrets are encrypted
	Version string
	Log     *slog.Logger

	// Found is called on the node from whose data a new cluster starts. It leaves a current database in the data folder.
	Found func() error
	// Lead is called when this node has become the leader, and stop when it no longer is.
	Lead func(*Term) (stop func(), err error)
}

func (c *Config) check() error {
	c.Peers = slices.Compact(slices.Sorted(slices.Values(c.Peers)))
	for _, peer := range c.Peers {
		if host, _, err := net.SplitHostPort(peer); err != nil || host == "" {
			return fmt.Errorf("--peers: %q is not an address such as 10.0.0.1:7900", peer)
		}
	}
	switch {
	case !slices.Contains(c.Peers, c.Address):
		return errors.New("--peers must list every node's --cluster address, this one's too, spelt in the same way")
	case len(c.Peers) > maxPeers:
		return fmt.Errorf("--peers: a cluster has at most %d nodes", maxPeers)
	case len(c.Secret) < minSecret:
		return fmt.Errorf("MEETCLUB_CLUSTER_SECRET must have at least %d characters, and be the same on all nodes", minSecret)
	}
	return nil
}

// A Node is this process as a member of a cluster.
type Node struct {
	config  Config
	log     *raftLog
	replica *replica
	port    *port

	raft   atomic.Pointer[raft.Raft] // nil until the node has founded a cluster, or has found one to join
	term   atomic.Pointer[Term]      // nil unless it is serving as the leader
	leader atomic.Pointer[leader]
	nodes  atomic.Pointer[[]system.ClusterNode]

	failed  chan error
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
}

// Start returns as soon as the node listens. It goes on to look for the others.
func Start(config Config) (_ *Node, err error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	config.Patience = cmp.Or(config.Patience, DefaultPatience)
	n := &Node{config: config, failed: make(chan error, 1)}
	n.ctx, n.stop = context.WithCancel(context.Background())
	n.leader.Store(newLeader(""))
	n.nodes.Store(new([]system.ClusterNode))
	if n.log, err = openLog(config.Data); err != nil {
		return nil, err
	}
	n.replica = &replica{folder: config.Data, key: config.Key, log: n.log, fail: n.fail}
	member, err := raft.HasExistingState(n.log, n.log, n.replica)
	if member && err == nil {
		err = n.replica.reopen()
	}
	if err == nil {
		n.port, err = listen(config.Address, config.Secret, n.log.id)
	}
	if err != nil {
		return nil, errors.Join(err, n.closeFiles())
	}
	n.port.serve(n.receiver)
	n.running.Go(func() { n.fail(n.run(member)) })
	return n, nil
}

func (n *Node) run(member bool) error {
	if !member {
		if err := n.form(); err != nil {
			return err
		}
	}
	r, err := n.startRaft()
	if err != nil {
		return err
	}
	n.raft.Store(r)
	n.running.Go(func() { n.watchLeader(r) })
	n.running.Go(func() { n.watchNodes(r) })
	n.leadWhenElected(r)
	return nil
}

func (n *Node) startRaft() (*raft.Raft, error) {
	c := raft.DefaultConfig()
	c.LocalID = raft.ServerID(n.log.id)
	c.HeartbeatTimeout, c.ElectionTimeout, c.LeaderLeaseTimeout = n.config.Patience, n.config.Patience, n.config.Patience
	// A snapshot costs nothing, because the database itself is the snapshot.
	c.NoSnapshotRestoreOnStart, c.SnapshotInterval, c.SnapshotThreshold, c.TrailingLogs = true, 10*time.Second, keptEntries/4, keptEntries
	c.ShutdownOnRemove = false
	// Raft reports every failed heartbeat. We report only the changes, and keep its lines for the debug level.
	c.Logger = hclog.FromStandardLogger(slog.NewLogLogger(n.config.Log.Handler(), slog.LevelDebug), &hclog.LoggerOptions{Name: "raft", Level: hclog.Info})
	transport := raft.NewNetworkTransportWithLogger(n.port.raft, 3, rpcTimeout, c.Logger)
	cached, err := raft.NewLogCache(64, n.log)
	if err != nil {
		return nil, err
	}
	c.LeaderLeaseTimeout -= time.Millisecond // It may not exceed the shorter timeout below.
	r, err := raft.NewRaft(c, n.replica, cached, n.log, n.replica, transport)
	if err != nil || len(voters(r)) != 1 || !voters(r)[n.log.id] {
		return r, err
	}
	// The only voter need not wait for another leader. Any shorter timeout makes Raft hold its election at once.
	sooner := r.ReloadableConfig()
	sooner.HeartbeatTimeout = c.LeaderLeaseTimeout
	return r, r.ReloadConfig(sooner)
}

// fail reports an error with which this node cannot go on. The others carry on without it.
func (n *Node) fail(err error) {
	if err != nil && n.ctx.Err() == nil {
		select {
		case n.failed <- err:
		default:
		}
	}
}

// Failed yields the error with which the node has stopped working. The caller must then close it.
func (n *Node) Failed() <-chan error { return n.failed }

// DB returns this node's replica, which may lag behind the leader's. It is nil until the node has joined.
func (n *Node) DB() *store.DB { return n.replica.db.Load() }

// Close stops the node. A leader first ends its term and hands over, so that the others need not wait for an election.
func (n *Node) Close() (err error) {
	n.stop()
	n.running.Wait()
	n.leader.Load().cancel()
	r := n.raft.Load()
	if r != nil && r.State() == raft.Leader {
		n.handOver(r)
	}
	n.port.close() // This comes first, because Raft waits for its calls to nodes that are down.
	if r != nil {
		err = r.Shutdown().Error()
	}
	return errors.Join(err, n.closeFiles())
}

// closeFiles leaves no trace of a node that never got into a cluster, so that its folder is still a single server's.
func (n *Node) closeFiles() error {
	member, err := raft.HasExistingState(n.log, n.log, n.replica)
	if err = errors.Join(err, n.replica.close(), n.log.Close()); err != nil || member {
		return err
	}
	return os.RemoveAll(filepath.Join(n.config.Data, Folder))
}

// sleep waits, and reports whether ctx is still alive.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
