package schedule

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/mail"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/outbox"
	"meetclub/backend/model/planning"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/notify"
)

const answerPurpose = "answer"

// Errors about answering an invitation.
var (
	ErrNotInvitee = fault.Define(fault.Invalid, "not_invitee", "只有受邀者可以回复", "Only those who are invited can answer")
	ErrAnswerLink = fault.Define(fault.NotFound, "invitation_gone", "此邀请已失效，会议可能已取消", "This invitation no longer holds; the meeting may have been cancelled")
)

// An answerTicket is what the link in an invitation proves: who was invited to which meeting.
type answerTicket struct {
	Meeting store.ID `json:"m"`
	Created int64    `json:"c"` // A restored database may give the ID to another meeting.
	planning.Invitee
}

// answerLink returns the link with which an invitee answers. Opening it answers nothing, because mail scanners open every
// link. The token is in the fragment, so it reaches no log.
func (p *planner) answerLink(domain string, m *meeting.Meeting, who planning.Invitee, only *meeting.Occurrence) (string, error) {
	ticket, _ := json.Marshal(answerTicket{m.ID, m.CreatedAt.Unix(), who}) // Plain values cannot fail.
	token, err := p.auth.SignStatement(answerPurpose, string(ticket), meeting.Forever())
	fragment := url.Values{"token": {token}}
	if only != nil {
		fragment.Set("date", only.ID)
	}
	return domain + "/answer#" + fragment.Encode(), err
}

// invitation returns the meeting and the invitee that a link's token stands for, if that invitation still holds.
func (p *planner) invitation(token string) (*meeting.Meeting, planning.Invitee, error) {
	var ticket answerTicket
	_ = json.Unmarshal([]byte(p.auth.VerifyStatement(answerPurpose, token, p.Now)), &ticket) // A bad token finds no meeting.
	m, err := meeting.Meetings.Get(p.Tx, ticket.Meeting)
	if err != nil || m.CreatedAt.Unix() != ticket.Created || p.nameOfInvitee(m, ticket.Invitee) == "" {
		return nil, planning.Invitee{}, ErrAnswerLink
	}
	return m, ticket.Invitee, nil
}

// nameOfInvitee returns what to call somebody, or "" unless the meeting invites them.
func (p *planner) nameOfInvitee(m *meeting.Meeting, who planning.Invitee) string {
	if who.UserID == 0 && m.InvitesAddress(who.Email) && !account.IsDisabledAddress(p.Tx, who.Email) {
		return who.Email
	}
	user, err := account.Users.Get(p.Tx, who.UserID)
	if err != nil || user.Disabled || user.ID == m.HostID || !m.Involves(account.MemberOf(p.Tx, user)) {
		return ""
	}
	return user.DisplayName
}

// Answer stores the caller's answer to an invitation, for one occurrence or, with "", for the series.
func (s *Service) Answer(by workflow.Caller, id store.ID, occurrence string, answer planning.Answer) (Summary, error) {
	return write(s, by, func(p *planner) (Summary, error) {
		m, err := visible(p.Tx, p.Caller, id)
		if err != nil {
			return Summary{}, err
		}
		if err := s.answer(p, m, planning.Invitee{UserID: p.Caller.ID}, occurrence, answer); err != nil {
			return Summary{}, err
		}
		return p.show(m)
	})
}

// ReadInvitation returns the meeting that a link's token invites to, with its holder's response. It changes nothing.
func (s *Service) ReadInvitation(by workflow.Caller, token string) (Summary, error) {
	return read(s, by, func(p *planner) (Summary, error) {
		m, who, err := p.invitation(token)
		if err != nil {
			return Summary{}, err
		}
		summary, summaryErr := summarize(p.Tx, m, p.Origin)
		summary.Response, err = planning.ResponseOf(p.Tx, m.ID, who)
		return summary, errors.Join(summaryErr, err)
	})
}

// AnswerByLink is [Service.Answer] for the holder of a link, who need not be signed in.
func (s *Service) AnswerByLink(by workflow.Caller, token, occurrence string, answer planning.Answer) error {
	return s.update(by, func(p *planner) error {
		m, who, err := p.invitation(token)
		if err != nil {
			return err
		}
		return s.answer(p, m, who, occurrence, answer)
	})
}

