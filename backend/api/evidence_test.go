package api_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/document"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/transcript"
	"meetclub/backend/model/webinar"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/syslogtest"
	"meetclub/backend/workflow/live/room"
)

func TestTheAuditLogIsVerifiedAndForwarded(t *testing.T) {
	t.Parallel()
	s, receiver := apitest.Start(t), syslogtest.Start(t)
	checkpoint := s.Owner.Call("GET /audit/verify").Text("checkpoint")
	assert.True(t, strings.HasSuffix(checkpoint, ":"+rows(s.Owner, "/audit/page")[0]["hash"].(string)))
	s.Owner.Call("GET /audit/verify?checkpoint=12").Invalid("checkpoint")
	assert.Subset(t, s.Owner.Call("GET /audit/verify?checkpoint=1:"+strings.Repeat("0", 64)).OK(), fields{"intact": false, "badEntry": 1.0, "checkpoint": ""})

	certificate, key := syslogtest.Certificate(t)
	to := fields{"receiver": "127.0.0.1", "port": receiver.Settings.Port, "rootCertificate": receiver.Settings.RootCertificate, "clientCertificate": certificate, "clientKey": key}
	for field, bad := range (fields{"receiver": "127.0.0.1:6514", "port": 0, "rootCertificate": "x", "clientCertificate": "x"}) {
		s.Owner.Call("PUT /settings/syslog", with(to, fields{field: bad})).Invalid(field)
	}
	s.Owner.Call("POST /settings/syslog/test", fields{"settings": to}).OK()
	receiver.DieAfter(1)
	assert.Equal(t, 502, s.Owner.Call("POST /settings/syslog/test", fields{"settings": to}).Status)
	s.Owner.Call("PUT /settings/syslog", to).OK()
	assert.NotContains(t, string(s.Owner.Call("GET /settings").Body)+string(s.Owner.Call("GET /audit/page").Body), "PRIVATE KEY")
	warned := func() bool { return strings.Contains(s.Owner.Call("GET /dashboard").Text("warnings"), "syslog") }
	apitest.Until(t, "the dashboard warns", warned)
	receiver.DieAfter(0)
	s.Restart()
	apitest.Until(t, "it has caught up", func() bool { return !warned() })
	assert.Contains(t, strings.Join(receiver.Messages(), ""), checkpoint[strings.Index(checkpoint, ":")+1:])
	assert.Subset(t, s.Owner.Call("GET /audit/verify?checkpoint="+checkpoint).OK(), fields{"intact": true, "checkpointFound": true})
}

// whileStopped runs change on the database of a server, which it then starts again.
func whileStopped(t *testing.T, s *apitest.Server, change func(*store.Tx) error) {
	require.NoError(t, s.Close())
	db, err := store.Open(s.Config.Data, server.Migrations)
	require.NoError(t, err)
	require.NoError(t, errors.Join(db.Update(change), db.Close()))
	s.Restart()
}

// storePastWebinar stores all that a webinar leaves behind. Users 2 and 3, Annika and Bob, were in it, and so was a guest
// who called herself Annika if there is a namesake.
func storePastWebinar(tx *store.Tx, id store.ID, number string, namesake bool) error {
	at := time.Now().Add(-time.Hour)
	run := attendance.Run{MeetingID: id, Number: number, Topic: "Annika’s meeting", StartedAt: at}
	attend := func(who attendance.Who, seat, name string) error {
		return attendance.Save(tx, attendance.Record{Run: run, Who: who, Seat: number + seat, DisplayName: name, JoinedAt: at, LeftAt: at.Add(time.Minute)})
	}
	err := errors.Join(attend(attendance.Who{UserID: 2, Email: "annika@example.com", Address: "192.0.2.7"}, "a", "Annika"), attend(attendance.Who{UserID: 3}, "b", "Bob"))
	if namesake {
		err = errors.Join(err, attend(attendance.Who{Identity: attendance.Declared}, "c", "Annika"))
	}
	record := &recording.Recording{Kind: recording.KindTranscript, Key: number, Status: recording.Ready, MeetingID: id, Number: number, RoomOpenedAt: at, StartedAt: at, OwnerID: 3, Topic: run.Topic}
	err = errors.Join(err, recording.Recordings.Put(tx, record))
	minutes := transcript.Minutes{Transcript: record.ID, Items: []transcript.MinutesItem{{Owner: "Annika"}}}
	return errors.Join(err, minutes.Save(tx),
		transcript.Append(tx, record.ID,
			transcript.Line{At: at, Name: "Annika renamed", Seat: number + "a", Text: "spoken " + number},
			transcript.Line{At: at, Name: "Annika", Text: "older " + number}, transcript.Line{At: at, Name: "Bob", Seat: number + "b", Text: "Bob spoke"}),
		document.Close(tx, document.About{MeetingID: id, HostID: 3, Topic: run.Topic, At: at}, at, []store.ID{2, 3},
			[]document.KeptLine{{At: at, Name: "Annika", Text: "typed " + number}, {At: at, Name: "Bob", Text: "Bob typed"}}),
		poll.Results.Put(tx, &poll.Result{MeetingID: id, At: at, Definition: poll.Definition{Options: []string{"tea", "Bob’s coffee"}},
			Ballots: []poll.Ballot{{Name: "Annika", Seat: number + "a", Choices: []int{0}}, {Name: "Bob", Seat: number + "b", Choices: []int{1}}}}),
		webinar.Questions.Put(tx, &webinar.QuestionRecord{MeetingID: id, Question: webinar.Question{At: at, Asker: "Annika", Text: "asked " + number, Answers: []webinar.Answer{{By: "Bob", Text: "Bob answered"}}}}),
		webinar.Issue(tx, &webinar.Pass{MeetingID: id, Name: "Annika", Email: "annika@example.com", Status: webinar.Approved}),
	)
}

