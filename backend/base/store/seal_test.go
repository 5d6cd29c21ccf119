package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type locker struct {
	ID          ID
	Owner, Code string
}

var (
	byOwner  = Index[locker]{Name: "lockers.owner", Key: func(l *locker) string { return l.Owner }}
	lockers  = Table[locker]{Name: "lockers", ID: func(l *locker) *ID { return &l.ID }, ErrNotFound: errors.New("no such locker"), Indexes: []Index[locker]{byOwner}}
	safeWord = Value[string]{Name: "safeWord"}
)

func newKey(t testing.TB) *Key {
	key, err := ParseKey(NewKeyText() + "\n")
	require.NoError(t, err)
	return key
}

func noChange(*Tx) error { return nil }

func mustOpen(t testing.TB, folder string, format int, key *Key) *DB {
	db, err := OpenWithKey(folder, slices.Repeat([]Migration{noChange}, format-1), key)
	require.NoError(t, err)
	return db
}

func contents(t *testing.T, folder string) map[string][]byte {
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()], err = os.ReadFile(filepath.Join(folder, entry.Name()))
		require.NoError(t, err)
	}
	return files
}

func filesWith(t *testing.T, folder, text string) (names []string) {
	for name, content := range contents(t, folder) {
		if bytes.Contains(content, []byte(text)) {
			names = append(names, name)
		}
	}
	return names
}

// upgradedFolder has a database of format 2 and its copy of format 1. Secrets are in their records and their free pages.
func upgradedFolder(t *testing.T) string {
	folder := t.TempDir()
	db := mustOpen(t, folder, 1, nil)
	records := []*locker{{Owner: "ann", Code: "hush-kept"}}
	for range 500 {
		records = append(records, &locker{Code: "hush-deleted"})
	}
	require.NoError(t, db.Update(func(tx *Tx) error {
		return errors.Join(lockers.Put(tx, records...), safeWord.Put(tx, "hush-word"), pets.Put(tx, &pet{Name: "Rex"}))
	}))
	require.NoError(t, db.Update(func(tx *Tx) error { return lockers.Delete(tx, lockers.all(tx)[:500]...) }))
	require.NoError(t, errors.Join(db.Close(), mustOpen(t, folder, 2, nil).Close()))
	require.Len(t, filesWith(t, folder, "hush-deleted"), 2)
	return folder
}

func assertWhole(t *testing.T, db *DB) {
	require.NoError(t, db.View(func(tx *Tx) error {
		found, err := lockers.Find(tx, byOwner, "ann")
		require.NoError(t, err)
		word, wordErr := safeWord.Get(tx)
		rex, err := pets.Find(tx, byName, "Rex")
		require.NoError(t, err)
		assert.Equal(t, []string{"hush-kept", "hush-word", "Rex"}, []string{found.Code, word, rex.Name})
		return wordErr
	}))
}

func TestAKeyIsSetChangedAndRemoved(t *testing.T) {
	t.Parallel()
	folder, first, second, tables := upgradedFolder(t), newKey(t), newKey(t), []string{lockers.Name}
	require.NoError(t, mustOpen(t, folder, 2, nil).Rekey(first, tables))
	db := mustOpen(t, folder, 3, first) // This migration leaves another copy.
	assert.True(t, db.Sealed())
	assertWhole(t, db)
	added := &locker{Code: "hush-new"}
	require.NoError(t, db.Update(func(tx *Tx) error { return lockers.Put(tx, added) }))
	assert.Equal(t, ID(502), added.ID, "IDs are never reused")
	assert.Len(t, contents(t, folder), 3)
	assert.Empty(t, filesWith(t, folder, "hush"))

	require.NoError(t, db.Rekey(second, tables))
	assert.Empty(t, filesWith(t, folder, "hush"))
	before := contents(t, folder)
	for key, want := range map[*Key]error{nil: ErrKeyNeeded, first: ErrWrongKey} {
		_, err := OpenWithKey(folder, slices.Repeat([]Migration{noChange}, 9), key)
		assert.ErrorIs(t, err, want)
		assert.True(t, assert.ObjectsAreEqual(before, contents(t, folder)), "a refused key changes no byte, and migrates nothing")
	}

	require.NoError(t, mustOpen(t, folder, 3, second).Rekey(nil, nil))
	database := filepath.Join(folder, FileName)
	for _, format := range []int{3, 1} {
		db = mustOpen(t, folder, format, nil)
		assert.False(t, db.Sealed())
		assertWhole(t, db)
		require.NoError(t, db.Close())
		if format == 3 {
			require.NoError(t, os.Rename(database+".format-1", database), "the way back to an older release")
		}
	}
}

