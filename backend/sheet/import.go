package sheet

import (
	"cmp"
	"errors"
	"fmt"

	"meetclub/backend/account"
	"meetclub/backend/audit"
	"meetclub/backend/fault"
	"meetclub/backend/store"
	"meetclub/backend/typed"
)

// What a row can be refused with.
var (
	ErrRepeats     = fault.Define(fault.Invalid, "repeated_row", "与第 {row} 行重复", "This repeats row {row}")
	ErrTwoAccounts = fault.Define(fault.Invalid, "two_accounts", "邮箱和手机号分别属于两个账号", "The e-mail address and the phone number belong to two accounts")
)

// Order is what an import is asked to do.
type Order struct {
	By       *account.User
	Actor    audit.Actor
	Defaults account.User // for new accounts only
	DryRun   bool
}

// Problem is why a row stayed out.
type Problem struct {
	Row    int
	Column string
	Err    error
}

// Readdressed is a row that replaces an account's e-mail address or phone
// number. One mistyped cell can hand an account to someone else that way.
type Readdressed struct {
	Row     int
	Was, Is string
}

// Result is what an import did, or would do.
type Result struct {
	Added, Updated, Unchanged int
	NewGroups                 []string
	Readdressed               []Readdressed
	Problems                  []Problem
}

var errDryRun = errors.New("a dry run is rolled back")

// Import puts the good rows in, in one transaction.
func Import(db *store.DB, list *List, order Order) (Result, error) {
	var result Result
	err := db.Update(func(tx *store.Tx) error {
		im := &importer{Order: order, list: list, tx: tx, result: &result, seats: account.NewSeats(tx, order.Actor.At), rows: map[string]int{}, groups: map[string]store.ID{}}
		if err := im.run(); err != nil || !order.DryRun {
			return err
		}
		return errDryRun
	})
	if errors.Is(err, errDryRun) {
		err = nil
	}
	return result, err
}

type importer struct {
	Order
	list    *List
	tx      *store.Tx
	result  *Result
	seats   *account.Seats
	rows    map[string]int      // the first row of each address and each account
	groups  map[string]store.ID // by the name in the cell
	changed []*account.User
}

// A cellError is a refusal that belongs to one column.
type cellError struct {
	field field
	error
}

func (im *importer) run() error {
	im.seats.Usage(account.WholeAccount) // counted now, since the users are stored only at the end
	for _, e := range im.list.entries {
		err := im.take(e)
		if refusal, ok := errors.AsType[cellError](err); ok && fault.From(refusal.error).Code != fault.Internal {
			column := cmp.Or(im.list.header.heading(refusal.field), im.list.header.heading(emailField), im.list.header.heading(phoneField))
			im.result.Problems = append(im.result.Problems, Problem{e.number, column, refusal.error})
		} else if err != nil {
			return err
		}
	}
	if im.DryRun {
		return nil
	}
	if err := account.Users.Put(im.tx, im.changed...); err != nil {
		return err
	}
	counts := []any{im.result.Added, im.result.Updated, len(im.result.Problems)}
	return im.Actor.Did(im.tx, audit.ImportedUsers, "", fault.Say(
		fmt.Sprintf("新增 %d，更新 %d，有误 %d", counts...), fmt.Sprintf("%d added, %d updated, %d refused", counts...)))
}

func (im *importer) take(e entry) error {
	addresses, err := im.addresses(e)
	if err != nil {
		return err
	}
	before, err := im.match(e, addresses)
	if err != nil {
		return err
	}
	user := new(*cmp.Or(before, &im.Defaults))
	user.Email, user.Phone = cmp.Or(addresses[0], user.Email), cmp.Or(addresses[1], user.Phone)
	if err := im.fill(user, e); err != nil {
		return err
	}
	newGroup, err := im.place(user, e.cells[groupField])
	if err != nil {
		return err
	}

	if before != nil && *user == *before && newGroup == nil && im.By.Sees(before) {
		im.result.Unchanged++
		return nil
	}
	if err := im.By.MayChange(before, user); errors.Is(err, account.ErrOtherGroup) {
		return cellError{groupField, err}
	} else if err != nil {
		return cellError{emailField, err}
	}
	if err := im.accept(before, user, newGroup); err != nil || before == nil {
		return err
	}
	if cmp.Or(before.Email, user.Email) == user.Email && cmp.Or(before.Phone, user.Phone) == user.Phone {
		return nil
	}
	describe := func(u *account.User) string { return typed.Line(u.DisplayName + " " + u.Email + " " + u.Phone) }
	im.result.Readdressed = append(im.result.Readdressed, Readdressed{e.number, describe(before), describe(user)})
	return im.Actor.Did(im.tx, audit.EditedUser, describe(before), fault.Verbatim(describe(user)))
}

