package inbox

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
)

var now = time.Date(2037, 1, 5, 9, 0, 0, 0, time.UTC)

func open(t testing.TB) *store.DB {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func everyone(store.ID) bool { return true }

func department(size int) (users []store.ID) {
	for i := range size {
		users = append(users, store.ID(i+1))
	}
	return users
}

func deliverAll(t testing.TB, tx *store.Tx, at time.Time, limit int) {
	for Waiting(tx) {
		_, err := Deliver(tx, at, limit, everyone)
		require.NoError(t, err)
	}
}

func TestBoxesAreBoundedAndNoticesGoWithTheirLastHolder(t *testing.T) {
	t.Parallel()
	require.NoError(t, open(t).Update(func(tx *store.Tx) error {
		topics := func(user store.ID, at time.Time) (topics []string) {
			items, err := Of(tx, user, at)
			require.NoError(t, err)
			for _, item := range items {
				topics = append(topics, item.Topic)
			}
			return topics
		}
		stored := func() int { return len(notices.After(tx, 0, 1000)) }
		require.NoError(t, Post(tx, Notice{Topic: "shared", At: now}, 1, 2, 2))
		for range MaxNotices + 5 {
			require.NoError(t, Post(tx, Notice{Topic: "own", At: now}, 1))
		}
		require.NoError(t, Post(tx, Notice{Topic: "reminder", At: now, Until: now.Add(time.Hour)}, 2))
		require.NoError(t, Post(tx, Notice{Topic: "transcript", At: now, RecordingID: 7}, 2))
		require.NoError(t, Post(tx, Notice{Topic: "minutes", At: now, RecordingID: 7}, 2))
		deliverAll(t, tx, now, 100)
		assert.Len(t, topics(1, now), MaxNotices)
		assert.NotContains(t, topics(1, now), "shared")
		assert.Equal(t, []string{"minutes", "reminder", "shared"}, topics(2, now))
		assert.Equal(t, MaxNotices+3, stored())

		later := now.Add(2 * time.Hour)
		assert.Equal(t, []string{"minutes", "shared"}, topics(2, later))
		require.NoError(t, Delete(tx, Expired(tx, later, 10)...))
		require.NoError(t, DeleteUser(tx, 1))
		assert.Equal(t, 2, stored())
		assert.Empty(t, topics(2, now.Add(MaxAge)))
		assert.Len(t, Expired(tx, now.Add(MaxAge+time.Second), 10), 2)
		return nil
	}))
}

func TestADepartmentIsReachedInSteps(t *testing.T) {
	t.Parallel()
	require.NoError(t, open(t).Update(func(tx *store.Tx) error {
		require.NoError(t, Post(tx, Notice{At: now}, department(250)...))
		assert.Empty(t, boxes.After(tx, 0, 1), "posting writes no box")
		var steps []int
		for Waiting(tx) {
			told, err := Deliver(tx, now, 100, func(user store.ID) bool { return user != 250 })
			require.NoError(t, err)
			steps = append(steps, len(told))
		}
		assert.Equal(t, []int{100, 100, 49}, steps)
		return nil
	}))
}

// BenchmarkADepartmentOf3000 commits each transaction, and every box is full.
func BenchmarkADepartmentOf3000(b *testing.B) {
	db, users := open(b), department(3000)
	post := func(tx *store.Tx) error { return Post(tx, Notice{Topic: "All hands", At: now}, users...) }
	require.NoError(b, db.Update(func(tx *store.Tx) error {
		for range MaxNotices {
			require.NoError(b, post(tx))
		}
		deliverAll(b, tx, now, MaxNotices*len(users))
		return nil
	}))
	var posting time.Duration
	for b.Loop() {
		began := time.Now()
		require.NoError(b, db.Update(post))
		posting += time.Since(began)
		for range len(users) / 100 {
			_, err := store.Write(db, func(tx *store.Tx) ([]store.ID, error) { return Deliver(tx, now, 100, everyone) })
			require.NoError(b, err)
		}
	}
	b.ReportMetric(posting.Seconds()*1000/float64(b.N), "ms/post")
}
