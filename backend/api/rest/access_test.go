package rest

import (
	"errors"
	"log/slog"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/auth"
)

func TestOnlyAPersonsWorkPutsOffTheIdleTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // Its clock is simulated.
		db, err := store.Open(t.TempDir(), nil)
		require.NoError(t, err)
		defer db.Close()
		signIn, err := auth.New(db, slog.New(slog.DiscardHandler))
		require.NoError(t, err)
		owner := auth.NewOwner{Email: "owner@example.com", Password: "Lantern-river-42"}
		require.NoError(t, errors.Join(signIn.SetUp(signIn.SetupToken(), owner), db.Update(func(tx *store.Tx) error {
			system := settings.Stored.Default()
			system.Security.IdleMinutes = 30
			return settings.Stored.Put(tx, system)
		})))

		for _, c := range []struct {
			path, idleSeconds string
			staysSignedIn     bool
		}{{"/users/me", "", true}, {"/users/me", "5", true}, {"/users/me", "1200", false}, {"/presence/socket", "", false}} {
			outcome, err := signIn.SignIn(auth.Request{Context: t.Context(), Now: time.Now()}, auth.Credentials{Name: owner.Email, Password: owner.Password})
			require.NoError(t, err)
			request := httptest.NewRequest("GET", Prefix+c.path, nil)
			request.Header.Set(IdleHeader, c.idleSeconds)
			for range 2 {
				time.Sleep(20 * time.Minute)
				_, err = (&Router{Config: Config{Auth: signIn}}).Identify(request, outcome.Token, SignedIn)
			}
			assert.Equal(t, c.staysSignedIn, err == nil, c)
		}
	})
}
