package room

import (
	"cmp"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/poll"
)

// These errors refuse a command about a poll.
var (
	ErrNoPoll    = fault.Define(fault.NotFound, "poll_not_found", "该投票已被删除", "That poll has been deleted")
	ErrPollBegun = fault.Define(fault.Invalid, "poll_begun", "投票已经发起，不能再修改", "A poll that has been opened cannot be changed")
)

// A roomPoll is one question. A poll of several questions is a set of them, which an older client shows one by one.
type roomPoll struct {
	ID  int
	Set int // It is the same for all questions of a set, and 0 for a question that stands alone.
	poll.Poll
}

// Poll is a poll as one seat may see it. It adds or replaces the one with its ID.
type Poll struct {
	ID int `json:"id"`
	poll.Definition
	Phase   poll.Phase    `json:"phase" enum:"draft,open,closed,shared"`
	Voted   bool          `json:"voted" doc:"You have."`
	Voters  int           `json:"voters" doc:"0 while the counts are hidden."`
	Counts  []int         `json:"counts,omitempty" doc:"For hosts, and for everyone once they are shared."`
	Ballots []poll.Ballot `json:"ballots,omitempty" doc:"For hosts, once a named poll is closed."`

	Set    int    `json:"set,omitempty" doc:"The same for the questions of one poll, which are in order of id. Whatever runs or deletes one does so to all."`
	Title  string `json:"title,omitempty"`
	Chosen []int  `json:"chosen,omitempty" doc:"Your choices, unless the poll is anonymous."`
}

// PollDeleted removes a poll.
type PollDeleted struct {
	ID int `json:"id"`
}

func (Poll) Type() string        { return "poll" }
func (PollDeleted) Type() string { return "pollDeleted" }

func (p *roomPoll) seenBy(x *seat) (Poll, bool) {
	view := x.visibility()
	seen := Poll{ID: p.ID, Definition: p.Definition, Phase: p.Phase, Voted: p.Voted[x.Person], Set: p.Set, Title: p.Title, Chosen: p.Chosen[x.Person]}
	if view.moderator || p.Phase == poll.Shared {
		seen.Voters, seen.Counts = len(p.Voted), slices.Clone(p.Counts)
	} else {
		seen.Correct = nil
	}
	if view.moderator && p.Phase != poll.Open {
		seen.Ballots = slices.Clip(p.Ballots)
	}
	return seen, view.moderator || view.inside && p.Phase != poll.Draft
}

// sendPoll sends a poll to those recipients who may see it.
func (s *step) sendPoll(p *roomPoll, recipients func(*seat) bool) {
	for _, x := range s.Seats {
		if recipients(x) {
			if seen, may := p.seenBy(x); may {
				s.send(x, seen)
			}
		}
	}
}

func (st *State) poll(id int) (*roomPoll, error) {
	if i := slices.IndexFunc(st.Polls, func(p *roomPoll) bool { return p.ID == id }); i >= 0 {
		return st.Polls[i], nil
	}
	return nil, ErrNoPoll
}

// pollSet returns a question together with the others of its set.
func (st *State) pollSet(id int) (set []*roomPoll, err error) {
	p, err := st.poll(id)
	if err != nil {
		return nil, err
	}
	for _, other := range st.Polls {
		if other == p || p.Set != 0 && other.Set == p.Set {
			set = append(set, other)
		}
	}
	return set, nil
}

// PollResults returns the results of every poll that has been opened.
func (st *State) PollResults() (results []*poll.Result) {
	for _, p := range st.Polls {
		if p.Phase != poll.Draft {
			results = append(results, p.Result(st.OccupantID, st.StartedAt))
		}
	}
	return results
}

// DraftPoll adds a poll, or rewrites one that is still a draft.
type DraftPoll struct {
	ID int `json:"id,omitempty"`
	poll.Definition
}

func (DraftPoll) Type() string  { return "draftPoll" }
func (DraftPoll) minRank() rank { return rankCoHost }

func (c DraftPoll) run(s *step, _ *seat) error {
	if c.ID == 0 {
		return s.addPoll(poll.Questionnaire{Questions: []poll.Definition{c.Definition}}, nil)
	}
	draft, err := poll.New(c.Definition)
	if err != nil {
		return err
	}
	p, err := s.poll(c.ID)
	switch {
	case err != nil:
		return err
	case p.Phase != poll.Draft:
		return ErrPollBegun
	}
	draft.Title = p.Title
	p.Poll = draft
	s.sendPoll(p, everyone)
	return nil
}