// leftOf returns all that is stored about a meeting, as JSON.
func leftOf(t *testing.T, tx *store.Tx, id store.ID) string {
	var all []any
	keep := func(value any, err error) {
		require.NoError(t, err)
		all = append(all, value)
	}
	records, _ := recording.OfMeeting(tx, id)
	folders, _ := document.FoldersOfMeeting(tx, id)
	keep([]any{records, folders}, nil)
	keep(attendance.OfMeeting(tx, id))
	keep(transcript.Read(tx, records[0].ID))
	keep(transcript.MinutesOf(tx, records[0].ID))
	keep(document.ChatOf(tx, folders[0].ID))
	keep(poll.ResultsOf(tx, id))
	keep(webinar.QuestionsOf(tx, id))
	keep(webinar.Passes.GetAll(tx, webinar.All(tx, id, "")))
	text, err := json.Marshal(all)
	require.NoError(t, err)
	return string(text)
}

func unzipped(t *testing.T, reply apitest.Reply) (files map[string]string) {
	archive, err := zip.NewReader(bytes.NewReader(reply.Body), int64(len(reply.Body)))
	require.NoError(t, err, string(reply.Body))
	files = map[string]string{}
	for _, file := range archive.File {
		opened, err := file.Open()
		require.NoError(t, err)
		content, err := io.ReadAll(opened)
		require.NoError(t, err)
		require.True(t, json.Valid(content), file.Name)
		files[file.Name] = string(content)
	}
	return files
}

