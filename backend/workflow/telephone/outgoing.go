package telephone

import (
	"context"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/sip"
	"meetclub/backend/workflow/live"
)

// listedAfterEnd is how long the outcome of a call can be read.
const listedAfterEnd = 5 * time.Minute

var errNoCall = fault.Define(fault.NotFound, "call_not_found", "通话已结束", "That call has ended")

// CallState says how far a call out has got, or how it has ended.
type CallState string

const (
	calling   CallState = "calling"
	ringing   CallState = "ringing"
	answered  CallState = "answered"
	connected CallState = "connected"

	ended       CallState = "ended"
	cancelled   CallState = "cancelled"
	busy        CallState = "busy"
	declined    CallState = "declined"
	noAnswer    CallState = "noAnswer"
	noNumber    CallState = "noNumber"
	unconfirmed CallState = "unconfirmed"
	failed      CallState = "failed"
)

// outcomeNames has the states in which a call is over.
var outcomeNames = map[CallState]fault.Text{
	ended: fault.NewText("已接通", "connected"), cancelled: fault.NewText("已取消", "cancelled"), busy: fault.NewText("占线", "busy"),
	declined: fault.NewText("对方拒接", "declined"), noAnswer: fault.NewText("无人接听", "no answer"), noNumber: fault.NewText("号码不存在", "no such number"),
	unconfirmed: fault.NewText("已接听，未入会", "answered, but did not join"), failed: fault.NewText("呼叫失败", "failed"),
}

func outcomeOf(err error) CallState {
	for cause, state := range map[error]CallState{
		sip.ErrBusy: busy, sip.ErrDeclined: declined, sip.ErrNoAnswer: noAnswer, sip.ErrNoNumber: noNumber, context.DeadlineExceeded: noAnswer, context.Canceled: cancelled,
	} {
		if errors.Is(err, cause) {
			return state
		}
	}
	return failed
}

// OutgoingCall is a call out, as the person who placed it sees it.
type OutgoingCall struct {
	ID    string    `json:"id"`
	To    string    `json:"to"`
	Name  string    `json:"name"`
	Me    bool      `json:"me" doc:"It carries their own sound."`
	State CallState `json:"state" enum:"calling,ringing,answered,connected,ended,cancelled,busy,declined,noAnswer,noNumber,unconfirmed,failed" doc:"When answered, they have yet to press 1. The states after connected are final."`
}

// An outgoing is a call out in the service's list, whose lock guards its state and endedAt.
type outgoing struct {
	OutgoingCall
	seat    live.SeatCredentials
	user    store.ID
	hangUp  func()
	endedAt time.Time
}

// track lists a call, and counts it as a worker. The caller must run it, or else forget it.
func (s *Service) track(call *outgoing) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outgoing = slices.DeleteFunc(s.outgoing, func(other *outgoing) bool {
		return !other.endedAt.IsZero() && (time.Since(other.endedAt) > listedAfterEnd || other.seat == call.seat && other.To == call.To)
	})
	running := 0
	for _, other := range s.outgoing {
		if other.endedAt.IsZero() && other.seat.Number == call.seat.Number && other.To == call.To {
			return fault.InField("to", errCalling)
		} else if other.endedAt.IsZero() && other.user == call.user {
			running++
		}
	}
	if running >= maxCallsAtOnce {
		return errTooManyCalls.With("max", maxCallsAtOnce)
	} else if s.ctx.Err() != nil {
		return errOff
	}
	s.outgoing = append(s.outgoing, call)
	s.workers.Add(1)
	return nil
}

func (s *Service) forget(call *outgoing) {
	defer s.workers.Done()
	call.hangUp()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outgoing = slices.DeleteFunc(s.outgoing, func(other *outgoing) bool { return other == call })
}

func (s *Service) setState(call *outgoing, state CallState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !call.endedAt.IsZero() {
		return // A telephone may begin to ring after the call has been cancelled.
	}
	if call.State = state; outcomeNames[state] != (fault.Text{}) {
		call.endedAt = time.Now()
	}
}

func (s *Service) callsOf(seat live.SeatCredentials) (calls []OutgoingCall) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, call := range s.outgoing {
		if call.seat == seat && (call.endedAt.IsZero() || time.Since(call.endedAt) < listedAfterEnd) {
			calls = append(calls, call.OutgoingCall)
		}
	}
	return calls
}

// HangUp cancels or ends a call that this seat has placed.
func (s *Service) HangUp(seat live.SeatCredentials, id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.outgoing, func(call *outgoing) bool { return call.ID == id && call.seat == seat })
	if i < 0 {
		return errNoCall
	}
	s.outgoing[i].hangUp()
	return nil
}
