package app

import (
	"bytes"
	"errors"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/model/audit"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
)

func verifyAudit(t *testing.T, wantStatus int, flags ...string) string {
	var output bytes.Buffer
	require.Equal(t, wantStatus, Run(append([]string{"verify-audit", "--data"}, flags...), &output, &output), output.String())
	return output.String()
}

func TestVerifyAuditRunningStoppedAndRestored(t *testing.T) {
	s, restored, file := apitest.Start(t), t.TempDir(), filepath.Join(t.TempDir(), "backup")
	checkpoint := regexp.MustCompile(`\d+:[0-9a-f]{64}`).FindString(verifyAudit(t, 0, s.Config.Data))
	require.NoError(t, errors.Join(server.Backup(t.Context(), s.Config.Data, file, false), server.Restore(t.Context(), restored, file)))
	for _, data := range []string{s.Config.Data, restored} {
		assert.Contains(t, verifyAudit(t, 0, data, "--checkpoint", checkpoint), "it matches the given checkpoint")
	}
	assert.Contains(t, verifyAudit(t, 1, restored, "--checkpoint", "x"), "--checkpoint")

	require.NoError(t, s.Close())
	db, err := store.Open(s.Config.Data, server.Migrations)
	require.NoError(t, err)
	require.NoError(t, errors.Join(db.Update(func(tx *store.Tx) error { return audit.Entries.Delete(tx, 1) }), db.Close()))
	assert.Contains(t, verifyAudit(t, 1, s.Config.Data), "starting with entry 1")
	key := filepath.Join(t.TempDir(), "key")
	require.NoError(t, errors.Join(server.NewSecretKey(key), server.ChangeSecretKey(restored, "", key)))
	assert.Contains(t, verifyAudit(t, 1, restored), "--secret-key")
	assert.Contains(t, verifyAudit(t, 0, restored, "--secret-key", key), "intact")
	s.Restart()
	assert.Contains(t, verifyAudit(t, 1, s.Config.Data), "starting with entry 1")
}

func TestTheLogsOfEarlierFormatsAreChained(t *testing.T) {
	for _, format := range []string{"2", "3", "4"} {
		data := t.TempDir()
		require.NoError(t, server.Restore(t.Context(), data, "../backend/server/testdata/format-"+format+".tar.gz"))
		assert.Contains(t, verifyAudit(t, 0, data), "checkpoint: ")
	}
}