func TestAPersonsDataIsExportedHeldAndErased(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	annikaID, annika := addAndSignIn(s, "annika", fields{"displayName": "Annika"})
	bobID, bob := addAndSignIn(s, "bob", fields{"displayName": "Bob"})
	_, admin := addAndSignIn(s, "admin", fields{"role": "1"})
	var ids [2]store.ID
	var numbers [2]string
	for i := range ids {
		var made struct {
			ID     store.ID
			Number string
		}
		bob.Call("POST /meetings", fields{"topic": "Plans", "start": "2037-01-01T09:00:00"}).Into(&made)
		ids[i], numbers[i] = made.ID, made.Number
	}
	own := annika.Call("POST /meetings", fields{"topic": "Her own", "start": "2037-01-01T09:00:00", "passcode": "Zq7secret"}).Text("number")
	var heldBefore string
	whileStopped(t, s, func(tx *store.Tx) error {
		err := errors.Join(storePastWebinar(tx, ids[0], numbers[0], false), storePastWebinar(tx, ids[1], numbers[1], true))
		heldBefore = leftOf(t, tx, ids[1])
		return err
	})

	assert.Equal(t, "meeting_not_found", admin.Call("POST /holds", fields{"number": "823 4567 8901", "reason": "Typo"}).Reason)
	admin.Call("POST /holds", fields{"number": numbers[1], "reason": " "}).Invalid("reason")
	admin.Call("POST /holds", fields{"number": numbers[1], "userId": 2, "reason": "Both"}).Invalid("number")
	admin.Call("POST /holds", fields{"number": numbers[1], "reason": "Case 12"}).OK()
	onAnnika := admin.Call("POST /holds", fields{"userId": 2, "reason": "Inquiry"}).Text("id")
	assert.Equal(t, []any{"Annika (annika@example.com)", "Plans"}, column(admin, "/holds/page", "name"))

	files := unzipped(t, annika.Call("GET /profile/data"))
	for file, want := range map[string]string{
		"profile": "annika@example.com", "meetings": "Her own", "attendance": "192.0.2.7", "transcripts": "spoken " + numbers[1], "chat": "typed " + numbers[0],
		"votes": "tea", "questions": "asked " + numbers[0], "registrations": "Plans", "audit": "Added a user", "devices": "127.0.0.1", "recordings": "[]",
	} {
		assert.Contains(t, files[file+".json"], want, file)
	}
	for _, foreign := range []string{"Bob", "owner@", "admin@", "Inquiry", "Zq7secret", "$argon", "$2a$", "older " + numbers[1], "typed " + numbers[1]} {
		assert.NotContains(t, fmt.Sprint(files), foreign)
	}
	assert.Equal(t, files["chat.json"], unzipped(t, admin.Call("GET /users/"+annikaID+"/data"))["chat.json"])
	annika.Call("POST /meetings", fields{"topic": "Merger", "agenda": "Merger", "start": "2037-01-01T09:00:00", "options": fields{"confidential": true}}).OK()
	assert.Contains(t, unzipped(t, annika.Call("GET /profile/data"))["meetings.json"], "Merger")
	assert.NotContains(t, fmt.Sprint(unzipped(t, admin.Call("GET /users/"+annikaID+"/data"))), "Merger", "a confidential topic")
	program := &apitest.Client{T: t, URL: s.URL, Token: admin.Call("POST /profile/tokens", fields{"name": "HR", "days": 1, "password": password}).Text("token")}
	program.Call("GET /users/"+annikaID+"/data").Refused(401, "A0301")
	assert.Equal(t, "outranked", admin.Call("GET /users/1/data").Reason)

	erase := func() apitest.Reply {
		return admin.Multipart("POST /users/delete", fields{"ids": annikaID, "erase": true})
	}
	assert.Equal(t, "legal_hold", erase().Reason)
	admin.Call("DELETE /holds/"+onAnnika).Refused(401, "A0301")
	s.Owner.Call("DELETE /holds/" + onAnnika).OK()

	bob.Call("DELETE /recordings/2?shelf=mine").OK()
	for _, call := range []string{"DELETE /recordings/2?shelf=bin", "DELETE /materials/2", "DELETE /meetings/" + ids[1].String()} {
		assert.Equal(t, "legal_hold", bob.Call(call).Reason, call)
	}
	bob.Call("POST /recordings/2/restore").OK()
	assert.Equal(t, "legal_hold", bob.Call("DELETE /transcripts/lines/4").Reason)
	assert.Equal(t, "legal_hold", admin.Multipart("POST /users/delete", fields{"ids": bobID}).Reason, "his meetings need a successor")

	person, _ := annika.Join(room.Join{Number: own})
	apitest.Until(t, "she is recorded", func() bool { return len(rows(admin, "/joinedUsers/page?keywords="+own)) == 1 })
	assert.Equal(t, "erase_in_meeting", erase().Reason)
	admin.Call("DELETE /dashboard/rooms/" + own).OK()
	<-person.Done()
	var erased apitest.Reply
	apitest.Until(t, "the room has ended", func() bool { erased = erase(); return erased.Status == 200 })
	assert.Equal(t, fields{"held": 6.0}, erased.OK())
	assert.Len(t, rows(admin, "/joinedUsers/page?keywords=annika@example.com"), 1, "only the held record is found")
	assert.Subset(t, column(admin, "/audit/page?pageSize=50&keywords=annika", "action"), []any{"export.person", "change.personErased", "change.holdPlaced", "change.holdLifted"})

	whileStopped(t, s, func(tx *store.Tx) error {
		left := leftOf(t, tx, ids[0])
		assert.NotRegexp(t, `(?i)annika|192\.0\.2\.7`, left)
		assert.Equal(t, strings.Count(heldBefore, "Bob"), strings.Count(left, "Bob"))
		assert.Equal(t, strings.Count(heldBefore, "Annika"), strings.Count(leftOf(t, tx, ids[1]), "Annika"))
		return nil
	})
}
