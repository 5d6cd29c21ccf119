package schedule

import (
	"cmp"
	"errors"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/limit"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/document"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow/holds"
)

const defaultMinutes = 60

// ErrPersonalRoom refuses to schedule, invite people to or delete a personal room.
var ErrPersonalRoom = fault.Define(fault.Invalid, "personal_room", "个人会议室不能预定时间或删除", "A personal meeting room cannot be scheduled or deleted")

// ErrAutoRecord refuses an automatic recording mode that policy has turned off, or has locked to another mode.
var ErrAutoRecord = fault.Define(fault.Forbidden, "policy_locked", "会议策略不允许这种录制方式", "Meeting policy does not allow that way of recording")

// ErrWebinarNumber refuses a webinar in the personal room, whose number its whole audience would learn.
var ErrWebinarNumber = fault.Define(fault.Invalid, "webinar_number", "网络研讨会不能使用个人会议号", "A webinar cannot use your personal meeting ID")

// A planner applies the rules of scheduling for one caller, inside one transaction.
type planner struct {
	Tx         *store.Tx
	User       *account.User
	Origin     string // what links start with, except those in mail
	DomainFlag string // overrides the domain in the settings
	Language   fault.Language
	Now        time.Time

	inviteLimiter *limit.RateLimiter // limits invitations to typed-in addresses; nil is no limit
}

// visible returns a meeting that the user hosts or is invited to. Any other is reported as not existing.
func visible(tx *store.Tx, user *account.User, id store.ID) (*meeting.Meeting, error) {
	m, err := meeting.Meetings.Get(tx, id)
	if err == nil && !m.Involves(account.MemberOf(tx, user)) {
		return nil, meeting.ErrNoMeeting
	}
	return m, err
}

// Hosted returns a meeting of which the user is the host or an alternative host.
func Hosted(tx *store.Tx, user *account.User, id store.ID) (*meeting.Meeting, error) {
	m, err := visible(tx, user, id)
	if err == nil && !m.MayHost(user.ID) {
		return nil, fault.ErrForbidden
	}
	return m, err
}

// own returns a meeting of which the user is the host. Being an alternative host is not enough.
func (p *planner) own(id store.ID) (*meeting.Meeting, error) {
	m, err := visible(p.Tx, p.User, id)
	if err == nil && m.HostID != p.User.ID {
		return nil, fault.ErrForbidden
	}
	return m, err
}

func (p *planner) policy() (settings.Policy, error) {
	return settings.ChainOf(p.User.GroupID, p.User.ID).Resolve(p.Tx)
}

func (p *planner) create(kind meeting.Kind, c Change) (*meeting.Meeting, error) {
	policy, err := p.policy()
	if err != nil {
		return nil, err
	}
	m := &meeting.Meeting{
		HostID: p.User.ID, Kind: kind, Instant: true, CreatedAt: p.Now, Options: meeting.Options{AutoRecord: policy.Of(settings.AutoRecord).Value},
		Schedule: meeting.Schedule{Timezone: cmp.Or(p.User.Timezone, "UTC"), Minutes: defaultMinutes},
	}
	policy.ApplyDefaults(m.Options.Switches())
	if err := p.save(m, c); err != nil {
		return nil, err
	}
	summary, to, err := p.summaryAndRecipients(m)
	if err != nil {
		return nil, err
	}
	return m, p.queueMail(invited, summary, nil, to)
}

func (p *planner) update(id store.ID, c Change) (*meeting.Meeting, error) {
	m, err := p.own(id)
	if err != nil {
		return nil, err
	}
	if m.Personal && (c.Start != nil || c.Rule != nil || c.UsePMI != nil || c.Invitees != nil || !c.Add.Invitees.Empty()) {
		return nil, ErrPersonalRoom
	}
	before, err := summarize(p.Tx, m, p.Origin)
	if err != nil {
		return nil, err
	}
	// A client that sends every field sends back the topic that it was shown. That must not stop the topic from following the host's name.
	if m.Topic = before.Topic; c.Topic != nil && normalize.Line(*c.Topic) != m.Topic {
		m.NamedIn = ""
	}
	m.Sequence++
	if err := cmp.Or(p.copyFromPersonalRoom(m), p.save(m, c)); err != nil {
		return nil, err
	}
	return m, errors.Join(p.concealIfNew(before, m), p.mailChange(before, m))
}

func (p *planner) delete(id store.ID) error {
	m, err := p.own(id)
	if err != nil {
		return err
	}
	if m.Personal {
		return ErrPersonalRoom
	}
	return p.cancel(m)
}

func (p *planner) cancel(m *meeting.Meeting) error {
	m.Sequence++
	summary, to, err := p.summaryAndRecipients(m)
	if err != nil {
		return err
	}
	return errors.Join(p.queueMail(cancelled, summary, nil, to), p.deleteRecords(m.ID))
}

// deleteRecords deletes a meeting with its passes, questions and polls. Attendance records and the materials of dates that
// were held are kept, because they are listed without it.
func (p *planner) deleteRecords(id store.ID) error {
	return errors.Join(
		holds.CheckMeeting(p.Tx, id), // Its refusal rolls the transaction back.
		meeting.Meetings.Delete(p.Tx, id), webinar.DeleteAllOf(p.Tx, id), poll.DeleteResultsOf(p.Tx, id), poll.Prepare(p.Tx, id, nil), document.DeletePrepared(p.Tx, id),
	)
}
