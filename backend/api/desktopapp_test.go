package api_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/app/desktop/gateway"
	"meetclub/backend/model/poll"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/outside"
	"meetclub/backend/testkit/speechtest"
	"meetclub/backend/workflow/live/room"
)

// A desktopApp is the app's real gateway, behind a proxy that adds the cookie and the origin as its window does.
type desktopApp struct {
	gateway.Native // Only the Save As dialog is used.
	url, downloads string
	saving         sync.Mutex // There is one dialog at a time.
}

func startDesktopApp(t *testing.T, server string) *desktopApp {
	app, home := &desktopApp{downloads: t.TempDir()}, t.TempDir()
	settings, err := gateway.LoadSettings(home)
	require.NoError(t, err)
	require.NoError(t, settings.Change(func(s *gateway.Settings) { s.Port, s.Folder = 0, home }))
	g, err := gateway.Start(gateway.Config{Home: home, Recordings: home, Native: app, Log: slog.New(slog.DiscardHandler), Console: fstest.MapFS{}}, settings)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, g.Close()) })

	origin, ticket, _ := strings.Cut(g.WindowURL("/"), "/enter#")
	cookie, _, _ := strings.Cut((&apitest.Client{T: t, URL: origin}).Call("POST //local/enter", fields{"ticket": ticket}).Header.Get("Set-Cookie"), ";")
	target, err := url.Parse(origin)
	require.NoError(t, err)
	window := httptest.NewServer(&httputil.ReverseProxy{ErrorLog: slog.NewLogLogger(slog.DiscardHandler, 0), Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Header.Set("Cookie", cookie)
		r.Out.Header.Set("Origin", origin)
	}})
	t.Cleanup(window.Close)
	app.url = window.URL
	(&apitest.Client{T: t, URL: app.url}).Call("POST //local/connect", fields{"address": server, "trust": ""}).OK()
	return app
}

func (a *desktopApp) SaveAs(name string) (string, error) {
	return filepath.Join(a.downloads, name), nil
}

type savedFile struct {
	name    string
	content []byte
}

// save follows a download link as the window does, which sends neither a token nor a seat key with it.
func (a *desktopApp) save(t *testing.T, path string) savedFile {
	a.saving.Lock()
	defer a.saving.Unlock()
	(&apitest.Client{T: t, URL: a.url}).Raw("POST //local/save?from="+url.QueryEscape(path), "", nil).Into(new(bool))
	files, err := os.ReadDir(a.downloads)
	require.NoError(t, err)
	require.Len(t, files, 1)
	saved := filepath.Join(a.downloads, files[0].Name())
	content, err := os.ReadFile(saved)
	require.NoError(t, err)
	require.NoError(t, os.Remove(saved))
	return savedFile{files[0].Name(), content}
}

// The room table has what happens in a room. These are the files that a meeting gives, while it runs and afterwards.
func TestAMeetingsFilesReachTheDesktopApp(t *testing.T) {
	outside.UsesProgram(t)
	m := startSpokenMeeting(t)
	app := startDesktopApp(t, m.URL)
	window := &apitest.Client{T: t, URL: app.url, Token: m.Owner.Token}
	fetched := func(c *apitest.Client, path, want string) {
		reply := c.Call("GET " + path)
		require.Equal(t, http.StatusOK, reply.Status, "%s answered %s", path, reply.Body)
		assert.Contains(t, reply.Header.Get("Content-Disposition"), "filename", path)
		assert.Contains(t, string(reply.Body), want, path)
	}

	m.host.Send(room.Control{KeepChat: new(true)})
	m.host.Send(room.Record{Cloud: room.CloudOn})
	apitest.AwaitCapture(t, m.Config.Data, 1)
	m.host.Send(room.Say{Text: "大家好"})
	m.host.Send(room.DraftPoll{Definition: poll.Definition{Question: "When?", Options: []string{"Now", "Later"}}})
	do(m.host.Person, room.RunPoll{ID: apitest.Next[room.Poll](m.host.Person).ID, Phase: poll.Open})
	m.say(m.host, speechtest.Budget)
	m.awaitLines(1)
	inApp, seat := window.Join(room.Join{Number: m.number})
	fetched(window.With("X-Seat-Key", seat.Key), "/rooms/"+m.number+"/chat", "大家好")
	fetched(window.With("X-Seat-Key", seat.Key), "/rooms/"+m.number+"/polls", "workbook.xml")
	inApp.Send(room.End{}) // The owner's newest device is the host.

	recording := "/recordings/" + fmt.Sprint(awaitStatus(window, "ready")["id"])
	apitest.Until(t, "the materials are handed over", func() bool { return len(rows(window, "/materials/page")) == 1 })
	fetched(window, "/materials/1/chat/export", "大家好")
	fetched(window, "/meetings/"+m.id+"/calendar.ics", "BEGIN:VCALENDAR")
	fetched(window, "/joinedUsers/_export", "workbook.xml")
	notes, _ := window.OpenDocument(inFolder("1", theNotes))
	notes.Put("a", 0, "AAE=")
	notes.AwaitSaved()

	player := (&apitest.Client{T: t, URL: app.url}).With("Range", "bytes=4-7")
	part := player.Call("GET /" + window.Call("POST "+recording+"/open", fields{}).Text("url"))
	assert.Equal(t, []any{http.StatusPartialContent, "video/mp4", "ftyp"}, []any{part.Status, part.Header.Get("Content-Type"), string(part.Body)})
	for download, want := range map[string]struct{ extension, content string }{
		"video": {".mp4", "ftyp"}, "audio": {".m4a", "ftyp"}, "chat": {".txt", "大家好"},
		"text": {".txt", "The budget"}, "vtt": {".vtt", "WEBVTT"}, "srt": {".srt", "The budget"},
	} {
		file := app.save(t, window.Call("POST "+recording+"/open", fields{"download": download}).Text("url"))
		assert.Regexp(t, "^Review .*"+want.extension+"$", file.name)
		assert.Contains(t, string(file.content), want.content, download)
	}
}
