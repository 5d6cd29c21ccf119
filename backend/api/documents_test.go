package api_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
	"meetclub/backend/media/annotation"
	"meetclub/backend/media/sfu"
	"meetclub/backend/model/document"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/workflow/documents"
	"meetclub/backend/workflow/live/room"
)

var (
	theNotes = document.Name{Kind: document.Notes}
	theBoard = document.Name{Kind: document.Board}
)

func inRoom(seat room.Snapshot, name document.Name) documents.OpenDocument {
	return documents.OpenDocument{Name: name, Number: seat.Room.Number, SeatKey: seat.Key}
}

func inFolder(id string, name document.Name) documents.OpenDocument {
	var folder store.ID
	_ = json.Unmarshal([]byte(id), &folder)
	return documents.OpenDocument{Name: name, Folder: folder}
}

func refusalOf(e *apitest.Editor) string { return apitest.Next[documents.EditRefused](e.Person).Reason }

func awaitContent(t *testing.T, e *apitest.Editor, want map[string]string) {
	apitest.Until(t, fmt.Sprint("the document is ", want), func() bool { return maps.Equal(want, e.Content()) })
}

func smallPNG(t *testing.T) []byte {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 30, 20))))
	return file.Bytes()
}

func TestABoardReachesEveryoneAndSurvivesAKillAndABackup(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	join := room.Join{Number: s.Owner.Call("POST /meetings", fields{"topic": "Plan"}).Text("number"), Name: "Ann", Features: room.Features}
	host, hostSeat := s.Owner.Join(join)
	_, annSeat := s.Guest.Join(join)
	byHost, opened := s.Owner.OpenDocument(inRoom(hostSeat, theBoard))
	byAnn, annOpened := s.Guest.OpenDocument(inRoom(annSeat, theBoard))
	byHost.Put("a", 2, fields{"by": "host"})
	byHost.Put("b", 1, fields{})
	byAnn.Put("a", 1, fields{"by": "ann"})
	byAnn.Put("b", 2, nil)
	byAnn.Send(documents.Edit{Presence: []byte(`"a pointer"`)})
	want := map[string]string{"a": `{"by":"host"}`}
	byHost.AwaitSaved()
	byAnn.AwaitSaved()
	awaitContent(t, byAnn, want)
	apitest.Until(t, "the pointer has its name", func() bool {
		return slices.ContainsFunc(byHost.Received(), func(m socket.Message) bool {
			changes, _ := m.(documents.Changes)
			return len(changes.Presence) == 1 && changes.Presence[0].Name == "Ann" && changes.Presence[0].Member == annOpened.Member
		})
	})

	images := s.Guest.With("X-Document-Ticket", opened.Ticket)
	images.Raw("POST /documents/images/f1", "application/octet-stream", smallPNG(t)).OK()
	assert.Equal(t, "bad_picture", images.Raw("POST /documents/images/f2", "image/svg+xml", []byte("<svg/>")).Reason)
	assert.Equal(t, "board_image_too_large", images.Raw("POST /documents/images/f2", "image/png", make([]byte, 2<<20+1)).Reason)
	assert.Equal(t, 404, s.Guest.Call("GET /documents/images/f1").Status)

	after := s.AfterKill(func(*server.Config) {})
	again, opened := after.Guest.OpenDocument(inRoom(annSeat, theBoard))
	assert.Equal(t, want, again.Content())
	assert.NotContains(t, fmt.Sprintf("%s", again.Received()), "a pointer")
	assert.Equal(t, smallPNG(t), after.Guest.With("X-Document-Ticket", opened.Ticket).Call("GET /documents/images/f1").Body)

	host.Send(room.SendBack{Seat: annSeat.Self})
	<-byAnn.Done()
	assert.Equal(t, "forbidden", refusalOf(s.Guest.DialDocument(inRoom(annSeat, theBoard))), "nothing in the waiting room")
	assert.Equal(t, 404, s.Guest.With("X-Document-Ticket", annOpened.Ticket).Call("GET /documents/images/f1").Status)

	backup, data := filepath.Join(t.TempDir(), "backup"), t.TempDir()
	require.NoError(t, server.Backup(t.Context(), s.Config.Data, backup, false))
	require.NoError(t, server.Restore(t.Context(), data, backup))
	restored := apitest.Start(t, func(c *server.Config) { c.Data = data })
	kept, _ := restored.Owner.OpenDocument(inFolder("1", theBoard))
	assert.Equal(t, want, kept.Content())
}

