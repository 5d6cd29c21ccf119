package schedule

import (
	"cmp"
	"errors"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow"
)

var errRoomInUse = fault.Define(fault.Invalid, "room_in_use", "个人会议室正在使用中，请在会议结束后修改", "Your personal room is in use; change this after the meeting")

// PersonalRoomOf shows the personal meeting room of the caller, with 0, or of a user whose delegate the caller is.
func (s *Service) PersonalRoomOf(by workflow.Caller, host store.ID) (Summary, error) {
	owner, err := read(s, by, func(p *planner) (*account.User, error) {
		err := p.actFor(host)
		return p.User, err
	})
	if err != nil {
		return Summary{}, err
	}
	room, err := s.PersonalRoom(workflow.Caller{User: owner, Language: by.Language, Now: by.Now})
	if err != nil {
		return Summary{}, err
	}
	return read(s, by, func(p *planner) (Summary, error) { return p.show(room) })
}

// PersonalRoom returns the caller's personal meeting room. It opens a write transaction only the first time, to create it.
func (s *Service) PersonalRoom(by workflow.Caller) (*meeting.Meeting, error) {
	room, err := store.Read(s.DB, func(tx *store.Tx) (*meeting.Meeting, error) { return meeting.PersonalRoomOf(tx, by.User.ID) })
	if errors.Is(err, meeting.ErrNoMeeting) {
		return store.Write(s.DB, func(tx *store.Tx) (*meeting.Meeting, error) { return s.EnsurePersonalRoom(tx, by) })
	}
	return room, err
}

// EnsurePersonalRoom is [Service.PersonalRoom] inside another workflow's write transaction.
func (s *Service) EnsurePersonalRoom(tx *store.Tx, by workflow.Caller) (*meeting.Meeting, error) {
	return s.planner(tx, by).personalRoom()
}

func (p *planner) personalRoom() (*meeting.Meeting, error) {
	room, err := meeting.PersonalRoomOf(p.Tx, p.User.ID)
	if !errors.Is(err, meeting.ErrNoMeeting) {
		return room, err
	}
	room = meeting.NewPersonalRoom(p.Tx, p.User.ID, p.User.DisplayName, p.Language, p.Now)
	policy, err := p.policy()
	policy.ApplyDefaults(room.Options.Switches())
	room.Options.AutoRecord = policy.Of(settings.AutoRecord).Value
	return room, errors.Join(err, meeting.Save(p.Tx, room))
}

// SetPersonalID gives the caller's personal room another number, unless someone is in the room. It returns the number as stored.
func (s *Service) SetPersonalID(by workflow.Caller, typed string) (string, error) {
	number, err := meeting.ParsePersonalID(typed)
	if err != nil {
		return "", err
	}
	return number, s.update(by, func(p *planner) error {
		room, err := p.personalRoom()
		if err != nil {
			return err
		}
		if s.Rooms.SeatCount(room.ID) > 0 {
			return errRoomInUse
		}
		room.Number = number
		return p.saveRoom(room, 0)
	})
}

// saveRoom saves a meeting that has a number of its own. Its number and passcode appear in the invitations to every
// meeting that is held under it, in a personal room or as part of one series, so a change to either mails an update for each. The meeting named by changing
// is skipped, because the caller mails about it.
func (p *planner) saveRoom(room *meeting.Meeting, changing store.ID) error {
	meetings, err := room.HeldUnder(p.Tx)
	var before []Summary
	for _, m := range meetings {
		if _, ahead := m.Next(p.Now); ahead && m.ID != changing {
			summary, summaryErr := summarize(p.Tx, m, p.Origin)
			before, err = append(before, summary), errors.Join(err, summaryErr)
		}
	}
	if err := cmp.Or(err, meeting.Save(p.Tx, room)); err != nil {
		return err
	}
	for _, summary := range before {
		if summary.Number == room.Number && summary.Passcode == room.Passcode {
			break
		}
		m, err := meeting.Meetings.Get(p.Tx, summary.ID)
		if err != nil {
			return err
		}
		m.Sequence++
		if err := errors.Join(meeting.Save(p.Tx, m), p.mailChange(summary, m)); err != nil {
			return err
		}
	}
	return nil
}

// copyFromRoom copies into a meeting the passcode that it meets under, and the personal room's options if it is held there.
// It then keeps them if it gets a number of its own.
func (p *planner) copyFromRoom(m *meeting.Meeting) error {
	room, err := m.Room(p.Tx)
	if err != nil {
		return err
	}
	if m.Passcode = room.Passcode; m.UsePMI {
		m.Options = room.Options
	}
	return nil
}
