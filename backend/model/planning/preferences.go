// Package planning owns what people tell each other's calendars: who may schedule for them, when they work, how early they
// want a reminder, and how they have answered an invitation. It knows users and meetings only by ID.
package planning

import (
	"errors"
	"slices"

	"meetclub/backend/base/store"
)

// Preferences are one user's choices.
type Preferences struct {
	ID        store.ID     `json:"id"`
	UserID    store.ID     `json:"userId"`
	Delegates []store.ID   `json:"delegates,omitempty"`
	Hours     WorkingHours `json:"hours"`
	// ReminderMinutes is how long before a meeting they are reminded, and 0 is not at all. With nil, each channel has its default.
	ReminderMinutes *int `json:"reminderMinutes,omitempty"`
}

var (
	errNoPreferences = errors.New("no preferences")
	byUser           = store.Index[Preferences]{Name: "planning.user", Key: func(p *Preferences) string { return p.UserID.String() }}
	byDelegate       = store.Index[Preferences]{Name: "planning.delegate", Keys: func(p *Preferences) (keys []string) {
		for _, id := range p.Delegates {
			keys = append(keys, id.String())
		}
		return keys
	}}
	preferences = store.Table[Preferences]{
		Name: "planning", ID: func(p *Preferences) *store.ID { return &p.ID }, ErrNotFound: errNoPreferences, Indexes: []store.Index[Preferences]{byUser, byDelegate},
	}
)

// PreferencesOf returns a user's preferences, which are the defaults if they have set none.
func PreferencesOf(tx *store.Tx, user store.ID) (*Preferences, error) {
	found, err := preferences.Find(tx, byUser, user.String())
	if errors.Is(err, errNoPreferences) {
		return &Preferences{UserID: user, Hours: officeHours()}, nil
	}
	return found, err
}

// Save checks the preferences and stores them.
func (p *Preferences) Save(tx *store.Tx) error {
	if err := p.Hours.check(); err != nil {
		return err
	}
	return preferences.Put(tx, p)
}

// IsDelegate reports whether a user may schedule for another.
func IsDelegate(tx *store.Tx, delegate, of store.ID) bool {
	p, err := PreferencesOf(tx, of)
	return err == nil && slices.Contains(p.Delegates, delegate)
}

// Principals lists the users for whom a delegate may schedule.
func Principals(tx *store.Tx, delegate store.ID) (users []store.ID, err error) {
	all, err := preferences.GetAll(tx, slices.Collect(byDelegate.IDs(tx, delegate.String())))
	for _, p := range all {
		users = append(users, p.UserID)
	}
	return users, err
}

// DeleteUser removes the preferences and the answers of a user who is being deleted.
func DeleteUser(tx *store.Tx, user store.ID) error {
	return errors.Join(
		preferences.Delete(tx, slices.Collect(byUser.IDs(tx, user.String()))...),
		responses.Delete(tx, slices.Collect(responsesByUser.IDs(tx, user.String()))...),
	)
}
