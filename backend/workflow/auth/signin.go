package auth

import (
	"cmp"
	"errors"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/ldap"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
)

// ErrDisabled is returned only after authentication has succeeded, so it reveals nothing to a stranger.
var ErrDisabled = fault.Define(fault.WrongPassword, "disabled", "账号已停用，请联系管理员", "This account is disabled; please ask an administrator")

// Credentials are what the sign-in form sends.
type Credentials struct {
	Name, Password string
	Captcha        Captcha
	Remember       bool
}

// Outcome is the result of a sign-in: either a session token, or a challenge for [Service.AnswerChallenge] if a second
// factor is still needed.
type Outcome struct {
	Token, Challenge string
	Factors          []string // which of "totp" and "passkey" can answer the challenge
}

// authenticated is a user who has passed the first factor, by any method, and has no session yet.
type authenticated struct {
	user      *account.User
	loginType account.LoginType
	remember  bool
	twoStep   bool // They have passed a second factor too.
}

// SignIn authenticates with a password. The name may be an e-mail address, a phone number or a directory name.
func (s *Service) SignIn(r Request, c Credentials) (Outcome, error) {
	system, err := s.system()
	if err != nil {
		return Outcome{}, err
	}
	wrong, allowed := false, s.limits.failures.reserve(r)
	if allowed {
		defer func() { s.limits.failures.release(r, wrong) }()
	} else if err := s.checkCaptcha(r, c.Captcha); err != nil {
		return Outcome{}, err
	}
	user, who, err := s.resolve(r, system.LDAP, c.Name)
	if err != nil {
		return Outcome{}, err
	}
	wrong = true // An attempt that stops at the lockout or the captcha has cost a lookup, so it is charged too.
	if !s.limits.signIns.Allow(r.Address+" "+who.key, r.Now) {
		return Outcome{}, fault.ErrTooMany
	}

	var p authenticated
	err = s.withLockout(r, who, func(failures int) (_ bool, err error) {
		if allowed && (system.SignIn.AlwaysCaptcha || failures >= account.CaptchaAfter) {
			if err := s.checkCaptcha(r, c.Captcha); err != nil {
				return false, err
			}
		}
		p, wrong, err = s.checkPassword(r, system.LDAP, user, c)
		return wrong, err
	})
	if err != nil {
		return Outcome{}, err
	}
	p.remember = c.Remember
	return s.finishSignIn(r, p)
}

// resolve finds the account that a sign-in name refers to, which may be nil, and the target that a wrong password
// counts against.
func (s *Service) resolve(r Request, directory settings.LDAP, input string) (*account.User, lockoutTarget, error) {
	name := normalize.Truncate(normalize.Login(input), normalize.MaxEmail)
	address, _ := normalize.Address(name) // a malformed one finds nobody
	user, err := store.Read(s.db, func(tx *store.Tx) (*account.User, error) {
		if user, err := account.Optional(account.BySignIn(tx, input)); user != nil || err != nil {
			return user, err
		}
		return account.Optional(account.Users.Find(tx, account.ByDirectoryName, name))
	})
	// A name that is not an address may be a password that was typed into the wrong field, so it stays out of the audit
	// log.
	who := lockoutTarget{key: "name " + cmp.Or(address, name), label: cmp.Or(address, "?")}

	// Ask the directory. An entry can sign in under several names, which must share one lockout. And the name of
	// someone who has left may now belong to a new entry.
	if err == nil && directory.Enabled && (user == nil || user.Directory.Left) {
		switch person, findErr := ldap.Find(r, directory.Config(), directoryName(input)); {
		case findErr == nil:
			who = lockoutTarget{key: "entry " + person.ID, label: normalize.Truncate(person.Login, normalize.MaxEmail)}
			user, err = store.Read(s.db, func(tx *store.Tx) (*account.User, error) {
				return account.Optional(account.Users.Find(tx, account.ByDirectoryID, person.ID))
			})
		case !errors.Is(findErr, ldap.ErrRefused):
			err = s.directoryDown(findErr)
		}
	}
	if user != nil {
		who = targetOf(user)
	}
	return user, who, err
}

