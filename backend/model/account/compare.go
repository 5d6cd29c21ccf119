package account

import (
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// RoleField is what the audit log calls a user's role.
var RoleField = fault.NewText("角色", "Role")

// Compare calls report with the old and the new value of each field that the audit log tracks. None of those fields is
// a secret.
func Compare(tx *store.Tx, groups GroupNames, before, after *User, report func(field, before, after fault.Text)) {
	text := func(field fault.Text, before, after string) {
		report(field, fault.Untranslated(before), fault.Untranslated(after))
	}
	text(fault.NewText("姓名", "Name"), before.DisplayName, after.DisplayName)
	text(fault.NewText("姓", "Last name"), before.LastName, after.LastName)
	text(fault.NewText("名", "First name"), before.FirstName, after.FirstName)
	text(fault.NewText("邮箱", "E-mail"), before.Email, after.Email)
	text(fault.NewText("手机号", "Phone"), before.Phone, after.Phone)
	text(fault.NewText("目录账号", "Directory name"), before.Directory.Name, after.Directory.Name)
	report(RoleField, before.Role.Name(), after.Role.Name())
	text(fault.NewText("企业", "Enterprise"), groups.Of(tx, before.GroupID), groups.Of(tx, after.GroupID))
	if tree := NewTree(tx); before.Departments != after.Departments {
		text(fault.NewText("部门", "Departments"), tree.Describe(before.Departments), tree.Describe(after.Departments))
	}
	text(fault.NewText("职位", "Job title"), before.JobTitle, after.JobTitle)
	text(fault.NewText("工号", "Employee number"), before.EmployeeNumber, after.EmployeeNumber)
	report(fault.NewText("类型", "Type"), before.Type.Name(), after.Type.Name())
	text(fault.NewText("到期时间", "Expires"), before.Expires, after.Expires)
	report(fault.NewText("状态", "Status"), before.Status(), after.Status())
	report(fault.NewText("两步验证", "Two-step verification"), before.SecondFactor.state(), after.SecondFactor.state())
}

// Status returns "Active" or "Disabled", for display.
func (u *User) Status() fault.Text {
	if u.Disabled {
		return fault.NewText("已停用", "Disabled")
	}
	return fault.NewText("正常", "Active")
}

func (f SecondFactor) state() fault.Text {
	if !f.On() {
		return fault.NewText("关闭", "off")
	}
	return fault.NewText("开启", "on")
}

// GroupMove describes a user's move from one group to another.
type GroupMove struct {
	UserID store.ID `json:"userId"`
	Name   string   `json:"name" doc:"With their address."`
	From   string   `json:"from" doc:"A group's name, or empty for none."`
	To     string   `json:"to"`
	Admin  bool     `json:"admin" doc:"They administered the first group, and now administer the second."`
}

// MoveOf describes the move from before's group to after's.
func MoveOf(tx *store.Tx, groups GroupNames, before, after *User) GroupMove {
	return GroupMove{after.ID, after.Label(), groups.Of(tx, before.GroupID), groups.Of(tx, after.GroupID), after.Role == GroupAdmin}
}
