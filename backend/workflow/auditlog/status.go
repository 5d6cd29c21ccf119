package auditlog

import (
	"errors"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
)

const (
	// lateAfter is how long an entry may wait before forwarding counts as behind, even without a failure.
	lateAfter = 5 * time.Minute
	// graceDays is how much longer than its retention an entry is kept for a receiver that has not had it.
	graceDays = 90
)

// Forwarding is the state of sending the log to syslog.
type Forwarding struct {
	On      bool
	Behind  bool      // The last try failed, or an entry has waited for minutes.
	Waiting int       // how many entries the receiver lacks
	Since   time.Time // the time of the oldest of them
	Problem string    // why the last try failed
}

// Status reads the state of forwarding. All is well if it is on and not behind.
func Status(tx *store.Tx, now time.Time) (Forwarding, error) {
	system, err := settings.Stored.Get(tx)
	if err != nil || !system.Syslog.On() {
		return Forwarding{}, err
	}
	c, cursorErr := cursorFor(tx, system.Syslog)
	waiting, countErr := audit.CountAfter(tx, c.Sent)
	next, err := audit.Entries.GetAll(tx, audit.Entries.After(tx, c.Sent, 1))
	if err := errors.Join(cursorErr, countErr, err); err != nil || len(next) == 0 {
		return Forwarding{On: true}, err
	}
	since := next[0].At
	return Forwarding{On: true, Behind: c.Problem != "" || now.Sub(since) > lateAfter, Waiting: waiting, Since: since, Problem: c.Problem}, nil
}

// PruneBefore returns the time before which entries may be deleted, given the one that retention asks for. Entries that
// the receiver lacks stay for longer, but not for ever, or a forgotten receiver would fill the disk.
func PruneBefore(tx *store.Tx, retention time.Time) (time.Time, error) {
	status, err := Status(tx, retention)
	switch limit := retention.AddDate(0, 0, -graceDays); {
	case status.Since.IsZero() || status.Since.After(retention):
		return retention, err
	case status.Since.Before(limit):
		return limit, err
	}
	return status.Since, err
}
