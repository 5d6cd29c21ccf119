package backups

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/workflow"
)

func instant(text string) time.Time {
	at, _ := time.Parse(time.RFC3339, text)
	return at
}

func TestTheNextTimeFollowsTheZonesClocks(t *testing.T) {
	for _, c := range []struct {
		timing      Timing
		after, want string
	}{
		{Timing{Daily, 0, "03:00", "Asia/Shanghai"}, "2037-01-05T02:59:00+08:00", "2037-01-05T03:00:00+08:00"},
		{Timing{Daily, 0, "03:00", "Asia/Shanghai"}, "2037-01-05T03:00:00+08:00", "2037-01-06T03:00:00+08:00"},
		{Timing{SixHours, 0, "22:30", "UTC"}, "2037-01-05T01:00:00Z", "2037-01-05T04:30:00Z"},
		{Timing{TwelveHours, 0, "03:00", "UTC"}, "2037-01-31T16:00:00Z", "2037-02-01T03:00:00Z"},
		{Timing{Weekly, time.Monday, "03:00", "Asia/Shanghai"}, "2037-01-05T04:00:00+08:00", "2037-01-12T03:00:00+08:00"},
		{Timing{Daily, 0, "04:00", "Europe/Berlin"}, "2037-03-28T04:00:00+01:00", "2037-03-29T04:00:00+02:00"},
		{Timing{Daily, 0, "02:30", "Europe/Berlin"}, "2037-03-28T02:30:00+01:00", "2037-03-29T03:30:00+02:00"}, // 02:30 is skipped
	} {
		assert.Equal(t, instant(c.want).UTC(), c.timing.next(instant(c.after)).UTC(), c)
	}
}

func TestTheScheduleCatchesUpRetriesPrunesAndWarns(t *testing.T) {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	defer db.Close()
	var failure error
	attempts, start := 0, instant("2037-01-05T00:00:00Z")
	s := &Service{DB: db, Folder: t.TempDir(), Wake: func() {}, Write: func(_ context.Context, order Order) error {
		if attempts++; failure != nil {
			return failure
		}
		return os.WriteFile(order.File, []byte("backup"), 0o600)
	}}
	foreign := filepath.Join(s.Folder, "meetclub-20300101T000000Z-abcd.tar.gz")
	require.NoError(t, os.WriteFile(foreign, nil, 0o600))
	admin := workflow.Caller{User: &account.User{Role: account.Admin}, Now: start}
	at := func(hour, wantAttempts, wantFiles int) (warned string) {
		t.Helper()
		now := start.Add(time.Duration(hour) * time.Hour)
		if err := s.Maintain(t.Context(), now); err != nil {
			require.ErrorIs(t, err, failure)
		}
		files, _ := os.ReadDir(s.Folder)
		assert.Equal(t, []int{wantAttempts, wantFiles}, []int{attempts, len(files) - 1}, "at hour %d", hour)
		status, err := store.Read(db, func(tx *store.Tx) (Status, error) { return ReadStatus(tx, now) })
		require.NoError(t, err)
		for _, warning := range status.Warnings(now) {
			warned += warning.English
		}
		return warned
	}

	assert.Empty(t, at(0, 0, 0), "backups are off by default")
	require.NoError(t, s.Edit(admin, Change{Enabled: new(true), Timezone: new("UTC"), Keep: new(2)}))
	assert.Empty(t, at(2, 0, 0))
	assert.Empty(t, at(3, 1, 1))
	assert.Empty(t, at(4, 1, 1))
	assert.Empty(t, at(4*24+10, 2, 2), "the days that the server was down are made up by one backup")
	assert.Empty(t, at(4*24+11, 2, 2))

	failure = errors.New("the disk is gone")
	require.NoError(t, s.Edit(admin, Change{Keep: new(1)}))
	assert.Equal(t, "The last backup failed: the disk is gone", at(5*24+3, 3, 2), "a failure deletes nothing")
	at(5*24+3, 3, 2)
	for hour := 4; hour < 14; hour++ {
		at(5*24+hour, hour, 2)
	}
	assert.Contains(t, at(5*24+14, 14, 2), "The last good backup is 28 hours old")
	overview, err := s.Overview(admin)
	require.NoError(t, err)
	assert.Len(t, overview.Runs, keptFailures+2)

	failure = nil
	assert.Empty(t, at(5*24+15, 15, 1))
	require.NoError(t, errors.Join(s.Start(admin), s.Start(admin)))
	at(5*24+16, 16, 1)
	at(5*24+16, 16, 1)
	assert.FileExists(t, foreign)

	member := workflow.Caller{User: &account.User{Role: account.GroupAdmin}}
	_, overviewErr := s.Overview(member)
	for _, err := range []error{s.SetRecipient(admin, ""), s.Edit(member, Change{}), s.Start(member), overviewErr} {
		assert.ErrorIs(t, err, fault.ErrForbidden)
	}
}