func TestAWebinarsViewersOnlyWatch(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	join := room.Join{Number: s.Owner.Call("POST /meetings", fields{"topic": "Launch", "kind": "webinar"}).Text("number"), Name: "Ann"}
	host, _ := s.Owner.Join(join)
	host.Send(room.Share{On: true, Board: true})
	apitest.Next[room.SeatChanged](host)
	_, seat := s.Guest.Join(join)
	viewer, opened := s.Guest.OpenDocument(inRoom(seat, theBoard))
	viewer.Put("a", 1, fields{})
	assert.Equal(t, "forbidden", refusalOf(viewer))
	assert.Equal(t, "forbidden", s.Guest.With("X-Document-Ticket", opened.Ticket).Raw("POST /documents/images/f", "image/png", smallPNG(t)).Reason)

	host.Send(room.Promote{Seat: seat.Self, Role: room.Panelist})
	assert.True(t, apitest.Next[documents.RightsChanged](viewer.Person).Rights.Write)
	viewer.Put("b", 1, fields{})
	awaitContent(t, viewer, map[string]string{"b": "{}"})
}

func TestNotesArePreparedByInviteesAndKeptForThoseWhoAttended(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	annID, ann := addAndSignIn(s, "ann", nil)
	bobID, bob := addAndSignIn(s, "bob", nil)
	_, cai := addAndSignIn(s, "cai", nil)
	_, stranger := addAndSignIn(s, "dan", nil)
	created := s.Owner.Call("POST /meetings", fields{
		"topic": "周会", "agenda": "1. 预算", "rrule": "FREQ=WEEKLY", "timezone": "UTC", "start": time.Now().UTC().Add(-time.Minute).Format("2006-01-02T15:04:05"),
		"invitees": fields{"users": ids(annID, bobID)}, "options": fields{"keepChat": true},
	})
	path := "/meetings/" + created.Text("id")
	dates := column(ann, path+"/occurrences", "id")
	prepare := func(c *apitest.Client, date int) apitest.Reply {
		return c.Call(fmt.Sprint("POST ", path, "/occurrences/", dates[date], "/materials"))
	}
	today := prepare(ann, 0).Text("id")
	assert.Equal(t, today, prepare(bob, 0).Text("id"))
	assert.Equal(t, 404, prepare(stranger, 0).Status)
	before, opened := ann.OpenDocument(inFolder(today, theNotes))
	assert.Equal(t, "1. 预算", opened.Agenda)
	before.Put("u1", 0, "AAE=")
	before.AwaitSaved()

	join := room.Join{Number: created.Text("number"), Features: room.Features}
	host, hostSeat := s.Owner.Join(join)
	<-before.Done()
	assert.Equal(t, "meeting_running", refusalOf(bob.DialDocument(inFolder(today, theNotes))))
	annInRoom, annSeat := ann.Join(join)
	_, caiSeat := cai.Join(join)
	during, _ := cai.OpenDocument(inRoom(caiSeat, theNotes))
	assert.Equal(t, map[string]string{"u1": `"AAE="`}, during.Content())

	annInRoom.Send(room.Say{Text: "大家好"})
	annInRoom.Send(room.Say{To: hostSeat.Self, Text: "in private"})
	host.Send(room.PlanBreakouts{Names: []string{"甲组"}})
	host.Send(room.Assign{Seat: annSeat.Self, Breakout: 1})
	apitest.Until(t, "both lines are there", func() bool {
		return strings.Contains(string(s.Guest.With("X-Seat-Key", hostSeat.Key).Call("GET /rooms/"+join.Number+"/chat").Body), "ann → owner\r\n\tin private")
	})
	host.Send(room.OpenBreakouts{})
	apitest.Next[room.Snapshot](annInRoom)
	breakoutBoard := document.Name{Kind: document.Board, Breakout: 1}
	sketch, _ := ann.OpenDocument(inRoom(annSeat, breakoutBoard))
	sketch.Put("a", 1, fields{})
	sketch.AwaitSaved()
	assert.Equal(t, "meeting_running", s.Owner.Call("DELETE /materials/"+today).Reason)
	host.Send(room.End{})
	apitest.Until(t, "the materials are handed over", func() bool { return len(rows(cai, "/materials/page")) == 1 })

	assert.Subset(t, ann.Call("GET /materials/"+today).OK(), fields{"topic": "周会", "held": true, "hasChat": true, "boards": []any{fields{"breakout": 1.0, "title": "甲组"}}})
	assert.Equal(t, []any{"大家好"}, column(cai, "/materials/"+today+"/chat", "text"))
	assert.Contains(t, string(cai.Call("GET /materials/"+today+"/chat/export").Body), "ann\r\n\t大家好")
	assert.Equal(t, "document_not_found", refusalOf(cai.DialDocument(inFolder(today, breakoutBoard))), "Cai was not in that breakout")
	after, opened := cai.OpenDocument(inFolder(today, theNotes))
	assert.Equal(t, []any{false, 1}, []any{opened.Rights.Write, len(after.Content())})
	for _, absent := range []*apitest.Client{bob, stranger} {
		assert.Equal(t, []int{404, 404}, []int{absent.Call("GET /materials/" + today).Status, absent.Call("GET /materials/" + today + "/chat").Status})
		assert.Equal(t, "document_not_found", refusalOf(absent.DialDocument(inFolder(today, theNotes))))
		assert.Empty(t, rows(absent, "/materials/page"))
	}

	nextWeek := prepare(ann, 1).Text("id")
	fresh, opened := ann.OpenDocument(inFolder(nextWeek, theNotes))
	assert.Equal(t, []any{today, 0}, []any{opened.EarlierNotes.String(), len(fresh.Content())})
	_, opened = bob.OpenDocument(inFolder(nextWeek, theNotes))
	assert.Zero(t, opened.EarlierNotes)

	s.Owner.Call("DELETE " + path).OK()
	<-fresh.Done()
	assert.Equal(t, []any{"周会"}, column(ann, "/materials/page?keywords=zhouhui", "topic"), "what was held outlives its meeting")
	ann.Call("DELETE /materials/"+today).Refused(401, "A0301")
	s.Owner.Call("DELETE /materials/" + today).OK()
	<-after.Done()
	assert.Empty(t, rows(ann, "/materials/page"))
}

