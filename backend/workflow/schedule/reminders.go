package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/workflow/live/room"
	"meetclub/backend/workflow/notify"
)

// reminderLeads are the minutes before a meeting at which people can choose to be reminded.
var reminderLeads = []int{5, 10, 15, 30, 60}

var longestLead = time.Duration(slices.Max(reminderLeads)) * time.Minute

// defaultLead is when somebody who has not chosen gets their card.
const defaultLead = 10

var reminder = mailKind{request, fault.NewText("即将开始：", "Starting soon: "), fault.NewText("%s 的%s即将开始", "%s’s %s starts soon")}

// reminded holds, for each meeting that is about to begin and each lead, the start of which people have been reminded. It
// keeps the next run of the job, or a restart, from reminding them again.
var reminded = store.Value[map[string]time.Time]{Name: "reminders.sent", Default: func() map[string]time.Time { return map[string]time.Time{} }}

// Remind is the periodic job that sends a notice and a card to the host and the invitees of each meeting that is about to start.
func (s *Service) Remind(_ context.Context, now time.Time) error {
	due, err := store.Read(s.DB, func(tx *store.Tx) ([]dueReminder, error) { return dueReminders(tx, now) })
	if len(due) == 0 {
		return err
	}
	return s.DB.Update(func(tx *store.Tx) error {
		sent, err := reminded.Get(tx)
		maps.DeleteFunc(sent, func(_ string, start time.Time) bool { return start.Before(now) })
		for _, d := range due {
			sent[d.key()], err = d.date.Start, errors.Join(err, d.emit(tx, now))
		}
		return errors.Join(err, reminded.Put(tx, sent))
	})
}

type dueReminder struct {
	meetingID store.ID
	date      meeting.Occurrence
	lead      int
}

func (d dueReminder) key() string { return fmt.Sprint(d.meetingID, " ", d.lead) }

func dueReminders(tx *store.Tx, now time.Time) (due []dueReminder, err error) {
	sent, err := reminded.Get(tx)
	if err != nil {
		return nil, err
	}
	until := now.Add(longestLead + time.Second)
	meetings, err := meeting.AllInRange(tx, now, until)
	for _, m := range meetings {
		for date := range m.Occurrences(now, until) {
			for _, lead := range reminderLeads {
				d := dueReminder{m.ID, date, lead}
				if date.Start.After(now) && date.Start.Sub(now) <= time.Duration(lead)*time.Minute && !date.Start.Equal(sent[d.key()]) {
					due = append(due, d)
				}
			}
		}
	}
	return due, err
}

// emit reminds those who have chosen this lead, unless they have declined or the meeting is over for them.
func (d dueReminder) emit(tx *store.Tx, now time.Time) error {
	m, _ := meeting.Meetings.Get(tx, d.meetingID)
	if m == nil { // It was cancelled a moment ago.
		return nil
	}
	summary, err := summarize(tx, m, "")
	if err != nil {
		return err
	}
	done, err := CameEarly(tx, m.ID, d.date.Start)
	if err != nil {
		return err
	}
	var users []store.ID
	for _, id := range expectedUsers(tx, m) {
		preferences, preferencesErr := planning.PreferencesOf(tx, id)
		response, err := planning.ResponseOf(tx, m.ID, planning.Invitee{UserID: id})
		if err := errors.Join(preferencesErr, err); err != nil {
			return err
		}
		if *cmp.Or(preferences.ReminderMinutes, new(defaultLead)) == d.lead && response.For(d.date.ID) != planning.No && !done[id] {
			users = append(users, id)
		}
	}
	e := summary.event(reminder, &d.date, now)
	e.Until, e.Language = d.date.End, fault.Language(summary.Host.Locale)
	return notify.Emit(tx, e, users...)
}

// CameEarly returns the users who have already been to the date that starts at a time, because it was held early and has ended.
// A run counts if it began no earlier than a reminder could come, and had both a host and an audience. So neither a rehearsal
// nor an invitee's look into the empty room does.
func CameEarly(tx *store.Tx, id store.ID, start time.Time) (map[store.ID]bool, error) {
	runs, err := attendance.RunsBetween(tx, id, start.Add(-longestLead), start)
	came := map[store.ID]bool{}
	for _, run := range runs {
		records, recordsErr := run.RecordsByJoining(tx)
		err = errors.Join(err, recordsErr)
		running, roles := false, map[room.Role]bool{}
		for _, r := range records {
			running, roles[room.Role(r.Role)] = running || r.LeftAt.IsZero(), true
		}
		if running || !roles[room.Host] || !roles[room.Participant] && !roles[room.Viewer] {
			continue
		}
		for _, r := range records {
			came[r.UserID] = true
		}
	}
	return came, err
}
