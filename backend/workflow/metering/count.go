// Package metering works out how much each enterprise, department and host has used the server. A job follows the
// attendance records and sums up each meeting once it has ended, and a report adds up those summaries.
//
// The job starts at the first record, so the meetings of an earlier release are counted in the same way as new ones.
package metering

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/usage"
)

const (
	// Interval is how often [Counter.Count] should run. It writes nothing unless somebody has joined or left.
	Interval = 10 * time.Second
	// batch is how many attendance records one step looks at.
	batch = 5000
)

// Counter sums up the meetings that have ended. Only one goroutine may use it.
type Counter struct{ DB *store.DB }

// Count is the periodic job. It reads outside its write transactions, so that other writes never wait long.
func (c Counter) Count(ctx context.Context, _ time.Time) error {
	for more := true; more && ctx.Err() == nil; {
		var before, after usage.Progress
		ended, err := store.Read(c.DB, func(tx *store.Tx) (ended []*usage.Run, err error) {
			if before, err = usage.StoredProgress.Get(tx); err != nil {
				return nil, err
			}
			ended, after, err = step(tx, before)
			more = after.After < lastRecord(tx)
			return ended, err
		})
		if err != nil || after.After == before.After && slices.Equal(after.Open, before.Open) {
			return err
		}
		if err := c.DB.Update(func(tx *store.Tx) error {
			return errors.Join(usage.Save(tx, ended), usage.StoredProgress.Put(tx, after))
		}); err != nil {
			return err
		}
	}
	return nil
}

func lastRecord(tx *store.Tx) store.ID {
	for id := range attendance.Records.Select(tx, store.Filter{}) {
		return id
	}
	return 0
}

// step looks at the runs that were going on and at those of the next records, and sums up the ones that have ended.
func step(tx *store.Tx, from usage.Progress) (ended []*usage.Run, to usage.Progress, err error) {
	to.After = max(from.After, min(from.After+batch, lastRecord(tx)))
	fresh := slices.Sorted(attendance.Records.Select(tx, store.Filter{From: from.After + 1, Before: to.After + 1}))
	seen := map[string]bool{}
	for _, id := range slices.Concat(from.Open, fresh) {
		r, err := attendance.Records.Get(tx, id)
		if errors.Is(err, attendance.Records.ErrNotFound) || err == nil && seen[r.RunKey()] {
			continue
		} else if err != nil {
			return nil, to, err
		}
		seen[r.RunKey()] = true
		records := []*attendance.Record{r}
		if !r.LeftAt.IsZero() {
			if records, err = r.RecordsByJoining(tx); err != nil {
				return nil, to, err
			}
		}
		if i := slices.IndexFunc(records, func(r *attendance.Record) bool { return r.LeftAt.IsZero() }); i >= 0 {
			to.Open = append(to.Open, records[i].ID)
			continue
		}
		run, err := summarize(tx, records)
		if err != nil {
			return nil, to, err
		}
		ended = append(ended, run)
	}
	return ended, to, nil
}

func summarize(tx *store.Tx, records []*attendance.Record) (*usage.Run, error) {
	people := map[string][]usage.Span{}
	for _, r := range records {
		key := r.PersonKey(r.DisplayName)
		people[key] = append(people[key], usage.Span{From: r.JoinedAt.Unix(), Until: r.LeftAt.Unix()})
	}
	host, err := hostOf(tx, records)
	if err != nil {
		return nil, err
	}
	run := &usage.Run{Key: records[0].RunKey(), Host: host}
	run.SetPresence(maps.Values(people))
	user, err := account.Optional(account.Users.Get(tx, host))
	if user != nil {
		run.Group, run.Departments = user.GroupID, account.MemberOf(tx, user).Departments
	}
	return run, err
}

// hostOf returns the owner of a run's meeting. If that has been deleted, it is the first user who was host, or else 0.
func hostOf(tx *store.Tx, records []*attendance.Record) (store.ID, error) {
	m, err := meeting.Meetings.Get(tx, records[0].MeetingID)
	if err == nil {
		return m.HostID, nil
	} else if !errors.Is(err, meeting.ErrNoMeeting) {
		return 0, err
	}
	for _, r := range records {
		if r.Role == "host" && r.UserID != 0 {
			return r.UserID, nil
		}
	}
	return 0, nil
}