func TestEachUseOfAPersonalRoomHasItsOwnBoard(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	join := room.Join{Number: s.Owner.Call("GET /meetings/personal").Text("number")}
	for run := range 2 {
		host, seat := s.Owner.Join(join)
		editor, _ := s.Owner.OpenDocument(inRoom(seat, theBoard))
		assert.Empty(t, editor.Content())
		editor.Put("a", 1, fields{})
		editor.AwaitSaved()
		host.Send(room.End{})
		apitest.Until(t, "the run is over", func() bool { return column(s.Owner, "/materials/page", "held")[0] == true })
		assert.Len(t, rows(s.Owner, "/materials/page"), run+1)
	}
}

func TestPollsThatWerePreparedAreWaitingInTheRoom(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	annID, ann := addAndSignIn(s, "ann", nil)
	question := fields{"question": " Exit? ", "options": []string{"Lift", "Stairs"}, "multiple": false, "anonymous": false, "correct": []int{1}}
	created := s.Owner.Call("POST /meetings", fields{"topic": "Drill", "invitees": fields{"users": ids(annID)}, "polls": []fields{{"title": "Safety", "questions": []fields{question, question}}}})
	path := "/meetings/" + created.Text("id")
	s.Owner.Call("PATCH "+path, fields{"polls": []fields{{"questions": []fields{with(question, fields{"correct": []int{2}})}}}}).Invalid("polls")
	assert.Len(t, s.Owner.Call("PATCH "+path, fields{"topic": "Fire drill"}).OK()["polls"], 1)
	assert.NotContains(t, ann.Call("GET "+path).OK(), "polls", "an invitee does not get the answers")

	_, seat := s.Owner.Join(room.Join{Number: created.Text("number")})
	require.Len(t, seat.Polls, 2)
	assert.Equal(t, []any{"Safety", "Exit?", []int{1}}, []any{seat.Polls[1].Title, seat.Polls[1].Question, seat.Polls[1].Correct})
	assert.NotContains(t, s.Owner.Call("PATCH "+path, fields{"polls": []fields{}}).OK(), "polls")
}

