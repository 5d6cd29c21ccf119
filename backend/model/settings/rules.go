package settings

import (
	"errors"
	"slices"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// Errors for a change of policy.
var (
	ErrPolicy = fault.Define(fault.Invalid, "bad_policy", "可选值为 {choices}", "The choices are {choices}")
	ErrLocked = fault.Define(fault.Forbidden, "policy_locked", "“{policy}”已被 {by} 锁定", "“{policy}” has been locked by {by}")
)

// Level says whether a rule applies to the whole account, to a group or to one user.
type Level string

// The levels, from the highest down.
const (
	AccountLevel Level = "account"
	GroupLevel   Level = "group"
	UserLevel    Level = "user"
)

// Scope is one holder of rules: the account, a group or a user.
type Scope struct {
	Level Level
	ID    store.ID
}

// Chain lists the scopes that apply to someone, from the account down to the most specific.
type Chain []Scope

// ChainOf returns the chain for a user in a group. If user is 0, it ends at the group, and if both are 0, it has only
// the account.
func ChainOf(group, user store.ID) Chain {
	chain := Chain{{AccountLevel, 0}, {GroupLevel, group}, {UserLevel, user}}
	return slices.DeleteFunc(chain, func(s Scope) bool { return s.ID == 0 && s.Level != AccountLevel })
}

func (s Scope) String() string { return string(s.Level) + " " + s.ID.String() }

// Rule is the value that one scope sets for one policy. A locked rule also binds the scopes below it.
type Rule struct {
	Value    string `json:"value"`
	LockedBy string `json:"lockedBy,omitempty"` // the name of the administrator who locked it; empty if it is not locked
	// LockRole is that administrator's role. Nobody with a lower role may change the rule.
	LockRole string `json:"lockRole,omitempty"`
}

type ruleSet struct {
	ID    store.ID     `json:"id"`
	Scope string       `json:"scope"`
	Rules map[Key]Rule `json:"rules"`
}

var (
	errNoRules = errors.New("no rules")
	byScope    = store.Index[ruleSet]{Name: "policy.scope", Key: func(r *ruleSet) string { return r.Scope }}
	ruleSets   = store.Table[ruleSet]{
		Name: "policy", ID: func(r *ruleSet) *store.ID { return &r.ID }, ErrNotFound: errNoRules,
		Indexes: []store.Index[ruleSet]{byScope},
	}
)

func rulesOf(tx *store.Tx, scope Scope) (*ruleSet, error) {
	set, err := ruleSets.Find(tx, byScope, scope.String())
	if errors.Is(err, errNoRules) {
		return &ruleSet{Scope: scope.String(), Rules: map[Key]Rule{}}, nil
	}
	return set, err
}

// Resolve returns the effective policy. For each key, the lock at the highest level wins. If there is no lock, the most
// specific rule wins.
func (c Chain) Resolve(tx *store.Tx) (Policy, error) {
	policy := make(Policy, len(definitions))
	for i, d := range definitions {
		policy[i] = Setting{Key: d.key, Name: d.name, Choices: d.choices, Rule: Rule{Value: d.choices[0]}}
	}
	for _, scope := range c {
		set, err := rulesOf(tx, scope)
		if err != nil {
			return nil, err
		}
		for i, setting := range policy {
			if rule, has := set.Rules[setting.Key]; has && setting.LockedBy == "" {
				policy[i].Rule, policy[i].From = rule, scope.Level
			}
		}
	}
	return policy, nil
}

// Set stores a rule for the last scope of the chain. A rule without a value deletes that scope's rule, so that it
// inherits again.
func (c Chain) Set(tx *store.Tx, key Key, rule Rule) error {
	above, err := c[:len(c)-1].Resolve(tx)
	if err != nil {
		return err
	}
	switch setting := above.Of(key); {
	case setting.Key == "":
		return fault.InField("key", ErrPolicy.With("choices", above.keys()))
	case !key.SetAt(c[len(c)-1].Level):
		return fault.ErrForbidden
	case setting.LockedBy != "":
		return setting.LockedError()
	case !slices.Contains(setting.Choices, rule.Value) && rule != Rule{}:
		return fault.InField("value", ErrPolicy.With("choices", strings.Join(setting.Choices, ", ")))
	}
	set, err := rulesOf(tx, c[len(c)-1])
	if err != nil {
		return err
	}
	if set.Rules[key] = rule; rule.Value == "" {
		delete(set.Rules, key)
	}
	return ruleSets.Put(tx, set)
}

func (p Policy) keys() string {
	keys := make([]string, len(p))
	for i, setting := range p {
		keys[i] = string(setting.Key)
	}
	return strings.Join(keys, ", ")
}

// BackfillLockRoles is a migration. It sets LockRole on each lock that was stored without one, from the name of whoever
// locked it.
func BackfillLockRoles(tx *store.Tx, roleOf func(name string) string) error {
	sets, err := ruleSets.GetAll(tx, slices.Collect(ruleSets.Select(tx, store.Filter{})))
	if err != nil {
		return err
	}
	for _, set := range sets {
		for key, rule := range set.Rules {
			if rule.LockedBy != "" && rule.LockRole == "" {
				rule.LockRole = roleOf(rule.LockedBy)
				set.Rules[key] = rule
			}
		}
	}
	return ruleSets.Put(tx, sets...)
}

// DeleteRules deletes the rules of a group or a user that has been deleted.
func DeleteRules(tx *store.Tx, scope Scope) error {
	return ruleSets.Delete(tx, slices.Collect(byScope.IDs(tx, scope.String()))...)
}
