package auth

import (
	"cmp"
	"errors"

	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/ldap"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/provision"
)

// A directorySync updates accounts from their LDAP entries, within one transaction.
type directorySync struct {
	*provision.Batch
	tx    *store.Tx
	units bool                 // whether organizational units become departments
	gone  func(id string) bool // whether an entry is known to have left the directory
}

func newDirectorySync(tx *store.Tx, config settings.LDAP, by audit.Actor, gone func(id string) bool) (*directorySync, error) {
	batch, err := provision.Begin(tx, provision.Asker{Actor: by, Source: account.SourceLDAP})
	return &directorySync{batch, tx, config.Units, gone}, err
}

// addressesOf returns a person's normalized addresses. A malformed one is returned as "".
func addressesOf(person ldap.Person) (email, phone string) {
	email, _ = normalize.Email(person.Email)
	phone, _ = normalize.Phone(person.Phone)
	return email, phone
}

// syncPerson creates or updates a person's account. It returns the account after and before the change, and before is
// nil for a new one.
func (d *directorySync) syncPerson(person ldap.Person) (user, before *account.User, err error) {
	email, phone := addressesOf(person)
	if before, err = d.match(person.ID, email); err != nil {
		return nil, nil, err
	}
	user = new(*cmp.Or(before, &account.User{Role: account.Member, Type: account.Basic}))
	name, group := normalize.Truncate(person.Name, normalize.MaxName), normalize.Truncate(person.Group, normalize.MaxName)
	user.Directory.ID, user.Directory.Name = person.ID, normalize.Truncate(normalize.Login(person.Login), normalize.MaxEmail)
	user.DisplayName = cmp.Or(name, user.DisplayName, normalize.Truncate(person.Login, normalize.MaxName))
	user.Password, user.MustChangePassword = "", false
	if person.Disabled != user.Disabled && (person.Disabled || user.Directory.Left) {
		user.Disabled, user.Directory.Left = person.Disabled, person.Disabled
	}
	if err := errors.Join(d.assignAddress(user, &user.Email, email), d.assignAddress(user, &user.Phone, phone), d.assignGroup(user, group)); err != nil {
		return nil, nil, err
	}
	if d.units {
		if user.Departments, err = d.Paths(user.GroupID, account.PathFrom(person.Units...)); err != nil {
			return nil, nil, err
		}
	}
	title, number := normalize.Truncate(person.Title, normalize.MaxName), normalize.Truncate(person.Number, normalize.MaxName)
	user.JobTitle, user.EmployeeNumber = cmp.Or(title, user.JobTitle), cmp.Or(number, user.EmployeeNumber)
	user.Directory.Supplies = account.Supplied{
		Name: name != "", Email: email != "" && user.Email == email, Phone: phone != "" && user.Phone == phone, Group: group != "",
		Departments: d.units, JobTitle: title != "", EmployeeNumber: number != "",
	}
	if before != nil && *user == *before {
		return user, before, nil
	}
	return user, before, d.Save(before, user)
}

// match finds the account of an entry, or returns nil. An entry that is not linked yet is matched by its e-mail
// address, but never to the owner or an auditor, and never to an account that is linked to another entry.
func (d *directorySync) match(id, email string) (*account.User, error) {
	if user, err := account.Optional(account.Users.Find(d.tx, account.ByDirectoryID, id)); user != nil || err != nil {
		return user, err
	}
	user, err := account.Optional(account.ByAddress(d.tx, email))
	if user != nil && (user.Role.Independent() || user.Directory.ID != "") {
		return nil, nil
	}
	return user, err
}

// assignAddress sets a user's e-mail address or phone number. If another account has that address, it is taken over
// only if that account's person has left the directory.
func (d *directorySync) assignAddress(user *account.User, field *string, address string) error {
	if address == "" || *field == address {
		return nil
	}
	holder, err := account.Optional(account.ByAddress(d.tx, address))
	if err != nil {
		return err
	}
	if holder == nil {
		*field = address
		return nil
	}
	if left := holder.Directory.ID != "" && (holder.Directory.Left || d.gone(holder.Directory.ID)); !left || user.Disabled {
		return nil
	}
	*field = address
	return d.releaseAddress(holder, address)
}

// releaseAddress removes an address from the account of someone who has left, and disables that account. The new entry
// may be a different person, so it inherits nothing else from the account.
func (d *directorySync) releaseAddress(leaver *account.User, address string) error {
	before := *leaver
	if !leaver.Disabled {
		leaver.Disabled, leaver.Directory.Left = true, true
	}
	if leaver.Email == address {
		leaver.Email, leaver.Directory.Supplies.Email = "", false
	} else {
		leaver.Phone, leaver.Directory.Supplies.Phone = "", false
	}
	leaver.Directory.Name = cmp.Or(leaver.Directory.Name, address) // An account must keep at least one identifier.
	return d.Save(&before, leaver)
}

// assignGroup puts a user into the group with that name, and creates the group if necessary. It never moves a group
// administrator, because that would make them the administrator of another group.
func (d *directorySync) assignGroup(user *account.User, name string) error {
	if name == "" || user.Role == account.GroupAdmin {
		return nil
	}
	group, err := d.Group(name)
	user.MoveTo(group)
	return err
}
