// Package workflow holds what the workflows in its subfolders share. A workflow is something that the
// product does. Its service opens its own transactions, applies the rules and writes the audit entry,
// so the rules are the same whether a call comes by HTTP or by any other way in.
package workflow

import (
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
)

// Caller is who asks for something, from where and when.
type Caller struct {
	User     *account.User // nil for a guest
	Address  string        // their IP address
	Origin   string        // the scheme and host that links made for them start with
	Language fault.Language
	Now      time.Time
}

// Actor returns a signed-in caller as the audit log names them.
func (c Caller) Actor() audit.Actor {
	return audit.Actor{Name: c.User.Label(), Address: c.Address, At: c.Now}
}

// Require returns [fault.ErrForbidden] unless the caller has the role or a higher one.
func (c Caller) Require(role account.Role) error {
	if c.User == nil || !c.User.Role.AtLeast(role) {
		return fault.ErrForbidden
	}
	return nil
}

// RequireRecords returns [fault.ErrForbidden] unless the caller is an administrator or an auditor.
func (c Caller) RequireRecords() error {
	if c.User == nil || !c.User.Role.ReadsRecords() {
		return fault.ErrForbidden
	}
	return nil
}

// SetIfGiven applies one field of a partial change, in which nil means "leave it as it is".
func SetIfGiven[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}
