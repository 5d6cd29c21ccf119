package room

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
)

// StoredVersion is the version of the types in the files stored*.go, which are all that a
// saved room is made of. They are apart from the socket's types so that either can
// change without the other. Where the two are converted directly, a new field on one
// side fails to compile until somebody has decided what the other side does with it.
//
// Version 0 is the first release's. Version 1 only adds fields, whose zero values are right for it. Version 2 keeps
// the chat apart, in parts that [EncodeChat] makes. In version 3 a later part may replace a line.
const StoredVersion = 3

type storedRoom struct {
	Meeting           storedMeeting   `json:"room"`
	MeetingID         store.ID        `json:"meetingId"`
	OccupantID        store.ID        `json:"occupantId"`
	Date              storedDate      `json:"date,omitzero"`
	HostID            store.ID        `json:"hostId"`
	HostKey           string          `json:"hostKey"`
	Capacity          int             `json:"capacity"`
	JoinBeforeHost    bool            `json:"joinBeforeHost"`
	AuthenticatedOnly bool            `json:"authenticatedOnly"`
	RealNames         RealNames       `json:"realNames"`
	AutoRecord        string          `json:"autoRecord"`
	WantsTranscript   bool            `json:"transcript,omitempty"`
	PolicyLocks       map[string]bool `json:"policyLocks"`
	Confidential      bool            `json:"confidential,omitempty"`
	ListID            store.ID        `json:"listId,omitempty"`
	Called            []store.ID      `json:"called,omitempty"`
	Expelled          []store.ID      `json:"expelled,omitempty"`

	Seats         []storedSeat     `json:"seats"`
	Absent        []storedSeat     `json:"absent,omitempty"`
	HostHasJoined bool             `json:"hosted"`
	LastNumber    int              `json:"numbered"`
	Chat          []storedLine     `json:"chat,omitempty"` // Only versions 0 and 1 have it.
	Files         []storedFile     `json:"files"`
	Polls         []storedPoll     `json:"polls"`
	PollsDrafted  bool             `json:"pollsDrafted,omitempty"`
	Questions     []storedQuestion `json:"questions"`
	RecordingKey  string           `json:"tape"`
	StreamedTo    string           `json:"streamedTo,omitempty"`
	LastAlias     int              `json:"aliases"`
	Removed       []storedRemoval  `json:"removed"`
}

type storedDate struct {
	Key   string    `json:"key"`
	Start time.Time `json:"start"`
}

type storedMeeting struct {
	Number    string          `json:"number"`
	Topic     string          `json:"topic"`
	OwnerName string          `json:"hostName"`
	Passcode  string          `json:"passcode"`
	JoinURL   string          `json:"joinUrl"`
	Watermark bool            `json:"watermark"`
	StartedAt time.Time       `json:"startedAt"`
	Controls  storedControls  `json:"controls"`
	Breakouts storedBreakouts `json:"breakouts"`
	Webinar   storedWebinar   `json:"webinar"`
	Recording storedRecording `json:"recording"`
}

type storedControls struct {
	Locked             bool      `json:"locked"`
	WaitingRoom        bool      `json:"waitingRoom"`
	MuteOnEntry        bool      `json:"muteOnEntry"`
	NoUnmuting         bool      `json:"noUnmuting"`
	OnlyHostsShare     bool      `json:"onlyHostsShare"`
	Spotlight          SeatID    `json:"spotlight"`
	ViewerChat         ChatScope `json:"viewerChat"`
	SlowSeconds        int       `json:"slowSeconds"`
	AnonymousQuestions bool      `json:"anonymousQuestions"`
	ChatLimit          ChatLimit `json:"chatLimit,omitempty"`
	KeepChat           bool      `json:"keepChat,omitempty"`
	NotesLocked        bool      `json:"notesLocked,omitempty"`
}

type storedBreakouts struct {
	Names    []string  `json:"names,omitempty"`
	Open     bool      `json:"open"`
	RecallAt time.Time `json:"recallAt,omitzero"`
}

type storedWebinar struct {
	On         bool `json:"on"`
	Rehearsing bool `json:"rehearsing"`
	Viewers    int  `json:"viewers"`
}

type storedRecording struct {
	Cloud        Cloud `json:"cloud"`
	CloudAllowed bool  `json:"cloudAllowed"`
	LocalAllowed bool  `json:"localAllowed"`
}

