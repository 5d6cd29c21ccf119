package schedule

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/dialplan"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/place"
	"meetclub/backend/model/planning"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/webinar"
)

// Summary is a meeting as it is shown to people: with the number, passcode and options that its room really has. These
// differ from the stored ones if it uses the personal room, or if policy locks an option. It is a copy, and is never
// stored.
type Summary struct {
	meeting.Meeting
	RoomID store.ID // the meeting's own ID, or that of the meeting whose number it meets under
	Host   *account.User
	Link   string // empty in mail while no domain is set

	PlaceName string

	// These are about the caller, and are set only in a summary that is shown to them.
	Hosts, Manages bool // as [Hosted] and [planner.own] would allow
	Response       *planning.Response
	Polls          []poll.Questionnaire

	actor string // the name of a delegate or an administrator who acts, or has scheduled it, for the host
	pass  string // the token of the recipient's personal link, which replaces the passcode

	dialIn *dialplan.DialIn // nil if it cannot be called
}

// summarize returns the summary of a meeting, whose link starts with origin.
func summarize(tx *store.Tx, m *meeting.Meeting, origin string) (Summary, error) {
	host, hostErr := account.Users.Get(tx, m.HostID)
	room, roomErr := m.Room(tx)
	if err := errors.Join(hostErr, roomErr); err != nil {
		return Summary{}, err
	}
	summary := Summary{Meeting: *m, RoomID: room.ID, Host: host, Link: room.JoinURL(origin), PlaceName: place.NameOf(tx, m.PlaceID)}
	summary.Topic = m.TopicFor(host.DisplayName)
	summary.Number, summary.Passcode, summary.LinkSecret = room.Number, room.Passcode, room.LinkSecret
	if m.UsePMI {
		summary.Options = room.Options
	}
	if scheduler, err := account.Users.Get(tx, m.ScheduledBy); err == nil {
		summary.actor = scheduler.DisplayName
	}
	policy, err := settings.ChainOf(host.GroupID, host.ID).Resolve(tx)
	policy.ApplyLocks(summary.Options.Switches())
	summary.Options.AutoRecord = policy.AutoRecordMode(summary.Options.AutoRecord)
	err = errors.Join(err, summary.findDialIn(tx, policy))
	return summary, err
}

// showBriefly returns the summary of a meeting for the caller, as lists need it.
func (p *planner) showBriefly(m *meeting.Meeting) (Summary, error) {
	summary, summaryErr := summarize(p.Tx, m, p.Origin)
	response, err := planning.ResponseOf(p.Tx, m.ID, planning.Invitee{UserID: p.User.ID})
	summary.Manages, summary.Response = manages(p.Tx, p.Caller, m), response
	summary.Hosts = summary.Manages || m.MayHost(p.Caller.ID)
	return summary, errors.Join(summaryErr, err)
}

// show is [planner.showBriefly] with the polls. Only those who may host the meeting, or who have just planned it, see its
// polls and who is invited.
func (p *planner) show(m *meeting.Meeting) (Summary, error) {
	summary, err := p.showBriefly(m)
	if err != nil || !summary.Hosts && !p.actsForAnother() {
		summary.Invitees, summary.OptionalInvitees, summary.AlternativeHosts = meeting.Invitees{}, nil, nil
		return summary, err
	}
	summary.Polls, err = poll.Prepared(p.Tx, m.ID)
	return summary, err
}

// SchedulerName names the delegate or administrator who scheduled the meeting for its host, or is "".
func (c Summary) SchedulerName() string { return c.actor }

// Invitation returns the invitation as plain text, to paste into a chat.
func (c Summary) Invitation(lang fault.Language, now time.Time) string {
	lead := toJoin
	if c.Webinar.Registration.On {
		lead = fault.NewText("点击链接报名：", "Open this link to register:")
	}
	return c.message(c.headline(invited), append(c.times(c.Nearest(now), nil), c.placeLines()...), lang) + "\n\n" + c.details(lead, lang)
}

func (c Summary) headline(what mailKind) fault.Text {
	noun := fault.NewText("会议", "meeting")
	if c.Kind == meeting.KindWebinar {
		noun = fault.NewText("网络研讨会", "webinar")
	}
	who := fault.Untranslated(c.Host.DisplayName)
	if c.actor != "" && what != registered && what != reminder { // Those two speak of the host's meeting, and not of who acted.
		who = fault.NewText(c.actor+" 代表 "+c.Host.DisplayName, c.actor+", on behalf of "+c.Host.DisplayName+",")
	}
	return fault.NewText(fmt.Sprintf(what.headline.Chinese, who.Chinese, noun.Chinese), fmt.Sprintf(what.headline.English, who.English, noun.English))
}

// message returns the first part of an invitation: the headline, the topic and the times.
func (c Summary) message(headline fault.Text, times []fault.Text, lang fault.Language) string {
	lines := []string{headline.In(lang), fault.NewText("会议主题：", "Topic: ").In(lang) + c.Topic}
	for _, line := range times {
		lines = append(lines, line.In(lang))
	}
	return strings.Join(lines, "\n")
}

var toJoin = fault.NewText("点击链接入会：", "Open this link to join:")

// details returns the second part of an invitation: how to join, and the agenda.
func (c Summary) details(lead fault.Text, lang fault.Language) string {
	lines := []string{lead.In(lang), c.Link, ""}
	if c.Link == "" {
		lines = []string{fault.NewText("请点击“加入会议”，并粘贴以下内容：", "Choose “Join a meeting”, and paste these lines:").In(lang)}
	}
	lines = append(lines, c.numberLine(lang))
	if c.Passcode != "" {
		lines = append(lines, fault.NewText("入会密码：", "Passcode: ").In(lang)+c.Passcode)
	}
	if c.Link == "" && c.pass != "" {
		lines = append(lines, fault.NewText("专属码：", "Personal code: ").In(lang)+c.pass)
	}
	lines = append(lines, c.dialInLines(lang)...)
	if c.Agenda != "" {
		lines = append(lines, "", fault.NewText("议程：", "Agenda:").In(lang), c.Agenda)
	}
	return strings.Join(lines, "\n")
}

func (c Summary) numberLine(lang fault.Language) string {
	n := len(c.Number)
	return fault.NewText("会议号：", "Meeting number: ").In(lang) + c.Number[:3] + " " + c.Number[3:n-4] + " " + c.Number[n-4:]
}

// forMail returns the summary for one recipient's mail. A link in mail starts with the configured domain. It never uses
// the request's Host header, which the sender of the request controls.
func (c Summary) forMail(domain string, pass *webinar.Pass) Summary {
	c.Link = c.JoinURL(domain)
	if pass != nil {
		c.Link, c.Passcode, c.pass = pass.Link(domain, c.Number), "", pass.Token
	}
	if domain == "" {
		c.Link = ""
	}
	return c
}
