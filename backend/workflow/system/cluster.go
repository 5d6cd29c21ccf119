package system

import (
	"slices"

	"meetclub/backend/base/fault"
)

// NodeRole is the part that a node plays in a cluster.
type NodeRole string

// The roles of a node.
const (
	Leader      NodeRole = "leader"
	Follower    NodeRole = "follower"
	Leaderless  NodeRole = "leaderless" // It has a vote, and hears from no leader.
	Joining     NodeRole = "joining"    // It is receiving the data, and has no vote yet.
	Waiting     NodeRole = "waiting"    // It is in no cluster yet, and waits for the other nodes to answer.
	Unreachable NodeRole = "unreachable"
)

// ClusterNode is the state of one node.
type ClusterNode struct {
	Address string   `json:"address"`
	Role    NodeRole `json:"role" enum:"leader,follower,leaderless,joining,waiting,unreachable"`
	Lag     int      `json:"lag" doc:"How many entries of the log it is behind the leader."`
	Term    uint64   `json:"term" doc:"It rises with each election."`
	Version string   `json:"version" doc:"Empty if it cannot be reached."`
	Problem string   `json:"problem" doc:"Why it cannot be reached."`
}

// Works reports whether the node counts towards the majority.
func (n ClusterNode) Works() bool { return n.Role == Leader || n.Role == Follower }

// SpareNodes returns how many more nodes can be lost before the service stops. It is negative if it has stopped.
func SpareNodes(nodes []ClusterNode) int {
	working := slices.DeleteFunc(slices.Clone(nodes), func(n ClusterNode) bool { return !n.Works() })
	return len(working) - (len(nodes)/2 + 1)
}

// Nodes lists the cluster's nodes. A single server has none.
func (s *Service) Nodes() []ClusterNode {
	if s.Cluster == nil {
		return nil
	}
	return s.Cluster()
}

// ClusterWarnings lists what an administrator should know about these nodes.
func ClusterWarnings(nodes []ClusterNode) []fault.Text {
	var w warnings
	switch spare := SpareNodes(nodes); {
	case len(nodes) == 0:
	case spare < 0:
		w.add("集群中正常的节点不足半数，服务已停止。", "No majority of the cluster’s nodes works, so the service has stopped.")
	case spare == 0:
		w.add("集群已没有冗余：再有一个节点故障，服务就会停止。", "The cluster has no node to spare. One more loss would stop the service.")
	}
	versions := map[string]bool{}
	for _, node := range nodes {
		if node.Version != "" {
			versions[node.Version] = true
		}
	}
	if len(versions) > 1 {
		w.add("集群各节点的版本不一致，请完成升级。", "The cluster’s nodes run different versions. Please finish the upgrade.")
	}
	return w
}
