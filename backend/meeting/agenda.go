package meeting

import (
	"slices"
	"time"

	"meetclub/backend/store"
)

// Invitees are who a meeting is for. A group counts as whoever is in it at the time.
type Invitees struct {
	Users  []store.ID `json:"users,omitempty"`
	Groups []store.ID `json:"groups,omitempty"`
	Emails []string   `json:"emails,omitempty"`
}

// Concerns reports whether a user, who may be in a group, hosts m or is invited to it.
func (m *Meeting) Concerns(user, group store.ID) bool {
	return m.HostID == user || slices.Contains(m.Named(), user) || slices.Contains(m.Invitees.Groups, group)
}

// Named lists the users, besides its host, whom m concerns by name.
func (m *Meeting) Named() []store.ID {
	return slices.Concat(m.AlternativeHosts, m.Webinar.Panelists, m.Invitees.Users)
}

// MayHost reports whether a user is the host or an alternative host.
func (m *Meeting) MayHost(user store.ID) bool {
	return m.HostID == user || slices.Contains(m.AlternativeHosts, user)
}

// The agenda index files a meeting under everyone whom it concerns, by when it
// ends. Series are apart, since one that ends late may still have a date today.
var agenda = store.Index[Meeting]{Name: "meetings.agenda", Keys: func(m *Meeting) (keys []string) {
	if m.Personal {
		return nil
	}
	for _, user := range append(m.Named(), m.HostID) {
		keys = append(keys, agendaKey("user", user, m.Rule != "", m.end()))
	}
	for _, group := range m.Invitees.Groups {
		keys = append(keys, agendaKey("group", group, m.Rule != "", m.end()))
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

// Around lists the meetings that concern a user and may have a date within [from, to).
func Around(tx *store.Tx, user, group store.ID, from, to time.Time) ([]*Meeting, error) {
	var ids []store.ID
	for kind, id := range map[string]store.ID{"user": user, "group": group} {
		ids = slices.AppendSeq(ids, agenda.Between(tx, agendaKey(kind, id, false, from), agendaKey(kind, id, false, to.Add(MaxDuration))+"~"))
		ids = slices.AppendSeq(ids, agenda.Between(tx, agendaKey(kind, id, true, from), agendaKey(kind, id, true, Forever())+"~"))
	}
	slices.Sort(ids)
	return Meetings.GetAll(tx, slices.Compact(ids))
}
