package transcripts

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/mail"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/outbox"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/transcript"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/notify"
	"meetclub/backend/workflow/recordings"
)

var (
	subject    = fault.NewText("会议纪要：", "Minutes: ")
	provenance = fault.NewText("本纪要由语言模型根据会议转写起草，由 %s 发送，可能有误。", "A language model drafted these minutes from the transcript, and %s sent them. They may have mistakes.")
	ownerMark  = fault.NewText("：", ": ")
	sections   = []struct {
		kind    transcript.ItemKind
		heading fault.Text
	}{
		{transcript.Summary, fault.NewText("摘要", "Summary")},
		{transcript.Decision, fault.NewText("决议", "Decisions")},
		{transcript.Action, fault.NewText("待办事项", "Action items")},
	}
)

// SendMinutes publishes a revision of the draft to the users who were in the meeting. It shares the transcript with
// them, so that they can follow each item to its moment, and mails them if mail is set up. It sends a revision only once.
func (s *Service) SendMinutes(by workflow.Caller, id store.ID, revision int) (*transcript.Minutes, error) {
	defer s.MailQueued()
	return s.editMinutes(by, id, func(tx *store.Tx, record *recording.Recording, m *transcript.Minutes) error {
		if err := checkRevision(m, revision); err != nil || m.Sent.Revision == revision {
			return err
		}
		m.Sent = transcript.SentMinutes{At: by.Now, Revision: revision, Items: m.Items, Model: m.Model, Edited: m.Edited}
		if err := recordings.Share(tx, by, record, recordings.SharingChange{Participants: new(true)}); err != nil {
			return err
		}
		return errors.Join(recording.Recordings.Put(tx, record), s.mailMinutes(tx, by, record, m.Items), notify.MinutesSent(tx, by.User, record), recordings.Audit(tx, by.Actor(), audit.SentMinutes, record))
	})
}

func (s *Service) mailMinutes(tx *store.Tx, by workflow.Caller, record *recording.Recording, items []transcript.MinutesItem) error {
	system, err := settings.Stored.Get(tx)
	if err != nil || !system.Mail.On() {
		return err
	}
	domain := cmp.Or(s.DomainFlag, system.General.Domain)
	var mails []mail.Message
	for _, id := range record.Attendees {
		user, err := account.Optional(account.Users.Get(tx, id))
		if err != nil {
			return err
		}
		if user != nil && user.Email != "" && !user.Disabled {
			lang := cmp.Or(fault.Language(user.Locale), by.Language)
			mails = append(mails, mail.Message{
				SenderName: system.Title(lang), To: user.Email, Subject: subject.In(lang) + record.Topic, Domain: domain,
				Text: minutesText(record, items, by.User.DisplayName, domain, lang),
			})
		}
	}
	return outbox.Enqueue(tx, by.Now, mails...)
}

// minutesText writes the minutes as plain text. Without a domain it has no links.
func minutesText(record *recording.Recording, items []transcript.MinutesItem, sender, domain string, lang fault.Language) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n", record.Topic, fmt.Sprintf(provenance.In(lang), sender))
	for _, section := range sections {
		heading := "\n" + section.heading.In(lang) + "\n"
		for _, item := range items {
			if item.Kind != section.kind {
				continue
			}
			if item.Owner != "" {
				item.Text = item.Owner + ownerMark.In(lang) + item.Text
			}
			fmt.Fprintf(&text, "%s- %s\n", heading, item.Text)
			if heading = ""; domain != "" && !item.At.IsZero() {
				fmt.Fprintf(&text, "  %s/recordings?tab=transcripts&open=%d&at=%d\n", domain, record.ID, item.At.UnixMilli())
			}
		}
	}
	return text.String()
}
