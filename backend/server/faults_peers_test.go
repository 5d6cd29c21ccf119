//go:build peers

package server_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/clustertest"
	"meetclub/backend/workflow/live/room"
)

func TestAClusterKeepsItsPromisesThroughKillsPausesAndPartitions(t *testing.T) {
	binary, err := filepath.Abs("../../build/bin/meetclub")
	require.NoError(t, err)
	c := clustertest.Start(t, binary, t.Output())
	load := c.StartLoad()

	// A leader that is cut off gives up its room, which goes on under the next.
	leader, follower := c.AwaitWhole()
	number := c.Owner.Call("POST /meetings", apitest.Fields{"topic": "Only once"}).Text("number")
	host, before := leader.For(c.Owner).Join(room.Join{Number: number})
	host.Send(room.Say{Text: "before the partition"})
	host.Send(room.Control{Locked: new(true)}) // Its audit entry is saved together with the room.
	apitest.Until(t, "the room is saved", func() bool { return c.Owner.Call("GET /audit/page?keywords="+number).Text("total") != "0" })
	mend := clustertest.CutOff(leader)
	<-host.Done()
	assert.Equal(t, "no_leader", leader.For(c.Owner).Call("POST /meetings", apitest.Fields{"topic": "Refused"}).Reason)
	load.AwaitWrite()
	_, after := follower.For(c.Owner).Join(room.Join{Number: number, Key: before.Key})
	assert.Equal(t, before.Self, after.Self)
	assert.Contains(t, fmt.Sprint(after.Chat), "before the partition")
	mend()

	for _, step := range []struct {
		fault    clustertest.Fault
		onLeader bool
	}{{clustertest.Killed, true}, {clustertest.Paused, true}, {clustertest.Killed, false}, {clustertest.CutOff, false}, {clustertest.Paused, false}} {
		leader, victim := c.AwaitWhole()
		if step.onLeader {
			victim = leader
		}
		mend := step.fault(victim)
		for range 10 {
			load.AwaitWrite()
		}
		mend()
	}
	c.AwaitWhole()
	verdict := load.Stop()
	t.Logf("%+v", verdict)
	assert.Positive(t, verdict.Scheduled)
	assert.Zero(t, verdict.Lost)
	assert.True(t, verdict.Linearizable)
}
