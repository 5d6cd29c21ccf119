package live

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"meetclub/backend/base/socket"
	"meetclub/backend/model/attendance"
	"meetclub/backend/workflow/documents"
	"meetclub/backend/workflow/live/room"
)

// idleSaveInterval is how often a room is saved even if nothing has changed. After a crash, the last save is the
// time at which its people are recorded as having left.
const idleSaveInterval = 15 * time.Second

// An event is one piece of work for a room's goroutine.
type event struct {
	input  room.Input        // It is nil if the sender only wants to read the state.
	conn   *socket.Conn      // It is set if the input is an arrival.
	member *documents.Member // It is set if the input opens a document.
	then   func(*room.State) // If set, it is called on the room's goroutine after the input has been applied.
}

// A runningRoom owns one room's state. Only its goroutine may use the fields from state on.
type runningRoom struct {
	log     *slog.Logger
	inbox   chan event
	closed  chan struct{}           // It is closed once the inbox is no longer read.
	summary atomic.Pointer[Summary] // Any goroutine may read it.

	state   *room.State
	conns   map[room.ConnID]*socket.Conn
	members map[room.ConnID]*documents.Member // These are the document sockets.
	effects *effectRunner
	saver   *saver
	sampler sampler
	over    bool // The meeting has ended, as opposed to the server stopping.
	unsaved bool
	changes changes // These have happened since the last save.
	savedAt time.Time
}

// post hands the room an event, and reports whether it was still open.
func (r *runningRoom) post(e event) bool {
	select {
	case r.inbox <- e:
		return true
	case <-r.closed:
		return false
	}
}

// postAndWait posts an event and waits until it has been handled. It does nothing if the room is nil or has closed.
func (r *runningRoom) postAndWait(e event) {
	then, done := e.then, make(chan struct{})
	e.then = func(state *room.State) {
		if then != nil {
			then(state)
		}
		close(done)
	}
	if r != nil && r.post(e) {
		<-done
	}
}

// applyAndWait applies an input whose result the caller needs.
func (r *runningRoom) applyAndWait(in room.Input) { r.postAndWait(event{input: in}) }

// read calls a function on the room's goroutine, where it may look at the state.
func (r *runningRoom) read(look func(*room.State)) { r.postAndWait(event{then: look}) }

// run returns when the meeting is over, or ctx ends.
func (r *runningRoom) run(ctx context.Context) {
	ticker := time.NewTicker(room.TickInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			for _, conn := range r.conns {
				conn.CloseRestart() // No goodbye is sent, so that clients reconnect.
			}
			r.changes.measured = append(r.changes.measured, r.sampler.finishAll()...)
			r.save()
			return
		case <-ticker.C:
			r.handle(event{input: room.Tick{}})
			r.changes.measured = append(r.changes.measured, r.sampler.tick(time.Now())...)
			if r.unsaved || time.Since(r.savedAt) > idleSaveInterval {
				r.save()
			}
		case e := <-r.inbox:
			if e.input != nil {
				r.handle(e)
			}
			if e.then != nil {
				e.then(r.state)
			}
		}
		if now := time.Now(); r.state.Over(now) {
			r.saver.offer(pendingSave{at: now, ended: r.state, hostID: r.state.HostID, changes: r.changes})
			r.over = true
			return
		}
	}
}

func (r *runningRoom) handle(e event) {
	switch in := e.input.(type) {
	case room.Arrival:
		r.conns[in.Conn] = e.conn
	case room.Disconnected:
		delete(r.conns, in.Conn)
	}
	seats, before := len(r.state.Seats), r.summary.Load()
	effects := r.state.Apply(e.input, time.Now())
	if before.begun && !before.confidential && r.state.Confidential {
		r.changes.conceal = concealment{r.state.OccupantID, r.state.Topic}
	}
	listChanged := before.list != r.state.ListID || before.confidential != r.state.Confidential || len(before.called) != len(r.state.Called)
	if needsSave(e.input, effects) || len(r.state.Seats) != seats || listChanged {
		r.unsaved = true
		r.publishSummary()
	}
	if opened, ok := e.input.(*room.DocumentOpened); ok && opened.Err == nil {
		r.members[opened.Conn] = e.member
	}
	for _, effect := range effects {
		switch effect := effect.(type) {
		case room.Send:
			r.conns[effect.To].Send(effect.Event)
		case room.Multicast:
			shared := socket.Shared(effect.Event)
			for _, to := range effect.To {
				r.conns[to].Send(shared)
			}
		case room.StoreChat:
			r.changes.chat = r.changes.chat.Then(effect)
		case room.GrantDocument:
			r.grantDocument(effect)
		case room.CloseStream:
			r.effects.stream.Close(effect.Serial)
		case room.HangUp:
			r.conns[effect.Conn].CloseNormal(effect.Reason)
		case attendance.Record:
			r.changes.records = append(r.changes.records, effect)
			if !effect.LeftAt.IsZero() {
				r.changes.measured = append(r.changes.measured, r.sampler.finish(effect.Seat)...)
			}
		case room.Measured:
			r.sampler.add(effect, time.Now())
		case room.Logged:
			r.changes.logged = append(r.changes.logged, effect)
		default:
			r.effects.add(effect)
		}
	}
	if restrains(e.input, effects) {
		r.save()
	}
}

// needsSave reports whether an input may have changed something that must survive a restart. A reaction or a
// caption only sends messages. An input that arrives all the time has done nothing if it only sends a batch, which tells of earlier inputs.
func needsSave(in room.Input, effects []room.Effect) bool {
	var kind any = in
	if received, ok := in.(room.CommandReceived); ok {
		kind = received.Command
	}
	switch kind.(type) {
	case room.React, room.LoadChat, room.LoadCaptions, room.Recognized, room.RecognitionSlow, room.Translated:
		return slices.ContainsFunc(effects, func(e room.Effect) bool { return !is[room.Multicast](e) && !is[room.Send](e) })
	case room.Report, room.Tick, room.PlanChanged:
		return slices.ContainsFunc(effects, func(e room.Effect) bool { return !is[room.Multicast](e) && !is[room.Measured](e) })
	}
	return true
}

func is[Kind any](e room.Effect) bool {
	_, ok := e.(Kind)
	return ok
}

func (r *runningRoom) save() {
	encoded, err := r.state.Encode()
	if err != nil {
		r.log.Error("a room could not be saved", "error", err)
		return
	}
	r.saver.offer(pendingSave{at: time.Now(), encoded: encoded, hostID: r.state.HostID, changes: r.changes})
	r.unsaved, r.savedAt, r.changes = false, time.Now(), changes{}
}

func (r *runningRoom) publishSummary() {
	st := r.state
	origin, _, _ := strings.Cut(st.JoinURL, "/j/")
	summary := &Summary{
		Number: st.Number, Topic: st.PublicTopic(), HostName: st.HostName, People: len(st.Seats), StartedAt: st.StartedAt,
		meeting: st.MeetingID, occupant: st.OccupantID, origin: origin, users: st.UsersInside(), date: st.Date.Key, begun: st.Begun(),
		list: st.ListID, called: st.Called, confidential: st.Confidential, streaming: st.Streaming.On,
	}
	r.summary.Store(summary)
}
