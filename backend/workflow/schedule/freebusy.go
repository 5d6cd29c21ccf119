package schedule

import (
	"cmp"
	"errors"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/workflow"
)

// FreeBusy says when one person is taken, and never by what.
type FreeBusy struct {
	UserID  store.ID        `json:"userId"`
	Busy    []planning.Span `json:"busy" doc:"Meetings that touch are joined. Those that they have declined are left out."`
	Working []planning.Span `json:"working" doc:"Their working hours."`
}

// FreeBusyQuery asks about some people over a stretch of time.
type FreeBusyQuery struct {
	Users    []store.ID
	From, To time.Time
	Except   store.ID       // a meeting to leave out, because it is the one that is being moved
	Zone     *time.Location // for the working hours of those who have not chosen a zone
}

// FreeBusy answers for those of the users who are in the caller's contacts, and leaves out the others.
func (s *Service) FreeBusy(by workflow.Caller, q FreeBusyQuery) ([]FreeBusy, error) {
	return read(s, by, func(p *planner) ([]FreeBusy, error) { return p.freeBusy(q) })
}

func (p *planner) freeBusy(q FreeBusyQuery) ([]FreeBusy, error) {
	hidden, all := account.HiddenFrom(p.Tx, p.Caller), []FreeBusy{}
	datesOf := map[store.ID][]meeting.Occurrence{q.Except: nil} // Colleagues share many meetings, so each is expanded once.

	var busy []planning.Span // One buffer serves everybody, which spares the garbage collector.
	for _, user := range p.existing(distinct(q.Users)) {
		if !user.IsContact(hidden) {
			continue
		}
		refusals, err := planning.RefusalsOf(p.Tx, user.ID)
		if err != nil {
			return nil, err
		}
		busy = busy[:0]
		for _, id := range meeting.IDsInRange(p.Tx, account.MemberOf(p.Tx, user), q.From, q.To) {
			if _, known := datesOf[id]; !known {
				if datesOf[id], err = meeting.PlannedDates(p.Tx, id, q.From, q.To); err != nil {
					return nil, err
				}
			}
			response := refusals[id]
			for _, date := range datesOf[id] {
				if response.For(date.ID) != planning.No {
					busy = append(busy, planning.Span{Start: date.Start, End: date.End})
				}
			}
		}
		preferences, err := planning.PreferencesOf(p.Tx, user.ID)
		if err != nil {
			return nil, err
		}
		zone, _ := meeting.Zone(user.Timezone) // It is nil if they have chosen none.
		all = append(all, FreeBusy{user.ID, planning.Merge(busy, q.From, q.To), preferences.Hours.Between(q.From, q.To, cmp.Or(zone, q.Zone))})
	}
	return all, nil
}

// Suggestions start on the half hour. A few from each free stretch give more choice than all of them from the first.
const (
	suggestions       = 6
	suggestionsPerGap = 2
	suggestionStep    = 30 * time.Minute
)

// Suggest returns the first starts at which everybody is free and at work for that long, and the place, if any, is free.
func (s *Service) Suggest(by workflow.Caller, q FreeBusyQuery, length time.Duration, place store.ID) ([]time.Time, error) {
	return read(s, by, func(p *planner) ([]time.Time, error) {
		people, peopleErr := p.freeBusy(q)
		booked, placeErr := meeting.AtPlace(p.Tx, place, q.From, q.To)
		var taken []planning.Span
		for _, person := range people {
			taken = append(append(taken, person.Busy...), planning.Gaps(person.Working, q.From, q.To)...)
		}
		for _, m := range booked {
			for _, date := range m.During(q.From, q.To) {
				if m.ID != q.Except {
					taken = append(taken, planning.Span{Start: date.Start, End: date.End})
				}
			}
		}

		onStep := func(t time.Time) time.Time { return t.Add(suggestionStep - 1).Truncate(suggestionStep).UTC() }
		starts := []time.Time{}
		for _, gap := range planning.Gaps(taken, q.From, q.To) {
			start := onStep(gap.Start)
			for n := 0; n < suggestionsPerGap && len(starts) < suggestions && !start.Add(length).After(gap.End); n++ {
				starts, start = append(starts, start), onStep(start.Add(length))
			}
		}
		return starts, errors.Join(peopleErr, placeErr)
	})
}
