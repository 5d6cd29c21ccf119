package store

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"
	"pgregory.net/rapid"
)

type word struct {
	ID   ID
	Text string
}

var words = Table[word]{
	Name: "words", ID: func(w *word) *ID { return &w.ID }, ErrNotFound: errors.New("no word"), BloomFiltered: true,
	Indexes: []Index[word]{{Name: "words.text", Key: func(w *word) string { return w.Text }, ErrDuplicate: errors.New("taken")}},
	Digest:  func(w *word) Digest { return Digest{Tags: []string{w.Text}} },
}

func openUnsynced(t testing.TB) *DB {
	db, err := OpenReplica(t.TempDir(), nil)
	require.NoError(t, err)
	db.bolt.NoSync = true
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

// everything lists every key and every sequence, but the replica's position.
func everything(t require.TestingT, db *DB) (lines []string) {
	require.NoError(t, db.bolt.View(func(tx *bbolt.Tx) error {
		return tx.ForEach(func(name []byte, bucket *bbolt.Bucket) error {
			if bucket.Sequence() > 0 {
				lines = append(lines, fmt.Sprintf("%s is at %d", name, bucket.Sequence()))
			}
			return bucket.ForEach(func(key, value []byte) error {
				if string(name) != replicaBucket {
					lines = append(lines, fmt.Sprintf("%s %x %x", name, key, value))
				}
				return nil
			})
		})
	}))
	return lines
}

func TestReplicasEndUpAsASingleDatabaseWould(t *testing.T) {
	single, leader, follower := openUnsynced(t), openUnsynced(t), openUnsynced(t)
	var log [][]byte
	replicated := leader.Replicated(func(changes []byte) error {
		log = append(log, changes)
		return leader.Replay(uint64(len(log)), changes)
	})
	rapid.Check(t, func(t *rapid.T) {
		text, back, kind := rapid.StringMatching(`[a-f]{1,2}`).Draw(t, "text"), rapid.IntRange(0, 3).Draw(t, "back"), rapid.IntRange(0, 3).Draw(t, "kind")
		change := func(tx *Tx) error {
			id := max(words.LastID(tx), ID(back)+1) - ID(back)
			return errors.Join(Value[string]{Name: "last"}.Put(tx, text), []func() error{
				func() error { return words.Put(tx, &word{Text: text}, &word{Text: text + "!"}) },
				func() error { return words.Put(tx, &word{ID: id, Text: text}) },
				func() error { return words.Delete(tx, id) },
				func() error { return errors.Join(words.Put(tx, &word{Text: text}), errors.New("refused")) },
			}[kind]())
		}
		require.Equal(t, single.Update(change), replicated.Update(change))
		for i := max(0, len(log)-3); i < len(log); i++ { // After a restart, a node replays entries that it has had.
			require.NoError(t, follower.Replay(uint64(i+1), log[i]))
		}
		require.Equal(t, everything(t, single), everything(t, leader))
		require.Equal(t, everything(t, single), everything(t, follower))
	})
	assert.NotEmpty(t, log)
}

func TestAWriteThatTheClusterRefusesLeavesNothing(t *testing.T) {
	db, refusal := openUnsynced(t), errors.New("no majority")
	replicated := db.Replicated(func([]byte) error { return refusal })
	require.ErrorIs(t, replicated.Update(func(tx *Tx) error { return words.Put(tx, &word{Text: "a"}) }), refusal)
	assert.Empty(t, everything(t, db))
	assert.NoError(t, replicated.Update(func(*Tx) error { return nil }), "a transaction that writes nothing needs no majority")
}

func FuzzAJournalIsAppliedWholeOrNotAtAll(f *testing.F) {
	var seed journal
	seed.record(putKey, "words", []byte("key"), []byte("value"))
	seed.record(setSequence, "words", ID(7).key(), nil)
	f.Add([]byte(seed))
	f.Add([]byte(seed[:len(seed)-2]))
	f.Fuzz(func(t *testing.T, changes []byte) {
		if db := openUnsynced(t); db.Replay(1, changes) != nil {
			assert.Empty(t, everything(t, db))
		}
	})
}

func TestALeadersMigrationReachesAFollowerOfTheOlderRelease(t *testing.T) {
	leader, follower, index := openUnsynced(t), openUnsynced(t), uint64(0)
	replicated := leader.Replicated(func(changes []byte) error {
		index++
		return errors.Join(leader.Replay(index, changes), follower.Replay(index, changes))
	})
	require.NoError(t, replicated.Upgrade(nil))
	require.NoError(t, replicated.Upgrade([]Migration{func(tx *Tx) error { return words.Put(tx, &word{Text: "migrated"}) }}))
	assert.FileExists(t, leader.bolt.Path()+".format-1")
	assert.Equal(t, everything(t, leader), everything(t, follower))
	assert.ErrorIs(t, follower.Replicated(nil).Upgrade(nil), ErrNewerFormat, "so it cannot lead")
}
