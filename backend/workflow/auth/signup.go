package auth

import (
	"cmp"
	"errors"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/webhook"
	"meetclub/backend/workflow/provision"
)

// ErrRegistered is returned only to someone who has proved with a code that the address is theirs, so it reveals
// nothing to a stranger.
var ErrRegistered = fault.Define(fault.Invalid, "registered", "该地址已注册，请直接登录或找回密码", "This address has an account; sign in, or reset its password")

// A verifiedAddress is an e-mail address or a phone number whose holder has entered the right code.
type verifiedAddress struct {
	purpose Purpose
	address string
}

// VerifyCode exchanges a verification code for a ticket, which [Service.SetPassword] accepts.
func (s *Service) VerifyCode(r Request, purpose Purpose, address, code string) (string, error) {
	if err := s.consumeCode(r, purpose, address, code); err != nil {
		return "", err
	}
	p := verifiedAddress{purpose, address}
	if _, err := store.Read(s.db, p.account); err != nil {
		return "", err
	}
	return s.tickets.add(p, r.Now), nil
}

// account returns the user whose password the holder of the address may set. For a registration, that is a new user who
// is not stored yet.
func (p verifiedAddress) account(tx *store.Tx) (*account.User, error) {
	user, err := account.Optional(account.ByAddress(tx, p.address))
	switch {
	case err != nil:
		return nil, err
	case p.purpose != ToRegister && !mayUseCode(user):
		return nil, ErrStale
	case p.purpose != ToRegister:
		return user, nil
	case user != nil:
		return nil, ErrRegistered
	case normalize.IsEmail(p.address):
		return &account.User{Email: p.address, Role: account.Member, Type: account.Basic}, nil
	}
	return &account.User{Phone: p.address, Role: account.Member, Type: account.Basic}, nil
}

// SetPassword finishes a registration or a password reset. It does not sign the user in, so a reset cannot bypass their
// second factor.
func (s *Service) SetPassword(r Request, ticket, password, name string) error {
	system, err := s.system()
	if err != nil {
		return err
	}
	p, ok := s.tickets.peek(ticket, r.Now)
	if !ok || checkCodeAvailable(system, p.purpose, p.address) != nil {
		return ErrStale
	}
	holder, err := store.Read(s.db, p.account)
	if err != nil {
		return err
	}
	accepted, err := AcceptPassword(s.db, password, holder)
	if err != nil {
		return fault.InField("password", err)
	}
	return s.db.Update(func(tx *store.Tx) error {
		user, err := p.account(tx)
		if err != nil {
			return err
		}
		action := audit.ResetPassword
		if p.purpose == ToRegister {
			action, user.DisplayName = audit.Registered, cmp.Or(normalize.Line(name), account.DefaultName(p.address))
		}
		user.SetPassword(accepted, false, r.Now)
		if err := account.Save(tx, user, r.Now); err != nil {
			return err
		}
		if p.purpose == ToRegister {
			if err := provision.Announce(tx, webhook.UserCreated, r.Now, user); err != nil {
				return err
			}
		}
		if _, first := s.tickets.take(ticket, r.Now); !first { // The ticket is used up last, so that an invalid name can be corrected.
			return ErrStale
		}
		return errors.Join(account.Unlock(tx, user.LockKey()), r.actor(user.Label()).Log(tx, action, user.Label()))
	})
}

// SignInWithCode authenticates with a mailed code instead of a password.
func (s *Service) SignInWithCode(r Request, address, code string, remember bool) (Outcome, error) {
	if err := s.consumeCode(r, ToSignIn, address, code); err != nil {
		return Outcome{}, err
	}
	user, err := store.Write(s.db, func(tx *store.Tx) (*account.User, error) {
		user, err := verifiedAddress{ToSignIn, address}.account(tx)
		if err != nil {
			return nil, err
		}
		dropTemporaryPassword(user)
		return user, account.Save(tx, user, r.Now)
	})
	if err != nil {
		return Outcome{}, err
	}
	return s.finishSignIn(r, authenticated{user: user, loginType: account.LoginEmail, remember: remember})
}

// dropTemporaryPassword removes the temporary password of a user who has signed in by another method. They may not know
// the password that an import gave them, while everyone else in the same import does.
func dropTemporaryPassword(user *account.User) {
	if user.MustChangePassword {
		user.Password, user.MustChangePassword = "", false
	}
}
