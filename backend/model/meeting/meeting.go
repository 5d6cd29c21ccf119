// Package meeting owns the stored meetings: their numbers, passcodes, options, invitees and recurrence rules. It writes
// only its own table and indexes. It knows users and groups only by ID.
package meeting

import (
	"crypto/rand"
	"regexp"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
)

// Lengths in characters.
const (
	maxTopic  = 200
	maxAgenda = 2000
)

// Errors about a meeting.
var (
	ErrNoMeeting = fault.Define(fault.NotFound, "meeting_not_found", "会议不存在，请核对后重试", "The meeting does not exist, please check and try again")
	ErrPasscode  = fault.Define(fault.Invalid, "bad_passcode", "入会密码最多 10 位，可用字母、数字和 @ - _ *", "A passcode has up to 10 letters, digits and @ - _ *")
)

// Kind tells a meeting from a webinar.
type Kind string

// The kinds.
const (
	KindMeeting Kind = "meeting"
	KindWebinar Kind = "webinar"
)

// Meeting is the stored record; a room is a meeting while it runs.
type Meeting struct {
	ID       store.ID `json:"id"`
	HostID   store.ID `json:"hostId"`
	Kind     Kind     `json:"kind"`
	Personal bool     `json:"personal,omitempty"` // the host's personal meeting room
	Topic    string   `json:"topic"`
	// NamedIn is set while a personal room's topic is generated from its host's name. It is the language of that topic.
	NamedIn fault.Language `json:"namedIn,omitempty"`
	Agenda  string         `json:"agenda,omitempty"`
	Instant bool           `json:"instant,omitempty"` // started, not scheduled
	UsePMI  bool           `json:"usePmi,omitempty"`  // it meets in the personal room, and has no number of its own
	Number  string         `json:"number,omitempty"`
	// SharedNumber is set in place of Number in the later part of a series that has been split; see split.go.
	SharedNumber string `json:"sharedNumber,omitempty"`
	Passcode     string `json:"passcode,omitempty"`
	// LinkSecret signs the meeting's links; see [Meeting.LinkKey]. The API never returns it.
	LinkSecret string  `json:"linkSecret,omitempty"`
	Options    Options `json:"options"`
	Schedule
	Invitees         Invitees   `json:"invitees,omitzero"`
	OptionalInvitees []store.ID `json:"optionalInvitees,omitempty"` // those of Invitees.Users who need not come
	PlaceID          store.ID   `json:"placeId,omitempty"`
	ScheduledBy      store.ID   `json:"scheduledBy,omitempty"` // set if that was not the host
	AlternativeHosts []store.ID `json:"alternativeHosts,omitempty"`
	Webinar          Webinar    `json:"webinar,omitzero"`
	Sequence         int        `json:"sequence,omitempty"` // iCalendar's SEQUENCE, which counts changes
	CreatedAt        time.Time  `json:"createdAt"`
}

var (
	byNumber = store.Index[Meeting]{Name: "meetings.number", Key: func(m *Meeting) string { return m.Number }, ErrDuplicate: ErrNumberTaken}
	byHost   = store.Index[Meeting]{Name: "meetings.host", Key: func(m *Meeting) string { return m.HostID.String() }}
)

// Meetings is the table of meetings. Write through [Save].
var Meetings = store.Table[Meeting]{
	Name:        "meetings",
	ID:          func(m *Meeting) *store.ID { return &m.ID },
	ErrNotFound: ErrNoMeeting,
	Indexes:     []store.Index[Meeting]{byNumber, bySharedNumber, byHost, personalRooms, agendaIndex, byEnd},
	Digest:      digest,
}

var passcodeShape = regexp.MustCompile(`^[a-zA-Z0-9@_*-]{0,10}$`)

// Save checks m and stores it. A new meeting gets an ID and a number.
func Save(tx *store.Tx, m *Meeting) (err error) {
	if m.Topic, err = normalize.Required(m.Topic, maxTopic); err != nil {
		return fault.InField("topic", err)
	}
	if m.Passcode = normalize.Code(m.Passcode); !passcodeShape.MatchString(m.Passcode) {
		return fault.InField("passcode", ErrPasscode)
	}
	if m.Agenda, err = normalize.Paragraphs(m.Agenda, maxAgenda); err != nil {
		return fault.InField("agenda", err)
	}
	if m.UsePMI {
		m.Number, m.SharedNumber = "", ""
	} else if m.Number == "" && m.SharedNumber == "" {
		m.Number = freeNumber(tx)
	}
	if m.Number != "" && m.LinkSecret == "" {
		m.LinkSecret = rand.Text()
	}
	return Meetings.Put(tx, m)
}

// ByNumber finds a meeting by a number as a person typed or pasted it.
func ByNumber(tx *store.Tx, text string) (*Meeting, error) {
	number, err := ParseNumber(text)
	if err != nil {
		return nil, fault.InField("number", err)
	}
	return Meetings.Find(tx, byNumber, number)
}

// HostedBy lists all of a host's meetings, their personal room included.
func HostedBy(tx *store.Tx, host store.ID) ([]*Meeting, error) {
	return Meetings.GetAll(tx, slices.Collect(byHost.IDs(tx, host.String())))
}
