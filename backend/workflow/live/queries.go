package live

import (
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow/live/room"
)

// ErrNoRoom is returned for a meeting that is not running.
var ErrNoRoom = fault.Define(fault.NotFound, "room_not_found", "会议已结束", "The meeting has ended")

var errNotInside = fault.Define(fault.NotFound, "seat_not_inside", "该成员不在会议中", "That person is not in the meeting")

// Summary is a room as an administrator sees it.
type Summary struct {
	Number    string    `json:"number"`
	Topic     string    `json:"topic" doc:"That of a confidential meeting is replaced."`
	HostName  string    `json:"hostName"`
	People    int       `json:"people"`
	StartedAt time.Time `json:"startedAt"`

	meeting  store.ID
	occupant store.ID   // This is [room.Plan.OccupantID].
	origin   string     // The room's join link starts with this address.
	users    []store.ID // These signed-in users are inside.
	date     string     // This is the key of [room.Plan.Date].
	begun    bool

	list         store.ID   // This is [room.Plan.ListID].
	called       []store.ID // This is [room.Plan.Called].
	confidential bool
	streaming    bool
}

// List returns the running rooms, oldest first.
func (r *Rooms) List() (rooms []Summary) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, running := range r.open {
		rooms = append(rooms, *running.summary.Load())
	}
	slices.SortFunc(rooms, func(a, b Summary) int { return a.StartedAt.Compare(b.StartedAt) })
	return rooms
}

// HasUser reports whether a user is inside a meeting's room.
func (r *Rooms) HasUser(meeting, user store.ID) bool {
	running := r.find(meeting)
	return running != nil && slices.Contains(running.summary.Load().users, user)
}

// SeatCount counts the people in a meeting's room, waiting ones included.
func (r *Rooms) SeatCount(meeting store.ID) int {
	if running := r.find(meeting); running != nil {
		return running.summary.Load().People
	}
	return 0
}

// PollsAndQuestions returns the polls and the questions of a meeting's running room, which are stored only when it ends.
func (r *Rooms) PollsAndQuestions(meeting store.ID) (polls []*poll.Result, questions []*webinar.QuestionRecord) {
	for _, running := range r.all() {
		if running.summary.Load().occupant == meeting {
			running.read(func(s *room.State) { polls, questions = s.PollResults(), s.QuestionRecords() })
		}
	}
	return polls, questions
}

// Connections lists everyone in the room with that number.
func (r *Rooms) Connections(number string) (all []room.Connection, err error) {
	err = ErrNoRoom
	r.byNumber(number).read(func(s *room.State) { all, err = s.Connections(), nil })
	return all, err
}

// SeatCredentials identify an HTTP caller who has a seat. Guests have no token, so the seat's key takes its place.
type SeatCredentials struct {
	Number string `path:"number"`
	Key    string `header:"X-Seat-Key" doc:"From the room's snapshot."`
}

// PollResults returns the polls of a running room to its host or a co-host.
func (r *Rooms) PollResults(seat SeatCredentials) (results []*poll.Result, err error) {
	err = room.ErrNotSeated
	r.byNumber(seat.Number).read(func(s *room.State) { results, err = s.PollResultsFor(seat.Key) })
	return results, err
}
