// Package past puts together the page of a meeting that took place, which is one run of its room. It stores nothing.
// The run is known from the attendance records and the recordings, so its page outlives the meeting, and each part of
// the page is shown by the rules of the workflow that owns it.
package past

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/recording"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/documents"
	"meetclub/backend/workflow/schedule"
	"meetclub/backend/workflow/transcripts"
)

// ErrNoRun is returned for a run that does not exist, and for one that does not concern the caller.
var ErrNoRun = fault.Define(fault.NotFound, "run_not_found", "这场会议不存在，或您无权查看", "There is no such meeting, or you may not see it")

// sameDay is how far from a date's start a run may begin and still count as that date, once the schedule is gone.
const sameDay = 12 * time.Hour

// Service is safe for concurrent use.
type Service struct {
	DB        *store.DB
	Documents *documents.Service
}

// Path is the console's page of a run.
func Path(meeting store.ID, opened time.Time) string {
	return fmt.Sprintf("/past/%d/%d", meeting, opened.UnixMilli())
}

// DatePath is the console's page that leads to the runs of one date of a meeting.
func DatePath(meeting store.ID, start time.Time) string {
	return fmt.Sprintf("/past/%d?at=%s", meeting, start.UTC().Format(time.RFC3339))
}

// A history is every run of one meeting, for one user.
type history struct {
	schedule.Standing
	tx         *store.Tx
	user       *account.User
	now        time.Time
	runs       []attendance.Run                 // oldest first, with those that the user may not see
	recordings map[int64][]*recording.Recording // those that the user may know of, by their run's start in milliseconds
}

func byStart(run attendance.Run, opened int64) int {
	return cmp.Compare(run.StartedAt.UnixMilli(), opened)
}

func readHistory(tx *store.Tx, by workflow.Caller, id store.ID) (*history, error) {
	standing, standingErr := schedule.StandingOf(tx, by.User, id)
	runs, runsErr := attendance.HeldRuns(tx, id)
	recordings, err := recording.OfMeeting(tx, id)
	h := &history{standing, tx, by.User, by.Now, runs, map[int64][]*recording.Recording{}}
	for _, r := range recordings {
		if !transcripts.Listed(tx, by.User, r) {
			continue
		}
		opened := r.RoomOpenedAt.UnixMilli()
		h.recordings[opened] = append(h.recordings[opened], r)
		if i, found := slices.BinarySearchFunc(h.runs, opened, byStart); !found { // A recording can be kept for longer than the attendance.
			h.runs = slices.Insert(h.runs, i, attendance.Run{MeetingID: id, Number: r.Number, Topic: r.Topic, StartedAt: r.RoomOpenedAt})
		}
	}
	return h, errors.Join(standingErr, runsErr, err)
}

func (h *history) concerns(run attendance.Run) bool {
	return h.Invited || h.recordings[run.StartedAt.UnixMilli()] != nil || run.Attended(h.tx, h.user.ID)
}

// find returns the place of a run that concerns the user.
func (h *history) find(opened int64) (int, error) {
	i, found := slices.BinarySearchFunc(h.runs, opened, byStart)
	if !found || !h.concerns(h.runs[i]) {
		return 0, ErrNoRun
	}
	return i, nil
}

// during reports whether a time lies between the start of a run and that of the next.
func (h *history) during(i int, t time.Time) bool {
	return !t.Before(h.runs[i].StartedAt) && (i == len(h.runs)-1 || t.Before(h.runs[i+1].StartedAt))
}

// heldFor reports whether a run belongs to the date that starts at a time.
func (h *history) heldFor(run attendance.Run, start time.Time) bool {
	if h.Meeting == nil {
		return run.StartedAt.Sub(start).Abs() < sameDay
	}
	return h.Meeting.DateAt(run.StartedAt).Key == h.Meeting.DateAt(start).Key
}

// Run is the outline of a meeting that took place.
type Run struct {
	attendance.Run
	Began, Ended time.Time // when the first person came, and when the last one left
	Running      bool
	Confidential bool
	Attended     bool
	people       []attendance.Summary // those whom the user may see
}

// People counts those who came, as far as the user may see them.
func (r Run) People() int { return len(r.people) }

func (h *history) outline(of attendance.Run) (Run, error) {
	people, err := of.Attendees(h.tx, h.now)
	run := Run{Run: of, Began: of.StartedAt, Ended: of.StartedAt, Confidential: h.Confidential() || of.Topic == meeting.HiddenTopic}
	for i, p := range people {
		if i == 0 {
			run.Began = p.JoinedAt
		}
		if p.LeftAt.After(run.Ended) {
			run.Ended = p.LeftAt
		}
		run.Running, run.Attended = run.Running || p.LeftAt.IsZero(), run.Attended || p.UserID == h.user.ID
	}
	if len(people) == 0 {
		for _, r := range h.recordings[of.StartedAt.UnixMilli()] {
			run.Ended = slices.MaxFunc([]time.Time{run.Ended, r.StartedAt.Add(r.Duration)}, time.Time.Compare)
		}
	}
	if run.Confidential {
		if run.Topic = meeting.HiddenTopic; h.Invited {
			run.Topic = h.Meeting.Topic
		}
	}
	run.people = slices.DeleteFunc(people, func(p attendance.Summary) bool { return !h.sees(run, p) })
	return run, err
}

// sees says who may know that a person came. Hosts see everyone. Those who were there see each other, but not a webinar's
// audience, and nobody once they are no longer invited to a confidential meeting.
func (h *history) sees(run Run, p attendance.Summary) bool {
	shutOut := run.Confidential && !h.Invited
	return h.Hosts || p.UserID == h.user.ID || run.Attended && !shutOut && p.Role != "viewer"
}

// List returns a window of the runs of a meeting that concern the caller, newest first, and their number. Unless date is
// zero, it lists only those of the date that starts then.
func (s *Service) List(by workflow.Caller, id store.ID, date time.Time, window store.Window) (runs []Run, total int, err error) {
	err = s.DB.View(func(tx *store.Tx) error {
		h, err := readHistory(tx, by, id)
		if err != nil {
			return err
		}
		theirs := slices.DeleteFunc(h.runs, func(run attendance.Run) bool { return !h.concerns(run) })
		if len(theirs) == 0 && !h.Invited {
			return ErrNoRun
		}
		for _, of := range slices.Backward(theirs) {
			if !date.IsZero() && !h.heldFor(of, date) {
				continue
			}
			if total++; total > window.Offset && len(runs) < window.Limit {
				run, err := h.outline(of)
				if err != nil {
					return err
				}
				runs = append(runs, run)
			}
		}
		return nil
	})
	return runs, total, err
}

// read calls use with one run that concerns the caller, and its place in the history.
func (s *Service) read(by workflow.Caller, id store.ID, opened int64, use func(h *history, i int, run Run) error) error {
	return s.DB.View(func(tx *store.Tx) error {
		h, err := readHistory(tx, by, id)
		if err != nil {
			return err
		}
		i, err := h.find(opened)
		if err != nil {
			return err
		}
		run, err := h.outline(h.runs[i])
		if err != nil {
			return err
		}
		return use(h, i, run)
	})
}
