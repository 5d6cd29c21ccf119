package backup

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
)

func TestOnlyABackupThatPassesItsTrialIsKept(t *testing.T) {
	classic, err := age.GenerateX25519Identity()
	require.NoError(t, err)
	hybrid, err := age.GenerateHybridIdentity()
	require.NoError(t, err)
	snapshot := func(open func(int64) (io.Writer, error)) error {
		w, err := open(7)
		if err == nil {
			_, err = io.WriteString(w, "records")
		}
		return err
	}
	for identity, recipient := range map[age.Identity]age.Recipient{classic: classic.Recipient(), hybrid: hybrid.Recipient()} {
		file, scratch, verdict := filepath.Join(t.TempDir(), "backup"), filepath.Join(t.TempDir(), "trial"), errors.New("unsound")
		options := Options{Snapshot: snapshot, Recipients: []age.Recipient{recipient}, Trial: &Trial{Folder: scratch, Check: func() error {
			unpacked, err := os.ReadFile(filepath.Join(scratch, store.FileName))
			assert.Equal(t, "records", string(unpacked))
			return errors.Join(err, verdict)
		}}}
		assert.ErrorIs(t, Write(t.Context(), file, options), ErrTrialFailed)
		assert.NoFileExists(t, file)

		verdict = nil
		require.NoError(t, Write(t.Context(), file, options))
		assert.NoDirExists(t, scratch)
		assert.NoError(t, Restore(t.Context(), file, t.TempDir(), []age.Identity{identity}, func() error { return nil }))
	}
}
