package planning

import (
	"errors"
	"maps"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// Answer is what an invitee has said. It is empty until they answer.
type Answer string

// The answers.
const (
	Yes   Answer = "yes"
	No    Answer = "no"
	Maybe Answer = "maybe"
)

// maxDates is how many single dates of one series an invitee can answer for.
const maxDates = 500

// ErrTooManyDates refuses one more answer for a single date.
var ErrTooManyDates = fault.Define(fault.Invalid, "too_many_answers", "最多单独回复 {max} 场，请改为回复整个系列", "You can answer for {max} single dates; answer for the series instead").With("max", maxDates)

// Invitee is a user, or else an address that belongs to no user.
type Invitee struct {
	UserID store.ID `json:"userId,omitempty"`
	Email  string   `json:"email,omitempty"`
}

// Response holds one invitee's answers to one meeting.
type Response struct {
	ID        store.ID `json:"id"`
	MeetingID store.ID `json:"meetingId"`
	Invitee
	Series Answer            `json:"series,omitempty"`
	Dates  map[string]Answer `json:"dates,omitempty"` // by occurrence ID
}

// For returns the answer that holds for an occurrence. With "", it is the answer for the series.
func (r *Response) For(occurrence string) Answer {
	if answer, own := r.Dates[occurrence]; own {
		return answer
	}
	return r.Series
}

func meetingKey(meeting store.ID) string { return meeting.String() + " " }

func (r *Response) key() string { return meetingKey(r.MeetingID) + r.UserID.String() + " " + r.Email }

var (
	errNoResponse   = errors.New("no response")
	responsesByKey  = store.Index[Response]{Name: "responses.key", Key: (*Response).key}
	responsesByUser = store.Index[Response]{Name: "responses.user", Key: func(r *Response) string { return r.UserID.String() }}
	refusalsByUser  = store.Index[Response]{Name: "responses.refusals", Key: func(r *Response) string {
		if r.Series != No && !slices.Contains(slices.Collect(maps.Values(r.Dates)), No) {
			return ""
		}
		return r.UserID.String()
	}}
	responses = store.Table[Response]{
		Name: "responses", ID: func(r *Response) *store.ID { return &r.ID }, ErrNotFound: errNoResponse, Indexes: []store.Index[Response]{responsesByKey, responsesByUser, refusalsByUser},
	}
)

// ResponseOf returns an invitee's response to a meeting, which is empty if they have not answered.
func ResponseOf(tx *store.Tx, meeting store.ID, who Invitee) (*Response, error) {
	blank := &Response{MeetingID: meeting, Invitee: who}
	found, err := responses.Find(tx, responsesByKey, blank.key())
	if errors.Is(err, errNoResponse) {
		return blank, nil
	}
	return found, err
}

// RefusalsOf returns a user's responses that decline at least one date, by their meetings.
func RefusalsOf(tx *store.Tx, user store.ID) (map[store.ID]Response, error) {
	found, err := responses.GetAll(tx, slices.Collect(refusalsByUser.IDs(tx, user.String())))
	byMeeting := map[store.ID]Response{}
	for _, r := range found {
		byMeeting[r.MeetingID] = *r
	}
	return byMeeting, err
}

func responseIDs(tx *store.Tx, meeting store.ID) []store.ID {
	return slices.Collect(responsesByKey.Between(tx, meetingKey(meeting), meetingKey(meeting)+"\xff"))
}

// ResponsesTo lists every response to a meeting.
func ResponsesTo(tx *store.Tx, meeting store.ID) ([]*Response, error) {
	return responses.GetAll(tx, responseIDs(tx, meeting))
}

// Give stores an answer for one occurrence. With "", it is for the series, and replaces the answers for single dates.
func (r *Response) Give(tx *store.Tx, occurrence string, answer Answer) error {
	if occurrence == "" {
		r.Series, r.Dates = answer, nil
		return responses.Put(tx, r)
	}
	dates := map[string]Answer{}
	maps.Copy(dates, r.Dates)
	if dates[occurrence], r.Dates = answer, dates; len(dates) > maxDates {
		return ErrTooManyDates
	}
	return responses.Put(tx, r)
}

// DeleteResponses removes every response to a meeting.
func DeleteResponses(tx *store.Tx, meeting store.ID) error {
	return responses.Delete(tx, responseIDs(tx, meeting)...)
}

// AskAgain forgets the answers that were given for one occurrence alone, because it has moved.
func AskAgain(tx *store.Tx, meeting store.ID, occurrence string) error {
	all, err := ResponsesTo(tx, meeting)
	all = slices.DeleteFunc(all, func(r *Response) bool { return r.Dates[occurrence] == "" })
	for _, r := range all {
		delete(r.Dates, occurrence)
	}
	return errors.Join(err, responses.Put(tx, all...))
}

// CopyResponses gives the later part of a series the responses to the series that it was split from.
func CopyResponses(tx *store.Tx, from, to store.ID) error {
	all, err := ResponsesTo(tx, from)
	for _, r := range all {
		r.ID, r.MeetingID = 0, to
	}
	return errors.Join(err, responses.Put(tx, all...))
}
