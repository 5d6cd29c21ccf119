package live

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow/live/room"
)

// These errors refuse somebody whom a restricted meeting does not admit. They say nothing about who is invited.
var (
	ErrNotInvited      = fault.Define(fault.Forbidden, "not_invited", "此会议仅限受邀者加入", "Only those who are invited may join this meeting")
	ErrNotInEnterprise = fault.Define(fault.Forbidden, "not_in_enterprise", "此会议仅限主持人所在企业的成员和受邀者加入", "Only the host’s enterprise and those who are invited may join this meeting")
)

// A GuestList says who may be in a meeting's room now, apart from knowing its passcode.
type GuestList struct {
	room      *meeting.Meeting // This is the record that has the number.
	occupant  *meeting.Meeting // This may be a meeting in a personal room, or a later part of a series.
	options   meeting.Options  // These are the room's, under policy.
	hostGroup store.ID
	called    []store.ID
}

// GuestListOf returns the guest list of the meeting that has a number.
func (r *Rooms) GuestListOf(tx *store.Tx, m *meeting.Meeting) (GuestList, error) {
	_, list, err := r.planOf(tx, m, "", time.Now())
	return list, err
}

// Confidential reports whether the meeting is confidential.
func (l GuestList) Confidential() bool { return l.options.Confidential }

// MayInvite reports whether a user may let in somebody who is not on the list.
func (l GuestList) MayInvite(user store.ID) bool { return l.occupant.MayHost(user) }

// Admits reports whether the list lets a user in.
func (l GuestList) Admits(tx *store.Tx, user *account.User) bool {
	return l.refusal(tx, user, nil, "") == nil
}

// refusal returns the reason why the list keeps somebody out, or nil. Each of their user, pass and proven address may be
// missing. A registrant's pass is no invitation, since whoever had the link could get one.
func (l GuestList) refusal(tx *store.Tx, user *account.User, pass *webinar.Pass, email string) error {
	switch {
	case !l.options.Restricted(), pass != nil && pass.Panelist, l.occupant.InvitesAddress(email), user != nil && l.invites(tx, user):
		return nil
	case l.options.NeedsInvitation():
		return ErrNotInvited
	case user == nil || user.GroupID != l.hostGroup:
		return ErrNotInEnterprise
	}
	return nil
}

func (l GuestList) invites(tx *store.Tx, user *account.User) bool {
	return l.room.Personal && l.room.MayHost(user.ID) || l.delegated(tx, user.ID) && !l.options.Confidential || slices.Contains(l.called, user.ID) || l.occupant.InvitesAddress(user.Email) ||
		l.occupant.Involves(account.MemberOf(tx, user))
}

// delegated reports whether a user schedules for the host of the meeting. That gives no right to the personal room itself.
func (l GuestList) delegated(tx *store.Tx, user store.ID) bool {
	return !l.occupant.Personal && planning.IsDelegate(tx, user, l.occupant.HostID)
}

// uninvitedIn finds those in a running room whom the list no longer admits.
func (l GuestList) uninvitedIn(tx *store.Tx, running *runningRoom) (map[room.Credentials]bool, error) {
	if !l.options.Restricted() {
		return nil, nil
	}
	var holders []room.Credentials
	running.read(func(s *room.State) { holders = s.Holders() })
	uninvited := map[room.Credentials]bool{}
	for _, holder := range holders {
		user, err := account.Optional(account.Users.Get(tx, holder.UserID))
		if err != nil {
			return nil, err
		}
		pass, _ := webinar.Passes.Get(tx, holder.PassID) // Most people have none.
		if l.refusal(tx, user, pass, holder.Email) != nil {
			uninvited[holder] = true
		}
	}
	return uninvited, nil
}

// listedMeeting returns the meeting whose invitees a room admits. due is the one whose time it is, and held is the one
// that the room has admitted so far, or 0. A scheduled meeting that overruns in a personal room keeps its invitees, and
// in a restricted room it also keeps the next meeting's out.
func listedMeeting(tx *store.Tx, m, due *meeting.Meeting, held store.ID) (*meeting.Meeting, error) {
	if held == 0 || held == m.ID || held == due.ID || due.ID != m.ID && !m.Options.Restricted() {
		return due, nil
	}
	listed, err := meeting.Meetings.Get(tx, held)
	if errors.Is(err, meeting.ErrNoMeeting) {
		return due, nil
	}
	return listed, err
}

// InvitesAddress reports whether the meeting that a visitor names is restricted, and invites an address. Its error never
// depends on the address.
func (r *Rooms) InvitesAddress(claim Claim, visitor Visitor, email string) (bool, error) {
	visitor.Email = "" // With an invited address, the check would go on to the passcode, and so could answer otherwise.
	acc, err := r.checkAccess(claim, visitor)
	switch {
	case err != nil:
		return false, err
	case errors.Is(acc.denied, fault.ErrTooMany):
		return false, acc.denied
	}
	return acc.list.options.Restricted() && acc.list.occupant.InvitesAddress(email), nil
}
