package live

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/media"
	"meetclub/backend/workflow/live/room"
)

// notingEngine is a durable engine that only notes what becomes of each room.
type notingEngine struct {
	media.Engine
	fates sync.Map
}

type notedRoom struct {
	media.Room
	closed func()
}

func (*notingEngine) Fence(func() error)        {}
func (e *notingEngine) Release(id media.RoomID) { e.fates.Store(id, "released") }

func (e *notingEngine) Adopt(id media.RoomID, _ []media.Holder) (media.Room, map[media.PeerID]media.Ticket) {
	return notedRoom{closed: func() { e.fates.Store(id, "closed") }}, nil
}

func (r notedRoom) Close(context.Context) error {
	r.closed()
	return nil
}

func TestOnlyTheMediaOfARoomThatGoesOnOutlivesTheServer(t *testing.T) {
	t.Parallel()
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.Update(func(tx *store.Tx) error {
		st := room.New(room.Plan{MeetingID: 1, Capacity: 5, Room: room.Room{Breakouts: room.Breakouts{Names: []string{"A"}}}}, time.Minute)
		st.Apply(room.Arrival{Conn: 1, NewID: "ann"}, time.Now())
		encoded, err := st.Encode()
		require.NoError(t, err)
		return savedRooms.Put(tx,
			&savedRoom{At: time.Now().Add(-2 * staleAfter), Version: room.StoredVersion, State: encoded, Media: "stale"},
			&savedRoom{At: time.Now(), Version: room.StoredVersion + 1, State: encoded, Media: "unreadable"},
			&savedRoom{At: time.Now(), Version: room.StoredVersion, State: encoded, Media: "running"})
	}))
	serve := func(meanwhile func(*Rooms)) map[any]any {
		engine, fates := &notingEngine{}, map[any]any{}
		rooms, err := New(Config{DB: db, Engine: engine, Files: t.TempDir(), Recorded: func() {}, Log: slog.New(slog.DiscardHandler)})
		require.NoError(t, err)
		meanwhile(rooms)
		rooms.Close()
		for id, fate := range engine.fates.Range {
			fates[string(id.(media.RoomID))] = fate
		}
		return fates
	}

	assert.Equal(t, map[any]any{"stale-0": "closed", "stale-1": "closed", "unreadable-0": "closed", "running-0": "released", "running-1": "released"}, serve(func(*Rooms) {}))
	assert.Equal(t, map[any]any{"running-0": "closed", "running-1": "closed"}, serve(func(rooms *Rooms) { rooms.End(1) }))
}
