package transcripts

import (
	"errors"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/webhook"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/notify"
)

// Announce tells the owner and the webhooks that the room in which a recording was made has a transcript, if it has one.
func Announce(tx *store.Tx, of *recording.Recording, at time.Time) error {
	record, err := of.Transcript(tx)
	if err != nil || record.ID == 0 || record.InBin() {
		return err
	}
	topic := of.Topic // The owner may have renamed the recording of a confidential meeting, so the meeting's own comes first.
	m, err := meeting.Meetings.Get(tx, of.MeetingID)
	if err == nil && topic != meeting.HiddenTopic {
		topic, err = workflow.PublicTopic(tx, m)
	}
	if err != nil && !errors.Is(err, meeting.ErrNoMeeting) {
		return err
	}
	if err := notify.TranscriptReady(tx, record); err != nil {
		return err
	}
	return webhook.Emit(tx, webhook.TranscriptReady, at, webhook.Transcript{
		Meeting:      webhook.Meeting{MeetingID: record.MeetingID, Number: record.Number, Topic: topic, HostID: record.OwnerID, StartedAt: record.RoomOpenedAt},
		TranscriptID: record.ID, RecordingID: of.ID,
	})
}
