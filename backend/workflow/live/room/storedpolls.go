package room

import (
	"time"

	"meetclub/backend/model/poll"
	"meetclub/backend/model/webinar"
)

// These types are the stored form of the polls and of a webinar's questions; see [StoredVersion].

type storedPoll struct {
	ID int `json:"id"`
	storedDefinition
	Phase   poll.Phase       `json:"phase"`
	Counts  []int            `json:"counts"`
	Voted   map[string]bool  `json:"voted"`
	Ballots []storedBallot   `json:"ballots,omitempty"`
	Chosen  map[string][]int `json:"chosen,omitempty"`
	Set     int              `json:"set,omitempty"`
	Title   string           `json:"title,omitempty"`
}

type storedDefinition struct {
	Question  string   `json:"question"`
	Options   []string `json:"options"`
	Multiple  bool     `json:"multiple"`
	Anonymous bool     `json:"anonymous"`
	Correct   []int    `json:"correct,omitempty"`
}

type storedBallot struct {
	Name    string `json:"name"`
	Choices []int  `json:"choices"`
	Seat    string `json:"seat,omitempty"`
}

type storedQuestion struct {
	ID       int              `json:"id"`
	Text     string           `json:"text"`
	Asker    string           `json:"asker"`
	At       time.Time        `json:"at"`
	Progress webinar.Progress `json:"progress"`
	Answers  []storedAnswer   `json:"answers,omitempty"`
	Person   string           `json:"person"`
	Voters   map[string]bool  `json:"voters"`
}

type storedAnswer struct {
	By   string `json:"by"`
	Text string `json:"text"`
}

func storePoll(p *roomPoll) storedPoll {
	ballots := convert(p.Ballots, func(b poll.Ballot) storedBallot { return storedBallot(b) })
	return storedPoll{p.ID, storedDefinition(p.Definition), p.Phase, p.Counts, p.Voted, ballots, p.Chosen, p.Set, p.Title}
}

func loadPoll(p storedPoll) *roomPoll {
	ballots := convert(p.Ballots, func(b storedBallot) poll.Ballot { return poll.Ballot(b) })
	return &roomPoll{p.ID, p.Set, poll.Poll{Title: p.Title, Chosen: p.Chosen, Definition: poll.Definition(p.storedDefinition), Phase: p.Phase, Counts: p.Counts, Voted: p.Voted, Ballots: ballots}}
}

func storeQuestion(q *roomQuestion) storedQuestion {
	answers := convert(q.Answers, func(a webinar.Answer) storedAnswer { return storedAnswer(a) })
	return storedQuestion{q.ID, q.Text, q.Asker, q.At, q.Progress, answers, q.Person, q.Voters}
}

func loadQuestion(q storedQuestion) *roomQuestion {
	answers := convert(q.Answers, func(a storedAnswer) webinar.Answer { return webinar.Answer(a) })
	asked := webinar.Question{Text: q.Text, Asker: q.Asker, At: q.At, Votes: len(q.Voters), Progress: q.Progress, Answers: answers}
	return &roomQuestion{ID: q.ID, Question: asked, Person: q.Person, Voters: q.Voters, lastSentVotes: asked.Votes}
}
