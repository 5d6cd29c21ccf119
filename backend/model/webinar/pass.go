// Package webinar owns what is stored about a webinar's audience: the passes behind personal links, and the questions
// that were asked. It touches only its own buckets, inside the caller's transaction.
package webinar

import (
	"crypto/rand"
	"net/url"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
)

// These errors say why a personal link does not admit its holder, or cannot be made.
var (
	ErrNoPass     = fault.Define(fault.NotFound, "link_unknown", "此专属链接无效，请核对后重试", "This personal link is not valid; please check it")
	ErrPending    = fault.Define(fault.Forbidden, "link_pending", "您的报名正在等待主持人审核，通过后即可用此链接观看", "The host has yet to approve your registration; this link will work once they do")
	ErrRefused    = fault.Define(fault.Forbidden, "link_refused", "很抱歉，您的报名未通过审核", "Sorry, the host has declined your registration")
	ErrRevoked    = fault.Define(fault.Forbidden, "link_revoked", "此专属链接已被主持人撤销", "The host has revoked this personal link")
	ErrRegistered = fault.Define(fault.Invalid, "already_registered", "此邮箱已有专属链接，请查收邮件或联系主持人", "This address already has a personal link; look in its mail, or ask the host")
)

// Status says whether a pass has been approved.
type Status string

// These are the statuses. Only an approved pass admits its holder.
const (
	Pending  Status = "pending"
	Approved Status = "approved"
	Refused  Status = "refused"
	Revoked  Status = "revoked"
)

// Name returns the label that is shown in exports.
func (s Status) Name() fault.Text {
	return map[Status]fault.Text{
		Pending: fault.NewText("待审核", "Waiting"), Approved: fault.NewText("已通过", "Approved"),
		Refused: fault.NewText("已拒绝", "Declined"), Revoked: fault.NewText("已撤销", "Revoked"),
	}[s]
}

// Err returns the reason why a pass with this status does not admit its holder, or nil.
func (s Status) Err() error {
	return map[Status]error{Pending: ErrPending, Refused: ErrRefused, Revoked: ErrRevoked}[s]
}

// Reply answers one question of the registration page. It copies the label, which a host may later change.
type Reply struct {
	QuestionID string `json:"questionId,omitempty" doc:"Absent from replies that were given before questions had IDs."`
	Label      string `json:"label"`
	Text       string `json:"text"`
}

// Pass is the record behind a personal link. It belongs to a registrant, or to a panelist who has no account.
type Pass struct {
	ID        store.ID       `json:"id"`
	MeetingID store.ID       `json:"meetingId"`
	Token     string         `json:"token"`
	Panelist  bool           `json:"panelist,omitempty"`
	Name      string         `json:"name"`
	Email     string         `json:"email"`
	Replies   []Reply        `json:"replies,omitempty"`
	Status    Status         `json:"status"`
	Language  fault.Language `json:"language"`
	Timezone  string         `json:"timezone,omitempty"` // This is the holder's zone, if they gave it.
	CreatedAt time.Time      `json:"createdAt"`
}

// MailReference identifies the mail that tells the holder the status of their pass.
func (p *Pass) MailReference() string { return "pass " + p.ID.String() }

// Link returns the personal link on the server at origin.
func (p *Pass) Link(origin, number string) string {
	return origin + "/j/" + number + "?" + url.Values{"pass": {p.Token}}.Encode()
}

func keyPrefix(meeting store.ID, panelist bool) string {
	if panelist {
		return meeting.String() + " panelist "
	}
	return meeting.String() + " viewer "
}

var (
	byToken  = store.Index[Pass]{Name: "passes.token", Key: func(p *Pass) string { return p.Token }}
	byEmail  = store.Index[Pass]{Name: "passes.email", Key: func(p *Pass) string { return keyPrefix(p.MeetingID, p.Panelist) + p.Email }, ErrDuplicate: fault.InField("email", ErrRegistered)}
	byStatus = store.Index[Pass]{Name: "passes.status", Key: func(p *Pass) string { return keyPrefix(p.MeetingID, p.Panelist) + string(p.Status) }}
)

// Passes is the table of passes. Create one with [Issue].
var Passes = store.Table[Pass]{
	Name: "passes", ID: func(p *Pass) *store.ID { return &p.ID }, ErrNotFound: ErrNoPass,
	Indexes: []store.Index[Pass]{byToken, byEmail, byStatus},
	Digest:  func(p *Pass) store.Digest { return store.Digest{Names: []string{p.Name}, Text: []string{p.Email}} },
	Ranked:  true,
}

// Issue validates a new pass, gives it a random token and stores it.
func Issue(tx *store.Tx, p *Pass) (err error) {
	if p.Name, err = normalize.Required(p.Name, normalize.MaxName); err != nil {
		return fault.InField("name", err)
	}
	if p.Email, err = normalize.Email(p.Email); err != nil {
		return fault.InField("email", err)
	}
	p.Token = rand.Text()
	return Passes.Put(tx, p)
}

// ByToken finds the pass with that token, provided that it belongs to the meeting.
func ByToken(tx *store.Tx, meeting store.ID, token string) (*Pass, error) {
	p, err := Passes.Find(tx, byToken, token)
	if err == nil && p.MeetingID != meeting {
		return nil, ErrNoPass
	}
	return p, err
}

// Select lists a meeting's panelists or registrants with the given status, oldest first. An empty status matches all.
func Select(tx *store.Tx, meeting store.ID, panelists bool, status Status) []store.ID {
	prefix := keyPrefix(meeting, panelists) + string(status)
	return slices.Sorted(byStatus.Between(tx, prefix, prefix+"~"))
}

// All is like [Select], but lists both panelists and registrants.
func All(tx *store.Tx, meeting store.ID, status Status) []store.ID {
	return append(Select(tx, meeting, true, status), Select(tx, meeting, false, status)...)
}

// PassesOf lists the passes that were issued to an e-mail address, in every webinar.
func PassesOf(tx *store.Tx, email string) ([]*Pass, error) {
	if email == "" {
		return nil, nil
	}
	return Passes.GetAll(tx, byEmail.EndingWith(tx, " "+email))
}
