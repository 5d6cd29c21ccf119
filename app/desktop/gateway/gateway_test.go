package gateway_test

import (
	"cmp"
	"context"
	"encoding/json"
	"html"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/app"
	"meetclub/app/desktop/gateway"
	"meetclub/backend/base/fault"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
)

type fields = apitest.Fields

// fakeNative answers every dialog with path, and notes what it was asked to open.
type fakeNative struct {
	path, opened string
	fullScreen   bool
}

func (s *fakeNative) OpenBrowser(url string) error        { s.opened = url; return nil }
func (s *fakeNative) Reveal(path string) error            { s.opened = path; return nil }
func (s *fakeNative) ChooseFolder(string) (string, error) { return s.path, nil }
func (s *fakeNative) SaveAs(name string) (string, error)  { return filepath.Join(s.path, name), nil }
func (*fakeNative) Notify(string, string) error           { return nil }
func (*fakeNative) SetLanguage(fault.Language)            {}
func (s *fakeNative) FullScreen(on bool)                  { s.fullScreen = on }

type desktop struct {
	*gateway.Gateway
	t      *testing.T
	native *fakeNative
	window *apitest.Client
}

func start(t *testing.T, home string) *desktop {
	settings, err := gateway.LoadSettings(home)
	require.NoError(t, err)
	require.NoError(t, settings.Change(func(s *gateway.Settings) { s.Port = 0 }))
	d := &desktop{t: t, native: &fakeNative{path: t.TempDir()}}
	d.Gateway, err = gateway.Start(gateway.Config{
		Home: home, Recordings: filepath.Join(home, "recordings"), Host: app.Host, Native: d.native, Log: slog.Default(),
		Console: fstest.MapFS{"index.html": {Data: []byte("<head></head>ours")}},
	}, settings)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, d.Close()) })
	d.window, _ = d.enter(d.WindowURL("/"))
	return d
}

func (d *desktop) enter(ticketURL string) (*apitest.Client, apitest.Reply) {
	origin, ticket, _ := strings.Cut(ticketURL, "/enter#")
	page := &apitest.Client{T: d.t, URL: origin}
	reply := page.Call("POST //local/enter", fields{"ticket": ticket})
	cookie, _, _ := strings.Cut(reply.Header.Get("Set-Cookie"), ";")
	return page.With("Cookie", cookie), reply
}

func (d *desktop) state() (state fields) {
	mark := regexp.MustCompile(`content="(.*)"`).FindSubmatch(d.window.Call("GET //meeting").Body)
	require.NoError(d.t, json.Unmarshal([]byte(html.UnescapeString(string(mark[1]))), &state))
	return state
}

func (d *desktop) connect(address, trust string) apitest.Reply {
	return d.window.Call("POST //local/connect", fields{"address": address, "trust": trust})
}

func TestOnlyItsOwnPagesGetIn(t *testing.T) {
	d, s := start(t, t.TempDir()), apitest.Start(t)
	d.connect(s.URL, "").OK()
	d.window.Call("POST //local/browse", fields{"path": "/j/1", "token": "the window's", "inWindow": true}).OK()
	browser, arrival := d.enter(d.native.opened)
	assert.Subset(t, arrival.OK(), fields{"path": "/j/1", "token": "the window's", "inWindow": false})
	stranger, again := d.enter(d.native.opened)
	assert.Equal(t, "not_entered", again.Reason, "a ticket works once")

	for _, route := range []string{"GET //local/recordings", "GET /site"} {
		browser.Call(route).OK()
		assert.Equal(t, "not_entered", stranger.Call(route).Reason)
		assert.Equal(t, "not_entered", stranger.With("Cookie", "meetclub-desktop=").Call(route).Reason)
		assert.Equal(t, "foreign_origin", browser.With("Origin", "http://127.0.0.1:1").Call(route).Reason)
		assert.Equal(t, "foreign_origin", browser.With("Origin", "null").Call(route).Reason)
		assert.Equal(t, "foreign_origin", browser.With("Sec-Fetch-Site", "same-site").Call(route).Reason)
	}
	rebound, err := http.NewRequest(http.MethodGet, browser.URL, nil)
	require.NoError(t, err)
	rebound.Host = "rebound.example"
	response, err := http.DefaultClient.Do(rebound)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusUnauthorized, response.StatusCode)

	assert.Equal(t, "bad_url", browser.Call("POST //local/open", fields{"url": "file:///etc/hostname"}).Reason)
	assert.Equal(t, "window_only", browser.Call("POST //local/host", fields{}).Reason)
	d.connect(apitest.Start(t).URL, "").OK()
	assert.Equal(t, "not_entered", browser.Call("GET /site").Reason, "its token is for the old server")
}

