package api_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/api/recordingapi"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/outside"
	"meetclub/backend/testkit/speechtest"
	"meetclub/backend/workflow/live/room"
)

type reading struct {
	Cues         []recordingapi.Cue
	TranscriptID int
	Own          bool
	Transcribing struct {
		Queued  bool
		Problem string
	}
}

// opened makes the call about a video or a transcript that needs a pass.
func opened(c *apitest.Client, id, what string) apitest.Reply {
	return c.Call("POST /recordings/"+id+"/"+what, fields{"pass": c.Call("POST /recordings/"+id+"/open", fields{}).Text("pass")})
}

func readCues(c *apitest.Client, id string) (r reading) {
	opened(c, id, "transcript").Into(&r)
	return r
}

func (r reading) spoken() (lines []string) {
	for _, cue := range r.Cues {
		lines = append(lines, cue.Name+": "+cue.Text)
	}
	return lines
}

func found(c *apitest.Client, keywords, field string) []any {
	return column(c, "/transcripts/search?keywords="+url.QueryEscape(keywords), field)
}

// withATranscript holds a meeting in which the owner and ann each say a line. Its transcript is recording 1.
func withATranscript(t *testing.T, adjust ...func(*server.Config)) (m *spokenMeeting, ann, outsider *apitest.Client) {
	m = startSpokenMeeting(t, adjust...)
	_, ann = addAndSignIn(m.Server, "ann", nil)
	_, outsider = addAndSignIn(m.Server, "outsider", fields{"role": "1"})
	m.say(m.host, speechtest.Budget)
	m.say(m.join(ann, ""), speechtest.Chinese)
	m.awaitLines(2)
	return m, ann, outsider
}

func TestATranscriptIsSharedExportedCorrectedAndDeletedLikeARecording(t *testing.T) {
	m, ann, outsider := withATranscript(t)
	assert.Empty(t, rows(m.Owner, "/recordings/page"), "a program that lists recordings gets only videos")
	assert.Equal(t, []any{"Review"}, column(m.Owner, "/recordings/page?kind=transcript", "topic"))
	assert.Equal(t, []any{"ann"}, found(m.Owner, "新版", "name"))
	assert.Equal(t, []any{"owner"}, found(m.Owner, "SIGNED budget", "name"))
	assert.Empty(t, found(ann, "budget", "name"))
	ann.Call("GET /meetings/"+m.id+"/transcript").Refused(404, "A0401")

	m.Owner.Call("PATCH /recordings/1", fields{"sharing": fields{"participants": true}}).OK()
	assert.Len(t, rows(ann, "/meetings/"+m.id+"/transcript?keywords=budget"), 1)
	assert.Len(t, found(ann, "budget", "name"), 1)
	assert.Empty(t, found(outsider, "budget", "name"))
	outsider.Call("POST /recordings/1/open", fields{}).Refused(404, "A0401")
	ann.Call("GET /recordings/1/file?part=vtt").Refused(401, "A0301")
	ann.Call("PATCH /transcripts/lines/1", fields{"text": "No."}).Refused(404, "A0401")
	ann.Call("DELETE /transcripts/lines/1").Refused(404, "A0401")

	file := m.Owner.Call("GET /recordings/1/file?part=vtt")
	assert.Regexp(t, `^WEBVTT\n\n00:00:00.000 --> 00:00:0\d.\d+\nowner: The budget is &lt;b&gt;approved`, string(file.Body))
	assert.Regexp(t, `Review .*\.vtt`, file.Header.Get("Content-Disposition"))
	m.Owner.Call("GET /recordings/1/file?part=video").Refused(404, "A0401")

	m.Owner.Call("PATCH /transcripts/lines/1", fields{"text": " "}).Invalid("text")
	m.Owner.Call("PATCH /transcripts/lines/1", fields{"text": "The plan\nis approved."}).OK()
	m.Owner.Call("DELETE /transcripts/lines/2").OK()
	assert.Empty(t, found(m.Owner, "budget", "name"))
	pass := m.Guest.Call("POST /recordings/open", fields{"token": shareByLink(m.Owner, fields{})}).Text("pass")
	var byLink reading
	m.Guest.Call("POST /recordings/1/transcript", fields{"pass": pass}).Into(&byLink)
	assert.Equal(t, []string{"owner: The plan is approved."}, byLink.spoken())
	assert.False(t, byLink.Own)

	m.Owner.Call("DELETE /recordings/1?shelf=mine").OK()
	assert.Empty(t, found(m.Owner, "plan", "name"))
	assert.Empty(t, m.lines())
	m.Guest.Call("POST /recordings/1/transcript", fields{"pass": pass}).Refused(404, "A0401")
	m.Owner.Call("DELETE /recordings/1?shelf=bin").OK()
	assert.Equal(t, "line_not_found", m.Owner.Call("DELETE /transcripts/lines/1").Reason)

	log := string(m.Owner.Call("GET /audit/page?pageSize=300").Body)
	for _, action := range []string{"Read a transcript", "Exported a transcript", "Corrected a transcript", "Changed who sees a transcript", "Deleted a transcript", "Searched transcripts"} {
		assert.Contains(t, log, action)
	}
	assert.NotContains(t, log, "approved")
}

