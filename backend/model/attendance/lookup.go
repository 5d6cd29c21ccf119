package attendance

import (
	"slices"

	"meetclub/backend/base/store"
)

// SeatIsOpen reports whether a seat has a record that has not ended.
func SeatIsOpen(tx *store.Tx, seat string) bool { return open.Has(tx, seat) }

// StoredID returns the ID under which a room's record has been saved. It is 0 if it has not been, or has been
// anonymized since.
func (r *Record) StoredID(tx *store.Tx) (store.ID, error) {
	for _, id := range slices.Backward(slices.Collect(byPerson.IDs(tx, r.personKey()))) {
		stored, err := Records.Get(tx, id)
		if err != nil {
			return 0, err
		}
		if stored.Seat == r.Seat && stored.JoinedAt.Equal(r.JoinedAt) {
			return id, nil
		}
	}
	return 0, nil
}

// RecordsByJoining returns all the records of a run, in order of joining.
func (r Run) RecordsByJoining(tx *store.Tx) ([]*Record, error) {
	return Records.GetAll(tx, slices.Sorted(startingWith(tx, r.key())))
}

// RunKey returns a text that is the same for all records of a run, and for no others.
func (r Run) RunKey() string { return r.key() }
