package provision

import (
	"cmp"
	"reflect"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
)

// ErrUnknown refuses somebody who has no account, when their source may not create one.
var ErrUnknown = fault.Define(fault.Forbidden, "sso_no_account", "{email} 没有可用于单点登录的账号，请联系管理员", "{email} has no account for single sign-on; please ask an administrator")

// Person is somebody as a source describes them. An empty field is one that the source does not know.
type Person struct {
	Subject                  string
	Login                    string // It tells them apart if they have no address. By default it is the subject.
	Name, Email, Phone       string
	JobTitle, EmployeeNumber string
	Left                     bool

	Group       store.ID
	Departments []store.ID // nil if the source does not know them

	// SignIn is set when they have only signed in. That fills in a new account, and changes nothing in an existing one.
	SignIn bool
	// MustExist refuses them unless they already have an account.
	MustExist bool
}

// normalized cuts a person's fields to our limits, and drops a malformed address.
func (p Person) normalized() Person {
	p.Email, _ = normalize.Email(p.Email)
	p.Phone, _ = normalize.Phone(p.Phone)
	p.Login = normalize.Truncate(cmp.Or(p.Login, p.Subject), normalize.MaxEmail)
	for _, text := range []*string{&p.Name, &p.JobTitle, &p.EmployeeNumber} {
		*text = normalize.Truncate(*text, normalize.MaxName)
	}
	return p
}

// Applied is what became of a person. Before is nil if they are new.
type Applied struct {
	Before, User *account.User
	Identity     *account.Identity
}

// Apply creates or updates the user and the identity of a person from the batch's source. It writes nothing if they are up
// to date. Somebody new to the source is linked to the user who has their e-mail address or else their phone number.
func (b *Batch) Apply(p Person) (done Applied, err error) {
	p = p.normalized()
	known, err := b.Source.Identity(b.tx, p.Subject)
	if err != nil {
		return done, err
	}
	if known != nil {
		done.Before, err = account.Users.Get(b.tx, known.UserID)
	} else {
		done.Before, err = b.match(p)
	}
	if err != nil {
		return done, err
	} else if done.Before == nil && p.MustExist {
		return done, ErrUnknown.With("email", cmp.Or(p.Email, p.Login))
	}
	done.User = new(*cmp.Or(done.Before, &account.User{Role: account.Member, Type: account.Basic}))
	done.Identity = new(*cmp.Or(known, &account.Identity{Source: b.Source, Subject: p.Subject, CreatedAt: b.Actor.At}))
	if err := b.fill(done.User, done.Identity, p); err != nil {
		return done, err
	}
	if done.Before == nil || *done.User != *done.Before {
		err = b.Save(done.Before, done.User)
	} else if known == nil {
		err = b.Authorize(done.Before, done.User)
	}
	if done.Identity.UserID = done.User.ID; err != nil || reflect.DeepEqual(known, done.Identity) {
		return done, err
	}
	if b.Wrote = true; known == nil && done.Before != nil {
		b.log(audit.LinkedIdentity, done.User.Label(), fault.Untranslated(p.Login))
	}
	return done, account.Identities.Put(b.tx, done.Identity)
}

// match finds the user who has a person's address. If that user is somebody else in the same source, the address has changed
// hands, and the person is new.
func (b *Batch) match(p Person) (*account.User, error) {
	for _, address := range []string{p.Email, p.Phone} {
		user, err := account.Optional(account.ByAddress(b.tx, address))
		switch {
		case err != nil:
			return nil, err
		case user == nil:
			continue
		case user.Role.Independent():
			return nil, ErrOwner
		}
		identities, err := account.IdentitiesOf(b.tx, user.ID)
		if err != nil || !slices.ContainsFunc(identities, func(i *account.Identity) bool { return i.Source == b.Source }) {
			return user, err
		}
	}
	return nil, nil
}

// fill copies a person into a user, and notes in the identity which fields came from it. A field that another source already
// supplies stays with that source, or the two would overwrite each other at every sync.
func (b *Batch) fill(user *account.User, identity *account.Identity, p Person) error {
	if user.Login = cmp.Or(user.Login, p.Login); p.SignIn && user.ID != 0 {
		return nil
	}
	taken, err := Owned(b.tx, &b.system, user, b.Source)
	if err != nil {
		return err
	}
	set := func(field *string, value string, taken bool) (supplied bool) {
		if supplied = value != "" && !taken; supplied {
			*field = value
		}
		return supplied
	}
	heldByAnother := func(address, own string) bool {
		if address == own {
			return false
		}
		holder, _ := account.ByAddress(b.tx, address) // If the database fails, so does saving.
		return holder != nil
	}
	supplies := account.Supplied{
		Name:           set(&user.DisplayName, p.Name, taken.Name),
		Email:          set(&user.Email, p.Email, taken.Email || heldByAnother(p.Email, user.Email)),
		Phone:          set(&user.Phone, p.Phone, taken.Phone || heldByAnother(p.Phone, user.Phone)),
		JobTitle:       set(&user.JobTitle, p.JobTitle, taken.JobTitle),
		EmployeeNumber: set(&user.EmployeeNumber, p.EmployeeNumber, taken.EmployeeNumber),
		Group:          p.Group != 0 && !taken.Group && user.Role != account.GroupAdmin,
	}
	user.DisplayName = cmp.Or(user.DisplayName, account.DefaultName(user.Address()))
	if supplies.Group {
		user.MoveTo(p.Group)
	}
	if p.Departments != nil && !taken.Departments {
		own := b.inGroup(p.Departments, user.GroupID)
		if supplies.Departments = own != ""; supplies.Departments || identity.Supplies.Departments {
			user.Departments = own
		}
	}
	if !p.SignIn {
		identity.Supplies = supplies
	}
	return b.setLeft(user, identity, p.Left)
}

// inGroup keeps the departments that a member of a group can be in.
func (b *Batch) inGroup(departments []store.ID, group store.ID) account.DepartmentSet {
	var kept []store.ID
	for _, id := range departments {
		if d, err := b.Tree.Get(id); err == nil && d.GroupID == group && len(kept) < account.MaxUserDepartments {
			kept = append(kept, d.ID)
		}
	}
	return account.SetOf(kept...)
}

// setLeft disables somebody who has left. It enables them again only if a source disabled them, and none still says that
// they have left.
func (b *Batch) setLeft(user *account.User, identity *account.Identity, left bool) error {
	if identity.Left = left; left && !user.Disabled {
		user.Disabled, user.DisabledBySource = true, true
	}
	if left || !user.DisabledBySource {
		return nil
	}
	identities, err := account.IdentitiesOf(b.tx, user.ID)
	if !slices.ContainsFunc(identities, func(i *account.Identity) bool { return i.Source != b.Source && i.Left && IsOn(&b.system, i.Source) }) {
		user.Disabled, user.DisabledBySource = false, false
	}
	return err
}
