package account

import "meetclub/backend/base/fault"

// Errors for a change that an administrator may not make.
var (
	ErrOutranked  = fault.Define(fault.Forbidden, "outranked", "不能授予或修改与您同级或更高的角色", "You cannot grant or change a role at or above your own")
	ErrAuditor    = fault.Define(fault.Forbidden, "auditor", "只有所有者可以任命或修改审计员", "Only the owner can appoint or change an auditor")
	ErrOtherGroup = fault.Define(fault.Forbidden, "other_group", "您只能管理本企业的用户", "You manage the users of your own enterprise only")
)

// Administers reports whether other is within u's scope: every user for an administrator, and the users of their own
// group for a group administrator.
func (u *User) Administers(other *User) bool {
	return u.Role.AtLeast(Admin) || u.Role == GroupAdmin && other.GroupID == u.GroupID
}

// MayManage returns an error unless u may change, reset or delete other.
func (u *User) MayManage(other *User) error {
	switch {
	case !u.Administers(other):
		return ErrOtherGroup
	case other.Role == Auditor && u.Role != Owner:
		return ErrAuditor
	case other.Role.AtLeast(u.Role):
		return ErrOutranked
	}
	return nil
}

// MayChange returns an error unless u may change the user before into after. For a new user, before is nil. Every way
// in which an administrator adds or changes a user goes through this rule.
func (u *User) MayChange(before, after *User) error {
	if before == nil {
		return u.MayManage(after)
	}
	// The owner may edit their own address and type, because there is no higher role to do it for them.
	ownDetails := u.Role == Owner && before.ID == u.ID && after.Role == Owner && !after.Disabled &&
		after.Password == before.Password && after.SecondFactor == before.SecondFactor
	if ownDetails {
		return nil
	}
	if err := u.MayManage(before); err != nil {
		return err
	}
	return u.MayManage(after)
}
