package capture

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/blob"
)

// A doubtfulStore takes every file, and reports every second one as failed, as when an answer is lost.
type doubtfulStore struct {
	blob.Folder
	puts int
}

func (s *doubtfulStore) Put(ctx context.Context, name string, content *io.SectionReader) error {
	if err := s.Folder.Put(ctx, name, content); err != nil {
		return err
	}
	if s.puts++; s.puts%2 == 0 {
		return blob.ErrUnavailable
	}
	return nil
}

func hasSpace() error { return nil }

func TestAGrowingCaptureReachesAnotherMachineWhole(t *testing.T) {
	store, random := &doubtfulStore{Folder: blob.Folder(t.TempDir())}, rand.NewChaCha8([32]byte{})
	first, second := &Replica{Folder: t.TempDir(), Store: store, Name: "a"}, &Replica{Folder: t.TempDir(), Store: store, Name: "a"}
	want := map[string][]byte{}
	require.NoError(t, os.Mkdir(first.path(1), 0o700))
	for round, size := range []int{10, 1000, maxPiece, 1, 500} {
		for _, name := range []string{timelineName, "1.ivf", "2.ivf"}[:min(3, round+1)] {
			more := make([]byte, size)
			_, _ = random.Read(more)
			want[name] = append(want[name], more...)
			require.NoError(t, os.WriteFile(filepath.Join(first.path(1), name), want[name], 0o600))
		}
		if round == 3 { // The server restarts.
			first = &Replica{Folder: first.Folder, Store: store, Name: "a"}
		}
		for err := first.Upload(t.Context()); err != nil; err = first.Upload(t.Context()) {
			require.ErrorIs(t, err, blob.ErrUnavailable)
		}
		require.NoError(t, second.Fetch(t.Context(), hasSpace))
		for name, content := range want {
			fetched, err := os.ReadFile(filepath.Join(second.path(1), name))
			require.NoError(t, err)
			require.True(t, bytes.Equal(content, fetched), "%s in round %d", name, round)
		}
	}
	assert.Equal(t, []bool{true, false}, []bool{first.RecordedHere(1), second.RecordedHere(1)})

	before := store.puts
	require.NoError(t, (&Replica{Folder: first.Folder, Store: store, Name: "a"}).Upload(t.Context()))
	require.NoError(t, second.Upload(t.Context()))
	assert.Equal(t, before, store.puts, "nothing is sent again")
}

func TestADamagedPieceIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		`{"to":{"../1.ivf":1}}` + "\nx":                 "damaged",
		`{"from":{"1.ivf":5},"to":{"1.ivf":6}}` + "\nx": "missing",
		`{"to":{"1.ivf":6}}` + "\nx":                    "EOF",
		"x\n":                                           "invalid",
	} {
		r := &Replica{Folder: t.TempDir(), Store: blob.Folder(t.TempDir()), Name: "a"}
		require.NoError(t, r.Store.Put(t.Context(), "a/00001/1", io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))))
		assert.ErrorContains(t, r.Fetch(t.Context(), hasSpace), want)
	}
}
