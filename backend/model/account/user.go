// Package account owns the stored users, groups, departments, sessions and sign-in failures. It also holds the rules about them:
// roles and who may change whom, user types and license limits, and password hashing. It imports no other model.
package account

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
)

// Errors about a user's record.
var (
	ErrNoUser      = fault.Define(fault.NotFound, "user_not_found", "用户不存在", "The user does not exist")
	ErrNoAddress   = fault.Define(fault.Invalid, "no_address", "邮箱和手机号至少填写一项", "Give an e-mail address, a phone number or both")
	ErrEmailTaken  = fault.Define(fault.Invalid, "email_taken", "该邮箱已被其他账号使用", "Another account has this e-mail address")
	ErrPhoneTaken  = fault.Define(fault.Invalid, "phone_taken", "该手机号已被其他账号使用", "Another account has this phone number")
	ErrVanityTaken = fault.Define(fault.Invalid, "vanity_taken", "该个人链接已被占用", "This personal link is taken")
	ErrVanity      = fault.Define(fault.Invalid, "bad_vanity", "须为 5 到 40 个字母、数字或点，以字母开头", "Use 5 to 40 letters, digits and dots, starting with a letter")
	ErrHostKey     = fault.Define(fault.Invalid, "bad_host_key", "主持人密钥须为 6 到 10 位数字", "A host key has 6 to 10 digits")
	ErrDate        = fault.Define(fault.Invalid, "bad_date", "日期格式应为 2037-12-31", "Write a date as 2037-12-31")
)

// User is one person's account. Store it with [Save], which enforces the rules.
type User struct {
	ID          store.ID  `json:"id"`
	Email       string    `json:"email,omitempty"`
	Phone       string    `json:"phone,omitempty"`
	DisplayName string    `json:"displayName"`
	FirstName   string    `json:"firstName,omitempty"`
	LastName    string    `json:"lastName,omitempty"`
	Locale      string    `json:"locale,omitempty"`
	Timezone    string    `json:"timezone,omitempty"`
	Avatar      string    `json:"avatar,omitempty"`
	Vanity      string    `json:"vanity,omitempty"`
	Feed        string    `json:"feed,omitempty"` // the secret in the URL of their calendar feed
	HostKey     string    `json:"hostKey,omitempty"`
	CreatedAt   time.Time `json:"createdAt"`

	Departments    DepartmentSet `json:"departments,omitempty"` // all in the tree of their group
	JobTitle       string        `json:"jobTitle,omitempty"`
	EmployeeNumber string        `json:"employeeNumber,omitempty"`

	Role     Role     `json:"role"`
	GroupID  store.ID `json:"groupId,omitempty"`
	Type     Type     `json:"type"`
	Expires  string   `json:"expires,omitempty"` // the last day on which Type applies, as 2037-12-31
	Disabled bool     `json:"disabled,omitempty"`

	// These are the roles that set the restrictions above; see [User.Restrict].
	ExpiresBy  Role `json:"expiresBy,omitempty"`
	DisabledBy Role `json:"disabledBy,omitempty"`

	Password           Hash         `json:"password,omitempty"`
	PasswordSetAt      time.Time    `json:"passwordSetAt,omitzero"` // zero if the password came with the account
	OldPasswords       string       `json:"oldPasswords,omitempty"` // hashes, the latest first, separated by spaces
	RecoveredAt        time.Time    `json:"recoveredAt,omitzero"`   // when "meetclub reset-password" last reset it
	MustChangePassword bool         `json:"mustChangePassword,omitempty"`
	SecondFactor       SecondFactor `json:"secondFactor,omitzero"`
	Directory          Directory    `json:"directory,omitzero"`
	SSO                string       `json:"sso,omitempty"` // the OpenID Connect issuer and subject, separated by a space

	Login            string `json:"login,omitempty"`            // their name in the first source that they had an [Identity] in
	DisabledBySource bool   `json:"disabledBySource,omitempty"` // so a source may enable them again
	Muted            string `json:"muted,omitempty"`            // the channels of notices that they have turned off, separated by spaces
}

