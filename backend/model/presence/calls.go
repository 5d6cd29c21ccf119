package presence

import (
	"errors"
	"slices"

	"meetclub/backend/base/store"
)

// ForgetCaller removes a user from everybody else's missed calls and favourites.
func ForgetCaller(tx *store.Tx, user store.ID) error {
	all, err := records.GetAll(tx, slices.Collect(records.Select(tx, store.Filter{})))
	untouched := func(r *Record) bool {
		before := len(r.Missed) + len(r.Favourites)
		r.Missed = slices.DeleteFunc(r.Missed, func(call missedCall) bool { return call.UserID == user })
		r.Favourites = slices.DeleteFunc(r.Favourites, func(id store.ID) bool { return id == user })
		return len(r.Missed)+len(r.Favourites) == before
	}
	return errors.Join(err, records.Put(tx, slices.DeleteFunc(all, untouched)...))
}
