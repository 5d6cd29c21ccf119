// Package contacts is the workflow of reaching colleagues: favourites, presence and ringing someone
// into a room. It writes only through package presence and to the audit log, and only about people whom the caller can see.
package contacts

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/presence"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/auth"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/live/room"
	"meetclub/backend/workflow/notify"
)

var errCalleeNotInvited = fault.Define(fault.Forbidden, "callee_not_invited", "{name} 未受邀，只有会议的创建者或备选主持人可以呼叫", "{name} is not invited, so only the meeting’s own host or an alternative host can ring them")

// Service is safe for concurrent use.
type Service struct {
	DB       *store.DB
	Auth     *auth.Service
	Rooms    *live.Rooms
	Presence *presence.Hub
}

// SetFavourite adds a colleague to the caller's favourites, or removes them.
func (s *Service) SetFavourite(by workflow.Caller, colleague store.ID, favourite bool) error {
	return s.DB.Update(func(tx *store.Tx) error {
		if _, err := account.Contact(tx, by.User, colleague); err != nil {
			return err
		}
		return presence.Change(tx, by.User.ID, func(own *presence.Record) {
			own.Favourites = slices.DeleteFunc(own.Favourites, func(id store.ID) bool { return id == colleague })
			if favourite {
				own.Favourites = append(own.Favourites, colleague)
			}
		})
	})
}

// Ring calls a colleague into the meeting with that number. A ring gives
// the passcode away, so the caller must be a host of the meeting or be in its room. If the meeting does
// not admit the colleague, a host's ring invites them to this run, and anybody else's is refused.
func (s *Service) Ring(by workflow.Caller, colleague store.ID, number string) error {
	var callee, host *account.User
	var list live.GuestList
	var admitted bool
	m, err := store.Read(s.DB, func(tx *store.Tx) (m *meeting.Meeting, err error) {
		if callee, err = account.Contact(tx, by.User, colleague); err != nil {
			return nil, err
		}
		if m, err = meeting.ByNumber(tx, number); err != nil {
			return nil, err
		}
		if list, err = s.Rooms.GuestListOf(tx, m); err != nil {
			return nil, err
		}
		admitted = list.Admits(tx, callee)
		host, err = account.Users.Get(tx, m.HostID)
		return m, err
	})
	if errors.Is(err, meeting.ErrNoMeeting) { // A different error would reveal which numbers exist.
		err = fault.ErrForbidden
	}
	if err != nil {
		return err
	}
	if !m.MayHost(by.User.ID) && !s.Rooms.HasUser(m.ID, by.User.ID) {
		return fault.ErrForbidden
	}
	if !admitted && !list.MayInvite(by.User.ID) {
		return errCalleeNotInvited.With("name", callee.DisplayName)
	}
	topic := meeting.PublicTopic(m.TopicFor(host.DisplayName), list.Confidential()) // A missed call outlasts the invitation.
	call := presence.Call{Caller: by.User.ID, Callee: callee.ID, CalleeName: callee.DisplayName, Meeting: m.ID}
	err = s.Presence.Ring(call, presence.Ring{From: by.User.DisplayName, Avatar: by.User.Avatar, Topic: topic, Path: m.JoinURL("")})
	if err != nil || admitted {
		return err
	}
	s.Rooms.Invite(m.ID, callee.ID, by.Now)
	return s.DB.Update(func(tx *store.Tx) error {
		return by.Actor().Log(tx, audit.InvitedByCall, callee.Label(), room.InMeeting(m.Number))
	})
}

// NotifyMissed sends a card about a call that was not answered.
func (s *Service) NotifyMissed(call presence.Call, ring presence.Ring) error {
	event := notify.Event{
		Title: fault.NewText("未接呼叫："+ring.From, "Missed call: "+ring.From), Text: func(fault.Language, string) string { return ring.Topic },
		Button: notify.Join, Path: ring.Path, At: time.Now(),
	}
	event.Notice = notify.Missed(event.Title, call, ring)
	return s.DB.Update(func(tx *store.Tx) error { return notify.Emit(tx, event, call.Callee) })
}

// ServePresence serves the presence socket of a signed-in tab until it closes.
// It closes the socket when the session is revoked, and tells the tab when its account changes.
func (s *Service) ServePresence(conn *socket.Conn, who auth.Identity) {
	defer s.Auth.WatchSession(who.Session.ID, func() { conn.CloseNormal(string(room.SignedOut)) })()
	defer s.Auth.WatchAccount(who.User, func() { conn.Send(presence.AccountChanged{}) })()
	s.Presence.Serve(conn, who.User.ID, func(ids []store.ID) []store.ID { return s.visibleTo(who.User.ID, ids) })
}

// visibleTo keeps those of ids that are the viewer's contacts now. If the database fails, it keeps none.
func (s *Service) visibleTo(viewer store.ID, ids []store.ID) []store.ID {
	visible, _ := store.Read(s.DB, func(tx *store.Tx) ([]store.ID, error) {
		user, err := account.Users.Get(tx, viewer)
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(ids, func(id store.ID) bool {
			_, err := account.Contact(tx, user, id)
			return err != nil
		}), nil
	})
	return visible
}
