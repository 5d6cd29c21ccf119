package recordings

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/model/hold"
	"meetclub/backend/model/recording"
)

func TestAHeldRecordingStaysInTheBinUntilTheHoldIsLifted(t *testing.T) {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	defer db.Close()
	s, deleted := &Service{Config: Config{DB: db, Disk: recording.Disk{Root: t.TempDir()}}}, time.Now()
	require.NoError(t, db.Update(func(tx *store.Tx) error {
		return errors.Join(hold.Place(tx, &hold.Hold{Number: "1", Reason: "a"}), hold.Place(tx, &hold.Hold{UserID: 7, Reason: "b"}), recording.Recordings.Put(tx,
			&recording.Recording{Key: "a", Number: "1", DeletedAt: deleted}, &recording.Recording{Key: "b", OwnerID: 7, DeletedAt: deleted}, &recording.Recording{Key: "c", DeletedAt: deleted}))
	}))
	for lifted, want := range []int{2, 1, 0} {
		if lifted > 0 {
			require.NoError(t, db.Update(func(tx *store.Tx) error { return hold.Holds.Delete(tx, store.ID(lifted)) }))
		}
		require.NoError(t, s.Expire(t.Context(), deleted.AddDate(1, 0, 0)))
		left, err := store.Read(db, recording.Recordings.Count)
		require.NoError(t, err)
		assert.Equal(t, want, left)
	}
}
