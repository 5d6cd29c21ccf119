package compose

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"meetclub/backend/media/capture"
)

// maxEvents is how many events wait with a time of their own. They pile up only while a stream is reconnecting.
const maxEvents = 256

// An eventQueue holds changes of the stage or of the marks until a stream, which runs behind the room, has reached their
// time. It is safe for concurrent use.
type eventQueue struct {
	mu     sync.Mutex
	events []capture.Event
}

func (q *eventQueue) add(e capture.Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.events = append(q.events, e); len(q.events) > maxEvents {
		q.events[1] = merged(q.events[0], q.events[1])
		q.events = slices.Delete(q.events, 0, 1)
	}
}

// merged returns one event that has the effect of two of the same queue.
func merged(first, second capture.Event) capture.Event {
	if second.Stage != nil || second.ClearMarks {
		return second
	}
	marks := map[string]json.RawMessage{}
	maps.Copy(marks, first.Marks)
	maps.Copy(marks, second.Marks)
	return capture.Event{At: second.At, ClearMarks: first.ClearMarks, Marks: marks}
}

// takeUntil removes and returns the events up to a time.
func (q *eventQueue) takeUntil(at time.Duration) (due []capture.Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.events) > 0 && q.events[0].At <= at {
		due, q.events = append(due, q.events[0]), q.events[1:]
	}
	return due
}
