package live

import (
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"slices"
	"time"

	"meetclub/backend/attendance"
	"meetclub/backend/poll"
	"meetclub/backend/store"
	"meetclub/backend/webhook"
	"meetclub/backend/webinar"
)

// staleAfter is how long a server may be down before its rooms are not worth reopening.
const staleAfter = 10 * time.Minute

// A savedRoom lets a room outlive the process. It is deleted when the room ends, chat and all.
type savedRoom struct {
	ID    store.ID        `json:"id"`
	At    time.Time       `json:"at"`
	State json.RawMessage `json:"state"`
}

var savedRooms = store.Table[savedRoom]{Name: "rooms", ID: func(r *savedRoom) *store.ID { return &r.ID }, Missing: errors.New("no such saved room")}

// A saving is a room's state with the records that changed on the way to it.
// They share a transaction, so a crash cannot leave a record open that no seat has.
type saving struct {
	encoded []byte
	hostID  store.ID
	ended   *state // in place of encoded, for a room that is over
	records []attendance.Record
}

// A saver writes one room's latest state, off the room's goroutine.
type saver struct {
	rooms  *Rooms
	log    *slog.Logger
	id     store.ID    // 0 until the first write
	latest chan saving // holds one
}

// offer takes the place of whatever is still waiting. Only the room's goroutine calls it.
func (s *saver) offer(next saving) {
	select {
	case waiting := <-s.latest:
		next.records = append(waiting.records, next.records...)
	default:
	}
	s.latest <- next
}

// run returns once latest is closed and empty.
func (s *saver) run() {
	var unwritten []attendance.Record
	for next := range s.latest {
		unwritten = append(unwritten, next.records...)
		next.records = unwritten
		if err := s.write(next); err != nil {
			s.log.Error("a room could not be saved", "error", err)
		} else {
			unwritten = nil
		}
	}
}

func (s *saver) write(next saving) error {
	saved := &savedRoom{s.id, time.Now(), next.encoded}
	err := s.rooms.DB.Update(func(tx *store.Tx) error {
		for _, record := range next.records {
			if !record.Begun(tx) {
				if err := announce(tx, webhook.MeetingStarted, record.Run, next.hostID, record.JoinedAt); err != nil {
					return err
				}
			}
			if err := attendance.Note(tx, record); err != nil {
				return err
			}
		}
		if next.ended == nil {
			return savedRooms.Put(tx, saved)
		}
		if run := next.ended.run(); run.Begun(tx) {
			if err := announce(tx, webhook.MeetingEnded, run, next.hostID, saved.At); err != nil {
				return err
			}
		}
		return s.archive(tx, next.ended)
	})
	if err == nil {
		s.id = saved.ID
	}
	return err
}

// announce tells webhooks of a run. One in which nobody got past the waiting room is no meeting.
func announce(tx *store.Tx, event webhook.Event, run attendance.Run, host store.ID, at time.Time) error {
	return webhook.Emit(tx, event, at, webhook.Meeting{MeetingID: run.MeetingID, Number: run.Number, Topic: run.Topic, HostID: host, StartedAt: run.StartedAt})
}

// archive keeps what outlives a room, and deletes the rest.
func (s *saver) archive(tx *store.Tx, st *state) error {
	for _, f := range st.Files {
		_ = os.Remove(s.rooms.pathOf(f)) // or else the next start sweeps it up
	}
	if err := errors.Join(poll.Results.Put(tx, st.pollResults()...), webinar.Questions.Put(tx, st.keptQuestions()...)); err != nil || s.id == 0 {
		return err
	}
	return savedRooms.Delete(tx, s.id)
}

// reopen starts the rooms that were running when the server stopped. Each seat
// has its usual time to be taken again, and else counts as gone at the last save.
func (r *Rooms) reopen(now time.Time) error {
	saved, err := store.Read(r.DB, func(tx *store.Tx) ([]*savedRoom, error) {
		return savedRooms.GetAll(tx, slices.Collect(savedRooms.Select(tx, store.Filter{})))
	})
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var files []File
	tapes := map[string]bool{}
	for _, record := range saved {
		st := &state{grace: r.Grace}
		readable := json.Unmarshal(record.State, st) == nil
		for _, x := range st.Seats {
			if !x.Away {
				x.drop(record.At)
			}
			x.keptTo = now.Add(r.Grace)
		}
		if readable && now.Sub(record.At) <= staleAfter && r.open[st.MeetingID] == nil {
			files, tapes[st.Tape], st.deck.key = append(files, st.Files...), true, st.Tape
			r.open[st.MeetingID] = r.start(st, record.ID)
		} else {
			err = errors.Join(err, (&saver{rooms: r, id: record.ID}).write(ending(st, record.At)))
		}
	}
	return errors.Join(err, r.sweepFiles(files), r.finishTapes(func(key string) bool { return !tapes[key] }))
}

// ending closes a room that has no goroutine.
func ending(st *state, at time.Time) saving {
	end := saving{ended: st, hostID: st.HostID}
	for _, e := range st.apply(closure{}, at) {
		if record, ok := e.(attendance.Record); ok {
			end.records = append(end.records, record)
		}
	}
	return end
}
