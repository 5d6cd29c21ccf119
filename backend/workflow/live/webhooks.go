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

// madeIn stands for any recording of a run, which is enough to find the run's transcript.
func madeIn(run attendance.Run) *recording.Recording {
	return &recording.Recording{MeetingID: run.MeetingID, Number: run.Number, RoomOpenedAt: run.StartedAt, Topic: run.Topic}
}

// finishTranscript is called once the last words of a meeting have been saved. It writes only if there is a transcript.
func (r *Rooms) finishTranscript(running *runningRoom) {
	of, now := madeIn(running.state.Run()), time.Now()
	transcript, err := store.Read(r.DB, of.Transcript)
	if err == nil && transcript.ID != 0 {
		err = r.DB.UpdateOrDefer(func(tx *store.Tx) error { return transcripts.Announce(tx, of, now) })
	}
	if err != nil {
		running.log.Error("a transcript could not be announced", "error", err)
	}
}
