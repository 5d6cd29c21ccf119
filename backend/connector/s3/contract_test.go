package s3_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/blob"
	"meetclub/backend/testkit/s3test"
)

func TestTheFolderAndABucketKeepOneContract(t *testing.T) {
	t.Parallel()
	t.Run("folder", func(t *testing.T) { s3test.Contract(t, blob.Folder(t.TempDir())) })
	t.Run("bucket", func(t *testing.T) { s3test.Contract(t, s3test.Start(t).Open()) })
}

func TestAnOutageIsNotAMissingFileAndLastsUntilACheckPasses(t *testing.T) {
	t.Parallel()
	store := s3test.Start(t)
	bucket := store.Open()
	s3test.Put(t, bucket, "a", []byte("a"))
	store.Down.Store(true)
	_, err := bucket.Open(t.Context(), "a")
	require.ErrorIs(t, err, blob.ErrUnavailable)
	require.ErrorContains(t, bucket.Check(t.Context()), "writing: ")

	store.Down.Store(false)
	require.NoError(t, bucket.Delete(t.Context(), "a"))
	require.Error(t, bucket.Problem())
	require.NoError(t, bucket.Check(t.Context()))
	require.NoError(t, bucket.Problem())
	assert.Empty(t, store.Names("probe"))
}

func TestAReadGoesOnAfterTheStoreHasClosedItsConnection(t *testing.T) {
	t.Parallel()
	store := s3test.Start(t)
	bucket := store.Open()
	s3test.Put(t, bucket, "a", make([]byte, 15<<20)) // This is more than the sockets can buffer.
	file, err := bucket.Open(t.Context(), "a")
	require.NoError(t, err)
	defer file.Close()
	_, err = io.CopyN(io.Discard, file, 1<<10)
	require.NoError(t, err)
	store.CloseClientConnections()
	rest, err := io.Copy(io.Discard, file)
	require.NoError(t, err)
	assert.EqualValues(t, 15<<20-1<<10, rest)
}
