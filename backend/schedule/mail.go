package schedule

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"meetclub/backend/account"
	"meetclub/backend/fault"
	"meetclub/backend/meeting"
	"meetclub/backend/notify"
	"meetclub/backend/settings"
)

// recipients are addresses, each with the language to write in.
type recipients map[string]fault.Language

// An announcement is what a mail says has happened.
type announcement struct {
	method            string
	subject, headline fault.Text
}

var (
	invited   = announcement{request, fault.Say("会议邀请：", "Invitation: "), fault.Say(" 邀请您参加会议", " invites you to a meeting")}
	updated   = announcement{request, fault.Say("会议更新：", "Updated: "), fault.Say(" 修改了会议", " has changed a meeting")}
	cancelled = announcement{cancel, fault.Say("会议取消：", "Cancelled: "), fault.Say(" 取消了会议", " has cancelled a meeting")}
)

// audience is nobody where there is no mail, or for a meeting that is over, such as one being migrated.
func (p *Planner) audience(m *meeting.Meeting) (recipients, error) {
	system, err := settings.Stored.Get(p.Tx)
	if _, ahead := m.Next(p.Now); err != nil || !system.Mail.On() || !ahead {
		return nil, err
	}
	to := recipients{}
	for _, email := range m.Invitees.Emails {
		to[email] = p.Language
	}
	ids := slices.Concat(m.Invitees.Users, m.AlternativeHosts)
	for _, group := range m.Invitees.Groups {
		ids = slices.AppendSeq(ids, account.Users.Select(p.Tx, account.Search{Group: &group}.Filter()))
	}
	for _, id := range ids {
		user, err := account.Optional(account.Users.Get(p.Tx, id))
		if err != nil {
			return nil, err
		}
		if user != nil && user.Email != "" && !user.Disabled && id != m.HostID {
			to[user.Email] = cmp.Or(fault.Language(user.Locale), p.Language)
		}
	}
	return to, nil
}

// announceChange invites those who are new, updates those who stay and cancels for the rest.
func (p *Planner) announceChange(before Card, after *meeting.Meeting) error {
	was, wasErr := p.audience(&before.Meeting)
	is, isErr := p.audience(after)
	card, cardErr := CardOf(p.Tx, after, p.Origin)
	if err := errors.Join(wasErr, isErr, cardErr); err != nil {
		return err
	}
	staying := recipients{}
	for address, lang := range is {
		if _, knew := was[address]; knew {
			staying[address] = lang
			delete(was, address)
			delete(is, address)
		}
	}
	if p.sameNews(before, card) {
		clear(staying)
	}
	before.Sequence = after.Sequence // so that those who were taken off learn no new passcode
	return errors.Join(p.announce(invited, card, nil, is), p.announce(updated, card, nil, staying), p.announce(cancelled, before, nil, was))
}

// sameNews reports whether a change leaves everything that an invitee was told as it was.
func (p *Planner) sameNews(before, after Card) bool {
	after.Sequence = before.Sequence
	return slices.Equal(Calendar("", []Card{before}, p.Language, p.Now), Calendar("", []Card{after}, p.Language, p.Now))
}

// announce queues one mail for each recipient, in the transaction of the change.
func (p *Planner) announce(what announcement, card Card, only *meeting.Occurrence, to recipients) error {
	if len(to) == 0 {
		return nil
	}
	system, err := settings.Stored.Get(p.Tx)
	if err != nil {
		return err
	}
	date, _ := card.Next(p.Now)
	if only != nil {
		date = *only
	}
	headline := fault.Say(card.Host.DisplayName+what.headline.Chinese, card.Host.DisplayName+what.headline.English)
	if only != nil {
		headline = fault.Say(headline.Chinese+"（仅此一场）", headline.English+" (this date only)")
	}

	var mails []notify.Mail
	for _, address := range slices.Sorted(maps.Keys(to)) {
		lang := to[address]
		text := card.message(headline, date, lang)
		if what.method != cancel {
			text += "\n\n" + card.details(lang)
		}
		c := &calendar{method: what.method, lang: lang, now: p.Now, organizer: cmp.Or(card.Host.Email, system.Mail.From), attendee: address, only: only}
		mails = append(mails, notify.Mail{
			SenderName: system.Title(lang), To: address, Subject: what.subject.In(lang) + card.Topic, Text: text,
			Calendar: string(c.write("", []Card{card})), Method: what.method,
		})
	}
	return notify.Enqueue(p.Tx, p.Now, mails...)
}

func (p *Planner) cardAndAudience(m *meeting.Meeting) (Card, recipients, error) {
	card, cardErr := CardOf(p.Tx, m, p.Origin)
	to, toErr := p.audience(m)
	return card, to, errors.Join(cardErr, toErr)
}
