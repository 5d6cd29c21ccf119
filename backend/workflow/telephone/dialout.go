package telephone

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/sip"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/dialplan"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/live/room"
)

const (
	ringTimeout = time.Minute
	// maxCallsAtOnce is for each user.
	maxCallsAtOnce = 20
)

var (
	errOff          = fault.Define(fault.Forbidden, "telephone_off", "服务器未开启电话功能", "This server has no telephone")
	errNoPBX        = fault.Define(fault.Forbidden, "no_pbx", "管理员尚未设置用于外呼的电话交换机", "No PBX has been set up for calls out")
	errCalling      = fault.Define(fault.Invalid, "already_calling", "正在呼叫此号码", "This number is being called already")
	errTooManyCalls = fault.Define(fault.TooMany, "too_many_calls", "最多同时进行 {max} 个呼叫", "You can have at most {max} calls at once")
)

// A Request asks for a call out.
type Request struct {
	To   string
	Name string // The person gets this name in the room, or else their masked number.
	Me   bool   // The call is to carry the sound of whoever asks.
}

// A dialling is a call out, with all that was known when it was placed.
type dialling struct {
	*Service
	*outgoing
	by      workflow.Caller
	dialler live.Dialler
	target  sip.Target
	called  live.Caller
	plan    dialplan.Settings
}

// Dial places a call for a person in a room, and returns while it rings.
func (s *Service) Dial(by workflow.Caller, seat live.SeatCredentials, request Request) (OutgoingCall, error) {
	d, err := s.prepare(by, seat, request)
	if err != nil {
		return OutgoingCall{}, err
	}
	ctx, cancel := context.WithCancel(s.ctx)
	d.outgoing = &outgoing{
		OutgoingCall: OutgoingCall{ID: rand.Text(), To: addressOf(d.target), Name: d.called.Name, Me: request.Me, State: calling}, seat: seat, user: by.User.ID, hangUp: cancel,
	}
	placed := d.OutgoingCall
	if err := s.track(d.outgoing); err != nil {
		cancel()
		return OutgoingCall{}, err
	}
	err = s.DB.Update(func(tx *store.Tx) error {
		if err := d.charge(tx); err != nil {
			return err
		}
		return by.Actor().Log(tx, audit.CalledOut, placed.To, room.InMeeting(seat.Number))
	})
	if err != nil {
		s.forget(d.outgoing)
		return OutgoingCall{}, err
	}
	go d.run(ctx)
	return placed, nil
}

// prepare checks everything about a request except the rules, which are checked as its first minute is charged.
func (s *Service) prepare(by workflow.Caller, seat live.SeatCredentials, request Request) (d dialling, err error) {
	d = dialling{Service: s, by: by}
	if d.dialler, err = s.Rooms.Dialler(seat); err != nil {
		return d, err
	} else if by.User == nil || by.User.ID != d.dialler.User {
		return d, fault.ErrForbidden
	} else if s.agent == nil {
		return d, errOff
	}
	target, targetErr := dialplan.ParseTarget(request.To)
	name, nameErr := normalize.Optional(request.Name, normalize.MaxName)
	d.plan, err = store.Read(s.DB, dialplan.Stored.Get)
	if err := cmp.Or(err, fault.InField("to", targetErr), fault.InField("name", nameErr)); err != nil {
		return d, err
	}
	d.target, d.called = target, callerOf(target.User, by.Language)
	d.called.Name = cmp.Or(name, d.called.Name)
	switch _, direct := s.agent.Direct(target); {
	case len(d.plan.RulesFor(by.User.ID, by.User.GroupID)) == 0:
		return d, dialplan.ErrNotAllowed
	case !direct && !d.plan.PBX.On():
		return d, errNoPBX
	case !request.Me:
		return d, d.dialler.CheckCallOut(d.called)
	case d.dialler.Confidential:
		return d, room.ErrNoTelephone
	}
	return d, nil
}

func addressOf(to sip.Target) string {
	switch {
	case to.Host == "":
		return to.User
	case to.Port == 0:
		return to.User + "@" + to.Host
	}
	return fmt.Sprintf("%s@%s:%d", to.User, to.Host, to.Port)
}

