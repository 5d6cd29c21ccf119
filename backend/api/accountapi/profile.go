package accountapi

import (
	"errors"
	"strings"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/images"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/people"
	"meetclub/backend/workflow/provision"
)

func (h *Handlers) profileRoutes() {
	rest.Handle(h.Router, "GET /users/me", rest.AnySession, "Read the signed-in user", h.me)
	rest.Handle(h.Router, "GET /profile", rest.SignedIn, "Read your personal meeting ID, link and host key", h.readProfile)
	rest.Handle(h.Router, "POST /profile/save", rest.SignedIn, "Change your names, language or time zone", h.saveProfile, rest.TakesForms)
	rest.Handle(h.Router, "POST /profile/avatar/save", rest.SignedIn, "Upload your avatar", h.saveAvatar, rest.TakesFile(images.MaxBytes))
	rest.Handle(h.Router, "POST /profile/avatar/delete", rest.SignedIn, "Delete your avatar", h.deleteAvatar)
	rest.Handle(h.Router, "POST /profile/meetingid", rest.SignedIn, "Change your personal meeting ID", h.saveMeetingID, rest.TakesForms)
	rest.Handle(h.Router, "POST /profile/vanity", rest.SignedIn, "Change the name in your personal link", h.saveVanity, rest.TakesForms)
	rest.Handle(h.Router, "POST /profile/saveHostKey", rest.SignedIn, "Change your host key", h.saveHostKey, rest.TakesForms)
}

type me struct {
	UserID             store.ID          `json:"userId"`
	Roles              []string          `json:"roles" doc:"The role's code; the owner's also lists ROOT."`
	Perms              []string          `json:"perms"`
	UserType           account.Type      `json:"userType" doc:"Basic once expireTime has passed."`
	ExpireTime         string            `json:"expireTime"`
	MeetingCapacity    int               `json:"meetingCapacity"`
	WebinarCapacity    int               `json:"webinarCapacity"`
	FirstName          string            `json:"firstName"`
	LastName           string            `json:"lastName"`
	DisplayName        string            `json:"displayName"`
	Locale             string            `json:"locale" doc:"Empty follows the browser."`
	Timezone           string            `json:"timezone" doc:"Empty follows the browser."`
	Email              string            `json:"email"`
	Phone              string            `json:"phone"`
	GroupID            store.ID          `json:"groupId"`
	GroupName          string            `json:"groupName"`
	LoginType          account.LoginType `json:"loginType"`
	Avatar             string            `json:"avatar" doc:"A path, or empty."`
	MustChangePassword bool              `json:"mustChangePassword" doc:"Until then, the token is good for little else."`
	DirectoryFields    []string          `json:"directoryFields" doc:"The fields that the directory owns, which are read-only."`

	HasPassword       bool                   `json:"hasPassword" required:"false"`
	PasswordExpired   bool                   `json:"passwordExpired,omitempty" doc:"It is why mustChangePassword is set."`
	PasswordExpiresAt time.Time              `json:"passwordExpiresAt,omitzero" doc:"Present in the days of warning."`
	MustEnrol         bool                   `json:"mustEnrol,omitempty" doc:"Your role needs a second factor. Until you have one, the token is good for little else."`
	IdleMinutes       int                    `json:"idleMinutes,omitempty" doc:"The session ends after this long without activity."`
	LastSignIn        *account.SignInHistory `json:"lastSignIn,omitempty" doc:"Present if the settings ask for the notice."`
}

func (h *Handlers) me(c *rest.Call, _ *rest.None) (me, error) {
	return store.Read(h.DB, func(tx *store.Tx) (me, error) { return viewMe(tx, c, c.User) })
}

func viewMe(tx *store.Tx, c *rest.Call, u *account.User) (me, error) {
	roles := []string{string(u.Role)}
	if u.Role == account.Owner {
		roles = append(roles, "ROOT")
	}
	system, settingsErr := settings.Stored.Get(tx)
	capacity, err := account.CapacityOf(tx, u, c.Now)
	owned, ownedErr := provision.Owned(tx, &system, u, "")
	if ownedErr != nil {
		return me{}, ownedErr
	}
	view := me{
		UserID: u.ID, Roles: roles, Perms: u.Role.Permissions(), UserType: u.TypeAt(c.Now), ExpireTime: u.Expires,
		MeetingCapacity: capacity.Meeting, WebinarCapacity: capacity.Webinar,
		FirstName: u.FirstName, LastName: u.LastName, DisplayName: u.DisplayName, Locale: u.Locale, Timezone: u.Timezone,
		Email: u.Email, Phone: u.Phone, GroupID: u.GroupID, GroupName: account.GroupNames{}.Of(tx, u.GroupID),
		LoginType: c.Session.LoginType, Avatar: u.Avatar, MustChangePassword: u.MustChangePassword,
		DirectoryFields: u.DirectoryFields(owned), HasPassword: u.Password != "",
	}
	view.addSecurity(c)
	return view, errors.Join(settingsErr, err)
}

