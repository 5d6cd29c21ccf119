package room

import (
	"slices"

	"meetclub/backend/base/store"
	"meetclub/backend/model/document"
	"meetclub/backend/workflow/documents"
)

// maxOpenDocuments is how many document sockets one seat may have. A client needs two, and a dead one can linger for a
// while. Beyond this, the oldest is closed.
const maxOpenDocuments = 6

// An openDocument is a seat's document socket, with what it was last allowed.
type openDocument struct {
	conn  ConnID
	by    *seat
	name  document.Name
	grant documents.Grant
}

// GrantDocument is the effect that changes what a document socket may do. A zero grant is the last, and closes it.
type GrantDocument struct {
	Conn  ConnID
	Grant documents.Grant
}

// DocumentOpened is the input for a new document socket. Applying it sets Opened or Err.
type DocumentOpened struct {
	Conn    ConnID
	SeatKey string
	Name    document.Name

	Opened documents.InRoom
	Err    error
}

func (d *DocumentOpened) applyTo(s *step) {
	by, err := s.byKey(d.SeatKey, rankViewer)
	if d.Err = err; err != nil {
		return
	}
	if !s.documentGrant(by, d.Name, s.sharer(by.Breakout)).Read {
		d.Err = document.ErrNoDocument
		return
	}
	own := slices.DeleteFunc(slices.Clone(s.documents), func(open *openDocument) bool { return open.by != by })
	if len(own) >= maxOpenDocuments {
		own[0].by = nil
	}
	s.documents = append(s.documents, &openDocument{conn: d.Conn, by: by, name: d.Name})
	d.Opened = documents.InRoom{About: s.About(), Name: d.Name, UserID: by.UserID}
	if d.Name.Breakout != 0 {
		d.Opened.Title = s.Breakouts.Names[d.Name.Breakout-1]
	}
}

// DocumentClosed is the input for a document socket that has ended.
type DocumentClosed struct{ Conn ConnID }

func (d DocumentClosed) applyTo(s *step) {
	for _, open := range s.documents {
		if open.conn == d.Conn {
			open.by = nil
		}
	}
}

// documentGrant returns what a seat may do with a document. sharer holds the stage where the seat is, or is nil.
func (st *State) documentGrant(x *seat, name document.Name, sharer *seat) documents.Grant {
	grant, here := documents.Grant{Read: true, Seat: string(x.ID), Name: x.Name}, int(x.Breakout)
	switch {
	case x.Place != Inside:
		return documents.Grant{}
	case name == document.Name{Kind: document.Notes}:
		grant.Write = x.rank() >= rankCoHost || x.rank() == rankParticipant && !st.Controls.NotesLocked
	case name == document.Name{Kind: document.Board, Breakout: here} && sharer != nil && sharer.Board:
		grant.Write = x.mayDraw(sharer)
		grant.Moderate = grant.Write && (x == sharer || x.rank() >= rankCoHost)
	case name == document.Name{Kind: document.Board, Breakout: here} && x.Role != Viewer:
		grant.Write = true // The board is off the stage, and edits that were made offline can still come in.
	case sharer != nil && sharer.Layer != 0 && name == document.Name{Kind: document.Marks, Breakout: here, Layer: sharer.Layer}:
		grant.Write = x.mayDraw(sharer)
		grant.Moderate = grant.Write && (x == sharer || x.rank() >= rankCoHost)
	default:
		return documents.Grant{}
	}
	return grant
}

// syncDocuments compares what each document socket may do with what it was last allowed, and emits the difference.
func (s *step) syncDocuments() {
	if len(s.documents) == 0 {
		return
	}
	sharers := map[Breakout]*seat{}
	for _, x := range s.Seats {
		if x.holdsStage() {
			sharers[x.Breakout] = x
		}
	}
	s.documents = slices.DeleteFunc(s.documents, func(open *openDocument) bool {
		var grant documents.Grant
		if open.by != nil && !slices.Contains(s.departed, open.by) {
			grant = s.documentGrant(open.by, open.name, sharers[open.by.Breakout])
		}
		if grant != open.grant {
			open.grant = grant
			s.emit(GrantDocument{open.conn, grant})
		}
		return !grant.Read
	})
}

// About names the folder of the room's documents.
func (st *State) About() document.About {
	return document.About{
		MeetingID: st.OccupantID, Date: st.Date.Key, HostID: st.HostID, Topic: st.Topic, At: st.Date.Start, Watermark: st.Watermark, Confidential: st.Confidential,
	}
}

// Barred reports whether a host has removed that user from the meeting, or from its invitees.
func (st *State) Barred(user store.ID) bool {
	return slices.Contains(st.Expelled, user) || slices.ContainsFunc(st.Removed, func(r removal) bool { return r.UserID == user })
}
