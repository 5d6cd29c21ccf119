package live

import (
	"errors"
	"slices"

	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/recording"
)

// ConcealTopic takes the topic of a meeting that has become confidential out of what its rooms have stored so far: the
// attendance records, and the recordings and transcripts that are still named after it.
func ConcealTopic(tx *store.Tx, id store.ID, topic string) error {
	filter, err := attendance.Search{Meeting: id}.Filter(tx)
	if err != nil {
		return err
	}
	records, recordsErr := attendance.Records.GetAll(tx, slices.Collect(attendance.Records.Select(tx, filter)))
	recordings, recordingsErr := recording.OfMeeting(tx, id)
	if err := errors.Join(recordsErr, recordingsErr); err != nil {
		return err
	}
	records = slices.DeleteFunc(records, func(r *attendance.Record) bool { return r.Topic == meeting.HiddenTopic })
	for _, r := range records {
		r.Topic = meeting.HiddenTopic
	}
	recordings = slices.DeleteFunc(recordings, func(r *recording.Recording) bool { return r.Topic != topic })
	for _, r := range recordings {
		r.Topic = meeting.HiddenTopic
	}
	return errors.Join(attendance.Records.Put(tx, records...), recording.Recordings.Put(tx, recordings...))
}
