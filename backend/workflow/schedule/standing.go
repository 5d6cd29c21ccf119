package schedule

import (
	"errors"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
)

// Standing is what a user is to a meeting now.
type Standing struct {
	Meeting *Summary // It is nil once the meeting has been deleted. Its link has no origin.
	Hosts   bool     // as [Hosted] would allow
	Invited bool     // They host it, or are on its list in any way.
}

// StandingOf works out a user's standing, for what outlasts an invitation: notices, and the pages of past meetings.
func StandingOf(tx *store.Tx, user *account.User, id store.ID) (Standing, error) {
	m, err := meeting.Meetings.Get(tx, id)
	if errors.Is(err, meeting.ErrNoMeeting) {
		return Standing{}, nil
	} else if err != nil {
		return Standing{}, err
	}
	summary, err := summarize(tx, m, "")
	hosts := m.MayHost(user.ID) || manages(tx, user, m)
	return Standing{&summary, hosts, hosts || m.Involves(account.MemberOf(tx, user)) || m.InvitesAddress(user.Email)}, err
}

// Confidential reports whether the meeting is confidential now.
func (s Standing) Confidential() bool { return s.Meeting != nil && s.Meeting.Options.Confidential }

// Expected lists once each the host and the users whom the meeting invites now.
func (c Summary) Expected(tx *store.Tx) []store.ID { return expectedUsers(tx, &c.Meeting) }
