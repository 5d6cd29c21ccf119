package server_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/workflow/live/room"
	"meetclub/backend/workflow/system"
)

// topics schedules one more meeting, and returns the topics of all.
func topics(c *apitest.Client, topic string) (all []string) {
	c.Call("POST /meetings", apitest.Fields{"topic": topic, "start": "2037-01-01T09:00:00"}).OK()
	var page struct{ List []struct{ Topic string } }
	c.Call("GET /meetings/page?pageSize=100").Into(&page)
	for _, m := range page.List {
		all = append(all, m.Topic)
	}
	slices.Sort(all)
	return all
}

// The steps of this test are those of docs/cluster.md, in its order.
func TestAClustersLifeFromOneServerAndBack(t *testing.T) {
	t.Parallel()
	key := filepath.Join(t.TempDir(), "key")
	require.NoError(t, server.NewSecretKey(key))
	secure := func(c *server.Config) {
		c.SecretKey, c.Domain, c.HTTPS = key, "https://meet.example.com", apitest.FreeAddress(t).String()
	}
	single := apitest.Start(t, secure)
	owner, roots := single.Owner, x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(single.Guest.Call("GET //ca.crt").Body))
	topics(owner, "a")
	require.NoError(t, single.Close())

	// The server with the data is the last of the peers, so it is not the one that would found an empty cluster.
	nodes := apitest.NewCluster(t, secure)
	nodes[2].Config.Data = single.Config.Data
	nodes.Start()
	var serials []string
	for _, n := range nodes {
		conn, err := tls.Dial("tcp", n.Config.HTTPS, &tls.Config{RootCAs: roots, ServerName: "meet.example.com"})
		require.NoError(t, err, "the first server's authority is still trusted")
		serials = append(serials, conn.ConnectionState().PeerCertificates[0].SerialNumber.String())
		require.NoError(t, conn.Close())
	}
	assert.Len(t, slices.Compact(serials), 1)
	assert.Equal(t, []string{"a", "b"}, topics(nodes[0].For(owner), "b"))

	// An upgrade, one node at a time.
	for i, n := range nodes {
		n.Stop()
		other := nodes[(i+1)%3].For(owner)
		topics(other, fmt.Sprint("c", i))
		apitest.Until(t, "the dashboard warns", func() bool { return strings.Contains(string(other.Call("GET /dashboard").Body), "One more loss") })
		n.Config.Cluster.Version = "next"
		nodes.Start()
		apitest.Until(t, "the dashboard compares the versions", func() bool {
			body := string(other.Call("GET /dashboard").Body)
			return !strings.Contains(body, "One more loss") && strings.Contains(body, "different versions") == (i < 2)
		})
	}

	// One node is replaced at its own address, and then another at a new one.
	leader, others := nodes.Leader()
	others[0].Stop()
	others[0].Config.Data = t.TempDir()
	nodes.Start()
	others[1].Stop()
	others[1].Config.Data, others[1].Config.Cluster.Address = t.TempDir(), apitest.FreeAddress(t).String()
	for _, n := range nodes {
		n.Config.Cluster.Peers = []string{nodes[0].Config.Cluster.Address, nodes[1].Config.Cluster.Address, nodes[2].Config.Cluster.Address}
	}
	others[1].Start()
	for _, n := range []*apitest.Node{others[0], leader} {
		n.Stop()
		n.Start()
	}
	nodes.Start()
	leader.Stop() // The two new nodes are a majority only if the old ones have been removed.
	wanted := []string{"a", "b", "c0", "c1", "c2", "d"}
	assert.Equal(t, wanted, topics(others[0].For(owner), "d"))

	backup, restored := filepath.Join(t.TempDir(), "backup"), t.TempDir()
	require.NoError(t, server.Backup(t.Context(), others[1].Config.Data, backup, false))
	require.NoError(t, server.Restore(t.Context(), restored, backup))
	alone := apitest.Start(t, secure, func(c *server.Config) { c.Data = restored })
	assert.Equal(t, append(wanted, "e"), topics(alone.Owner, "e"))
	assert.Equal(t, single.Fingerprint, alone.Fingerprint)

	// Two nodes are lost.
	others[0].Stop()
	others[1].Stop()
	survivor := apitest.NewConfig(t)
	survivor.Data, survivor.SecretKey = others[1].Config.Data, key
	_, err := server.Start(survivor)
	require.ErrorContains(t, err, "leave-cluster")
	_, err = server.ResetPassword(survivor.Data, "", server.WithSecretKey(key))
	require.ErrorContains(t, err, "belongs to a cluster")
	require.NoError(t, server.LeaveCluster(survivor.Data, key))
	again := apitest.NewCluster(t, secure)
	again[1].Config.Data = survivor.Data
	assert.Equal(t, append(wanted, "f"), topics(again.Start()[0].For(owner), "f"))
}

