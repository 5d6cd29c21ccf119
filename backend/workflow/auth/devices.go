package auth

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
)

// Devices lists the sessions in which a user is signed in, newest first. API tokens are not among them.
func (s *Service) Devices(who Identity, now time.Time) ([]*account.Session, error) {
	return store.Read(s.db, func(tx *store.Tx) ([]*account.Session, error) { return who.Rules.devices(tx, who.User, now) })
}

func (r Rules) devices(tx *store.Tx, user *account.User, now time.Time) ([]*account.Session, error) {
	sessions, err := account.SessionsOf(tx, user.ID)
	slices.Reverse(sessions)
	return slices.DeleteFunc(sessions, func(session *account.Session) bool {
		return !r.inForce(session, user, now) || session.LoginType == account.LoginToken
	}), err
}

// makeRoomForSession ends a user's oldest sessions, so that one more fits under the limit. They expire instead of being
// revoked, so a meeting that is running on one of them goes on.
func makeRoomForSession(tx *store.Tx, user *account.User, now time.Time) error {
	rules, err := ReadRules(tx)
	if err != nil || rules.MaxSessions == 0 {
		return err
	}
	sessions, err := rules.devices(tx, user, now)
	surplus := sessions[min(rules.MaxSessions-1, len(sessions)):]
	for _, session := range surplus {
		session.ExpiresAt = now
	}
	return errors.Join(err, account.Sessions.Put(tx, surplus...))
}

// SignOutDevice revokes one of a user's own sessions. It does nothing to an API token or to another user's session.
func (s *Service) SignOutDevice(user, id store.ID) error {
	return s.db.Update(func(tx *store.Tx) error {
		return account.RevokeSessions(tx, user, func(session *account.Session) bool {
			return session.ID == id && session.LoginType != account.LoginToken
		})
	})
}
