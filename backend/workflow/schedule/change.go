package schedule

import (
	"cmp"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/place"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow"
)

// Change is what a host sets in a meeting. A nil field stays as it is or, in a new meeting, gets its default.
type Change struct {
	Topic, Agenda, Start, Timezone, Rule, Passcode, AutoRecord *string

	Minutes          *int
	UsePMI           *bool
	Switches         map[string]*bool // as in [meeting.Options.Switches]
	Invitees         *meeting.Invitees
	AlternativeHosts *[]store.ID
	OptionalInvitees *[]store.ID // They are invited too.
	Place            *store.ID   // 0 is none
	Webinar          *meeting.Webinar
	Polls            *[]poll.Questionnaire

	// These change part of a list or of the webinar's settings. They are applied after the fields above, which replace the whole.
	Add, Remove    People
	WebinarChanges WebinarChange
}

// People are entries to add to a meeting's lists, or to remove from them.
type People struct {
	Invitees                    meeting.Invitees
	AlternativeHosts, Panelists []store.ID
}

// WebinarChange sets some of a webinar's settings. A nil field stays as it is.
type WebinarChange struct {
	Rehearsal, AnonymousQuestions, Registers, Manual *bool

	Limit     *int
	ClosesAt  *string
	Questions *[]meeting.FormQuestion
}

func (c WebinarChange) apply(w *meeting.Webinar) {
	workflow.SetIfGiven(&w.Rehearsal, c.Rehearsal)
	workflow.SetIfGiven(&w.AnonymousQuestions, c.AnonymousQuestions)
	workflow.SetIfGiven(&w.Registration.On, c.Registers)
	workflow.SetIfGiven(&w.Registration.Manual, c.Manual)
	workflow.SetIfGiven(&w.Registration.Limit, c.Limit)
	workflow.SetIfGiven(&w.Registration.ClosesAt, c.ClosesAt)
	workflow.SetIfGiven(&w.Registration.Questions, c.Questions)
}

func (p *planner) save(m *meeting.Meeting, c Change) (err error) {
	workflow.SetIfGiven(&m.Topic, c.Topic)
	workflow.SetIfGiven(&m.Agenda, c.Agenda)
	workflow.SetIfGiven(&m.UsePMI, c.UsePMI)
	if err := cmp.Or(p.checkKind(m, c), c.reschedule(m, p.Now), p.applyLists(m, c), p.applyPlace(m, c)); err != nil {
		return err
	}
	if m.UsePMI && m.Number != "" {
		err = p.passNumberOn(m.ID)
	}
	room, roomErr := p.roomOf(m)
	if err := cmp.Or(err, roomErr); err != nil {
		return err
	}

	// The passcode belongs to whichever record has the number. The options do too, if that is the personal room.
	configured := m
	if m.UsePMI {
		configured = room
	}
	if err := p.applyOptions(configured, c); err != nil {
		return err
	}
	room.Passcode = configured.Passcode
	if err = p.saveRoom(room, m.ID); err == nil && room != m {
		err = meeting.Save(p.Tx, m)
	}
	if err != nil || c.Polls == nil {
		return err
	}
	return fault.InField("polls", poll.Prepare(p.Tx, m.ID, *c.Polls))
}

func (p *planner) roomOf(m *meeting.Meeting) (*meeting.Meeting, error) {
	if m.UsePMI {
		return p.personalRoom()
	}
	return m.Room(p.Tx)
}

func (p *planner) applyPlace(m *meeting.Meeting, c Change) error {
	if c.Place != nil && *c.Place != 0 && *c.Place != m.PlaceID {
		if _, err := place.Places.Get(p.Tx, *c.Place); err != nil {
			return fault.InField("placeId", err)
		}
	}
	workflow.SetIfGiven(&m.PlaceID, c.Place)
	return p.checkPlace(m)
}

func (p *planner) checkKind(m *meeting.Meeting, c Change) error {
	capacity, err := account.CapacityOf(p.Tx, p.User, p.Now)
	switch isWebinar := m.Kind == meeting.KindWebinar; {
	case err != nil:
		return err
	case !isWebinar && (c.Webinar != nil || c.WebinarChanges != WebinarChange{} || len(c.Add.Panelists) > 0):
		return fault.InField("webinar", ErrNotWebinar)
	case isWebinar && capacity.Webinar == 0:
		return fault.ErrForbidden
	case isWebinar && m.UsePMI:
		return fault.InField("usePmi", ErrWebinarNumber)
	}
	return nil
}

// reschedule applies the time, zone and recurrence rule. It keeps the exceptions that fall on days that the series still has.
func (c Change) reschedule(m *meeting.Meeting, now time.Time) (err error) {
	workflow.SetIfGiven(&m.Timezone, c.Timezone)
	workflow.SetIfGiven(&m.Rule, c.Rule)
	m.Rule = strings.TrimRight(m.Rule, ";") // RFC 5545 allows no empty part in a rule.
	workflow.SetIfGiven(&m.Minutes, c.Minutes)
	if c.Start != nil && *c.Start != "" {
		if m.Start, err = meeting.ParseWallTime(*c.Start); err != nil {
			return fault.InField("start", err)
		}
		m.Instant = false
	} else if m.Start == (meeting.WallTime{}) {
		m.Start = meeting.WallTimeAt(now.In(m.Zone()))
	}
	m.Instant = m.Instant && m.Rule == ""
	if err := m.Normalize(); err != nil {
		return err
	}
	_, err = m.KeepExceptions(m.Exceptions)
	return err
}

var errTranscriptForbidden = fault.Define(fault.Invalid, "transcription_off", "会议策略不允许转写", "Meeting policy does not allow transcripts")

// applyOptions sets the passcode and the options, and refuses a value that policy does not allow.
func (p *planner) applyOptions(room *meeting.Meeting, c Change) error {
	policy, err := p.policy()
	if err != nil {
		return err
	}
	if wanted := c.Switches["transcript"]; wanted != nil && *wanted && !room.Options.Transcript && policy.Of(settings.Transcription).Value == settings.Forbidden {
		return fault.InField("options.transcript", errTranscriptForbidden)
	}
	for name, on := range room.Options.Switches() {
		setting, given := policy.Of(settings.Key(name)), c.Switches[name]
		if given != nil && setting.LockedBy != "" && *given != (setting.Value == settings.On) {
			return fault.InField("options."+name, setting.LockedError())
		}
		workflow.SetIfGiven(on, given)
	}
	if c.AutoRecord != nil && policy.AutoRecordMode(*c.AutoRecord) != *c.AutoRecord {
		return fault.InField("options.autoRecord", ErrAutoRecord)
	}
	workflow.SetIfGiven(&room.Options.AutoRecord, c.AutoRecord)

	workflow.SetIfGiven(&room.Passcode, c.Passcode)
	if normalize.Code(room.Passcode) == "" && policy.Of(settings.PasscodeRequired).Value == settings.On {
		if c.Passcode != nil {
			return fault.InField("passcode", fault.ErrRequired)
		}
		room.Passcode = meeting.NewPasscode()
	}
	return nil
}
