package schedule

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/mail"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/outbox"
	"meetclub/backend/model/planning"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/notify"
)

// ErrTooMuchMail keeps one account from using the company's mail server for spam.
var ErrTooMuchMail = fault.Define(fault.TooMany, "too_much_mail", "您发往外部邮箱的邀请太多了，请稍后再试", "You have sent too many invitations to outside addresses; please try again later")

// A mailKind is one of the mails about a meeting, such as an invitation or a cancellation.
type mailKind struct {
	method            string // the iTIP method of the attached calendar, or "" for none
	subject, headline fault.Text
}

// A headline is a format string. Its arguments are the host's name and the word for a meeting or a webinar.
var (
	invited   = mailKind{request, fault.NewText("会议邀请：", "Invitation: "), fault.NewText("%s 邀请您参加%s", "%s invites you to a %s")}
	updated   = mailKind{request, fault.NewText("会议更新：", "Updated: "), fault.NewText("%s 修改了%s", "%s has changed a %s")}
	cancelled = mailKind{cancel, fault.NewText("会议取消：", "Cancelled: "), fault.NewText("%s 取消了%s", "%s has cancelled a %s")}

	shortened = mailKind{request, fault.NewText("后续场次取消：", "Later dates cancelled: "), fault.NewText("%s 取消了%s的后续场次", "%s has cancelled the later dates of a %s")}
	replaced  = mailKind{request, updated.subject, fault.NewText("%s 修改了%s的后续场次，新的邀请将另行发送", "%s has changed the later dates of a %s, which get an invitation of their own")}

	onPanel    = mailKind{request, fault.NewText("嘉宾邀请：", "Invitation: "), fault.NewText("%s 邀请您担任%s的嘉宾", "%s invites you to the panel of a %s")}
	registered = mailKind{request, fault.NewText("报名成功：", "Registered: "), fault.NewText("您已成功报名 %s 的%s", "You are registered for %s’s %s")}
	declined   = mailKind{"", fault.NewText("报名未通过：", "Declined: "), fault.NewText("%s 未通过您对%s的报名", "%s has declined your registration for a %s")}
	revoked    = mailKind{cancel, fault.NewText("链接已撤销：", "Revoked: "), fault.NewText("%s 撤销了您参加%s的专属链接", "%s has revoked your link to a %s")}
)

// shouldMail reports whether a change to a meeting is mailed. It is not if mail is not set up, or if the meeting is over,
// as those that are migrated from another system often are.
func (p *planner) shouldMail(m *meeting.Meeting) (bool, error) {
	system, err := settings.Stored.Get(p.Tx)
	_, ahead := m.Next(p.Now)
	return err == nil && system.Mail.On() && ahead, err
}

// mailChange sends an invitation to new invitees, an update to those who stay, and a cancellation to those who were removed.
func (p *planner) mailChange(before Summary, after *meeting.Meeting) error {
	was, wasErr := p.recipientsOf(&before.Meeting)
	is, isErr := p.recipientsOf(after)
	summary, summaryErr := summarize(p.Tx, after, p.Origin)
	if err := errors.Join(wasErr, isErr, summaryErr); err != nil {
		return err
	}
	staying := recipients{}
	for address, who := range is {
		if _, knew := was[address]; knew {
			staying[address] = who
			delete(was, address)
			delete(is, address)
		}
	}
	if p.sameInvitation(before, summary) {
		clear(staying)
	}
	before.Sequence = after.Sequence // The cancellation uses the old summary, so removed invitees learn no new passcode.
	return errors.Join(
		p.queueMail(invited, summary, nil, is), p.queueMail(updated, summary, nil, staying), p.queueMail(cancelled, before, nil, was), p.report(changed, summary),
	)
}

// sameInvitation reports whether a change leaves the invitation the same, so that no update needs to be sent.
func (p *planner) sameInvitation(before, after Summary) bool {
	after.Sequence, after.Link = before.Sequence, before.Link // A link that has only gained its link key is not worth an update.
	return slices.Equal(Calendar("", []Summary{before}, p.Language, p.Now), Calendar("", []Summary{after}, p.Language, p.Now))
}

// queueMail puts one mail or card for each recipient into its outbox, in the transaction of the change. If only is set, the mail
// is about that one occurrence.
func (p *planner) queueMail(what mailKind, summary Summary, only *meeting.Occurrence, to recipients) error {
	if len(to) == 0 {
		return nil
	}
	system, err := settings.Stored.Get(p.Tx)
	if err != nil {
		return err
	}
	domain := cmp.Or(p.DomainFlag, system.General.Domain)
	if summary.actor = ""; p.actsForAnother() {
		summary.actor = p.Caller.DisplayName
	}
	headline := summary.headline(what)
	if only != nil {
		headline = fault.NewText(headline.Chinese+"（仅此一场）", headline.English+" (this date only)")
	}

	var mails []mail.Message
	var cards []store.ID
	for _, address := range slices.Sorted(maps.Keys(to)) {
		if user := to[address].card; user != 0 {
			cards = append(cards, user)
			continue
		}
		if what.method == request && to[address].typedIn && p.inviteLimiter != nil && !p.inviteLimiter.Allow(p.Caller.ID.String(), p.Now) {
			return ErrTooMuchMail
		}
		who := to[address]
		lang, summary := who.lang, summary.forMail(domain, who.pass)
		times := summary.timesFor(only, who.zone, p.Now)
		message := mail.Message{
			SenderName: system.Title(lang), To: address, Subject: what.subject.In(lang) + summary.Topic, Text: summary.message(headline, times, lang),
			Domain: domain, Reference: who.reference,
		}
		if what.method == request {
			message.Text += "\n\n" + summary.details(toJoin, lang)
		}
		if asks := what == invited || what == updated; asks && domain != "" && !summary.Instant && who.invitee != (planning.Invitee{}) && who.invitee.UserID != summary.HostID {
			link, err := p.answerLink(domain, &summary.Meeting, who.invitee, only)
			if err != nil {
				return err
			}
			message.Text += "\n\n" + askToAnswer(summary.IsOptional(who.invitee.UserID)).In(lang) + "\n" + link
		}
		if what.method != "" {
			c := &calendar{
				method: what.method, lang: lang, now: p.Now, only: only,
				organizer: cmp.Or(summary.Host.Email, system.Mail.From), attendee: address, optional: summary.IsOptional(who.invitee.UserID),
			}
			if p.actsForAnother() {
				c.sentBy = p.Caller.Email
			}
			message.Calendar, message.Method = string(c.write("", []Summary{summary})), what.method
		}
		mails = append(mails, message)
	}
	event := summary.event(what, only, p.Now)
	event.Language = p.Language
	return errors.Join(outbox.Enqueue(p.Tx, p.Now, mails...), notify.Emit(p.Tx, event, cards...))
}

func askToAnswer(optional bool) fault.Text {
	if optional {
		return fault.NewText("您是可选参会人。能否参加？请在此回复：", "You are optional. Will you come? Answer here:")
	}
	return fault.NewText("能否参加？请在此回复：", "Will you come? Answer here:")
}
