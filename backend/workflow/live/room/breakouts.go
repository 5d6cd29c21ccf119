package room

import (
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
)

const (
	maxBreakouts = 50
	maxRecall    = 2 * time.Minute
)

// These errors refuse a command about breakout rooms.
var (
	ErrNoBreakout    = fault.Define(fault.NotFound, "breakout_not_found", "该分组不存在或尚未开启", "That breakout room does not exist, or is not open")
	ErrBreakoutCount = fault.Define(fault.Invalid, "breakout_count", "分组最多 50 个", "There are at most 50 breakout rooms")
	ErrBreakoutsOpen = fault.Define(fault.Invalid, "breakouts_open", "请先结束分组讨论，再删除分组", "Close the breakout rooms before deleting one")
)

// Breakout is the number of a breakout room, counted from 1. Each has its own audio, video and chat.
type Breakout int

// MainRoom is where everybody is while there are no breakouts.
const MainRoom Breakout = 0

// Breakouts describes a room's breakout rooms.
type Breakouts struct {
	Names    []string  `json:"names,omitempty" doc:"The first is number 1."`
	Open     bool      `json:"open"`
	RecallAt time.Time `json:"recallAt,omitzero" doc:"When they close, once a host has said so."`
}

func (b Breakouts) has(number Breakout) bool { return number >= 0 && int(number) <= len(b.Names) }

// PlanBreakouts sets the names of the breakout rooms, and with that how many there are.
type PlanBreakouts struct {
	Names  []string `json:"names"`
	Evenly bool     `json:"evenly,omitempty" doc:"Also deals the participants out among them."`
}

func (PlanBreakouts) Type() string  { return "planBreakouts" }
func (PlanBreakouts) minRank() rank { return rankCoHost }

func (c PlanBreakouts) run(s *step, _ *seat) (err error) {
	switch {
	case s.Webinar.On:
		return ErrNotMeeting
	case len(c.Names) > maxBreakouts:
		return ErrBreakoutCount
	case s.Breakouts.Open && len(c.Names) < len(s.Breakouts.Names):
		return ErrBreakoutsOpen
	}
	names := make([]string, len(c.Names))
	for i, name := range c.Names {
		if names[i], err = normalize.Required(name, normalize.MaxName); err != nil {
			return err
		}
	}
	s.Breakouts.Names = names
	assigned := 0
	for _, x := range s.Seats {
		if c.Evenly && len(names) > 0 && x.rank() == rankParticipant {
			s.assign(x, Breakout(assigned%len(names)+1))
			assigned++
		} else if !s.Breakouts.has(x.Assigned) {
			x.Assigned = MainRoom
		}
	}
	return nil
}

func (s *step) assign(x *seat, to Breakout) {
	if x.Assigned = to; s.Breakouts.Open {
		s.move(x, to)
	}
}

func (s *step) move(x *seat, to Breakout) {
	if x.Breakout != to {
		s.stop(x, Screen)
		x.Breakout = to
	}
}

// Assign says which breakout a seat belongs in, and takes it there if they are open.
type Assign struct {
	Seat     SeatID   `json:"seat"`
	Breakout Breakout `json:"breakout" doc:"0 for the main room."`
}

func (Assign) Type() string  { return "assign" }
func (Assign) minRank() rank { return rankCoHost }

func (c Assign) run(s *step, by *seat) error {
	x, err := s.selfOrTarget(by, c.Seat)
	switch {
	case err != nil:
		return err
	case x.Place != Inside:
		return ErrNoSeat
	case !s.Breakouts.has(c.Breakout):
		return ErrNoBreakout
	}
	s.assign(x, c.Breakout)
	return nil
}

// OpenBreakouts takes everyone to where they are assigned.
type OpenBreakouts struct{}

func (OpenBreakouts) Type() string  { return "openBreakouts" }
func (OpenBreakouts) minRank() rank { return rankCoHost }

func (OpenBreakouts) run(s *step, _ *seat) error {
	if len(s.Breakouts.Names) == 0 {
		return ErrNoBreakout
	}
	s.Breakouts.Open, s.Breakouts.RecallAt = true, time.Time{}
	for _, x := range s.Seats {
		s.move(x, x.Assigned)
	}
	return nil
}

// Visit moves the sender to another breakout room. A host may go to any; others only to their own or the main room.
type Visit struct {
	Breakout Breakout `json:"breakout"`
}

func (Visit) Type() string  { return "visit" }
func (Visit) minRank() rank { return rankParticipant }

func (c Visit) run(s *step, by *seat) error {
	switch {
	case c.Breakout != MainRoom && c.Breakout != by.Assigned && by.rank() < rankCoHost:
		return fault.ErrForbidden
	case !s.Breakouts.Open || !s.Breakouts.has(c.Breakout):
		return ErrNoBreakout
	}
	s.move(by, c.Breakout)
	return nil
}

// Recall closes the breakout rooms after a countdown of up to two minutes. Their chat and their captions are deleted.
type Recall struct {
	Seconds int `json:"seconds,omitempty"`
}

func (Recall) Type() string  { return "recall" }
func (Recall) minRank() rank { return rankCoHost }

func (c Recall) run(s *step, _ *seat) error {
	switch {
	case c.Seconds < 0 || c.Seconds > int(maxRecall.Seconds()):
		return errMalformed
	case !s.Breakouts.Open:
		return ErrNoBreakout
	}
	s.Breakouts.RecallAt = s.now.Add(time.Duration(c.Seconds) * time.Second)
	return nil
}

// closeDueBreakouts closes the breakouts once their time is up.
func (s *step) closeDueBreakouts() {
	if at := s.Breakouts.RecallAt; at.IsZero() || s.now.Before(at) {
		return
	}
	s.Breakouts.Open, s.Breakouts.RecallAt = false, time.Time{}
	s.deleteLines(func(line ChatLine) bool { return line.Breakout != MainRoom })
	s.captions = slices.DeleteFunc(s.captions, func(c *keptCaption) bool { return c.breakout != MainRoom })
	for _, x := range s.Seats {
		s.move(x, MainRoom)
	}
}
