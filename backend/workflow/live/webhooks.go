package live

import (
	"errors"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/webhook"
	"meetclub/backend/workflow/transcripts"
)

func runPayload(run attendance.Run, host store.ID) webhook.Meeting {
	return webhook.Meeting{MeetingID: run.MeetingID, Number: run.Number, Topic: run.Topic, HostID: host, StartedAt: run.StartedAt}
}

// emitWebhook queues a webhook event about a run. Callers skip runs in which nobody got past the waiting room.
func emitWebhook(tx *store.Tx, event webhook.Event, run attendance.Run, host store.ID, at time.Time) error {
	return webhook.Emit(tx, event, at, runPayload(run, host))
}

// announceRecord queues the events for an attendance record that is about to be saved.
func announceRecord(tx *store.Tx, r attendance.Record, host store.ID) (err error) {
	if !r.Begun(tx) {
		err = emitWebhook(tx, webhook.MeetingStarted, r.Run, host, r.JoinedAt)
	}
	who := webhook.Participant{
		Meeting: runPayload(r.Run, host), ParticipantID: r.Seat, UserID: r.UserID, Name: r.DisplayName, Role: r.Role, JoinedAt: r.JoinedAt, LeftAt: r.LeftAt,
	}
	switch {
	case !r.LeftAt.IsZero():
		return errors.Join(err, webhook.Emit(tx, webhook.ParticipantLeft, r.LeftAt, who))
	case !attendance.SeatIsOpen(tx, r.Seat):
		return errors.Join(err, webhook.Emit(tx, webhook.ParticipantJoined, r.JoinedAt, who))
	}
	return err // Only their role has changed.
}

// announceTranscript queues the event for the transcript of a run that has ended, if it has one.
func announceTranscript(tx *store.Tx, run attendance.Run, at time.Time) error {
	return transcripts.Announce(tx, &recording.Recording{MeetingID: run.MeetingID, Number: run.Number, RoomOpenedAt: run.StartedAt, Topic: run.Topic}, at)
}

// finishTranscript is called once the last words of a meeting have been saved. It writes only if a webhook may be due.
func (r *Rooms) finishTranscript(running *runningRoom) {
	wanted, err := store.Read(r.DB, func(tx *store.Tx) (bool, error) { return webhook.Wanted(tx, webhook.TranscriptReady) })
	if wanted {
		run, now := running.state.Run(), time.Now()
		err = r.DB.UpdateOrDefer(func(tx *store.Tx) error { return announceTranscript(tx, run, now) })
	}
	if err != nil {
		running.log.Error("the webhook for a transcript could not be queued", "error", err)
	}
}
