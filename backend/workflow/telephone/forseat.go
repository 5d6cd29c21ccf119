package telephone

import (
	"errors"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/dialplan"
	"meetclub/backend/workflow/live"
)

// Telephone is what a person in a room can do by telephone.
type Telephone struct {
	DialIn     *dialplan.DialIn
	MayCallOut bool
	MayCallMe  bool
	Calls      []OutgoingCall // This seat has placed them.
}

// ForSeat describes the telephone to a person in a room.
func (s *Service) ForSeat(seat live.SeatCredentials) (t Telephone, err error) {
	dialler, err := s.Rooms.Dialler(seat)
	if err != nil || s.agent == nil {
		return t, err
	}
	t.Calls = s.callsOf(seat)
	err = s.DB.View(func(tx *store.Tx) error {
		user, userErr := account.Optional(account.Users.Get(tx, dialler.User))
		plan, planErr := dialplan.Stored.Get(tx)
		if user != nil && len(plan.RulesFor(user.ID, user.GroupID)) > 0 {
			t.MayCallOut, t.MayCallMe = dialler.Moderator && dialler.AdmitsCallers, !dialler.Confidential
		}
		if dialler.TakesDialIn {
			t.DialIn, err = dialplan.DialInFor(tx, seat.Number, dialler.Passcode)
		}
		return errors.Join(userErr, planErr, err)
	})
	return t, err
}
