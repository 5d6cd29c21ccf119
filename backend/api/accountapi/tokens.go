package accountapi

import (
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/workflow/auth"
)

func (h *Handlers) tokenRoutes() {
	rest.Handle(h.Router, "GET /profile/tokens", rest.SignedIn, "List your API tokens", h.listTokens)
	rest.Handle(h.Router, "POST /profile/tokens", rest.NoAPIToken, "Make an API token, and see it once", h.makeToken)
	rest.Handle(h.Router, "DELETE /profile/tokens/{id}", rest.SignedIn, "Revoke an API token", h.revokeToken)
}

type apiToken struct {
	ID        store.ID      `json:"id"`
	Name      string        `json:"name"`
	Scope     account.Scope `json:"scope,omitempty" enum:"read,meetings,provisioning"`
	CreatedAt time.Time     `json:"createdAt"`
	ExpiresAt time.Time     `json:"expiresAt,omitzero" doc:"Absent if it never does."`
	Token     string        `json:"token,omitempty" doc:"Only in the answer to making it. It goes in the sid header."`
}

func viewToken(s *account.Session) apiToken {
	view := apiToken{ID: s.ID, Name: s.Client, Scope: s.Scope, CreatedAt: s.CreatedAt}
	if !auth.NeverExpires(s) {
		view.ExpiresAt = s.ExpiresAt
	}
	return view
}

func (h *Handlers) listTokens(c *rest.Call, _ *rest.None) ([]apiToken, error) {
	tokens, err := store.Read(h.DB, func(tx *store.Tx) ([]*account.Session, error) { return auth.TokensOf(tx, c.User.ID, c.Now) })
	return rest.Map(tokens, viewToken), err
}

type tokenForm struct {
	Name     string        `json:"name"`
	Days     int           `json:"days" minimum:"0" maximum:"3650" doc:"Until it expires. 0 is never."`
	Scope    account.Scope `json:"scope,omitempty" enum:"read,meetings,provisioning" doc:"Without it, the token can do whatever you can."`
	Password string        `json:"password" doc:"Your own, if the account has one."`
}

func (h *Handlers) makeToken(c *rest.Call, in *rest.Body[tokenForm]) (apiToken, error) {
	session, token, err := h.Auth.MakeToken(c.Request, c.Identity, in.Body.Password, in.Body.Name, in.Body.Days, in.Body.Scope)
	if err != nil {
		return apiToken{}, err
	}
	view := viewToken(session)
	view.Token = token
	return view, nil
}

func (h *Handlers) revokeToken(c *rest.Call, in *rest.ByID) (rest.None, error) {
	return rest.None{}, h.Auth.RevokeToken(c.Request, c.User, in.ID)
}
