// Package policy is the workflow of reading and setting meeting policy at its three levels: the account,
// a group and a user. It writes the policy rules of package settings, and the audit log.
package policy

import (
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/planning"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/people"
	"meetclub/backend/workflow/schedule"
)

// Service is safe for concurrent use.
type Service struct {
	DB *store.DB
}

// A Target is whose policy is read or set. Make one with [Account], [Group] or [User].
type Target struct {
	chain settings.Chain // from the account down to the target
}

// Account is the policy of the whole installation. It is for administrators.
func Account() Target { return Target{settings.ChainOf(0, 0)} }

// Group is the policy of one group. It is for those who administer that group.
// The ID 0 is a group that does not exist here, and never means the account.
func Group(id store.ID) Target {
	return Target{append(settings.ChainOf(0, 0), settings.Scope{Level: settings.GroupLevel, ID: id})}
}

// User is the policy of one user's own meetings. It is for that user.
func User(user *account.User) Target { return Target{settings.ChainOf(user.GroupID, user.ID)} }

// ForHost is [Service.Get] for the policy of a user whose delegate the caller is.
func (s *Service) ForHost(by workflow.Caller, id store.ID) ([]Setting, error) {
	return store.Read(s.DB, func(tx *store.Tx) ([]Setting, error) {
		host, err := account.Users.Get(tx, id)
		if err != nil || !planning.IsDelegate(tx, by.User.ID, id) {
			return nil, schedule.ErrNotDelegate
		}
		return User(host).list(tx, host)
	})
}

func (t Target) scope() settings.Scope { return t.chain[len(t.chain)-1] }

// authorize checks that the caller may see the target, and returns the target's name for the audit log.
func (t Target) authorize(tx *store.Tx, by workflow.Caller) (name string, err error) {
	switch scope := t.scope(); scope.Level {
	case settings.UserLevel:
		if scope.ID != by.User.ID {
			return "", fault.ErrForbidden
		}
		return "", nil
	case settings.GroupLevel:
		if err := by.Require(account.GroupAdmin); err != nil {
			return "", err
		}
		group, err := people.Group(tx, by.User, scope.ID)
		if err != nil {
			return "", err
		}
		return group.Name, nil
	default:
		return "", by.Require(account.Admin)
	}
}

// Setting is the value of one policy at a target.
type Setting struct {
	settings.Setting
	ReadOnly bool // A lock keeps the caller from changing it.
}

// Change sets one policy.
type Change struct {
	Key    settings.Key
	Value  string // "" inherits from the level above again
	Locked bool   // binds the levels below
}

// Get lists the policies that the caller could set at a target, with their effective values.
func (s *Service) Get(by workflow.Caller, target Target) ([]Setting, error) {
	return store.Read(s.DB, func(tx *store.Tx) ([]Setting, error) {
		if _, err := target.authorize(tx, by); err != nil {
			return nil, err
		}
		return target.list(tx, by.User)
	})
}

// Set applies a change, and returns what [Service.Get] then would.
func (s *Service) Set(by workflow.Caller, target Target, change Change) ([]Setting, error) {
	return store.Write(s.DB, func(tx *store.Tx) ([]Setting, error) {
		if err := target.set(tx, by, change); err != nil {
			return nil, err
		}
		return target.list(tx, by.User)
	})
}

func (t Target) list(tx *store.Tx, user *account.User) (list []Setting, err error) {
	level := t.scope().Level
	resolved, err := t.chain.Resolve(tx)
	for _, s := range resolved {
		if s.Key.SetAt(level) && maySet(user, s.Key) {
			list = append(list, Setting{s, lockedFor(user, s, level)})
		}
	}
	return list, err
}

func (t Target) set(tx *store.Tx, by workflow.Caller, change Change) error {
	name, err := t.authorize(tx, by)
	if err != nil {
		return err
	}
	level, key := t.scope().Level, change.Key
	before, err := t.chain.Resolve(tx)
	switch {
	case err != nil:
		return err
	case !maySet(by.User, key):
		return fault.ErrForbidden
	case lockedFor(by.User, before.Of(key), level):
		return before.Of(key).LockedError()
	}
	rule := settings.Rule{Value: change.Value}
	if level == settings.UserLevel { // A user's own choices lock nothing, and are not audited.
		return t.chain.Set(tx, key, rule)
	}
	if change.Locked {
		rule.LockedBy, rule.LockRole = by.User.DisplayName, string(by.User.Role)
	}
	if err := t.chain.Set(tx, key, rule); err != nil {
		return err
	}
	after, err := t.chain.Resolve(tx)
	var changes audit.Changes
	changes.Phrase(key.Name(), describeSetting(before.Of(key), level), describeSetting(after.Of(key), level))
	if err != nil || len(changes) == 0 {
		return err
	}
	return by.Actor().Log(tx, audit.ChangedPolicy, name, changes...)
}

// maySet reserves the recording quota for the account's administrators.
// A group's administrator must not raise the group's own share of the disk.
func maySet(user *account.User, key settings.Key) bool {
	return key != settings.RecordingQuota || user.Role.AtLeast(account.Admin)
}

// lockedFor reports whether a setting was locked at a higher level, or by a higher role than the user's.
func lockedFor(user *account.User, s settings.Setting, level settings.Level) bool {
	return s.LockedBy != "" && (s.From != level || !user.Role.AtLeast(account.Role(s.LockRole)))
}

// describeSetting describes a value for the audit log, and says whether it is inherited or locked.
func describeSetting(s settings.Setting, level settings.Level) fault.Text {
	value := settings.ChoiceName(s.Value)
	switch {
	case s.From != level:
		return fault.NewText(value.Chinese+"（默认）", value.English+" (default)")
	case s.LockedBy != "":
		return fault.NewText(value.Chinese+"（已由 "+s.LockedBy+" 锁定）", value.English+" (locked by "+s.LockedBy+")")
	}
	return value
}
