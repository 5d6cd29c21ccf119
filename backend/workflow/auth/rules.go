package auth

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/settings"
)

const (
	day = 24 * time.Hour

	// recoveryWindow is how long after "meetclub reset-password" the owner may work from any network, to mend that setting.
	recoveryWindow = time.Hour
)

// Rules are the security settings, applied to users and sessions.
type Rules struct {
	settings.Security
	settings.SecurityState
}

// ReadRules reads the present rules.
func ReadRules(tx *store.Tx) (Rules, error) {
	system, systemErr := settings.Stored.Get(tx)
	state, stateErr := settings.StoredSecurityState.Get(tx)
	return Rules{system.Security, state}, errors.Join(systemErr, stateErr)
}

// AcceptPassword checks a new password against the rules and hashes it. Every password that a person chooses goes through
// it. The user need not be stored yet. It is slow, so it is called outside a transaction.
func AcceptPassword(db *store.DB, password string, user *account.User) (account.NewPassword, error) {
	r, err := store.Read(db, ReadRules)
	if err != nil {
		return account.NewPassword{}, err
	}
	rules := account.PasswordRules{MinLength: r.PasswordMinLength, Kinds: r.PasswordKinds, History: r.PasswordHistory, RefuseCommon: r.RefuseCommonPasswords}
	return rules.Accept(password, user)
}

// RequiresTwoStep reports whether users with a role must have a second factor.
func (r Rules) RequiresTwoStep(role account.Role) bool {
	switch role {
	case account.Owner, account.Admin:
		return r.TwoStepAdmins
	case account.GroupAdmin:
		return r.TwoStepGroupAdmins
	case account.Auditor:
		return r.TwoStepAuditors
	default:
		return r.TwoStepMembers
	}
}

// passwordExpiry returns when a user's password expires, or the zero time if it never does. A password that was already
// old when the rule was turned on still gets its days of warning.
func (r Rules) passwordExpiry(user *account.User) time.Time {
	if r.PasswordDays == 0 || user.Password == "" {
		return time.Time{}
	}
	setAt := cmp.Or(user.PasswordSetAt, user.CreatedAt)
	return latest(setAt.Add(time.Duration(r.PasswordDays)*day), r.ExpirySince.Add(time.Duration(min(r.PasswordWarningDays, r.PasswordDays))*day))
}

// inForce reports whether a session can still be used. One that cannot is not deleted, so nobody drops out of a meeting
// that they joined with it.
func (r Rules) inForce(session *account.Session, user *account.User, now time.Time) bool {
	switch idleFrom := latest(session.CreatedAt, session.ActiveAt, r.IdleSince); {
	case !now.Before(session.ExpiresAt):
		return false
	case session.LoginType == account.LoginToken:
		return true
	case r.SessionHours > 0 && now.Sub(session.CreatedAt) >= time.Duration(r.SessionHours)*time.Hour,
		r.IdleMinutes > 0 && now.Sub(idleFrom) >= time.Duration(r.IdleMinutes)*time.Minute:
		return false
	}
	// A user without a second factor keeps the session, to set one up with it.
	return session.TwoStep || !r.RequiresTwoStep(user.Role) || !user.SecondFactor.On()
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// PasswordExpiry returns when the password with which the session was opened expires, or the zero time.
func (i Identity) PasswordExpiry() time.Time {
	if i.Session.LoginType != account.LoginEmail && i.Session.LoginType != account.LoginPhone {
		return time.Time{}
	}
	return i.Rules.passwordExpiry(i.User)
}

// PasswordExpired reports whether the user must change an expired password before anything else.
func (i Identity) PasswordExpired(now time.Time) bool {
	expiry := i.PasswordExpiry()
	return !expiry.IsZero() && !now.Before(expiry)
}

// MustEnrol reports whether the user must set up a second factor before anything else.
func (i Identity) MustEnrol() bool {
	return i.Session.LoginType != account.LoginToken && i.Rules.RequiresTwoStep(i.User.Role) && !i.User.SecondFactor.On()
}

// MayAdministerFrom reports whether an administrator may use that role from an IP address.
func (i Identity) MayAdministerFrom(address string, now time.Time) bool {
	return i.Rules.AllowsAdminAt(address) || i.User.Role == account.Owner && now.Sub(i.User.RecoveredAt) < recoveryWindow
}
