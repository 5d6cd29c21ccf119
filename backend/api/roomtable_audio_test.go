package api_test

import (
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/stretchr/testify/assert"

	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media/capture"
	"meetclub/backend/media/sfu"
	"meetclub/backend/testkit/outside"
	"meetclub/backend/testkit/phonetest"
	"meetclub/backend/testkit/rtmptest"
	"meetclub/backend/testkit/speechtest"
	"meetclub/backend/workflow/live/room"
)

// These are the rows of the room table that have audio or a telephone in them.

// callIn seats a caller in one of the rooms. The restart must hang up on them.
func (sc *scene) callIn(to room.Breakout) (*phonetest.Phone, room.SeatID) {
	x := sc.x
	x.t = sc.t
	p := x.phone().Call(sc.number)
	x.told(p, "joined")
	sc.host.catchUp()
	seat := latestOf[room.SeatChanged](sc.host).Seat.ID
	if to != room.MainRoom {
		sc.host.does(room.Assign{Seat: seat, Breakout: to})
		x.told(p, "breakout")
	}
	sc.again = append(sc.again, func() {
		p.Await("BYE")
		delete(sc.witnesses, "caller")
	})
	return p, seat
}

// callerHears makes a witness of a caller, who notices by hearing a tone.
func (sc *scene) callerHears(hertz int, in room.Breakout) {
	p, _ := sc.callIn(in)
	var heard atomic.Bool
	sc.witnesses["caller"] = func() bool {
		heard.Store(heard.Load() || p.Noticed(hertz, 3))
		return heard.Load()
	}
}

// listenTo makes a witness of each actor but the speaker, who notices by getting the speaker's audio.
func (sc *scene) listenTo(speaker room.SeatID) {
	for _, p := range sc.cast() {
		if p.seat.Self != speaker {
			client := p.dialMedia()
			sc.witnesses[p.name] = func() bool { return len(client.Subscription(speaker, sfu.Microphone).Packets()) > 25 }
		}
	}
}

// annPlays turns Ann's microphone on, for which a viewer needs the host's leave.
func (sc *scene) annPlays(clip mediaclient.Clip) {
	if sc.setting == "webinar" && !sc.restarted {
		sc.host.does(room.AllowTalk{Seat: sc.ann.seat.Self, Allowed: true})
	}
	sc.ann.does(room.SetDevices{Microphone: true})
	play(sc.t, sc.ann.dialMedia(), sfu.Microphone, clip)
}

func hostRecordsLocally(sc *scene) {
	sc.callerHears(toneOfPrompt("recorded"), sc.annsRoom)
	sc.host.does(room.RecordLocally{On: true})
	sc.seenInSeat(sc.host.seat.Self, func(s room.Seat) bool { return s.Recording })
}

func hostRecordsInTheCloud(sc *scene) {
	sc.callerHears(toneOfPrompt("recorded"), sc.annsRoom)
	sc.host.does(room.Record{Cloud: room.CloudOn})
	sc.seenInRoom(func(r room.Room) bool { return r.Recording.Cloud == room.CloudOn })
}

func callerSpeaks(sc *scene) {
	p, seat := sc.callIn(sc.annsRoom)
	if sc.setting == "webinar" {
		sc.host.does(room.AllowTalk{Seat: seat, Allowed: true})
		p.Press("*6")
	}
	sc.listenTo(seat)
	p.Hum(annTone)
	sc.afterAct = append(sc.afterAct, func() { p.Play(nil) })
	sc.again = append(sc.again, func() { // All that is left to notice is a seat that the call has left behind.
		for _, p := range sc.cast() {
			sc.witnesses[p.name] = func() bool {
				seated := slices.ContainsFunc(p.seat.Seats, isCaller)
				return seated && !slices.Contains(toldOf[room.SeatLeft](p), room.SeatLeft{ID: seat})
			}
		}
	})
}

func annSpeaks(sc *scene) {
	sc.callerHears(annTone, room.MainRoom)
	sc.host.does(room.Record{Cloud: room.CloudOn})
	tracks := func() (anns int) {
		folders, _ := filepath.Glob(filepath.Join(sc.x.Config.Data, "recordings", "*-"+sc.number+"-*", "tape"))
		for _, folder := range folders {
			segments, err := capture.Read(folder)
			assert.NoError(sc.t, err)
			for _, segment := range segments {
				anns += len(slices.DeleteFunc(segment.Events, func(e capture.Event) bool { return e.Track == nil || e.Track.Peer != sc.ann.seat.Self }))
			}
		}
		return anns
	}
	sc.nowAndAgain(func() {
		before := tracks()
		sc.witnesses["recording"] = func() bool { return tracks() > before }
		sc.listenTo(sc.ann.seat.Self)
		sc.annPlays(sc.humming)
	})
}

func annIsCaptioned(sc *scene) {
	sc.host.does(room.SaveTranscript{On: true})
	sc.nowAndAgain(func() {
		pitch := map[bool]speechtest.Pitch{false: speechtest.Budget, true: speechtest.Deadline}[sc.restarted]
		sentence := speechtest.Sentences[pitch]
		for _, p := range sc.cast() {
			p.does(room.ReadCaptions{On: true})
		}
		sc.annPlays(sc.sentences[pitch])
		seenAs(sc, func(c room.Caption) bool { return c.Seat == sc.ann.seat.Self && c.Text == sentence })
		sc.witnesses["transcript"] = func() bool { // A line is saved before anyone sees it, and each reading is audited.
			return sc.witnesses["ann"]() && slices.Contains(column(sc.host.client, sc.path+"/transcript", "text"), any(sentence))
		}
	})
}

// hostStreams waits until the receiver has accepted the stream, and not for its frames: their encoder runs at a lower
// priority than everything else on the machine.
func hostStreams(sc *scene) {
	outside.UsesProgram(sc.t)
	sc.callerHears(toneOfPrompt("streamed"), sc.annsRoom)
	sc.host.does(room.StartStream{Address: sc.receiver.Address, Key: rtmptest.Key})
	sc.seenInRoom(func(r room.Room) bool { return r.Streaming.On })
	sc.again = append(sc.again, func() {
		assert.Equal(sc.t, room.ServerRestarted, sc.host.seat.Room.Streaming.Trouble)
	})
}
