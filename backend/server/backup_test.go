package server_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/media/sfu"
	"meetclub/backend/server"
	"meetclub/backend/server/backup"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/workflow/live/room"
)

type fields = apitest.Fields

// populate gives a server something of everything that it stores.
func populate(t *testing.T, s *apitest.Server) {
	owner := s.Owner
	general := owner.Call("GET /settings").OK()["general"].(fields)
	general["title"], general["auditDays"], general["recordDays"] = "东区会议", 3650, 3650
	owner.Call("PUT /settings/general", general).OK()
	group := owner.Call("POST /groups", fields{"name": "东区"}).Text("id")
	owner.Form("POST /users/add", fields{"email": "zhang@example.com", "displayName": "张三", "password": apitest.Password, "groupId": group}).OK()
	dot := []byte("GIF89a\x01\x00\x01\x00\x80\x00\x00\xff\x00\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;")
	owner.Multipart("POST /profile/avatar/save", fields{"file": dot}).OK()
	owner.Call("POST /profile/tokens", fields{"name": "OA", "days": 0, "password": apitest.Password}).OK()
	owner.Call("POST /meetings", fields{"topic": "周会", "start": "2037-01-05T09:00:00", "timezone": "Asia/Shanghai", "rrule": "FREQ=WEEKLY;COUNT=3"}).OK()
	owner.Call("DELETE /meetings/1/occurrences/20370112T090000").OK()
	owner.Call("POST /meetings", fields{"topic": "发布会", "kind": "webinar", "start": "2037-02-05T09:00:00"}).OK()
	owner.Call("POST /meetings/2/passes", fields{"name": "李四", "email": "li@example.com"}).OK()

	host, _ := owner.Join(room.Join{Number: owner.Call("POST /meetings", fields{"topic": "快速会议", "options": fields{"autoRecord": "cloud"}}).Text("number"), Microphone: true})
	voice, err := host.Media().PublishClip(sfu.Microphone, apitest.Tone(t, 400))
	require.NoError(t, err)
	apitest.AwaitCapture(t, s.Config.Data, 1)
	apitest.PlayOn(t, voice, time.Second)
	host.Send(room.End{})
	apitest.Until(t, "the recording is ready", func() bool { return owner.Call("GET /recordings/1/file").Status == 200 })
	owner.Call("POST /webhooks", fields{"url": "http://127.0.0.1:9/hook", "events": []string{"recording.ready"}}).OK()
}

// requirePopulated starts a server on a folder, and finds it all again.
func requirePopulated(t *testing.T, data string, adjust ...func(*server.Config)) *apitest.Server {
	s := apitest.Start(t, append(adjust, func(c *server.Config) { c.Data = data })...)
	s.Guest.SignIn("zhang@example.com")
	for path, want := range map[string]string{
		"/site": "东区会议", "/users/page?keywords=zhangsan": `"groupName":"东区"`, "/profile/tokens": `"OA"`, "/webhooks": "/hook",
		"/meetings/1": "周会", "/meetings/2/passes?panelists=true": "李四", "/recordings/page": `"ready"`,
		"/meetings/1/occurrences?from=2037-01-01T00:00:00Z&to=2038-01-01T00:00:00Z": `"total":2`,
		"/joinedUsers/page?keywords=owner":                                          "快速会议", "/audit/page?keywords=zhang": "userAdded",
	} {
		assert.Contains(t, string(s.Owner.Call("GET "+path).Body), want, path)
	}
	assert.Equal(t, 200, s.Guest.Call("GET /"+s.Owner.Call("GET /users/me").Text("avatar")).Status)
	return s
}

func TestABackupOfARunningServerRestoresWhole(t *testing.T) {
	secure := func(c *server.Config) { c.HTTPS = "127.0.0.1:0" }
	s := apitest.Start(t, secure)
	populate(t, s)
	file := filepath.Join(t.TempDir(), "backup")
	for _, recordings := range []bool{true, false} {
		require.NoError(t, server.Backup(t.Context(), s.Config.Data, file, recordings))
		data := filepath.Join(t.TempDir(), "new")
		require.NoError(t, server.Restore(t.Context(), data, file))
		restored := requirePopulated(t, data, secure)
		assert.Equal(t, s.Fingerprint, restored.Fingerprint)
		(&apitest.Client{T: t, URL: restored.URL, Token: s.Owner.Token}).Call("GET /users/me").OK()
		assert.Equal(t, map[bool]int{true: 200, false: 404}[recordings], restored.Owner.Call("GET /recordings/1/file").Status)
		require.NoError(t, s.Close()) // the second is of a stopped one
	}
}

