package schedule

import (
	"errors"
	"slices"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/workflow"
)

const maxDelegates = 20

// ErrNotDelegate refuses to act for somebody who has not allowed it.
var ErrNotDelegate = fault.Define(fault.Forbidden, "not_delegate", "对方没有将您设为日程代理人", "They have not made you their delegate")

// manages reports whether a user may change and cancel a meeting: its host may, and so may the host's delegates. A delegate
// has no hand in the personal room, or in a confidential meeting that they neither scheduled nor are invited to.
func manages(tx *store.Tx, user *account.User, m *meeting.Meeting) bool {
	if m.HostID == user.ID || m.Personal || !planning.IsDelegate(tx, user.ID, m.HostID) {
		return m.HostID == user.ID
	}
	summary, err := summarize(tx, m, "")
	return err == nil && !summary.Host.Disabled && (!summary.Options.Confidential || m.ScheduledBy == user.ID || m.Involves(account.MemberOf(tx, user)))
}

// actsForAnother is false for a guest, such as one who registers for a webinar.
func (p *planner) actsForAnother() bool { return p.Caller != nil && p.Caller.ID != p.User.ID }

// actFor makes the planner work for a user whose delegate the caller is. With 0 it stays with the caller.
func (p *planner) actFor(host store.ID) error {
	if host == 0 || host == p.Caller.ID {
		return nil
	}
	return p.become(host, planning.IsDelegate(p.Tx, p.Caller.ID, host))
}

// scheduleFor is [planner.actFor] for a new meeting, which an administrator may also schedule for anyone. They may not put
// it into the host's personal room, whose passcode and options they could then read and change.
func (p *planner) scheduleFor(host store.ID, c Change) error {
	err := p.actFor(host)
	if errors.Is(err, ErrNotDelegate) && p.Caller.Role.AtLeast(account.Admin) {
		return p.become(host, c.UsePMI == nil || !*c.UsePMI)
	}
	return err
}

func (p *planner) become(host store.ID, allowed bool) error {
	user, err := account.Optional(account.Users.Get(p.Tx, host))
	switch {
	case err != nil:
		return err
	case !allowed:
		return fault.InField("hostId", ErrNotDelegate)
	case user == nil || user.Disabled:
		return fault.InField("hostId", ErrNewHost)
	}
	p.User = user
	return nil
}

// Delegation lists who may schedule for a user, and for whom that user may schedule.
type Delegation struct{ Delegates, Principals []*account.User }

// Delegation returns the caller's.
func (s *Service) Delegation(by workflow.Caller) (Delegation, error) {
	return read(s, by, (*planner).delegation)
}

func (p *planner) delegation() (Delegation, error) {
	own, ownErr := planning.PreferencesOf(p.Tx, p.User.ID)
	principals, err := planning.Principals(p.Tx, p.User.ID)
	if err := errors.Join(ownErr, err); err != nil {
		return Delegation{}, err
	}
	return Delegation{p.existing(own.Delegates), slices.DeleteFunc(p.existing(principals), func(u *account.User) bool { return u.Disabled })}, nil
}

// existing reads users, and leaves out those who have been deleted.
func (p *planner) existing(ids []store.ID) (users []*account.User) {
	for _, id := range ids {
		if user, err := account.Users.Get(p.Tx, id); err == nil {
			users = append(users, user)
		}
	}
	return users
}

// SetDelegates replaces the list of those who may schedule for the caller.
func (s *Service) SetDelegates(by workflow.Caller, ids []store.ID) (Delegation, error) {
	return write(s, by, func(p *planner) (Delegation, error) {
		own, err := planning.PreferencesOf(p.Tx, p.User.ID)
		if err != nil {
			return Delegation{}, err
		}
		before := own.Delegates
		if own.Delegates, err = amendList(ids, nil, []store.ID{p.User.ID}, maxDelegates); err == nil {
			err = checkVisible(own.Delegates, before, func(id store.ID) bool {
				_, err := account.Contact(p.Tx, p.User, id)
				return err == nil
			})
		}
		if err != nil {
			return Delegation{}, fault.InField("users", err)
		}
		var changes audit.Changes
		if changes.Text(fault.NewText("日程代理人", "Delegates"), p.labels(before), p.labels(own.Delegates)); changes != nil {
			err = by.Actor().Log(p.Tx, audit.SetDelegates, "", changes...)
		}
		if err := errors.Join(err, own.Save(p.Tx)); err != nil {
			return Delegation{}, err
		}
		return p.delegation()
	})
}

func (p *planner) labels(ids []store.ID) string {
	var labels []string
	for _, user := range p.existing(ids) {
		labels = append(labels, user.Label())
	}
	return strings.Join(labels, ", ")
}
