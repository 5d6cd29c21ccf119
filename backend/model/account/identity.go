package account

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// Errors about identities.
var (
	ErrNoIdentity    = fault.Define(fault.NotFound, "identity_not_found", "该关联不存在", "There is no such link")
	ErrIdentityTaken = fault.Define(fault.Invalid, "identity_taken", "该身份已关联到其他用户", "This identity is linked to another user")
)

// A Source is an outside system that people come from.
type Source string

// The sources. The links to LDAP and OpenID Connect are fields of the [User], and the others are identities.
const (
	SourceLDAP     Source = "ldap"
	SourceOIDC     Source = "oidc"
	SourceSAML     Source = "saml"
	SourceSCIM     Source = "scim"
	SourceWeCom    Source = "wecom"
	SourceDingTalk Source = "dingtalk"
	SourceFeishu   Source = "feishu"
)

// Name returns what people call the source.
func (s Source) Name() fault.Text {
	return map[Source]fault.Text{
		SourceLDAP: fault.NewText("企业目录", "Directory"), SourceOIDC: fault.NewText("单点登录", "Single sign-on"),
		SourceSAML: fault.Untranslated("SAML"), SourceSCIM: fault.Untranslated("SCIM"),
		SourceWeCom: fault.NewText("企业微信", "WeCom"), SourceDingTalk: fault.NewText("钉钉", "DingTalk"), SourceFeishu: fault.NewText("飞书", "Feishu"),
	}[s]
}

func (s Source) key(id string) string { return string(s) + " " + id }

// An Identity links a user to who they are in a source. A user has at most one in each source, and the owner and auditors have none.
type Identity struct {
	ID        store.ID  `json:"id"`
	UserID    store.ID  `json:"userId"`
	Source    Source    `json:"source"`
	Subject   string    `json:"subject"` // the source's own key for the person
	CreatedAt time.Time `json:"createdAt"`
	Supplies  Supplied  `json:"supplies,omitzero"`
	Left      bool      `json:"left,omitempty"` // The source says that they are disabled or gone.

	// A SCIM client reads back what it has written, so that is kept as it came.
	ExternalID string          `json:"externalId,omitempty"`
	Attributes json.RawMessage `json:"attributes,omitempty"`
	Groups     DepartmentSet   `json:"groups,omitempty"`
}

// The indexes of identities.
var (
	identitiesBySubject = store.Index[Identity]{
		Name: "identities.subject", Key: func(i *Identity) string { return i.Source.key(i.Subject) }, ErrDuplicate: ErrIdentityTaken,
	}
	identitiesByUser       = store.Index[Identity]{Name: "identities.user", Key: func(i *Identity) string { return i.UserID.String() }}
	IdentitiesByExternalID = store.Index[Identity]{Name: "identities.externalId", Key: func(i *Identity) string { return i.ExternalID }}
	IdentitiesByGroup      = store.Index[Identity]{Name: "identities.group", Keys: func(i *Identity) []string { return i.Groups.keys() }}
)

// Identities is the table of identities.
var Identities = store.Table[Identity]{
	Name: "identities", ID: func(i *Identity) *store.ID { return &i.ID }, ErrNotFound: ErrNoIdentity,
	Indexes: []store.Index[Identity]{identitiesBySubject, identitiesByUser, IdentitiesByExternalID, IdentitiesByGroup},
}

// Identity returns the identity of a subject, or nil if there is none.
func (s Source) Identity(tx *store.Tx, subject string) (*Identity, error) {
	identity, err := Identities.Find(tx, identitiesBySubject, s.key(subject))
	if errors.Is(err, ErrNoIdentity) {
		return nil, nil
	}
	return identity, err
}

// Identities lists the identities in a source, oldest first.
func (s Source) Identities(tx *store.Tx) []store.ID {
	return slices.Sorted(identitiesBySubject.Between(tx, s.key(""), s.key("\xff")))
}

// IdentitiesOf lists a user's identities, oldest first.
func IdentitiesOf(tx *store.Tx, user store.ID) ([]*Identity, error) {
	return Identities.GetAll(tx, slices.Collect(identitiesByUser.IDs(tx, user.String())))
}

// UnlinkIdentities removes all of a user's identities.
func UnlinkIdentities(tx *store.Tx, user store.ID) error {
	return Identities.Delete(tx, slices.Collect(identitiesByUser.IDs(tx, user.String()))...)
}

var departmentsBySource = store.Index[Department]{Name: "departments.source", Key: func(d *Department) string {
	if d.Source == "" {
		return ""
	}
	return d.Source.key(d.SourceKey)
}}

// Department returns the department that has a key in this source, or nil if there is none.
func (s Source) Department(tx *store.Tx, key string) (*Department, error) {
	d, err := Departments.Find(tx, departmentsBySource, s.key(key))
	if errors.Is(err, ErrNoDepartment) {
		return nil, nil
	}
	return d, err
}

// Departments lists the departments that come from a source, oldest first.
func (s Source) Departments(tx *store.Tx) ([]*Department, error) {
	return Departments.GetAll(tx, slices.Sorted(departmentsBySource.Between(tx, s.key(""), s.key("\xff"))))
}