// accept creates a new group only for a row that has passed everything else.
func (im *importer) accept(before, user *account.User, newGroup *account.Group) error {
	if newGroup != nil {
		if err := account.SaveGroup(im.tx, newGroup); err != nil {
			return err
		}
		user.GroupID = newGroup.ID
	}
	if err := im.seats.Move(before, user); err != nil {
		if newGroup != nil {
			err = cmp.Or(account.Groups.Delete(im.tx, newGroup.ID), err)
		}
		return cellError{typeField, err}
	}
	if newGroup != nil {
		im.result.NewGroups = append(im.result.NewGroups, newGroup.Name)
	}
	if im.changed = append(im.changed, user); before == nil {
		im.result.Added++
	} else {
		im.result.Updated++
	}
	return nil
}

var addressFields = [2]field{emailField, phoneField}

// addresses returns the row's e-mail address and phone number, either of which may be empty.
func (im *importer) addresses(e entry) (addresses [2]string, refusal error) {
	for i, parse := range []func(string) (string, error){parseEmail, parsePhone} {
		f := addressFields[i]
		if e.cells[f] == "" {
			continue
		}
		address, err := parse(e.cells[f])
		if err == nil {
			addresses[i], err = address, im.claim(address, e)
		}
		if err != nil && refusal == nil {
			refusal = cellError{f, err}
		}
	}
	if refusal == nil && addresses == [2]string{} {
		return addresses, cellError{emailField, account.ErrNoAddress}
	}
	return addresses, refusal
}

// claim refuses what an earlier row has named.
func (im *importer) claim(key string, e entry) error {
	if first, seen := im.rows[key]; seen {
		return ErrRepeats.With("row", first)
	}
	im.rows[key] = e.number
	return nil
}

func (im *importer) match(e entry, addresses [2]string) (found *account.User, err error) {
	for i, address := range addresses {
		user, err := account.Optional(account.ByAddress(im.tx, address))
		switch {
		case err != nil:
			return nil, err
		case user == nil:
		case found != nil && found.ID != user.ID:
			return nil, cellError{phoneField, ErrTwoAccounts}
		case found == nil:
			if err := im.claim("user "+user.ID.String(), e); err != nil {
				return nil, cellError{addressFields[i], err}
			}
			found = user
		}
	}
	return found, nil
}

// fill changes a user by the row's filled cells.
func (im *importer) fill(user *account.User, e entry) (err error) {
	for f, name := range []*string{nameField: &user.DisplayName, firstNameField: &user.FirstName, lastNameField: &user.LastName} {
		if e.cells[f] == "" {
			continue
		}
		if *name, err = typed.Optional(e.cells[f], typed.MaxName); err != nil {
			return cellError{field(f), err}
		}
	}
	if user.ID == 0 {
		user.CreatedAt = im.Actor.At
		user.DisplayName = cmp.Or(user.DisplayName, typed.Clip(joinName(user.FirstName, user.LastName), typed.MaxName), account.DefaultName(user.Address()))
	}
	if cell := e.cells[typeField]; cell != "" {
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

// place puts a user into the named group, or returns that group if it is still to be made.
func (im *importer) place(user *account.User, name string) (*account.Group, error) {
	if id, known := im.groups[name]; known || name == "" {
		user.GroupID = cmp.Or(id, user.GroupID)
		return nil, nil
	}
	if _, err := typed.Required(name, typed.MaxName); err != nil {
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
