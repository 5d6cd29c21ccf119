package api_test

import (
	"bytes"
	"slices"

	"meetclub/backend/base/socket"
	"meetclub/backend/media/annotation"
	"meetclub/backend/model/document"
	"meetclub/backend/model/poll"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/workflow/documents"
	"meetclub/backend/workflow/live/room"
)

// These are the rows of the room table that need no audio.

func (sc *scene) writes(by *actor, command room.Command) {
	by.does(command)
	seenAs(sc, func(line room.ChatLine) bool { return line.Text == "hello" })
}

func annWrites(sc *scene)       { sc.writes(sc.ann, room.Say{Text: "hello"}) }
func hostWritesToBob(sc *scene) { sc.writes(sc.host, room.Say{To: sc.bob.seat.Self, Text: "hello"}) }
func hostBroadcasts(sc *scene)  { sc.writes(sc.host, room.Broadcast{Text: "hello"}) }

func sendsFile(name string) func(*scene) {
	return func(sc *scene) {
		files, content := "/rooms/"+sc.number+"/files", []byte("the plan")
		sc.refused = sc.guest.With("X-Seat-Key", sc.called(name).seat.Key).Raw("POST "+files+"?name=plan.txt", "application/octet-stream", content).Reason
		sc.lookUp(func(p *actor) bool {
			id := latestOf[room.ChatLine](p).File.ID
			return id != "" && bytes.Equal(content, sc.download("/rest/v1"+files+"/"+id))
		})
	}
}

func annReacts(sc *scene) {
	sc.ann.does(room.React{Emoji: "🎉"})
	seenAs(sc, func(m room.Reacted) bool { return m.Emoji == "🎉" })
}

func annRaisesHerHand(sc *scene) {
	sc.ann.does(room.Hand{Raised: true})
	sc.seenInSeat(sc.ann.seat.Self, func(s room.Seat) bool { return s.Hand > 0 })
}

func annVotes(sc *scene) {
	sc.host.does(room.DraftPoll{Definition: poll.Definition{Question: "When?", Options: []string{"Now", "Later"}}})
	id := latestOf[room.Poll](sc.host).ID
	sc.host.does(room.RunPoll{ID: id, Phase: poll.Open})
	sc.ann.does(room.Vote{ID: id, Choices: []int{1}})
	sc.host.does(room.RunPoll{ID: id, Phase: poll.Shared})
	seenAs(sc, func(p room.Poll) bool { return slices.Equal(p.Counts, []int{0, 1}) })
}

func annAsks(sc *scene) {
	sc.ann.does(room.PutQuestion{Text: "When?"})
	seenAs(sc, func(q room.Question) bool { return q.Text == "When?" })
}

// answerOn waits for a message of a document socket, and returns "", or else the reason of a refusal.
func answerOn[M socket.Message](sc *scene, e *apitest.Editor) (reason string) {
	apitest.Until(sc.t, "the document answers", func() bool {
		return slices.ContainsFunc(e.Received(), func(m socket.Message) bool {
			_, wanted := m.(M)
			refused, _ := m.(documents.EditRefused)
			reason = refused.Reason
			return wanted || reason != ""
		})
	})
	return reason
}

// edits puts an entry into a document, and an image too if that is a board. Everyone then looks for them.
func (sc *scene) edits(by *actor, name document.Name, version int64, data any) {
	const imagePath = " /documents/images/logo"
	withTicket := func(e *apitest.Editor) *apitest.Client {
		return sc.guest.With("X-Document-Ticket", apitest.Next[documents.DocumentReady](e.Person).Ticket)
	}
	editor := by.client.DialDocument(inRoom(by.seat, name))
	images := withTicket(editor)
	editor.Put("a", version, data)
	if sc.refused = answerOn[documents.Saved](sc, editor); sc.refused != "" {
		return
	}
	if name.Kind == document.Board {
		images.Raw("POST"+imagePath, "image/png", smallPNG(sc.t)).OK()
	}
	sc.lookUp(func(p *actor) bool {
		reader := p.client.DialDocument(inRoom(p.seat, name))
		if answerOn[documents.DocumentReady](sc, reader) != "" || len(reader.Content()) != 1 {
			return false
		}
		return name.Kind != document.Board || bytes.Equal(smallPNG(sc.t), withTicket(reader).Call("GET"+imagePath).Body)
	})
}

