package webhook

import (
	"time"

	"meetclub/backend/base/store"
)

// Event is a kind of thing that happens.
type Event string

// The events.
const (
	MeetingCreated    Event = "meeting.created"
	MeetingUpdated    Event = "meeting.updated"
	MeetingDeleted    Event = "meeting.deleted"
	MeetingStarted    Event = "meeting.started"
	MeetingEnded      Event = "meeting.ended"
	ParticipantJoined Event = "participant.joined"
	ParticipantLeft   Event = "participant.left"
	RecordingReady    Event = "recording.ready"
	TranscriptReady   Event = "transcript.ready"
	UserCreated       Event = "user.created"
	UserDisabled      Event = "user.disabled"
	Ping              Event = "ping" // sent when an administrator tests an endpoint
)

// neverDropped reports whether an event is queued even beyond [MaxWaiting]. These come one at a time, and only from
// meetings that really ran.
func (e Event) neverDropped() bool {
	return e == MeetingStarted || e == MeetingEnded || e == RecordingReady || e == TranscriptReady
}

// Scheduled is the payload of [MeetingCreated], [MeetingUpdated] and [MeetingDeleted].
type Scheduled struct {
	MeetingID store.ID  `json:"meetingId"`
	Number    string    `json:"meetingNumber"`
	Topic     string    `json:"topic"` // This must be the meeting's public topic, which hides that of a confidential one.
	HostID    store.ID  `json:"hostId"`
	StartsAt  time.Time `json:"startsAt,omitzero"` // It is zero for a meeting with no fixed time.
	Minutes   int       `json:"minutes,omitempty"`
	Timezone  string    `json:"timezone,omitempty"`
	Recurring bool      `json:"recurring"`
	Webinar   bool      `json:"webinar"`
}

// Meeting is the payload of [MeetingStarted] and [MeetingEnded].
type Meeting struct {
	MeetingID store.ID  `json:"meetingId"`
	Number    string    `json:"meetingNumber"`
	Topic     string    `json:"topic"`
	HostID    store.ID  `json:"hostId"`
	StartedAt time.Time `json:"startedAt"` // when its room opened, which tells the runs of one meeting apart
}

// Recording is the payload of [RecordingReady].
type Recording struct {
	Meeting
	RecordingID store.ID `json:"recordingId"`
	Seconds     int      `json:"seconds"`
}

// Participant is the payload of [ParticipantJoined] and [ParticipantLeft].
type Participant struct {
	Meeting
	ParticipantID string    `json:"participantId"`    // their seat
	UserID        store.ID  `json:"userId,omitempty"` // 0 for a guest
	Name          string    `json:"name"`
	Role          string    `json:"role"`
	JoinedAt      time.Time `json:"joinedAt"`
	LeftAt        time.Time `json:"leftAt,omitzero"`
}

// Transcript is the payload of [TranscriptReady].
type Transcript struct {
	Meeting
	TranscriptID store.ID `json:"transcriptId"`
	RecordingID  store.ID `json:"recordingId,omitempty"` // set if it was made from a video afterwards
}

// User is the payload of [UserCreated] and [UserDisabled].
type User struct {
	UserID         store.ID `json:"userId"`
	DisplayName    string   `json:"displayName"`
	Email          string   `json:"email,omitempty"`
	EmployeeNumber string   `json:"employeeNumber,omitempty"`
	GroupID        store.ID `json:"groupId,omitempty"`
	Disabled       bool     `json:"disabled"`
}
