package auditlog

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/syslog"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
	"meetclub/backend/testkit/syslogtest"
)

type fixture struct {
	*testing.T
	Forwarder
	now time.Time
}

func newFixture(t *testing.T, to syslog.LogReceiver) *fixture {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	f := &fixture{t, Forwarder{DB: db}, time.Now()}
	f.sendTo(to)
	return f
}

func (f *fixture) sendTo(to syslog.LogReceiver) {
	require.NoError(f, f.DB.Update(func(tx *store.Tx) error { return settings.Stored.Put(tx, settings.System{Syslog: to}) }))
}

func (f *fixture) log(count int, detail string) {
	batch := audit.Batch{Actor: audit.Actor{Name: "张三", At: f.now}}
	for range count {
		batch.Add(audit.AddedUser, "two\nlines", fault.Untranslated(detail))
	}
	require.NoError(f, f.DB.Update(batch.Store))
}

func (f *fixture) forward() error {
	f.now = f.now.Add(retryAfter)
	return f.Forward(f.Context(), f.now)
}

func (f *fixture) status() Forwarding {
	status, err := store.Read(f.DB, func(tx *store.Tx) (Forwarding, error) { return Status(tx, f.now) })
	require.NoError(f, err)
	return status
}

func (f *fixture) parse(messages []string) (lines []line, ids []store.ID) {
	for _, message := range messages {
		var l line
		_, text, _ := strings.Cut(message, "\ufeff")
		require.NoError(f, json.Unmarshal([]byte(text), &l), message)
		lines, ids = append(lines, l), append(ids, l.ID)
	}
	return lines, ids
}

func TestNothingIsLostWhenTheReceiverDies(t *testing.T) {
	t.Parallel()
	receiver := syslogtest.Start(t)
	f := newFixture(t, receiver.Settings)
	for range 2 {
		f.log(1, "")
		require.NoError(t, f.forward())
	}
	assert.Equal(t, Forwarding{On: true}, f.status())

	f.log(2, "")
	for _, read := range []int{1, 3} { // It dies in mid-stream, and then after it has read everything.
		receiver.DieAfter(read)
		require.Error(t, f.forward())
	}
	assert.True(t, f.status().Behind)
	assert.Equal(t, 3, f.status().Waiting)
	require.NoError(t, f.Forward(t.Context(), f.now.Add(time.Second)), "it is left alone for a while")

	receiver.DieAfter(0)
	f.Forwarder = Forwarder{DB: f.DB} // The server restarts.
	require.NoError(t, f.forward())
	assert.Equal(t, Forwarding{On: true}, f.status())

	f.log(1, "turned off")
	f.sendTo(syslog.LogReceiver{})
	require.NoError(t, f.forward())
	_, ids := f.parse(receiver.Messages())
	assert.Equal(t, []store.ID{1, 2, 2, 3, 4, 5}, ids, "the batch before a failure is sent again")
	assert.Equal(t, Forwarding{}, f.status())
}

func TestMessagesCarryTheHashAndFitAReceiver(t *testing.T) {
	t.Parallel()
	receiver := syslogtest.Start(t)
	f := newFixture(t, receiver.Settings)
	f.log(1, strings.Repeat("长<", 9000))
	f.log(batchSize, "")
	require.NoError(t, f.forward())
	messages := receiver.Messages()
	require.Len(t, messages, batchSize+1)
	assert.Regexp(t, `^<110>1 \d{4}-\d\d-\d\dT[\d:]{8}\.\d{6}Z \S+ meetclub - change - \x{feff}\{"id":1,"hash":"[0-9a-f]{64}",.*"truncated":true}$`, messages[0])
	assert.Less(t, len(messages[0]), 8096)
	lines, _ := f.parse(messages[batchSize:])
	report, err := audit.Verify(t.Context(), f.DB, audit.Link{ID: lines[0].ID, Hash: lines[0].Hash})
	require.NoError(t, err)
	assert.True(t, report.CheckpointFound)
}

func TestRetentionWaitsForTheReceiverWithinReason(t *testing.T) {
	t.Parallel()
	to := syslogtest.Start(t).Settings
	untrusted := to
	untrusted.RootCertificate, _ = syslogtest.Certificate(t)
	f := newFixture(t, untrusted)
	written := f.now
	f.log(1, "")
	require.ErrorContains(t, f.forward(), "certificate")
	goes := func(daysOverdue int) bool {
		before, err := store.Read(f.DB, func(tx *store.Tx) (time.Time, error) { return PruneBefore(tx, written.AddDate(0, 0, daysOverdue)) })
		require.NoError(t, err)
		return written.Before(before)
	}
	assert.Equal(t, []bool{false, false, true}, []bool{goes(1), goes(graceDays - 1), goes(graceDays + 1)})
	f.sendTo(to)
	require.NoError(t, f.Forward(t.Context(), f.now), "new settings are tried at once")
	assert.True(t, goes(1))
}
