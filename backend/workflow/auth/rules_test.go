package auth

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/settings"
)

func setRules(t *testing.T, s *Service, after time.Duration, change func(*settings.Security)) {
	require.NoError(t, s.db.Update(func(tx *store.Tx) error {
		system, _ := settings.Stored.Get(tx)
		state, _ := settings.StoredSecurityState.Get(tx)
		before := system.Security
		change(&system.Security)
		state.Follow(before, system.Security, start.Add(after))
		return errors.Join(settings.Stored.Put(tx, system), settings.StoredSecurityState.Put(tx, state))
	}))
}

func addUser(t *testing.T, s *Service, email string, role account.Role) *account.User {
	hash, err := account.HashPassword(owner.Password)
	require.NoError(t, err)
	user := &account.User{Email: email, DisplayName: email, Role: role, Type: account.Basic, Password: hash}
	require.NoError(t, s.db.Update(func(tx *store.Tx) error { return account.Save(tx, user, start) }))
	return user
}

func tokenAt(t *testing.T, s *Service, after time.Duration, name string) string {
	outcome, err := s.SignIn(at(after), Credentials{Name: name, Password: owner.Password, Remember: true})
	require.NoError(t, err)
	return outcome.Token
}

// use is a request that counts as activity. It reports whether the token was accepted.
func use(s *Service, token string, after time.Duration) bool {
	who, err := s.Identify(token, start.Add(after))
	if err == nil {
		s.NoteActivity(who, start.Add(after))
	}
	return err == nil
}

func TestIdleAndLongSessionsEndWithoutBeingRevoked(t *testing.T) {
	s := newService(t)
	idle, busy := tokenAt(t, s, 0, owner.Email), tokenAt(t, s, 0, owner.Email)
	who, _ := s.Identify(idle, start)
	_, program, err := s.MakeToken(at(0), who, owner.Password, "program", 0, "")
	require.NoError(t, err)

	setRules(t, s, time.Hour, func(r *settings.Security) { r.IdleMinutes, r.SessionHours = 30, 3 })
	for after := 80 * time.Minute; after < 3*time.Hour; after += 20 * time.Minute {
		assert.True(t, use(s, busy, after), "the hour before the rule does not count; %s", after)
	}
	assert.False(t, use(s, idle, 91*time.Minute))
	assert.False(t, use(s, busy, 3*time.Hour))
	assert.True(t, use(s, program, 300*time.Hour))

	_, err = store.Read(s.db, func(tx *store.Tx) (*account.Session, error) { return account.Sessions.Get(tx, who.Session.ID) })
	assert.NoError(t, err, "deleting the session would take its user out of a meeting")
}

func TestOneSessionTooManyEndsTheOldest(t *testing.T) {
	s := newService(t)
	setRules(t, s, 0, func(r *settings.Security) { r.MaxSessions = 2 })
	var tokens []string
	for i := range 3 {
		tokens = append(tokens, tokenAt(t, s, time.Duration(i)*time.Minute, owner.Email))
	}
	assert.Equal(t, []bool{false, true, true}, []bool{use(s, tokens[0], time.Hour), use(s, tokens[1], time.Hour), use(s, tokens[2], time.Hour)})
}

func TestAnOldPasswordExpiresAfterItsWarning(t *testing.T) {
	s := newService(t)
	addUser(t, s, "member@example.com", account.Member)
	setRules(t, s, 200*day, func(r *settings.Security) { r.PasswordDays = 90 })
	token := tokenAt(t, s, 200*day, "member@example.com")
	who, err := s.Identify(token, start.Add(200*day))
	require.NoError(t, err)
	assert.False(t, who.PasswordExpired(start.Add(213*day)))
	assert.True(t, who.PasswordExpired(start.Add(214*day)))

	require.NoError(t, s.ChangePassword(at(215*day), who, owner.Password, "Harbour-stone-91"))
	who, err = s.Identify(token, start.Add(215*day))
	require.NoError(t, err)
	assert.WithinDuration(t, start.Add(305*day), who.PasswordExpiry(), 0)
}

func TestDormantAccountsAreDisabled(t *testing.T) {
	s := newService(t)
	gone := addUser(t, s, "gone@example.com", account.Admin)
	addUser(t, s, "auditor@example.com", account.Auditor)
	addUser(t, s, "remembered@example.com", account.Member)
	disabledAt := func(after time.Duration) (emails []string) {
		require.NoError(t, s.DisableDormant(t.Context(), start.Add(after)))
		require.NoError(t, s.db.View(func(tx *store.Tx) error {
			for id := range account.Users.Select(tx, account.Search{Disabled: new(true)}.Filter(tx)) {
				user, _ := account.Users.Get(tx, id)
				emails = append(emails, user.Email)
			}
			return nil
		}))
		return emails
	}

	token := tokenAt(t, s, 99*day, "remembered@example.com")
	setRules(t, s, 100*day, func(r *settings.Security) { r.DormantDays = 10 })
	assert.Empty(t, disabledAt(109*day))
	require.True(t, use(s, token, 109*day))
	assert.Equal(t, []string{gone.Email}, disabledAt(110*day))

	require.NoError(t, s.db.Update(func(tx *store.Tx) error { return account.Save(tx, gone, start.Add(111*day)) }))
	assert.Empty(t, disabledAt(112*day), "being enabled again starts the count anew")
}

func TestASessionKnowsTheSignInBeforeIt(t *testing.T) {
	s := newService(t)
	tokenAt(t, s, 0, owner.Email)
	for range 2 {
		try(s, at(time.Minute), owner.Email, "wrong", Captcha{})
	}
	second, _ := s.Identify(tokenAt(t, s, time.Hour, owner.Email), start.Add(time.Hour))
	third, _ := s.Identify(tokenAt(t, s, time.Hour, owner.Email), start.Add(time.Hour))
	assert.WithinDuration(t, start, second.Session.Before.At, 0)
	assert.Equal(t, []any{2, "192.0.2.1", 0}, []any{second.Session.Before.Failures, second.Session.Before.FailedAddress, third.Session.Before.Failures})
}
