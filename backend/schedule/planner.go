// Package schedule is the workflow of planning meetings: under policy, with
// their invitees, and with the invitations and calendars that tell of them.
package schedule

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/fault"
	"meetclub/backend/meeting"
	"meetclub/backend/settings"
	"meetclub/backend/store"
	"meetclub/backend/typed"
	"meetclub/backend/webinar"
)

const defaultMinutes = 60

// ErrPersonalRoom refuses what only a scheduled meeting can do.
var ErrPersonalRoom = fault.Define(fault.Invalid, "personal_room", "个人会议室不能预定时间或删除", "A personal meeting room cannot be scheduled or deleted")

// ErrAutoRecord refuses a way of recording that policy has turned off, or has locked to another.
var ErrAutoRecord = fault.Define(fault.Forbidden, "policy_locked", "会议策略不允许这种录制方式", "Meeting policy does not allow that way of recording")

// ErrWebinarNumber keeps an audience out of the personal room.
var ErrWebinarNumber = fault.Define(fault.Invalid, "webinar_number", "网络研讨会不能使用个人会议号", "A webinar cannot use your personal meeting ID")

// Planner is a user inside a transaction.
type Planner struct {
	Tx       *store.Tx
	User     *account.User
	Origin   string // of links
	Language fault.Language
	Now      time.Time
}

// Change is what a form sets. A nil field stays as it is, or gets its default.
type Change struct {
	Topic, Agenda, Start, Timezone, Rule, Passcode, AutoRecord *string

	Minutes          *int
	UsePMI           *bool
	Switches         map[string]*bool // as in [meeting.Options.Switches]
	Invitees         *meeting.Invitees
	AlternativeHosts *[]store.ID
	Webinar          *meeting.Webinar
}

