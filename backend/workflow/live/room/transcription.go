package room

import (
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
)

// These errors refuse a command about captions.
var (
	ErrNoTranscription    = fault.Define(fault.Forbidden, "transcription_off", "此会议不能使用字幕和转写", "Captions and transcripts are not available in this meeting")
	ErrTranscriptRequired = fault.Define(fault.Forbidden, "transcript_required", "会议策略要求保存转写", "Meeting policy requires a transcript")
)

// Trouble says what is wrong with the captions. It is empty while they work.
type Trouble string

// These are the kinds of trouble.
const (
	CaptionsLate        Trouble = "late"
	CaptionsUnavailable Trouble = "unavailable"
)

// Transcription is what everyone in a room is told about speech recognition.
type Transcription struct {
	Available  bool `json:"available" doc:"A speech server is set, and policy allows its use."`
	Translates bool `json:"translates" doc:"A language model is set too."`
	Required   bool `json:"required" doc:"Policy does not let the hosts stop saving."`

	Rooms        []Breakout `json:"rooms,omitempty" doc:"Where speech is being transcribed now; 0 is the main room."`
	Saved        bool       `json:"saved" doc:"The main room's transcript is being saved. That of a breakout never is."`
	Trouble      Trouble    `json:"trouble,omitempty" enum:"late,unavailable"`
	Untranslated bool       `json:"untranslated,omitempty" doc:"The last translation failed."`
}

// These effects drive speech recognition.
type (
	// Listen starts recognising the speech in the main room or in a breakout, or changes how that is done.
	Listen struct {
		Breakout  Breakout
		Speakers  []Speaker        // These people may speak.
		Languages []fault.Language // Somebody reads a translation into each of these.
		Terms     ListeningTerms
		Run       attendance.Run // This and the owner are those of a saved transcript.
		Owner     store.ID
	}
	// StopListening ends a [Listen]. What has been said already is still recognised.
	StopListening struct{ Breakout Breakout }
)

// ListeningTerms are what people have been told about their speech. They apply to what is said from then on, however
// long it takes to recognise.
type ListeningTerms struct {
	Saved     bool
	Rehearsal bool // It is for a webinar's panel only.
}

// A Speaker is a seat as a caption names it.
type Speaker struct {
	Seat  SeatID `json:"seat"`
	Name  string `json:"name"`
	Alias int    `json:"alias,omitempty" doc:"Set for a viewer, whose name other viewers do not get."`
}

// SaveTranscript starts or stops saving what is said in the main room. The transcript belongs to the meeting's owner.
type SaveTranscript struct {
	On bool `json:"on"`
}

func (SaveTranscript) Type() string  { return "saveTranscript" }
func (SaveTranscript) minRank() rank { return rankCoHost }

func (c SaveTranscript) run(s *step, by *seat) error {
	switch {
	case c.On && !s.Transcription.Available:
		return ErrNoTranscription
	case !c.On && s.Transcription.Required:
		return ErrTranscriptRequired
	}
	s.WantsTranscript, s.keeper = c.On, by
	return nil
}

// syncTranscription compares where speech should be recognised with what was last ordered, and emits the difference.
// It also puts the result into the [Room], so nobody is transcribed without being told.
func (s *step) syncTranscription() {
	t := &s.Transcription
	t.Saved = t.Available && (s.WantsTranscript || t.Required) && !s.Webinar.Rehearsing
	t.Rooms = s.roomsToTranscribe()
	for _, was := range s.listening {
		if !slices.Contains(t.Rooms, was.Breakout) {
			s.emit(StopListening{was.Breakout})
		}
	}
	orders := convert(t.Rooms, s.listenOrder)
	for _, order := range orders {
		if !slices.ContainsFunc(s.listening, order.equals) {
			s.emit(order)
		}
	}
	if s.listening = orders; len(orders) == 0 {
		t.Trouble, t.Untranslated = "", false
		return
	}
	s.tellOlderClientsOfCaptions()
}

// roomsToTranscribe lists the main room if its transcript is saved, and every room in which somebody reads captions.
func (st *State) roomsToTranscribe() (rooms []Breakout) {
	if !st.Transcription.Available {
		return nil
	}
	for _, x := range st.Seats {
		wanted := x.captions.On || st.Transcription.Saved && x.Breakout == MainRoom
		if wanted && x.Place == Inside && !slices.Contains(rooms, x.Breakout) {
			rooms = append(rooms, x.Breakout)
		}
	}
	slices.Sort(rooms)
	return rooms
}

func (st *State) termsIn(breakout Breakout) ListeningTerms {
	return ListeningTerms{Saved: st.Transcription.Saved && breakout == MainRoom, Rehearsal: st.Webinar.Rehearsing}
}

func (st *State) listenOrder(in Breakout) Listen {
	order := Listen{Breakout: in, Terms: st.termsIn(in), Run: st.Run(), Owner: st.HostID}
	for _, x := range st.Seats {
		if x.Place != Inside || x.Breakout != in {
			continue
		}
		if x.Role != Viewer {
			order.Speakers = append(order.Speakers, Speaker{Seat: x.ID, Name: x.Name})
		} else if x.Talking {
			order.Speakers = append(order.Speakers, Speaker{x.ID, x.Name, x.Alias})
		}
		if lang := x.captions.Language; lang != "" && st.Transcription.Translates && !slices.Contains(order.Languages, lang) {
			order.Languages = append(order.Languages, lang)
		}
	}
	return order
}

func (l Listen) equals(other Listen) bool {
	return l.Breakout == other.Breakout && l.Terms == other.Terms && slices.Equal(l.Speakers, other.Speakers) && slices.Equal(l.Languages, other.Languages)
}