func TestEveryNodeServesTheSameProduct(t *testing.T) {
	t.Parallel()
	nodes := apitest.NewCluster(t, func(c *server.Config) { c.Metrics = apitest.FreeAddress(t).String() }).Start()
	leader, others := nodes.Leader()
	owner := others[0].Guest.With("Meetclub-Client", "192.0.2.1:1").SignIn(apitest.OwnerEmail)
	assert.NotContains(t, string(owner.Call("GET /audit/page").Body), "192.0.2.1", "a client cannot choose its address")

	revoked := others[1].Guest.SignIn(apitest.OwnerEmail)
	leader.For(revoked).Call("POST /auth/logout").OK()
	for _, n := range nodes {
		assert.Equal(t, http.StatusUnauthorized, n.For(revoked).Call("GET /users/me").Status)
	}

	for _, n := range nodes {
		response, err := http.Get("http://" + n.Config.Metrics + "/metrics")
		require.NoError(t, err)
		metrics, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Contains(t, string(metrics), "meetclub_cluster_spare_nodes 1")
		assert.Equal(t, n == leader, strings.Contains(string(metrics), "meetclub_rooms 0"))
	}

	number := owner.Call("POST /meetings", apitest.Fields{"topic": "Through a change"}).Text("number")
	host, before := owner.Join(room.Join{Number: number})
	host.Send(room.Say{Text: "still here"})
	apitest.Next[room.ChatLine](host)
	leader.Stop()
	<-host.Done()
	_, after := others[1].For(owner).Join(room.Join{Number: number, Key: before.Key})
	assert.Equal(t, before.Self, after.Self)
	assert.Contains(t, fmt.Sprint(after.Chat), "still here")

	recovered, err := server.ResetPassword(others[0].Config.Data, "")
	require.NoError(t, err)
	others[1].Guest.Login(apitest.OwnerEmail, recovered.Password).OK()
}

func TestAClusterIsNotFoundedOverDataOrWithAStranger(t *testing.T) {
	t.Parallel()
	nodes := apitest.NewCluster(t)
	for _, n := range nodes[:2] {
		used := apitest.Start(t)
		require.NoError(t, used.Close())
		n.Config.Data = used.Config.Data
	}
	secret := nodes[2].Config.Cluster.Secret
	nodes[2].Config.Cluster.Secret += "!"
	for _, n := range nodes {
		n.Start()
	}
	apitest.Until(t, "the stranger is named", func() bool {
		return slices.ContainsFunc(nodes[0].Nodes(), func(n system.ClusterNode) bool { return strings.Contains(n.Problem, "another MEETCLUB_CLUSTER_SECRET") })
	})
	assert.Equal(t, http.StatusServiceUnavailable, nodes[0].Guest.Call("GET //healthz").Status)

	nodes[2].Stop()
	nodes[2].Config.Cluster.Secret = secret
	nodes[2].Start()
	require.ErrorContains(t, nodes[1].Wait(t.Context()), "give the others empty folders")
	for _, n := range nodes {
		n.Stop()
	}
	require.NoError(t, os.RemoveAll(nodes[1].Config.Data))
	nodes.Start()

	nodes[2].Stop()
	used := apitest.Start(t)
	require.NoError(t, used.Close())
	nodes[2].Config.Data = used.Config.Data
	nodes[2].Start()
	require.ErrorContains(t, nodes[2].Wait(t.Context()), "would overwrite the data")
	nodes[2].Stop()
	used.Restart() // The refused node is still a single server.
}
