package schedule

import (
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/inbox"
	"meetclub/backend/model/meeting"
)

var noticeKinds = map[mailKind]inbox.Kind{invited: inbox.Invited, cancelled: inbox.Cancelled, shortened: inbox.Cancelled, reminder: inbox.Reminder}

// notice describes a mail about a meeting for the bell. If only is set, it is about that one occurrence.
func (c Summary) notice(what mailKind, only *meeting.Occurrence, now time.Time) inbox.Notice {
	n := inbox.Notice{
		Kind: inbox.Changed, Headline: c.headline(what), People: []inbox.Person{{ID: c.HostID, Name: c.Host.DisplayName}},
		MeetingID: c.ID, Topic: c.Topic, Confidential: c.Options.Confidential,
	}
	if kind, special := noticeKinds[what]; special {
		n.Kind = kind
	}
	if c.actor != "" {
		n.People = append(n.People, inbox.Person{Name: c.actor})
	}
	date, _ := c.Next(now)
	if only != nil {
		if date = *only; what != reminder {
			n.Headline = join(n.Headline, fault.NewText("（仅此一场）", " (this date only)"))
		}
	}
	if c.Personal || what == shortened || what == replaced { // The next date is not what those two are about.
		return n
	}
	if n.Start = date.Start; !c.Instant {
		n.End = date.End
	}
	return n
}

// refusal is the notice that an invitee is not coming.
func (c Summary) refusal(name string, only *meeting.Occurrence, now time.Time) inbox.Notice {
	n := c.notice(updated, only, now)
	n.Kind, n.Headline, n.People = inbox.Declined, fault.NewText(name+" 不参加会议", name+" has declined"), append(n.People, inbox.Person{Name: name})
	return n
}

// concealNotices prepares the notices about a meeting for its deletion; see [inbox.Conceal].
func (c Summary) concealNotices(tx *store.Tx) error {
	return inbox.Conceal(tx, c.ID, c.Options.Confidential, meeting.HiddenTopic)
}
