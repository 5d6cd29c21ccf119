package server_test

import (
	"os"
	"path/filepath"
	"testing"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/server"
	"meetclub/backend/server/backup"
	"meetclub/backend/testkit/apitest"
)

type backupRun struct {
	File, Problem      string
	Encrypted, Missing bool
}

func backupRuns(t *testing.T, c *apitest.Client) []backupRun {
	var view struct {
		Running bool
		Runs    []backupRun
	}
	apitest.Until(t, "no backup is being made", func() bool {
		c.Call("GET /backups").Into(&view)
		return !view.Running
	})
	return view.Runs
}

func backUpNow(t *testing.T, c *apitest.Client) backupRun {
	c.Call("POST /backups").OK()
	return backupRuns(t, c)[0]
}

func TestTheConsoleMakesBackupsThatRestore(t *testing.T) {
	t.Parallel()
	keys, folder := t.TempDir(), filepath.Join(t.TempDir(), "backups")
	secretKey, identityFile := filepath.Join(keys, "secret"), filepath.Join(keys, "identity")
	identity, err := age.GenerateX25519Identity()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(identityFile, []byte(identity.String()), 0o600))
	require.NoError(t, server.NewSecretKey(secretKey))
	s := apitest.Start(t, func(c *server.Config) { c.BackupFolder, c.SecretKey = folder, secretKey })
	s.Owner.Form("POST /users/add", fields{"email": "ann@example.com", "displayName": "Ann", "password": apitest.Password, "role": "1"}).OK()
	admin := s.Guest.SignIn("ann@example.com")
	require.NoError(t, os.MkdirAll(filepath.Join(s.Config.Data, "recordings"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(s.Config.Data, "recordings", "video.mp4"), []byte("video"), 0o600))

	for field, value := range (fields{"time": "24:00", "timezone": "Mars/Base", "keep": 0, "frequency": "never", "weekday": 7}) {
		admin.Call("PATCH /backups/schedule", fields{field: value}).Invalid(field)
	}
	for _, bad := range []string{"age1", identity.String(), identity.Recipient().String() + "\n" + identity.Recipient().String()} {
		assert.NotContains(t, string(s.Owner.Call("PUT /backups/recipient", fields{"recipient": bad}).Invalid("recipient").Body), "AGE-SECRET")
	}
	admin.Call("PATCH /backups/schedule", fields{"keep": 2, "recordings": true}).OK()
	plain := backUpNow(t, admin)
	assert.NoError(t, server.Restore(t.Context(), t.TempDir(), filepath.Join(folder, plain.File)))

	s.Owner.Call("PUT /backups/recipient", fields{"recipient": identity.Recipient().String()}).OK()
	second, third := backUpNow(t, admin), backUpNow(t, admin)
	assert.True(t, third.Encrypted)
	assert.NoFileExists(t, filepath.Join(folder, plain.File))
	require.NoError(t, os.Remove(filepath.Join(folder, second.File)))
	second.Missing = true
	assert.Equal(t, []backupRun{third, second}, backupRuns(t, admin))
	for _, want := range []string{"backupStarted", "7 → 2", identity.Recipient().String()} {
		assert.Contains(t, string(s.Owner.Call("GET /audit/page").Body), want)
	}

	file, data := filepath.Join(folder, third.File), t.TempDir()
	assert.ErrorIs(t, server.Restore(t.Context(), data, file), backup.ErrIdentityNeeded)
	require.NoError(t, server.Restore(t.Context(), data, file, server.WithIdentity(identityFile), server.WithSecretKey(secretKey)))
	assert.FileExists(t, filepath.Join(data, "recordings", "video.mp4"))
	apitest.Start(t, func(c *server.Config) { c.Data, c.SecretKey = data, secretKey }).Guest.SignIn("ann@example.com")

	s.Config.ReserveMB = 1 << 40
	s.Restart()
	admin = admin.With("Accept-Language", "en")
	assert.Contains(t, backUpNow(t, admin).Problem, "too little space")
	assert.Contains(t, string(admin.Call("GET /dashboard").Body), "The last backup failed")
	left, _ := os.ReadDir(folder)
	assert.Len(t, left, 1)
}
