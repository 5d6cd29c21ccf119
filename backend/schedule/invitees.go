package schedule

import (
	"cmp"
	"errors"
	"slices"

	"meetclub/backend/account"
	"meetclub/backend/fault"
	"meetclub/backend/meeting"
	"meetclub/backend/store"
	"meetclub/backend/typed"
)

// What an invitee can be refused with.
var (
	ErrInvitee = fault.Define(fault.Invalid, "unknown_invitee", "编号 {id} 不在您的通讯录中", "Number {id} is not among your contacts")
	ErrAddress = fault.Define(fault.Invalid, "bad_invitee", "“{address}”不是有效的邮箱", "“{address}” is not a valid e-mail address")
)

// invite takes only people and groups that the host can see. Those already on
// the list stay, whatever has become of them.
func (p *Planner) invite(m *meeting.Meeting, c Change) (err error) {
	hidden := account.HiddenFrom(p.Tx, p.User)
	person := func(id store.ID) bool {
		user, err := account.Users.Get(p.Tx, id)
		return err == nil && user.IsContact(hidden)
	}
	group := func(id store.ID) bool {
		_, err := account.Groups.Get(p.Tx, id)
		return err == nil && !slices.Contains(hidden, id)
	}
	if c.AlternativeHosts != nil {
		if m.AlternativeHosts, err = known(*c.AlternativeHosts, m.AlternativeHosts, person); err != nil {
			return fault.At("alternativeHosts", err)
		}
	}
	if c.Webinar != nil {
		already := m.Webinar.Panelists
		m.Webinar = *c.Webinar
		m.Webinar.Panelists, err = known(c.Webinar.Panelists, already, person)
		if err := cmp.Or(fault.At("webinar.panelists", err), m.Webinar.Registration.Tidy()); err != nil {
			return err
		}
	}
	if c.Invitees == nil {
		return nil
	}
	var usersErr, groupsErr, emailsErr error
	m.Invitees.Users, usersErr = known(c.Invitees.Users, m.Invitees.Users, person)
	m.Invitees.Groups, groupsErr = known(c.Invitees.Groups, m.Invitees.Groups, group)
	m.Invitees.Emails, emailsErr = addresses(c.Invitees.Emails)
	return fault.At("invitees", errors.Join(usersErr, groupsErr, emailsErr))
}

func known(ids, already []store.ID, visible func(store.ID) bool) ([]store.ID, error) {
	for _, id := range ids {
		if !slices.Contains(already, id) && !visible(id) {
			return nil, ErrInvitee.With("id", id)
		}
	}
	return distinct(ids), nil
}

func addresses(given []string) (emails []string, err error) {
	for _, text := range given {
		email, err := typed.Email(text)
		if err != nil {
			return nil, ErrAddress.With("address", typed.Clip(text, 60))
		}
		emails = append(emails, email)
	}
	return distinct(emails), nil
}

func distinct[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}
