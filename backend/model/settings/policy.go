package settings

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// Key names a policy.
type Key string

// The policies.
const (
	WhoCanShare      Key = "whoCanShare"
	PasscodeRequired Key = "passcodeRequired"
	RealNames        Key = "realNames"
	CloudRecording   Key = "cloudRecording"
	LocalRecording   Key = "localRecording"
	AutoRecord       Key = "autoRecord"
	RecordingDays    Key = "recordingDays"
	RecordingQuota   Key = "recordingQuota"
	Transcription    Key = "transcription"
)

// On and Off are the values of a policy that is a switch.
const (
	On  = "on"
	Off = "off"
)

// These are the values of [Transcription].
const (
	Allowed   = "allowed"
	Required  = "required" // Every meeting saves a transcript.
	Forbidden = "forbidden"
)

const unlimited = "unlimited"

// SetAt reports whether the policy can be set at a level. The only exception is that users cannot set their own
// recording quota.
func (k Key) SetAt(level Level) bool { return k != RecordingQuota || level != UserLevel }

type definition struct {
	key     Key
	name    fault.Text
	choices []string // the first is the default
}

var definitions = []definition{
	{PasscodeRequired, fault.NewText("必须设置入会密码", "Require a passcode"), []string{Off, On}},
	{RealNames, fault.NewText("访客须实名入会", "Guests give a real name and phone"), []string{Off, On}},
	// These are the defaults for a meeting's options, and have the same names as those options.
	{"waitingRoom", fault.NewText("等候室", "Waiting room"), []string{Off, On}},
	{"joinBeforeHost", fault.NewText("允许在主持人之前入会", "Join before the host"), []string{Off, On}},
	{"muteOnEntry", fault.NewText("入会时静音", "Mute on entry"), []string{Off, On}},
	{"authenticatedOnly", fault.NewText("仅限已登录的用户", "Signed-in users only"), []string{Off, On}},
	{"enterpriseOnly", fault.NewText("仅限本企业成员和受邀者", "The host’s enterprise and invitees only"), []string{Off, On}},
	{"inviteesOnly", fault.NewText("仅限受邀者", "Invitees only"), []string{Off, On}},
	{"confidential", fault.NewText("保密会议", "Confidential"), []string{Off, On}},
	{"watermark", fault.NewText("会议水印", "Watermark"), []string{Off, On}},
	{"keepChat", fault.NewText("会后保留公开聊天", "Keep the public chat afterwards"), []string{Off, On}},
	{WhoCanShare, fault.NewText("谁可以共享屏幕", "Who can share"), []string{"all", "host"}},
	{CloudRecording, fault.NewText("云录制", "Cloud recording"), []string{On, Off}},
	{LocalRecording, fault.NewText("本地录制", "Local recording"), []string{On, Off}},
	{AutoRecord, fault.NewText("自动录制", "Record automatically"), []string{"none", "local", "cloud"}},
	{Transcription, fault.NewText("字幕与转写", "Captions and transcripts"), []string{Allowed, Required, Forbidden}},
	{RecordingDays, fault.NewText("云录制保留天数", "Days that cloud recordings are kept"), []string{unlimited, "7", "30", "90", "180", "365"}},
	{RecordingQuota, fault.NewText("每人的云录制空间（GB）", "Cloud recording space for each user (GB)"), []string{unlimited, "1", "5", "20", "100", "500"}},
}

// Name returns the policy's display name.
func (k Key) Name() fault.Text {
	for _, d := range definitions {
		if d.key == k {
			return d.name
		}
	}
	return fault.Text{}
}

// ChoiceName returns the display name of a policy's value. A number is returned unchanged.
func ChoiceName(value string) fault.Text {
	return cmp.Or(map[string]fault.Text{
		On: fault.NewText("开", "on"), Off: fault.NewText("关", "off"), unlimited: fault.NewText("不限", "no limit"),
		"all": fault.NewText("所有人", "everyone"), "host": fault.NewText("仅主持人", "hosts only"),
		"none": fault.NewText("不录制", "no"), "local": fault.NewText("本地录制", "local"), "cloud": fault.NewText("云录制", "cloud"),
		Allowed: fault.NewText("允许", "allowed"), Required: fault.NewText("必须转写", "required"), Forbidden: fault.NewText("禁止", "forbidden"),
	}[value], fault.Untranslated(value))
}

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

// Setting is the effective value of one policy for a chain.
type Setting struct {
	Key     Key
	Name    fault.Text
	Choices []string
	Rule
	From Level // the level whose rule applies; "" for the default
}

// Policy is every setting, in the order that screens list them.
type Policy []Setting

// Of returns one setting.
func (p Policy) Of(key Key) Setting {
	if i := slices.IndexFunc(p, func(s Setting) bool { return s.Key == key }); i >= 0 {
		return p[i]
	}
	return Setting{}
}

// ApplyDefaults sets each of a meeting's switches to the value of the policy with the same name.
func (p Policy) ApplyDefaults(switches map[string]*bool) {
	for name, on := range switches {
		*on = p.Of(Key(name)).Value == On
	}
}

// ApplyLocks is like [Policy.ApplyDefaults], but applies only the locked policies. It lets a lock take effect in
// meetings that were created before it. It removes the other switches from the map.
func (p Policy) ApplyLocks(switches map[string]*bool) {
	maps.DeleteFunc(switches, func(name string, _ *bool) bool { return p.Of(Key(name)).LockedBy == "" })
	p.ApplyDefaults(switches)
}

// Number returns the value of a numeric limit, or 0 for no limit.
func (s Setting) Number() int {
	n, _ := strconv.Atoi(s.Value)
	return n
}

// Quota returns the space that a user has for cloud recordings in bytes, or 0 for no limit.
func (p Policy) Quota() int64 { return int64(p.Of(RecordingQuota).Number()) << 30 }

// AutoRecordMode applies the policy to the automatic recording that a meeting asks for. It returns "none", "local" or
// "cloud".
func (p Policy) AutoRecordMode(wanted string) string {
	if setting := p.Of(AutoRecord); setting.LockedBy != "" {
		wanted = setting.Value
	}
	if p.Of(Key(wanted+"Recording")).Value != On {
		return "none"
	}
	return wanted
}

// LockedError returns the error for an attempt to override this setting while it is locked.
func (s Setting) LockedError() error { return ErrLocked.With("policy", s.Name).With("by", s.LockedBy) }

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
