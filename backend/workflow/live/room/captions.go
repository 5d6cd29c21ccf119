package room

import (
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/socket"
)

const (
	// maxCaptions is how many captions a room keeps for those who join late. That is about a day of talking.
	maxCaptions = 15_000
	captionPage = 300
)

// A Caption is what one person said between two pauses.
type Caption struct {
	ID string `json:"id"`
	Speaker
	At          time.Time `json:"at" doc:"When they began. Captions may arrive out of this order."`
	Text        string    `json:"text"`
	Translation string    `json:"translation,omitempty" doc:"Into the reader's language. It comes later, when the caption is sent again."`
	Gap         bool      `json:"gap,omitempty" doc:"Somebody spoke, and it could not be transcribed."`
}

// CaptionPage answers a [LoadCaptions].
type CaptionPage struct {
	Captions []Caption `json:"captions"`
	Next     int       `json:"next,omitempty" doc:"If there are more, the from of the next page."`
}

func (Caption) Type() string     { return "caption" }
func (CaptionPage) Type() string { return "captionPage" }

func (Caption) Feature() socket.Feature     { return Captions }
func (CaptionPage) Feature() socket.Feature { return Captions }

// A keptCaption is a caption in the room's history, which is never stored.
type keptCaption struct {
	Caption
	breakout     Breakout
	rehearsal    bool
	translations map[fault.Language]string
}

func (v visibility) canHear(c *keptCaption) bool {
	return v.inside && v.breakout == c.breakout && (!v.viewer || !c.rehearsal)
}

func (c *keptCaption) shownTo(viewer bool, lang fault.Language) Caption {
	shown := c.Caption
	if shown.Translation = c.translations[lang]; viewer && c.Alias != 0 {
		shown.Name = ""
	}
	return shown
}

// ReadCaptions says whether the sender wants captions, and in which language. A restart of the server forgets it,
// so a client sends it again after each snapshot.
type ReadCaptions struct {
	On       bool           `json:"on"`
	Language fault.Language `json:"language,omitempty" enum:"zh-cn,en" doc:"Without it, they are not translated."`
}

func (ReadCaptions) Type() string  { return "readCaptions" }
func (ReadCaptions) minRank() rank { return rankViewer }

func (c ReadCaptions) run(s *step, by *seat) error {
	switch {
	case !c.On:
		c.Language = ""
	case !s.Transcription.Available:
		return ErrNoTranscription
	case c.Language != "" && c.Language != fault.Chinese && c.Language != fault.English:
		return errMalformed
	}
	by.captions = c
	return nil
}

// LoadCaptions asks for a page of the captions so far, oldest first.
type LoadCaptions struct {
	From int `json:"from,omitempty"`
}

func (LoadCaptions) Type() string  { return "loadCaptions" }
func (LoadCaptions) minRank() rank { return rankViewer }

func (c LoadCaptions) run(s *step, by *seat) error {
	page, view := CaptionPage{Captions: []Caption{}}, by.visibility()
	for i := max(0, c.From); i < len(s.captions) && page.Next == 0; i++ {
		if len(page.Captions) == captionPage {
			page.Next = i
		} else if kept := s.captions[i]; view.canHear(kept) {
			page.Captions = append(page.Captions, kept.shownTo(view.viewer, by.captions.Language))
		}
	}
	s.send(by, page)
	return nil
}

// Recognized is the input for an utterance that has come back from the speech server, or that never will.
type Recognized struct {
	Caption   // Without text or a gap, it only reports the trouble.
	Breakout  Breakout
	Rehearsal bool
	Trouble   Trouble
}

func (r Recognized) applyTo(s *step) {
	s.Transcription.Trouble = r.Trouble
	if r.Text == "" && (!r.Gap || s.endsInGap(r.Breakout)) {
		return
	}
	if r.Breakout != MainRoom && !s.Breakouts.Open { // Other people may be in that breakout when it opens again.
		return
	}
	if len(s.captions) == maxCaptions {
		s.captions = slices.Delete(s.captions, 0, maxCaptions/10)
	}
	kept := &keptCaption{Caption: r.Caption, breakout: r.Breakout, rehearsal: r.Rehearsal}
	s.captions = append(s.captions, kept)
	s.sendCaption(kept, "")
}

func (st *State) endsInGap(in Breakout) bool {
	last := st.lastCaption(func(c *keptCaption) bool { return c.breakout == in })
	return last != nil && last.Gap
}

func (st *State) lastCaption(match func(*keptCaption) bool) *keptCaption {
	for _, kept := range slices.Backward(st.captions) {
		if match(kept) {
			return kept
		}
	}
	return nil
}

// RecognitionSlow is the input for an utterance that has waited too long for the speech server, and is still waiting.
type RecognitionSlow struct{}

func (RecognitionSlow) applyTo(s *step) {
	if s.Transcription.Trouble == "" {
		s.Transcription.Trouble = CaptionsLate
	}
}

// Translated is the input for a caption's translation. Its text is empty if that has failed.
type Translated struct {
	ID       string
	Language fault.Language
	Text     string
}

func (t Translated) applyTo(s *step) {
	kept := s.lastCaption(func(c *keptCaption) bool { return c.ID == t.ID })
	if s.Transcription.Untranslated = t.Text == ""; kept == nil || t.Text == "" {
		return
	}
	if kept.translations == nil {
		kept.translations = map[fault.Language]string{}
	}
	kept.translations[t.Language] = t.Text
	s.sendCaption(kept, t.Language)
}

// sendCaption sends a caption to those who read a language, or with "" to all readers. It is encoded once for the
// viewers and once for the others, however many they are.
func (s *step) sendCaption(kept *keptCaption, lang fault.Language) {
	readers := map[bool][]ConnID{}
	for _, x := range s.Seats {
		if view := x.visibility(); x.conn != 0 && x.captions.On && view.canHear(kept) && (lang == "" || x.captions.Language == lang) {
			readers[view.viewer] = append(readers[view.viewer], x.conn)
		}
	}
	for viewers, conns := range readers {
		s.emit(Multicast{conns, kept.shownTo(viewers, lang)})
	}
}

// RestoreCaptions gives a room that is being reopened the history of its saved transcript.
func (st *State) RestoreCaptions(saved []Caption) {
	st.captions = convert(saved[max(0, len(saved)-maxCaptions):], func(c Caption) *keptCaption { return &keptCaption{Caption: c} })
}