func TestOnlyTheWindowsOwnPageTakesItIntoFullScreen(t *testing.T) {
	d := start(t, t.TempDir())
	d.window.Call("POST //local/browse", fields{"path": "/j/1"}).OK()
	browser, _ := d.enter(d.native.opened)
	assert.Equal(t, "window_only", browser.Call("POST //local/fullscreen", fields{"on": true}).Reason)
	for _, on := range []bool{true, false} {
		d.window.Call("POST //local/fullscreen", fields{"on": on}).OK()
		assert.Equal(t, on, d.native.fullScreen)
	}
}

func TestAPrivateCertificateIsTrustedByItsFingerprint(t *testing.T) {
	home := t.TempDir()
	d, s := start(t, home), apitest.Start(t, func(c *server.Config) { c.HTTPS = "127.0.0.1:0" })
	address := strings.TrimPrefix(s.SecureURL, "https://")
	for _, trust := range []string{"", "00:11"} {
		assert.Equal(t, s.Fingerprint, d.connect(address, trust).Text("fingerprint"))
		assert.Equal(t, "Initialization failed, please set domain", d.window.Call("GET /site").Msg)
	}
	assert.Empty(t, d.connect(address, s.Fingerprint).OK()["fingerprint"])
	require.NoError(t, d.Close())

	d = start(t, home)
	owner := d.window.SignIn(apitest.OwnerEmail)
	assert.True(t, strings.HasPrefix(owner.Call("POST /meetings", fields{"topic": "Weekly"}).Text("joinUrl"), s.SecureURL))
	socket, _, err := websocket.Dial(context.Background(), d.window.URL+"/rest/v1/presence/socket", //nolint:bodyclose // the library closes it
		&websocket.DialOptions{HTTPHeader: d.window.With("Origin", d.window.URL).Header})
	require.NoError(t, err)
	require.NoError(t, socket.CloseNow())

	require.NoError(t, s.Close())
	assert.Equal(t, "unreachable", d.window.Call("GET /site").Reason)
	d.window.Call("GET //local/recordings").OK()
	apitest.Start(t, func(c *server.Config) { c.HTTPS = address })
	assert.Contains(t, d.window.Call("GET /site").Msg, "certificate", "another server at that address is not trusted")
}

func TestAServersAnswersNeverBecomePages(t *testing.T) {
	site := ""
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Cookie"))
		w.Header().Set("Set-Cookie", "meetclub-desktop=theirs")
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, cmp.Or(site, "<script></script>"))
	}))
	defer other.Close()
	d := start(t, t.TempDir())
	assert.Equal(t, "not_meetclub", d.connect(other.URL, "").Reason)
	d.connect("", "").Invalid("address")
	d.connect("ftp://files", "").Invalid("address")

	site = `{"data":{"setupNeeded":false}}`
	d.connect(other.URL, "").OK()
	header := d.window.Call("GET /page").Header
	assert.Equal(t, "application/octet-stream", header.Get("Content-Type"))
	assert.Empty(t, header.Get("Set-Cookie"))
	assert.Contains(t, string(d.window.Call("GET //login").Body), "ours")
}

func TestPicturesAndTheServersClockGetThrough(t *testing.T) {
	const date = "Mon, 01 Jan 2024 08:00:00 GMT"
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Date", date)
		w.Header().Set("Content-Type", r.URL.Query().Get("type"))
		_, _ = io.WriteString(w, `{"data":{"setupNeeded":false}}`)
	}))
	defer other.Close()
	d := start(t, t.TempDir())
	d.connect(other.URL, "").OK()
	for sent, want := range map[string]string{
		"image/gif": "image/gif", "image/webp": "image/webp", "audio/wav": "audio/wav", "image/svg%2Bxml": "application/octet-stream",
	} {
		header := d.window.Call("GET /file?type=" + sent).Header
		assert.Equal(t, want, header.Get("Content-Type"))
		assert.Equal(t, date, header.Get("Date"))
	}
}

