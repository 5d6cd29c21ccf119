package live

import (
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"meetclub/backend/media"
	"meetclub/backend/workflow/live/room"
)

// A mediaKey is drawn for each run of a meeting, and saved with it. The names of its rooms in the media engine follow
// from the key, so the next server finds them in a [media.Durable] engine.
type mediaKey string

func (k mediaKey) room(in room.Breakout) media.RoomID {
	return media.RoomID(fmt.Sprintf("%s-%d", k, in))
}

// fenceMedia keeps a leader that has been deposed, and does not know it yet, from changing anything at the engine.
func (r *Rooms) fenceMedia() {
	if engine, durable := r.Engine.(media.Durable); durable {
		engine.Fence(r.InCharge)
	}
}

// takeOverMedia adopts the media rooms of a room that is being reopened, or else draws a new key. It must be called
// before the server accepts requests, or a client that resumes its signalling would be told that its ticket is invalid.
func (e *effectRunner) takeOverMedia(st *room.State, saved mediaKey) {
	engine, durable := e.rooms.Engine.(media.Durable)
	if !durable || saved == "" {
		e.mediaKey = mediaKey(rand.Text())
		return
	}
	e.mediaKey = saved
	st.KeepMedia(time.Now(), func(in room.Breakout, holders []media.Holder) (tickets map[room.SeatID]media.Ticket) {
		e.media[in], tickets = engine.Adopt(saved.room(in), holders)
		return tickets
	})
}

// leaveMedia closes the media rooms, unless the meeting can go on in them without this server.
func (e *effectRunner) leaveMedia() {
	engine, durable := e.rooms.Engine.(media.Durable)
	for in, mediaRoom := range e.media {
		if durable && !e.meetingOver {
			engine.Release(e.mediaKey.room(in))
		} else {
			closeMediaRoom(mediaRoom, e.log)
		}
	}
}

// discardMedia closes the media rooms of a saved room that is not reopened.
func (r *Rooms) discardMedia(st *room.State, saved mediaKey) {
	engine, durable := r.Engine.(media.Durable)
	if !durable || saved == "" {
		return
	}
	for _, in := range st.MediaRooms() {
		mediaRoom, _ := engine.Adopt(saved.room(in), nil)
		r.goroutines.Go(func() { closeMediaRoom(mediaRoom, r.Log) })
	}
}

// restrains reports whether an input was a command that took someone's seat or media away. The room is then saved
// without waiting for the next tick, because a crash before the save would undo the command.
func restrains(in room.Input, effects []room.Effect) bool {
	received, _ := in.(room.CommandReceived)
	switch received.Command.(type) {
	case room.Remove, room.SendBack, room.Stop:
		return slices.ContainsFunc(effects, is[room.EvictPeer]) || slices.ContainsFunc(effects, is[room.UpdateGrant])
	}
	return false
}
