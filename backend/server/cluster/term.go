package cluster

import (
	"context"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"time"

	"github.com/hashicorp/raft"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/server/portmux"
	"meetclub/backend/workflow/system"
)

// The errors that a client sees while the cluster has no leader, or changes it.
var (
	ErrNoLeader = fault.Define(fault.Upstream, "no_leader",
		"此节点暂时联系不上集群中的多数节点，操作未执行，请稍后再试", "This node cannot reach a majority of its cluster, so nothing was done. Try again shortly")
	ErrLeaderChanged = fault.Define(fault.Upstream, "leader_changed",
		"集群正在切换主节点，此操作可能未保存，请刷新确认后再试", "The cluster is changing its leader, so this may not have been saved. Check, and then try again")
)

// A Term is one unbroken time for which this node is the leader. What the node keeps in memory is valid for one term only.
type Term struct {
	// DB acknowledges a write once a majority has it. After the term it refuses every write.
	DB *store.DB

	raft      *raft.Raft
	number    uint64
	patience  time.Duration
	listeners map[Channel]*portmux.Queue
	address   net.Addr
	confirmed atomic.Pointer[time.Time] // when a majority was last known to follow this node

	ctx context.Context
	end context.CancelFunc
}

// Lost reports whether the node has lost its majority. Otherwise a term that is being stopped can still write.
func (t *Term) Lost() bool { return t.ctx.Err() != nil }

// Listen yields the connections that nodes open with [Node.DialLeader]. Call it only from [Config.Lead].
func (t *Term) Listen(channel Channel) net.Listener {
	t.listeners[channel] = portmux.NewQueue(context.Background(), t.address)
	return t.listeners[channel]
}

// Confirm returns nil if this node was still the leader at some moment of the call. A read that follows therefore sees
// every write that was acknowledged before.
func (t *Term) Confirm() error {
	began := time.Now()
	err := t.raft.VerifyLeader().Error()
	// VerifyLeader accepts answers that were already on their way, which prove nothing after the process has been paused. A
	// barrier needs new ones, but costs a write.
	if err == nil && time.Since(*t.confirmed.Load()) > t.patience/2 {
		err = t.raft.Barrier(0).Error()
	}
	if err != nil || t.Lost() || t.raft.CurrentTerm() != t.number {
		return ErrNoLeader.WithCause(err)
	}
	t.confirmed.Store(&began)
	return nil
}

func (t *Term) commit(changes []byte) error {
	if t.Lost() {
		return ErrNoLeader
	}
	var proposed []raft.ApplyFuture
	for _, entry := range entriesOf(t.number, changes) {
		proposed = append(proposed, t.raft.Apply(entry, 0))
	}
	for _, future := range proposed {
		err := future.Error()
		if err == nil {
			err, _ = future.Response().(error)
		}
		if err != nil {
			t.end() // The write may yet be committed, so this node no longer knows what the database holds.
			return ErrLeaderChanged.WithCause(err)
		}
	}
	return nil
}

// leadWhenElected serves one term after another, until the node closes.
func (n *Node) leadWhenElected(r *raft.Raft) {
	for sleep(n.ctx, watchInterval) {
		// The founder waits for a second node, or it would acknowledge writes that only it has.
		if r.State() != raft.Leader || len(voters(r)) <= len(n.config.Peers)/2 {
			continue
		}
		if err := n.lead(r); err != nil {
			n.config.Log.Error("this node cannot serve as the leader, and asks another to", "error", err)
			n.handOver(r)
			sleep(n.ctx, n.config.Patience)
		}
	}
}

// handOver asks a follower to take over. Raft would choose one itself, but might wait for one that is down. A random one
// is asked, so that two nodes that cannot serve do not hand over to each other for ever.
func (n *Node) handOver(r *raft.Raft) {
	all := n.survey(n.port.ctx)
	for _, i := range rand.Perm(len(all)) {
		if s := all[i]; s.Role == system.Follower && r.LeadershipTransferToServer(raft.ServerID(s.ID), s.raftAddress()).Error() == nil {
			return
		}
	}
}

func (n *Node) lead(r *raft.Raft) error {
	t := &Term{raft: r, number: r.CurrentTerm(), patience: n.config.Patience, listeners: map[Channel]*portmux.Queue{}, address: n.port.listener.Addr()}
	t.ctx, t.end = context.WithCancel(context.Background())
	defer t.end()
	t.confirmed.Store(new(time.Now()))
	leads := func() bool { return !t.Lost() && r.State() == raft.Leader && r.CurrentTerm() == t.number }
	// The barrier waits until the database has everything that earlier leaders acknowledged.
	if r.Barrier(0).Error() != nil || !leads() {
		return nil // Another node has taken over already.
	}
	t.DB = n.DB().Replicated(t.commit)
	stop, err := n.config.Lead(t)
	if err != nil && leads() {
		return err
	} else if err != nil {
		return nil // It failed because another node has taken over.
	}
	n.config.Log.Info("this node is the leader", "term", t.number)
	n.term.Store(t)
	for leads() && sleep(n.ctx, watchInterval) { //nolint:revive // The loop only waits.
	}
	n.term.Store(nil)
	if !leads() {
		t.end()
		n.config.Log.Warn("this node is no longer the leader, and gives up its rooms")
	}
	stop()
	return nil
}

// A leader is a node that this one follows, from when it learnt of it until it learns of another, or of none.
type leader struct {
	address string // "" while there is none
	since   time.Time
	ctx     context.Context
	cancel  context.CancelFunc
}

func newLeader(address string) *leader {
	ctx, cancel := context.WithCancel(context.Background())
	return &leader{address, time.Now(), ctx, cancel}
}

func (n *Node) watchLeader(r *raft.Raft) {
	for sleep(n.ctx, watchInterval) {
		current, _ := r.LeaderWithID()
		if _, address := splitAddress(current); address != n.leader.Load().address {
			n.leader.Swap(newLeader(address)).cancel()
		}
	}
}

// Ready reports whether this node has a vote and a leader.
func (n *Node) Ready() bool {
	r := n.raft.Load()
	return r != nil && n.leader.Load().address != "" && voters(r)[n.log.id]
}

// DialLeader connects to a listener of the current term, which may be this node's own. It waits out an election, so that
// clients see a delay and not an error. The connection is cut when the leader changes.
func (n *Node) DialLeader(ctx context.Context, channel Channel) (net.Conn, error) {
	wait := 5 * n.config.Patience
	for began := time.Now(); ; {
		var err error
		if to := n.leader.Load(); to.address != "" {
			var conn net.Conn
			if conn, err = n.port.dial(to.ctx, to.address, channel, ""); err == nil {
				return conn, nil
			}
		} else if to.since.Before(began) {
			began = to.since // After a long time without a leader, waiting is of no use.
		}
		if time.Since(began) > wait || n.ctx.Err() != nil || !sleep(ctx, watchInterval) {
			return nil, ErrNoLeader.WithCause(err)
		}
	}
}
