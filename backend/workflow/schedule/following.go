package schedule

import (
	"cmp"
	"errors"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/document"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/model/poll"
	"meetclub/backend/workflow"
)

// ErrSplitWebinar refuses to change a webinar from one date on.
var ErrSplitWebinar = fault.Define(fault.Invalid, "split_webinar",
	"网络研讨会的报名属于整个系列，不能只修改后续场次", "A webinar’s registrations belong to its whole series, so it cannot be changed from one date on")

var errLaterPartRunning = fault.Define(fault.Invalid, "later_part_running",
	"此系列的后续场次正在使用该会议号，请在会议结束后再操作", "A later part of this series is meeting under its number. Please wait until that has ended")

// Following returns a series as it is from one occurrence on.
func (s *Service) Following(by workflow.Caller, id store.ID, occurrence string) (Summary, error) {
	summary, err := s.Get(by, id)
	if err != nil {
		return Summary{}, err
	}
	_, from, err := summary.SplitAt(occurrence)
	summary.Schedule = *cmp.Or(from, &summary.Schedule)
	return summary, err
}

// UpdateFollowing changes one occurrence and all that follow it. They become a meeting of their own under the same number
// and link, which it returns. The earlier dates stay as they were.
func (s *Service) UpdateFollowing(by workflow.Caller, id store.ID, occurrence string, c Change) (Summary, error) {
	return s.saveAndNotifyRoom(by, func(p *planner) (*meeting.Meeting, error) {
		m, err := p.own(id)
		if err != nil {
			return nil, err
		}
		before, from, err := m.SplitAt(occurrence)
		switch {
		case err != nil:
			return nil, err
		case before == nil:
			m.Schedule = *from
			return m, p.change(m, c)
		case m.Kind == meeting.KindWebinar:
			return nil, ErrSplitWebinar
		}
		return p.split(m, before, from, c)
	})
}

func (p *planner) split(m *meeting.Meeting, before, from *meeting.Schedule, c Change) (*meeting.Meeting, error) {
	later := new(*m)
	later.ID, later.Schedule, later.Sequence, later.CreatedAt = 0, *from, 0, p.Now
	later.Number, later.LinkSecret, later.SharedNumber = "", "", cmp.Or(m.Number, m.SharedNumber)
	polls, err := poll.Prepared(p.Tx, m.ID)
	c.Polls = cmp.Or(c.Polls, &polls)
	if err := cmp.Or(err, p.shorten(m, before, replaced), p.copyFromRoom(later), p.save(later, c)); err != nil {
		return nil, err
	}
	if sameTimes(from, &later.Schedule) {
		err = planning.CopyResponses(p.Tx, m.ID, later.ID)
	}
	firstDate := m.DateOf(meeting.Occurrence{ID: from.Start.ID()}).Key
	return later, errors.Join(err, document.MovePrepared(p.Tx, m.ID, later.ID, firstDate), p.invite(later))
}

// DeleteFollowing cancels one occurrence and all that follow it. If none comes before it, it deletes the meeting and ends its room.
func (s *Service) DeleteFollowing(by workflow.Caller, id store.ID, occurrence string) error {
	meetingDeleted, err := write(s, by, func(p *planner) (bool, error) {
		m, err := p.own(id)
		if err != nil {
			return false, err
		}
		switch before, _, err := m.SplitAt(occurrence); {
		case err != nil:
			return false, err
		case before == nil:
			return true, p.delete(id)
		default:
			return false, p.shorten(m, before, shortened)
		}
	})
	if meetingDeleted && err == nil {
		s.Rooms.End(id)
	}
	return err
}

// shorten ends a series early. Its mail is an update even if no date is left to come, because a cancellation would take the
// past dates out of people's calendars too.
func (p *planner) shorten(m *meeting.Meeting, to *meeting.Schedule, what mailKind) error {
	recipients, err := p.recipientsOf(m)
	m.Schedule, m.Sequence = *to, m.Sequence+1
	if err := errors.Join(err, meeting.Save(p.Tx, m)); err != nil {
		return err
	}
	summary, err := summarize(p.Tx, m, p.Origin)
	if err != nil {
		return err
	}
	return errors.Join(p.queueMail(what, summary, nil, recipients), p.report(changed, summary))
}

// passNumberOn lets the later parts of a series keep their number and link, when the part that has them is about to be deleted or to move
// into the personal room.
func (p *planner) passNumberOn(id store.ID) error {
	holder, err := meeting.Meetings.Get(p.Tx, id)
	if err != nil {
		return err
	}
	later, err := holder.LaterParts(p.Tx)
	if len(later) == 0 {
		return err
	}
	if p.roomInUse(id) {
		return errLaterPartRunning
	}
	heir := later[len(later)-1]
	heir.Number, heir.Passcode, heir.LinkSecret, heir.SharedNumber = holder.Number, holder.Passcode, holder.LinkSecret, ""
	holder.Number = ""
	return meeting.Meetings.Put(p.Tx, holder, heir)
}

// sameTimes reports whether two schedules have their regular dates at the same times.
func sameTimes(a, b *meeting.Schedule) bool {
	return a.Start == b.Start && a.Timezone == b.Timezone && a.Rule == b.Rule
}