func TestAnImageIsShownInPlaceAndGoesWithItsLine(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	number := s.Owner.Call("POST /meetings", fields{"topic": "Chat"}).Text("number")
	host, seat := s.Owner.Join(room.Join{Number: number, Features: room.Features})
	upload := func(content []byte) room.ChatLine {
		s.Guest.With("X-Seat-Key", seat.Key).Raw("POST /rooms/"+number+"/files?name=a.png", "application/octet-stream", content).OK()
		return apitest.Next[room.ChatLine](host)
	}
	assert.Zero(t, upload([]byte("<svg/>")).Image)
	line := upload(smallPNG(t))
	assert.Equal(t, room.Image{Width: 30, Height: 20}, line.Image)
	host.Send(room.DeleteLine{ID: line.ID})
	apitest.Next[room.LineChanged](host)
	assert.Equal(t, 404, s.Guest.Call("GET /rooms/"+number+"/files/"+line.File.ID).Status)
}

func TestMarksAreInTheCloudRecordingAndRecalledLinesAreNot(t *testing.T) {
	s := apitest.Start(t)
	screen, tone := apitest.VideoClip(t, "color=white:400x600", 1), apitest.Tone(t, 400)
	host, seat := s.Owner.Join(room.Join{Number: s.Owner.Call("POST /meetings", fields{"topic": "Review"}).Text("number"), Microphone: true, Features: room.Features})
	media := host.Media()
	host.Send(room.Share{On: true})
	host.Send(room.Annotate{})
	layer := 0
	for layer == 0 {
		layer = apitest.Next[room.SeatChanged](host).Seat.Layer
	}
	voice := play(t, media, sfu.Microphone, tone)
	play(t, media, sfu.Screen, screen)
	marks, _ := s.Owner.OpenDocument(inRoom(seat, document.Name{Kind: document.Marks, Layer: layer}))
	dot := func(color string, x float64) annotation.Mark {
		return annotation.Mark{Color: color, Opacity: 1, Size: .1, Points: [][2]float64{{x, .2}, {x, .8}}}
	}
	marks.Put("1", 1, dot("#ff0000", .1)) // This is drawn before the recording starts.
	marks.AwaitSaved()

	host.Send(room.Record{Cloud: room.CloudOn})
	apitest.AwaitCapture(t, s.Config.Data, 2)
	host.Send(room.Say{Text: "stays"})
	host.Send(room.Say{Text: "oops"})
	apitest.Next[room.ChatLine](host)
	host.Send(room.DeleteLine{ID: apitest.Next[room.ChatLine](host).ID})
	apitest.PlayOn(t, voice, time.Second)
	marks.Put("1", 2, nil)
	marks.Put("2", 1, dot("#0000ff", .9))
	marks.AwaitSaved()
	apitest.PlayOn(t, voice, 500*time.Millisecond)
	host.Send(room.End{})

	awaitStatus(s.Owner, "ready")
	video := watch(t, s.Owner.Call("GET /recordings/1/file"))
	across := func(at time.Duration) (colours []string) {
		for _, x := range []float64{.1, .5, .9} { // The screen is 720 pixels wide, in the middle of the first 1600 of 1920.
			colours = append(colours, video.Colour(at, (440+720*x)/1920, .5))
		}
		return colours
	}
	assert.Equal(t, []string{"red", "white", "white"}, across(500*time.Millisecond))
	assert.Equal(t, []string{"white", "white", "blue"}, across(video.Length()-100*time.Millisecond))
	chat := string(s.Owner.Call("GET /recordings/1/file?part=chat").Body)
	assert.Equal(t, []bool{true, false}, []bool{strings.Contains(chat, "stays"), strings.Contains(chat, "oops")})
	assert.Empty(t, rows(s.Owner, "/materials/page"), "marks do not stay with the meeting")
}