func TestMinutesAreADraftUntilTheHostSendsThem(t *testing.T) {
	mailbox := apitest.NewMailbox(t)
	m, ann, outsider := withATranscript(t, func(c *server.Config) { c.Domain = "https://meet.example.com" })
	configure(m.Server, "mail", mailbox.Start().Settings)
	draft := func() (minutes fields) {
		m.Owner.Call("POST /transcripts/1/minutes").OK()
		apitest.Until(t, "the draft is written", func() bool {
			minutes = opened(m.Owner, "1", "minutes").OK()
			return minutes["writing"] == false
		})
		return minutes
	}
	ann.Call("POST /transcripts/1/minutes").Refused(404, "A0401")
	lines, minutes := m.lines(), draft()
	assert.Equal(t, "pen", minutes["model"])
	assert.Equal(t, []any{
		fields{"kind": "summary", "text": "The budget", "at": lines[0]["at"]},
		fields{"kind": "action", "owner": "ann", "text": "send the <plan>", "at": lines[1]["at"]},
	}, minutes["items"])

	m.models.Break(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	failed := draft()
	assert.NotEmpty(t, failed["problem"])
	assert.Equal(t, minutes["items"], failed["items"], "a failure keeps the draft")

	m.Owner.Call("PATCH /recordings/1", fields{"sharing": fields{"company": true}}).OK()
	assert.Empty(t, opened(outsider, "1", "minutes").OK()["items"])
	m.Owner.Call("PATCH /recordings/1", fields{"sharing": fields{"company": false}}).OK()
	edit := fields{"revision": 1, "items": append(minutes["items"].([]any), fields{"kind": "decision", "text": "Ship it"})}
	m.Owner.Call("PUT /transcripts/1/minutes", edit).OK()
	assert.Equal(t, "minutes_changed", m.Owner.Call("PUT /transcripts/1/minutes", edit).Reason)
	assert.Equal(t, "minutes_changed", m.Owner.Call("POST /transcripts/1/minutes/send", fields{"revision": 1}).Reason)

	for range 2 {
		assert.Equal(t, true, m.Owner.Call("POST /transcripts/1/minutes/send", fields{"revision": 2}).OK()["sent"])
	}
	letter := mailbox.Take("ann@example.com")
	assert.Equal(t, "Minutes: Review", letter.Subject)
	assert.Regexp(t, `(?s)A language model drafted.*Decisions\s+- Ship it.*- ann: send the <plan>\s+https://meet.example.com/recordings\?tab=transcripts&open=1&at=\d+`, letter.Text())
	assert.Len(t, rows(m.Owner, "/audit/page?keywords="+url.QueryEscape("Sent minutes")), 1)
	m.Owner.Call("PUT /transcripts/1/minutes", fields{"revision": 2, "items": []any{}}).OK()
	assert.Len(t, opened(ann, "1", "minutes").OK()["items"], 3, "readers keep what was sent")
}

func TestAVideoHasOnlyItsOwnLinesAndCanBeTranscribedLater(t *testing.T) {
	outside.UsesProgram(t)
	m := startSpokenMeeting(t)
	_, ann := addAndSignIn(m.Server, "ann", nil)
	guest := m.join(ann, "")
	m.say(m.host, speechtest.Secret)
	m.awaitLines(1)
	for _, turn := range []struct {
		cloud    room.Cloud
		who      *speaker
		sentence speechtest.Pitch
	}{{room.CloudOn, m.host, speechtest.Budget}, {room.CloudPaused, m.host, speechtest.Secret}, {room.CloudOn, guest, speechtest.Chinese}} {
		do(m.host.Person, room.Record{Cloud: turn.cloud})
		apitest.PlayOn(t, turn.who.microphone, 500*time.Millisecond)
		m.say(turn.who, turn.sentence)
	}
	m.awaitLines(4)
	m.host.Send(room.End{})
	awaitStatus(m.Owner, "ready")
	const transcript, video = "1", "2"

	m.Owner.Call("PATCH /recordings/"+video, fields{"sharing": fields{"participants": true}}).OK()
	live := readCues(ann, video)
	want := []string{"owner: " + speechtest.Sentences[speechtest.Budget], "ann: " + speechtest.Sentences[speechtest.Chinese]}
	require.Equal(t, want, live.spoken())
	assert.Zero(t, live.TranscriptID)
	assert.Empty(t, found(ann, "off the record", "inVideo"))
	assert.Equal(t, []any{false, false}, found(m.Owner, "off the record", "inVideo"))
	assert.Equal(t, []any{live.Cues[1].Position}, found(ann, "发布", "position"))
	film := watch(t, m.Owner.Call("GET /recordings/"+video+"/file"))
	heardAt := film.First(0, func(at time.Duration) bool {
		return film.HasTone(at, int(speechtest.Chinese)) && !film.HasTone(at, int(speechtest.Budget)) && !film.HasTone(at, 450)
	})
	assert.InDelta(t, heardAt.Seconds(), live.Cues[1].Position, 0.4, "the line is where its sound is")

	transcribe := func() (r reading) {
		m.Owner.Call("POST /recordings/" + video + "/transcribe").OK()
		apitest.Until(t, "the video is transcribed", func() bool { r = readCues(m.Owner, video); return !r.Transcribing.Queued })
		return r
	}
	assert.Equal(t, live.Cues, transcribe().Cues, "one that has a transcript gets no second")
	m.Owner.Call("DELETE /recordings/" + transcript).OK()
	assert.Empty(t, readCues(ann, video).Cues)
	assert.Equal(t, "transcript_in_bin", m.Owner.Call("POST /recordings/"+video+"/transcribe").Reason)
	m.Owner.Call("DELETE /recordings/" + transcript).OK()
	ann.Call("POST /recordings/"+video+"/transcribe").Refused(404, "A0401")

	m.models.Break(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	assert.Contains(t, transcribe().Transcribing.Problem, "failed")
	m.models.Break(nil)
	later := transcribe()
	require.Equal(t, want, later.spoken())
	assert.InDelta(t, live.Cues[1].Position, later.Cues[1].Position, 0.4)

	// The first release kept only the mix.
	m.Owner.Call("DELETE /recordings/3").OK()
	m.Owner.Call("DELETE /recordings/3").OK()
	voices, _ := filepath.Glob(filepath.Join(m.Config.Data, "recordings/*/voices.gob"))
	require.NoError(t, os.Remove(voices[0]))
	assert.Equal(t, ": "+speechtest.Sentences[speechtest.Budget]+": "+speechtest.Sentences[speechtest.Chinese], strings.Join(transcribe().spoken(), ""))
}