func TestHostingOnThisComputer(t *testing.T) {
	t.Setenv("MEETCLUB_MEDIA", "127.0.0.1:0")
	home, company := t.TempDir(), apitest.Start(t)
	d := start(t, home)
	t.Setenv("MEETCLUB_HTTPS", strings.TrimPrefix(company.URL, "http://"))
	assert.Contains(t, d.window.Call("POST //local/host", fields{}).Msg, "address already in use")
	assert.False(t, d.Hosting())

	t.Setenv("MEETCLUB_HTTPS", "127.0.0.1:0")
	d.window.Call("POST //local/host", fields{}).OK()
	assert.Regexp(t, `^https://127\.0\.0\.1:\d+$`, d.state()["server"])
	d.window.Call("POST /auth/setup", fields{"token": d.state()["setup"], "email": "me@example.com", "password": apitest.Password}).OK()
	require.NoError(t, d.Close())

	d = start(t, home)
	assert.True(t, d.Hosting())
	d.window.SignIn("me@example.com")
	d.connect(company.URL, "").OK()
	assert.False(t, d.Hosting())
	d.window.SignIn(apitest.OwnerEmail)
}

func TestRecordingsStayInTheChosenFolder(t *testing.T) {
	home := t.TempDir()
	d := start(t, home)
	require.NoError(t, os.WriteFile(filepath.Join(home, "private.webm"), []byte("private"), 0o600))
	for _, id := range []string{"../private.webm", filepath.Join(home, "private.webm")} {
		d.window.Call("GET //local/recordings/file?id="+url.QueryEscape(id)).Refused(404, "A0401")
		d.window.Call("POST //local/recordings/reveal", fields{"id": id}).Refused(404, "A0401")
	}

	d.window.Call("POST //local/recordings/folder", fields{}).OK()
	var id string
	d.window.Call("POST //local/recordings/begin", fields{"topic": "Weekly"}).Into(&id)
	d.window.Raw("POST //local/recordings/append?id="+url.QueryEscape(id), "video/webm", []byte("chunk")).OK()
	assert.FileExists(t, filepath.Join(d.native.path, id))
	assert.True(t, d.Recording())
	assert.Equal(t, "recording", d.window.Call("POST //local/recordings/folder", fields{}).Reason)
	assert.Equal(t, d.native.path, start(t, home).window.Call("GET //local/recordings").Text("folder"))
}

func TestSavingGoesThroughTheDialog(t *testing.T) {
	d := start(t, t.TempDir())
	d.connect(apitest.Start(t).URL, "").OK()
	var saved bool
	d.window.Raw("POST //local/save?name=..%2Fusers.xlsx", "", []byte("from the page")).Into(&saved)
	d.window.Raw("POST //local/save?name=site&from=/rest/v1/site", "", nil).Into(&saved)
	assert.Contains(t, d.window.Raw("POST //local/save?name=site&from=/rest/v1/users/me", "", nil).Msg, "401")
	for name, want := range map[string]string{"_users.xlsx": "from the page", "site": "setupNeeded"} {
		content, err := os.ReadFile(filepath.Join(d.native.path, name))
		require.NoError(t, err)
		assert.Contains(t, string(content), want)
	}
}

func TestLinks(t *testing.T) {
	for link, path := range map[string]string{
		"meetclub://join?url=https%3A%2F%2Fa.cn%2Fj%2F1": "/launch?url=https%3A%2F%2Fa.cn%2Fj%2F1",
		"MeetClub://Signin/?code=');x":                   "/login/desktop?",
		"meetclub://signin?code=A'B":                     "/login/desktop?code=A%27B",
		"meetclub://users":                               "",
		"https://join?url=x":                             "",
	} {
		assert.Equal(t, path, gateway.DeepLinkPath("--flag", link), link)
	}
}