// charge takes one minute. It reads the user and the rules afresh, so that a change to either ends a running call.
func (d dialling) charge(tx *store.Tx) error {
	user, userErr := account.Users.Get(tx, d.by.User.ID)
	plan, err := dialplan.Stored.Get(tx)
	if err := errors.Join(userErr, err); err != nil {
		return err
	} else if user.Disabled {
		return dialplan.ErrNotAllowed
	}
	return dialplan.Charge(tx, user.ID, plan.RulesFor(user.ID, user.GroupID), d.target, time.Now())
}

// run takes the call from its INVITE to the audit entry of its end. [Service.track] has counted it as a worker.
func (d dialling) run(ctx context.Context) {
	defer d.workers.Done()
	defer d.hangUp()
	var lasted time.Duration
	call, err := d.ring(ctx)
	outcome := outcomeOf(err)
	if err == nil {
		began := time.Now()
		context.AfterFunc(ctx, call.HangUp)
		outcome, lasted = d.converse(call), time.Since(began)
		call.HangUp()
	} else if outcome == failed {
		d.Log.Warn("a call out failed", "error", err)
	}
	actor, seconds := d.by.Actor(), int(lasted.Seconds())
	actor.At = time.Now()
	details := []fault.Text{outcomeNames[outcome], fault.NewText(fmt.Sprintf("通话 %d 秒", seconds), fmt.Sprintf("%d s", seconds)), room.InMeeting(d.seat.Number)}
	if err := d.DB.UpdateOrDefer(func(tx *store.Tx) error { return actor.Log(tx, audit.EndedCall, d.To, details...) }); err != nil {
		d.Log.Error("the end of a call could not be logged", "error", err)
	}
	d.setState(d.outgoing, outcome)
}

func (d dialling) ring(ctx context.Context) (*sip.Call, error) {
	ctx, cancel := context.WithTimeout(ctx, ringTimeout)
	defer cancel()
	go func() {
		select {
		case <-d.dialler.RoomClosed():
			cancel()
		case <-ctx.Done():
		}
	}()
	return d.agent.Dial(ctx, d.plan.PBX, d.target, func() { d.setState(d.outgoing, ringing) })
}

// converse runs a call that has been answered, and returns how it ended.
func (d dialling) converse(call *sip.Call) CallState {
	l := d.newLeg(call, d.plan)
	defer l.line.Close()
	d.workers.Go(func() { d.chargeMinutes(l) })
	// An answering machine must not get into the meeting. A room system often has no keys, and answers by itself.
	if d.setState(d.outgoing, answered); d.target.Host == "" && !l.confirms() {
		l.sayGoodbye("")
		return unconfirmed
	}
	var seat live.HeldSeat
	var err error
	if d.Me {
		seat, err = d.dialler.MoveSound(l)
	} else {
		seat, err = d.dialler.SeatCalled(d.called, l)
	}
	if err != nil {
		l.sayGoodbye(l.promptFor(err))
		return failed
	}
	d.setState(d.outgoing, connected)
	l.attend(seat)
	return ended
}

func (l *leg) confirms() bool {
	for try := 0; try < maxTries && l.call.Context().Err() == nil; try++ {
		if l.ask(1, "invited") == "1" {
			return true
		}
	}
	return false
}

// chargeMinutes runs until the call ends, and ends it if a minute is refused. The first was charged when it was placed.
func (d dialling) chargeMinutes(l *leg) {
	minutes := time.NewTicker(d.Minute)
	defer minutes.Stop()
	for refused := false; ; {
		select {
		case <-l.call.Context().Done():
			return
		case <-minutes.C:
		}
		if refused { // The goodbye has had a minute.
			l.call.HangUp()
		} else if err := d.DB.Update(d.charge); err != nil {
			refused = true
			l.endWith(map[bool]string{true: "noMinutes"}[errors.Is(err, dialplan.ErrNoMinutes)])
		}
	}
}
