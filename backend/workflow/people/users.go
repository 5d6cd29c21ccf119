package people

import (
	"cmp"
	"errors"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/auth"
)

// UserChange is what an administrator sets in a user. A nil field stays as it is.
type UserChange struct {
	Email, Phone, DisplayName *string
	JobTitle, EmployeeNumber  *string
	Departments               *[]store.ID // Without them, a user who changes group is in none.

	Type               *account.Type
	Role               *account.Role
	GroupID            *store.ID // 0 is no group
	Expires            *string   // the last day of their type, as 2037-12-31; "" is never
	Disabled           *bool
	RemoveSecondFactor bool
}

func (c UserChange) apply(u, by *account.User) {
	workflow.SetIfGiven(&u.Email, c.Email)
	workflow.SetIfGiven(&u.Phone, c.Phone)
	workflow.SetIfGiven(&u.DisplayName, c.DisplayName)
	workflow.SetIfGiven(&u.Type, c.Type)
	workflow.SetIfGiven(&u.Role, c.Role)
	workflow.SetIfGiven(&u.JobTitle, c.JobTitle)
	workflow.SetIfGiven(&u.EmployeeNumber, c.EmployeeNumber)
	workflow.SetIfGiven(&u.Expires, c.Expires)
	if c.GroupID != nil {
		u.MoveTo(*c.GroupID)
	}
	if c.Departments != nil {
		u.Departments = account.SetOf(*c.Departments...)
	}
	if c.Disabled != nil {
		u.SetDisabled(*c.Disabled, by)
	}
	if c.RemoveSecondFactor {
		u.SecondFactor = account.SecondFactor{}
	}
}

// UserFilter returns the filter for an administrator's search. A group's
// administrator finds only the users of their own group, whatever they ask for.
func UserFilter(tx *store.Tx, by *account.User, search account.Search) store.Filter {
	if by.Role == account.GroupAdmin {
		search.Group = &by.GroupID
	}
	return search.Filter(tx)
}

// AddUser creates a user, who is a basic member unless fields says otherwise. A group's administrator adds to their own group.
func (s *Service) AddUser(by workflow.Caller, fields UserChange, password string, mustChangePassword bool) (user *account.User, err error) {
	user = &account.User{Role: account.Member, Type: account.Basic}
	fields.apply(user, by.User)
	accepted, err := auth.AcceptPassword(s.DB, password, user)
	if err != nil {
		return nil, fault.InField("password", err)
	}
	user.SetPassword(accepted, mustChangePassword, by.Now)
	if by.User.Role == account.GroupAdmin && user.GroupID == 0 {
		user.GroupID = by.User.GroupID
	}
	return user, s.asAdmin(by, account.GroupAdmin, func(a *adminTx) error { return a.users.Save(nil, user) })
}

// EditUser changes a user, and returns them as they then are.
func (s *Service) EditUser(by workflow.Caller, id store.ID, change UserChange) (user *account.User, err error) {
	err = s.asAdmin(by, account.GroupAdmin, func(a *adminTx) (err error) {
		_, user, err = a.edit(id, change)
		return err
	})
	return user, err
}

func (a *adminTx) edit(id store.ID, change UserChange) (before, after *account.User, err error) {
	if before, err = a.find(id); err != nil {
		return nil, nil, err
	}
	after = new(*before)
	change.apply(after, a.user)
	if after.Role == account.Auditor && before.Role != account.Auditor {
		if err := cmp.Or(a.user.MayChange(before, after), fault.InField("role", a.makeIndependent(after, ErrNewAuditor))); err != nil {
			return nil, nil, err
		}
	}
	return before, after, a.users.Save(before, after)
}

func (a *adminTx) changes(before, after *account.User) (changes audit.Changes) {
	account.Compare(a.tx, a.groups, before, after, changes.Phrase)
	return changes
}

// MoveUsers puts all of the users into a group, or none of them if one is refused. The group 0 is no group.
// It returns a move for each user who was not in that group already.
func (s *Service) MoveUsers(by workflow.Caller, ids []store.ID, group store.ID) (moves []account.GroupMove, err error) {
	err = s.asAdmin(by, account.GroupAdmin, func(a *adminTx) error {
		for _, id := range ids {
			before, after, err := a.edit(id, UserChange{GroupID: &group})
			if err != nil {
				return err
			}
			if before.GroupID != group {
				moves = append(moves, account.MoveOf(a.tx, a.groups, before, after))
			}
		}
		return nil
	})
	return moves, err
}

// ErrInDirectory refuses to set a password for a user who signs in through the LDAP directory.
var ErrInDirectory = fault.Define(fault.Invalid, "in_directory", "该用户的密码由企业目录管理", "This user's password is managed by the directory")

// ResetPassword sets a user's password, ends their sessions and unlocks them.
func (s *Service) ResetPassword(by workflow.Caller, id store.ID, password string, mustChange bool) error {
	// The caller's right comes first, since the rules would tell anybody which passwords the user has had.
	user, err := store.Read(s.DB, func(tx *store.Tx) (*account.User, error) { return (&adminTx{tx: tx, user: by.User}).managed(id) })
	if err := cmp.Or(by.Require(account.GroupAdmin), err); err != nil {
		return err
	}
	accepted, err := auth.AcceptPassword(s.DB, password, user)
	if err != nil {
		return fault.InField("password", err)
	}
	return s.asAdmin(by, account.GroupAdmin, func(a *adminTx) error { return a.resetPassword(id, accepted, mustChange) })
}

func (a *adminTx) resetPassword(id store.ID, password account.NewPassword, mustChange bool) error {
	user, err := a.managed(id)
	if err != nil {
		return err
	}
	system, err := settings.Stored.Get(a.tx)
	if err != nil {
		return err
	}
	if !user.Unlink(system.LDAP.Enabled) {
		return ErrInDirectory
	}
	user.SetPassword(password, mustChange, a.actor.At)
	if err := errors.Join(a.licenses.Save(user), account.Unlock(a.tx, user.LockKey())); err != nil {
		return err
	}
	return a.actor.Log(a.tx, audit.ResetPassword, user.Label())
}

// Unlock lets a user who was locked out by wrong passwords sign in again at once.
func (s *Service) Unlock(by workflow.Caller, id store.ID) error {
	return s.asAdmin(by, account.GroupAdmin, func(a *adminTx) error {
		user, err := a.managed(id)
		if err != nil {
			return err
		}
		return errors.Join(account.Unlock(a.tx, user.LockKey()), a.actor.Log(a.tx, audit.UnlockedUser, user.Label()))
	})
}
