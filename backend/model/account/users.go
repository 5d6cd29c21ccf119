package account

import (
	"errors"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
)

// The indexes of the users table.
var (
	byEmail  = store.Index[User]{Name: "users.email", Key: func(u *User) string { return u.Email }, ErrDuplicate: fault.InField("email", ErrEmailTaken)}
	byPhone  = store.Index[User]{Name: "users.phone", Key: func(u *User) string { return u.Phone }, ErrDuplicate: fault.InField("phone", ErrPhoneTaken)}
	byVanity = store.Index[User]{Name: "users.vanity", Key: func(u *User) string { return u.Vanity }, ErrDuplicate: fault.InField("vanity", ErrVanityTaken)}

	ByFeed          = store.Index[User]{Name: "users.feed", Key: func(u *User) string { return u.Feed }}
	BySSO           = store.Index[User]{Name: "users.sso", Key: func(u *User) string { return u.SSO }}
	ByDirectoryID   = store.Index[User]{Name: "users.directory", Key: func(u *User) string { return u.Directory.ID }}
	ByDirectoryName = store.Index[User]{Name: "users.directoryName", Key: func(u *User) string { return u.Directory.Name }}
)

// Users is the table of accounts.
var Users = store.Table[User]{
	Name:        "users",
	ID:          func(u *User) *store.ID { return &u.ID },
	ErrNotFound: ErrNoUser,
	Indexes:     []store.Index[User]{byEmail, byPhone, byVanity, ByFeed, BySSO, ByDirectoryID, ByDirectoryName, byLicense, byDepartment},
	Digest:      digest,
	Ranked:      true,
}

var byDepartment = store.Index[User]{Name: "users.department", Keys: func(u *User) []string { return u.Departments.keys() }}

// Members lists the users who are in a department itself, without those beneath it.
func Members(tx *store.Tx, department store.ID) []store.ID {
	return slices.Collect(byDepartment.IDs(tx, department.String()))
}

// InDepartments lists the users who are in some departments or beneath them, some of them more than once.
func InDepartments(tx *store.Tx, departments []store.ID) (users []store.ID) {
	tree := NewTree(tx)
	for _, top := range departments {
		for _, id := range tree.Subtree(top) {
			users = append(users, Members(tx, id)...)
		}
	}
	return users
}

// ByAddress finds the user with an e-mail address or phone number from [normalize.Address].
func ByAddress(tx *store.Tx, address string) (*User, error) {
	if strings.Contains(address, "@") {
		return Users.Find(tx, byEmail, address)
	}
	return Users.Find(tx, byPhone, address)
}

// BySignIn finds a user by the address that was entered in the sign-in form, before any normalization.
func BySignIn(tx *store.Tx, text string) (*User, error) {
	// Try the address as it is first. [Upgrade] leaves a curly apostrophe in an address if another account has the
	// straight form.
	if user, err := Optional(Users.Find(tx, byEmail, strings.ToLower(normalize.Code(text)))); user != nil || err != nil {
		return user, err
	}
	address, _ := normalize.Address(text) // a malformed one finds nobody
	return ByAddress(tx, address)
}

// IsVanity reports whether text is valid as the name in a personal link.
func IsVanity(text string) bool {
	return text != "" && vanityShape.MatchString(strings.ToLower(normalize.Code(text)))
}

// ByVanity finds the user whose personal link has that name.
func ByVanity(tx *store.Tx, name string) (*User, error) {
	return Users.Find(tx, byVanity, strings.ToLower(normalize.Code(name)))
}

// FindOwner returns the one owner.
func FindOwner(tx *store.Tx) (*User, error) {
	for id := range Users.Select(tx, Search{Role: Owner}.Filter(tx)) {
		return Users.Get(tx, id)
	}
	return nil, ErrNoUser
}

// Optional wraps a lookup, and turns [ErrNoUser] into a nil user without an error.
func Optional(user *User, err error) (*User, error) {
	if errors.Is(err, ErrNoUser) {
		return nil, nil
	}
	return user, err
}

// Save normalizes and validates a user, checks the license limits, and stores the user. If the password has changed or
// the user is disabled, it revokes their sessions, except those in keep.
func Save(tx *store.Tx, user *User, now time.Time, keep ...store.ID) error {
	return NewLicenseCounter(tx, now).Save(user, keep...)
}

// Save is like the function [Save]. Use it to save many users in one transaction, so that the licenses are counted only
// once.
func (c *LicenseCounter) Save(user *User, keep ...store.ID) error {
	if err := user.Normalize(); err != nil {
		return err
	}
	if err := NewTree(c.tx).checkMembership(user); err != nil {
		return fault.InField("departmentIds", err)
	}
	before, err := Optional(Users.Get(c.tx, user.ID))
	if err != nil {
		return err
	}
	if err := c.Apply(before, user); err != nil {
		return err
	}
	if before == nil {
		user.CreatedAt = c.now
	} else if user.Password != before.Password || user.Disabled {
		if err := RevokeSessions(c.tx, user.ID, func(s *Session) bool { return !slices.Contains(keep, s.ID) }); err != nil {
			return err
		}
	}
	if before != nil && before.Disabled && !user.Disabled { // Otherwise a dormant account would be disabled again at once.
		if err := MarkUsed(c.tx, user.ID, c.now); err != nil {
			return err
		}
	}
	return Users.Put(c.tx, user)
}

// Delete removes a user, their sessions, their activity and their identities.
func Delete(tx *store.Tx, user store.ID) error {
	if err := RevokeSessions(tx, user, func(*Session) bool { return true }); err != nil {
		return err
	}
	return errors.Join(UnlinkIdentities(tx, user), deleteActivity(tx, user), Users.Delete(tx, user))
}

// IsDisabledAddress reports whether an address is that of a disabled user, who may not use it as a guest's either. An address
// that cannot be looked up counts as one.
func IsDisabledAddress(tx *store.Tx, address string) bool {
	user, err := Optional(ByAddress(tx, address))
	return err != nil || user != nil && user.Disabled
}
