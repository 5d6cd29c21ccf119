// Package holds is the workflow of legal holds: placing and lifting them, saying what they cover, and the retention of
// records, which must leave that alone. Whatever deletes something that a hold can cover asks [Check] or [Scope] first.
package holds

import (
	"cmp"
	"errors"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/hold"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/recording"
	"meetclub/backend/workflow"
)

var errSubject = fault.Define(fault.Invalid, "hold_subject", "请指定一个会议号或一位用户", "Give either a meeting number or a user")

// Service is safe for concurrent use.
type Service struct{ DB *store.DB }

// Place puts a hold on the meeting with that number, or else on the user.
func (s *Service) Place(by workflow.Caller, number string, user store.ID, reason string) (*hold.Hold, error) {
	if err := by.Require(account.Admin); err != nil {
		return nil, err
	}
	return store.Write(s.DB, func(tx *store.Tx) (_ *hold.Hold, err error) {
		h := &hold.Hold{Reason: reason, PlacedBy: by.User.Label(), PlacedAt: by.Now}
		switch {
		case (number == "") == (user == 0):
			err = fault.InField("number", errSubject)
		case user == 0:
			err = fault.InField("number", onMeeting(tx, h, number))
		default:
			err = fault.InField("userId", onUser(tx, h, user))
		}
		if err != nil {
			return nil, err
		}
		if err := hold.Place(tx, h); err != nil {
			return nil, err
		}
		return h, log(tx, by, audit.PlacedHold, h)
	})
}

// onMeeting also takes the number of a meeting that has been deleted, if something of it is left. A number that nothing
// has is refused, because a mistyped one would keep nothing.
func onMeeting(tx *store.Tx, h *hold.Hold, typed string) (err error) {
	if h.Number, err = meeting.ParseNumber(typed); err != nil {
		return err
	}
	m, err := meeting.ByNumber(tx, h.Number)
	if err == nil {
		h.MeetingID = m.ID
		h.Name, err = workflow.PublicTopic(tx, m)
	}
	if !errors.Is(err, meeting.ErrNoMeeting) {
		return err
	}
	attended, attendedErr := attendance.HasNumber(tx, h.Number)
	recorded, err := recording.Recordings.GetAll(tx, slices.Collect(recording.Recordings.Select(tx, store.Filter{Keywords: h.Number})))
	if attended || slices.ContainsFunc(recorded, func(r *recording.Recording) bool { return r.Number == h.Number }) {
		return nil
	}
	return cmp.Or[error](attendedErr, err, meeting.ErrNoMeeting)
}

func onUser(tx *store.Tx, h *hold.Hold, id store.ID) error {
	user, err := account.Users.Get(tx, id)
	if err == nil {
		h.UserID, h.Name, h.Addresses = id, user.Label(), AddressesOf(user)
	}
	return err
}

// AddressesOf lists what the audit log may have put after a user's name.
func AddressesOf(user *account.User) []string {
	return slices.DeleteFunc([]string{user.Email, user.Phone, user.Directory.Name, user.Login}, func(address string) bool { return address == "" })
}

// Lift ends a hold. Only the owner may. Retention then catches up with whatever no other hold covers.
func (s *Service) Lift(by workflow.Caller, id store.ID) error {
	if err := by.Require(account.Owner); err != nil {
		return err
	}
	return s.DB.Update(func(tx *store.Tx) error {
		h, err := hold.Holds.Get(tx, id)
		if err != nil {
			return err
		}
		return errors.Join(hold.Holds.Delete(tx, id), log(tx, by, audit.LiftedHold, h))
	})
}

func log(tx *store.Tx, by workflow.Caller, action audit.Action, h *hold.Hold) error {
	return by.Actor().Log(tx, action, cmp.Or(h.Number, h.Name), audit.Detail(fault.NewText("保全事由", "Reason for the hold"), fault.Untranslated(h.Reason)))
}
