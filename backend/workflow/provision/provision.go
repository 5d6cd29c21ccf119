// Package provision is the one way in which users are added and changed on somebody's behalf: by an administrator, or by
// a source such as LDAP, SCIM or WeCom. It applies the rules about roles, seats and the fields that a source owns, and
// writes the audit entries and the webhook events. It works inside its caller's transaction.
package provision

import (
	"errors"
	"fmt"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/webhook"
)

// ErrOwner refuses to let a source change the owner or an auditor, or sign in as them. Administrators control the sources.
var ErrOwner = fault.Define(fault.Forbidden, "owner_not_linked", "所有者和审计员不能关联到外部系统", "The owner and auditors cannot be linked to an outside system")

// Asker is who wants users changed.
type Asker struct {
	Actor  audit.Actor
	Admin  *account.User  // nil if a source acts by itself
	Source account.Source // "" if an administrator acts by hand
}

// A Batch changes users within one transaction. Its caller stores the log at the end.
type Batch struct {
	Asker
	Log  audit.Batch
	Tree account.Tree
	// Licenses counts the seats. Every change to a user in the transaction must go through it.
	Licenses *account.LicenseCounter
	// Wrote says whether anything has been stored.
	Wrote bool

	tx          *store.Tx
	system      settings.System
	groups      account.GroupNames
	unannounced unannounced
}

// Begin starts a batch.
func Begin(tx *store.Tx, by Asker) (*Batch, error) {
	system, err := settings.Stored.Get(tx)
	wanted, webhookErr := webhook.Wanted(tx, webhook.UserCreated, webhook.UserDisabled)
	return &Batch{
		Asker: by, Log: audit.Batch{Actor: by.Actor}, Tree: account.NewTree(tx), Licenses: account.NewLicenseCounter(tx, by.Actor.At),
		tx: tx, system: system, groups: account.GroupNames{}, unannounced: unannounced{wanted: wanted},
	}, errors.Join(err, webhookErr)
}

// Run makes the changes of one batch, and stores its log.
func Run(tx *store.Tx, by Asker, change func(*Batch) error) error {
	b, err := Begin(tx, by)
	if err != nil {
		return err
	}
	if err := change(b); err != nil {
		return err
	}
	return b.Log.Store(tx)
}

// Save stores a user if the asker may make that change and a seat is free. For a new user, before is nil.
func (b *Batch) Save(before, after *account.User) error {
	if err := b.Authorize(before, after); err != nil {
		return err
	}
	if err := b.Licenses.Save(after); err != nil {
		return err
	}
	b.Wrote = true
	b.Note(before, after)
	return b.Announce()
}

// Authorize normalizes a user, and returns an error unless the asker may make that change. It is the first step of
// [Batch.Save], for a caller that stores many users at once.
func (b *Batch) Authorize(before, after *account.User) error {
	if b.Source != "" && before != nil && before.Role.Independent() {
		return ErrOwner
	}
	if b.Admin == nil {
		return after.Normalize()
	}
	if err := b.Admin.MayChange(before, after); err != nil {
		return err
	}
	if err := after.Normalize(); err != nil {
		return err
	}
	if err := b.Admin.Restrict(before, after); err != nil || before == nil || b.Source != "" {
		return err
	}
	owned, err := Owned(b.tx, &b.system, before, "")
	if err != nil {
		return err
	}
	return before.Keeps(after, owned)
}

// Note adds a change of a user to the log. It and [Batch.Announce] are the last steps of [Batch.Save].
func (b *Batch) Note(before, after *account.User) {
	b.unannounced.note(before, after)
	if before == nil {
		b.log(audit.AddedUser, after.Label(), audit.Detail(account.RoleField, after.Role.Name()))
		return
	}
	var changes audit.Changes
	if account.Compare(b.tx, b.groups, before, after, changes.Phrase); len(changes) > 0 {
		b.log(audit.EditedUser, before.Label(), changes...)
	}
}

func (b *Batch) log(action audit.Action, target string, details ...fault.Text) {
	if b.Source != "" {
		details = append(details, b.Source.Name())
	}
	b.Wrote = true
	b.Log.Add(action, target, details...)
}

// Owned returns the fields of a user that come from a source that is turned on, other than the one to leave out.
func Owned(tx *store.Tx, system *settings.System, user *account.User, except account.Source) (owned account.Supplied, err error) {
	if system.LDAP.Enabled {
		owned = user.Directory.Supplies
	}
	identities, err := account.IdentitiesOf(tx, user.ID)
	for _, identity := range identities {
		if identity.Source != except && IsOn(system, identity.Source) {
			owned = owned.With(identity.Supplies)
		}
	}
	return owned, err
}

// IsOn reports whether a source still keeps its people and departments up to date. SCIM has no switch of its own.
func IsOn(system *settings.System, source account.Source) bool {
	platform := system.Platform(string(source))
	return source == account.SourceSCIM || platform != nil && platform.Enabled
}

// Group returns the ID of the group with that name, and creates the group if necessary. The empty name is no group.
func (b *Batch) Group(name string) (store.ID, error) {
	if name == "" {
		return 0, nil
	}
	group, err := account.GroupByName(b.tx, name)
	if errors.Is(err, account.ErrNoGroup) {
		group = &account.Group{Name: name, CreatedAt: b.Actor.At}
		err = account.SaveGroup(b.tx, group)
		b.log(audit.AddedGroup, name)
	}
	if err != nil {
		return 0, err
	}
	return group.ID, nil
}

// SyncSummary is how the audit log sums up a sync.
func SyncSummary(added, updated, disabled, skipped int) fault.Text {
	counts := []any{added, updated, disabled, skipped}
	return fault.NewText(fmt.Sprintf("新增 %d，更新 %d，停用 %d，跳过 %d", counts...), fmt.Sprintf("%d added, %d updated, %d disabled, %d skipped", counts...))
}
