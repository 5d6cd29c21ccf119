package presence

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
)

func TestAForgottenCallerLeavesOtherPeoplesLists(t *testing.T) {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	defer db.Close()
	record, err := store.Write(db, func(tx *store.Tx) (*Record, error) {
		changeErr := Change(tx, 1, func(r *Record) { r.Favourites, r.Missed = []store.ID{2, 3}, []missedCall{{UserID: 2}, {UserID: 3}} })
		if err := errors.Join(changeErr, ForgetCaller(tx, 2)); err != nil {
			return nil, err
		}
		return RecordOf(tx, 1)
	})
	require.NoError(t, err)
	assert.Equal(t, &Record{ID: 1, UserID: 1, Favourites: []store.ID{3}, Missed: []missedCall{{UserID: 3}}}, record)
}
