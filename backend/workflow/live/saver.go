package live

import (
	"cmp"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"slices"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/webhook"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow/live/room"
	"meetclub/backend/workflow/transcripts"
)

const (
	// staleAfter is the longest downtime after which saved rooms are still reopened.
	staleAfter = 10 * time.Minute
	// retryInterval is the wait after a failed write, as on a full disk.
	retryInterval = time.Second
)

// A savedRoom lets a room survive a restart. It is deleted when the room ends, and the chat with it.
type savedRoom struct {
	ID      store.ID        `json:"id"`
	At      time.Time       `json:"at"`
	Version int             `json:"version,omitempty"` // See [room.StoredVersion].
	State   json.RawMessage `json:"state"`
	Media   mediaKey        `json:"media,omitempty"` // Earlier releases did not save it.
}

var savedRooms = store.Table[savedRoom]{Name: "rooms", ID: func(r *savedRoom) *store.ID { return &r.ID }, ErrNotFound: errors.New("no such saved room")}

// A pendingSave is a room's state together with the changes since the last save. They are
// written in one transaction, so a crash cannot leave an open record without its seat.
type pendingSave struct {
	at        time.Time
	encoded   []byte
	hostID    store.ID
	ended     *room.State // For a room that is over, it is set in place of encoded.
	abandoned bool        // The room was not reopened after a restart, so no speech is still being recognised.
	changes
}

// changes are what is stored beside a room's state. Unlike the state, none of them may be skipped.
type changes struct {
	records  []attendance.Record
	chat     room.StoreChat
	logged   []room.Logged
	measured []measurements
	conceal  concealment // It is set if the room has become confidential while it ran.
}

// A concealment holds the arguments of [ConcealTopic].
type concealment struct {
	meeting store.ID
	topic   string
}

func (c changes) then(next changes) changes {
	return changes{
		append(c.records, next.records...), c.chat.Then(next.chat), append(c.logged, next.logged...),
		append(c.measured, next.measured...), cmp.Or(next.conceal, c.conceal),
	}
}

// storeLogged adds what hosts have done to the audit log. The entries of one command are stored together.
func storeLogged(tx *store.Tx, all []room.Logged) error {
	for _, logged := range all {
		batch := audit.Batch{Actor: logged.Actor}
		for _, target := range logged.Targets {
			batch.Add(logged.Action, target, logged.Details...)
		}
		if err := batch.Store(tx); err != nil {
			return err
		}
	}
	return nil
}

// A saver writes one room's latest state to the database, on a goroutine of its own.
type saver struct {
	rooms  *Rooms
	log    *slog.Logger
	id     store.ID         // It is 0 until the first write.
	latest chan pendingSave // It has a capacity of one.

	mediaKey mediaKey
}

// offer queues a save. It replaces one that is still waiting, and keeps that one's changes. Only the room's goroutine
// calls it.
func (s *saver) offer(next pendingSave) {
	select {
	case waiting := <-s.latest:
		next.changes = waiting.then(next.changes)
	default:
	}
	s.latest <- next
}

// run returns once latest is closed and empty, and the last of it has been written or the server is stopping.
func (s *saver) run() {
	var last pendingSave
	var err error
	for next := range s.latest {
		if err != nil {
			next.changes = last.then(next.changes)
		}
		last = next
		if err = s.write(last); err != nil {
			s.log.Error("a room could not be saved", "error", err)
		}
	}
	// A running room retries with its next save. A room that has ended has no next save, so its last one is retried
	// here.
	for err != nil && s.rooms.ctx.Err() == nil {
		select {
		case <-s.rooms.ctx.Done():
		case <-time.After(retryInterval):
		}
		err = s.write(last)
	}
}

