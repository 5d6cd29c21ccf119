package sheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"meetclub/backend/typed"
)

// A field is a column that an import understands.
type field int

const (
	nameField field = iota
	firstNameField
	lastNameField
	emailField
	phoneField
	groupField
	typeField
	expiresField
	fieldCount
)

// synonyms are in order of preference, for a sheet that has two of them. They
// are compared in lower case, with letters only.
var synonyms = [fieldCount][]string{
	nameField: strings.Fields("姓名 显示名称 显示名 员工姓名 用户姓名 真实姓名 中文姓名 中文名 人员姓名 名字 名称 员工 成员 昵称 用户名 " +
		"name displayname fullname employeename staffname employee username"),
	firstNameField: strings.Fields("名 firstname givenname"),
	lastNameField:  strings.Fields("姓 姓氏 lastname surname familyname"),
	emailField: strings.Fields("邮箱 企业邮箱 工作邮箱 公司邮箱 办公邮箱 电子邮箱 电子邮件 邮箱地址 邮件地址 电子邮件地址 邮件 电邮 郵箱 電子郵件 " +
		"email emailaddress workemail businessemail companyemail mail mailaddress"),
	phoneField: strings.Fields("手机号 手机号码 手机 移动电话 联系手机 手機 手機號碼 mobile mobilephone mobilenumber mobileno cellphone cell " +
		"联系电话 电话号码 电话 联系方式 電話 phone phonenumber phoneno telephone tel"),
	groupField: strings.Fields("企业 企业名称 所属企业 分组 用户组 group groupname enterprise 部门 部门名称 所属部门 所在部门 部門 department dept " +
		"公司 公司名称 所属公司 单位 组织 团队 company organization organisation team"),
	typeField:    strings.Fields("类型 用户类型 账号类型 账户类型 许可类型 授权类型 许可证 type usertype accounttype license licence licensetype"),
	expiresField: strings.Fields("到期时间 到期日期 到期日 过期时间 过期日期 有效期 有效期至 失效日期 截止日期 expires expiry expirydate expiration expirationdate expiretime expiredate validuntil"),
}

var remark = regexp.MustCompile(`\(.*?\)|\[.*?\]|【.*?】`)

// recognise finds the field of a heading, which may carry a remark or be in both languages.
func recognise(heading string) (f field, preference int, ok bool) {
	if len(heading) > 200 {
		return 0, 0, false
	}
	heading = strings.ToLower(remark.ReplaceAllString(typed.Code(heading), ""))
	only := func(script *unicode.RangeTable) string {
		return strings.Map(func(r rune) rune {
			if unicode.Is(script, r) {
				return r
			}
			return -1
		}, heading)
	}
	if strings.Contains(heading, "@") {
		return 0, 0, false
	}
	for _, name := range []string{only(unicode.Han), only(unicode.Latin)} {
		for f, names := range synonyms {
			if i := slices.Index(names, name); i >= 0 {
				return field(f), i, true
			}
		}
	}
	return 0, 0, false
}

// A header says which column holds which field.
type header struct {
	row
	columns map[field]int
}

// headerOf returns the row as a header. Its columns are empty unless one of them is an address.
func headerOf(r row) header {
	columns, preferences := map[field]int{}, map[field]int{}
	for i, cell := range r.cells {
		f, preference, ok := recognise(cell)
		if best, seen := preferences[f]; ok && (!seen || preference < best) {
			columns[f], preferences[f] = i, preference
		}
	}
	_, email := columns[emailField]
	_, phone := columns[phoneField]
	if !email && !phone {
		clear(columns)
	}
	return header{r, columns}
}

// heading is what the sheet calls a field's column.
func (h header) heading(f field) string {
	if column, has := h.columns[f]; has {
		return typed.Line(h.cell(column))
	}
	return ""
}

// searchedRows is how far down titles and instructions may push the header.
const searchedRows = 50

// findHeader picks the row that names the most fields, and reports whether any row follows it.
func findHeader(g grid) (best header, followed bool) {
	seen := 0
	for r, err := range g.rows {
		if seen++; err != nil || seen > searchedRows {
			return best, followed || err != nil
		}
		if h := headerOf(r); len(h.columns) > len(best.columns) {
			best, followed = h, false
		} else if strings.TrimSpace(strings.Join(r.cells, "")) != "" {
			followed = true
		}
	}
	return best, followed
}
