package live

import (
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"time"

	"meetclub/backend/store"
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

// A saver writes one room's latest state, off the room's goroutine.
type saver struct {
	db     *store.DB
	log    *slog.Logger
	id     store.ID    // 0 until the first write
	latest chan []byte // holds one; nil means that the room has ended
}

// offer replaces whatever is still waiting. Only the room's goroutine calls it.
func (s *saver) offer(encoded []byte) {
	select {
	case <-s.latest:
	default:
	}
	s.latest <- encoded
}

// run returns once latest is closed and empty.
func (s *saver) run() {
	for encoded := range s.latest {
		record := &savedRoom{s.id, time.Now(), encoded}
		err := s.db.Update(func(tx *store.Tx) error {
			switch {
			case encoded != nil:
				return savedRooms.Put(tx, record)
			case s.id != 0:
				return savedRooms.Delete(tx, s.id)
			}
			return nil
		})
		if err != nil {
			s.log.Error("a room could not be saved", "error", err)
			continue
		}
		s.id = record.ID
	}
}

// reopen starts the rooms that were running when the server stopped. Each
// seat counts as just dropped, and so has its usual time to be taken again.
func (r *Rooms) reopen(now time.Time) error {
	saved, err := store.Read(r.DB, func(tx *store.Tx) ([]*savedRoom, error) {
		return savedRooms.GetAll(tx, slices.Collect(savedRooms.Select(tx, store.Filter{})))
	})
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var stale []store.ID
	for _, record := range saved {
		st := &state{grace: r.Grace}
		if now.Sub(record.At) > staleAfter || json.Unmarshal(record.State, st) != nil || r.open[st.MeetingID] != nil {
			stale = append(stale, record.ID)
			continue
		}
		for _, x := range st.Seats {
			x.drop(now)
		}
		r.open[st.MeetingID] = r.start(st, record.ID)
	}
	return r.DB.Update(func(tx *store.Tx) error { return savedRooms.Delete(tx, stale...) })
}
