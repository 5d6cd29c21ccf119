package webhook

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
)

func TestDeliveriesAndTheQueueAreBounded(t *testing.T) {
	var status atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) }))
	defer receiver.Close()
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	defer db.Close()
	began, e := time.Now(), &Endpoint{URL: receiver.URL, Events: []Event{UserCreated, MeetingEnded}}
	write := func(change func(*store.Tx) error) { require.NoError(t, db.Update(change)) }
	look := func() (all []*Delivery) {
		require.NoError(t, db.View(func(tx *store.Tx) (err error) {
			if e, err = Endpoints.Get(tx, e.ID); err == nil {
				all, err = Deliveries(tx, e.ID)
			}
			return err
		}))
		return all
	}
	deliver := func(after time.Duration, answer int32) []*Delivery {
		status.Store(answer)
		dispatcher := Dispatcher{DB: db, Failed: func(error) {}}
		require.NoError(t, dispatcher.Deliver(t.Context(), began.Add(after)))
		dispatcher.Wait()
		return look()
	}
	write(func(tx *store.Tx) error { return Save(tx, e) })
	write(func(tx *store.Tx) error { return EmitEach(tx, UserCreated, began, make([]User, 2)) })

	first := deliver(0, 500)[0]
	assert.Equal(t, []any{UserCreated, Waiting, 1, "HTTP 500"}, []any{first.Event(), first.Status, first.Attempts, first.Problem})
	late := maxMessageAge + time.Hour
	givenUp := deliver(late, 500)
	require.Len(t, givenUp, 1)
	assert.Equal(t, []any{Failed, 2, 0, 1}, []any{givenUp[0].Status, givenUp[0].Attempts, e.Waiting, e.Dropped})

	for range 2 { // The second is a double click.
		write(func(tx *store.Tx) error { _, err := e.Resend(tx, first.ID, began.Add(late)); return err })
	}
	again := deliver(late, 200)
	require.Len(t, again, 1)
	assert.Equal(t, []any{Delivered, 3, "", first.Name}, []any{again[0].Status, again[0].Attempts, again[0].Problem, again[0].Name})

	write(func(tx *store.Tx) error {
		return EmitEach(tx, UserCreated, began.Add(late), make([]User, maxDeliveries+5))
	})
	assert.Len(t, deliver(late, 200), maxDeliveries)
	assert.Empty(t, deliver(late+maxDeliveryAge+time.Hour, 200))

	write(func(tx *store.Tx) error { return EmitEach(tx, UserCreated, began, make([]User, 100_000)) })
	write(func(tx *store.Tx) error { return Emit(tx, MeetingEnded, began, Meeting{}) })
	look()
	queued, err := store.Read(db, QueueLength)
	require.NoError(t, err)
	assert.Equal(t, []int{MaxWaiting + 1, MaxWaiting + 1, 100_001 - MaxWaiting}, []int{queued, e.Waiting, e.Dropped})
}
