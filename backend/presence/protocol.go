package presence

import (
	"meetclub/backend/socket"
	"meetclub/backend/store"
)

// The two directions of the presence socket.
var (
	FromClient = socket.Protocol{MaxBytes: 8 << 10, Incoming: socket.Catalogue{SignOn{}, Follow{}}}
	FromServer = socket.Protocol{MaxBytes: 64 << 10, Incoming: socket.Catalogue{Status{}, Ring{}, RingStopped{}, RingAnswered{}}}
)

// SignOn opens the socket. A person is online for as long as they have one.
type SignOn struct {
	Token string `json:"token"`
}

// Follow is the whole list of people whose state a tab shows, besides its own user's.
type Follow struct {
	Users []store.ID `json:"users"`
}

// Status is one person's state, at first and after each change.
type Status struct {
	UserID store.ID `json:"userId"`
	State  State    `json:"state" enum:"online,offline,inMeeting,break,leave,offWork"`
}

// Ring is a colleague asking this person into a room.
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

// The outcomes.
const (
	Accepted   Outcome = "accepted"
	Declined   Outcome = "declined"
	Unanswered Outcome = "unanswered"
)

// RingAnswered tells the caller.
type RingAnswered struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome" enum:"accepted,declined,unanswered"`
}

func (SignOn) Type() string       { return "signOn" }
func (Follow) Type() string       { return "follow" }
func (Status) Type() string       { return "status" }
func (Ring) Type() string         { return "ring" }
func (RingStopped) Type() string  { return "ringStopped" }
func (RingAnswered) Type() string { return "ringAnswered" }
