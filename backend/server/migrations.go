package server

import (
	"errors"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow/schedule"
)

// Migrations upgrade the database; see [store.Open]. Add new ones at the end, and never change a released one.
var Migrations = []store.Migration{
	func(tx *store.Tx) error { // Format 2 adds Bloom filters, and digests for meetings.
		return errors.Join(audit.Entries.Rebuild(tx), attendance.Records.Rebuild(tx), meeting.Meetings.Rebuild(tx))
	},
	// Format 3 changes the digests: phone numbers are private, punctuation is normalized, and a meeting's says
	// whether it uses the personal meeting ID.
	func(tx *store.Tx) error {
		return errors.Join(account.Users.Rebuild(tx), attendance.Records.Rebuild(tx), meeting.Meetings.Rebuild(tx))
	},
	toFormat4,
	toFormat5,
}

// toFormat4 records which role set each restriction and which user fields come from LDAP, rebuilds every digest with
// the current search folding, indexes recordings by their room and meetings by their end, and upgrades the scheduling records.
func toFormat4(tx *store.Tx) error {
	system, err := settings.Stored.Get(tx)
	if err != nil {
		return err
	}
	ldap := system.LDAP
	configured := account.Supplied{Name: ldap.NameAttribute != "", Email: ldap.EmailAttribute != "", Phone: ldap.PhoneAttribute != "", Group: ldap.GroupAttribute != ""}
	return errors.Join(
		account.Upgrade(tx, configured),
		account.Groups.RebuildDigests(tx), audit.Entries.RebuildDigests(tx), attendance.Records.RebuildDigests(tx),
		meeting.Meetings.Rebuild(tx), recording.Recordings.Rebuild(tx), webinar.Passes.RebuildDigests(tx),
		schedule.Upgrade(tx),
	)
}

// toFormat5 chains the audit log. It also keeps a release that would ignore the security settings from opening the folder.
func toFormat5(tx *store.Tx) error { return audit.Chain(tx) }
