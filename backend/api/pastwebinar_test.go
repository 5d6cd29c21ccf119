package api_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"meetclub/backend/base/socket"
	"meetclub/backend/model/document"
	"meetclub/backend/model/poll"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/speechtest"
	"meetclub/backend/workflow/documents"
	"meetclub/backend/workflow/live/room"
)

// A pastWebinar has ended, and has left one of everything behind. Annika had a part in all that names people.
type pastWebinar struct {
	t                   *testing.T
	owner, host, annika *apitest.Client
	reader              *apitest.Client // This is whoever has the best claim to what is left. At first it is the host.

	hostID, annikaID      string
	path, number, run     string
	videoID, transcriptID string
}

func holdWebinar(t *testing.T, owner *apitest.Client) *pastWebinar {
	models := speechtest.Start(t, func(speechtest.Request) string {
		return "Summary:\n- The budget [1]\nActions:\n- Annika: send the plan [1]"
	})
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	owner.Call("PUT /settings/speech", fields{"url": models.URL, "model": "ears", "language": "en"}).OK()
	owner.Call("PUT /settings/languageModel", fields{"url": models.URL, "model": "pen"}).OK()
	owner.Call("POST /webhooks", fields{"url": receiver.URL, "events": []string{"user.created", "participant.joined", "participant.left"}}).OK()
	owner.Call("PUT /account/policy", fields{"key": "recordingDays", "value": "90"}).Into(new(any))

	w := &pastWebinar{t: t, owner: owner, hostID: add(owner, "host", fields{"userType": 2}), annikaID: add(owner, "annika", fields{"displayName": "Annika"})}
	w.host, w.annika = owner.SignIn("host@example.com"), owner.SignIn("annika@example.com")
	var join room.Join
	w.path, join = planMeeting(w.host, fields{
		"topic": "Launch", "kind": "webinar", "start": time.Now().UTC().Format("2006-01-02T15:04:05"), "timezone": "UTC",
		"invitees": fields{"users": userIDs(w.annikaID)}, "options": fields{"keepChat": true, "transcript": true},
	})
	w.number, w.reader, join.Features = join.Number, w.host, room.Features
	w.annika.Call("PUT "+w.path+"/response", fields{"answer": "no"}).OK() // She comes all the same.

	host, seat := w.host.Join(join)
	for name, content := range map[document.Name]any{theNotes: "written0", theBoard: fields{"text": "written"}} { // Notes are in base64.
		editor, _ := w.host.OpenDocument(inRoom(seat, name))
		editor.Put("a", 0, content)
		editor.AwaitSaved()
	}
	viewer, _ := w.annika.Join(join)
	host.Send(room.DraftPoll{Definition: poll.Definition{Question: "Ship it?", Options: []string{"Yes", "No"}}})
	do(host, room.RunPoll{ID: 1, Phase: poll.Open})
	for _, command := range []room.Command{room.Vote{ID: 1, Choices: []int{0}}, room.PutQuestion{Text: "When?"}, room.Report{DelayMs: 40, Path: "udp"}, room.Leave{}} {
		viewer.Send(command)
	}
	<-viewer.Done()

	w.host.Call("PATCH "+w.path, fields{"add": fields{"panelists": userIDs(w.annikaID)}}).OK()
	do(host, room.Record{Cloud: room.CloudOn})
	spoken := &spokenMeeting{t: t, models: models, number: w.number}
	panelist := spoken.join(w.annika, "")
	do(panelist.Person, room.Say{Text: "Hello"}) // A viewer's name is not kept with the chat.
	spoken.say(panelist, speechtest.Budget)
	apitest.Until(t, "her line is saved", func() bool { return len(rows(w.host, w.path+"/transcript")) > 0 })
	w.run = endRun(w.host, host, w.path, 1)

	w.videoID = fmt.Sprint(awaitStatus(w.host, "ready")["id"])
	w.transcriptID = fmt.Sprint(column(w.host, "/recordings/page?kind=transcript", "id")[0])
	w.host.Call("PATCH /recordings/"+w.videoID, fields{"sharing": fields{"participants": true, "download": true}}).OK()
	w.host.Call("POST /transcripts/" + w.transcriptID + "/minutes").OK()
	apitest.Until(t, "the minutes are drafted", func() bool { return strings.Contains(w.minutes(), "send the plan") })
	w.host.Call("POST /transcripts/"+w.transcriptID+"/minutes/send", fields{"revision": 1}).OK()
	apitest.Until(t, "the rest is stored", func() bool {
		return strings.Contains(w.quality(), "Annika") && strings.Contains(w.questions(), "Annika") && strings.Contains(w.notices(), "Annika")
	})
	return w
}

// at returns the webinar as the same people see it on another server.
func (w pastWebinar) at(t *testing.T, url string) *pastWebinar {
	for _, c := range []**apitest.Client{&w.owner, &w.host, &w.annika, &w.reader} {
		*c = &apitest.Client{T: t, URL: url, Token: (*c).Token}
	}
	w.t = t
	return &w
}

func bodyAt(c *apitest.Client, path string) string { return string(c.Call("GET " + path).Body) }

func (w *pastWebinar) attendance() string {
	return bodyAt(w.owner, "/joinedUsers/page?keywords="+w.number)
}

func (w *pastWebinar) video() string     { return bodyAt(w.reader, "/recordings/"+w.videoID+"/file") }
func (w *pastWebinar) notes() string     { return w.document(theNotes) }
func (w *pastWebinar) board() string     { return w.document(theBoard) }
func (w *pastWebinar) chat() string      { return bodyAt(w.reader, "/materials/1/chat") }
func (w *pastWebinar) questions() string { return bodyAt(w.reader, w.run) }
func (w *pastWebinar) quality() string   { return bodyAt(w.owner, "/quality/calls/1") }
func (w *pastWebinar) notices() string   { return bodyAt(w.host, "/notices") }
func (w *pastWebinar) page() string      { return bodyAt(w.reader, w.run+"/present") }

func (w *pastWebinar) transcript() string { return w.behindPass("transcript") }
func (w *pastWebinar) minutes() string    { return w.behindPass("minutes") }

// polls reads the meeting's report, which has the ballots.
func (w *pastWebinar) polls() string { return readable(w.t, w.reader.Call("GET "+w.path+"/report")) }

func (w *pastWebinar) behindPass(what string) string {
	if reply := w.reader.Call("POST /recordings/"+w.transcriptID+"/open", fields{}); reply.Reason != "" {
		return reply.Reason
	}
	return string(opened(w.reader, w.transcriptID, what).Body)
}

func (w *pastWebinar) document(name document.Name) string {
	editor := w.reader.DialDocument(inFolder("1", name))
	defer editor.Disconnect()
	apitest.Until(w.t, "the document comes or is refused", func() bool {
		return slices.ContainsFunc(editor.Received(), func(m socket.Message) bool {
			return m.Type() == documents.DocumentReady{}.Type() || m.Type() == documents.EditRefused{}.Type()
		})
	})
	return fmt.Sprint(editor.Content())
}
