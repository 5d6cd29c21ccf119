// Package privacy is the workflow of exporting what is stored about one person, and of erasing it when they leave.
package privacy

import (
	"errors"
	"maps"
	"slices"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/document"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow"
)

// A visit is a person's part in one run of a meeting. Chat, questions and older transcripts keep only a name, so it is
// the attendance records that say which names and seats were theirs.
type visit struct {
	attendance.Run
	until time.Time // when the meeting's next run started, or zero

	running      bool
	seats, names map[string]bool
	others       map[string]bool // the names of everybody else
}

// is reports whether something with that seat and name may be the person's. The seat is "" where none was stored.
func (v *visit) is(seat, name string) bool {
	if seat != "" {
		return v.seats[seat]
	}
	return v.names[name]
}

// isSurely is [visit.is], but false for a name that somebody else in the run had too.
func (v *visit) isSurely(seat, name string) bool {
	return v.is(seat, name) && (seat != "" || !v.others[name])
}

// A trace is a person's visits to one meeting.
type trace struct {
	meeting store.ID
	visits  []*visit
	records []*attendance.Record // everybody's
}

// at returns the visit to the run that was the meeting's latest at that time. If the person was not in that run, the
// visit has no seats or names.
func (t *trace) at(when time.Time) *visit {
	when = when.Add(time.Millisecond) // Some times are stored to the millisecond.
	for _, v := range t.visits {
		if !when.Before(v.StartedAt) && (v.until.IsZero() || when.Before(v.until)) {
			return v
		}
	}
	return &visit{}
}

// confidential reports whether the meeting is confidential, or any run of it was. The meeting itself may have been deleted.
func (t *trace) confidential(tx *store.Tx) (bool, error) {
	if m, err := meeting.Meetings.Get(tx, t.meeting); err == nil {
		if confidential, err := workflow.IsConfidential(tx, m); confidential {
			return true, err
		}
	} else if !errors.Is(err, meeting.ErrNoMeeting) {
		return true, err
	}
	folders, err := document.FoldersOfMeeting(tx, t.meeting)
	return slices.ContainsFunc(folders, func(f *document.Folder) bool { return f.Confidential }) ||
		slices.ContainsFunc(t.records, func(r *attendance.Record) bool { return r.Topic == meeting.HiddenTopic }), err
}

// eachTrace calls do for each meeting in a person's attendance records, and stops at the first error.
func eachTrace(tx *store.Tx, own []*attendance.Record, do func(*trace) error) error {
	meetings, isOwn := map[store.ID]bool{}, map[store.ID]bool{}
	for _, r := range own {
		meetings[r.MeetingID], isOwn[r.ID] = true, true
	}
	for _, id := range slices.Sorted(maps.Keys(meetings)) {
		records, err := attendance.OfMeeting(tx, id)
		if err != nil {
			return err
		}
		if err := do(&trace{id, visitsIn(records, isOwn), records}); err != nil {
			return err
		}
	}
	return nil
}

// visitsIn takes a meeting's records, which are in the order of their runs.
func visitsIn(records []*attendance.Record, isOwn map[store.ID]bool) (visits []*visit) {
	v := &visit{}
	for _, r := range records {
		if v.seats == nil || r.StartedAt.UnixMilli() != v.StartedAt.UnixMilli() {
			v.until = r.StartedAt
			v = &visit{Run: r.Run, seats: map[string]bool{}, names: map[string]bool{}, others: map[string]bool{}}
			visits = append(visits, v)
		}
		if v.running = v.running || r.LeftAt.IsZero(); isOwn[r.ID] {
			v.seats[r.Seat], v.names[r.DisplayName] = true, true
		} else {
			v.others[r.DisplayName] = true
		}
	}
	return slices.DeleteFunc(visits, func(v *visit) bool { return len(v.seats) == 0 })
}