// directoryName normalizes a sign-in name for a lookup in the directory.
func directoryName(name string) string {
	if email, err := normalize.Email(name); err == nil {
		return email
	}
	return normalize.Truncate(name, 2*normalize.MaxEmail) // The limit allows for DOMAIN\ before the name.
}

func (s *Service) directoryDown(cause error) error {
	s.log.Warn("the directory does not answer", "error", cause)
	return errDirectoryDown
}

// checkPassword tries the local password first and the directory second, so that local accounts still work while the
// directory is down.
func (s *Service) checkPassword(r Request, directory settings.LDAP, known *account.User, c Credentials) (p authenticated, wrong bool, err error) {
	local := cmp.Or(known, &account.User{})
	if local.Password.Matches(c.Password) {
		if normalize.IsEmail(c.Name) {
			return authenticated{user: local, loginType: account.LoginEmail}, false, nil
		}
		return authenticated{user: local, loginType: account.LoginPhone}, false, nil
	}
	if !directory.Enabled || local.Role.Independent() {
		return p, true, ErrWrongPassword
	}

	person, err := ldap.Authenticate(r, directory.Config(), c.Password, local.Directory.Name, directoryName(c.Name))
	if errors.Is(err, ldap.ErrRefused) {
		return p, true, ErrWrongPassword
	} else if err != nil {
		return p, local.Password != "", s.directoryDown(err)
	}
	user, err := s.syncOne(r, directory, person)
	return authenticated{user: user, loginType: account.LoginDirectory}, false, err
}

// finishSignIn is the last step of every sign-in method. It refuses a disabled account, and then either asks for the
// second factor or opens the session.
func (s *Service) finishSignIn(r Request, p authenticated) (Outcome, error) {
	if p.user.Disabled {
		err := s.db.Update(func(tx *store.Tx) error {
			return r.actor(p.user.Label()).Log(tx, audit.SignInFailed, "", fault.NewText("账号已停用", "The account is disabled"), loginNames[p.loginType])
		})
		return Outcome{}, cmp.Or[error](err, ErrDisabled)
	}
	rules, err := store.Read(s.db, ReadRules)
	if err != nil {
		return Outcome{}, err
	}
	// A passkey alone does not turn two-step verification on, because it comes with no recovery codes.
	if factor := p.user.SecondFactor; !p.twoStep && (factor.Secret != "" || factor.On() && rules.RequiresTwoStep(p.user.Role)) {
		return Outcome{Challenge: s.challenges.add(challenge(p), r.Now), Factors: kindsOf(factor)}, nil
	}
	token, err := store.Write(s.db, func(tx *store.Tx) (string, error) { return s.completeSignIn(tx, r, p) })
	return Outcome{Token: token}, err
}

func kindsOf(factor account.SecondFactor) (kinds []string) {
	if factor.Secret != "" {
		kinds = append(kinds, "totp")
	}
	if factor.Passkeys != "" {
		kinds = append(kinds, "passkey")
	}
	return kinds
}

var loginNames = map[account.LoginType]fault.Text{
	account.LoginPhone:     fault.NewText("手机号", "Phone"),
	account.LoginEmail:     fault.NewText("邮箱", "E-mail"),
	account.LoginSSO:       fault.NewText("单点登录", "Single sign-on"),
	account.LoginPasskey:   fault.NewText("通行密钥", "Passkey"),
	account.LoginDirectory: fault.NewText("企业目录", "Directory"),
}

// completeSignIn clears the lockout, writes the audit entry and opens the session. It fails if the account's password,
// role or status has changed since it was authenticated.
func (s *Service) completeSignIn(tx *store.Tx, r Request, p authenticated) (string, error) {
	user, err := account.Optional(account.Users.Get(tx, p.user.ID))
	if err != nil {
		return "", err
	}
	if user == nil || user.Disabled || user.Password != p.user.Password || user.Role != p.user.Role {
		return "", ErrWrongPassword
	}
	if err := errors.Join(account.Unlock(tx, user.LockKey()), r.actor(user.Label()).Log(tx, audit.SignedIn, "", loginNames[p.loginType])); err != nil {
		return "", err
	}
	return s.openSession(tx, r, p)
}
