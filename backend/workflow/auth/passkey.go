package auth

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net"
	"net/url"
	"slices"
	"strconv"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
)

const maxPasskeys = 10

// Errors about passkeys.
var (
	ErrPasskey        = fault.Define(fault.Invalid, "passkey_refused", "通行密钥验证失败，它可能已被删除", "This passkey was not accepted; it may have been removed")
	ErrPasskeyAddress = fault.Define(fault.Invalid, "passkey_needs_domain", "通行密钥需要通过域名访问服务器，不能使用 IP 地址", "Passkeys need a domain name; they do not work on an IP address")
	ErrPasskeyAlone   = fault.Define(fault.Invalid, "passkey_second_only",
		"请先通过企业目录或单点登录验证身份，再使用通行密钥", "Sign in through the directory or single sign-on first, and then use the passkey")
	ErrTooManyPasskeys = fault.Define(fault.Invalid, "too_many_passkeys", "最多 {max} 个通行密钥", "You can have at most {max} passkeys").With("max", maxPasskeys)
)

// A ceremony is a WebAuthn registration or sign-in that is waiting for the browser's answer.
type ceremony struct {
	party   *webauthn.WebAuthn
	session webauthn.SessionData
}

// Ceremony is what the browser needs for navigator.credentials, and the key to send back with its answer.
type Ceremony struct {
	Key     string
	Options any
}

// relyingParty describes this server to an authenticator. A passkey must be discoverable and check its user by a PIN or a
// fingerprint, so that it is two factors by itself.
func (s *Service) relyingParty(r Request, origin string) (*webauthn.WebAuthn, error) {
	system, systemErr := s.system()
	address, err := url.Parse(origin)
	if err != nil || net.ParseIP(address.Hostname()) != nil || systemErr != nil {
		return nil, cmp.Or[error](systemErr, ErrPasskeyAddress)
	}
	party, err := webauthn.New(&webauthn.Config{
		RPID: address.Hostname(), RPDisplayName: system.Title(r.Language), RPOrigins: []string{origin},
		AuthenticatorSelection: protocol.AuthenticatorSelection{
			ResidentKey: protocol.ResidentKeyRequirementRequired, RequireResidentKey: new(true), UserVerification: protocol.VerificationRequired,
		},
	})
	if err != nil {
		return nil, ErrPasskeyAddress.WithCause(err)
	}
	return party, nil
}

// passkeyUser is a user as the WebAuthn library sees them.
type passkeyUser struct{ *account.User }

func (u passkeyUser) WebAuthnID() []byte          { return []byte(u.ID.String()) }
func (u passkeyUser) WebAuthnName() string        { return u.Address() }
func (u passkeyUser) WebAuthnDisplayName() string { return u.DisplayName }

func (u passkeyUser) WebAuthnCredentials() (credentials []webauthn.Credential) {
	for _, key := range u.SecondFactor.Passkeys.All() {
		var credential webauthn.Credential
		if json.Unmarshal(key.Credential, &credential) == nil {
			credentials = append(credentials, credential)
		}
	}
	return credentials
}

func idOf(credential *webauthn.Credential) string {
	return base64.RawURLEncoding.EncodeToString(credential.ID)
}

// BeginPasskey begins to add a passkey to the signed-in user's account.
func (s *Service) BeginPasskey(r Request, user *account.User, password, origin string) (Ceremony, error) {
	party, err := s.relyingParty(r, origin)
	if err != nil {
		return Ceremony{}, err
	}
	if err := s.ConfirmPassword(r, user, password); err != nil {
		return Ceremony{}, fault.InField("password", err)
	}
	held := webauthn.Credentials(passkeyUser{user}.WebAuthnCredentials())
	if len(held) >= maxPasskeys {
		return Ceremony{}, ErrTooManyPasskeys
	}
	creation, session, err := party.BeginRegistration(passkeyUser{user}, webauthn.WithExclusions(held.CredentialDescriptors()))
	if err != nil {
		return Ceremony{}, err
	}
	return Ceremony{s.ceremonies.add(ceremony{party, *session}, r.Now), creation.Response}, nil
}

// AddPasskey stores the credential that the browser has created.
func (s *Service) AddPasskey(r Request, who Identity, key, name string, answer []byte) error {
	name, err := normalize.Required(name, normalize.MaxName)
	if err != nil {
		return fault.InField("name", err)
	}
	begun, ok := s.ceremonies.take(key, r.Now)
	if !ok {
		return ErrStale
	}
	parsed, err := protocol.ParseCredentialCreationResponseBytes(answer)
	if err != nil {
		return ErrPasskey.WithCause(err)
	}
	credential, err := begun.party.CreateCredential(passkeyUser{who.User}, begun.session, parsed)
	if err != nil {
		return ErrPasskey.WithCause(err)
	}
	credential.Attestation = webauthn.CredentialAttestation{} // It is large, and is not checked again.
	encoded, err := json.Marshal(credential)
	if err != nil {
		return err
	}
	return s.updateOwnAccount(r, who, audit.AddedPasskey, func(user *account.User, session *account.Session) error {
		keys := user.SecondFactor.Passkeys.All()
		if len(keys) >= maxPasskeys {
			return ErrTooManyPasskeys
		}
		user.SecondFactor.Passkeys = account.ListOfPasskeys(append(keys, account.Passkey{ID: idOf(credential), Name: name, CreatedAt: r.Now, Credential: encoded}))
		session.TwoStep = true
		return nil
	}, fault.Untranslated(name))
}

