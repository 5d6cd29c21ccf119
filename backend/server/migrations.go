package server

import (
	"errors"

	"meetclub/backend/account"
	"meetclub/backend/attendance"
	"meetclub/backend/audit"
	"meetclub/backend/meeting"
	"meetclub/backend/store"
)

// Migrations upgrade the database; see [store.Open]. Append only.
var Migrations = []store.Migration{
	func(tx *store.Tx) error { // to 2: sieves, and digests of meetings
		return errors.Join(audit.Entries.Rebuild(tx), attendance.Records.Rebuild(tx), meeting.Meetings.Rebuild(tx))
	},
	func(tx *store.Tx) error { // to 3: digests with a private phone, plain punctuation, and the use of the personal ID
		return errors.Join(account.Users.Rebuild(tx), attendance.Records.Rebuild(tx), meeting.Meetings.Rebuild(tx))
	},
}
