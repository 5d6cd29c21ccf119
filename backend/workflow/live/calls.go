package live

import (
	"slices"
	"time"

	"meetclub/backend/base/store"
)

// callLifetime is how long a host's call waits for its room to open. From then on the room keeps it, until it ends.
const callLifetime = 5 * time.Minute

// A call is an invitation to one run of a meeting. A host may ring a colleague before either of them is in the room.
type call struct {
	meeting, user store.ID
	at            time.Time
}

// Invite lets a user into the present run of a restricted meeting, or into one that is about to begin.
func (r *Rooms) Invite(meeting, user store.ID, now time.Time) {
	r.mu.Lock()
	r.calls = slices.DeleteFunc(r.calls, func(c call) bool { return now.Sub(c.at) > callLifetime })
	r.calls = append(r.calls, call{meeting, user, now})
	r.mu.Unlock()
	if running := r.find(meeting); running != nil {
		r.refresh(running)
	}
}

// A runSoFar is what a meeting's room has settled for as long as it runs. It is empty if there is no room.
type runSoFar struct {
	list         store.ID // This is [room.Plan.ListID], once the meeting has begun.
	confidential bool
	called       []store.ID
}

func (r *Rooms) runOf(meeting store.ID, now time.Time) (run runSoFar) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if running := r.open[meeting]; running != nil {
		summary := running.summary.Load()
		if run.called = slices.Clone(summary.called); summary.begun {
			run.list, run.confidential = summary.list, summary.confidential
		}
	}
	for _, c := range r.calls {
		if c.meeting == meeting && now.Sub(c.at) <= callLifetime {
			run.called = append(run.called, c.user)
		}
	}
	return run
}
