package cluster

import (
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/raft"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
)

var note = store.Value[string]{Name: "note"}

func newReplica(t *testing.T) *replica {
	r := &replica{folder: t.TempDir(), fail: func(error) {}}
	db, err := store.Open(r.folder, nil)
	require.NoError(t, err)
	r.db.Store(db)
	r.log, err = openLog(r.folder)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, errors.Join(r.close(), r.log.Close())) })
	return r
}

// writing returns the entries with which a leader of that term would set the note.
func (r *replica) writing(t *testing.T, term uint64, text string) (entries [][]byte) {
	replicated := r.db.Load().Replicated(func(changes []byte) error {
		entries = entriesOf(term, changes)
		return nil
	})
	require.NoError(t, replicated.Update(func(tx *store.Tx) error { return note.Put(tx, text) }))
	return entries
}

func (r *replica) note(t *testing.T) string {
	text, err := store.Read(r.db.Load(), note.Get)
	require.NoError(t, err)
	return text
}

func TestATransactionInPartsCountsOnlyWhole(t *testing.T) {
	r, index := newReplica(t), uint64(0)
	apply := func(term uint64, data []byte) any {
		index++
		return r.Apply(&raft.Log{Index: index, Term: term, Data: data})
	}
	abandoned := r.writing(t, 1, strings.Repeat("a", 2*partSize))
	require.Len(t, abandoned, 3)
	assert.Nil(t, apply(1, abandoned[0]))
	_, err := r.Snapshot()
	require.Error(t, err, "the log must keep the first part")
	assert.Equal(t, raft.ErrLeadershipLost, apply(2, abandoned[2]), "it was computed in an earlier term")
	assert.Empty(t, r.note(t))

	wanted := strings.Repeat("b", partSize)
	for _, entry := range r.writing(t, 2, wanted) {
		assert.Nil(t, apply(2, entry))
	}
	assert.Equal(t, wanted, r.note(t))
	_, err = r.Snapshot()
	assert.NoError(t, err)
}

func TestNothingIsAppliedAfterAFailure(t *testing.T) {
	r := newReplica(t)
	var reported error
	r.fail = func(err error) { reported = err }
	assert.NotNil(t, r.Apply(&raft.Log{Index: 1, Term: 1, Data: entriesOf(1, []byte("?"))[0]}))
	require.Error(t, reported)
	assert.Equal(t, reported, r.Apply(&raft.Log{Index: 2, Term: 1, Data: r.writing(t, 1, "later")[0]}))
	assert.Empty(t, r.note(t))
}

func TestLeavingKeepsWhatOnlyTheLogHad(t *testing.T) {
	r := newReplica(t)
	require.NoError(t, r.log.setSnapshot(raft.SnapshotMeta{Index: 1}))
	require.NoError(t, r.log.StoreLogs([]*raft.Log{{Index: 2, Term: 1, Type: raft.LogNoop}, {Index: 3, Term: 1, Data: r.writing(t, 1, "acknowledged")[0]}}))
	require.ErrorIs(t, Leave(r.folder, nil), store.ErrInUse)
	require.NoError(t, errors.Join(r.close(), r.log.Close()))

	require.NoError(t, Leave(r.folder, nil))
	assert.False(t, IsNode(r.folder))
	require.NoError(t, r.reopen())
	assert.Equal(t, "acknowledged", r.note(t))
}
