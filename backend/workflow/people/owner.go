package people

import (
	"errors"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/auth"
)

// ErrNewOwner refuses a new owner who could sign in only by means that administrators control, such as LDAP or SSO.
var ErrNewOwner = fault.Define(fault.Invalid, "unfit_owner",
	"新的所有者须是已启用的本地账号，并且已设置自己的密码", "The new owner must be an enabled local account that has set its own password")

// TransferOwnership makes another user the owner, and the present owner an administrator. The owner confirms with their password.
func (s *Service) TransferOwnership(r auth.Request, by workflow.Caller, id store.ID, password string) error {
	if err := s.Auth.ConfirmPassword(r, by.User, password); err != nil {
		return fault.InField("password", err)
	}
	return s.asAdmin(by, account.Owner, func(a *adminTx) error { return a.transferOwnership(id) })
}

func (a *adminTx) transferOwnership(id store.ID) error {
	owner, err := account.FindOwner(a.tx)
	if err != nil {
		return err
	}
	if owner.ID != a.user.ID {
		return fault.ErrForbidden
	}
	newOwner, err := a.managed(id)
	if err != nil {
		return err
	}
	before := *newOwner
	if err := a.makeIndependent(newOwner, ErrNewOwner); err != nil {
		return err
	}
	owner.Role, newOwner.Role = account.Admin, account.Owner
	return errors.Join(account.Users.Put(a.tx, owner, newOwner), a.actor.Log(a.tx, audit.HandedOver, newOwner.Label(), a.changes(&before, newOwner)...))
}

// ErrNewAuditor is [ErrNewOwner] for an auditor.
var ErrNewAuditor = fault.Define(fault.Invalid, "unfit_auditor",
	"审计员须是已启用的本地账号，并且已设置自己的密码。也可以为其单独添加一个账号",
	"An auditor must be an enabled local account that has set its own password. You can add a separate account for them")

// makeIndependent closes the ways into an account that administrators could have opened, before it becomes the owner's or an
// auditor's. It returns unfit if the account would have no way in left.
func (a *adminTx) makeIndependent(user *account.User, unfit error) error {
	if user.Disabled || user.Password == "" || user.MustChangePassword || user.Directory.ID != "" {
		return unfit
	}
	user.SSO, user.SecondFactor.Passkeys = "", "" // A passkey outlives a change of password.
	return errors.Join(
		account.UnlinkIdentities(a.tx, user.ID),
		account.RevokeSessions(a.tx, user.ID, func(*account.Session) bool { return true }), // A session may have come from SSO or a mailed code.
	)
}
