package auth

import (
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/account"
	"meetclub/backend/store"
)

var owner = NewOwner{Email: "owner@example.com", Password: "Lantern-river-42"}

func newService(t *testing.T) *Service {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	s, err := New(db)
	require.NoError(t, err)
	require.NoError(t, s.SetUp(s.SetupToken(), owner))
	return s
}

func TestStayingSignedInOutlastsTheDay(t *testing.T) {
	s := newService(t)
	for remember, lasts := range map[bool]time.Duration{false: shortSession, true: longSession} {
		token, err := s.SignIn(Credentials{Name: owner.Email, Password: owner.Password, Remember: remember}, Device{})
		require.NoError(t, err)

		_, err = s.Identify(token, time.Now().Add(lasts-time.Minute))
		assert.NoError(t, err)
		_, err = s.Identify(token, time.Now().Add(lasts+time.Minute))
		assert.ErrorIs(t, err, account.ErrSessionOver)
	}
}

func TestATokenWeDidNotSignIsForgedEvenIfExpired(t *testing.T) {
	s := newService(t)
	old := claims{RegisteredClaims: jwt.RegisteredClaims{Subject: "1", ExpiresAt: jwt.NewNumericDate(time.Unix(1, 0))}, Session: 1}
	for method, key := range map[jwt.SigningMethod]any{jwt.SigningMethodNone: jwt.UnsafeAllowNoneSignatureType, jwt.SigningMethodHS256: []byte("guess")} {
		token, err := jwt.NewWithClaims(method, old).SignedString(key)
		require.NoError(t, err)
		_, err = s.Identify(token, time.Now())
		assert.ErrorIs(t, err, ErrNoSession)
	}
}
