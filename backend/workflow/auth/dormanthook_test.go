package auth

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/webhook"
)

func TestADormantAccountIsAnnouncedOnce(t *testing.T) {
	s := newService(t)
	addUser(t, s, "gone@example.com", account.Member)
	setRules(t, s, day, func(r *settings.Security) { r.DormantDays = 10 })
	hook := &webhook.Endpoint{URL: "http://127.0.0.1/", Events: []webhook.Event{webhook.UserDisabled}} // Nothing here delivers to it.
	require.NoError(t, s.db.Update(func(tx *store.Tx) error { return webhook.Save(tx, hook) }))
	for range 2 {
		require.NoError(t, s.DisableDormant(t.Context(), start.Add(400*day)))
	}
	queued, err := store.Read(s.db, webhook.QueueLength)
	require.NoError(t, err)
	assert.Equal(t, 1, queued)
}
