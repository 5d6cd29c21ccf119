package presence

import (
	"time"

	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
)

// These list the messages of the presence socket in each direction.
var (
	FromClient = socket.Protocol{MaxBytes: 8 << 10, Incoming: socket.Catalogue{SignOn{}, Follow{}}}
	FromServer = socket.Protocol{MaxBytes: 64 << 10, Incoming: socket.Catalogue{Status{}, Ring{}, RingStopped{}, RingAnswered{}, MissedCalls{}, AccountChanged{}, NoticesChanged{}, UnknownCommand{}}}
)

// These features have been added to the presence socket since the first release.
const (
	MissedCallsFeature    socket.Feature = "missedCalls"
	AccountChangesFeature socket.Feature = "accountChanges"
)

// SignOn is the first message. A person is online for as long as they have such a socket open.
type SignOn struct {
	Token    string           `json:"token"`
	Features []socket.Feature `json:"features,omitempty" doc:"Those that the client knows. With none it gets only the first release's messages."`
}

// Follow replaces the list of people whose state a tab is sent. Its own user is always included.
type Follow struct {
	Users []store.ID `json:"users"`
}

// Status gives one person's state. It is sent when they are first followed, and after each change.
type Status struct {
	UserID store.ID `json:"userId"`
	State  State    `json:"state" enum:"online,offline,inMeeting,break,leave,offWork"`
}

// Ring is an incoming call: a colleague invites this person into a room.
type Ring struct {
	ID     string `json:"id"`
	From   string `json:"from"`
	Avatar string `json:"avatar"`
	Topic  string `json:"topic"`
	Path   string `json:"path" doc:"Of the join screen, with the passcode."`
}

// RingStopped says that a ring is over, perhaps because another tab answered.
type RingStopped struct {
	ID string `json:"id"`
}

// Outcome is how a ring ended.
type Outcome string

// These are the outcomes.
const (
	Accepted   Outcome = "accepted"
	Declined   Outcome = "declined"
	Unanswered Outcome = "unanswered"
)

// RingAnswered tells the caller how their call ended.
type RingAnswered struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome" enum:"accepted,declined,unanswered"`
}

// MissedCall is a ring that nobody answered before it stopped.
type MissedCall struct {
	UserID store.ID  `json:"userId" doc:"The caller's."`
	From   string    `json:"from"`
	Topic  string    `json:"topic"`
	At     time.Time `json:"at"`
}

// MissedCalls is the whole list, oldest first. It is sent when the socket opens and after each change.
type MissedCalls struct {
	Calls []MissedCall `json:"calls"`
}

// AccountChanged says that the user's own account, such as their role, should be read again.
type AccountChanged struct{}

// UnknownCommand refuses a message of a type that this release does not have. The socket stays open.
type UnknownCommand struct {
	Command string `json:"command"`
}

func (MissedCalls) Feature() socket.Feature    { return MissedCallsFeature }
func (AccountChanged) Feature() socket.Feature { return AccountChangesFeature }

func (SignOn) Type() string         { return "signOn" }
func (Follow) Type() string         { return "follow" }
func (Status) Type() string         { return "status" }
func (Ring) Type() string           { return "ring" }
func (RingStopped) Type() string    { return "ringStopped" }
func (RingAnswered) Type() string   { return "ringAnswered" }
func (MissedCalls) Type() string    { return "missedCalls" }
func (AccountChanged) Type() string { return "accountChanged" }
func (UnknownCommand) Type() string { return "refused" }
