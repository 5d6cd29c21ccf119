package telephone

import (
	"context"
	"time"

	"meetclub/backend/media"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/live/room"
)

const (
	// reminderInterval is how often a caller who waits is told so, since a silent line sounds like a dead one.
	reminderInterval = 30 * time.Second
	// maxWait frees the line of someone whose meeting never starts.
	maxWait = time.Hour
	// commandWait is how long after a * its digit may come.
	commandWait = 3 * time.Second
	plugTimeout = 15 * time.Second
)

// A stay is the part of a call in which it has a seat.
type stay struct {
	*leg
	seat   live.HeldSeat
	told   room.LegState
	unplug func()

	waitingSince time.Time
	starAt       time.Time
	hintDue      <-chan struct{} // When this is closed, the keys are explained.
	hinted       bool
	hinting      bool // Nothing but that hint is playing, so it may be cut short.
}

// attend runs a call that has a seat, until it ends. It then releases the seat, and says goodbye.
func (l *leg) attend(seat live.HeldSeat) {
	s := &stay{leg: l, seat: seat, unplug: func() {}}
	reason := s.run()
	seat.Release()
	s.unplug()
	l.sayGoodbye(reason)
}

// run returns the prompt that says why the stay has ended.
func (s *stay) run() string {
	reminders := time.NewTicker(reminderInterval)
	defer reminders.Stop()
	for {
		select {
		case <-s.call.Context().Done():
			return ""
		case reason := <-s.ended:
			return reason
		case key := <-s.call.Keys():
			s.press(key)
		case <-s.hintDue:
			s.hintDue, s.hinting = nil, true
			s.say("keys")
		case <-s.changed:
			if err := s.follow(); err != nil && s.call.Context().Err() == nil {
				s.Log.Warn("a caller could not be connected to the media engine", "error", err)
				return "unavailable"
			}
		case <-reminders.C:
			switch waited := time.Since(s.waitingSince); {
			case s.told.Place == room.Inside:
			case waited > maxWait:
				return ""
			case waited > reminderInterval/2:
				s.tell(news(room.LegState{}, s.told)...)
			}
		}
	}
}

func (s *stay) press(key byte) {
	isCommand := time.Since(s.starAt) < commandWait
	switch s.starAt = (time.Time{}); {
	case key == '*':
		s.starAt = time.Now()
	case isCommand && key == '6' && s.seat.ToggleMute() != nil:
		s.tell("cannotUnmute")
	case isCommand && key == '9':
		s.seat.ToggleHand()
	}
}

// follow moves the line to where the seat is, and tells the caller what has changed.
func (s *stay) follow() error {
	var state room.LegState
	var wanted, plugged media.Room
	s.change(func() { state, wanted, plugged = s.state, s.wanted, s.plugged })
	if wanted != plugged {
		s.unplug()
		s.unplug = func() {}
		if wanted != nil {
			ctx, cancel := context.WithTimeout(s.call.Context(), plugTimeout)
			defer cancel()
			unplug, err := s.switchboard.Plug(ctx, s.line, wanted, state.Peer)
			if err != nil {
				return err
			}
			s.unplug = unplug
		}
		s.change(func() { s.plugged = wanted })
	}
	if state.Place != s.told.Place {
		s.waitingSince = time.Now()
		s.line.Hush()
	}
	said := s.tell(news(s.told, state)...)
	if s.told = state; state.Place != room.Inside {
		s.hintDue = nil
	} else if !s.hinted {
		s.hinted, s.hintDue = true, said
	}
	return nil
}

func (s *stay) tell(prompts ...string) <-chan struct{} {
	if len(prompts) > 0 && s.hinting {
		s.hinting = false
		s.line.Hush()
	}
	return s.say(prompts...)
}

// news returns the prompts that tell a caller of a change.
func news(was, is room.LegState) (prompts []string) {
	add := func(applies bool, prompt string) {
		if applies {
			prompts = append(prompts, prompt)
		}
	}
	if is.Place != room.Inside {
		add(is.Place != was.Place && is.Place == room.Lobby, "lobby")
		add(is.Place != was.Place && is.Place == room.WaitingRoom, "waiting")
		return prompts
	}
	if was.Place != room.Inside {
		was, prompts = room.LegState{Asked: is.Asked}, []string{"joined"}
	}
	add(is.Breakout != was.Breakout && is.Breakout != room.MainRoom, "breakout")
	add(is.Breakout != was.Breakout && is.Breakout == room.MainRoom, "mainRoom")
	add(is.Recorded && !was.Recorded, "recorded")
	add(!is.Recorded && was.Recorded && is.Breakout == was.Breakout, "notRecorded")
	add(is.Streamed && !was.Streamed, "streamed")
	add(!is.Streamed && was.Streamed && is.Breakout == was.Breakout, "notStreamed")
	add(is.Transcribed && !was.Transcribed, "transcribed")
	add(is.Muted && !was.Muted, "muted")
	add(!is.Muted && was.Muted, "unmuted")
	add(is.Hand && !was.Hand, "handRaised")
	add(!is.Hand && was.Hand, "handLowered")
	add(is.Asked != was.Asked && is.Muted, "askedToUnmute")
	return prompts
}
