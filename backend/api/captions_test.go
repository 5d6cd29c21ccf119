package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/fault"
	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media/sfu"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/speechtest"
	"meetclub/backend/workflow/live/room"
)

// A spokenMeeting is a running meeting that saves its transcript, on a server with both models connected.
type spokenMeeting struct {
	*apitest.Server
	t          *testing.T
	models     *speechtest.Server
	id, number string
	host       *speaker
}

type speaker struct {
	*apitest.Person
	microphone *mediaclient.Layer
}

func answerChat(r speechtest.Request) string {
	if strings.HasPrefix(r.Instruction, "Translate") {
		return "（译文）" + r.Text
	}
	return "Summary:\n- The budget [1]\nActions:\n- ann: send the <plan> [2]"
}

func startSpokenMeeting(t *testing.T, adjust ...func(*server.Config)) *spokenMeeting {
	t.Parallel()
	m := &spokenMeeting{t: t, models: speechtest.Start(t, answerChat)}
	m.Server = apitest.Start(t, adjust...)
	m.Owner.Call("PUT /settings/speech", fields{"url": m.models.URL, "apiKey": "key", "model": "ears", "language": "en", "vocabulary": "MeetClub"}).OK()
	m.Owner.Call("PUT /settings/languageModel", fields{"url": m.models.URL, "model": "pen"}).OK()
	made := m.Owner.Call("POST /meetings", fields{"topic": "Review", "options": fields{"transcript": true}})
	m.id, m.number = made.Text("id"), made.Text("number")
	m.host = m.join(m.Owner, "")
	return m
}

// join returns once the microphone's packets have had time to find their way.
func (m *spokenMeeting) join(c *apitest.Client, name string) *speaker {
	person, _ := c.Join(room.Join{Number: m.number, Name: name, Microphone: true, Features: room.Features})
	s := &speaker{person, play(m.t, person.Media(), sfu.Microphone, mediaclient.Clip{speechtest.SilentPacket})}
	apitest.PlayOn(m.t, s.microphone, time.Second)
	return s
}

func (m *spokenMeeting) lines() []fields { return rows(m.Owner, "/meetings/"+m.id+"/transcript") }

// say speaks a sentence, and waits until it has reached the speech server.
func (m *spokenMeeting) say(who *speaker, sentence speechtest.Pitch) {
	heard := func() int {
		return len(slices.DeleteFunc(m.models.Requests(), func(r speechtest.Request) bool { return r.Length == 0 }))
	}
	before := heard()
	who.microphone.Play(speechtest.Saying(m.t, sentence))
	apitest.Until(m.t, "the speech reaches the server", func() bool { return heard() > before })
}

func (m *spokenMeeting) awaitLines(count int) (lines []fields) {
	apitest.Until(m.t, "the transcript has its lines", func() bool { lines = m.lines(); return len(lines) >= count })
	require.Len(m.t, lines, count)
	return lines
}

// do sends a command, and waits until the room has carried it out.
func do(p *apitest.Person, command room.Command) {
	p.Send(command)
	p.Send(room.LoadCaptions{})
	apitest.Next[room.CaptionPage](p)
}

func awaitTrouble(p *apitest.Person, want room.Trouble) {
	for {
		if apitest.Next[room.RoomChanged](p).Room.Transcription.Trouble == want {
			return
		}
	}
}

func TestSpeechBecomesCaptionsAndATranscript(t *testing.T) { testCaptions(t, func(*server.Config) {}) }

func testCaptions(t *testing.T, engine func(*server.Config)) {
	m := startSpokenMeeting(t, engine)
	ann := m.join(m.Guest, "Ann")
	bob, snapshot := m.Guest.Join(room.Join{Number: m.number, Name: "Bob", Features: room.Features})
	assert.True(t, snapshot.Room.Transcription.Saved)
	do(ann.Person, room.ReadCaptions{On: true, Language: fault.Chinese})
	do(bob, room.ReadCaptions{On: true, Language: fault.Chinese})
	assert.Empty(t, m.models.Requests(), "silence is not sent")

	m.say(m.host, speechtest.Budget)
	budget := speechtest.Sentences[speechtest.Budget]
	for _, reader := range []*apitest.Person{ann.Person, bob} {
		caption := apitest.Next[room.Caption](reader)
		assert.Equal(t, []string{"owner", budget}, []string{caption.Name, caption.Text})
		assert.Equal(t, "（译文）"+budget, apitest.Next[room.Caption](reader).Translation)
	}
	m.say(ann, speechtest.Chinese)
	lines := m.awaitLines(2)
	assert.Equal(t, []any{"owner", budget, "Ann", "下周三发布新版本。"}, []any{lines[0]["name"], lines[0]["text"], lines[1]["name"], lines[1]["text"]})
	requests := m.models.Requests()
	require.Len(t, requests, 3, "one translation serves both readers, and Chinese needs none")
	assert.Equal(t, []string{"Bearer key", "ears", "en", "MeetClub, Ann, owner, Bob"}, []string{requests[2].Key, requests[2].Model, requests[2].Language, requests[2].Prompt})

	revived := m.AfterKill(engine)
	assert.Equal(t, lines, rows(revived.Owner, "/meetings/"+m.id+"/transcript"))
	late, snapshot := revived.Owner.Join(room.Join{Number: m.number, Features: room.Features})
	assert.True(t, snapshot.Room.Transcription.Saved)
	late.Send(room.LoadCaptions{})
	assert.Len(t, apitest.Next[room.CaptionPage](late).Captions, 2)
}

