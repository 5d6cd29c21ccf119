package meetingapi

import (
	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/workflow/schedule"
)

func (h *Handlers) answerRoutes() {
	rest.Handle(h.Router, "PUT /meetings/{id}/response", rest.SignedIn, "Answer an invitation", h.answer)
	rest.Handle(h.Router, "GET /meetings/{id}/responses", rest.SignedIn, "List the answers to a meeting that you host", h.listAnswers)
	rest.Handle(h.Router, "POST /invitations/read", rest.Anyone, "Read the invitation that a mailed link stands for", h.readMailedInvitation)
	rest.Handle(h.Router, "POST /invitations/answer", rest.Anyone, "Answer it", h.answerByLink)
}

// AnswerForm is an answer to an invitation.
type AnswerForm struct {
	Answer     planning.Answer `json:"answer" enum:"yes,no,maybe"`
	Occurrence string          `json:"occurrenceId,omitempty" maxLength:"15" doc:"Without it, the answer is for the series, and replaces those for single dates."`
}

func (h *Handlers) answer(c *rest.Call, in *rest.BodyByID[AnswerForm]) (meetingView, error) {
	m, err := h.Schedule.Answer(c.Caller(), in.ID, in.Body.Occurrence, in.Body.Answer)
	return h.viewMeeting(c, m, err)
}

type answersQuery struct {
	ID         store.ID `path:"id"`
	Occurrence string   `query:"occurrenceId" maxLength:"15" doc:"Without it, the answers for the series."`
}

func (h *Handlers) listAnswers(c *rest.Call, in *answersQuery) ([]schedule.InviteeAnswer, error) {
	return h.Schedule.Answers(c.Caller(), in.ID, in.Occurrence)
}

// InvitationToken names an invitation by the token in its link.
type InvitationToken struct {
	Token string `json:"token" maxLength:"1000"`
}

type answeredDate struct {
	Date   occurrence      `json:"date"`
	Answer planning.Answer `json:"answer" enum:"yes,no,maybe,"`
}

type mailedInvitation struct {
	Topic   string          `json:"topic"`
	Host    string          `json:"host"`
	Place   string          `json:"place"`
	Repeats string          `json:"repeats" doc:"The rule in words."`
	JoinURL string          `json:"joinUrl"`
	Answer  planning.Answer `json:"answer" enum:"yes,no,maybe," doc:"For the series."`
	Dates   []answeredDate  `json:"dates" doc:"The next 30 that have not ended."`
}

func (h *Handlers) readMailedInvitation(c *rest.Call, in *rest.Body[InvitationToken]) (mailedInvitation, error) {
	const listed = 30
	m, err := h.Schedule.ReadInvitation(c.Caller(), in.Body.Token)
	if err != nil {
		return mailedInvitation{}, err
	}
	view := mailedInvitation{m.Topic, m.Host.DisplayName, m.PlaceName, m.RepeatsWithExceptions().In(c.Language), m.Link, m.Response.Series, []answeredDate{}}
	for date := range m.Occurrences(c.Now.Add(-meeting.MaxDuration), meeting.Forever()) {
		if len(view.Dates) == listed {
			break
		} else if date.End.After(c.Now) {
			view.Dates = append(view.Dates, answeredDate{occurrence(date), m.Response.For(date.ID)})
		}
	}
	return view, nil
}

type linkAnswerForm struct {
	InvitationToken
	AnswerForm
}

func (h *Handlers) answerByLink(c *rest.Call, in *rest.Body[linkAnswerForm]) (rest.None, error) {
	return rest.None{}, h.Schedule.AnswerByLink(c.Caller(), in.Body.Token, in.Body.Occurrence, in.Body.Answer)
}
