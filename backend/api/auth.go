package api

import "meetclub/backend/auth"

func (a *API) authRoutes() {
	handle(a, route{"POST /auth/setup", anyone, "Create the owner with the one-time link, and sign in"}, a.setUp)
	handle(a, route{"POST /auth/login", anyone, "Sign in with a password"}, a.login, takesForms)
	handle(a, route{"POST /auth/logout", signedIn, "Revoke this token"}, a.logout)
}

type token struct {
	AccessToken string `json:"accessToken" doc:"Send it in the sid header."`
}

type setupForm struct {
	Token       string `json:"token"`
	Email       string `json:"email"`
	Phone       string `json:"phone,omitempty"`
	DisplayName string `json:"displayName,omitempty"`
	Password    string `json:"password"`
}

func (a *API) setUp(c *call, in *body[setupForm]) (token, error) {
	f := in.Body
	if err := a.Auth.SetUp(f.Token, auth.NewOwner{Email: f.Email, Phone: f.Phone, DisplayName: f.DisplayName, Password: f.Password}); err != nil {
		return token{}, err
	}
	return a.login(c, &body[loginForm]{loginForm{Email: f.Email, Password: f.Password}})
}

type loginForm struct {
	Email       string `json:"email" doc:"An e-mail address or a phone number."`
	Password    string `json:"password"`
	CaptchaKey  string `json:"captchaKey,omitempty"`
	CaptchaCode string `json:"captchaCode,omitempty"`
	Type        int    `json:"type,omitempty" doc:"11 when the name has no @. The server goes by the name itself."`
	Remember    bool   `json:"remember,omitempty" doc:"Stay signed in for 30 days instead of 12 hours."`
}

func (a *API) login(c *call, in *body[loginForm]) (token, error) {
	f := in.Body
	signed, err := a.Auth.SignIn(auth.Credentials{Name: f.Email, Password: f.Password, Remember: f.Remember}, device(c.request))
	return token{signed}, err
}

func (a *API) logout(c *call, _ *none) (none, error) { return none{}, a.Auth.SignOut(c.Session.ID) }