func (s *Service) answer(p *planner, m *meeting.Meeting, who planning.Invitee, occurrence string, answer planning.Answer) error {
	name := p.nameOfInvitee(m, who)
	if name == "" {
		return ErrNotInvitee
	}
	var only *meeting.Occurrence
	if occurrence != "" {
		date, err := m.Find(occurrence)
		if err != nil {
			return err
		}
		if only = &date; m.Rule == "" {
			only, occurrence = nil, ""
		}
	}
	response, err := planning.ResponseOf(p.Tx, m.ID, who)
	if err != nil {
		return err
	}
	refuses := answer == planning.No && response.For(occurrence) != planning.No
	if err := response.Give(p.Tx, occurrence, answer); err != nil || !refuses || !s.refusalLimiter.Allow(fmt.Sprint(m.ID, who), p.Now) {
		return err
	}
	return p.tellOfRefusal(m, name, only)
}

// tellOfRefusal tells the host, and the delegate who scheduled the meeting, that an invitee is not coming.
func (p *planner) tellOfRefusal(m *meeting.Meeting, name string, only *meeting.Occurrence) error {
	summary, summaryErr := summarize(p.Tx, m, "")
	system, err := settings.Stored.Get(p.Tx)
	if err := errors.Join(summaryErr, err); err != nil {
		return err
	}
	event := notify.Event{
		Title: fault.NewText(name+" 不参加："+summary.Topic, name+" has declined: "+summary.Topic), Button: notify.Open, Path: "/calendar", At: p.Now, Language: p.Language,
		Text: func(lang fault.Language, timezone string) string {
			var lines []string
			for _, line := range summary.timesFor(only, timezone, p.Now) {
				lines = append(lines, line.In(lang))
			}
			return strings.Join(append(lines, summary.numberLine(lang)), "\n")
		},
	}
	event.Notice = summary.refusal(name, only, p.Now)
	told := []store.ID{m.HostID}
	if planning.IsDelegate(p.Tx, m.ScheduledBy, m.HostID) {
		told = append(told, m.ScheduledBy)
	}
	var mails []mail.Message
	for _, user := range p.existing(told) {
		if lang := cmp.Or(fault.Language(user.Locale), p.Language); system.Mail.On() && takesMail(user) {
			mails = append(mails, mail.Message{
				SenderName: system.Title(lang), To: user.Email, Subject: event.Title.In(lang), Text: event.Title.In(lang) + "\n" + event.Text(lang, user.Timezone),
				Domain: cmp.Or(p.DomainFlag, system.General.Domain),
			})
		}
	}
	return errors.Join(outbox.Enqueue(p.Tx, p.Now, mails...), notify.Emit(p.Tx, event, told...))
}

// InviteeAnswer is one line of the list that a host sees.
type InviteeAnswer struct {
	UserID   store.ID        `json:"userId,omitempty"`
	Name     string          `json:"name" doc:"For somebody who was invited by their address, that address."`
	Optional bool            `json:"optional"`
	Answer   planning.Answer `json:"answer" enum:"yes,no,maybe,"`
}

// Answers lists, for those who may host a meeting, everyone who is invited by name or address and whoever else has
// answered. With an occurrence, it gives the answers that hold for that date.
func (s *Service) Answers(by workflow.Caller, id store.ID, occurrence string) ([]InviteeAnswer, error) {
	return read(s, by, func(p *planner) ([]InviteeAnswer, error) {
		m, err := Hosted(p.Tx, p.Caller, id)
		if err != nil {
			return nil, err
		}
		var people []planning.Invitee
		for _, user := range m.NamedUsers() {
			people = append(people, planning.Invitee{UserID: user})
		}
		for _, email := range m.Invitees.Emails {
			people = append(people, planning.Invitee{Email: email})
		}
		responses, err := planning.ResponsesTo(p.Tx, m.ID)
		answers := map[planning.Invitee]planning.Answer{}
		for _, r := range responses {
			people, answers[r.Invitee] = append(people, r.Invitee), r.For(occurrence)
		}
		list, listed := []InviteeAnswer{}, map[planning.Invitee]bool{}
		for _, who := range people {
			if name := p.nameOfInvitee(m, who); name != "" && !listed[who] {
				list, listed[who] = append(list, InviteeAnswer{who.UserID, name, m.IsOptional(who.UserID), answers[who]}), true
			}
		}
		return list, err
	})
}
