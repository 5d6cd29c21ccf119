package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/fault"
	"meetclub/backend/meeting"
	"meetclub/backend/settings"
	"meetclub/backend/store"
)

// Card is a meeting as people are told of it: with the number, passcode and
// options that its room really has. It is a copy, and is never stored.
type Card struct {
	meeting.Meeting
	RoomID store.ID // the personal room's, if it uses the personal meeting ID
	Host   *account.User
	Link   string
}

// CardOf makes the card of a meeting, with links on origin.
func CardOf(tx *store.Tx, m *meeting.Meeting, origin string) (Card, error) {
	host, hostErr := account.Users.Get(tx, m.HostID)
	room, roomErr := m, error(nil)
	if m.UsePMI {
		room, roomErr = meeting.PersonalRoomOf(tx, m.HostID)
	}
	if err := errors.Join(hostErr, roomErr); err != nil {
		return Card{}, err
	}
	card := Card{Meeting: *m, RoomID: room.ID, Host: host, Link: room.JoinURL(origin)}
	card.Number, card.Passcode, card.Options = room.Number, room.Passcode, room.Options
	policy, err := settings.ChainOf(host.GroupID, host.ID).Resolve(tx)
	policy.Bind(card.Options.Switches())
	card.Options.AutoRecord = policy.Recorded(card.Options.AutoRecord)
	return card, err
}

// Invitation is text that reads well pasted into a chat.
func (c Card) Invitation(lang fault.Language, now time.Time) string {
	lead := toJoin
	if c.Webinar.Registration.On {
		lead = fault.Say("点击链接报名：", "Open this link to register:")
	}
	return c.message(c.headline(invited), c.Nearest(now), lang) + "\n\n" + c.details(lead, lang)
}

func (c Card) headline(what announcement) fault.Text {
	noun := fault.Say("会议", "meeting")
	if c.Kind == meeting.KindWebinar {
		noun = fault.Say("网络研讨会", "webinar")
	}
	host := c.Host.DisplayName
	return fault.Say(fmt.Sprintf(what.headline.Chinese, host, noun.Chinese), fmt.Sprintf(what.headline.English, host, noun.English))
}

// message is a headline, and what and when it is about.
func (c Card) message(headline fault.Text, date meeting.Occurrence, lang fault.Language) string {
	lines := []string{headline.In(lang), fault.Say("会议主题：", "Topic: ").In(lang) + c.Topic}
	if !c.Personal && date.ID != "" {
		lines = append(lines, fault.Say("会议时间：", "Time: ").In(lang)+when(date).In(lang))
	}
	if c.Rule != "" {
		lines = append(lines, fault.Say("重复：", "Repeats: ").In(lang)+c.Repeats().In(lang))
	}
	return strings.Join(lines, "\n")
}

func when(o meeting.Occurrence) fault.Text {
	hours := o.Start.Format(" 15:04") + "–" + o.End.Format("15:04")
	zone := o.Start.Format("GMT-07:00") + ", " + o.Start.Location().String()
	return fault.Say(
		o.Start.Format("2006年1月2日 ")+meeting.ChineseDay(o.Start.Weekday())+hours+"（"+cmp.Or(map[string]string{"Asia/Shanghai": "北京时间"}[o.Start.Location().String()], zone)+"）",
		o.Start.Format("Monday 2 January 2006,")+hours+" ("+zone+")")
}

var toJoin = fault.Say("点击链接入会：", "Open this link to join:")

// details is how to get in, and the agenda.
func (c Card) details(lead fault.Text, lang fault.Language) string {
	n := len(c.Number)
	lines := []string{
		lead.In(lang), c.Link, "",
		fault.Say("会议号：", "Meeting number: ").In(lang) + c.Number[:3] + " " + c.Number[3:n-4] + " " + c.Number[n-4:],
	}
	if c.Passcode != "" {
		lines = append(lines, fault.Say("入会密码：", "Passcode: ").In(lang)+c.Passcode)
	}
	if c.Agenda != "" {
		lines = append(lines, "", fault.Say("议程：", "Agenda:").In(lang), c.Agenda)
	}
	return strings.Join(lines, "\n")
}