func TestASlowOrDeadSpeechServerLeavesAGapAndTheCallAlone(t *testing.T) {
	m := startSpokenMeeting(t)
	release := make(chan struct{})
	m.models.Break(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
		w.WriteHeader(http.StatusBadGateway)
	})
	m.say(m.host, speechtest.Secret)
	m.host.Send(room.Say{Text: "still here"})
	assert.Equal(t, "still here", apitest.Next[room.ChatLine](m.host.Person).Text)
	awaitTrouble(m.host.Person, room.CaptionsLate)
	close(release)
	awaitTrouble(m.host.Person, room.CaptionsUnavailable)

	m.models.Break(nil)
	m.say(m.host, speechtest.Deadline)
	awaitTrouble(m.host.Person, "")
	lines := m.awaitLines(2)
	assert.Equal(t, []any{true, "", nil}, []any{lines[0]["gap"], lines[0]["text"], lines[1]["gap"]})
}

func TestOnlyWhatIsSaidWhileSavingIsSavedUpToTheLastWord(t *testing.T) {
	m := startSpokenMeeting(t)
	do(m.host.Person, room.ReadCaptions{On: true})
	do(m.host.Person, room.SaveTranscript{On: false})
	m.say(m.host, speechtest.Secret)
	assert.Equal(t, speechtest.Sentences[speechtest.Secret], apitest.Next[room.Caption](m.host.Person).Text)

	do(m.host.Person, room.SaveTranscript{On: true})
	m.host.microphone.Play(speechtest.Saying(t, speechtest.Deadline))
	apitest.PlayOn(t, m.host.microphone, 600*time.Millisecond)
	m.host.Send(room.End{})
	line := m.awaitLines(1)[0]
	assert.Equal(t, []any{"owner", speechtest.Sentences[speechtest.Deadline]}, []any{line["name"], line["text"]})
}

func TestModelServersAreTestedAndPolicyGovernsTheOption(t *testing.T) {
	t.Parallel()
	models, s := speechtest.Start(t, func(speechtest.Request) string { return "Hello!" }), apitest.Start(t)
	assert.Equal(t, false, s.Guest.Call("GET /site").OK()["speech"])
	number := s.Owner.Call("POST /meetings", fields{"topic": "Off", "options": fields{"transcript": true}}).Text("number")
	host, snapshot := s.Owner.Join(room.Join{Number: number, Features: room.Features})
	assert.Zero(t, snapshot.Room.Transcription)

	trial := fields{"settings": fields{"url": models.URL, "apiKey": "hush"}}
	assert.NotEmpty(t, s.Owner.Call("POST /settings/speech/test", trial).Text("answer"))
	assert.Equal(t, "Hello!", s.Owner.Call("POST /settings/languageModel/test", trial).Text("answer"))
	assert.Contains(t, s.Owner.Call("POST /settings/speech/test", fields{"settings": fields{"url": models.URL + "2"}}).Refused(502, "C0001").Msg, "HTTP 404")
	s.Owner.Call("POST /settings/speech/test", fields{"settings": fields{}}).Invalid("url")

	s.Owner.Call("PUT /settings/speech", trial["settings"]).OK()
	assert.Equal(t, "********", section(s, "speech")["apiKey"])
	s.Owner.Call("PUT /settings/speech", fields{"url": "http://127.0.0.1:1/v1"}).Invalid("apiKey")
	logged := rows(s.Owner, "/audit/page")[0]["detail"]
	assert.Contains(t, logged, models.URL)
	assert.NotContains(t, logged, "hush")
	assert.True(t, apitest.Next[room.RoomChanged](host).Room.Transcription.Saved)

	s.Owner.Call("PUT /account/policy", fields{"key": "transcription", "value": "forbidden", "locked": true}).Into(new([]any))
	assert.Zero(t, apitest.Next[room.RoomChanged](host).Room.Transcription)
	s.Owner.Call("POST /meetings", fields{"topic": "No", "options": fields{"transcript": true}}).Invalid("options.transcript")
}
