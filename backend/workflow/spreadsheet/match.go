package spreadsheet

import (
	"meetclub/backend/base/fault"
	"meetclub/backend/model/account"
)

// Errors about one row.
var (
	ErrRepeats     = fault.Define(fault.Invalid, "repeated_row", "与第 {row} 行重复", "This repeats row {row}")
	ErrTwoAccounts = fault.Define(fault.Invalid, "two_accounts", "邮箱和手机号分别属于两个账号", "The e-mail address and the phone number belong to two accounts")
)

func accountKey(user *account.User) string { return "user " + user.ID.String() }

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
			addresses[i], err = address, im.checkNotRepeated(address)
		}
		if err != nil && refusal == nil {
			refusal = cellError{f, err}
		}
	}
	return addresses, refusal
}

// checkNotRepeated rejects an address or an account that an earlier row has imported.
func (im *importer) checkNotRepeated(key string) error {
	if first, seen := im.rows[key]; seen {
		return ErrRepeats.With("row", first)
	}
	return nil
}

// match returns the existing account that has one of the row's addresses, or nil. An account that has no address is
// found by the ID that an export wrote.
func (im *importer) match(addresses [2]string, id string) (found *account.User, err error) {
	if user, _ := account.Users.Get(im.tx, parseID(id)); user != nil && user.Email+user.Phone == "" && im.By.Administers(user) {
		if err := im.checkNotRepeated(accountKey(user)); err != nil {
			return nil, cellError{idField, err}
		}
		found = user
	}
	for i, address := range addresses {
		user, err := account.Optional(account.ByAddress(im.tx, address))
		switch {
		case err != nil:
			return nil, err
		case user == nil:
		case found != nil && found.ID != user.ID:
			return nil, cellError{phoneField, ErrTwoAccounts}
		case found == nil:
			if err := im.checkNotRepeated(accountKey(user)); err != nil {
				return nil, cellError{addressFields[i], err}
			}
			found = user
		}
	}
	return found, nil
}
