package s3test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/blob"
)

// Put stores a file.
func Put(t *testing.T, s blob.Store, name string, content []byte) {
	require.NoError(t, s.Put(t.Context(), name, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))))
}

// Contract checks what every [blob.Store] promises.
func Contract(t *testing.T, s blob.Store) {
	list := func(folder string) []blob.Info {
		files, err := s.List(t.Context(), folder)
		require.NoError(t, err)
		return files
	}
	_, err := s.Open(t.Context(), "a/none")
	require.ErrorIs(t, err, blob.ErrNotFound)
	require.NoError(t, s.Delete(t.Context(), "a/none"))
	assert.Empty(t, list("a"))

	large := make([]byte, 17<<20) // S3 takes this in two parts.
	_, _ = rand.NewChaCha8([32]byte{}).Read(large)
	Put(t, s, "a/large", large)
	Put(t, s, "a/b/周报 1+1", []byte("first"))
	Put(t, s, "a/b/周报 1+1", []byte("second"))
	Put(t, s, "a/empty", nil)
	Put(t, s, "ab/other", []byte("x"))
	require.Error(t, s.Put(t.Context(), "a/short", io.NewSectionReader(bytes.NewReader([]byte("ab")), 0, 3)))
	assert.Equal(t, []blob.Info{{Name: "b/周报 1+1", Size: 6}, {Name: "empty"}, {Name: "large", Size: 17 << 20}}, list("a"))

	file, err := s.Open(t.Context(), "a/large")
	require.NoError(t, err)
	assert.EqualValues(t, len(large), file.Size)
	assert.WithinDuration(t, time.Now(), file.Modified, time.Hour)
	for _, seek := range []struct{ offset, whence, want int }{{100, io.SeekStart, 100}, {5, io.SeekCurrent, 115}, {-10, io.SeekEnd, len(large) - 10}} {
		at, err := file.Seek(int64(seek.offset), seek.whence)
		require.NoError(t, err)
		read := make([]byte, 10)
		_, err = io.ReadFull(file, read)
		require.NoError(t, err)
		assert.Equal(t, []any{seek.want, large[seek.want : seek.want+10]}, []any{int(at), read})
	}
	_, err = file.Seek(0, io.SeekStart)
	require.NoError(t, err)
	whole, err := io.ReadAll(file)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(large, whole))
	require.NoError(t, file.Close())

	require.NoError(t, blob.DeleteAll(t.Context(), s, "a"))
	assert.Empty(t, list("a"))
	assert.Len(t, list("ab"), 1)
}
