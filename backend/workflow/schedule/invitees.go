package schedule

import (
	"cmp"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow"
)

// The most entries that each of a meeting's lists may have.
const (
	maxAlternativeHosts = 20
	maxPanelists        = 100
	maxInvitedUsers     = 1000
	maxInvitedGroups    = 100 // and as many departments
	maxInvitedAddresses = 200
)

// Errors about a meeting's invitees.
var (
	ErrInvitee  = fault.Define(fault.Invalid, "unknown_invitee", "编号 {id} 不在您的通讯录中", "Number {id} is not among your contacts")
	ErrListFull = fault.Define(fault.Invalid, "list_full", "此名单最多 {max} 项", "This list has at most {max} entries")
	ErrAddress  = fault.Define(fault.Invalid, "bad_invitee", "“{address}”不是有效的邮箱", "“{address}” is not a valid e-mail address")
)

// applyLists changes the invitees, the alternative hosts and the webinar's settings. It accepts only people, groups
// and departments that the caller can see. Anyone who is already on a list may stay, even if they have since been hidden or disabled.
func (p *planner) applyLists(m *meeting.Meeting, c Change) (err error) {
	hidden := account.HiddenFrom(p.Tx, p.Caller)
	person := func(id store.ID) bool {
		user, err := account.Users.Get(p.Tx, id)
		return err == nil && user.IsContact(hidden)
	}
	group := func(id store.ID) bool {
		_, err := account.Groups.Get(p.Tx, id)
		return err == nil && !slices.Contains(hidden, id)
	}
	department := func(id store.ID) bool { return account.NewTree(p.Tx).IsVisible(id, hidden) }
	was := *m
	workflow.SetIfGiven(&m.AlternativeHosts, c.AlternativeHosts)
	workflow.SetIfGiven(&m.Invitees, c.Invitees)
	workflow.SetIfGiven(&m.Webinar, c.Webinar)
	if c.OptionalInvitees != nil {
		m.OptionalInvitees, c.Add.Invitees.Users = distinct(*c.OptionalInvitees), slices.Concat(c.Add.Invitees.Users, *c.OptionalInvitees)
	}
	c.WebinarChanges.apply(&m.Webinar)
	if err := m.Webinar.Registration.Normalize(was.Webinar.Registration.Questions); err != nil {
		return err
	}

	for _, list := range []struct {
		field                string
		ids                  *[]store.ID
		already, add, remove []store.ID
		visible              func(store.ID) bool
		limit                int
	}{
		{"alternativeHosts", &m.AlternativeHosts, was.AlternativeHosts, c.Add.AlternativeHosts, c.Remove.AlternativeHosts, person, maxAlternativeHosts},
		{"webinar.panelists", &m.Webinar.Panelists, was.Webinar.Panelists, c.Add.Panelists, c.Remove.Panelists, person, maxPanelists},
		{"invitees", &m.Invitees.Users, was.Invitees.Users, c.Add.Invitees.Users, c.Remove.Invitees.Users, person, maxInvitedUsers},
		{"invitees", &m.Invitees.Groups, was.Invitees.Groups, c.Add.Invitees.Groups, c.Remove.Invitees.Groups, group, maxInvitedGroups},
		{"invitees", &m.Invitees.Departments, was.Invitees.Departments, c.Add.Invitees.Departments, c.Remove.Invitees.Departments, department, maxInvitedGroups},
	} {
		if *list.ids, err = amendList(*list.ids, list.add, list.remove, list.limit); err == nil {
			err = checkVisible(*list.ids, list.already, list.visible)
		}
		if err != nil {
			return fault.InField(list.field, err)
		}
	}
	m.OptionalInvitees = slices.DeleteFunc(slices.Clone(m.OptionalInvitees), func(id store.ID) bool { return !slices.Contains(m.Invitees.Users, id) })

	kept, keptErr := normalizeEmails(m.Invitees.Emails)
	added, addedErr := normalizeEmails(c.Add.Invitees.Emails)
	removed, removedErr := normalizeEmails(c.Remove.Invitees.Emails)
	m.Invitees.Emails, err = amendList(kept, added, removed, maxInvitedAddresses)
	return fault.InField("invitees", cmp.Or(keptErr, addedErr, removedErr, err))
}

// expectedUsers lists once each the host and the users whom a meeting invites now.
func expectedUsers(tx *store.Tx, m *meeting.Meeting) []store.ID {
	ids := slices.Concat(m.NamedUsers(), account.InDepartments(tx, m.Invitees.Departments), []store.ID{m.HostID})
	for _, group := range m.Invitees.Groups {
		ids = slices.AppendSeq(ids, account.Users.Select(tx, account.Search{Group: &group}.Filter(tx)))
	}
	return distinct(ids)
}

// amendList returns a sorted copy of list, with add added, remove removed and no duplicates.
func amendList[T cmp.Ordered](list, add, remove []T, limit int) ([]T, error) {
	list = slices.DeleteFunc(distinct(slices.Concat(list, add)), func(entry T) bool { return slices.Contains(remove, entry) })
	if len(list) > limit {
		return nil, ErrListFull.With("max", limit)
	}
	if len(list) == 0 {
		return nil, nil
	}
	return list, nil
}

func checkVisible(ids, already []store.ID, visible func(store.ID) bool) error {
	for _, id := range ids {
		if !slices.Contains(already, id) && !visible(id) {
			return ErrInvitee.With("id", id)
		}
	}
	return nil
}

func normalizeEmails(given []string) (emails []string, err error) {
	for _, text := range given {
		email, err := normalize.Email(text)
		if err != nil {
			return nil, ErrAddress.With("address", normalize.Truncate(text, 60))
		}
		emails = append(emails, email)
	}
	return distinct(emails), nil
}

func distinct[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}