func (s *saver) write(next pendingSave) error {
	if next.ended != nil { // The files go first, which may make the space for the rest.
		for _, f := range next.ended.Files {
			_ = os.Remove(s.rooms.pathOf(f)) // If this fails, the next start of the server deletes the file.
		}
	}
	saved := &savedRoom{s.id, next.at, room.StoredVersion, next.encoded, s.mediaKey}
	err := s.rooms.DB.Update(func(tx *store.Tx) error {
		for _, record := range next.records {
			if err := announceRecord(tx, record, next.hostID); err != nil {
				return err
			}
			if user, err := account.Users.Get(tx, record.UserID); err == nil {
				record.Departments = account.MemberOf(tx, user).Departments
			}
			if err := attendance.Save(tx, record); err != nil {
				return err
			}
		}
		if err := errors.Join(storeLogged(tx, next.logged), storeMeasurements(tx, next.measured)); err != nil {
			return err
		}
		if c := next.conceal; c.meeting != 0 {
			if err := ConcealTopic(tx, c.meeting, c.topic); err != nil {
				return err
			}
		}
		if next.ended == nil {
			if err := savedRooms.Put(tx, saved); err != nil {
				return err
			}
			return storeChat(tx, saved.ID, next.chat)
		}
		if run := next.ended.Run(); run.Begun(tx) {
			if err := emitWebhook(tx, webhook.MeetingEnded, run, next.hostID, saved.At); err != nil {
				return err
			}
			if err := closeFolder(tx, next.ended, saved.At); err != nil {
				return err
			}
		}
		if next.abandoned {
			if err := transcripts.Announce(tx, madeIn(next.ended.Run()), saved.At); err != nil {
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

// archive stores the polls and questions of a room that has ended, and deletes its saved state.
func (s *saver) archive(tx *store.Tx, st *room.State) error {
	if err := errors.Join(poll.Results.Put(tx, st.PollResults()...), webinar.Questions.Put(tx, st.QuestionRecords()...)); err != nil || s.id == 0 {
		return err
	}
	return errors.Join(storeChat(tx, s.id, room.StoreChat{Replace: true}), savedRooms.Delete(tx, s.id))
}

// reopen starts the rooms that were running when the server stopped. Whoever does not return within the grace period
// is recorded as having left at the last save.
func (r *Rooms) reopen(now time.Time) error {
	saved, err := store.Read(r.DB, func(tx *store.Tx) ([]*savedRoom, error) {
		return savedRooms.GetAll(tx, slices.Collect(savedRooms.Select(tx, store.Filter{})))
	})
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var files []room.File
	resumed := map[string]bool{}
	for _, record := range saved {
		st, err := loadRoom(r.DB, record)
		if err != nil {
			r.Log.Error("a saved room could not be read", "error", err)
			st = &room.State{}
		}
		st.Resume(record.At, now, r.Grace)
		if err == nil && now.Sub(record.At) <= staleAfter && r.open[st.MeetingID] == nil {
			st.RecordingKey = r.keyToResume(st, now)
			files, resumed[st.RecordingKey] = append(files, st.Files...), true
			st.ResumeRecording()
			r.open[st.MeetingID] = r.start(st, record.ID, record.Media)
		} else {
			r.discardMedia(st, record.Media)
			r.endSaved(record.ID, finalSave(st, record.At))
		}
	}
	return errors.Join(r.deleteOrphanFiles(files), r.finishRecordings(func(key string) bool { return !resumed[key] }))
}

// endSaved writes the end of a room that is not reopened: now, or else as soon as it can be written.
func (r *Rooms) endSaved(id store.ID, end pendingSave) {
	s := &saver{rooms: r, log: r.Log, id: id, latest: make(chan pendingSave, 1)}
	if s.write(end) != nil {
		s.offer(end)
		close(s.latest)
		r.goroutines.Go(s.run)
	}
}

// finalSave ends a room that has no goroutine, and returns what must be written for it.
func finalSave(st *room.State, at time.Time) pendingSave {
	end := pendingSave{at: at, ended: st, hostID: st.HostID, abandoned: true}
	for _, e := range st.Apply(room.ForcedEnd{}, at) {
		if record, ok := e.(attendance.Record); ok {
			end.records = append(end.records, record)
		} else if logged, ok := e.(room.Logged); ok && logged.Action == audit.SetStream {
			end.logged = append(end.logged, logged)
		}
	}
	return end
}