func editsNotes(name string) func(*scene) {
	return func(sc *scene) { sc.edits(sc.called(name), theNotes, 0, "AAE=") }
}

func drawsOnBoard(name string) func(*scene) {
	return func(sc *scene) {
		sc.host.does(room.Share{On: true, Board: true})
		sc.edits(sc.called(name), document.Name{Kind: document.Board, Breakout: int(sc.annsRoom)}, 1, fields{})
	}
}

func annotates(name string) func(*scene) {
	return func(sc *scene) {
		sc.nowAndAgain(func() { sc.host.does(room.Share{On: true, Resume: sc.restarted}) })
		if by := sc.called(name); by.does(room.Annotate{}) {
			marks := document.Name{Kind: document.Marks, Breakout: int(sc.annsRoom), Layer: latestOf[room.SeatChanged](by).Seat.Layer}
			sc.edits(by, marks, 1, annotation.Mark{Color: "#ff0000", Opacity: 1, Size: .1, Points: [][2]float64{{.1, .2}, {.1, .8}}})
		}
	}
}

func (sc *scene) caiKnocks() room.SeatID {
	sc.host.does(room.Control{WaitingRoom: new(true)})
	return sc.enter(sc.guest, "cai").seat.Self
}

func caiWaits(sc *scene) {
	sc.seenInSeat(sc.caiKnocks(), func(s room.Seat) bool { return s.Place == room.WaitingRoom })
}

func hostAdmitsCai(sc *scene) {
	cai := sc.caiKnocks()
	sc.host.does(room.Admit{Seat: cai})
	sc.seenInSeat(cai, func(s room.Seat) bool { return s.Place == room.Inside })
}

// turnsCaiAway makes a witness of the door, at which Cai tries to get in.
func (sc *scene) turnsCaiAway(reason string) {
	sc.nowAndAgain(func() {
		cai := &actor{Person: sc.guest.Dial(sc.joinAs("cai"))}
		sc.witnesses["door"] = func() bool { return latestOf[room.Refused](cai).Reason == reason }
	})
}

func hostRemovesCai(sc *scene) {
	sc.host.does(room.Remove{Seat: sc.enter(sc.guest, "cai").seat.Self})
	sc.seenInRoom(func(r room.Room) bool { return len(r.RemovedPeople) > 0 })
	sc.turnsCaiAway("removed")
}

func hostLocks(sc *scene) {
	sc.host.does(room.Control{Locked: new(true)})
	sc.seenInRoom(func(r room.Room) bool { return r.Controls.Locked })
	sc.turnsCaiAway("room_locked")
}

func annBecomesCoHost(sc *scene) {
	sc.host.does(room.SetRole{Seat: sc.ann.seat.Self, Role: room.CoHost})
	sc.seenInSeat(sc.ann.seat.Self, func(s room.Seat) bool { return s.Role == room.CoHost })
}

func annJoinsThePanel(sc *scene) {
	sc.host.does(room.Promote{Seat: sc.ann.seat.Self, Role: room.Panelist})
	sc.seenInSeat(sc.ann.seat.Self, func(s room.Seat) bool { return s.Role == room.Panelist })
}

func hostPlansBreakouts(sc *scene) {
	sc.host.does(room.PlanBreakouts{Names: []string{"Apart", "Aside"}})
	sc.seenInRoom(func(r room.Room) bool { return len(r.Breakouts.Names) == 2 })
}
