package account

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/mozillazg/go-pinyin"

	"meetclub/backend/store"
	"meetclub/backend/typed"
)

// Search narrows a list of users. The zero value is everyone.
type Search struct {
	Keywords string     // parts of a name, its pinyin or initials, an e-mail address or a phone number
	Group    *store.ID  // pointing at 0 for those in none
	NotIn    []store.ID // groups
	Role     Role
	Type     Type
	Disabled *bool
	Public   bool // by someone who may not read phone numbers, and so must give a whole one
}

// Filter is the search in the store's terms.
func (s Search) Filter() store.Filter {
	filter := store.Filter{Keywords: typed.Code(s.Keywords), Public: s.Public}
	if digits := typed.Digits(s.Keywords); strings.Trim(digits, "+0123456789") == "" && len(digits) > 6 {
		filter.Keywords = digits // a phone number in groups
	}
	if phone, notPhone := typed.Phone(s.Keywords); s.Public && notPhone == nil {
		filter.Keywords = phone
	}
	if s.Group != nil {
		filter.Tags = append(filter.Tags, groupTag(*s.Group))
	}
	for _, group := range s.NotIn {
		filter.Without = append(filter.Without, groupTag(group))
	}
	if s.Role != "" {
		filter.Tags = append(filter.Tags, roleTag(s.Role))
	}
	if s.Type != 0 {
		filter.Tags = append(filter.Tags, typeTag(s.Type))
	}
	if s.Disabled != nil {
		filter.Tags = append(filter.Tags, disabledTag(*s.Disabled))
	}
	return filter
}

func groupTag(id store.ID) string { return "g" + id.String() }
func roleTag(r Role) string       { return "r" + string(r) }
func typeTag(t Type) string       { return "t" + strconv.Itoa(int(t)) }
func disabledTag(is bool) string  { return "d" + strconv.FormatBool(is)[:1] }

func digest(u *User) store.Digest {
	return store.Digest{
		Tags:    []string{groupTag(u.GroupID), roleTag(u.Role), typeTag(u.Type), disabledTag(u.Disabled)},
		Text:    append(spellings(u.DisplayName), u.Email, u.Directory.Name, u.LastName+u.FirstName),
		Private: u.Phone,
	}
}

// surnames are the characters that read otherwise at the start of a name than the dictionary's first choice.
var surnames = map[rune]string{
	'曾': "zeng", '单': "shan", '解': "xie", '区': "ou", '仇': "qiu", '查': "zha", '朴': "piao", '乐': "yue", '覃': "qin",
	'翟': "zhai", '缪': "miao", '盖': "ge", '繁': "po", '种': "chong", '秘': "bi", '召': "shao", '折': "she", '尉': "yu",
}

// spellings lists what people would type to find a name: itself, and any Chinese in it in pinyin and as initials.
func spellings(name string) []string {
	name = typed.Code(name)
	if !strings.ContainsFunc(name, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return []string{name}
	}
	var syllables []string
	for _, r := range name {
		if readings := pinyin.SinglePinyin(r, pinyin.Args{Fallback: pinyin.Fallback}); len(readings) > 0 {
			syllables = append(syllables, readings[0])
		} else {
			syllables = append(syllables, string(r))
		}
	}
	all := append([]string{name}, spelt(syllables)...)
	if surname, differs := surnames[[]rune(name)[0]]; differs {
		syllables[0] = surname
		all = append(all, spelt(syllables)...)
	}
	return all
}

func spelt(syllables []string) []string {
	var initials strings.Builder
	for _, syllable := range syllables {
		initials.WriteRune([]rune(syllable)[0])
	}
	return []string{strings.Join(syllables, ""), initials.String()}
}