func TestARekeyThatFailsChangesNothingAndCanBeRepeated(t *testing.T) {
	t.Parallel()
	folder, key, tables := upgradedFolder(t), newKey(t), []string{lockers.Name}
	database := filepath.Join(folder, FileName)
	require.NoError(t, os.WriteFile(database+".format-7", []byte("cut short"), 0o600))
	before := contents(t, folder)
	assert.ErrorContains(t, mustOpen(t, folder, 2, nil).Rekey(key, tables), "format-7")
	assert.True(t, assert.ObjectsAreEqual(before, contents(t, folder)))
	require.NoError(t, os.Remove(database+".format-7"))

	// A crash between the renames leaves the copy with the new key, and the database as it was.
	require.NoError(t, mustOpen(t, folder, 2, nil).Rekey(key, tables))
	require.NoError(t, errors.Join(os.Rename(database, unfinished(database)), os.WriteFile(database, before[FileName], 0o600)))
	require.NoError(t, mustOpen(t, folder, 2, nil).Rekey(key, tables))
	assert.Len(t, contents(t, folder), 2)
	assert.Empty(t, filesWith(t, folder, "hush"))
}

func TestASealedRecordCannotBeForgedOrMoved(t *testing.T) {
	t.Parallel()
	folder, key := upgradedFolder(t), newKey(t)
	require.NoError(t, mustOpen(t, folder, 2, nil).Rekey(key, []string{lockers.Name}))
	db := mustOpen(t, folder, 2, key)
	defer db.Close()
	require.NoError(t, db.Update(func(tx *Tx) error {
		for _, stored := range [][]byte{slices.Clone(tx.get(lockers.Name, ID(1).key())), []byte(`{"Code":"mine"}`)} {
			require.NoError(t, tx.bolt.Bucket([]byte(lockers.Name)).Put(ID(2).key(), stored))
			_, err := lockers.Get(tx, 2)
			assert.ErrorIs(t, err, ErrDamaged)
		}
		return nil
	}))
}

func TestOnlyAWholeKeyParses(t *testing.T) {
	text := NewKeyText()
	for _, bad := range []string{"", "a password", text[len(KeyPrefix):], text[:len(text)-2], text + "00"} {
		_, err := ParseKey(bad)
		assert.ErrorIs(t, err, errNoKeyText)
	}
}

// BenchmarkSealing stores 100,000 records in one transaction, and then finds each of them.
func BenchmarkSealing(b *testing.B) {
	for name, key := range map[string]*Key{"plain": nil, "sealed": newKey(b)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				folder := b.TempDir()
				require.NoError(b, mustOpen(b, folder, 1, nil).Rekey(key, []string{lockers.Name}))
				db, records := mustOpen(b, folder, 1, key), make([]*locker, 100_000)
				for i := range records {
					records[i] = &locker{Owner: fmt.Sprint("user", i), Code: fmt.Sprintf("%300d", i)}
				}
				require.NoError(b, db.Update(func(tx *Tx) error { return lockers.Put(tx, records...) }))
				require.NoError(b, db.View(func(tx *Tx) (err error) {
					for i := 0; i < len(records) && err == nil; i++ {
						_, err = lockers.Find(tx, byOwner, records[i].Owner)
					}
					return err
				}))
				require.NoError(b, db.Close())
			}
		})
	}
}
