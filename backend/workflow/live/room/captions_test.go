package room

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/meeting"
)

func withCaptions(s *testRoom) *testRoom {
	s.features, s.Transcription = Features, Transcription{Available: true, Translates: true}
	return s
}

// listeningEffects describes the orders to speech recognition since the last call.
func (s *testRoom) listeningEffects() (orders []string) {
	for _, e := range s.otherEffects {
		switch e := e.(type) {
		case Listen:
			orders = append(orders, fmt.Sprint("listen ", e.Breakout, " saved ", e.Terms.Saved, e.Languages))
		case StopListening:
			orders = append(orders, fmt.Sprint("stop ", e.Breakout))
		}
	}
	s.otherEffects = nil
	return orders
}

func (c *client) captions() (texts []string) {
	for _, message := range c.received {
		if caption, ok := message.(Caption); ok {
			texts = append(texts, caption.Name+":"+caption.Text+":"+caption.Translation)
		}
	}
	return texts
}

func (c *client) history() []Caption {
	var all []Caption
	for from := 0; ; {
		c.send(LoadCaptions{from})
		page, _ := last[CaptionPage](c.received)
		if all, from = append(all, page.Captions...), page.Next; from == 0 {
			return all
		}
	}
}

func said(name, text string) Recognized {
	return Recognized{Caption: Caption{ID: text, Speaker: Speaker{Name: name}, Text: text}}
}

func TestSpeechIsRecognisedOnlyWhileItIsReadOrSaved(t *testing.T) {
	s := withCaptions(newTestRoom(t, meeting.Options{}))
	owner, ann := s.owner(), s.guest("Ann")
	assert.Empty(t, s.listeningEffects())

	ann.send(ReadCaptions{On: true})
	assert.Equal(t, Transcription{Available: true, Translates: true, Rooms: []Breakout{MainRoom}}, owner.Room.Transcription)
	owner.send(SaveTranscript{true})
	ann.send(ReadCaptions{})
	assert.True(t, ann.Room.Transcription.Saved)
	owner.send(SaveTranscript{false})
	assert.Equal(t, []string{"listen 0 saved false []", "listen 0 saved true []", "stop 0"}, s.listeningEffects())
	assert.Empty(t, ann.Room.Transcription.Rooms)
}

func TestPolicyRequiresOrForbidsATranscriptInARunningRoom(t *testing.T) {
	s := withCaptions(newTestRoom(t, meeting.Options{}))
	owner, plan := s.owner(), s.Plan
	plan.Transcription.Required = true
	s.handle(PlanChanged(plan))
	assert.Equal(t, "transcript_required", owner.send(SaveTranscript{false}))

	plan.Transcription = Transcription{}
	s.handle(PlanChanged(plan))
	assert.Equal(t, "transcription_off", owner.send(SaveTranscript{true}))
	assert.Equal(t, "transcription_off", owner.send(ReadCaptions{On: true}))
	assert.Equal(t, []string{"listen 0 saved true []", "stop 0"}, s.listeningEffects())
}

func TestCaptionsStayInTheirBreakoutWhichIsNeverSaved(t *testing.T) {
	s := withCaptions(newTestRoom(t, meeting.Options{}))
	owner, ann := s.owner(), s.guest("Ann")
	owner.send(SaveTranscript{true})
	owner.send(ReadCaptions{On: true})
	ann.send(ReadCaptions{On: true})
	owner.send(PlanBreakouts{[]string{"A"}, true})
	s.listeningEffects()
	owner.send(OpenBreakouts{})
	assert.Contains(t, s.listeningEffects(), "listen 1 saved false []")

	aside := said("Ann", "aside")
	aside.Breakout = 1
	s.handle(aside)
	s.handle(said("Owner", "main"))
	assert.Equal(t, [][]string{{"Owner:main:"}, {"Ann:aside:"}}, [][]string{owner.captions(), ann.captions()})
	assert.Len(t, owner.history(), 1)

	owner.send(Recall{})
	s.handle(aside) // The last words come back after the breakout has closed.
	bob := s.guest("Bob")
	owner.send(Assign{bob.Self, 1})
	owner.send(OpenBreakouts{})
	assert.Empty(t, bob.history(), "the next group does not read what the last one said")
	assert.Len(t, owner.history(), 1)
}

