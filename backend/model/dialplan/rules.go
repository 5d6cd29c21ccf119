package dialplan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/sip"
)

// maxExtension is the most digits that are taken for an extension without asking whether they are a public number.
const maxExtension = 8

// These errors refuse a call out.
var (
	ErrTarget     = fault.Define(fault.Invalid, "bad_call_target", "请填写电话号码，或 room@example.com 这样的 SIP 地址", "Give a telephone number, or a SIP address such as room@example.com")
	ErrNotAllowed = fault.Define(fault.Forbidden, "call_not_allowed", "管理员未允许您呼叫此号码", "Your administrator has not allowed you to call this number")
	ErrNoMinutes  = fault.Define(fault.Forbidden, "no_minutes", "您今天的通话时长已用完", "You have used up today’s calling minutes")

	errPrefix = fault.Define(fault.Invalid, "bad_prefix", "“{text}”格式不正确，应写作 +86、8xxx 或 @example.com", "“{text}” is not like +86, 8xxx or @example.com")
	errWhom   = fault.Define(fault.Invalid, "bad_rule", "一条规则只能指定一个用户或一个企业", "A rule names a user or an enterprise, and not both")
)

var (
	prefixShape  = regexp.MustCompile(`^(\+\d*|\+?\d*x+|\d+|@[a-z0-9._-]+)$`)
	addressShape = regexp.MustCompile(`^(?i:sip:)?([a-zA-Z0-9+._-]+)@([a-zA-Z0-9._-]+)(?::(\d{1,5}))?$`)
)

// A CallRule lets some people call some destinations. Without one, nobody can call out.
type CallRule struct {
	UserID   store.ID `json:"userId,omitempty"`
	GroupID  store.ID `json:"groupId,omitempty" doc:"With neither, the rule is for every user."`
	Prefixes string   `json:"prefixes" maxLength:"2000" doc:"Separated by spaces: +86 for numbers that start so, 8xxx for exactly four digits, @example.com for SIP addresses there."`
	Minutes  int      `json:"minutes" minimum:"1" maximum:"100000" doc:"For each person and day."`
}

// Normalize cleans up what an administrator entered.
func (r *CallRule) Normalize() error {
	prefixes := strings.FieldsFunc(strings.ToLower(r.Prefixes), func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(",;，；、", c) })
	for i, prefix := range prefixes {
		if prefixes[i] = normalize.Code(prefix); !prefixShape.MatchString(prefixes[i]) {
			return fault.InField("prefixes", errPrefix.With("text", normalize.Truncate(prefix, normalize.MaxName)))
		}
	}
	if r.Prefixes = strings.Join(prefixes, " "); r.Prefixes == "" {
		return fault.InField("prefixes", fault.ErrRequired)
	} else if r.UserID != 0 && r.GroupID != 0 {
		return fault.InField("groupId", errWhom)
	}
	return nil
}

// ParseTarget reads a number or a SIP address. A public number comes back in E.164, however it was written.
func ParseTarget(text string) (sip.Target, error) {
	if match := addressShape.FindStringSubmatch(normalize.Code(text)); match != nil {
		port, _ := strconv.Atoi(match[3]) // Without one it is 0.
		if port > 65535 || len(match[1]) > normalize.MaxName {
			return sip.Target{}, ErrTarget
		}
		return sip.Target{User: match[1], Host: strings.ToLower(match[2]), Port: port}, nil
	}
	number := Digits(text)
	if !numberShape.MatchString(number) {
		return sip.Target{}, ErrTarget
	}
	if public, err := normalize.Phone(number); err == nil && len(number) > maxExtension {
		number = public
	}
	return sip.Target{User: number}, nil
}

func matches(prefix string, to sip.Target) bool {
	if to.Host != "" {
		return prefix == "@"+to.Host
	}
	start := strings.TrimRight(prefix, "x")
	sameKind := strings.HasPrefix(to.User, "+") == strings.HasPrefix(prefix, "+")
	return sameKind && strings.HasPrefix(to.User, start) && (start == prefix || len(to.User) == len(prefix))
}

// RulesFor returns the rules that apply to a user in a group.
func (s *Settings) RulesFor(user, group store.ID) []CallRule {
	return slices.DeleteFunc(slices.Clone(s.Rules), func(r CallRule) bool {
		return r.UserID != 0 && r.UserID != user || r.GroupID != 0 && r.GroupID != group
	})
}

// usage holds the minutes of one day, in the server's time zone. The next day's replace them.
type usage struct {
	Day     string           `json:"day"`
	Minutes map[store.ID]int `json:"minutes"`
}

var used = store.Value[usage]{Name: "telephone.minutes"}

// Charge counts one more minute of a user's call, or returns the reason why the rules do not allow it. Of the rules that
// allow the destination, the most generous counts.
func Charge(tx *store.Tx, user store.ID, rules []CallRule, to sip.Target, now time.Time) error {
	allowed := 0
	for _, r := range rules {
		if slices.ContainsFunc(strings.Fields(r.Prefixes), func(prefix string) bool { return matches(prefix, to) }) {
			allowed = max(allowed, r.Minutes)
		}
	}
	today, err := used.Get(tx)
	if day := now.Format(time.DateOnly); today.Day != day {
		today = usage{day, map[store.ID]int{}}
	}
	switch {
	case err != nil:
		return err
	case allowed == 0:
		return ErrNotAllowed
	case today.Minutes[user] >= allowed:
		return ErrNoMinutes
	}
	today.Minutes[user]++
	return used.Put(tx, today)
}
