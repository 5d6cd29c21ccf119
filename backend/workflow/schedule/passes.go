package schedule

import (
	"cmp"
	"errors"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/outbox"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow"
)

const (
	maxRegistrants      = 10_000
	maxOutsidePanelists = 100
	maxReply            = 500 // characters
)

// Errors about issuing a pass.
var (
	ErrNotWebinar       = fault.Define(fault.Invalid, "not_a_webinar", "仅网络研讨会支持此功能", "Only a webinar has this")
	ErrRegistrationFull = fault.Define(fault.Invalid, "registration_full", "报名人数已满", "Every place has been taken")
	ErrFormChanged      = fault.Define(fault.Invalid, "form_changed", "报名问题已更改，请刷新页面后重新填写", "The questions have changed; please reload the page and answer again")
	ErrPanelFull        = fault.Define(fault.Invalid, "panel_full", "外部嘉宾最多 100 位", "A webinar has at most 100 outside panelists")
)

// checkCapacity returns an error if a webinar has no room for another outside panelist, or for another registrant.
func (p *planner) checkCapacity(m *meeting.Meeting, panelist bool) error {
	if panelist {
		if len(webinar.Select(p.Tx, m.ID, true, webinar.Approved)) >= maxOutsidePanelists {
			return ErrPanelFull
		}
		return nil
	}
	taken := len(webinar.Select(p.Tx, m.ID, false, webinar.Approved)) + len(webinar.Select(p.Tx, m.ID, false, webinar.Pending))
	if taken >= cmp.Or(m.Webinar.Registration.Limit, maxRegistrants) {
		return ErrRegistrationFull
	}
	return nil
}

// IssuedPass is a new pass and its webinar.
type IssuedPass struct {
	Meeting *meeting.Meeting
	Pass    *webinar.Pass
	Mailed  bool // Its link is also mailed once it is approved. This is false while the mail server is known to be down.
}

// AddPanelist gives someone without an account a personal link to join the panel of a webinar that the caller hosts.
func (s *Service) AddPanelist(by workflow.Caller, id store.ID, name, email string) (IssuedPass, error) {
	return write(s, by, func(p *planner) (IssuedPass, error) {
		m, err := Hosted(p.Tx, p.User, id)
		if err != nil {
			return IssuedPass{}, err
		}
		if m.Kind != meeting.KindWebinar {
			return IssuedPass{}, ErrNotWebinar
		}
		if err := p.checkCapacity(m, true); err != nil {
			return IssuedPass{}, err
		}
		return p.issue(m, &webinar.Pass{Name: name, Email: email, Panelist: true, Status: webinar.Approved})
	})
}

func (p *planner) issue(m *meeting.Meeting, pass *webinar.Pass) (IssuedPass, error) {
	pass.MeetingID, pass.Language, pass.CreatedAt = m.ID, p.Language, p.Now
	if err := webinar.Issue(p.Tx, pass); err != nil {
		return IssuedPass{}, err
	}
	if err := p.mailPassStatus(m, pass); err != nil {
		return IssuedPass{}, err
	}
	system, systemErr := settings.Stored.Get(p.Tx)
	queue, queueErr := outbox.Status(p.Tx, p.Now)
	return IssuedPass{m, pass, system.Mail.On() && !queue.Down}, cmp.Or(systemErr, queueErr)
}

// SetPassStatus approves, declines or revokes passes to a webinar that the caller hosts. It mails each holder
// whose status changes, and removes those who are no longer approved from the running room.
func (s *Service) SetPassStatus(by workflow.Caller, id store.ID, passes []store.ID, status webinar.Status) error {
	err := s.update(by, func(p *planner) error {
		m, err := Hosted(p.Tx, p.User, id)
		if err != nil {
			return err
		}
		return p.setPassStatus(m, passes, status)
	})
	if err == nil && status != webinar.Approved {
		s.Rooms.RevokePasses(id, passes)
	}
	return err
}

func (p *planner) setPassStatus(m *meeting.Meeting, ids []store.ID, status webinar.Status) error {
	for _, id := range ids {
		pass, err := webinar.Passes.Get(p.Tx, id)
		if err != nil || pass.MeetingID != m.ID {
			return cmp.Or[error](err, webinar.ErrNoPass)
		}
		if status == webinar.Approved && (pass.Status == webinar.Refused || pass.Status == webinar.Revoked) {
			if err := p.checkCapacity(m, pass.Panelist); err != nil {
				return err
			}
		}
		if pass.Status != status {
			pass.Status = status
			if err := errors.Join(webinar.Passes.Put(p.Tx, pass), p.mailPassStatus(m, pass)); err != nil {
				return err
			}
		}
	}
	return nil
}

// mailPassStatus mails a pass's status to its holder. A pending registration gets no mail, since the page has already said so.
func (p *planner) mailPassStatus(m *meeting.Meeting, pass *webinar.Pass) error {
	what := map[webinar.Status]mailKind{webinar.Approved: registered, webinar.Refused: declined, webinar.Revoked: revoked}[pass.Status]
	if pass.Panelist && pass.Status == webinar.Approved {
		what = onPanel
	}
	mails, err := p.shouldMail(m)
	if err != nil || !mails || pass.Status == webinar.Pending {
		return err
	}
	summary, err := summarize(p.Tx, m, p.Origin)
	if err != nil || !summary.honours(pass) {
		return err
	}
	who := passRecipient(pass)
	who.reference = pass.MailReference()
	return p.queueMail(what, summary, nil, recipients{pass.Email: who})
}
