package clustertest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/require"

	"meetclub/backend/testkit/apitest"
)

// A Load is clients on every node and on the load balancer. They all rename one meeting and read its topic, which makes
// it a register, and they schedule meetings, none of which may be lost.
type Load struct {
	cluster  *Cluster
	register string // the meeting's path
	began    time.Time
	stop     context.CancelFunc
	clients  sync.WaitGroup

	mu        sync.Mutex
	history   []porcupine.Operation // A write has its topic as the input, and a read as the output.
	scheduled map[uint64]string
	written   time.Time // when the latest write began that has been acknowledged
}

// unknown is the time at which a write returned that got no answer. It may take effect at any moment, or never.
const unknown = math.MaxInt64

type meeting struct {
	ID    uint64 `json:"id,omitempty"`
	Topic string `json:"topic"`
}

// StartLoad starts the clients. They run until [Load.Stop].
func (c *Cluster) StartLoad() *Load {
	ctx, cancel := context.WithCancel(context.Background())
	l := &Load{cluster: c, began: time.Now(), stop: cancel, scheduled: map[uint64]string{}}
	l.register = "/meetings/" + c.Owner.Call("POST /meetings", meeting{Topic: "first"}).Text("id")
	c.t.Cleanup(func() { cancel(); l.clients.Wait() })
	for client, url := range []string{c.Owner.URL, c.Nodes[0].URL, c.Nodes[1].URL, c.Nodes[2].URL} {
		// Readers are apart from writers, so that a read is waiting at a paused leader when it wakes.
		l.every(ctx, func(int) { l.read(ctx, url) })
		l.every(ctx, func(step int) { l.write(ctx, url, fmt.Sprint(client, "-", step), step%2 == 0) })
	}
	return l
}

func (l *Load) every(ctx context.Context, do func(step int)) {
	l.clients.Go(func() {
		pace := time.NewTicker(50 * time.Millisecond)
		defer pace.Stop()
		for step := 0; ctx.Err() == nil; step++ {
			do(step)
			<-pace.C
		}
	})
}

func (l *Load) call(ctx context.Context, method, url string, body *meeting) (meeting, error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	var content []byte
	if body != nil {
		content, _ = json.Marshal(body) // It cannot fail for this type.
	}
	request, _ := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(content))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Sid": {l.cluster.Owner.Token}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return meeting{}, err
	}
	defer response.Body.Close()
	var reply struct {
		Reason string
		Data   meeting
	}
	if err = json.NewDecoder(response.Body).Decode(&reply); reply.Reason == "no_leader" {
		err = errNotDone
	} else if response.StatusCode != http.StatusOK {
		err = errors.New(response.Status)
	}
	return reply.Data, err
}

var errNotDone = errors.New("the node has promised that nothing was done")

func (l *Load) now() int64 { return int64(time.Since(l.began)) }

func (l *Load) read(ctx context.Context, url string) {
	began := l.now()
	if m, err := l.call(ctx, http.MethodGet, url+"/rest/v1"+l.register, nil); err == nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.history = append(l.history, porcupine.Operation{Call: began, Output: m.Topic, Return: l.now()})
	}
}

func (l *Load) write(ctx context.Context, url, topic string, schedules bool) {
	method, path, began := http.MethodPatch, l.register, time.Now()
	if schedules {
		method, path = http.MethodPost, "/meetings"
	}
	op := porcupine.Operation{Input: topic, Call: l.now(), Return: unknown}
	m, err := l.call(ctx, method, url+"/rest/v1"+path, &meeting{Topic: topic})
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		if op.Return = l.now(); began.After(l.written) {
			l.written = began
		}
	}
	if schedules && err == nil {
		l.scheduled[m.ID] = topic
	} else if !schedules && !errors.Is(err, errNotDone) {
		l.history = append(l.history, op)
	}
}

// AwaitWrite waits until a write that begins from now on has been acknowledged.
func (l *Load) AwaitWrite() {
	from := time.Now()
	apitest.Until(l.cluster.t, "a write is acknowledged", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return l.written.After(from)
	})
}

// Verdict is what the clients have seen.
type Verdict struct {
	Operations, Scheduled, Lost int
	Linearizable                bool
}

// Stop stops the clients, and judges their history. The cluster must be whole.
func (l *Load) Stop() Verdict {
	l.stop()
	l.clients.Wait()
	v := Verdict{Operations: len(l.history), Scheduled: len(l.scheduled)}
	for id, topic := range l.scheduled {
		var m meeting
		apitest.Until(l.cluster.t, "a meeting is read", func() bool {
			reply := l.cluster.Owner.Call(fmt.Sprint("GET /meetings/", id))
			if reply.Status == http.StatusOK {
				require.NoError(l.cluster.t, json.Unmarshal(reply.Data, &m))
			}
			return reply.Status < http.StatusInternalServerError
		})
		if m.Topic != topic {
			v.Lost++
		}
	}
	// A write that got no answer and that nobody read can be taken never to have happened, which spares the checker a search.
	read := map[any]bool{}
	for _, op := range l.history {
		read[op.Output] = true
	}
	v.Linearizable = porcupine.CheckOperations(porcupine.Model{
		Init: func() any { return "first" },
		Step: func(topic, written, read any) (bool, any) {
			if written != nil {
				return true, written
			}
			return read == topic, topic
		},
	}, slices.DeleteFunc(l.history, func(op porcupine.Operation) bool { return op.Return == unknown && !read[op.Input] }))
	return v
}
