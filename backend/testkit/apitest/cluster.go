package apitest

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/server"
	"meetclub/backend/server/cluster"
	"meetclub/backend/workflow/system"
)

// A Cluster is three nodes inside the test's process. They can be stopped, but not killed or cut off; package
// clustertest does that.
type Cluster []*Node

// A Node is one of them.
type Node struct {
	*server.Server
	Config server.Config
	Guest  *Client
	t      *testing.T
}

// NewCluster configures the nodes, and starts none.
func NewCluster(t *testing.T, adjust ...func(*server.Config)) (c Cluster) {
	peers := []string{FreeAddress(t).String(), FreeAddress(t).String(), FreeAddress(t).String()}
	for _, address := range peers {
		n := &Node{Config: NewConfig(t), t: t}
		n.Config.HTTP = FreeAddress(t).String()
		// A leader that is stopped hands over at once, so more patience costs little, and keeps a busy machine from causing elections.
		n.Config.Cluster = cluster.Config{Address: address, Peers: peers, Secret: "a secret of at least 32 characters", Version: "test", Patience: 6 * time.Second}
		for _, change := range adjust {
			change(&n.Config)
		}
		n.Guest, c = &Client{T: t, URL: "http://" + n.Config.HTTP}, append(c, n)
	}
	return c
}

// Start starts the nodes that are not running, and waits until all of them work.
func (c Cluster) Start() Cluster {
	for _, n := range c {
		if n.Server == nil {
			n.Start()
		}
	}
	for _, n := range c {
		Until(n.t, "the node is healthy, and sees the others so", func() bool {
			return system.SpareNodes(n.Nodes()) == 1 && n.Guest.Call("GET //healthz").Status == http.StatusOK
		})
	}
	return c
}

// Leader returns the running node that leads, and the others.
func (c Cluster) Leader() (leader *Node, others Cluster) {
	var i int
	Until(c[0].t, "a node leads", func() bool {
		i = slices.IndexFunc(c, func(n *Node) bool {
			return n.Server != nil && slices.ContainsFunc(n.Nodes(), func(seen system.ClusterNode) bool {
				return seen.Address == n.Config.Cluster.Address && seen.Role == system.Leader
			})
		})
		return i >= 0
	})
	return c[i], slices.Delete(slices.Clone(c), i, i+1)
}

// Start returns before the node has found the others.
func (n *Node) Start() {
	started, err := server.Start(n.Config)
	require.NoError(n.t, err)
	n.t.Cleanup(func() { assert.NoError(n.t, started.Close()) })
	n.Server = started
}

// Stop shuts the node down in good order.
func (n *Node) Stop() {
	require.NoError(n.t, n.Close())
	n.Server = nil
}

// Nodes returns what this node knows of all of them.
func (n *Node) Nodes() []system.ClusterNode {
	nodes, err := server.ClusterNodes(n.t.Context(), n.Config.Data)
	assert.NoError(n.t, err)
	return nodes
}

// For returns the same person's client on this node.
func (n *Node) For(c *Client) *Client {
	return &Client{T: c.T, URL: n.Guest.URL, Token: c.Token, Header: c.Header}
}
