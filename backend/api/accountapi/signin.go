package accountapi

import (
	"cmp"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/model/account"
	"meetclub/backend/workflow/auth"
)

func (h *Handlers) signInRoutes() {
	rest.Handle(h.Router, "POST /auth/setup", rest.Anyone, "Create the owner with the one-time link, and sign in", h.setUp)
	rest.Handle(h.Router, "GET /auth/captcha", rest.Anyone, "Get a captcha", h.newCaptcha)
	rest.Handle(h.Router, "POST /auth/login", rest.Anyone, "Sign in with a password", h.login, rest.TakesForms)
	rest.Handle(h.Router, "POST /auth/code", rest.Anyone, "Sign in with a mailed code", h.loginWithCode)
	rest.Handle(h.Router, "POST /auth/totp", rest.Anyone, "Answer a challenge with the second factor", h.answerChallenge)
	rest.Handle(h.Router, "POST /auth/sso/begin", rest.Anyone, "Begin single sign-on", h.beginSSO)
	rest.Handle(h.Router, "POST /auth/sso/finish", rest.Anyone, "Finish single sign-on", h.finishSSO)
	rest.Handle(h.Router, "POST /auth/handover/begin", rest.SignedIn, "Pass a fresh single sign-on to the desktop app", h.beginHandover)
	rest.Handle(h.Router, "POST /auth/handover/finish", rest.Anyone, "Sign the desktop app in with that code", h.finishHandover)
	rest.Handle(h.Router, "POST /auth/logout", rest.AnySession, "Revoke this token", h.logout)
}

type signedInAs struct {
	Token     string   `json:"accessToken" doc:"Send it in the sid header. Empty while there is a challenge."`
	Challenge string   `json:"challenge" doc:"For /auth/totp, if the account has a second factor."`
	Factors   []string `json:"factors,omitempty" enum:"totp,passkey" doc:"What can answer the challenge."`
}

func outcome(o auth.Outcome, err error) (signedInAs, error) { return signedInAs(o), err }

type setupForm struct {
	Token       string `json:"token"`
	Email       string `json:"email"`
	Phone       string `json:"phone,omitempty"`
	DisplayName string `json:"displayName,omitempty"`
	Password    string `json:"password"`
}

func (h *Handlers) setUp(c *rest.Call, in *rest.Body[setupForm]) (signedInAs, error) {
	f := in.Body
	if err := h.Auth.SetUp(f.Token, auth.NewOwner{Email: f.Email, Phone: f.Phone, DisplayName: f.DisplayName, Password: f.Password, From: c.Address}); err != nil {
		return signedInAs{}, err
	}
	return outcome(h.Auth.SignIn(c.Request, auth.Credentials{Name: cmp.Or(f.Email, f.Phone), Password: f.Password}))
}

type captcha struct {
	CaptchaKey    string `json:"captchaKey"`
	CaptchaBase64 string `json:"captchaBase64" doc:"A data URL."`
}

func (h *Handlers) newCaptcha(c *rest.Call, _ *rest.None) (captcha, error) {
	key, image, err := h.Auth.NewCaptcha(c.Request)
	return captcha{key, image}, err
}

type loginForm struct {
	Email    string `json:"email" doc:"An e-mail address, a phone number or a directory name."`
	Password string `json:"password"`
	rest.CaptchaAnswer
	Type     int  `json:"type,omitempty" doc:"11 when the name has no @. The server goes by the name itself."`
	Remember bool `json:"remember,omitempty" doc:"Stay signed in for 30 days instead of 12 hours."`
}

func (h *Handlers) login(c *rest.Call, in *rest.Body[loginForm]) (signedInAs, error) {
	f := in.Body
	return outcome(h.Auth.SignIn(c.Request, auth.Credentials{Name: f.Email, Password: f.Password, Captcha: auth.Captcha(f.CaptchaAnswer), Remember: f.Remember}))
}

type codeLoginForm struct {
	Email    string `json:"email"`
	Code     string `json:"code"`
	Remember bool   `json:"remember,omitempty"`
}

func (h *Handlers) loginWithCode(c *rest.Call, in *rest.Body[codeLoginForm]) (signedInAs, error) {
	address, err := normalize.Email(in.Body.Email)
	if err != nil {
		return signedInAs{}, fault.InField("email", err)
	}
	return outcome(h.Auth.SignInWithCode(c.Request, address, in.Body.Code, in.Body.Remember))
}

type challengeForm struct {
	Challenge string `json:"challenge"`
	Code      string `json:"code" doc:"From the authenticator, or a recovery code."`
}

func (h *Handlers) answerChallenge(c *rest.Call, in *rest.Body[challengeForm]) (signedInAs, error) {
	return outcome(h.Auth.AnswerChallenge(c.Request, in.Body.Challenge, in.Body.Code))
}

type ssoVisit struct {
	URL  string `json:"url" doc:"Where to send the browser."`
	Flow string `json:"flow" doc:"Keep it for /auth/sso/finish."`
}

type ssoSource struct {
	Source account.Source `query:"source" enum:"oidc,saml,wecom,dingtalk,feishu" default:"oidc"`
}

func (h *Handlers) beginSSO(c *rest.Call, in *ssoSource) (ssoVisit, error) {
	address, flow, err := h.Auth.BeginSSO(c.Request, in.Source, h.Router.Domain())
	return ssoVisit{address, flow}, err
}

type ssoReturn struct {
	Flow  string `json:"flow"`
	State string `json:"state"`
	Code  string `json:"code"`
}

func (h *Handlers) finishSSO(c *rest.Call, in *rest.Body[ssoReturn]) (signedInAs, error) {
	return outcome(h.Auth.FinishSSO(c.Request, in.Body.Flow, in.Body.State, in.Body.Code))
}

type handoverRequest struct {
	Challenge string `json:"challenge" maxLength:"64" doc:"The S256 challenge of RFC 7636."`
}

func (h *Handlers) beginHandover(c *rest.Call, in *rest.Body[handoverRequest]) (string, error) {
	return h.Auth.BeginHandover(c.Request, c.Identity, in.Body.Challenge)
}

type handoverClaim struct {
	Code     string `json:"code"`
	Verifier string `json:"verifier"`
}

func (h *Handlers) finishHandover(c *rest.Call, in *rest.Body[handoverClaim]) (signedInAs, error) {
	return outcome(h.Auth.FinishHandover(c.Request, in.Body.Code, in.Body.Verifier))
}

func (h *Handlers) logout(c *rest.Call, _ *rest.None) (rest.None, error) {
	if c.Session.LoginType == account.LoginToken {
		return rest.None{}, h.Auth.RevokeToken(c.Request, c.User, c.Session.ID)
	}
	return rest.None{}, h.Auth.SignOut(c.Session.ID)
}
