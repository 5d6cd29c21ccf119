package account

import (
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// ErrSessionOver is returned for a token whose session has expired or been revoked.
var ErrSessionOver = fault.Define(fault.SessionExpired, "session_over", "登录已过期，请重新登录", "Your session has expired, please sign in again")

// LoginType is how a session was opened.
type LoginType int

// The login types.
const (
	LoginPhone     LoginType = 11
	LoginEmail     LoginType = 100
	LoginSSO       LoginType = 101
	LoginDirectory LoginType = 102
	LoginToken     LoginType = 103 // an API token
	LoginPasskey   LoginType = 104
)

// Session is one signed-in device, or an API token. Deleting it revokes its token.
type Session struct {
	ID        store.ID  `json:"id"`
	UserID    store.ID  `json:"userId"`
	LoginType LoginType `json:"loginType"`
	Client    string    `json:"client"` // for an API token, its name
	Address   string    `json:"address"`
	CreatedAt time.Time `json:"createdAt"`
	ExpiresAt time.Time `json:"expiresAt"`

	ActiveAt time.Time     `json:"activeAt,omitzero"` // It is kept up to date only while a rule needs it.
	TwoStep  bool          `json:"twoStep,omitempty"` // The user has shown a second factor in this session.
	Before   SignInHistory `json:"before,omitzero"`
	Scope    Scope         `json:"scope,omitempty"`
}

// Scope limits what an API token may do. The empty Scope allows whatever its user may do.
type Scope string

// The scopes.
const (
	ScopeRead         Scope = "read"
	ScopeMeetings     Scope = "meetings"
	ScopeProvisioning Scope = "provisioning"
)

var sessionsByUser = store.Index[Session]{Name: "sessions.user", Key: func(s *Session) string { return s.UserID.String() }}

// Sessions is the table of sessions.
var Sessions = store.Table[Session]{
	Name:        "sessions",
	ID:          func(s *Session) *store.ID { return &s.ID },
	ErrNotFound: ErrSessionOver,
	Indexes:     []store.Index[Session]{sessionsByUser},
}

// SessionsOf lists a user's sessions, oldest first and expired ones included.
func SessionsOf(tx *store.Tx, user store.ID) ([]*Session, error) {
	return Sessions.GetAll(tx, slices.Collect(sessionsByUser.IDs(tx, user.String())))
}

// RevokeSessions deletes those sessions of a user for which pick returns true.
func RevokeSessions(tx *store.Tx, user store.ID, pick func(*Session) bool) error {
	sessions, err := SessionsOf(tx, user)
	if err != nil {
		return err
	}
	var ids []store.ID
	for _, session := range sessions {
		if pick(session) {
			ids = append(ids, session.ID)
		}
	}
	return Sessions.Delete(tx, ids...)
}
