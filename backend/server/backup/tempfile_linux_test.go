package backup

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func namesIn(t *testing.T, folder string) []string {
	names, err := listFolder(folder)
	require.NoError(t, err)
	return names
}

func TestAnUnfinishedBackupHasNoFileThatAKillCouldLeave(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, Write(t.Context(), filepath.Join(folder, "backup"), Options{Snapshot: func(open func(int64) (io.Writer, error)) error {
		_, err := open(0)
		assert.Empty(t, namesIn(t, folder))
		return err
	}}))
	assert.Equal(t, []string{"backup"}, namesIn(t, folder))
}

func TestABackupRemovesAbandonedTempFilesButNotOneThatIsBeingWritten(t *testing.T) {
	folder := t.TempDir()
	running, err := os.Create(filepath.Join(folder, tempPrefix+"running"))
	require.NoError(t, errors.Join(err, os.WriteFile(filepath.Join(folder, tempPrefix+"123"), []byte("half"), 0o600)))
	defer running.Close()
	markInUse(running)

	require.NoError(t, Write(t.Context(), filepath.Join(folder, "backup"), Options{Snapshot: func(open func(int64) (io.Writer, error)) error {
		_, err := open(0)
		return err
	}}))
	assert.Equal(t, []string{tempPrefix + "running", "backup"}, namesIn(t, folder))
}
