package people

import (
	"cmp"
	"errors"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/images"
	"meetclub/backend/model/inbox"
	"meetclub/backend/model/presence"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/holds"
	"meetclub/backend/workflow/privacy"
)

// ErrSuccessor refuses to give a deleted user's meetings to someone who could not host them.
var ErrSuccessor = fault.Define(fault.Invalid, "bad_successor", "请选择一位不会被删除且已启用的同事", "Choose an enabled colleague who is not being deleted")

// maxErased is how many users' data one call erases. It is done in one transaction, for which other writes wait.
const maxErased = 20

var (
	errEraseTooMany = fault.Define(fault.Invalid, "erase_too_many", "一次最多清除 20 位用户的个人数据", "Erase the data of at most 20 users at a time")
	errUserHeld     = fault.Define(fault.Invalid, "legal_hold", "{name} 处于法律保全中，解除前不能删除，可以先停用", "{name} is under a legal hold, and cannot be deleted until it is lifted; you can disable them instead")
)

// DeleteUsers deletes all of the users, or none of them if one is refused. Their meetings and recordings go to
// the successor. If that is 0, the meetings are cancelled, their rooms are ended, and the recordings go into the bin.
func (s *Service) DeleteUsers(by workflow.Caller, ids []store.ID, successor store.ID) error {
	return s.deleteUsers(by, ids, successor, func(*store.Tx, *account.User) error { return nil })
}

// EraseUsers is [Service.DeleteUsers], and also erases the users' data; see [privacy.Erase]. It returns how many records
// a legal hold has kept as they were.
func (s *Service) EraseUsers(by workflow.Caller, ids []store.ID, successor store.ID) (held int, err error) {
	if len(ids) > maxErased {
		return 0, fault.InField("ids", errEraseTooMany)
	}
	err = s.deleteUsers(by, ids, successor, func(tx *store.Tx, user *account.User) error {
		kept, err := privacy.Erase(tx, by, user)
		held += kept
		return err
	})
	return held, err
}

// deleteUsers calls also for each user whom it has deleted, in the same transaction.
func (s *Service) deleteUsers(by workflow.Caller, ids []store.ID, successor store.ID, also func(*store.Tx, *account.User) error) error {
	defer s.MailQueued()
	var deletedMeetings []store.ID
	err := s.asAdmin(by, account.GroupAdmin, func(a *adminTx) error {
		details, err := a.checkSuccessor(successor, ids)
		if err != nil {
			return err
		}
		held := holds.Load(a.tx)
		for _, id := range ids {
			user, err := a.deletable(id)
			if err != nil {
				return err
			}
			if held.User(id) {
				return cmp.Or[error](held.Err(), errUserHeld.With("name", user.DisplayName))
			}
			deleted, err := s.Schedule.Reassign(a.tx, by, id, successor)
			deletedMeetings = append(deletedMeetings, deleted...)
			if err := errors.Join(err, recording.Reassign(a.tx, id, successor, by.Now), inbox.DeleteUser(a.tx, id), a.delete(user, details), also(a.tx, user)); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		s.Rooms.End(deletedMeetings...)
	}
	return err
}

// checkSuccessor returns what the audit log says about the successor, which is nothing if there is none.
func (a *adminTx) checkSuccessor(id store.ID, leavers []store.ID) ([]fault.Text, error) {
	if id == 0 {
		return nil, nil
	}
	successor, err := a.find(id)
	if err != nil || successor.Disabled || slices.Contains(leavers, id) {
		return nil, fault.InField("transferTo", ErrSuccessor)
	}
	return []fault.Text{audit.Detail(fault.NewText("会议转给", "Meetings handed to"), fault.Untranslated(successor.Label()))}, nil
}

// deletable returns a user whom the administrator may delete. That excludes a user whom
// a higher role has disabled, or the administrator could create the account again, enabled.
func (a *adminTx) deletable(id store.ID) (*account.User, error) {
	user, err := a.managed(id)
	if err != nil {
		return nil, err
	}
	return user, a.user.MayLift(user.DisabledBy)
}

func (a *adminTx) delete(user *account.User, details []fault.Text) error {
	return errors.Join(
		images.Replace(a.tx, &user.Avatar, nil),
		presence.Delete(a.tx, user.ID),
		settings.DeleteRules(a.tx, settings.Scope{Level: settings.UserLevel, ID: user.ID}),
		account.Delete(a.tx, user.ID),
		a.actor.Log(a.tx, audit.DeletedUser, user.Label(), details...),
	)
}
