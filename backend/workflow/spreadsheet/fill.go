package spreadsheet

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"meetclub/backend/base/normalize"
	"meetclub/backend/model/account"
)

// fill copies a row's names, job, type and expiry into a user. An empty cell changes nothing.
func (im *importer) fill(user *account.User, e entry) (err error) {
	for f, name := range []*string{
		nameField: &user.DisplayName, firstNameField: &user.FirstName, lastNameField: &user.LastName, titleField: &user.JobTitle, numberField: &user.EmployeeNumber,
	} {
		if name == nil || e.cells[f] == "" {
			continue
		}
		if *name, err = normalize.Optional(e.cells[f], normalize.MaxName); err != nil {
			return cellError{field(f), err}
		}
	}
	if user.ID == 0 {
		user.CreatedAt = im.Actor.At
		user.DisplayName = cmp.Or(user.DisplayName, normalize.Truncate(joinName(user.FirstName, user.LastName), normalize.MaxName), account.DefaultName(user.Address()))
	}
	if cell := e.cells[typeField]; cell != "" && !slices.Contains(untyped, strings.ToLower(cell)) {
		if user.Type, err = parseType(cell); err != nil {
			return cellError{typeField, err}
		}
	}
	if cell := e.cells[expiresField]; cell != "" {
		if user.Expires, err = parseDate(cell, im.list.date1904); err != nil {
			return cellError{expiresField, err}
		}
	}
	return nil
}

// assignGroup puts a user into the named group. If that group does not exist yet, it returns the group to create instead.
func (im *importer) assignGroup(user *account.User, name string) (*account.Group, error) {
	if id, known := im.groups[name]; known || name == "" {
		user.GroupID = cmp.Or(id, user.GroupID)
		return nil, nil
	}
	if _, err := normalize.Required(name, normalize.MaxName); err != nil {
		return nil, cellError{groupField, err}
	}
	group, err := account.GroupByName(im.tx, name)
	switch {
	case err == nil:
		im.groups[name], user.GroupID = group.ID, group.ID
		return nil, nil
	case !errors.Is(err, account.ErrNoGroup):
		return nil, err
	case !im.By.Role.AtLeast(account.Admin):
		return nil, cellError{groupField, account.ErrOtherGroup}
	}
	return &account.Group{Name: name, CreatedAt: im.Actor.At}, nil
}
