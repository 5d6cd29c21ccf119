package auth

import (
	"crypto/rand"
	"errors"
	"time"

	"golang.org/x/text/unicode/norm"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
)

// Errors for a password change.
var (
	ErrNotYourPassword = fault.Define(fault.Invalid, "not_your_password", "当前密码错误", "This is not your current password")
	ErrSamePassword    = fault.Define(fault.Invalid, "same_password", "新密码不能与当前密码相同", "The new password must differ from the current one")
	ErrExternal        = fault.Define(fault.Invalid, "external_account", "此账号的密码由企业目录或单点登录管理", "This account's password is managed by the directory or single sign-on")
)

// ConfirmPassword checks a signed-in user's password again before a sensitive action. A wrong password counts towards
// the same lockout as at sign-in. A user who has no local password always passes.
func (s *Service) ConfirmPassword(r Request, user *account.User, password string) error {
	if user.Password == "" {
		return nil
	}
	return s.withLockout(r, targetOf(user), func(int) (bool, error) {
		if !user.Password.Matches(password) {
			return true, ErrNotYourPassword
		}
		return false, nil
	})
}

// ChangePassword sets the signed-in user's password, and revokes all their other sessions.
func (s *Service) ChangePassword(r Request, who Identity, current, next string) error {
	if who.User.External() {
		return ErrExternal
	}
	if err := s.ConfirmPassword(r, who.User, current); errors.Is(err, ErrNotYourPassword) {
		return fault.InField("oldPassword", err)
	} else if err != nil {
		return err
	}
	if norm.NFC.String(next) == norm.NFC.String(current) && who.User.Password != "" {
		return fault.InField("newPassword", ErrSamePassword)
	}
	accepted, err := AcceptPassword(s.db, next, who.User)
	if err != nil {
		return fault.InField("newPassword", err)
	}
	return s.updateOwnAccount(r, who, audit.ChangedPassword, func(user *account.User, _ *account.Session) error {
		user.SetPassword(accepted, false, r.Now)
		return nil
	})
}

// updateOwnAccount edits the signed-in user and their session, and writes an audit entry. It fails if the session has
// been revoked in the meantime.
func (s *Service) updateOwnAccount(r Request, who Identity, action audit.Action, edit func(*account.User, *account.Session) error, details ...fault.Text) error {
	return s.db.Update(func(tx *store.Tx) error {
		session, err := account.Sessions.Get(tx, who.Session.ID)
		if err != nil {
			return err
		}
		user, err := account.Users.Get(tx, who.User.ID)
		if err != nil {
			return err
		}
		if err := edit(user, session); err != nil {
			return err
		}
		return errors.Join(account.Sessions.Put(tx, session), account.Save(tx, user, r.Now, who.Session.ID), r.actor(user.Label()).Log(tx, action, "", details...))
	})
}

// RecoveredAccount holds the credentials with which a recovered account can sign in.
type RecoveredAccount struct{ Address, Password string }

// RecoverAccount implements "meetclub reset-password", for someone who has access to the data folder. It gives an
// account a temporary password, lifts its lockout and removes its second factors. An empty address means the owner, who
// may then work from any network for a while.
func RecoverAccount(db *store.DB, address string, now time.Time) (RecoveredAccount, error) {
	rules, err := store.Read(db, ReadRules)
	if err != nil {
		return RecoveredAccount{}, err
	}
	password := rules.temporaryPassword()
	temporary, err := AcceptPassword(db, password, &account.User{})
	if err != nil {
		return RecoveredAccount{}, err
	}
	return store.Write(db, func(tx *store.Tx) (RecoveredAccount, error) {
		user, err := account.FindOwner(tx)
		if address != "" {
			address, _ = normalize.Address(address) // a malformed one finds nobody
			user, err = account.ByAddress(tx, address)
		}
		if err != nil {
			return RecoveredAccount{}, err
		}
		system, err := settings.Stored.Get(tx)
		switch {
		case err != nil:
			return RecoveredAccount{}, err
		case user.Disabled:
			return RecoveredAccount{}, ErrDisabled
		case !user.Unlink(system.LDAP.Enabled):
			return RecoveredAccount{}, ErrExternal
		}
		user.SetPassword(temporary, true, now)
		user.SecondFactor, user.RecoveredAt = account.SecondFactor{}, now.UTC()
		return RecoveredAccount{user.Address(), password}, errors.Join(
			account.Save(tx, user, now),
			account.Unlock(tx, user.LockKey()),
			audit.Actor{At: now}.Log(tx, audit.ResetPassword, user.Label(), fault.Untranslated("meetclub reset-password")),
		)
	})
}

// temporaryPassword draws a password that meets the rules, whatever they are.
func (r Rules) temporaryPassword() string {
	password := (rand.Text() + rand.Text() + rand.Text())[:max(16, r.PasswordMinLength)]
	if r.PasswordKinds > 1 {
		password += "-Mc7"
	}
	return password
}
