package documents

import (
	"cmp"
	"errors"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/document"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/holds"
)

// recheckInterval is how long someone outside a room can keep a document open after they have lost access to it.
const recheckInterval = time.Second

// Materials is a folder as one user sees it.
type Materials struct {
	*document.Folder
	Boards []*document.Document // These are the whiteboards that the user may read.
	Hosts  bool                 // The user may delete the folder.
	Chat   bool                 // There is a chat that the user may read.
}

// Prepare returns the ID of the folder of one occurrence of a meeting, and makes the folder if there is none.
func (s *Service) Prepare(by workflow.Caller, meetingID store.ID, occurrenceID string) (store.ID, error) {
	return store.Write(s.db, func(tx *store.Tx) (store.ID, error) {
		m, err := meeting.Meetings.Get(tx, meetingID)
		if err != nil {
			return 0, err
		}
		if m.Personal || !m.Involves(account.MemberOf(tx, by.User)) {
			return 0, meeting.ErrNoMeeting
		}
		occurrence, err := m.Find(occurrenceID)
		if err != nil {
			return 0, err
		}
		date := m.DateOf(occurrence)
		f, err := document.FindFolder(tx, document.About{MeetingID: m.ID, Date: date.Key, Watermark: m.Options.Watermark})
		if err != nil {
			return 0, err
		}
		f.HostID, f.Topic, f.At = m.HostID, m.Topic, date.Start
		a, err := s.accessTo(tx, f, by.User, by.Now)
		if err := cmp.Or(err, a.refusal()); err != nil {
			return 0, err
		}
		err = document.Folders.Put(tx, f)
		return f.ID, err
	})
}

// Read returns a folder that the caller may read.
func (s *Service) Read(by workflow.Caller, id store.ID) (Materials, error) {
	return store.Read(s.db, func(tx *store.Tx) (Materials, error) {
		f, a, err := s.readable(tx, id, by.User, by.Now)
		if err != nil {
			return Materials{}, err
		}
		f.Confidential, f.Watermark = a.confidential, f.Watermark || a.confidential
		materials := Materials{Folder: f, Hosts: a.hosts, Chat: f.HasChat && (a.hosts || a.attended)}
		all, err := document.InFolder(tx, id)
		for _, d := range all {
			if d.Kind == document.Board && a.grantFor(d).Read {
				materials.Boards = append(materials.Boards, d)
			}
		}
		return materials, err
	})
}

// Chat returns a folder with its kept chat.
func (s *Service) Chat(by workflow.Caller, id store.ID) (*document.Folder, []document.KeptLine, error) {
	materials, err := s.Read(by, id)
	if err != nil || !materials.Chat {
		return materials.Folder, nil, err
	}
	lines, err := store.Read(s.db, func(tx *store.Tx) ([]document.KeptLine, error) { return document.ChatOf(tx, id) })
	return materials.Folder, lines, err
}

// ExportChat is [Service.Chat] for saving the chat as a file, which a confidential meeting does not allow.
func (s *Service) ExportChat(by workflow.Caller, id store.ID) (*document.Folder, []document.KeptLine, error) {
	f, lines, err := s.Chat(by, id)
	if err == nil && f.Confidential {
		return nil, nil, meeting.ErrConfidential
	}
	return f, lines, err
}

// Delete deletes a folder for good. Only the meeting's hosts may.
func (s *Service) Delete(by workflow.Caller, id store.ID) error {
	return s.db.Update(func(tx *store.Tx) error {
		switch f, a, err := s.readable(tx, id, by.User, by.Now); {
		case err != nil:
			return err
		case !a.hosts:
			return fault.ErrForbidden
		case a.running:
			return errRunning
		default:
			return errors.Join(holds.Check(tx, (*holds.Scope).Folder, f), document.DeleteFolder(tx, id), by.Actor().Log(tx, audit.DeletedMaterials, meeting.PublicTopic(f.Topic, a.confidential)))
		}
	})
}

// ServeUser runs the socket of someone who opens a document from outside a room. identify returns their user for as long
// as they are signed in.
func (s *Service) ServeUser(conn *socket.Conn, open OpenDocument, identify func() (*account.User, error)) error {
	var d *document.Document
	var opened DocumentReady
	member := NewMember(conn, fault.Negotiate(open.Language))
	check := func(tx *store.Tx, user *account.User) error {
		f, a, err := s.readable(tx, open.Folder, user, time.Now())
		if err != nil {
			return err
		}
		found, err := document.Find(tx, f.ID, open.Name)
		if err != nil {
			return err
		}
		grant := a.grantFor(found)
		if !grant.Read || open.Kind == document.Notes && open.Name != (document.Name{Kind: document.Notes}) {
			return document.ErrNoDocument
		}
		if grant.Write && a.over && holds.Load(tx).Folder(f) { // A legal hold keeps the notes as the meeting left them.
			grant.Write = false
		}
		if member.SetGrant(grant); d != nil {
			return nil
		}
		d = found
		opened, err = s.openedFor(tx, f, d, user)
		return err
	}
	refresh := func() error {
		user, err := identify()
		if err != nil {
			return err
		}
		return s.db.View(func(tx *store.Tx) error { return check(tx, user) })
	}
	if err := refresh(); err != nil {
		return err
	}
	if err := s.create(d); err != nil {
		return err
	}
	defer workflow.Poll(recheckInterval, func() (done bool) {
		if done = refresh() != nil; done {
			member.SetGrant(Grant{})
		}
		return done
	})()
	return s.serve(conn, member, d, opened)
}

// create stores a document that [document.Find] did not find, unless somebody else has stored it meanwhile.
func (s *Service) create(d *document.Document) error {
	if d.ID != 0 {
		return nil
	}
	return s.db.Update(func(tx *store.Tx) error {
		_, folderErr := document.Folders.Get(tx, d.Folder)
		found, err := document.Find(tx, d.Folder, d.Name)
		if err := errors.Join(folderErr, err); err != nil {
			return err
		}
		*d = *found
		return d.Put(tx)
	})
}
