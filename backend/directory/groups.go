package directory

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"meetclub/backend/account"
	"meetclub/backend/audit"
	"meetclub/backend/fault"
	"meetclub/backend/settings"
	"meetclub/backend/store"
)

// Group returns a group that the user administers. Others seem not to exist.
func Group(tx *store.Tx, user *account.User, id store.ID) (*account.Group, error) {
	if !user.Sees(&account.User{GroupID: id}) {
		return nil, account.ErrNoGroup
	}
	return account.Groups.Get(tx, id)
}

// AddGroup creates a group.
func (a *Admin) AddGroup(group *account.Group) error {
	group.CreatedAt = a.actor.At
	if err := account.SaveGroup(a.tx, group); err != nil {
		return err
	}
	return a.actor.Did(a.tx, audit.AddedGroup, group.Name, DescribeSeats(group.Seats)...)
}

// EditGroup applies change to a group. Its own administrator cannot give it more seats.
func (a *Admin) EditGroup(id store.ID, change func(*account.Group)) error {
	group, err := Group(a.tx, a.user, id)
	if err != nil {
		return err
	}
	before := *group
	change(group)
	if !a.user.Role.AtLeast(account.Admin) && !maps.Equal(group.Seats, before.Seats) {
		return fault.ErrForbidden
	}
	if err := account.SaveGroup(a.tx, group); err != nil {
		return err
	}
	details := append(DescribeSeats(group.Seats), audit.Changed(fault.Say("名称", "Name"), fault.Verbatim(group.Name)))
	if group.Hidden != before.Hidden {
		details = append(details, audit.Changed(fault.Say("对其他企业隐藏", "Hidden from others"), yes(group.Hidden)))
	}
	return a.actor.Did(a.tx, audit.EditedGroup, before.Name, details...)
}

// DescribeSeats words limits for the audit log.
func DescribeSeats(limits account.Limits) (details []fault.Text) {
	for _, kind := range slices.Sorted(maps.Keys(limits)) {
		details = append(details, audit.Changed(kind.Name(), fault.Say(fmt.Sprint(limits[kind], " 个席位"), fmt.Sprint(limits[kind], " seats"))))
	}
	return details
}

// DeleteGroup removes a group. Its users stay, in no group, and its administrators become members.
func (a *Admin) DeleteGroup(id store.ID) error {
	group, err := Group(a.tx, a.user, id)
	if err != nil {
		return err
	}
	users, err := account.Users.GetAll(a.tx, slices.Collect(account.Users.Select(a.tx, account.Search{Group: &id}.Filter())))
	if err != nil {
		return err
	}
	for _, user := range users {
		if user.GroupID = 0; user.Role == account.GroupAdmin {
			user.Role = account.Member
		}
	}
	return errors.Join(
		account.Users.Put(a.tx, users...),
		account.Groups.Delete(a.tx, id),
		settings.Forget(a.tx, settings.Scope{Level: settings.GroupLevel, ID: id}),
		a.actor.Did(a.tx, audit.DeletedGroup, group.Name),
	)
}