func set[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

// Visible returns a meeting that concerns the user. Others seem not to exist.
func (p *Planner) Visible(id store.ID) (*meeting.Meeting, error) {
	m, err := meeting.Meetings.Get(p.Tx, id)
	if err == nil && !m.Concerns(p.User.ID, p.User.GroupID) {
		return nil, meeting.ErrNoMeeting
	}
	return m, err
}

func (p *Planner) own(id store.ID) (*meeting.Meeting, error) {
	m, err := p.Visible(id)
	if err == nil && m.HostID != p.User.ID {
		return nil, fault.ErrForbidden
	}
	return m, err
}

func (p *Planner) policy() (settings.Policy, error) {
	return settings.ChainOf(p.User.GroupID, p.User.ID).Resolve(p.Tx)
}

// PersonalRoom returns the user's personal meeting room, and makes it on first need.
func (p *Planner) PersonalRoom() (*meeting.Meeting, error) {
	room, err := meeting.PersonalRoomOf(p.Tx, p.User.ID)
	if !errors.Is(err, meeting.ErrNoMeeting) {
		return room, err
	}
	topic := fault.Say(p.User.DisplayName+"的个人会议室", p.User.DisplayName+"’s personal meeting room")
	room = meeting.NewPersonalRoom(p.Tx, p.User.ID, topic.In(p.Language), p.Now)
	policy, err := p.policy()
	policy.Preset(room.Options.Switches())
	room.Options.AutoRecord = policy.Of(settings.AutoRecord).Value
	return room, errors.Join(err, meeting.Save(p.Tx, room))
}

// Create schedules a meeting. With no start it is an instant one.
func (p *Planner) Create(kind meeting.Kind, c Change) (*meeting.Meeting, error) {
	policy, err := p.policy()
	if err != nil {
		return nil, err
	}
	m := &meeting.Meeting{
		HostID: p.User.ID, Kind: kind, Instant: true, CreatedAt: p.Now, Options: meeting.Options{AutoRecord: policy.Of(settings.AutoRecord).Value},
		Schedule: meeting.Schedule{Timezone: cmp.Or(p.User.Timezone, "UTC"), Minutes: defaultMinutes},
	}
	policy.Preset(m.Options.Switches())
	if err := p.save(m, c); err != nil {
		return nil, err
	}
	card, to, err := p.cardAndAudience(m)
	if err != nil {
		return nil, err
	}
	return m, p.announce(invited, card, nil, to)
}

// Update changes a whole series, or the personal room.
func (p *Planner) Update(id store.ID, c Change) (*meeting.Meeting, error) {
	m, err := p.own(id)
	if err != nil {
		return nil, err
	}
	if m.Personal && (c.Start != nil || c.Rule != nil || c.UsePMI != nil || c.Invitees != nil) {
		return nil, ErrPersonalRoom
	}
	before, err := CardOf(p.Tx, m, p.Origin)
	if err != nil {
		return nil, err
	}
	m.Passcode, m.Options = before.Passcode, before.Options
	m.Sequence++
	if err := p.save(m, c); err != nil {
		return nil, err
	}
	return m, p.announceChange(before, m)
}

func (p *Planner) save(m *meeting.Meeting, c Change) (err error) {
	set(&m.Topic, c.Topic)
	set(&m.Agenda, c.Agenda)
	set(&m.UsePMI, c.UsePMI)
	if err := cmp.Or(p.checkKind(m, c), c.reschedule(m, p.Now), p.invite(m, c)); err != nil {
		return err
	}
	room := m // one number has one passcode and one set of options
	if m.UsePMI {
		if room, err = p.PersonalRoom(); err != nil {
			return err
		}
	}
	if err := p.setEntry(room, c); err != nil {
		return err
	}
	if err := meeting.Save(p.Tx, room); err != nil || room == m {
		return err
	}
	return meeting.Save(p.Tx, m)
}

func (p *Planner) checkKind(m *meeting.Meeting, c Change) error {
	capacity, err := account.CapacityOf(p.Tx, p.User, p.Now)
	switch isWebinar := m.Kind == meeting.KindWebinar; {
	case err != nil:
		return err
	case !isWebinar && c.Webinar != nil:
		return fault.At("webinar", ErrNotWebinar)
	case isWebinar && capacity.Webinar == 0:
		return fault.ErrForbidden
	case isWebinar && m.UsePMI:
		return fault.At("usePmi", ErrWebinarNumber)
	}
	return nil
}

// reschedule drops the exceptions of a series whose dates are no longer the same.
func (c Change) reschedule(m *meeting.Meeting, now time.Time) (err error) {
	before := m.Schedule
	set(&m.Timezone, c.Timezone)
	set(&m.Rule, c.Rule)
	m.Rule = strings.TrimRight(m.Rule, ";") // RFC 5545 allows no empty part
	set(&m.Minutes, c.Minutes)
	if c.Start != nil && *c.Start != "" {
		if m.Start, err = meeting.ParseWall(*c.Start); err != nil {
			return fault.At("start", err)
		}
		m.Instant = false
	} else if m.ID == 0 {
		m.Start = meeting.WallAt(now.In(m.Zone()))
	}
	m.Instant = m.Instant && m.Rule == ""
	if err := m.Tidy(); err != nil {
		return err
	}
	if m.Start != before.Start || m.Timezone != before.Timezone || m.Rule != before.Rule {
		m.Exceptions = nil
	}
	return nil
}

// setEntry applies the passcode and the options, as far as policy lets it.
func (p *Planner) setEntry(room *meeting.Meeting, c Change) error {
	policy, err := p.policy()
	if err != nil {
		return err
	}
	for name, on := range room.Options.Switches() {
		setting, given := policy.Of(settings.Key(name)), c.Switches[name]
		if given != nil && setting.LockedBy != "" && *given != (setting.Value == settings.On) {
			return fault.At("options."+name, setting.Refusal())
		}
		set(on, given)
	}
	if c.AutoRecord != nil && policy.Recorded(*c.AutoRecord) != *c.AutoRecord {
		return fault.At("options.autoRecord", ErrAutoRecord)
	}
	set(&room.Options.AutoRecord, c.AutoRecord)

	set(&room.Passcode, c.Passcode)
	if typed.Code(room.Passcode) == "" && policy.Of(settings.PasscodeRequired).Value == settings.On {
		if c.Passcode != nil {
			return fault.At("passcode", fault.ErrRequired)
		}
		room.Passcode = meeting.NewPasscode()
	}
	return nil
}

// Delete cancels a whole series.
func (p *Planner) Delete(id store.ID) error {
	m, err := p.own(id)
	if err != nil {
		return err
	}
	if m.Personal {
		return ErrPersonalRoom
	}
	return p.cancel(m)
}

func (p *Planner) cancel(m *meeting.Meeting) error {
	m.Sequence++
	card, to, err := p.cardAndAudience(m)
	if err != nil {
		return err
	}
	return errors.Join(p.announce(cancelled, card, nil, to), meeting.Meetings.Delete(p.Tx, m.ID), webinar.Passes.Delete(p.Tx, webinar.All(p.Tx, m.ID, "")...))
}

// Pass hands a leaver's meetings to a successor, or cancels them if that is 0.
// It returns the meetings that are no more.
func (p *Planner) Pass(leaver, successor store.ID) (gone []store.ID, err error) {
	meetings, err := meeting.HostedBy(p.Tx, leaver)
	if err != nil {
		return nil, err
	}
	var personal []store.ID // goes last: other meetings may use its number
	for _, m := range meetings {
		switch {
		case m.Personal:
			personal = append(personal, m.ID)
		case successor == 0:
			gone, err = append(gone, m.ID), p.cancel(m)
		default:
			err = p.handOver(m, successor)
		}
		if err != nil {
			return nil, err
		}
	}
	return append(gone, personal...), meeting.Meetings.Delete(p.Tx, personal...)
}

func (p *Planner) handOver(m *meeting.Meeting, successor store.ID) error {
	before, err := CardOf(p.Tx, m, p.Origin)
	if err != nil {
		return err
	}
	m.Sequence++
	m.HostID, m.UsePMI, m.Passcode, m.Options = successor, false, before.Passcode, before.Options
	before.HostID = successor // who must not be told that it is cancelled for them
	if err := meeting.Save(p.Tx, m); err != nil {
		return err
	}
	return p.announceChange(before, m)
}
