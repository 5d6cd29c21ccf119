package meeting

import (
	"slices"
	"time"

	"meetclub/backend/base/normalize"
	"meetclub/backend/base/org"
	"meetclub/backend/base/store"
)

// Invitees are the people who are invited to a meeting. A group or a department stands for whoever is in it when the list is read.
type Invitees struct {
	Users       []store.ID `json:"users,omitempty"`
	Groups      []store.ID `json:"groups,omitempty"`
	Departments []store.ID `json:"departments,omitempty"`
	Emails      []string   `json:"emails,omitempty"`
}

// Empty reports whether nobody is listed.
func (i Invitees) Empty() bool {
	return len(i.Users)+len(i.Groups)+len(i.Departments)+len(i.Emails) == 0
}

// Involves reports whether a user hosts m or is invited to it, by name or through their group or a department.
func (m *Meeting) Involves(who org.Member) bool {
	return m.HostID == who.User || slices.Contains(m.NamedUsers(), who.User) || slices.Contains(m.Invitees.Groups, who.Group) ||
		slices.ContainsFunc(m.Invitees.Departments, func(id store.ID) bool { return slices.Contains(who.Departments, id) })
}

// NamedUsers lists the alternative hosts, the panelists and the users who are invited by name.
func (m *Meeting) NamedUsers() []store.ID {
	return slices.Concat(m.AlternativeHosts, m.Webinar.Panelists, m.Invitees.Users)
}

// IsOptional reports whether a user is invited, and need not come.
func (m *Meeting) IsOptional(user store.ID) bool { return slices.Contains(m.OptionalInvitees, user) }

// MayHost reports whether a user is the host or an alternative host.
func (m *Meeting) MayHost(user store.ID) bool {
	return m.HostID == user || slices.Contains(m.AlternativeHosts, user)
}

// agendaIndex lists a meeting under its place and each user, group and department that it involves, ordered by when it ends. Series are kept apart
// from single meetings, because a series that ends next year may still have an occurrence today.
var agendaIndex = store.Index[Meeting]{Name: "meetings.agenda", Keys: func(m *Meeting) (keys []string) {
	if m.Personal {
		return nil
	}
	for _, user := range append(m.NamedUsers(), m.HostID) {
		keys = append(keys, agendaKey("user", user, m.Rule != "", m.end()))
	}
	for _, group := range m.Invitees.Groups {
		keys = append(keys, agendaKey("group", group, m.Rule != "", m.end()))
	}
	for _, department := range m.Invitees.Departments {
		keys = append(keys, agendaKey("department", department, m.Rule != "", m.end()))
	}
	if m.PlaceID != 0 {
		keys = append(keys, agendaKey("place", m.PlaceID, m.Rule != "", m.end()))
	}
	return keys
}}

func agendaKey(kind string, id store.ID, series bool, end time.Time) string {
	shelf := " once "
	if series {
		shelf = " series "
	}
	if end.After(Forever()) {
		end = Forever()
	}
	return kind + id.String() + shelf + end.UTC().Format(idLayout)
}

// agendaIDs lists the meetings that involve a user and may have an occurrence within [from, to). It returns a list of
// single meetings for the user and for each thing that they belong to, each ordered by end. A meeting may be in several.
func agendaIDs(tx *store.Tx, who org.Member, from, to time.Time) (singles [][]store.ID, series []store.ID) {
	for kind, ids := range map[string][]store.ID{"user": {who.User}, "group": {who.Group}, "department": who.Departments} {
		for _, id := range ids {
			once, repeating := listedUnder(tx, agendaIndex, kind, id, from, to)
			singles, series = append(singles, once), append(series, repeating...)
		}
	}
	return singles, series
}

// InRange reads the meetings that involve a user and may have an occurrence within [from, to).
func InRange(tx *store.Tx, who org.Member, from, to time.Time) ([]*Meeting, error) {
	return Meetings.GetAll(tx, IDsInRange(tx, who, from, to))
}

// IDsInRange is [InRange] without reading the meetings.
func IDsInRange(tx *store.Tx, who org.Member, from, to time.Time) []store.ID {
	singles, series := agendaIDs(tx, who, from, to)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(append(singles, series)...))))
}

// timing is the part of a stored meeting that says when it is. It decodes much faster than the whole.
type timing struct {
	Instant bool `json:"instant"`
	Schedule
}

// PlannedDates lists a meeting's occurrences that overlap [from, to). An instant meeting has no planned end, and so has none.
func PlannedDates(tx *store.Tx, id store.ID, from, to time.Time) ([]Occurrence, error) {
	m, err := (&store.Table[timing]{Name: Meetings.Name, ErrNotFound: ErrNoMeeting}).Get(tx, id)
	if err != nil || m.Instant {
		return nil, err
	}
	return m.During(from, to), nil
}

