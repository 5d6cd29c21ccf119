package account

import "meetclub/backend/base/fault"

// Role determines what a user may administer.
type Role string

// The roles, from the highest down.
const (
	Owner      Role = "0" // there is exactly one
	Admin      Role = "1"
	GroupAdmin Role = "10" // of their own group only
	Member     Role = "2"
	Auditor    Role = "3" // a member who also reads the audit log and the attendance records
)

func (r Role) rank() int {
	switch r {
	case Owner:
		return 4
	case Admin:
		return 3
	case GroupAdmin:
		return 2
	case Member, Auditor:
		return 1
	}
	return 0
}

// Name returns the role's display name.
func (r Role) Name() fault.Text {
	switch r {
	case Owner:
		return fault.NewText("所有者", "Owner")
	case Admin:
		return fault.NewText("管理员", "Administrator")
	case GroupAdmin:
		return fault.NewText("企业管理员", "Enterprise administrator")
	case Auditor:
		return fault.NewText("审计员", "Auditor")
	default:
		return fault.NewText("成员", "Member")
	}
}

// AtLeast reports whether r is other or above it.
func (r Role) AtLeast(other Role) bool { return r.rank() >= other.rank() }

// Independent reports whether the role is out of the administrators' reach. They control mail, SMS, the directory and
// single sign-on, so none of those may reset, link or sign in to such an account.
func (r Role) Independent() bool { return r == Owner || r == Auditor }

// ReadsRecords reports whether the role may read the audit log and all attendance records.
func (r Role) ReadsRecords() bool { return r.AtLeast(Admin) || r == Auditor }

// Permissions returns the codes by which the console decides which buttons to show. The server does not use them: it
// checks the role.
func (r Role) Permissions() []string {
	codes := []string{}
	if r.AtLeast(GroupAdmin) {
		codes = append(codes, "sys:user:query", "sys:user:add", "sys:user:edit", "sys:user:delete",
			"sys:user:import", "sys:user:export", "sys:user:password:reset")
	}
	if r.AtLeast(Admin) {
		codes = append(codes, "sys:group:query", "sys:group:add", "sys:group:edit", "sys:group:delete",
			"sys:setting:query", "sys:setting:edit")
	}
	if r.ReadsRecords() {
		codes = append(codes, "sys:record:query", "sys:record:export")
	}
	return codes
}
