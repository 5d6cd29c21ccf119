package clustertest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/workflow/system"
)

const peers = "10.77.0.1:7900,10.77.0.2:7900,10.77.0.3:7900"

// Cluster is three nodes and their load balancer.
type Cluster struct {
	Nodes []*Node
	Owner *apitest.Client // It goes through the load balancer.
	t     apitest.T
}

// Node is one process on its own host.
type Node struct {
	URL string // It leads to this node alone, also while the node is cut off from the others.

	host             *host
	ip, data, binary string
	log              io.Writer
	process          *exec.Cmd
}

// The upstream and its proxy settings are those of docs/cluster.md.
const nginxConfig = `daemon off; master_process off; user root; pid DIR/nginx.pid; events {}
http {
  access_log off; client_body_temp_path DIR; proxy_temp_path DIR; fastcgi_temp_path DIR; uwsgi_temp_path DIR; scgi_temp_path DIR;
  upstream meetclub { server 10.77.0.1:8080 fail_timeout=3s; server 10.77.0.2:8080 fail_timeout=3s; server 10.77.0.3:8080 fail_timeout=3s; }
  proxy_http_version 1.1; proxy_connect_timeout 1s; proxy_next_upstream error timeout http_502 http_503;
  proxy_set_header Host $http_host; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;
  server { listen unix:DIR/all; location / { proxy_pass http://meetclub; } }
  server { listen unix:DIR/1; location / { proxy_pass http://10.77.0.1:8080; } }
  server { listen unix:DIR/2; location / { proxy_pass http://10.77.0.2:8080; } }
  server { listen unix:DIR/3; location / { proxy_pass http://10.77.0.3:8080; } }
}`

// Start forms a cluster from three empty folders, and signs the owner in. The nodes' logs go to log.
func Start(t apitest.T, binary string, log io.Writer) *Cluster {
	folder, err := os.MkdirTemp("", "meetclub")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	c, hub := &Cluster{t: t}, newHost(t, nil)
	hub.run("ip link add switch type bridge; ip addr add 10.77.0.254/24 dev switch; ip link set switch up")
	for _, name := range []string{"1", "2", "3"} {
		n := &Node{
			URL: expose(t, filepath.Join(folder, name)), host: newHost(t, hub), ip: "10.77.0." + name, data: filepath.Join(folder, "data"+name), binary: binary, log: log,
		}
		hub.run(fmt.Sprintf("ip link add port%[1]s type veth peer name wire netns %[2]s; ip link set port%[1]s master switch up", name, n.host.pid))
		n.host.run("ip addr add " + n.ip + "/24 dev wire; ip link set wire up")
		n.Start()
		t.Cleanup(n.Kill)
		c.Nodes = append(c.Nodes, n)
	}
	config := filepath.Join(folder, "nginx.conf")
	require.NoError(t, os.WriteFile(config, []byte(strings.ReplaceAll(nginxConfig, "DIR", folder)), 0o600))
	nginx := hub.command("nginx", "-e", filepath.Join(folder, "nginx.log"), "-c", config)
	nginx.Stderr = log
	require.NoError(t, nginx.Start())
	t.Cleanup(func() { _, _ = nginx.Process.Kill(), nginx.Wait() })
	c.AwaitWhole()
	c.Owner = (&apitest.Client{T: t, URL: expose(t, filepath.Join(folder, "all"))}).SignIn(apitest.OwnerEmail)
	return c
}

// AwaitWhole waits until all three nodes serve, and returns the leader and a follower.
func (c *Cluster) AwaitWhole() (leader, follower *Node) {
	apitest.Until(c.t, "the cluster is whole", func() bool {
		seen, _ := server.ClusterNodes(context.Background(), c.Nodes[0].data) // It fails while the node starts.
		i := slices.IndexFunc(seen, func(n system.ClusterNode) bool { return n.Role == system.Leader })
		if i < 0 || system.SpareNodes(seen) < 1 || slices.ContainsFunc(c.Nodes, func(n *Node) bool { return !n.healthy() }) {
			return false
		}
		leader, follower = c.Nodes[i], c.Nodes[(i+1)%len(c.Nodes)]
		return true
	})
	return leader, follower
}

func (n *Node) healthy() bool {
	response, err := (&http.Client{Timeout: time.Second}).Get(n.URL + "/healthz")
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// For returns the same person's client on this node.
func (n *Node) For(c *apitest.Client) *apitest.Client {
	return &apitest.Client{T: c.T, URL: n.URL, Token: c.Token}
}

// Start starts the node's process.
func (n *Node) Start() {
	n.process = n.host.command(n.binary, "serve", "--data", n.data, "--http", n.ip+":8080", "--https", "off", "--cluster", n.ip+":7900", "--peers", peers)
	n.process.Env = append(n.process.Env,
		"MEETCLUB_CLUSTER_SECRET=a secret of at least 32 characters", "MEETCLUB_OWNER_EMAIL="+apitest.OwnerEmail, "MEETCLUB_OWNER_PASSWORD="+apitest.Password)
	n.process.Stderr = n.log
	require.NoError(n.host.t, n.process.Start())
}

// Kill ends the process at once.
func (n *Node) Kill() { _, _ = n.process.Process.Kill(), n.process.Wait() }

// A Fault is something that goes wrong with a node. It returns what puts the node right again.
type Fault func(*Node) (mend func())

// Killed is a crash.
func Killed(n *Node) (mend func()) {
	n.Kill()
	return n.Start
}

// Paused is a machine that stalls, and later goes on as if no time had passed.
func Paused(n *Node) (mend func()) {
	n.host.run(fmt.Sprint("kill -STOP ", n.process.Process.Pid))
	return func() { n.host.run(fmt.Sprint("kill -CONT ", n.process.Process.Pid)) }
}

// CutOff is a partition: the node's packets to and from the other nodes vanish, and clients still reach it.
func CutOff(n *Node) (mend func()) {
	n.host.run(`nft 'table inet wall {
		chain in { type filter hook input priority 0; iifname wire ip saddr != 10.77.0.254 drop; }
		chain out { type filter hook postrouting priority 0; oifname wire ip daddr != 10.77.0.254 drop; }
	}'`)
	return func() { n.host.run("nft flush ruleset") }
}