func (m *me) addSecurity(c *rest.Call) {
	m.PasswordExpired, m.MustEnrol, m.IdleMinutes = c.PasswordExpired(c.Now), c.MustEnrol(), c.Rules.IdleMinutes
	m.MustChangePassword = m.MustChangePassword || m.PasswordExpired
	if expiry := c.PasswordExpiry(); expiry.Before(c.Now.AddDate(0, 0, c.Rules.PasswordWarningDays)) {
		m.PasswordExpiresAt = expiry
	}
	if c.Rules.SignInNotice && c.Session.LoginType != account.LoginToken {
		m.LastSignIn = &c.Session.Before
	}
}

// viewChangedMe shows the user that a profile change has returned, unless the change failed.
func (h *Handlers) viewChangedMe(c *rest.Call, u *account.User, err error) (me, error) {
	if err != nil {
		return me{}, err
	}
	return store.Read(h.DB, func(tx *store.Tx) (me, error) { return viewMe(tx, c, u) })
}

type profile struct {
	MeetingID     string `json:"meetingId"`
	JoinURL       string `json:"joinUrl"`
	Vanity        string `json:"vanity"`
	VanityURL     string `json:"vanityUrl"`
	HostKey       string `json:"hostKey"`
	HasPassword   bool   `json:"hasPassword"`
	External      bool   `json:"external" doc:"The password is the directory's or the SSO provider's."`
	SecondFactor  bool   `json:"secondFactor"`
	RecoveryCodes int    `json:"recoveryCodes" doc:"How many are unused."`
}

func (h *Handlers) readProfile(c *rest.Call, _ *rest.None) (profile, error) {
	room, err := h.Schedule.PersonalRoom(c.Caller())
	if err != nil {
		return profile{}, err
	}
	u, link := c.User, room.JoinURL(c.Origin)
	p := profile{
		MeetingID: room.Number, JoinURL: link, Vanity: u.Vanity, HostKey: u.HostKey, HasPassword: u.Password != "", External: u.External(),
		SecondFactor: u.SecondFactor.Secret != "", RecoveryCodes: len(strings.Fields(u.SecondFactor.Recovery)),
	}
	if u.Vanity != "" {
		p.VanityURL = strings.Replace(link, "/j/"+room.Number, "/my/"+u.Vanity, 1)
	}
	return p, nil
}

type profileForm struct {
	DisplayName *string `json:"displayName,omitempty"`
	FirstName   *string `json:"firstName,omitempty"`
	LastName    *string `json:"lastName,omitempty"`
	Locale      *string `json:"locale,omitempty" pattern:"^(zh-cn|en)?$" patternDescription:"zh-cn, en or empty"`
	Timezone    *string `json:"timezone,omitempty"`
}

func (h *Handlers) saveProfile(c *rest.Call, in *rest.Body[profileForm]) (me, error) {
	user, err := h.People.EditProfile(c.Caller(), people.ProfileChange(in.Body))
	return h.viewChangedMe(c, user, err)
}

func (h *Handlers) saveAvatar(c *rest.Call, _ *rest.Body[rest.Upload]) (me, error) {
	avatar, err := c.Image()
	if err != nil {
		return me{}, err
	}
	user, err := h.People.SetAvatar(c.Caller(), avatar)
	return h.viewChangedMe(c, user, err)
}

func (h *Handlers) deleteAvatar(c *rest.Call, _ *rest.None) (me, error) {
	user, err := h.People.SetAvatar(c.Caller(), nil)
	return h.viewChangedMe(c, user, err)
}

type meetingIDForm struct {
	MeetingID string `json:"meetingId"`
}

func (h *Handlers) saveMeetingID(c *rest.Call, in *rest.Body[meetingIDForm]) (meetingIDForm, error) {
	number, err := h.Schedule.SetPersonalID(c.Caller(), in.Body.MeetingID)
	return meetingIDForm{number}, fault.InField("meetingId", err)
}

type vanityForm struct {
	Vanity string `json:"vanity" doc:"Empty removes it."`
}

func (h *Handlers) saveVanity(c *rest.Call, in *rest.Body[vanityForm]) (me, error) {
	user, err := h.People.SetVanity(c.Caller(), in.Body.Vanity)
	return h.viewChangedMe(c, user, err)
}

type hostKeyForm struct {
	HostKey string `json:"hostKey" doc:"Empty removes it."`
}

func (h *Handlers) saveHostKey(c *rest.Call, in *rest.Body[hostKeyForm]) (me, error) {
	user, err := h.People.SetHostKey(c.Caller(), in.Body.HostKey)
	return h.viewChangedMe(c, user, err)
}
