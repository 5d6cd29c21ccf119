package schedule

import (
	"cmp"
	"errors"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/workflow"
)

// MoveOccurrence changes the start or the length of one occurrence. The start is a wall time in the meeting's zone.
func (s *Service) MoveOccurrence(by workflow.Caller, id store.ID, occurrence string, start *string, minutes *int) (meeting.Occurrence, error) {
	return write(s, by, func(p *planner) (meeting.Occurrence, error) { return p.moveOccurrence(id, occurrence, start, minutes) })
}

func (p *planner) moveOccurrence(id store.ID, occurrence string, start *string, minutes *int) (meeting.Occurrence, error) {
	m, date, err := p.ownOccurrence(id, occurrence)
	if err != nil {
		return date, err
	}
	if m.Rule == "" { // A single meeting has no exceptions, so the meeting itself is changed.
		if m, err = p.update(id, Change{Start: start, Minutes: minutes}); err != nil {
			return date, err
		}
		return m.Find(m.Start.ID())
	}
	e := meeting.Exception{Start: meeting.WallTimeAt(date.Start), Minutes: m.Exceptions[occurrence].Minutes}
	if workflow.SetIfGiven(&e.Minutes, minutes); start != nil {
		if e.Start, err = meeting.ParseWallTime(*start); err != nil {
			return date, fault.InField("start", err)
		}
	}
	if err := p.setException(m, date, e); err != nil {
		return date, err
	}
	return m.Find(occurrence)
}

// DeleteOccurrence deletes one occurrence. If that was the last one, it deletes the meeting and ends its room.
func (s *Service) DeleteOccurrence(by workflow.Caller, id store.ID, occurrence string) error {
	meetingDeleted, err := write(s, by, func(p *planner) (bool, error) { return p.deleteOccurrence(id, occurrence) })
	if meetingDeleted && err == nil {
		s.Rooms.End(id)
	}
	return err
}

func (p *planner) deleteOccurrence(id store.ID, occurrence string) (meetingDeleted bool, err error) {
	m, date, err := p.ownOccurrence(id, occurrence)
	if err != nil {
		return false, err
	}
	for other := range m.Occurrences(time.Time{}, meeting.Forever()) {
		if other.ID != occurrence {
			return false, p.setException(m, date, meeting.Exception{})
		}
	}
	return true, p.delete(id)
}

func (p *planner) ownOccurrence(id store.ID, occurrence string) (*meeting.Meeting, meeting.Occurrence, error) {
	m, err := p.own(id)
	if err != nil {
		return nil, meeting.Occurrence{}, err
	}
	date, err := m.Find(occurrence)
	return m, date, err
}

func (p *planner) setException(m *meeting.Meeting, date meeting.Occurrence, e meeting.Exception) error {
	summary, to, err := p.summaryAndRecipients(m) // This must come first, while the occurrence still counts as upcoming.
	m.Sequence++
	if err := cmp.Or(err, m.SetException(date.ID, e), p.checkPlace(m)); err != nil {
		return err
	}
	if err := errors.Join(meeting.Save(p.Tx, m), planning.AskAgain(p.Tx, m.ID, date.ID), p.report(changed, summary)); err != nil {
		return err
	}
	what, wasAhead := cancelled, date.End.After(p.Now)
	if moved, err := m.Find(date.ID); err == nil {
		what, date = updated, moved
	}
	if !wasAhead && !date.End.After(p.Now) {
		return nil
	}
	if summary.Sequence = m.Sequence; to == nil { // The series was over, and the move has given it an upcoming occurrence.
		if to, err = p.recipientsOf(m); err != nil {
			return err
		}
	}
	return p.queueMail(what, summary, &date, to)
}

// previewLength is how many occurrences a [RulePreview] lists.
const previewLength = 6

// RulePreview is what a recurrence rule would give, for the scheduling form.
type RulePreview struct {
	Repeats fault.Text  // the rule in words
	Starts  []time.Time // the next few, or the first few of a series that is over
	Dropped int         // how many exceptions of the existing series would be lost
}

// PreviewRule expands a rule without storing anything. If series is not 0,
// it is the meeting that would get the rule, and its exceptions are applied: all of them, or those from one occurrence on.
func (s *Service) PreviewRule(by workflow.Caller, start, timezone, rule string, series store.ID, from string) (preview RulePreview, err error) {
	draft := meeting.Schedule{Timezone: timezone, Rule: rule}
	if draft.Start, err = meeting.ParseWallTime(start); err != nil {
		return preview, fault.InField("start", err)
	}
	if err := draft.Normalize(); err != nil {
		return preview, err
	}
	if series != 0 {
		existing, err := s.Get(by, series)
		if from != "" {
			existing, err = s.Following(by, series, from)
		}
		if err != nil {
			return preview, err
		}
		if preview.Dropped, err = draft.KeepExceptions(existing.Exceptions); err != nil {
			return preview, err
		}
	}
	next, _ := draft.Next(by.Now)
	for o := range draft.Occurrences(next.Start, meeting.Forever()) {
		if preview.Starts = append(preview.Starts, o.Start); len(preview.Starts) == previewLength {
			break
		}
	}
	preview.Repeats = draft.RepeatsWithExceptions()
	return preview, nil
}
