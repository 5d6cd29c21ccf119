// Package imported owns the record of which calendar events have become meetings, so that none is imported twice. It
// keeps only hashes and IDs, and knows meetings and users only by ID.
package imported

import (
	"errors"
	"slices"

	"meetclub/backend/base/store"
)

// Event says that a user has imported an event. It outlives the meeting, so that a later import does not bring back
// what was deleted.
type Event struct {
	ID        store.ID `json:"id"`
	Key       string   `json:"key"` // a hash of the event's UID
	UserID    store.ID `json:"userId"`
	MeetingID store.ID `json:"meetingId"`
	Version   string   `json:"version"` // a hash of the event's times
}

var (
	byKey  = store.Index[Event]{Name: "importedEvents.key", Key: func(e *Event) string { return e.Key }}
	events = store.Table[Event]{
		Name: "importedEvents", ID: func(e *Event) *store.ID { return &e.ID }, ErrNotFound: errors.New("no imported event"), Indexes: []store.Index[Event]{byKey},
	}
)

// Of returns every user's import of an event.
func Of(tx *store.Tx, key string) ([]*Event, error) {
	return events.GetAll(tx, slices.Collect(byKey.IDs(tx, key)))
}

// Remember stores an import, in place of the same user's earlier one.
func Remember(tx *store.Tx, event Event) error {
	earlier, err := Of(tx, event.Key)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(earlier, func(e *Event) bool { return e.UserID == event.UserID }); i >= 0 {
		event.ID = earlier[i].ID
	}
	return events.Put(tx, &event)
}
