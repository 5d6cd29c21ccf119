package cluster

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/raft"

	"meetclub/backend/base/store"
	"meetclub/backend/workflow/system"
)

// closeEnough is the lag, in entries of the log, at which a new node gets its vote.
const closeEnough = 64

// form returns when a node that is in no cluster has founded one, or may wait to be added to one.
//
// A cluster is founded only when every node has answered that it is in none. Otherwise the silent one might hold the
// company's data, or belong to a cluster that is running without us.
func (n *Node) form() error {
	for {
		all := n.survey(n.ctx)
		own := slices.DeleteFunc(slices.Clone(all), func(s status) bool { return !s.OwnData })
		switch {
		case slices.ContainsFunc(all, func(s status) bool { return s.Cluster != "" }):
			if hasDatabase(n.config.Data) {
				return fmt.Errorf("the other nodes have a cluster already, which would overwrite the data in %s; give this node an empty folder", n.config.Data)
			}
			return nil
		case slices.ContainsFunc(all, func(s status) bool { return s.err != nil }):
		case len(own) > 1:
			return fmt.Errorf("both %s and %s have data, and a cluster starts from that of one node; give the others empty folders", own[0].address, own[1].address)
		case append(own, all...)[0].address == n.config.Address:
			return n.found()
		}
		if !sleep(n.ctx, redialInterval) {
			return n.ctx.Err()
		}
	}
}

// found starts a cluster of this node alone. Its log begins after a snapshot, so every other node gets the database first.
func (n *Node) found() error {
	if err := n.config.Found(); err != nil {
		return err
	}
	db, err := store.OpenReplica(n.config.Data, n.config.Key)
	if err != nil {
		return err
	}
	if err := errors.Join(db.SetPosition(store.Position{Cluster: rand.Text(), Applied: 1}), db.Close()); err != nil {
		return err
	}
	self := raft.Server{Suffrage: raft.Voter, ID: raft.ServerID(n.log.id), Address: raft.ServerAddress(n.port.raft.Addr().String())}
	err = n.log.setSnapshot(raft.SnapshotMeta{
		Version: raft.SnapshotVersionMax, Index: 1, Configuration: raft.Configuration{Servers: []raft.Server{self}}, ConfigurationIndex: 1,
	})
	if err != nil {
		return err
	}
	n.config.Log.Info("founded a cluster", "peers", strings.Join(n.config.Peers, ","))
	return n.replica.reopen()
}

// voters returns the IDs of the nodes that have a vote.
func voters(r *raft.Raft) map[string]bool {
	ids := map[string]bool{}
	for _, member := range r.GetConfiguration().Configuration().Servers {
		if member.Suffrage == raft.Voter {
			ids[string(member.ID)] = true
		}
	}
	return ids
}

// watchNodes keeps [Node.Nodes] current. On the leader, it also keeps the members in line with [Config.Peers].
func (n *Node) watchNodes(r *raft.Raft) {
	for interval := time.Duration(0); sleep(n.ctx, interval); {
		all := n.survey(n.ctx)
		if r.State() == raft.Leader {
			if err := n.reconcile(r, all); err != nil && n.ctx.Err() == nil {
				n.config.Log.Warn("the cluster's members could not be changed", "error", err)
			}
		}
		if interval = time.Second; slices.ContainsFunc(n.Nodes(), func(node system.ClusterNode) bool { return !node.Works() }) {
			interval = redialInterval
		}
	}
}

// reconcile makes at most one change. A new node first receives the data without a vote, so that no write waits for it.
// The node that it replaces is removed before it gets that vote, so that the majority never has to grow.
func (n *Node) reconcile(r *raft.Raft, all []status) error {
	self, members := n.status(), r.GetConfiguration().Configuration().Servers
	for _, s := range all {
		if s.err != nil || s.Role == system.Waiting || cmp.Or(s.Cluster, self.Cluster) != self.Cluster {
			continue
		}
		id, address := raft.ServerID(s.ID), s.raftAddress()
		switch i := slices.IndexFunc(members, func(m raft.Server) bool { return m.ID == id }); {
		case i < 0 || members[i].Address != address:
			n.config.Log.Info("adding a node", "address", s.address)
			return r.AddNonvoter(id, address, 0, 0).Error() // For a member that has moved, this changes only its address.
		case members[i].Suffrage == raft.Voter || s.Cluster == "" || s.Applied+closeEnough < self.Applied:
		case n.replaced(members, all) == "":
			return r.AddVoter(id, address, 0, 0).Error()
		default:
			n.config.Log.Info("removing a node that another has replaced")
			return r.RemoveServer(n.replaced(members, all), 0, 0).Error()
		}
	}
	return nil
}

// replaced returns a member whose address is no longer among the peers, or has another node at it now. A member that
// still answers is kept, because this node's list of peers may be the one that is out of date.
func (n *Node) replaced(members []raft.Server, all []status) raft.ServerID {
	for _, member := range members {
		id, address := splitAddress(member.Address)
		if i := slices.IndexFunc(all, func(s status) bool { return s.address == address }); i >= 0 {
			if all[i].err == nil && all[i].ID != id {
				return member.ID
			}
		} else if n.ask(n.ctx, address).ID != id {
			return member.ID
		}
	}
	return ""
}
