package adminapi

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/people"
	"meetclub/backend/workflow/provision"
)

func (h *Handlers) userRoutes() {
	rest.Handle(h.Router, "GET /users/page", rest.GroupAdmins, "List users", h.listUsers)
	rest.Handle(h.Router, "POST /users/add", rest.GroupAdmins, "Add a user", h.addUser, rest.TakesForms)
	rest.Handle(h.Router, "POST /users/edit", rest.GroupAdmins, "Change the given fields of a user", h.editUser, rest.TakesForms)
	rest.Handle(h.Router, "POST /users/changeGroup", rest.GroupAdmins, "Move users to a group", h.moveUsers, rest.TakesForms)
	rest.Handle(h.Router, "POST /users/delete", rest.GroupAdmins, "Delete users", h.deleteUsers, rest.TakesForms)
	rest.Handle(h.Router, "PATCH /users/{id}/password", rest.GroupAdmins, "Reset a user's password", h.resetPassword, rest.TakesForms)
	rest.Handle(h.Router, "POST /users/{id}/unlock", rest.GroupAdmins, "End a user's lock", h.unlockUser)
	rest.Handle(h.Router, "POST /users/{id}/makeOwner", rest.Owner, "Hand ownership over", h.transferOwnership)
}

type userView struct {
	UserID             store.ID     `json:"userId"`
	Email              string       `json:"email"`
	Phone              string       `json:"phone"`
	DisplayName        string       `json:"displayName"`
	Avatar             string       `json:"avatar"`
	UserType           account.Type `json:"userType"`
	Role               account.Role `json:"role" enum:"0,1,10,2,3"`
	GroupID            store.ID     `json:"groupId" doc:"0 for none."`
	GroupName          string       `json:"groupName"`
	DepartmentIDs      []store.ID   `json:"departmentIds" required:"false"`
	Departments        []rest.Named `json:"departments" required:"false" doc:"The same, with their paths."`
	JobTitle           string       `json:"jobTitle" required:"false"`
	EmployeeNumber     string       `json:"employeeNumber" required:"false"`
	ExpireTime         string       `json:"expireTime"`
	Expired            bool         `json:"expired" doc:"They count as basic."`
	Disabled           bool         `json:"disabled"`
	DisabledBy         account.Role `json:"disabledBy" doc:"The role that disabled them, or empty. A lower role cannot enable or delete them."`
	Locked             bool         `json:"locked"`
	MustChangePassword bool         `json:"mustChangePassword"`
	SecondFactor       bool         `json:"secondFactor"`
	DirectoryName      string       `json:"directoryName" doc:"Set if they come from the directory."`
	Login              string       `json:"login,omitempty" doc:"Their name in the first outside system that they were linked to."`
	DirectoryFields    []string     `json:"directoryFields" doc:"The fields that the directory owns, which are read-only."`
	CreatedAt          time.Time    `json:"createdAt"`
}

func userViewer(tx *store.Tx, now time.Time) func(*account.User) (userView, error) {
	groups, tree := account.GroupNames{}, account.NewTree(tx)
	system, settingsErr := settings.Stored.Get(tx)
	return func(u *account.User) (userView, error) {
		failures, err := account.FailuresOf(tx, u.LockKey(), now)
		owned, ownedErr := provision.Owned(tx, &system, u, "")
		if err := errors.Join(settingsErr, ownedErr, err); err != nil {
			return userView{}, err
		}
		return userView{
			UserID: u.ID, Email: u.Email, Phone: u.Phone, DisplayName: u.DisplayName, Avatar: u.Avatar, UserType: u.Type, Role: u.Role,
			GroupID: u.GroupID, GroupName: groups.Of(tx, u.GroupID), ExpireTime: u.Expires, Expired: u.TypeAt(now) != u.Type,
			DepartmentIDs: u.Departments.IDs(), Departments: rest.NameDepartments(tree, u.Departments.IDs()), JobTitle: u.JobTitle, EmployeeNumber: u.EmployeeNumber,
			Disabled: u.Disabled, DisabledBy: u.DisabledBy, Locked: failures.Locked(), MustChangePassword: u.MustChangePassword,
			SecondFactor: u.SecondFactor.On(), Login: u.Login, DirectoryName: u.Directory.Name, DirectoryFields: u.DirectoryFields(owned), CreatedAt: u.CreatedAt,
		}, nil
	}
}

// UserFilter holds the query parameters that the list of users and its export share.
type UserFilter struct {
	GroupID      int64        `query:"groupId" default:"-1" doc:"0 for those in no group."`
	DepartmentID store.ID     `query:"departmentId" doc:"It takes in everything beneath it."`
	Role         account.Role `query:"role" enum:"0,1,10,2,3"`
	UserType     account.Type `query:"userType" enum:"1,2,3"`
	Status       string       `query:"status" enum:"active,disabled"`
}

func (f UserFilter) search(keywords string) account.Search {
	search := account.Search{Keywords: keywords, Role: f.Role, Type: f.UserType, Department: f.DepartmentID}
	if f.GroupID >= 0 {
		search.Group = new(store.ID(f.GroupID))
	}
	if f.Status != "" {
		search.Disabled = new(f.Status == "disabled")
	}
	return search
}

type userQuery struct {
	rest.Paging
	UserFilter
}

func (h *Handlers) listUsers(c *rest.Call, in *userQuery) (rest.Page[userView], error) {
	return store.Read(h.DB, func(tx *store.Tx) (rest.Page[userView], error) {
		return rest.PageOf(tx, &account.Users, people.UserFilter(tx, c.User, in.search(in.Keywords)), in.Paging, userViewer(tx, c.Now))
	})
}

