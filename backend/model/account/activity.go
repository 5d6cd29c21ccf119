package account

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/store"
)

// SignInHistory is what a user is told when they sign in.
type SignInHistory struct {
	At            time.Time `json:"at,omitzero" doc:"Of the sign-in before this one. Absent if there was none."`
	Address       string    `json:"address"`
	Failures      int       `json:"failures" doc:"Wrong passwords and codes since then."`
	FailedAt      time.Time `json:"failedAt,omitzero"`
	FailedAddress string    `json:"failedAddress"`
}

// Activity says when an account was last used. It is kept apart from the [User], which changes far less often.
type Activity struct {
	ID      store.ID      `json:"id"`
	UserID  store.ID      `json:"userId"`
	UsedAt  time.Time     `json:"usedAt,omitzero"`
	History SignInHistory `json:"history,omitzero"`
}

var (
	errNoActivity  = errors.New("no activity")
	activityByUser = store.Index[Activity]{Name: "activity.user", Key: func(a *Activity) string { return a.UserID.String() }}
	activities     = store.Table[Activity]{
		Name: "activity", ID: func(a *Activity) *store.ID { return &a.ID }, ErrNotFound: errNoActivity, Indexes: []store.Index[Activity]{activityByUser},
	}
)

// ActivityOf returns a user's activity, which is empty if there has been none.
func ActivityOf(tx *store.Tx, user store.ID) (*Activity, error) {
	found, err := activities.Find(tx, activityByUser, user.String())
	if errors.Is(err, errNoActivity) {
		return &Activity{UserID: user}, nil
	}
	return found, err
}

// UpdateActivity changes and stores a user's activity.
func UpdateActivity(tx *store.Tx, user store.ID, change func(*Activity)) error {
	activity, err := ActivityOf(tx, user)
	if err != nil {
		return err
	}
	change(activity)
	return activities.Put(tx, activity)
}

// MarkUsed notes that an account is in use, so that it is not dormant.
func MarkUsed(tx *store.Tx, user store.ID, at time.Time) error {
	return UpdateActivity(tx, user, func(a *Activity) { a.UsedAt = at })
}

func deleteActivity(tx *store.Tx, user store.ID) error {
	return activities.Delete(tx, slices.Collect(activityByUser.IDs(tx, user.String()))...)
}
