// Package poll owns the polls that are prepared for a meeting, the rules of a poll while a room runs, and the stored
// results afterwards. It touches only its own buckets, inside the caller's transaction.
package poll

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
)

// Lengths are in characters.
const (
	maxQuestion = 300
	maxOption   = 100
	maxOptions  = 10
)

// These errors refuse a poll or a vote.
var (
	ErrOptions = fault.Define(fault.Invalid, "poll_options", "投票需要 2 到 10 个互不相同的选项", "A poll needs 2 to 10 different options")
	ErrNotOpen = fault.Define(fault.Invalid, "poll_not_open", "投票已结束", "The poll is closed")
	ErrVoted   = fault.Define(fault.Invalid, "poll_voted", "您已经投过票了", "You have already voted")
	ErrChoice  = fault.Define(fault.Invalid, "poll_choice", "请选择有效的选项", "That is not a choice in this poll")
	errCorrect = fault.Define(fault.Invalid, "poll_correct", "正确答案须是选项之一，单选题只能有一个", "A right answer is one of the options, and a single choice has only one")
)

// Phase is how far a poll has come.
type Phase string

// These are the phases, in their usual order.
const (
	Draft  Phase = "draft" // Only hosts can see it.
	Open   Phase = "open"
	Closed Phase = "closed"
	Shared Phase = "shared" // It is closed, and everyone can see the counts.
)

// Definition is the part of a poll that a host writes.
type Definition struct {
	Question  string   `json:"question"`
	Options   []string `json:"options"`
	Multiple  bool     `json:"multiple" doc:"A voter may choose several options."`
	Anonymous bool     `json:"anonymous" doc:"Nothing links a voter to their choice."`
	Correct   []int    `json:"correct,omitempty" doc:"For a quiz, the places of the right options. Voters get them once the counts are shared."`
}

// Ballot is one person's vote in a poll that is not anonymous.
type Ballot struct {
	Name    string `json:"name"`
	Choices []int  `json:"choices" doc:"Places among the options, from 0."`
	Seat    string `json:"seat,omitempty" doc:"Tells two voters of one name apart."`
}

// Poll is one question with its votes. An anonymous poll keeps the counts and who has voted, but no ballots.
type Poll struct {
	Definition
	Phase   Phase            `json:"phase"`
	Counts  []int            `json:"counts"`
	Voted   map[string]bool  `json:"voted"`
	Ballots []Ballot         `json:"ballots,omitempty"`
	Chosen  map[string][]int `json:"chosen,omitempty"` // It has the same choices as the ballots, by person.
	Title   string           `json:"title,omitempty"`  // This is the title of the [Questionnaire] that the question is part of.
}

// New validates a definition, and returns a draft poll.
func New(w Definition) (p Poll, err error) {
	if w.Question, err = normalize.Required(w.Question, maxQuestion); err != nil {
		return p, err
	}
	var options []string
	for _, given := range w.Options {
		option, err := normalize.Required(given, maxOption)
		if err != nil {
			return p, err
		}
		if slices.Contains(options, option) || len(options) == maxOptions {
			return p, ErrOptions
		}
		options = append(options, option)
	}
	if w.Options = options; len(options) < 2 {
		return p, ErrOptions
	}
	if w.Correct = sortedSet(w.Correct); len(w.Correct) > 0 && !w.allows(w.Correct) {
		return p, errCorrect
	}
	return Poll{Definition: w, Phase: Draft, Counts: make([]int, len(options)), Voted: map[string]bool{}}, nil
}

func sortedSet(places []int) []int { return slices.Compact(slices.Sorted(slices.Values(places))) }

// allows reports whether somebody could make these choices, which must be sorted.
func (d Definition) allows(choices []int) bool {
	n := len(choices)
	return n > 0 && (n == 1 || d.Multiple) && choices[0] >= 0 && choices[n-1] < len(d.Options)
}

// Vote counts a ballot, unless that person has voted already.
func (p *Poll) Vote(person string, b Ballot) error {
	b.Choices = sortedSet(b.Choices)
	switch {
	case p.Phase != Open:
		return ErrNotOpen
	case p.Voted[person]:
		return ErrVoted
	case !p.allows(b.Choices):
		return ErrChoice
	}
	p.Voted[person] = true
	for _, choice := range b.Choices {
		p.Counts[choice]++
	}
	if !p.Anonymous {
		if p.Ballots = append(p.Ballots, b); p.Chosen == nil {
			p.Chosen = map[string][]int{}
		}
		p.Chosen[person] = b.Choices
	}
	return nil
}

// Result is what is kept of a poll after its room has ended. It does not say who took part in an anonymous poll.
type Result struct {
	ID        store.ID  `json:"id"`
	MeetingID store.ID  `json:"meetingId"`
	At        time.Time `json:"at"` // This is when its room opened.
	Title     string    `json:"title,omitempty"`
	Definition
	Voters  int      `json:"voters"`
	Counts  []int    `json:"counts"`
	Ballots []Ballot `json:"ballots,omitempty"`
}

// Result returns the poll's result so far, as a copy that later votes do not change.
func (p *Poll) Result(meeting store.ID, at time.Time) *Result {
	return &Result{MeetingID: meeting, At: at, Title: p.Title, Definition: p.Definition, Voters: len(p.Voted), Counts: slices.Clone(p.Counts), Ballots: slices.Clone(p.Ballots)}
}

var byMeeting = store.Index[Result]{Name: "polls.meeting", Key: func(r *Result) string { return r.MeetingID.String() }}

// Results holds the polls of rooms that have ended.
var Results = store.Table[Result]{
	Name: "polls", ID: func(r *Result) *store.ID { return &r.ID }, ErrNotFound: errors.New("no such poll"), Indexes: []store.Index[Result]{byMeeting},
}

// ResultsOf lists a meeting's results, oldest first.
func ResultsOf(tx *store.Tx, meeting store.ID) ([]*Result, error) {
	return Results.GetAll(tx, slices.Collect(byMeeting.IDs(tx, meeting.String())))
}

// DeleteResultsOf deletes a meeting's results.
func DeleteResultsOf(tx *store.Tx, meeting store.ID) error {
	return Results.Delete(tx, slices.Collect(byMeeting.IDs(tx, meeting.String()))...)
}

// Prune takes one step of a sweep through the results from before a time.
func Prune(tx *store.Tx, before time.Time, sweep *store.Sweep, keep func(*Result) bool) error {
	return Results.Prune(tx, func(r *Result) time.Time { return r.At }, before, sweep, keep)
}
