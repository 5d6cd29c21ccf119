package schedule

import (
	"errors"
	"slices"
	"strconv"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/document"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/workflow"
)

// Errors about transferring meetings.
var (
	ErrHostEnabled = fault.Define(fault.Invalid, "host_enabled", "只能转交已停用用户的会议", "Only a disabled user’s meetings can be transferred")
	ErrNewHost     = fault.Define(fault.Invalid, "bad_successor", "请选择一位已启用的同事", "Choose an enabled colleague")
	ErrNoWebinars  = fault.Define(fault.Invalid, "successor_unlicensed", "其中有网络研讨会，而这位同事的账号类型不能举办", "There is a webinar among them, and this colleague’s account cannot hold webinars")
)

// Transfer lets an administrator give a disabled user's meetings to a colleague, so that they can be joined again.
// The personal room stays with its owner. It returns how many meetings have the new host.
func (s *Service) Transfer(by workflow.Caller, fromID, toID store.ID) (int, error) {
	moved, err := write(s, by, func(p *planner) ([]store.ID, error) {
		from, fromErr := account.Users.Get(p.Tx, fromID)
		to, toErr := account.Optional(account.Users.Get(p.Tx, toID))
		if err := errors.Join(by.Require(account.GroupAdmin), fromErr, toErr); err != nil {
			return nil, err
		}
		moved, err := p.transfer(from, to)
		if err != nil || len(moved) == 0 {
			return nil, err
		}
		var changes audit.Changes
		count := strconv.Itoa(len(moved))
		changes.Text(fault.NewText(count+" 个会议的主持人", "Host of their meetings ("+count+")"), from.Label(), to.Label())
		return moved, by.Actor().Log(p.Tx, audit.EditedUser, from.Label(), changes...)
	})
	if err != nil {
		return 0, err
	}
	for _, id := range moved {
		err = errors.Join(err, s.Rooms.MeetingChanged(id, by.Origin))
	}
	return len(moved), err
}

func (p *planner) transfer(from, to *account.User) (moved []store.ID, err error) {
	p.inviteLimiter = nil // The administrator typed in none of these addresses.
	switch err := p.User.MayManage(from); {
	case err != nil:
		return nil, err
	case !from.Disabled:
		return nil, ErrHostEnabled
	case to == nil || to.Disabled || !p.User.Administers(to):
		return nil, fault.InField("transferTo", ErrNewHost)
	}
	capacity, capacityErr := account.CapacityOf(p.Tx, to, p.Now)
	meetings, err := meeting.HostedBy(p.Tx, from.ID)
	if err := errors.Join(capacityErr, err); err != nil {
		return nil, err
	}
	for _, m := range slices.DeleteFunc(meetings, func(m *meeting.Meeting) bool { return m.Personal }) {
		if _, ahead := m.Next(p.Now); ahead && m.Kind == meeting.KindWebinar && capacity.Webinar == 0 {
			return nil, fault.InField("transferTo", ErrNoWebinars)
		}
		if err := p.changeHost(m, to.ID); err != nil {
			return nil, err
		}
		moved = append(moved, m.ID)
	}
	return moved, nil
}

// Reassign gives the meetings of a user who is being deleted to a successor, with their materials, or cancels them if that
// is 0. It runs inside the transaction that deletes the user, and also deletes their templates, preferences and answers. It
// returns the deleted meetings, whose rooms the caller must end.
func (s *Service) Reassign(tx *store.Tx, by workflow.Caller, leaver, successor store.ID) (gone []store.ID, err error) {
	p := s.planner(tx, by)
	p.inviteLimiter = nil                              // The administrator typed in none of these addresses.
	p.roomInUse = func(store.ID) bool { return false } // All parts of a series go together.
	meetings, err := meeting.HostedBy(p.Tx, leaver)
	if err != nil {
		return nil, err
	}
	var personal []store.ID // The personal room is deleted last, because other meetings may use its number.
	for _, m := range meetings {
		switch {
		case m.Personal:
			personal = append(personal, m.ID)
		case successor == 0:
			gone, err = append(gone, m.ID), p.cancel(m)
		default:
			err = errors.Join(p.changeHost(m, successor), document.HandOver(p.Tx, m.ID, successor))
		}
		if err != nil {
			return nil, err
		}
	}
	for _, id := range personal {
		gone, err = append(gone, id), errors.Join(err, p.deleteRecords(id))
	}
	return gone, errors.Join(err, planning.DeleteUser(tx, leaver), templates.Delete(tx, templateIDs(tx, leaver)...))
}

func (p *planner) changeHost(m *meeting.Meeting, successor store.ID) error {
	before, err := summarize(p.Tx, m, p.Origin)
	if err != nil {
		return err
	}
	m.Sequence++
	if err := p.copyFromRoom(m); err != nil {
		return err
	}
	m.HostID, m.UsePMI = successor, false
	before.HostID = successor // If the successor was an invitee, they must not get a cancellation.
	if err := meeting.Save(p.Tx, m); err != nil {
		return err
	}
	return p.mailChange(before, m)
}
