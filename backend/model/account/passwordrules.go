package account

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/leaked"
)

// Errors for a password that breaks a rule.
var (
	ErrPasswordKinds = fault.Define(fault.Invalid, "password_kinds",
		"密码须包含小写字母、大写字母、数字、符号中的至少 {kinds} 类", "Use at least {kinds} of lower case, upper case, digits and symbols")
	ErrPasswordCommon = fault.Define(fault.Invalid, "password_common", "这个密码太常见或与账号相似，容易被猜到", "This password is too common, or too like the account’s name")
	ErrPasswordReused = fault.Define(fault.Invalid, "password_reused", "不能与最近 {count} 次使用的密码相同", "This is one of the last {count} passwords")
)

// PasswordRules are what a new password must meet, besides the limits that always hold.
type PasswordRules struct {
	MinLength    int
	Kinds        int // of character
	History      int // how many of the latest passwords, the present one included, cannot be set again
	RefuseCommon bool
}

// A NewPassword has met the rules, and waits for [User.SetPassword].
type NewPassword struct {
	Hash    Hash
	history int
}

// Accept checks and hashes a password for a user, who need not be stored yet. It is slow: call it outside a transaction.
func (r PasswordRules) Accept(password string, user *User) (NewPassword, error) {
	password = norm.NFC.String(password)
	switch length := utf8.RuneCountInString(password); {
	case length < r.MinLength || length > maxPassword:
		return NewPassword{}, ErrPasswordLength.With("min", r.MinLength)
	case kindsIn(password) < r.Kinds:
		return NewPassword{}, ErrPasswordKinds.With("kinds", r.Kinds)
	case r.RefuseCommon && isCommon(password, DefaultName(strings.ToLower(user.Address()))):
		return NewPassword{}, ErrPasswordCommon
	case slices.ContainsFunc(user.latestPasswords(r.History), func(old string) bool { return Hash(old).Matches(password) }):
		return NewPassword{}, ErrPasswordReused.With("count", r.History)
	}
	hash, err := HashPassword(password)
	return NewPassword{hash, r.History}, err
}

// SetPassword replaces a user's password, and remembers as many earlier ones as the rules will check.
func (u *User) SetPassword(p NewPassword, mustChange bool, now time.Time) {
	u.OldPasswords = strings.Join(u.latestPasswords(max(0, p.history-1)), " ")
	u.Password, u.MustChangePassword, u.PasswordSetAt = p.Hash, mustChange, now.UTC()
}

func (u *User) latestPasswords(count int) []string {
	all := strings.Fields(string(u.Password) + " " + u.OldPasswords)
	return all[:min(count, len(all))]
}

func kindsIn(password string) (kinds int) {
	isOther := func(r rune) bool { return !unicode.IsLower(r) && !unicode.IsUpper(r) && !unicode.IsDigit(r) }
	for _, kind := range []func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit, isOther} {
		if strings.ContainsFunc(password, kind) {
			kinds++
		}
	}
	return kinds
}

var (
	// These undo the two usual ways to get symbols into a password: look-alikes for letters, and Shift with the digit keys.
	lookalikes    = strings.NewReplacer("@", "a", "4", "a", "3", "e", "1", "i", "!", "i", "0", "o", "$", "s", "5", "s", "7", "t")
	shiftedDigits = strings.NewReplacer("!", "1", "@", "2", "#", "3", "$", "4", "%", "5", "^", "6", "&", "7", "*", "8", "(", "9", ")", "0")

	// alsoCommon adds words that the list of leaked passwords lacks, because it comes from English-speaking sites.
	alsoCommon = []string{"", "admin", "administrator", "root", "meetclub", "meeting", "huiyi", "mima", "woaini", "nihao", "zhongguo", "qwer", "asdf", "zxcv", "abcd"}
)

// isCommon reports whether a password is a well-known one or the account's name, with or without the usual disguises
// and with any digits and symbols around it.
func isCommon(password, name string) bool {
	known := func(text string) bool {
		return text == name || slices.Contains(alsoCommon, text) || leaked.Has(text)
	}
	password = strings.ToLower(password)
	word := strings.TrimFunc(password, func(r rune) bool { return !unicode.IsLetter(r) })
	digits := strings.Join(strings.FieldsFunc(password, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	return known(password) || known(shiftedDigits.Replace(password)) || known(word) || known(lookalikes.Replace(word)) || len(word) <= 3 && known(digits)
}
