package attendance

import (
	"crypto/rand"
	"slices"

	"meetclub/backend/base/store"
)

// OfUser lists a user's records, oldest first.
func OfUser(tx *store.Tx, user store.ID) ([]*Record, error) {
	records, err := endingWith(tx, " "+Who{UserID: user}.PersonKey(""))
	// A guest's key can end with their name, which can be anything.
	return slices.DeleteFunc(records, func(r *Record) bool { return r.UserID != user }), err
}

// OfGuest lists the records of guests who gave that e-mail address or phone number, oldest first.
func OfGuest(tx *store.Tx, address string) ([]*Record, error) {
	if address == "" {
		return nil, nil
	}
	records, err := endingWith(tx, " "+address)
	return slices.DeleteFunc(records, func(r *Record) bool { return r.UserID != 0 || r.Email != address && r.Phone != address }), err
}

func endingWith(tx *store.Tx, suffix string) ([]*Record, error) {
	return Records.GetAll(tx, slices.Sorted(slices.Values(byPerson.EndingWith(tx, suffix))))
}

// OfMeeting lists the records of every run of a meeting.
func OfMeeting(tx *store.Tx, meeting store.ID) ([]*Record, error) {
	return Records.GetAll(tx, slices.Collect(startingWith(tx, meetingKey(meeting))))
}

// Attended reports whether a user was in the run. It needs only the run's meeting and start.
func (r Run) Attended(tx *store.Tx, user store.ID) bool {
	return byPerson.Has(tx, r.key()+Who{UserID: user}.PersonKey(""))
}

// HasNumber reports whether any record is of a meeting with that number.
func HasNumber(tx *store.Tx, number string) (bool, error) {
	for id := range Records.Select(tx, store.Filter{Keywords: number}) {
		if r, err := Records.Get(tx, id); err != nil || r.Number == number {
			return err == nil, err
		}
	}
	return false, nil
}

// Anonymize takes everything that identifies a person out of their records, and gives them another name. They still
// count as one person in each run, but nothing links one run to another.
func Anonymize(tx *store.Tx, records []*Record, name string) error {
	keys := map[string]string{}
	for _, r := range records {
		if keys[r.key()] == "" {
			keys[r.key()] = rand.Text()
		}
		r.Who, r.DisplayName, r.Departments = Who{Identity: r.Identity, Browser: keys[r.key()]}, name, nil
	}
	return Records.Put(tx, records...)
}
