package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/clustertest"
	"meetclub/backend/workflow/system"
)

// failover kills and cuts off nodes 50 times under load. Every fifth time it is a follower, and otherwise the leader.
func failover(b *bench) {
	binary, err := filepath.Abs("build/bin/meetclub")
	require.NoError(b, err)
	c := clustertest.Start(b, binary, io.Discard)
	load := c.StartLoad()
	var gaps []time.Duration
	for i := range 50 {
		victim, follower := c.AwaitWhole()
		fault, killsLeader := []clustertest.Fault{clustertest.Killed, clustertest.CutOff}[i%2], i%2 == 0
		if i%5 == 4 {
			victim, killsLeader = follower, false
		}
		began := time.Now()
		mend := fault(victim)
		if load.AwaitWrite(); killsLeader {
			gaps = append(gaps, time.Since(began))
		}
		mend()
	}
	c.AwaitWhole()
	verdict := load.Stop()
	b.recordTimes("writeAfterLeaderKill", 10*time.Second, gaps)
	b.atMost("writesAcknowledged", float64(verdict.Scheduled), 0)
	b.record("writesLost", float64(verdict.Lost), "0", verdict.Lost == 0)
	b.record("linearizableOperations", float64(verdict.Operations), "all", verdict.Linearizable)
}

// clusterCost compares a write with a single server's, and counts the elections that heavy work causes.
func clusterCost(b *bench) {
	medianWrite := func(c *apitest.Client) time.Duration {
		times := timeEach(500, func() { c.Call("POST /meetings", apitest.Fields{"topic": "Timed"}).OK() })
		return slices.Sorted(slices.Values(times))[len(times)/2]
	}
	single := b.serve(nil)
	alone := medianWrite(single.Owner)
	single.kill()

	nodes := b.serveCluster()
	var slowest time.Duration
	for _, n := range nodes {
		slowest = max(slowest, medianWrite(n.Owner))
	}
	b.atMost("singleWriteMs", alone.Seconds()*1000, 0)
	b.atMost("clusterWriteRatio", slowest.Seconds()/alone.Seconds(), 4)

	elections := func(name string, work func()) {
		before := nodes[0].newestTerm()
		work()
		time.Sleep(5 * time.Second) // The followers finish applying, and any election shows.
		count := nodes[0].newestTerm() - before
		b.record(name, float64(count), "0", count == 0)
	}
	workbook := staffWorkbook(b, 100_000)
	elections("electionsDuringImport", func() { upload(b, nodes[0].Owner, workbook, 100_000) })
	elections("electionsDuringMeeting", func() {
		b.openLargeMeetingOn(nodes[0], 3, 1).settleAt(150)
		time.Sleep(30 * time.Second)
	})
}

// serveCluster runs three nodes on loopback until the scenario ends.
func (b *bench) serveCluster() (nodes []*process) {
	peers := []string{apitest.FreeAddress(b).String(), apitest.FreeAddress(b).String(), apitest.FreeAddress(b).String()}
	require.NoError(b, os.Setenv("MEETCLUB_CLUSTER_SECRET", "a secret of at least 32 characters"))
	for _, peer := range peers {
		n := b.newProcess("--cluster", peer, "--peers", strings.Join(peers, ","))
		n.start()
		b.Cleanup(n.kill)
		nodes = append(nodes, n)
	}
	for _, n := range nodes {
		apitest.Until(b, "the node has joined", func() bool { return n.Guest.Call("GET //healthz").Status == 200 })
		n.Owner = n.Guest.SignIn(apitest.OwnerEmail)
	}
	return nodes
}

func (p *process) newestTerm() uint64 {
	nodes, err := server.ClusterNodes(context.Background(), p.data)
	require.NoError(p.b, err)
	return slices.MaxFunc(nodes, func(x, y system.ClusterNode) int { return int(x.Term) - int(y.Term) }).Term
}
