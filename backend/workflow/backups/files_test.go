package backups

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/testkit/s3test"
	"meetclub/backend/workflow"
)

var administrator = workflow.Caller{User: &account.User{Role: account.Admin}}

// keepingOne returns two nodes of a cluster that keeps one backup.
func keepingOne(t *testing.T, remote blob.Remote) (a, b *Service) {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	node := func() *Service {
		return &Service{DB: db, Folder: t.TempDir(), Backing: blob.Backing{Remote: remote, Clustered: true}, Wake: func() {}, Write: func(_ context.Context, order Order) error {
			return os.WriteFile(order.File, []byte("backup"), 0o600)
		}}
	}
	a, b = node(), node()
	require.NoError(t, a.Edit(administrator, Change{Keep: new(1)}))
	return a, b
}

func backUp(t *testing.T, s *Service) error {
	return errors.Join(s.Start(administrator), s.Maintain(t.Context(), time.Now()))
}

func onDisk(t *testing.T, s *Service) int {
	files, err := os.ReadDir(s.Folder)
	require.NoError(t, err)
	return len(files)
}

func TestBackupsWaitOutAnOutageAndCostNoStoredOne(t *testing.T) {
	t.Parallel()
	remote := s3test.Start(t)
	bucket := remote.Open()
	s, _ := keepingOne(t, bucket)
	require.NoError(t, errors.Join(backUp(t, s), backUp(t, s)))
	before := remote.Names("backups")
	assert.Equal(t, []int{1, 0}, []int{len(before), onDisk(t, s)})

	remote.Down.Store(true)
	require.ErrorIs(t, backUp(t, s), blob.ErrUnavailable)
	require.ErrorIs(t, backUp(t, s), blob.ErrUnavailable)
	assert.Equal(t, []any{before, 1}, []any{remote.Names("backups"), onDisk(t, s)})

	remote.Down.Store(false)
	require.NoError(t, errors.Join(bucket.Check(t.Context()), s.Maintain(t.Context(), time.Now())))
	overview, err := s.Overview(administrator)
	require.NoError(t, err)
	require.Len(t, overview.Runs, 1)
	newest := overview.Runs[0].File
	assert.Equal(t, []any{[]string{newest}, 0, 0}, []any{remote.Names("backups"), onDisk(t, s), len(overview.Missing)})

	require.NoError(t, bucket.Delete(t.Context(), "backups/"+newest))
	overview, err = s.Overview(administrator)
	require.NoError(t, err)
	assert.True(t, overview.Missing[newest])
}

func TestABackupOnAnotherNodeIsNotMissingAndIsPrunedThere(t *testing.T) {
	t.Parallel()
	a, b := keepingOne(t, nil)
	require.NoError(t, backUp(t, a))
	overview, err := b.Overview(administrator)
	require.NoError(t, err)
	assert.Empty(t, overview.Missing)

	require.NoError(t, errors.Join(backUp(t, b), a.Maintain(t.Context(), time.Now())))
	assert.Equal(t, []int{0, 1}, []int{onDisk(t, a), onDisk(t, b)})
}
