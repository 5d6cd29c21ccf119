package accountapi

import (
	"encoding/json"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/model/account"
	"meetclub/backend/workflow/auth"
)

func (h *Handlers) passkeyRoutes() {
	rest.Handle(h.Router, "GET /profile/passkeys", rest.NoAPIToken, "List your passkeys", h.listPasskeys)
	rest.Handle(h.Router, "POST /profile/passkeys/begin", rest.Enrolling, "Begin adding a passkey", h.beginPasskey)
	rest.Handle(h.Router, "POST /profile/passkeys", rest.Enrolling, "Add the passkey that the browser has made", h.addPasskey)
	rest.Handle(h.Router, "DELETE /profile/passkeys/{id}", rest.NoAPIToken, "Remove a passkey", h.removePasskey)
	rest.Handle(h.Router, "POST /auth/passkey/begin", rest.Anyone, "Begin signing in with a passkey", h.beginPasskeySignIn)
	rest.Handle(h.Router, "POST /auth/passkey/finish", rest.Anyone, "Sign in, or answer a challenge, with a passkey", h.finishPasskeySignIn)
}

type passkeyView struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"createdAt"`
	UsedAt    time.Time `json:"usedAt,omitzero"`
}

func (h *Handlers) listPasskeys(c *rest.Call, _ *rest.None) ([]passkeyView, error) {
	return rest.Map(c.User.SecondFactor.Passkeys.All(), func(key account.Passkey) passkeyView {
		return passkeyView{key.ID, key.Name, key.CreatedAt, key.UsedAt}
	}), nil
}

type passkeyCeremony struct {
	Key     string `json:"key" doc:"Send it back with the browser's answer, within 5 minutes."`
	Options any    `json:"options" doc:"WebAuthn's options, in their JSON form."`
}

func (h *Handlers) beginPasskey(c *rest.Call, in *rest.Body[rest.Confirmation]) (passkeyCeremony, error) {
	begun, err := h.Auth.BeginPasskey(c.Request, c.User, in.Body.Password, c.Origin)
	return passkeyCeremony(begun), err
}

type passkeyForm struct {
	Key        string          `json:"key"`
	Name       string          `json:"name"`
	Credential json.RawMessage `json:"credential" doc:"The PublicKeyCredential, in its JSON form."`
}

func (h *Handlers) addPasskey(c *rest.Call, in *rest.Body[passkeyForm]) (rest.None, error) {
	return rest.None{}, h.Auth.AddPasskey(c.Request, c.Identity, in.Body.Key, in.Body.Name, in.Body.Credential)
}

type byPasskey struct {
	ID string `path:"id"`
}

func (h *Handlers) removePasskey(c *rest.Call, in *byPasskey) (rest.None, error) {
	return rest.None{}, h.Auth.RemovePasskey(c.Request, c.Identity, in.ID)
}

func (h *Handlers) beginPasskeySignIn(c *rest.Call, _ *rest.None) (passkeyCeremony, error) {
	begun, err := h.Auth.BeginPasskeySignIn(c.Request, c.Origin)
	return passkeyCeremony(begun), err
}

type passkeyLoginForm struct {
	Key        string          `json:"key"`
	Credential json.RawMessage `json:"credential" doc:"The PublicKeyCredential, in its JSON form."`
	Challenge  string          `json:"challenge,omitempty" doc:"If the passkey is the second step."`
	Remember   bool            `json:"remember,omitempty"`
}

func (h *Handlers) finishPasskeySignIn(c *rest.Call, in *rest.Body[passkeyLoginForm]) (signedInAs, error) {
	f := in.Body
	return outcome(h.Auth.FinishPasskeySignIn(c.Request, auth.PasskeyAnswer{Key: f.Key, Credential: f.Credential, Challenge: f.Challenge, Remember: f.Remember}))
}