func TestViewersGetNeitherTheRehearsalNorEachOthersNames(t *testing.T) {
	s := withCaptions(newWebinar(t))
	s.Webinar.Rehearsing, s.WantsTranscript = true, true
	owner := s.owner()
	owner.send(ReadCaptions{On: true})
	assert.Equal(t, []string{"listen 0 saved false []"}, s.listeningEffects())
	owner.send(GoLive{})
	viewer := s.guest("Vera")
	viewer.send(ReadCaptions{On: true})

	rehearsed, asked := said("Owner", "rehearsed"), said("Victor", "asked")
	rehearsed.Rehearsal, asked.Alias = true, 7
	s.handle(rehearsed)
	s.handle(asked)
	assert.Equal(t, []string{"Owner:rehearsed:", "Victor:asked:"}, owner.captions())
	assert.Equal(t, []string{":asked:"}, viewer.captions())
	assert.Equal(t, []Caption{{ID: "asked", Speaker: Speaker{Alias: 7}, Text: "asked"}}, viewer.history())
}

func TestACaptionIsOneMessageForAnyAudienceAndItsTranslationGoesToItsReaders(t *testing.T) {
	s := withCaptions(newWebinar(t))
	s.Capacity = 500
	owner := s.owner()
	var viewers []*client
	for i := range 200 {
		viewers = append(viewers, s.guest("Viewer"))
		viewers[i].send(ReadCaptions{true, []fault.Language{"", fault.Chinese}[i%2]})
	}
	s.wait(TickInterval)
	s.wait(TickInterval)
	assert.Equal(t, []string{"listen 0 saved false []", "listen 0 saved false [zh-cn]"}, s.listeningEffects())
	assert.Len(t, s.Apply(said("Owner", "counted"), s.now), 1)

	s.handle(said("Owner", "hello"))
	s.handle(Translated{"hello", fault.Chinese, "你好"})
	assert.Equal(t, []string{"Owner:hello:"}, viewers[0].captions())
	assert.Equal(t, []string{"Owner:hello:", "Owner:hello:你好"}, viewers[1].captions())
	assert.Empty(t, owner.captions())
}

func TestALateJoinerReadsTheWholeHistoryWithOneMarkForAnOutage(t *testing.T) {
	s := withCaptions(newTestRoom(t, meeting.Options{}))
	owner := s.owner()
	owner.send(SaveTranscript{true})
	for i := range 2*captionPage + 5 {
		s.handle(said("Owner", fmt.Sprint(i)))
	}
	s.handle(RecognitionSlow{})
	assert.Equal(t, CaptionsLate, owner.Room.Transcription.Trouble)
	for range 3 {
		s.handle(Recognized{Caption: Caption{Gap: true}, Trouble: CaptionsUnavailable})
		s.handle(RecognitionSlow{})
	}
	assert.Equal(t, CaptionsUnavailable, owner.Room.Transcription.Trouble)
	s.handle(Recognized{})
	assert.Empty(t, owner.Room.Transcription.Trouble)

	history := s.guest("Late").history()
	require.Len(t, history, 2*captionPage+6)
	assert.True(t, history[len(history)-1].Gap)
}

func TestAnOlderClientIsToldInTheChat(t *testing.T) {
	s := withCaptions(newTestRoom(t, meeting.Options{}))
	owner := s.owner()
	owner.send(SaveTranscript{true})
	s.features = nil
	old := s.guest("Old")
	s.wait(TickInterval)
	s.wait(TickInterval)
	assert.IsType(t, Snapshot{}, old.received[0])
	require.Len(t, old.Chat, 1)
	assert.Equal(t, savedNotice.Chinese, old.Chat[0].Text)
	assert.Empty(t, owner.Chat)
}
