package attendance

import (
	"slices"
	"time"

	"meetclub/backend/base/store"
)

// HeldRuns lists the runs of a meeting, oldest first.
func HeldRuns(tx *store.Tx, meeting store.ID) ([]Run, error) {
	return runsByKey(tx, meetingKey(meeting), meetingKey(meeting)+"\xff")
}

// RunsBetween is [HeldRuns] for the runs that began from one time on, and before another.
func RunsBetween(tx *store.Tx, meeting store.ID, from, before time.Time) ([]Run, error) {
	return runsByKey(tx, Run{MeetingID: meeting, StartedAt: from}.key(), Run{MeetingID: meeting, StartedAt: before}.key())
}

// runsByKey reads one record of each run.
func runsByKey(tx *store.Tx, from, end string) (runs []Run, err error) {
	for {
		var first store.ID
		for first = range byPerson.Between(tx, from, end) {
			break
		}
		if first == 0 {
			return runs, nil
		}
		r, err := Records.Get(tx, first)
		if err != nil {
			return nil, err
		}
		runs, from = append(runs, r.Run), r.key()+"\xff"
	}
}

// Attendees sums up each person's records in the run, in order of joining.
func (r Run) Attendees(tx *store.Tx, now time.Time) (people []Summary, err error) {
	records, err := Records.GetAll(tx, slices.Sorted(startingWith(tx, r.key())))
	theirs := map[string][]*Record{}
	for _, record := range records {
		theirs[record.personKey()] = append(theirs[record.personKey()], record)
	}
	for _, record := range records {
		if own := theirs[record.personKey()]; own[0] == record {
			people = append(people, merge(own, now))
		}
	}
	return people, err
}