// AtPlace reads the meetings that have booked a place and may have an occurrence within [from, to).
func AtPlace(tx *store.Tx, place store.ID, from, to time.Time) ([]*Meeting, error) {
	return Meetings.GetAll(tx, slices.Concat(listedUnder(tx, agendaIndex, "place", place, from, to)))
}

// listedUnder lists the single meetings and the series under one key of an index that may have an occurrence within [from, to).
func listedUnder(tx *store.Tx, index store.Index[Meeting], kind string, id store.ID, from, to time.Time) (singles, series []store.ID) {
	return slices.Collect(index.Between(tx, agendaKey(kind, id, false, from), agendaKey(kind, id, false, to.Add(MaxDuration))+"~")),
		slices.Collect(index.Between(tx, agendaKey(kind, id, true, from), agendaKey(kind, id, true, Forever())+"~"))
}

// byEnd is like agendaIndex, for everybody at once.
var byEnd = store.Index[Meeting]{Name: "meetings.end", Key: func(m *Meeting) string {
	if m.Personal {
		return ""
	}
	return agendaKey("all", 0, m.Rule != "", m.end())
}}

// AllInRange reads every meeting that may have an occurrence within [from, to).
func AllInRange(tx *store.Tx, from, to time.Time) ([]*Meeting, error) {
	return Meetings.GetAll(tx, slices.Concat(listedUnder(tx, byEnd, "all", 0, from, to)))
}

const (
	plainTag = "plain" // a single meeting without exceptions
	pmiTag   = "pmi"
)

func digest(m *Meeting) store.Digest {
	d := store.Digest{Tags: []string{string(m.Kind)}, Text: []string{normalize.Code(m.Topic), m.Number + m.SharedNumber, normalize.Code(m.Agenda)}}
	if m.Rule == "" && len(m.Exceptions) == 0 {
		d.Tags = append(d.Tags, plainTag)
	}
	if m.UsePMI {
		d.Tags = append(d.Tags, pmiTag)
	}
	return d
}

// Search selects the meetings that involve a user, going forwards or backwards from now.
type Search struct {
	Who       org.Member
	Now       time.Time
	Backwards bool
	Kind      Kind // "" is both
	Keywords  string
	Running   func(store.ID) bool
}

func (s Search) filter(tx *store.Tx, among []store.ID) store.Filter {
	filter := store.Filter{Keywords: normalize.Code(s.Keywords)}
	if room, err := ByNumber(tx, s.Keywords); err == nil && room.Personal { // Meetings in a personal room have no number of their own to match.
		hosted := slices.Collect(byHost.IDs(tx, room.HostID.String()))
		among = slices.DeleteFunc(among, func(id store.ID) bool {
			_, found := slices.BinarySearch(hosted, id)
			return !found
		})
		filter = store.Filter{Tags: []string{pmiTag}}
	}
	if s.Kind != "" {
		filter.Tags = append(filter.Tags, string(s.Kind))
	}
	return filter.Only(among)
}

// Nearest reads enough meetings to be sure of the count nearest to now, and returns them in no order. It reads every
// series, since the index cannot tell when a series next occurs. The remaining matches are single meetings further from
// now than those, and it only counts them.
func (s Search) Nearest(tx *store.Tx, count int) (read []*Meeting, others int, err error) {
	from, to, direction := s.Now.Add(-MaxDuration), Forever(), time.Duration(1)
	if s.Backwards {
		from, to, direction = time.Time{}, s.Now, -1
	}
	singles, series := agendaIDs(tx, s.Who, from, to)
	filter := s.filter(tx, slices.Concat(append(singles, series)...))
	unread := map[store.ID]bool{}
	for id := range Meetings.Select(tx, filter) {
		unread[id] = true
	}
	take := func(id store.ID) *Meeting {
		m, failed := Meetings.Get(tx, id)
		if delete(unread, id); failed != nil {
			err = failed
			return &Meeting{}
		}
		read = append(read, m)
		return m
	}

	filter.Without = []string{plainTag}
	for id := range Meetings.Select(tx, filter) {
		take(id)
	}
	for _, shelf := range singles {
		if s.Backwards {
			slices.Reverse(shelf)
		}
		// The index is ordered by end and the result by start. A meeting lasts at most a day, so reading one day past the last
		// needed meeting is enough.
		sure, enough, done := 0, MaxDuration, false
		for _, id := range shelf {
			running := s.Running(id)
			if !unread[id] || done && !running {
				continue
			}
			switch away := direction * take(id).end().Sub(s.Now); {
			case sure == count:
				done = done || away > enough
			case away > MaxDuration && !running:
				sure, enough = sure+1, away+MaxDuration
			}
		}
	}
	return read, len(unread), err
}