type storedFile struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// Encode returns the room, without its chat, in the current stored form.
func (st *State) Encode() ([]byte, error) {
	return json.Marshal(storedRoom{
		Meeting: storedMeeting{
			st.Number, st.Topic, st.OwnerName, st.Passcode, st.JoinURL, st.Watermark, st.StartedAt,
			storedControls(st.Controls), storedBreakouts(st.Breakouts), storedWebinar(st.Webinar), storedRecording(st.Recording),
		},
		MeetingID: st.MeetingID, OccupantID: st.OccupantID, Date: storedDate(st.Date), HostID: st.HostID, HostKey: st.HostKey, Capacity: st.Capacity,
		JoinBeforeHost: st.JoinBeforeHost, AuthenticatedOnly: st.AuthenticatedOnly, RealNames: st.RealNames,
		AutoRecord: st.AutoRecord, WantsTranscript: st.WantsTranscript, PolicyLocks: st.PolicyLocks,
		Confidential: st.Confidential, ListID: st.ListID, Called: st.Called, Expelled: st.Expelled,
		HostHasJoined: st.HostHasJoined, LastNumber: st.LastNumber, RecordingKey: st.RecordingKey, LastAlias: st.LastAlias, PollsDrafted: st.PollsDrafted,
		StreamedTo: st.stream.savedAddress(),

		Seats: convert(st.Seats, storeSeat), Absent: convert(st.Absent, storeSeat),
		Polls: convert(st.Polls, storePoll), Questions: convert(st.Questions, storeQuestion),
		Files:   convert(st.Files, func(f File) storedFile { return storedFile(f) }),
		Removed: convert(st.Removed, func(r removal) storedRemoval { return storedRemoval(r) }),
	})
}

// Decode reads a room that this release or an earlier one has saved. chat holds the results of [EncodeChat], oldest
// first.
func Decode(version int, encoded []byte, chat ...[]byte) (*State, error) {
	if version > StoredVersion {
		return nil, fmt.Errorf("the room was saved in version %d, by a later release", version)
	}
	var r storedRoom
	if err := json.Unmarshal(encoded, &r); err != nil {
		return nil, err
	}
	for _, part := range chat {
		var lines []storedLine
		if err := json.Unmarshal(part, &lines); err != nil {
			return nil, err
		}
		r.Chat = append(r.Chat, lines...)
	}
	m := r.Meeting
	st := &State{
		Plan: Plan{
			Room: Room{
				Number: m.Number, Topic: m.Topic, HostName: m.OwnerName, Passcode: m.Passcode, JoinURL: m.JoinURL, Watermark: m.Watermark, StartedAt: m.StartedAt,
				Controls: Controls(m.Controls), Breakouts: Breakouts(m.Breakouts), Webinar: Webinar(m.Webinar), Recording: Recording(m.Recording),
				Confidential: r.Confidential,
			},
			MeetingID: r.MeetingID, OccupantID: r.OccupantID, Date: meeting.Date(r.Date), HostID: r.HostID, OwnerName: m.OwnerName, HostKey: r.HostKey, Capacity: r.Capacity,
			JoinBeforeHost: r.JoinBeforeHost, AuthenticatedOnly: r.AuthenticatedOnly, RealNames: r.RealNames,
			AutoRecord: r.AutoRecord, WantsTranscript: r.WantsTranscript, PolicyLocks: r.PolicyLocks, ListID: cmp.Or(r.ListID, r.OccupantID), Called: r.Called,
		},
		HostHasJoined: r.HostHasJoined, LastNumber: r.LastNumber, RecordingKey: r.RecordingKey, LastAlias: r.LastAlias, PollsDrafted: r.PollsDrafted,
		Expelled: r.Expelled, stream: interruptedStream(r.StreamedTo),

		Seats: convert(r.Seats, loadSeat), Absent: convert(r.Absent, loadSeat),
		Polls: convert(r.Polls, loadPoll), Questions: convert(r.Questions, loadQuestion),
		Files: convert(r.Files, func(f storedFile) File { return File(f) }),
	}
	if st.Date.Start.IsZero() { // An earlier version did not save the date, so the run counts as one of its own.
		st.Date = meeting.DateOfRun(st.StartedAt)
	}
	var lines []ChatLine
	for _, line := range r.Chat {
		lines = withLine(lines, loadLine(line))
	}
	st.setChat(lines)
	st.setRemoved(convert(r.Removed, func(r storedRemoval) removal { return removal(r) }))
	return st, nil
}

func convert[From, To any](items []From, each func(From) To) (converted []To) {
	for _, item := range items {
		converted = append(converted, each(item))
	}
	return converted
}
