package auth

import (
	"cmp"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/workflow"
)

const (
	// shortSession covers a working day.
	shortSession = 12 * time.Hour
	longSession  = 30 * 24 * time.Hour
)

// ErrNoSession is returned for a token that is missing or forged.
var ErrNoSession = fault.Define(fault.NoSession, "no_session", "请先登录", "Please sign in")

// Identity is the user and the session that a token belongs to, as they are in the database now.
type Identity struct {
	User    *account.User
	Session *account.Session
	Rules   Rules
}

// claims is the content of a session token. It only refers to the stored session, so revoking the session or changing
// the user takes effect at once.
type claims struct {
	jwt.RegisteredClaims
	Session store.ID `json:"sid"`
}

// openSession creates a session for an authenticated user, and returns its token.
func (s *Service) openSession(tx *store.Tx, r Request, p authenticated) (string, error) {
	now, user := r.Now, p.user
	session := &account.Session{UserID: user.ID, LoginType: p.loginType, Client: r.Client, Address: r.Address, CreatedAt: now, ExpiresAt: now.Add(shortSession), TwoStep: p.twoStep}
	if p.remember {
		session.ExpiresAt = now.Add(longSession)
	}
	noted := account.UpdateActivity(tx, user.ID, func(a *account.Activity) {
		session.Before, a.History, a.UsedAt = a.History, account.SignInHistory{At: now, Address: r.Address}, now
	})
	if err := errors.Join(noted, makeRoomForSession(tx, user, now)); err != nil {
		return "", err
	}
	return s.issueToken(tx, session)
}

// issueToken stores a session and returns its token. It also deletes the user's sessions that expired more than a day
// ago. More recent ones are kept, because deleting a session would disconnect a meeting that was joined with it and is
// still running.
func (s *Service) issueToken(tx *store.Tx, session *account.Session) (string, error) {
	now := session.CreatedAt
	if err := account.RevokeSessions(tx, session.UserID, func(old *account.Session) bool { return now.Sub(old.ExpiresAt) > 24*time.Hour }); err != nil {
		return "", err
	}
	if err := account.Sessions.Put(tx, session); err != nil {
		return "", err
	}
	return s.sign(claims{
		RegisteredClaims: jwt.RegisteredClaims{Subject: session.UserID.String(), IssuedAt: jwt.NewNumericDate(now), ExpiresAt: jwt.NewNumericDate(session.ExpiresAt)},
		Session:          session.ID,
	})
}

func (s *Service) sign(c jwt.Claims) (string, error) {
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(s.key)
}

func (s *Service) parse(token string, into jwt.Claims, now time.Time, checks ...jwt.ParserOption) error {
	_, err := jwt.ParseWithClaims(token, into, func(*jwt.Token) (any, error) { return s.key, nil }, append(checks,
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired(),
		jwt.WithTimeFunc(func() time.Time { return now }))...)
	return err
}

// Identify verifies a token, and returns its user and session.
func (s *Service) Identify(token string, now time.Time) (Identity, error) {
	var c claims
	err := s.parse(token, &c, now)
	if errors.Is(err, jwt.ErrTokenExpired) {
		return Identity{}, account.ErrSessionOver
	} else if err != nil {
		return Identity{}, ErrNoSession.WithCause(err)
	}
	return store.Read(s.db, func(tx *store.Tx) (Identity, error) {
		session, err := account.Sessions.Get(tx, c.Session)
		if err != nil {
			return Identity{}, err
		}
		// A database that is restored from a backup reuses session IDs, so check that this is still the same session.
		if session.UserID.String() != c.Subject || c.IssuedAt == nil || c.IssuedAt.Unix() != session.CreatedAt.Unix() {
			return Identity{}, account.ErrSessionOver
		}
		user, userErr := account.Users.Get(tx, session.UserID)
		rules, err := ReadRules(tx)
		if err = cmp.Or(userErr, err); err == nil && !rules.inForce(session, user, now) {
			return Identity{}, account.ErrSessionOver
		}
		return Identity{user, session, rules}, err
	})
}

// WatchSession calls revoked once if a session is revoked before stop is called. Expiry does not count as revocation.
// It polls the database, so that it notices every way in which a session can be deleted.
func (s *Service) WatchSession(session store.ID, revoked func()) (stop func()) {
	return workflow.Poll(time.Second, func() (done bool) {
		_, err := store.Read(s.db, func(tx *store.Tx) (*account.Session, error) { return account.Sessions.Get(tx, session) })
		if done = errors.Is(err, account.ErrSessionOver); done {
			revoked()
		}
		return done
	})
}

// WatchAccount calls changed after each change to a user's account, such as a new role, until it is stopped.
func (s *Service) WatchAccount(user *account.User, changed func()) (stop func()) {
	return workflow.Poll(2*time.Second, func() (done bool) {
		latest, err := store.Read(s.db, func(tx *store.Tx) (*account.User, error) { return account.Users.Get(tx, user.ID) })
		if err == nil && *latest != *user {
			user = latest
			changed()
		}
		return false
	})
}

// SignOut revokes a session.
func (s *Service) SignOut(session store.ID) error {
	return s.db.Update(func(tx *store.Tx) error { return account.Sessions.Delete(tx, session) })
}
