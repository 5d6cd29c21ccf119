package cluster

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"sync"
	"time"

	"github.com/hashicorp/raft"

	"meetclub/backend/base/store"
	"meetclub/backend/workflow/system"
)

// A status is what a node says of itself to the others.
type status struct {
	store.Position
	ID      string          `json:"id"`
	Role    system.NodeRole `json:"role"`
	Term    uint64          `json:"term"`
	Version string          `json:"version"`
	OwnData bool            `json:"ownData"` // It has a database, and is in no cluster yet.

	address string
	err     error // why it did not answer
}

func (s status) raftAddress() raft.ServerAddress { return raft.ServerAddress(s.ID + "@" + s.address) }

func (n *Node) status() status {
	s := status{ID: n.log.id, Version: n.config.Version, address: n.config.Address}
	db := n.DB()
	if db != nil {
		s.Position, _ = db.Position() // It fails only while the database is being replaced.
	}
	r := n.raft.Load()
	if r != nil {
		s.Term = r.CurrentTerm()
	}
	switch {
	case r == nil:
		s.Role, s.OwnData = system.Waiting, db == nil && hasDatabase(n.config.Data)
	case r.State() == raft.Leader:
		s.Role = system.Leader
	case !voters(r)[n.log.id]:
		s.Role = system.Joining
	case n.leader.Load().address == "":
		s.Role = system.Leaderless
	default:
		s.Role = system.Follower
	}
	return s
}

func (n *Node) sendStatus(conn net.Conn) {
	defer conn.Close()
	_ = json.NewEncoder(conn).Encode(n.status()) // An error means that the caller has given up.
}

func (n *Node) ask(ctx context.Context, address string) status {
	if address == n.config.Address {
		return n.status()
	}
	s := status{address: address, Role: system.Unreachable}
	conn, err := n.port.dial(ctx, address, statusChannel, "")
	if err == nil {
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(dialTimeout)) // If the connection is closed, the read reports that.
		err = json.NewDecoder(io.LimitReader(conn, 4<<10)).Decode(&s)
	}
	s.err = err
	return s
}

// survey asks every peer for its status, notes the answers for [Node.Nodes], and logs what has changed.
func (n *Node) survey(ctx context.Context) []status {
	self, all := n.status(), make([]status, len(n.config.Peers))
	var asking sync.WaitGroup
	for i, address := range n.config.Peers {
		asking.Go(func() { all[i] = n.ask(ctx, address) })
	}
	asking.Wait()

	newest := self.Applied
	for _, s := range all {
		if s.Role == system.Leader && self.Role != system.Leader {
			newest = s.Applied
		}
	}
	before, nodes := n.Nodes(), make([]system.ClusterNode, len(all))
	for i, s := range all {
		nodes[i] = system.ClusterNode{Address: s.address, Role: s.Role, Term: s.Term, Version: s.Version}
		switch {
		case s.err != nil:
			nodes[i].Problem = s.err.Error()
		case s.Cluster != "" && self.Cluster != "" && s.Cluster != self.Cluster:
			nodes[i].Role, nodes[i].Problem = system.Unreachable, "it belongs to another cluster"
		default:
			nodes[i].Lag = int(newest - min(s.Applied, newest))
		}
		if nodes[i].Problem != "" && n.ctx.Err() == nil && (len(before) == 0 || before[i].Problem == "") {
			n.config.Log.Warn("a node cannot be reached", "address", s.address, "error", nodes[i].Problem)
		}
	}
	n.nodes.Store(&nodes)
	return all
}

// Nodes lists every peer as this node saw it within the last few seconds.
func (n *Node) Nodes() []system.ClusterNode { return *n.nodes.Load() }