// SecondFactor is a user's enrolled TOTP authenticator (RFC 6238) and their passkeys. The zero value means that they have neither.
type SecondFactor struct {
	Secret   string `json:"secret"`
	LastStep int64  `json:"lastStep"` // the time step of the last code used, so that it cannot be replayed
	Recovery string `json:"recovery"` // hashes of the unused recovery codes, separated by spaces

	Passkeys PasskeyList `json:"passkeys,omitempty"`
}

// On reports whether there is an authenticator or a passkey.
func (f SecondFactor) On() bool { return f.Secret != "" || f.Passkeys != "" }

// Address returns the user's e-mail address, or else their phone number, or else their name in a source. It distinguishes
// users who have the same display name.
func (u *User) Address() string { return cmp.Or(u.Email, u.Phone, u.Directory.Name, u.Login) }

// MoveTo puts a user into a group. If that is another than before, they leave their departments.
func (u *User) MoveTo(group store.ID) {
	if group != u.GroupID {
		u.GroupID, u.Departments = group, ""
	}
}

// Label returns the user's name and address, as the audit log shows them.
func (u *User) Label() string { return u.DisplayName + " (" + u.Address() + ")" }

// External reports whether the user can sign in only through an outside system. Such a user must not
// get a local password, which would still work after they have left the company.
func (u *User) External() bool {
	return u.Directory.ID != "" || (u.SSO != "" || u.Login != "") && u.Password == ""
}

// Wants reports whether a user has left a channel of notices on.
func (u *User) Wants(channel string) bool { return !slices.Contains(strings.Fields(u.Muted), channel) }

// SetWants turns a channel of notices on or off.
func (u *User) SetWants(channel string, on bool) {
	muted := slices.DeleteFunc(strings.Fields(u.Muted), func(other string) bool { return other == channel })
	if !on {
		muted = append(muted, channel)
	}
	u.Muted = strings.Join(muted, " ")
}

var (
	vanityShape  = regexp.MustCompile(`^([a-z][a-z0-9.]{4,39})?$`)
	hostKeyShape = regexp.MustCompile(`^(\d{6,10})?$`)
)

// Normalize cleans up the fields that a person entered, and returns an error that names the first invalid one.
func (u *User) Normalize() error {
	name := func(text string) (string, error) { return normalize.Optional(text, normalize.MaxName) }
	for _, field := range []struct {
		name  string
		value *string
		clean func(string) (string, error)
	}{
		{"email", &u.Email, normalize.Email},
		{"phone", &u.Phone, normalize.Phone},
		{"displayName", &u.DisplayName, name},
		{"firstName", &u.FirstName, name},
		{"lastName", &u.LastName, name},
		{"jobTitle", &u.JobTitle, name},
		{"employeeNumber", &u.EmployeeNumber, name},
		{"vanity", &u.Vanity, matching(vanityShape, ErrVanity)},
		{"hostKey", &u.HostKey, matching(hostKeyShape, ErrHostKey)},
		{"expireTime", &u.Expires, ParseDate},
	} {
		var err error
		if strings.TrimSpace(*field.value) == "" {
			*field.value = ""
		} else if *field.value, err = field.clean(*field.value); err != nil {
			return fault.InField(field.name, err)
		}
	}
	switch {
	case u.Address() == "":
		return fault.InField("email", ErrNoAddress)
	case u.DisplayName == "":
		return fault.InField("displayName", fault.ErrRequired)
	case u.Role == GroupAdmin && u.GroupID == 0:
		return fault.InField("groupId", ErrAdminNeedsGroup)
	}
	return nil
}

// matching returns a function that normalizes text to lower case, and refuses it unless it matches shape.
func matching(shape *regexp.Regexp, refusal error) func(string) (string, error) {
	return func(text string) (string, error) {
		if text = strings.ToLower(normalize.Code(text)); !shape.MatchString(text) {
			return "", refusal
		}
		return text, nil
	}
}

// ParseDate validates a date such as 2037-12-31. If a time follows the date, it is dropped.
func ParseDate(text string) (string, error) {
	day, _, _ := strings.Cut(strings.Replace(normalize.Code(text), "T", " ", 1), " ")
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		return "", ErrDate
	}
	return day, nil
}

// DefaultName derives a display name from an e-mail address or a phone number.
func DefaultName(address string) string {
	mailbox, _, _ := strings.Cut(strings.TrimPrefix(address, "+86"), "@")
	return normalize.Truncate(mailbox, normalize.MaxName)
}
