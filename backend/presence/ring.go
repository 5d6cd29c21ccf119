package presence

import (
	"crypto/rand"
	"time"

	"meetclub/backend/fault"
	"meetclub/backend/socket"
	"meetclub/backend/store"
)

const ringTime = 45 * time.Second

// Why a call does not ring, or cannot be answered.
var (
	ErrOffline = fault.Define(fault.Invalid, "offline", "{name} 不在线", "{name} is offline")
	ErrRinging = fault.Define(fault.TooMany, "ringing", "正在呼叫 {name}，请稍候", "{name} is already being rung")
	ErrNoRing  = fault.Define(fault.NotFound, "ring_over", "呼叫已结束", "The call is over")
)

type ringing struct {
	Ring
	caller, callee store.ID
	name           string // the callee's
	timer          *time.Timer
}

// Ring rings on every tab of the callee until one answers or time runs out.
func (h *Hub) Ring(caller, callee store.ID, name string, ring Ring) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if p := h.people[callee]; p == nil || len(p.tabs) == 0 {
		return ErrOffline.With("name", name)
	}
	for _, r := range h.rings {
		if r.caller == caller && r.callee == callee {
			return ErrRinging.With("name", name)
		}
	}
	ring.ID = rand.Text()
	timer := time.AfterFunc(ringTime, func() { _ = h.Answer(callee, ring.ID, Unanswered) }) // unless they were quicker
	h.rings[ring.ID] = &ringing{ring, caller, callee, name, timer}
	h.tell(callee, ring)
	return nil
}

// Answer ends a ring that is meant for callee.
func (h *Hub) Answer(callee store.ID, id string, outcome Outcome) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.rings[id]
	if r == nil || r.callee != callee {
		return ErrNoRing
	}
	r.timer.Stop()
	delete(h.rings, id)
	h.tell(callee, RingStopped{id})
	h.tell(r.caller, RingAnswered{r.name, outcome})
	return nil
}

// ringAgain lets a tab that has just opened or reloaded join in. The lock is held.
func (h *Hub) ringAgain(callee store.ID, tab *socket.Conn) {
	for _, r := range h.rings {
		if r.callee == callee {
			tab.Send(r.Ring)
		}
	}
}