// DraftPollSet adds a poll of one or more questions, or replaces one that is still a draft.
type DraftPollSet struct {
	Replaces int `json:"replaces,omitempty" doc:"The id of any of that draft's questions."`
	poll.Questionnaire
}

func (DraftPollSet) Type() string  { return "draftPollSet" }
func (DraftPollSet) minRank() rank { return rankCoHost }

func (c DraftPollSet) run(s *step, _ *seat) (err error) {
	var old []*roomPoll
	if c.Replaces != 0 {
		if old, err = s.pollSet(c.Replaces); err != nil {
			return err
		}
		if old[0].Phase != poll.Draft {
			return ErrPollBegun
		}
	}
	return s.addPoll(c.Questionnaire, old)
}

// addPoll adds the questions of a poll as drafts, in place of the old ones.
func (s *step) addPoll(form poll.Questionnaire, old []*roomPoll) error {
	drafts, err := form.Drafts()
	if err != nil {
		return err
	}
	if len(s.Polls)-len(old)+len(drafts) > poll.MaxQuestions {
		return poll.ErrTooMany
	}
	s.deletePolls(old)
	set := 0
	if len(drafts) > 1 {
		set = s.LastNumber + 1 // This is the ID of its first question.
	}
	for _, draft := range drafts {
		p := &roomPoll{s.nextNumber(), set, draft}
		s.Polls = append(s.Polls, p)
		s.sendPoll(p, (*seat).hasSnapshot)
	}
	return nil
}

// draftPreparedPolls adds the polls that were prepared for the meeting, once it has a host. Later changes to them apply
// to the meeting's next run.
func (s *step) draftPreparedPolls() {
	if s.PollsDrafted || !s.HostHasJoined || len(s.PreparedPolls) == 0 {
		return
	}
	s.PollsDrafted = true
	for _, form := range s.PreparedPolls {
		_ = s.addPoll(form, nil) // It was checked when it was prepared. One that no longer fits is left out.
	}
}

func (s *step) deletePolls(set []*roomPoll) {
	for _, p := range set {
		s.Polls = slices.DeleteFunc(s.Polls, func(other *roomPoll) bool { return other == p })
		s.sendAll(PollDeleted{p.ID}, func(x *seat) bool { return x.Place == Inside })
	}
}

// RunPoll opens or closes a poll, or shares its counts.
type RunPoll struct {
	ID    int        `json:"id"`
	Phase poll.Phase `json:"phase" enum:"open,closed,shared"`
}

func (RunPoll) Type() string  { return "runPoll" }
func (RunPoll) minRank() rank { return rankCoHost }

func (c RunPoll) run(s *step, _ *seat) error {
	set, err := s.pollSet(c.ID)
	if err != nil {
		return err
	}
	if !slices.Contains([]poll.Phase{poll.Open, poll.Closed, poll.Shared}, c.Phase) {
		return errMalformed
	}
	for _, p := range set {
		p.Phase = c.Phase
		s.sendPoll(p, everyone)
	}
	return nil
}

// DeletePoll deletes a poll with its votes.
type DeletePoll struct {
	ID int `json:"id"`
}

func (DeletePoll) Type() string  { return "deletePoll" }
func (DeletePoll) minRank() rank { return rankCoHost }

func (c DeletePoll) run(s *step, _ *seat) error {
	set, err := s.pollSet(c.ID)
	s.deletePolls(set)
	return err
}

// Vote answers an open poll. A person has one vote, even if they have joined from several devices.
type Vote struct {
	ID      int   `json:"id"`
	Choices []int `json:"choices" doc:"Places among the options, from 0."`
}

func (Vote) Type() string  { return "vote" }
func (Vote) minRank() rank { return rankViewer }

func (c Vote) run(s *step, by *seat) error {
	p, err := s.poll(c.ID)
	if err != nil {
		return err
	}
	if err := p.Vote(by.Person, poll.Ballot{Name: by.Name, Choices: c.Choices, Seat: string(by.ID)}); err != nil {
		return err
	}
	s.sendPoll(p, func(x *seat) bool { return x.Person == by.Person || x.rank() >= rankCoHost })
	return nil
}

// PollResultsFor is [State.PollResults] for an HTTP caller, who must be a host or a co-host.
func (st *State) PollResultsFor(seatKey string) ([]*poll.Result, error) {
	_, err := st.byKey(seatKey, rankCoHost)
	if err := cmp.Or(err, st.CheckExport()); err != nil {
		return nil, err
	}
	return st.PollResults(), nil
}
