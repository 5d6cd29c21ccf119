package webinar

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// Progress is what the panel has done with a question.
type Progress string

// These are the stages of a question.
const (
	Open      Progress = "open"
	Answering Progress = "answering" // A panelist is answering it aloud now.
	Answered  Progress = "answered"
	Dismissed Progress = "dismissed"
)

// Name returns the label that is shown in exports.
func (p Progress) Name() fault.Text {
	switch p {
	case Open:
		return fault.NewText("未回答", "Open")
	case Dismissed:
		return fault.NewText("已忽略", "Dismissed")
	default:
		return fault.NewText("已回答", "Answered")
	}
}

// Answer is a panelist's answer to a question.
type Answer struct {
	By   string `json:"by"`
	Text string `json:"text" doc:"Empty for one that was given aloud."`
}

// Question is a viewer's question, with its votes and answers.
type Question struct {
	Text     string    `json:"text"`
	Asker    string    `json:"asker" doc:"Empty if they asked anonymously, and for other viewers."`
	At       time.Time `json:"at"`
	Votes    int       `json:"votes"`
	Progress Progress  `json:"progress" enum:"open,answering,answered,dismissed"`
	Answers  []Answer  `json:"answers,omitempty"`
}

// QuestionRecord is the stored form of a question, after its room has ended.
type QuestionRecord struct {
	ID        store.ID `json:"id"`
	MeetingID store.ID `json:"meetingId"`
	Question
}

var byMeeting = store.Index[QuestionRecord]{Name: "questions.meeting", Key: func(q *QuestionRecord) string { return q.MeetingID.String() }}

// Questions is the table of stored questions.
var Questions = store.Table[QuestionRecord]{
	Name: "questions", ID: func(q *QuestionRecord) *store.ID { return &q.ID }, ErrNotFound: errors.New("no such question"), Indexes: []store.Index[QuestionRecord]{byMeeting},
}

// QuestionsOf lists a webinar's questions, oldest first.
func QuestionsOf(tx *store.Tx, meeting store.ID) ([]*QuestionRecord, error) {
	return Questions.GetAll(tx, slices.Collect(byMeeting.IDs(tx, meeting.String())))
}

// DeleteAllOf deletes a webinar's passes and questions.
func DeleteAllOf(tx *store.Tx, meeting store.ID) error {
	return errors.Join(Passes.Delete(tx, All(tx, meeting, "")...), Questions.Delete(tx, slices.Collect(byMeeting.IDs(tx, meeting.String()))...))
}

// Prune takes one step of a sweep through the questions from before a time.
func Prune(tx *store.Tx, before time.Time, sweep *store.Sweep, keep func(*QuestionRecord) bool) error {
	return Questions.Prune(tx, func(q *QuestionRecord) time.Time { return q.At }, before, sweep, keep)
}
