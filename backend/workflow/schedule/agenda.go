package schedule

import (
	"cmp"
	"slices"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow"
)

// An AgendaItem is one occurrence on a user's agenda.
type AgendaItem struct {
	Meeting *Summary           // shared by the items of one meeting
	Date    meeting.Occurrence // for an instant meeting that is over, when people were in it
	Live    bool               // The room is running, and this is the occurrence nearest to now.
}

// Agenda lists the occurrences that overlap [from, to), in order: the caller's, with 0, or those of a user whose delegate
// the caller is. An instant meeting is listed only while it runs.
func (s *Service) Agenda(by workflow.Caller, of store.ID, from, to time.Time) ([]AgendaItem, error) {
	return read(s, by, func(p *planner) ([]AgendaItem, error) {
		if err := p.actFor(of); err != nil {
			return nil, err
		}
		entries, err := agenda{p, s.running}.Between(from, to)
		if err != nil {
			return nil, err
		}
		return p.agendaItems(entries)
	})
}

// List returns one page of the caller's upcoming or previous meetings, each with its nearest occurrence,
// and how many there are in all. Of the search it uses Backwards, Kind and Keywords.
func (s *Service) List(by workflow.Caller, search meeting.Search, page store.Window) (items []AgendaItem, total int, err error) {
	items, err = read(s, by, func(p *planner) ([]AgendaItem, error) {
		end := page.Offset + page.Limit
		entries, count, err := agenda{p, s.running}.List(search, end)
		if total = count; err != nil {
			return nil, err
		}
		return p.agendaItems(entries[min(page.Offset, len(entries)):min(end, len(entries))])
	})
	return items, total, err
}

func (s *Service) running(room store.ID) bool { return s.Rooms.SeatCount(room) > 0 }

func (p *planner) agendaItems(entries []entry) ([]AgendaItem, error) {
	items, summaries := make([]AgendaItem, len(entries)), map[store.ID]*Summary{}
	for i, e := range entries {
		if summaries[e.Meeting.ID] == nil {
			summary, err := p.showBriefly(e.Meeting)
			if err != nil {
				return nil, err
			}
			// A delegate gets no way into the meetings that their principal is only invited to.
			if p.actsForAnother() && !summary.Manages && !e.Meeting.Involves(account.MemberOf(p.Tx, p.Caller)) {
				summary.Topic, summary.Number, summary.Link = meeting.PublicTopic(summary.Topic, summary.Options.Confidential), "", ""
			}
			summaries[e.Meeting.ID] = &summary
		}
		date, err := p.actualTimes(e)
		if err != nil {
			return nil, err
		}
		items[i] = AgendaItem{summaries[e.Meeting.ID], date, e.Live}
	}
	return items, nil
}

// An entry is an [AgendaItem] before its meeting has been summarized.
type entry struct {
	Meeting *meeting.Meeting
	Date    meeting.Occurrence
	Live    bool // as in [AgendaItem]
}

// An agenda reads the meetings that a planner's user hosts or is invited to.
type agenda struct {
	*planner
	Running func(room store.ID) bool
}

// liveOccurrence reports whether a meeting's room is running, and which occurrence that room belongs to.
func (a agenda) liveOccurrence(m *meeting.Meeting) (date meeting.Occurrence, running bool) {
	if m.UsePMI {
		room, err := meeting.PersonalRoomOf(a.Tx, m.HostID)
		date, _ = m.Next(a.Now)
		return date, err == nil && a.Running(room.ID) && m.Occupies(a.Now)
	}
	room, err := m.Room(a.Tx)
	if err != nil || !a.Running(room.ID) {
		return date, false
	}
	if held, err := meeting.Occupant(a.Tx, room, a.Now); err != nil || held.ID != m.ID { // Another part of its series is running.
		return date, false
	}
	next, ahead := m.Next(a.Now)
	if last, past := m.Previous(a.Now); past && (!ahead || a.Now.Sub(last.End) < next.Start.Sub(a.Now)) {
		return last, true
	}
	return next, ahead
}

// Between lists the occurrences that overlap [from, to). An instant meeting is listed only while it runs.
func (a agenda) Between(from, to time.Time) (entries []entry, err error) {
	meetings, err := meeting.InRange(a.Tx, account.MemberOf(a.Tx, a.User), from, to)
	for _, m := range meetings {
		current, running := a.liveOccurrence(m)
		for date := range m.Occurrences(from.Add(-meeting.MaxDuration), to) {
			if date.End.After(from) && (running || !m.Instant) {
				entries = append(entries, entry{m, date, running && date.ID == current.ID})
			}
		}
	}
	return byStart(entries), err
}

// List returns each meeting once, with its nearest occurrence. Forwards, it lists the meetings that are running or have an
// occurrence ahead. Backwards, it lists those that have one in the past. Only the first count entries are sure to be
// complete, but total counts every meeting.
func (a agenda) List(search meeting.Search, count int) (entries []entry, total int, err error) {
	search.Who, search.Now, search.Running = account.MemberOf(a.Tx, a.User), a.Now, a.Running
	meetings, others, err := search.Nearest(a.Tx, count)
	entryOf := a.upcoming
	if search.Backwards {
		entryOf = a.previous
	}
	for _, m := range meetings {
		if entry, listed := entryOf(m); listed {
			entries = append(entries, entry)
		}
	}
	if byStart(entries); search.Backwards {
		slices.Reverse(entries)
	}
	return entries, len(entries) + others, err
}

func (a agenda) upcoming(m *meeting.Meeting) (entry, bool) {
	if date, running := a.liveOccurrence(m); running {
		return entry{m, date, true}, true
	}
	date, ahead := m.Next(a.Now)
	return entry{m, date, false}, ahead && !m.Instant
}

func (a agenda) previous(m *meeting.Meeting) (entry, bool) {
	date, past := m.Previous(a.Now)
	if m.Instant && !past {
		date, past = m.Next(a.Now)
	}
	current, running := a.liveOccurrence(m)
	return entry{m, date, false}, past && (!running || current.ID != date.ID)
}

func byStart(entries []entry) []entry {
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(a.Date.Start.Compare(b.Date.Start), cmp.Compare(a.Meeting.ID, b.Meeting.ID))
	})
	return entries
}
