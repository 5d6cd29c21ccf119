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
	"meetclub/backend/model/planning"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow/auth"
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
	User       *account.User // the host for whom it plans
	Caller     *account.User // the same, unless a delegate or an administrator acts for them
	Address    string
	Origin     string // what links start with, except those in mail
	DomainFlag string // overrides the domain in the settings
	Language   fault.Language
	Now        time.Time

	auth          *auth.Service       // signs the links with which invitees answer
	inviteLimiter *limit.RateLimiter  // limits invitations to typed-in addresses; nil is no limit
	roomInUse     func(store.ID) bool // see [live.Rooms.HostsAnother]
}

// visible returns a meeting that the user hosts, is invited to or manages for its host. Any other is reported as not existing.
func visible(tx *store.Tx, user *account.User, id store.ID) (*meeting.Meeting, error) {
	m, err := meeting.Meetings.Get(tx, id)
	if err == nil && !m.Involves(account.MemberOf(tx, user)) && !manages(tx, user, m) {
		return nil, meeting.ErrNoMeeting
	}
	return m, err
}

// Hosted returns a meeting of which the user is the host, an alternative host or the host's delegate.
func Hosted(tx *store.Tx, user *account.User, id store.ID) (*meeting.Meeting, error) {
	m, err := visible(tx, user, id)
	if err == nil && !m.MayHost(user.ID) && !manages(tx, user, m) {
		return nil, fault.ErrForbidden
	}
	return m, err
}

// own returns a meeting that the caller may change, and from then on plans for its host. Being an alternative host is not enough.
func (p *planner) own(id store.ID) (*meeting.Meeting, error) {
	m, err := visible(p.Tx, p.Caller, id)
	switch {
	case err != nil:
		return nil, err
	case !manages(p.Tx, p.Caller, m):
		return nil, fault.ErrForbidden
	}
	p.User, err = account.Users.Get(p.Tx, m.HostID)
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
	if p.actsForAnother() {
		m.ScheduledBy = p.Caller.ID
	}
	if err := p.save(m, c); err != nil {
		return nil, err
	}
	return m, p.invite(m)
}

// invite announces a meeting that has just been stored.
func (p *planner) invite(m *meeting.Meeting) error {
	summary, to, err := p.summaryAndRecipients(m)
	if err != nil {
		return err
	}
	return errors.Join(p.queueMail(invited, summary, nil, to), p.report(created, summary))
}

func (p *planner) update(id store.ID, c Change) (*meeting.Meeting, error) {
	m, err := p.own(id)
	if err != nil {
		return nil, err
	}
	return m, p.change(m, c)
}

func (p *planner) change(m *meeting.Meeting, c Change) error {
	if m.Personal && (c.Start != nil || c.Place != nil || c.Rule != nil || c.UsePMI != nil || c.Invitees != nil || !c.Add.Invitees.Empty()) {
		return ErrPersonalRoom
	}
	before, err := summarize(p.Tx, m, p.Origin)
	if err != nil {
		return err
	}
	// A client that sends every field sends back the topic that it was shown. That must not stop the topic from following the host's name.
	if m.Topic = before.Topic; c.Topic != nil && normalize.Line(*c.Topic) != m.Topic {
		m.NamedIn = ""
	}
	m.Sequence++
	if err := cmp.Or(p.copyFromRoom(m), p.save(m, c)); err != nil {
		return err
	}
	if !sameTimes(&before.Schedule, &m.Schedule) { // The answers were to other times.
		err = planning.DeleteResponses(p.Tx, m.ID)
	}
	return errors.Join(err, p.concealIfNew(before, m), p.mailChange(before, m))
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
	return errors.Join(summary.concealNotices(p.Tx), p.queueMail(cancelled, summary, nil, to), p.report(deleted, summary), p.passNumberOn(m.ID), p.deleteRecords(m.ID))
}

// deleteRecords deletes a meeting with its passes, questions, polls and answers. Attendance records and the materials of dates that
// were held are kept, because they are listed without it.
func (p *planner) deleteRecords(id store.ID) error {
	return errors.Join(
		holds.CheckMeeting(p.Tx, id), // Its refusal rolls the transaction back.
		meeting.Meetings.Delete(p.Tx, id), webinar.DeleteAllOf(p.Tx, id), poll.DeleteResultsOf(p.Tx, id), poll.Prepare(p.Tx, id, nil), document.DeletePrepared(p.Tx, id),
		planning.DeleteResponses(p.Tx, id),
	)
}
