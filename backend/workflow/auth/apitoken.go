package auth

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
)

const (
	maxTokens = 20
	// noExpiryDays is the lifetime of a token that never expires. A signed token must have some expiry date.
	noExpiryDays = 100 * 365
)

// Errors about API tokens.
var (
	ErrNoToken       = fault.Define(fault.NotFound, "token_not_found", "API 令牌不存在", "There is no such API token")
	ErrTooManyTokens = fault.Define(fault.Invalid, "too_many_tokens", "最多 {max} 个 API 令牌", "You can have at most {max} API tokens").With("max", maxTokens)
)

var scopeNames = map[account.Scope]fault.Text{
	"":                        fault.NewText("全部", "everything"),
	account.ScopeRead:         fault.NewText("只读", "reading"),
	account.ScopeMeetings:     fault.NewText("会议", "meetings"),
	account.ScopeProvisioning: fault.NewText("用户同步", "provisioning"),
}

// NeverExpires reports whether an API token was created without an expiry date.
func NeverExpires(token *account.Session) bool {
	return token.ExpiresAt.Sub(token.CreatedAt) >= noExpiryDays*24*time.Hour
}

// TokensOf lists a user's API tokens that have not expired, oldest first.
func TokensOf(tx *store.Tx, user store.ID, now time.Time) ([]*account.Session, error) {
	sessions, err := account.SessionsOf(tx, user)
	return slices.DeleteFunc(sessions, func(s *account.Session) bool { return s.LoginType != account.LoginToken || !s.ExpiresAt.After(now) }), err
}

// MakeToken creates an API token, which is a session for a program that acts as the user. If days is 0, it never
// expires.
func (s *Service) MakeToken(r Request, who Identity, password, name string, days int, scope account.Scope) (session *account.Session, token string, err error) {
	if name, err = normalize.Required(name, normalize.MaxName); err != nil {
		return nil, "", fault.InField("name", err)
	}
	if err := s.ConfirmPassword(r, who.User, password); err != nil {
		return nil, "", fault.InField("password", err)
	}
	session = &account.Session{
		UserID: who.User.ID, LoginType: account.LoginToken, Client: name, Address: r.Address, Scope: scope,
		CreatedAt: r.Now, ExpiresAt: r.Now.Add(time.Duration(cmp.Or(days, noExpiryDays)) * 24 * time.Hour),
	}
	token, err = store.Write(s.db, func(tx *store.Tx) (string, error) {
		_, revoked := account.Sessions.Get(tx, who.Session.ID) // The session may have been revoked while the password was checked.
		held, err := TokensOf(tx, who.User.ID, r.Now)
		if len(held) >= maxTokens {
			err = ErrTooManyTokens
		}
		if err := cmp.Or(revoked, err); err != nil {
			return "", err
		}
		token, err := s.issueToken(tx, session)
		return token, errors.Join(err, r.actor(who.User.Label()).Log(tx, audit.MadeToken, name, audit.Detail(fault.NewText("权限范围", "Scope"), scopeNames[scope])))
	})
	return session, token, err
}

// RevokeToken ends one of the user's API tokens.
func (s *Service) RevokeToken(r Request, user *account.User, id store.ID) error {
	return s.db.Update(func(tx *store.Tx) error {
		held, err := TokensOf(tx, user.ID, r.Now)
		i := slices.IndexFunc(held, func(token *account.Session) bool { return token.ID == id })
		if err != nil || i < 0 {
			return cmp.Or[error](err, ErrNoToken)
		}
		return errors.Join(account.Sessions.Delete(tx, id), r.actor(user.Label()).Log(tx, audit.RevokedToken, held[i].Client))
	})
}
