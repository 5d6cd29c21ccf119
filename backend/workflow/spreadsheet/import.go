package spreadsheet

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/workflow/provision"
)

// ImportOptions say who imports, and how.
type ImportOptions struct {
	By       *account.User
	Actor    audit.Actor
	Defaults account.User // for new accounts only
	DryRun   bool
}

// Problem says why a row was not imported.
type Problem struct {
	Row    int
	Column string
	Err    error
}

// Readdressed is a row that replaces an account's e-mail address or phone number. The preview lists these, because one
// mistyped cell can give an account to someone else.
type Readdressed struct {
	Row     int
	Was, Is string
}

// Moved is a row that moves an account to another group.
type Moved struct {
	Row int
	account.GroupMove
}

// Result is what an import did, or would do.
type Result struct {
	Added, Updated, Unchanged int
	NewGroups, NewDepartments []string
	Readdressed               []Readdressed
	Moved                     []Moved
	Problems                  []Problem
}

var errDryRun = errors.New("a dry run is rolled back")

// Import stores the valid rows in one transaction, and reports the others as problems.
func Import(db *store.DB, list *List, options ImportOptions) (Result, error) {
	var result Result
	err := db.Update(func(tx *store.Tx) error {
		batch, err := provision.Begin(tx, provision.Asker{Actor: options.Actor, Admin: options.By})
		if err != nil {
			return err
		}
		im := &importer{
			ImportOptions: options, list: list, tx: tx, result: &result, batch: batch,
			rows: map[string]int{}, groups: map[string]store.ID{}, groupNames: account.GroupNames{},
		}
		if err := im.run(); err != nil || !options.DryRun {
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
	ImportOptions
	list    *List
	tx      *store.Tx
	result  *Result
	rows    map[string]int      // the row that was accepted for each address and each account
	groups  map[string]store.ID // by the name in the cell
	changed []*account.User
	batch   *provision.Batch

	groupNames account.GroupNames
}

// A cellError rejects a row because of one of its columns.
type cellError struct {
	field field
	error
}

func (im *importer) run() error {
	im.batch.Licenses.Usage(account.WholeAccount) // Count the licences before any row changes them, since the users are stored only at the end.
	for _, e := range im.list.entries {
		err := im.importRow(e)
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
	if err := im.batch.Announce(); err != nil {
		return err
	}
	counts := []any{im.result.Added, im.result.Updated, len(im.result.Problems)}
	return im.batch.Log.Finish(im.tx, audit.ImportedUsers, "", fault.NewText(
		fmt.Sprintf("新增 %d，更新 %d，有误 %d", counts...), fmt.Sprintf("%d added, %d updated, %d refused", counts...)))
}

// importRow imports one row. A later row with the same address or account counts as a repeat only if this one is accepted.
func (im *importer) importRow(e entry) error {
	addresses, err := im.addresses(e)
	if err != nil {
		return err
	}
	before, err := im.match(addresses, e.cells[idField])
	if err != nil {
		return err
	}
	if before == nil && addresses == [2]string{} {
		return cellError{emailField, account.ErrNoAddress}
	}
	if err := im.apply(e, before, addresses); err != nil {
		return err
	}
	im.rows[addresses[0]], im.rows[addresses[1]] = e.number, e.number
	if before != nil {
		im.rows[accountKey(before)] = e.number
	}
	return nil
}

func (im *importer) apply(e entry, before *account.User, addresses [2]string) error {
	user := new(*cmp.Or(before, &im.Defaults))
	user.Email, user.Phone = cmp.Or(addresses[0], user.Email), cmp.Or(addresses[1], user.Phone)
	if err := im.fill(user, e); err != nil {
		return err
	}
	newGroup, err := im.assignGroup(user, e.cells[groupField])
	if err != nil {
		return err
	}

	newPaths, err := im.assignDepartments(before, user, e.cells[departmentField], newGroup != nil)
	if err != nil {
		return err
	}
	if before != nil && *user == *before && newGroup == nil && im.By.Administers(before) {
		im.result.Unchanged++
		return nil
	}
	if err := im.authorize(before, user, newGroup != nil); err != nil {
		return err
	}
	if err := im.accept(before, user, newGroup); err != nil {
		return err
	}
	if newPaths != nil {
		if err := im.createDepartments(user, newPaths); err != nil {
			return err
		}
	}
	im.report(e.number, before, user)
	return nil
}

// columnsOf maps the field named in an account's validation error to the column that it came from.
var columnsOf = map[string]field{
	"departmentIds": departmentField, "jobTitle": titleField, "employeeNumber": numberField,
	"displayName": nameField, "email": emailField, "phone": phoneField, "groupId": groupField, "expireTime": expiresField,
}

// authorize applies to a row the same rules as to a change made in the console.
func (im *importer) authorize(before, user *account.User, intoNewGroup bool) error {
	if err := im.By.MayChange(before, user); errors.Is(err, account.ErrOtherGroup) {
		return cellError{groupField, err}
	} else if err != nil {
		return cellError{emailField, err}
	}
	group := user.GroupID
	if intoNewGroup {
		user.GroupID = math.MaxUint64 // The group has no ID yet.
	}
	err := im.batch.Authorize(before, user)
	user.GroupID = group
	if err == nil {
		return nil
	}
	refusal := *fault.From(err)
	column, named := columnsOf[refusal.Field]
	if refusal.Field = ""; !named {
		column = emailField
	}
	return cellError{column, &refusal}
}

// report adds an accepted row to the audit log. It also lists the row in the result if it moves a user or replaces an address.
func (im *importer) report(row int, before, user *account.User) {
	if im.batch.Note(before, user); before == nil {
		return
	}
	if user.GroupID != before.GroupID {
		im.result.Moved = append(im.result.Moved, Moved{row, account.MoveOf(im.tx, im.groupNames, before, user)})
	}
	if cmp.Or(before.Email, user.Email) != user.Email || cmp.Or(before.Phone, user.Phone) != user.Phone {
		describe := func(u *account.User) string { return normalize.Line(u.DisplayName + " " + u.Email + " " + u.Phone) }
		im.result.Readdressed = append(im.result.Readdressed, Readdressed{row, describe(before), describe(user)})
	}
}

// accept takes a licence for a row and adds its user to those to store. A new group is created only here, so that a
// rejected row leaves no empty group behind.
func (im *importer) accept(before, user *account.User, newGroup *account.Group) error {
	if newGroup != nil {
		if err := account.SaveGroup(im.tx, newGroup); err != nil {
			return err
		}
		user.GroupID = newGroup.ID
	}
	if err := im.batch.Licenses.Apply(before, user); err != nil {
		if newGroup != nil {
			err = cmp.Or(account.Groups.Delete(im.tx, newGroup.ID), err)
		}
		return cellError{typeField, err}
	}
	if newGroup != nil {
		im.result.NewGroups = append(im.result.NewGroups, newGroup.Name)
		im.batch.Log.Add(audit.AddedGroup, newGroup.Name)
	}
	if im.changed = append(im.changed, user); before == nil {
		im.result.Added++
	} else {
		im.result.Updated++
	}
	return nil
}
