package directory

import (
	"errors"
	"slices"

	"meetclub/backend/account"
	"meetclub/backend/audit"
	"meetclub/backend/fault"
	"meetclub/backend/meeting"
	"meetclub/backend/picture"
	"meetclub/backend/settings"
	"meetclub/backend/store"
)

// ErrSuccessor refuses to hand meetings to someone who could not host them.
var ErrSuccessor = fault.Define(fault.Invalid, "bad_successor", "请选择一位不会被删除且已启用的同事", "Choose an enabled colleague who is not being deleted")

// Delete removes users. Their meetings go to the successor, or are cancelled
// if that is 0. It returns the meetings that are no more.
func (a *Admin) Delete(ids []store.ID, successor store.ID) (gone []store.ID, err error) {
	if successor != 0 {
		if heir, err := a.find(successor); err != nil || heir.Disabled || slices.Contains(ids, successor) {
			return nil, fault.At("transferTo", ErrSuccessor)
		}
	}
	for _, id := range ids {
		user, err := a.managed(id)
		if err != nil {
			return nil, err
		}
		cancelled, err := a.passMeetings(user, successor)
		gone = append(gone, cancelled...)
		if err := errors.Join(err,
			picture.Replace(a.tx, &user.Avatar, nil),
			settings.Forget(a.tx, settings.Scope{Level: settings.UserLevel, ID: id}),
			account.Delete(a.tx, id),
			a.actor.Did(a.tx, audit.DeletedUser, user.Label()),
		); err != nil {
			return nil, err
		}
	}
	return gone, nil
}

func (a *Admin) passMeetings(from *account.User, to store.ID) (gone []store.ID, err error) {
	meetings, err := meeting.HostedBy(a.tx, from.ID)
	if err != nil {
		return nil, err
	}
	for _, m := range meetings {
		if to == 0 || m.Personal {
			gone = append(gone, m.ID)
			continue
		}
		m.HostID = to
		if err := meeting.Save(a.tx, m); err != nil {
			return nil, err
		}
	}
	return gone, meeting.Meetings.Delete(a.tx, gone...)
}