func TestWhatIsRefusedIsLeftUntouched(t *testing.T) {
	s, scratch := apitest.Start(t), t.TempDir()
	file, bad, fresh := filepath.Join(scratch, "backup"), filepath.Join(scratch, "bad"), filepath.Join(scratch, "fresh")
	require.NoError(t, server.Backup(t.Context(), s.Config.Data, file, false))
	assert.ErrorContains(t, server.Backup(t.Context(), s.Config.Data, filepath.Join(s.Config.Data, store.FileName), false), "no backup to replace")
	assert.ErrorContains(t, server.Backup(t.Context(), fresh, file, false), "not a MeetClub data folder")
	assert.ErrorIs(t, server.Restore(t.Context(), s.Config.Data, file), store.ErrInUse)
	assert.ErrorIs(t, server.Restore(t.Context(), scratch, file), backup.ErrNotEmpty)
	s.Owner.Call("GET /users/me").OK()

	sound, err := os.ReadFile(file)
	require.NoError(t, err)
	flipped := slices.Clone(sound)
	flipped[len(flipped)/2] ^= 1
	for _, content := range [][]byte{flipped, sound[:len(sound)-1], sound[:len(sound)/2], nil, []byte("a letter")} {
		require.NoError(t, os.WriteFile(bad, content, 0o600))
		assert.ErrorIs(t, server.Restore(t.Context(), fresh, bad), backup.ErrDamaged)
		assert.NoDirExists(t, fresh)
	}

	future := t.TempDir()
	db, err := store.Open(future, make([]store.Migration, 99))
	require.NoError(t, err)
	require.NoError(t, db.Close())
	require.NoError(t, server.Backup(t.Context(), future, file, false))
	assert.ErrorIs(t, server.Restore(t.Context(), fresh, file), store.ErrNewerFormat)
	assert.NoDirExists(t, fresh)
}

func TestABackupThatFailsKeepsTheOneBefore(t *testing.T) {
	s, file := apitest.Start(t), filepath.Join(t.TempDir(), "backup")
	require.NoError(t, s.Close())
	require.NoError(t, server.Backup(t.Context(), s.Config.Data, file, false))
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	assert.ErrorIs(t, server.Backup(interrupted, s.Config.Data, file, false), context.Canceled)
	assert.ErrorContains(t, server.Backup(t.Context(), s.Config.Data, os.DevNull, false), "no backup to replace")

	database := filepath.Join(s.Config.Data, store.FileName)
	content, err := os.ReadFile(database)
	require.NoError(t, err)
	clear(content[2*os.Getpagesize():])
	require.NoError(t, os.WriteFile(database, content, 0o600))
	assert.ErrorIs(t, server.Backup(t.Context(), s.Config.Data, file, false), store.ErrDamaged)

	beside, _ := os.ReadDir(filepath.Dir(file))
	assert.Len(t, beside, 1)
	assert.NoError(t, server.Restore(t.Context(), t.TempDir(), file))
}

func TestAServerThatDiesDuringABackupIsNamedAndLeavesNoLitter(t *testing.T) {
	for _, answered := range []string{"", "HTTP/1.1 200 OK\r\nContent-Length: 4096\r\n\r\nthe start"} {
		data, err := os.MkdirTemp("", "data") // A socket's path must be short.
		require.NoError(t, errors.Join(err, os.WriteFile(filepath.Join(data, store.FileName), nil, 0o600), os.Mkdir(filepath.Join(data, "control"), 0o700)))
		listener, err := net.Listen("unix", filepath.Join(data, "control", "socket"))
		require.NoError(t, err)
		dying := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); assert.NoError(t, err) {
				_, err = io.WriteString(conn, answered)
				assert.NoError(t, errors.Join(err, conn.Close()))
			}
		})}
		go func() { _ = dying.Serve(listener) }()

		folder := t.TempDir()
		err = server.Backup(t.Context(), data, filepath.Join(folder, "backup"), false)
		assert.ErrorContains(t, err, "no backup was made, because the server stopped")
		left, _ := os.ReadDir(folder)
		assert.Empty(t, left)
		require.NoError(t, errors.Join(dying.Close(), os.RemoveAll(data)))
	}
}

func TestRecordingsBehindALinkAreTaken(t *testing.T) {
	s, elsewhere, file, data := apitest.Start(t), t.TempDir(), filepath.Join(t.TempDir(), "backup"), t.TempDir()
	recordings := filepath.Join(s.Config.Data, "recordings")
	require.NoError(t, errors.Join(os.WriteFile(filepath.Join(elsewhere, "video.mp4"), nil, 0o600), os.MkdirAll(recordings, 0o700)))
	require.NoError(t, os.Symlink(elsewhere, filepath.Join(recordings, "moved")))
	require.NoError(t, server.Backup(t.Context(), s.Config.Data, file, true))
	require.NoError(t, server.Restore(t.Context(), data, file))
	assert.FileExists(t, filepath.Join(data, "recordings/moved/video.mp4"))
}

var freeze = flag.String("freeze", "", "write testdata/NAME.tar.gz with this version")

// The files in testdata are data folders as releases wrote them. They never change; see docs/development.md.
func TestEveryEarlierDataFolderOpensWhole(t *testing.T) {
	if *freeze != "" {
		s := apitest.Start(t)
		populate(t, s)
		require.NoError(t, server.Backup(t.Context(), s.Config.Data, fmt.Sprintf("testdata/%s.tar.gz", *freeze), true))
	}
	files, _ := filepath.Glob("testdata/*.tar.gz")
	require.NotEmpty(t, files)
	for _, file := range files {
		data := t.TempDir()
		require.NoError(t, server.Restore(t.Context(), data, file))
		assert.Equal(t, "video/mp4", requirePopulated(t, data).Owner.Call("GET /recordings/1/file").Header.Get("Content-Type"))
	}
}
