package accountapi

import (
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/settings"
)

func (h *Handlers) securityRoutes() {
	rest.Handle(h.Router, "POST /profile/savepwd", rest.PasswordChange, "Change your password, and sign out everywhere else", h.changePassword, rest.TakesForms)
	rest.Handle(h.Router, "GET /profile/devices", rest.NoAPIToken, "List where you are signed in", h.listDevices)
	rest.Handle(h.Router, "DELETE /profile/devices/{id}", rest.NoAPIToken, "Sign one device out", h.signDeviceOut)
	rest.Handle(h.Router, "POST /profile/totp", rest.Enrolling, "Begin turning two-step verification on", h.enrol)
	rest.Handle(h.Router, "POST /profile/totp/enable", rest.Enrolling, "Turn it on with the authenticator's first code", h.enableFactor)
	rest.Handle(h.Router, "POST /profile/totp/disable", rest.NoAPIToken, "Turn it off", h.disableFactor)
}

type passwordChange struct {
	OldPassword string `json:"oldPassword"`
	NewPassword string `json:"newPassword"`
}

func (h *Handlers) changePassword(c *rest.Call, in *rest.Body[passwordChange]) (rest.None, error) {
	return rest.None{}, h.Auth.ChangePassword(c.Request, c.Identity, in.Body.OldPassword, in.Body.NewPassword)
}

type device struct {
	ID         store.ID  `json:"id"`
	Client     string    `json:"client" doc:"Its User-Agent."`
	Address    string    `json:"address"`
	SignedInAt time.Time `json:"signedInAt"`
	Current    bool      `json:"current"`
}

func (h *Handlers) listDevices(c *rest.Call, _ *rest.None) ([]device, error) {
	sessions, err := h.Auth.Devices(c.Identity, c.Now)
	return rest.Map(sessions, func(s *account.Session) device {
		return device{s.ID, s.Client, s.Address, s.CreatedAt, s.ID == c.Session.ID}
	}), err
}

func (h *Handlers) signDeviceOut(c *rest.Call, in *rest.ByID) (rest.None, error) {
	return rest.None{}, h.Auth.SignOutDevice(c.User.ID, in.ID)
}

type enrolment struct {
	Secret string `json:"secret"`
	QRCode string `json:"qrCode" doc:"A data URL."`
}

func (h *Handlers) enrol(c *rest.Call, in *rest.Body[rest.Confirmation]) (enrolment, error) {
	system, err := store.Read(h.DB, settings.Stored.Get)
	if err != nil {
		return enrolment{}, err
	}
	e, err := h.Auth.Enrol(c.Request, c.User, in.Body.Password, system.Title(c.Language))
	return enrolment(e), err
}

type factorCode struct {
	Code string `json:"code"`
}

type recovery struct {
	RecoveryCodes []string `json:"recoveryCodes" doc:"Each is good once. They are not shown again."`
}

func (h *Handlers) enableFactor(c *rest.Call, in *rest.Body[factorCode]) (recovery, error) {
	codes, err := h.Auth.EnableFactor(c.Request, c.Identity, in.Body.Code)
	return recovery{codes}, err
}

func (h *Handlers) disableFactor(c *rest.Call, in *rest.Body[factorCode]) (rest.None, error) {
	return rest.None{}, h.Auth.DisableFactor(c.Request, c.Identity, in.Body.Code)
}
