package documents

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/document"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow"
)

var errRunning = fault.Define(fault.Invalid, "meeting_running", "会议正在进行，请在会议中查看，或会后再试", "The meeting is running. Join it, or try again afterwards")

// access is what a user may do with a folder from outside its room.
type access struct {
	user      *account.User
	hosts     bool
	attended  bool
	preparing bool // They are invited, and the meeting is still to come.
	running   bool
	over      bool // The meeting has been held.

	confidential bool
}

// accessTo applies the rules for a folder. Hosts can always read and write. Invitees can write the notes until the
// meeting has been held, and afterwards those who attended can read. While the room is open it alone lets others in, or
// someone in the waiting room could read along.
func (s *Service) accessTo(tx *store.Tx, f *document.Folder, user *account.User, now time.Time) (access, error) {
	m, err := meeting.Meetings.Get(tx, f.MeetingID)
	if errors.Is(err, meeting.ErrNoMeeting) {
		m, err = &meeting.Meeting{HostID: f.HostID}, nil
	}
	if err != nil {
		return access{}, err
	}
	invited := m.Involves(account.MemberOf(tx, user))
	if m.Kind == meeting.KindWebinar {
		invited = slices.Contains(m.Webinar.Panelists, user.ID)
	}
	confidential := false
	if m.ID != 0 { // The materials outlive a deleted meeting.
		confidential, err = workflow.IsConfidential(tx, m)
	}
	// Having attended before the meeting became confidential is not enough.
	attended := slices.Contains(f.Attendees, user.ID) && (f.Confidential || !confidential || invited || m.InvitesAddress(user.Email))
	held := wasHeld(f, now)
	return access{
		user: user, hosts: m.MayHost(user.ID), attended: attended, preparing: invited && !held, over: held,
		running: s.Running(f.MeetingID, f.Date), confidential: confidential || f.Confidential,
	}, err
}

// earlyStart is how long before its time a meeting can be over, and count as held at once.
const earlyStart = time.Hour

// wasHeld reports whether a folder's meeting is over. A host who tries the room alone, or days ahead, has not held it.
func wasHeld(f *document.Folder, now time.Time) bool {
	return !f.EndedAt.IsZero() && (now.After(f.At) || len(f.Attendees) > 1 && f.At.Sub(f.EndedAt) < earlyStart)
}

// refusal returns the reason why the user may not read the folder, or nil.
func (a access) refusal() error {
	switch {
	case a.hosts:
		return nil
	case !a.attended && !a.preparing:
		return document.ErrNoDocument
	case a.running:
		return errRunning
	}
	return nil
}

// grantFor returns what a user who may read the folder may do with one of its documents.
// Only notes can be edited outside a room.
func (a access) grantFor(d *document.Document) Grant {
	grant := Grant{Name: a.user.DisplayName}
	switch d.Kind {
	case document.Notes:
		grant.Read, grant.Write = true, a.hosts || a.preparing
	case document.Board:
		grant.Read = d.Used && (a.hosts || a.attended && (d.Breakout == 0 || slices.Contains(d.Readers, a.user.ID)))
	}
	return grant
}

// readable returns a folder that a user may read. Any other is reported as not existing.
func (s *Service) readable(tx *store.Tx, id store.ID, user *account.User, now time.Time) (*document.Folder, access, error) {
	f, err := document.Folders.Get(tx, id)
	if err != nil {
		return nil, access{}, err
	}
	a, err := s.accessTo(tx, f, user, now)
	return f, a, cmp.Or(err, a.refusal())
}

// openedFor returns what somebody is told about a document as they open it. user is nil for a guest.
func (s *Service) openedFor(tx *store.Tx, f *document.Folder, d *document.Document, user *account.User) (opened DocumentReady, err error) {
	m, err := meeting.Meetings.Get(tx, f.MeetingID)
	switch {
	case d.Kind != document.Notes, errors.Is(err, meeting.ErrNoMeeting):
		return DocumentReady{}, nil
	case err != nil:
		return DocumentReady{}, err
	}
	if opened.Agenda = m.Agenda; user == nil || m.Rule == "" {
		return opened, nil
	}
	earlier, err := f.EarlierNotes(tx)
	if earlier == nil {
		return opened, err
	}
	a, err := s.accessTo(tx, earlier, user, time.Now())
	if a.refusal() == nil {
		opened.EarlierNotes = earlier.ID
	}
	return opened, err
}
