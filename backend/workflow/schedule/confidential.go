package schedule

import (
	"cmp"
	"errors"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/hold"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/live"
)

// Exportable is [Hosted] for an export, which a confidential meeting does not have.
func Exportable(tx *store.Tx, user *account.User, id store.ID) (*meeting.Meeting, error) {
	m, err := Hosted(tx, user, id)
	if err != nil {
		return nil, err
	}
	if confidential, err := workflow.IsConfidential(tx, m); confidential {
		return nil, cmp.Or[error](err, meeting.ErrConfidential)
	}
	return m, nil
}

// concealIfNew hides the topic in a meeting's earlier records and its legal holds, if a change has made the meeting confidential.
func (p *planner) concealIfNew(before Summary, m *meeting.Meeting) error {
	after, err := summarize(p.Tx, m, "")
	if err != nil || before.Options.Confidential || !after.Options.Confidential {
		return err
	}
	return errors.Join(live.ConcealTopic(p.Tx, m.ID, before.Topic), hold.Rename(p.Tx, m.ID, meeting.HiddenTopic))
}

// honours reports whether a pass can get its holder in. Where only invitees get in, a registrant's cannot, so they are
// mailed nothing more about the meeting.
func (c Summary) honours(pass *webinar.Pass) bool {
	return pass.Panelist || !c.Options.NeedsInvitation()
}
