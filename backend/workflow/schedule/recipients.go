package schedule

import (
	"cmp"
	"errors"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow/notify"
)

// recipients are keyed by e-mail address, or by user ID for those who are to get a notice and a card.
type recipients map[string]recipient

type recipient struct {
	lang      fault.Language
	zone      string           // their time zone, or "" if it is not known
	pass      *webinar.Pass    // set if they have a personal link
	typedIn   bool             // The host typed the address in, so it may be anybody's.
	card      store.ID         // the user, if this recipient stands for their cards
	invitee   planning.Invitee // set if they can answer
	reference string           // see [mail.Message]
}

// recipientsOf lists who hears of a change to a meeting. Nobody does once the meeting is over.
func (p *planner) recipientsOf(m *meeting.Meeting) (recipients, error) {
	system, err := settings.Stored.Get(p.Tx)
	if _, ahead := m.Next(p.Now); err != nil || !ahead {
		return nil, err
	}
	users := expectedUsers(p.Tx, m)
	if m.ScheduledBy == 0 && !p.actsForAnother() { // A host hears only of what others do in their name, so that their calendar follows.
		users = slices.DeleteFunc(users, func(id store.ID) bool { return id == m.HostID })
	}
	to := recipients{}
	for _, id := range users {
		to[id.String()] = recipient{card: id}
	}
	if !system.Mail.On() {
		return to, nil
	}
	// An address gets one mail. Each of these three replaces what an earlier one has for it.
	return to, errors.Join(p.addTypedAddresses(to, m), p.addUsers(to, users), p.addPassHolders(to, m))
}

func (p *planner) addTypedAddresses(to recipients, m *meeting.Meeting) error {
	for _, email := range m.Invitees.Emails {
		user, err := account.Optional(account.ByAddress(p.Tx, email))
		if err != nil {
			return err
		}
		if user = cmp.Or(user, &account.User{}); !user.Disabled && user.Wants(notify.Mail) {
			to[email] = recipient{lang: p.Language, zone: user.Timezone, typedIn: true, invitee: planning.Invitee{Email: email}}
		}
	}
	return nil
}

func (p *planner) addUsers(to recipients, ids []store.ID) error {
	for _, id := range ids {
		user, err := account.Optional(account.Users.Get(p.Tx, id))
		if err != nil {
			return err
		}
		if user != nil && takesMail(user) {
			to[user.Email] = recipient{lang: cmp.Or(fault.Language(user.Locale), p.Language), zone: user.Timezone, invitee: planning.Invitee{UserID: id}}
		}
	}
	return nil
}

func takesMail(user *account.User) bool {
	return user.Email != "" && !user.Disabled && user.Wants(notify.Mail)
}

func (p *planner) addPassHolders(to recipients, m *meeting.Meeting) error {
	passes, err := webinar.Passes.GetAll(p.Tx, webinar.All(p.Tx, m.ID, webinar.Approved))
	if err != nil || len(passes) == 0 {
		return err
	}
	summary, err := summarize(p.Tx, m, "")
	for _, pass := range slices.Backward(passes) { // This order lets a panelist's pass win over their registration.
		if summary.honours(pass) {
			to[pass.Email] = passRecipient(pass)
		}
	}
	return err
}

func passRecipient(pass *webinar.Pass) recipient {
	return recipient{lang: pass.Language, zone: pass.Timezone, pass: pass, typedIn: pass.Panelist}
}

func (p *planner) summaryAndRecipients(m *meeting.Meeting) (Summary, recipients, error) {
	summary, summaryErr := summarize(p.Tx, m, p.Origin)
	to, toErr := p.recipientsOf(m)
	return summary, to, errors.Join(summaryErr, toErr)
}
