package api_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/connector/s3"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/s3test"
	"meetclub/backend/workflow/live/room"
)

func storingIn(bucket s3.Config) func(*server.Config) {
	return func(c *server.Config) { c.Storage = server.Storage{Config: bucket, Interval: 100 * time.Millisecond} }
}

func awaitWarning(c *apitest.Client, text string, shown bool) {
	apitest.Until(c.T, "the dashboard's warning changes: "+text, func() bool {
		return strings.Contains(string(c.Call("GET /dashboard").Body), text) == shown
	})
}

func awaitEmpty(t *testing.T, data, folder string) {
	apitest.Until(t, folder+" is empty on the disk", func() bool {
		left, _ := os.ReadDir(filepath.Join(data, folder))
		return len(left) == 0
	})
}

func postFile(c *apitest.Client, p *apitest.Person, number, seatKey, content string) (route string) {
	c.With("X-Seat-Key", seatKey).Raw("POST /rooms/"+number+"/files?name=a.txt", "text/plain", []byte(content)).OK()
	return "GET /rooms/" + number + "/files/" + apitest.Next[room.ChatLine](p).File.ID
}

func TestFilesWaitOutAnOutageOfTheStoreAndThenLiveInIt(t *testing.T) {
	t.Parallel()
	tone, remote := apitest.Tone(t, 400), s3test.Start(t)
	remote.Down.Store(true)
	s := apitest.Start(t, storingIn(remote.Config))
	holds := func(folder string, count int) {
		apitest.Until(t, "the store catches up with "+folder, func() bool { return len(remote.Names(folder)) == count })
	}
	awaitWarning(s.Owner, "is failing", true)
	assert.NotContains(t, string(s.Owner.Call("GET /dashboard").Body), remote.Config.SecretKey)

	number := s.Owner.Call("POST /meetings", fields{"topic": "Outage", "options": fields{"autoRecord": "cloud"}}).Text("number")
	host, seat := s.Owner.Join(room.Join{Number: number, Microphone: true})
	speakInRecording(t, host, tone, s.Config.Data, 500*time.Millisecond)
	file := postFile(s.Guest, host, number, seat.Key, "notes")
	host.Send(room.Record{Cloud: room.CloudOff})
	awaitStatus(s.Owner, "ready")
	video := s.Owner.Call("GET /recordings/1/file").Body
	s.Owner.Call("POST /backups").OK()

	remote.Down.Store(false)
	awaitWarning(s.Owner, "is failing", false)
	holds("chat", 1)
	holds("backups", 1)
	awaitEmpty(t, s.Config.Data, "recordings")
	awaitEmpty(t, s.Config.Data, "backups")
	assert.Subset(t, s.Owner.Call("GET /backups").OK(), fields{"folder": remote.URL + "/files/ours/backups", "sameDisk": false})
	assert.False(t, slices.ContainsFunc(remote.Names("recordings"), func(name string) bool { return strings.Contains(name, "tape") }))
	require.NoError(t, os.RemoveAll(filepath.Join(s.Config.Data, "chat")))
	assert.Equal(t, "notes", string(s.Guest.Call(file).Body))

	address := "GET /" + s.Guest.Call("POST /recordings/open", fields{"token": shareByLink(s.Owner, fields{})}).Text("url")
	part := s.Guest.With("Range", "bytes=100-199").Call(address)
	assert.Equal(t, []any{206, video[100:200], "video/mp4"}, []any{part.Status, part.Body, part.Header.Get("Content-Type")})
	s.Owner.Call("DELETE /recordings/1/link").OK()
	assert.Equal(t, 404, s.Guest.Call(address).Status)

	remote.Down.Store(true)
	assert.Equal(t, "store_unavailable", s.Owner.Call("POST /recordings/1/open", fields{}).Reason)
	host.Send(room.End{})
	<-host.Done()
	s.Owner.Call("DELETE /recordings/1?shelf=mine").OK()
	s.Owner.Call("DELETE /recordings/1?shelf=bin").OK()
	s.Restart()
	remote.Down.Store(false)
	holds("recordings", 0)
	holds("chat", 0)
}

func TestWithoutAStoreEachLeaderKeepsItsOwnRecording(t *testing.T) {
	t.Parallel()
	tone := apitest.Tone(t, 400)
	nodes := apitest.NewCluster(t, storingIn(s3.Config{})).Start()
	first, others := nodes.Leader()
	owner := others[0].Guest.SignIn(apitest.OwnerEmail)
	awaitWarning(owner, "stay on the node that made them", true)
	number := owner.Call("POST /meetings", fields{"topic": "Split", "options": fields{"autoRecord": "cloud"}}).Text("number")
	host, seat := owner.Join(room.Join{Number: number, Microphone: true})
	speakInRecording(t, host, tone, first.Config.Data, 1500*time.Millisecond)
	file := postFile(others[0].Guest, host, number, seat.Key, "notes")

	first.Stop()
	successor, _ := others.Leader()
	host, _ = owner.Join(room.Join{Number: number, Key: seat.Key, Microphone: true})
	speakInRecording(t, host, tone, successor.Config.Data, 500*time.Millisecond)
	assert.Equal(t, "file_on_other_node", owner.Call(file).Reason)
	host.Send(room.End{})
	awaitStatus(owner, "ready")
	earlier := rows(owner, "/recordings/page")[1]
	assert.Equal(t, "processing", earlier["status"])
	assert.Contains(t, earlier["problem"], "another node")

	// The first node deletes its capture as a follower, once the recording has been purged.
	owner.Call("DELETE /recordings/1?shelf=mine").OK()
	owner.Call("DELETE /recordings/1?shelf=bin").OK()
	nodes.Start()
	awaitEmpty(t, first.Config.Data, "recordings")

	second, others := nodes.Leader()
	second.Stop()
	others.Leader()
	assert.Equal(t, "file_on_other_node", others[0].For(owner).Call("POST /recordings/2/open", fields{}).Reason)
	assert.Equal(t, "ready", rows(others[0].For(owner), "/recordings/page")[0]["status"])
}
