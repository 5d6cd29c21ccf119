package captions

import (
	"fmt"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/transcript"
	"meetclub/backend/workflow/live/room"
	"meetclub/backend/workflow/transcripts"
)

func recordingOf(run attendance.Run) *recording.Recording {
	return &recording.Recording{MeetingID: run.MeetingID, Number: run.Number, RoomOpenedAt: run.StartedAt, Topic: run.Topic}
}

// save writes one line before anyone sees it, so a kill loses only the speech that has no text yet. Viewers are
// anonymous in a transcript, as they are in a recording's chat.
func (l *listener) save(c room.Caption, length time.Duration) {
	line := transcript.Line{At: c.At, Length: length, Name: c.Name, Seat: string(c.Seat), Text: c.Text, Gap: c.Gap}
	if c.Alias != 0 {
		line.Name = fmt.Sprint("#", c.Alias)
	}
	of := recordingOf(l.order.Run)
	of.OwnerID, of.StartedAt = l.order.Owner, c.At
	if err := l.db.UpdateOrDefer(func(tx *store.Tx) error { return transcripts.Append(tx, of, line) }); err != nil {
		l.log.Error("a transcript could not be saved", "error", err)
	}
}

// Saved returns what has been saved of a room's speech.
func Saved(db *store.DB, run attendance.Run) ([]room.Caption, error) {
	return store.Read(db, func(tx *store.Tx) (captions []room.Caption, err error) {
		record, err := recordingOf(run).Transcript(tx)
		if err != nil || record.InBin() {
			return nil, err
		}
		lines, err := transcript.Read(tx, record.ID)
		for _, line := range lines {
			captions = append(captions, room.Caption{ID: line.ID.String(), Speaker: room.Speaker{Name: line.Name}, At: line.At, Text: line.Text, Gap: line.Gap})
		}
		return captions, err
	})
}