// RemovePasskey removes one of the signed-in user's passkeys. It does nothing if that one is gone already.
func (s *Service) RemovePasskey(r Request, who Identity, id string) error {
	isIt := func(key account.Passkey) bool { return key.ID == id }
	keys := who.User.SecondFactor.Passkeys.All()
	i := slices.IndexFunc(keys, isIt)
	if i < 0 {
		return nil
	}
	return s.updateOwnAccount(r, who, audit.RemovedPasskey, func(user *account.User, _ *account.Session) error {
		user.SecondFactor.Passkeys = account.ListOfPasskeys(slices.DeleteFunc(user.SecondFactor.Passkeys.All(), isIt))
		return who.Rules.keepsRequiredFactor(user)
	}, fault.Untranslated(keys[i].Name))
}

// BeginPasskeySignIn begins a sign-in in which the authenticator says who the user is.
func (s *Service) BeginPasskeySignIn(r Request, origin string) (Ceremony, error) {
	party, err := s.relyingParty(r, origin)
	if err != nil {
		return Ceremony{}, err
	}
	if !s.limits.flows.Allow(r.Address, r.Now) {
		return Ceremony{}, fault.ErrTooMany
	}
	assertion, session, err := party.BeginDiscoverableLogin()
	if err != nil {
		return Ceremony{}, err
	}
	return Ceremony{s.ceremonies.add(ceremony{party, *session}, r.Now), assertion.Response}, nil
}

// PasskeyAnswer is the browser's answer to [Service.BeginPasskeySignIn].
type PasskeyAnswer struct {
	Key        string
	Credential []byte
	Challenge  string // set if the passkey is the second step of another sign-in
	Remember   bool
}

// FinishPasskeySignIn opens a session for the user whose passkey has signed the ceremony. For somebody from the directory or
// single sign-on it can only be the second step, or it would still work after they have left the company.
func (s *Service) FinishPasskeySignIn(r Request, answer PasskeyAnswer) (Outcome, error) {
	begun, ok := s.ceremonies.take(answer.Key, r.Now)
	first, pending := s.challenges.peek(answer.Challenge, r.Now)
	if !ok || answer.Challenge != "" && !pending {
		return Outcome{}, ErrStale
	}
	user, credential, err := s.checkAssertion(begun, answer.Credential)
	p := authenticated{user: user, loginType: account.LoginPasskey, remember: answer.Remember}
	switch {
	case err != nil:
		return Outcome{}, ErrPasskey.WithCause(err)
	case pending && first.user.ID != user.ID:
		return Outcome{}, ErrPasskey
	case pending:
		s.challenges.take(answer.Challenge, r.Now)
		p = authenticated(first)
	case user.External():
		return Outcome{}, ErrPasskeyAlone
	}
	if err := s.db.Update(func(tx *store.Tx) error { return notePasskeyUse(tx, r, user.ID, credential) }); err != nil {
		return Outcome{}, err
	}
	s.limits.flows.Refund(r.Address, r.Now)
	p.twoStep = true
	return s.finishSignIn(r, p)
}

func (s *Service) checkAssertion(begun ceremony, answer []byte) (user *account.User, credential *webauthn.Credential, err error) {
	parsed, err := protocol.ParseCredentialRequestResponseBytes(answer)
	if err != nil {
		return nil, nil, err
	}
	credential, err = begun.party.ValidateDiscoverableLogin(func(_, handle []byte) (_ webauthn.User, err error) {
		id, _ := strconv.ParseUint(string(handle), 10, 64) // A malformed handle finds nobody.
		user, err = store.Read(s.db, func(tx *store.Tx) (*account.User, error) { return account.Users.Get(tx, store.ID(id)) })
		return passkeyUser{user}, err
	}, begun.session, parsed)
	if err == nil && credential.Authenticator.CloneWarning {
		err = errors.New("its counter has gone back, so it may have been copied")
	}
	return user, credential, err
}

// notePasskeyUse stores the credential's new counter. It fails if the passkey has been removed meanwhile.
func notePasskeyUse(tx *store.Tx, r Request, id store.ID, credential *webauthn.Credential) error {
	user, err := account.Users.Get(tx, id)
	if err != nil {
		return err
	}
	keys := user.SecondFactor.Passkeys.All()
	i := slices.IndexFunc(keys, func(key account.Passkey) bool { return key.ID == idOf(credential) })
	if i < 0 {
		return ErrPasskey
	}
	keys[i].UsedAt = r.Now
	keys[i].Credential, err = json.Marshal(credential)
	user.SecondFactor.Passkeys = account.ListOfPasskeys(keys)
	return errors.Join(err, account.Users.Put(tx, user))
}
