package api

import (
	"meetclub/backend/account"
	"meetclub/backend/store"
)

func (a *API) userRoutes() {
	handle(a, route{"GET /users/me", signedIn, "Read the signed-in user"}, a.me)
}

type me struct {
	UserID          store.ID          `json:"userId"`
	Roles           []string          `json:"roles" doc:"The role's code; the owner's also lists ROOT."`
	Perms           []string          `json:"perms"`
	UserType        account.Type      `json:"userType"`
	MeetingCapacity int               `json:"meetingCapacity"`
	WebinarCapacity int               `json:"webinarCapacity"`
	FirstName       string            `json:"firstName"`
	LastName        string            `json:"lastName"`
	DisplayName     string            `json:"displayName"`
	Locale          string            `json:"locale"`
	Email           string            `json:"email"`
	Phone           string            `json:"phone"`
	LoginType       account.LoginType `json:"loginType"`
	Avatar          string            `json:"avatar" doc:"A path, or empty."`
}

func (a *API) me(c *call, _ *none) (me, error) {
	u, capacity := c.User, c.User.Type.Capacity()
	roles := []string{string(u.Role)}
	if u.Role == account.Owner {
		roles = append(roles, "ROOT")
	}
	return me{
		UserID: u.ID, Roles: roles, Perms: u.Role.Permissions(), UserType: u.Type,
		MeetingCapacity: capacity.Meeting, WebinarCapacity: capacity.Webinar,
		FirstName: u.FirstName, LastName: u.LastName, DisplayName: u.DisplayName, Locale: u.Locale,
		Email: u.Email, Phone: u.Phone, LoginType: c.Session.LoginType, Avatar: u.Avatar,
	}, nil
}
