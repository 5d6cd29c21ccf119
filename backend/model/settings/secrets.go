package settings

import "meetclub/backend/base/fault"

// Mask replaces a stored secret in what the API returns. A client that sends it back keeps the stored secret.
const Mask = "********"

// ErrSecretAgain refuses a masked secret whose destination has changed. Otherwise a caller could have a stored secret
// sent to a server of their choosing.
var ErrSecretAgain = fault.Define(fault.Invalid, "secret_again", "连接设置已更改，请重新输入此项", "The connection has changed, so please enter this again")

// Section is a part of the system settings that is saved by itself.
type Section interface {
	// Secrets returns the secret fields by name, and a string that identifies where they are sent.
	Secrets() (fields map[string]*string, destination string)
	// Normalize cleans up what an administrator entered, and returns an error that names the first invalid field.
	Normalize() error
}

// Sections lists the parts of the settings.
func (s *System) Sections() []Section {
	return []Section{&s.General, &s.SignIn, &s.Security, &s.Mail, &s.SMS, &s.LDAP, &s.OIDC, &s.SAML, &s.WeCom, &s.DingTalk, &s.Feishu, &s.Speech, &s.LanguageModel, &s.Syslog, &s.Streaming}
}

// Masked returns a copy of the settings in which every secret is replaced by [Mask].
func (s System) Masked() System {
	for _, section := range s.Sections() {
		secrets, _ := section.Secrets()
		for _, secret := range secrets {
			if *secret != "" {
				*secret = Mask
			}
		}
	}
	return s
}

// Accept prepares a submitted section for saving. It replaces each [Mask] with the stored secret, and then normalizes
// and validates the section.
func Accept(section, stored Section) error {
	secrets, destination := section.Secrets()
	old, oldDestination := stored.Secrets()
	for name, secret := range secrets {
		switch {
		case *secret != Mask:
		case destination == oldDestination:
			*secret = *old[name]
		case !inUse(section):
			*secret = ""
		default:
			return fault.InField(name, ErrSecretAgain)
		}
	}
	return section.Normalize()
}

// inUse reports false for a connection whose address has been cleared.
func inUse(section Section) bool {
	switch s := section.(type) {
	case interface{ On() bool }:
		return s.On()
	case *LDAP:
		return s.URL != ""
	case *OIDC:
		return s.Issuer != ""
	}
	return true
}