// UserFields are the fields that an administrator sets. A field that is left out stays as it is.
type UserFields struct {
	Email       *string       `json:"email,omitempty"`
	Phone       *string       `json:"phone,omitempty"`
	DisplayName *string       `json:"displayName,omitempty"`
	UserType    *account.Type `json:"userType,omitempty" enum:"1,2,3"`
	Role        *account.Role `json:"role,omitempty" enum:"0,1,10,2,3"`
	GroupID     *store.ID     `json:"groupId,omitempty" doc:"0 for none."`
	ExpireTime  *string       `json:"expireTime,omitempty" doc:"The last day of their type, as 2037-12-31. Empty for never."`
	Disabled    *bool         `json:"disabled,omitempty"`

	DepartmentIDs  *[]store.ID `json:"departmentIds,omitempty" maxItems:"20" doc:"All in their group. Without it, a user who changes group is in none."`
	JobTitle       *string     `json:"jobTitle,omitempty"`
	EmployeeNumber *string     `json:"employeeNumber,omitempty"`
}

func (f UserFields) change() people.UserChange {
	return people.UserChange{
		Email: f.Email, Phone: f.Phone, DisplayName: f.DisplayName, Type: f.UserType, Role: f.Role,
		GroupID: f.GroupID, Expires: f.ExpireTime, Disabled: f.Disabled,
		Departments: f.DepartmentIDs, JobTitle: f.JobTitle, EmployeeNumber: f.EmployeeNumber,
	}
}

// viewUser shows the user that a change has returned, unless the change failed.
func (h *Handlers) viewUser(c *rest.Call, user *account.User, err error) (userView, error) {
	if err != nil {
		return userView{}, err
	}
	return store.Read(h.DB, func(tx *store.Tx) (userView, error) { return userViewer(tx, c.Now)(user) })
}

type newUser struct {
	UserFields
	Password           string `json:"password"`
	MustChangePassword bool   `json:"mustChangePassword,omitempty"`
}

func (h *Handlers) addUser(c *rest.Call, in *rest.Body[newUser]) (userView, error) {
	user, err := h.People.AddUser(c.Caller(), in.Body.change(), in.Body.Password, in.Body.MustChangePassword)
	return h.viewUser(c, user, err)
}

type userEdit struct {
	UserID store.ID `json:"userId"`
	UserFields
	RemoveSecondFactor bool `json:"removeSecondFactor,omitempty" doc:"For someone who has lost their authenticator."`
}

func (h *Handlers) editUser(c *rest.Call, in *rest.Body[userEdit]) (userView, error) {
	change := in.Body.change()
	change.RemoveSecondFactor = in.Body.RemoveSecondFactor
	user, err := h.People.EditUser(c.Caller(), in.Body.UserID, change)
	return h.viewUser(c, user, err)
}

// Selection lists the users that a bulk change applies to.
type Selection struct {
	IDs string `json:"ids" pattern:"^ *\\d{1,18}( *, *\\d{1,18})* *$" patternDescription:"user ids separated by commas" maxLength:"20000"`
}

func (s Selection) ids() (ids []store.ID) {
	for part := range strings.SplitSeq(s.IDs, ",") {
		id, _ := strconv.ParseUint(strings.TrimSpace(part), 10, 64) // The schema's pattern allows only digits.
		ids = append(ids, store.ID(id))
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

type userMove struct {
	Selection
	GroupID store.ID `json:"groupId" doc:"0 for none."`
}

type moveResult struct {
	Moved []account.GroupMove `json:"moved" doc:"Without those who were in the group already."`
}

func (h *Handlers) moveUsers(c *rest.Call, in *rest.Body[userMove]) (moveResult, error) {
	moves, err := h.People.MoveUsers(c.Caller(), in.Body.ids(), in.Body.GroupID)
	return moveResult{rest.NonNil(moves)}, err
}

type userRemoval struct {
	Selection
	TransferTo store.ID `json:"transferTo,omitempty" doc:"Who gets their meetings and recordings. Without it they are cancelled and deleted."`
	Erase      bool     `json:"erase,omitempty" doc:"Also erases their personal data, except the audit log and what is under a legal hold. For up to 20 users."`
}

type removalResult struct {
	Held int `json:"held,omitempty" doc:"How many records were not erased, because of a legal hold."`
}

func (h *Handlers) deleteUsers(c *rest.Call, in *rest.Body[userRemoval]) (removalResult, error) {
	if in.Body.Erase {
		held, err := h.People.EraseUsers(c.Caller(), in.Body.ids(), in.Body.TransferTo)
		return removalResult{held}, err
	}
	return removalResult{}, h.People.DeleteUsers(c.Caller(), in.Body.ids(), in.Body.TransferTo)
}

type passwordReset struct {
	Password           string `json:"password,omitempty"`
	MustChangePassword bool   `json:"mustChangePassword,omitempty"`
}

type passwordResetInput struct {
	ID       store.ID `path:"id"`
	Password string   `query:"password" doc:"Better in the body: proxies log queries."`
	Body     *passwordReset
}

func (h *Handlers) resetPassword(c *rest.Call, in *passwordResetInput) (rest.None, error) {
	form := cmp.Or(in.Body, &passwordReset{})
	return rest.None{}, h.People.ResetPassword(c.Caller(), in.ID, cmp.Or(form.Password, in.Password), form.MustChangePassword)
}

func (h *Handlers) unlockUser(c *rest.Call, in *rest.ByID) (rest.None, error) {
	return rest.None{}, h.People.Unlock(c.Caller(), in.ID)
}

func (h *Handlers) transferOwnership(c *rest.Call, in *rest.BodyByID[rest.Confirmation]) (rest.None, error) {
	return rest.None{}, h.People.TransferOwnership(c.Request, c.Caller(), in.ID, in.Body.Password)
}
