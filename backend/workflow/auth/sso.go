package auth

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/oidc"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/provision"
)

// SSOReturn is the path of the console's page to which the provider redirects the browser.
const SSOReturn = "/login/sso"

// Errors about single sign-on.
var (
	ErrNoDomain   = fault.Define(fault.Invalid, "no_domain", "初始化失败，请设置域名", "Initialization failed, please set domain")
	ErrSSO        = fault.Define(fault.Upstream, "sso_failed", "单点登录失败，请重试或联系管理员", "Single sign-on failed; try again, or ask an administrator")
	ErrUnverified = fault.Define(fault.Forbidden, "sso_unverified", "身份提供方没有给出已验证的邮箱，请联系管理员", "The provider gave no verified e-mail address; please ask an administrator")
)

// An ssoFlow is a single sign-on that has begun and not yet finished. Its key stays in the browser tab that began
// it, so a return link that reaches someone else signs nobody in.
type ssoFlow struct {
	oidc.Flow
	source      account.Source
	redirectURL string
}

// CheckProvider tests the single sign-on settings against the provider. See [oidc.Check].
func CheckProvider(ctx context.Context, config settings.OIDC, domain string) error {
	if domain == "" {
		return ErrNoDomain
	}
	if err := oidc.Check(ctx, config.Config(domain+SSOReturn)); err != nil {
		return ErrService.With("error", normalize.Truncate(err.Error(), 500))
	}
	return nil
}

// BeginSSO returns the provider's URL to send the browser to, and the key that [Service.FinishSSO] needs.
func (s *Service) BeginSSO(r Request, source account.Source, domain string) (address, key string, err error) {
	system, err := s.system()
	switch {
	case err != nil:
		return "", "", err
	case !signsIn(system, source):
		return "", "", ErrTurnedOff
	case domain == "":
		return "", "", ErrNoDomain
	case !s.limits.flows.Allow(r.Address, r.Now):
		return "", "", fault.ErrTooMany
	}
	f := ssoFlow{oidc.NewFlow(), source, domain + SSOReturn}
	switch source {
	case account.SourceOIDC:
		address, err = f.AuthURL(r, system.OIDC.Config(f.redirectURL))
	case account.SourceSAML:
		address, err = s.beginSAML(r, system.SAML, domain, f.State)
	default:
		address = s.Platforms.For(string(source), *system.Platform(string(source))).AuthURL(f.redirectURL, f.State, inWeCom(r))
	}
	if err != nil {
		return "", "", s.ssoFailed(err)
	}
	return address, s.flows.add(f, r.Now), nil
}

func signsIn(system settings.System, source account.Source) bool {
	return source == account.SourceOIDC && system.OIDC.Enabled || slices.Contains(system.SignInSources(), string(source))
}

func (s *Service) ssoFailed(cause error) error {
	s.log.Warn("single sign-on failed", "error", cause)
	return ErrSSO
}

// FinishSSO signs a user in with the state and the authorization code that the provider sent the browser back with.
func (s *Service) FinishSSO(r Request, key, state, code string) (Outcome, error) {
	system, err := s.system()
	if err != nil {
		return Outcome{}, err
	}
	f, ok := s.flows.take(key, r.Now)
	if !ok || f.State != state || !signsIn(system, f.source) {
		return Outcome{}, ErrStale
	}
	var user *account.User
	switch f.source {
	case account.SourceOIDC:
		user, err = s.finishOIDC(r, f, system.OIDC, code)
	case account.SourceSAML:
		user, err = s.finishSAML(r, system.SAML, state, code)
	default:
		user, err = s.finishOnPlatform(r, f, *system.Platform(string(f.source)), code)
	}
	if err != nil {
		return Outcome{}, err
	}
	s.limits.flows.Refund(r.Address, r.Now)
	return s.finishSignIn(r, authenticated{user: user, loginType: account.LoginSSO})
}

func (s *Service) finishOIDC(r Request, f ssoFlow, config settings.OIDC, code string) (*account.User, error) {
	who, err := f.Redeem(r, config.Config(f.redirectURL), code)
	if err != nil {
		return nil, s.ssoFailed(err)
	}
	return store.Write(s.db, func(tx *store.Tx) (*account.User, error) { return ssoAccount(tx, who, config, r.actor("")) })
}

// ssoAccount finds or creates the account for a provider's claims. The first sign-in links an account by its verified
// e-mail address, but never the owner's or an auditor's. After that, only the issuer and the subject identify the account.
func ssoAccount(tx *store.Tx, who oidc.Claims, config settings.OIDC, by audit.Actor) (*account.User, error) {
	if user, err := account.Optional(account.Users.Find(tx, account.BySSO, who.ID)); user != nil || err != nil {
		return user, err
	}
	email, err := normalize.Email(who.Email)
	if err != nil || !who.EmailVerified(config.TrustEmail) {
		return nil, ErrUnverified
	}
	user, err := account.Optional(account.ByAddress(tx, email))
	switch {
	case err != nil:
		return nil, err
	case user == nil && config.CreateUsers:
		name := cmp.Or(normalize.Truncate(who.Name, normalize.MaxName), account.DefaultName(email))
		user = &account.User{Email: email, DisplayName: name, Role: account.Member, Type: account.Basic}
	case user == nil, user.Role.Independent(), strings.HasPrefix(user.SSO, config.Issuer+" "): // If it is linked to another subject of this issuer, the address has changed hands.
		return nil, provision.ErrUnknown.With("email", email)
	}
	var before *account.User
	if user.ID != 0 {
		before = new(*user)
	}
	user.SSO = who.ID
	dropTemporaryPassword(user)
	return user, provision.Run(tx, provision.Asker{Actor: by, Source: account.SourceOIDC}, func(b *provision.Batch) error { return b.Save(before, user) })
}
