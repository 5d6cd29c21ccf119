package system

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/images"
	"meetclub/backend/model/outbox"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow"
)

// A Section is a part of the settings that is saved on its own.
type Section struct {
	Name  string // its key in the JSON of [settings.System]
	Title fault.Text

	of   func(*settings.System) settings.Section
	test connectionTest // nil unless the section describes a connection
}

// The sections of the settings.
var (
	General  = Section{"general", fault.NewText("常规", "General"), func(s *settings.System) settings.Section { return &s.General }, nil}
	SignIn   = Section{"signIn", fault.NewText("登录方式", "Sign-in"), func(s *settings.System) settings.Section { return &s.SignIn }, nil}
	Security = Section{"security", fault.NewText("安全策略", "Security rules"), func(s *settings.System) settings.Section { return &s.Security }, nil}
	Mail     = Section{"mail", fault.NewText("邮件", "Mail"), func(s *settings.System) settings.Section { return &s.Mail }, testMail}
	SMS      = Section{"sms", fault.NewText("短信", "SMS"), func(s *settings.System) settings.Section { return &s.SMS }, testSMS}
	LDAP     = Section{"ldap", fault.Untranslated("LDAP"), func(s *settings.System) settings.Section { return &s.LDAP }, testDirectory}
	OIDC     = Section{"oidc", fault.Untranslated("OIDC"), func(s *settings.System) settings.Section { return &s.OIDC }, testProvider}

	SAML = Section{"saml", fault.Untranslated("SAML"), func(s *settings.System) settings.Section { return &s.SAML }, testSAML}

	Speech        = Section{"speech", fault.NewText("语音识别", "Speech"), func(s *settings.System) settings.Section { return &s.Speech }, testSpeech}
	LanguageModel = Section{"languageModel", fault.NewText("语言模型", "Language model"), func(s *settings.System) settings.Section { return &s.LanguageModel }, testLanguageModel}
)

// Platform returns the section of one of the platforms, such as WeCom.
func Platform(kind string) Section {
	return Section{kind, account.Source(kind).Name(), func(s *settings.System) settings.Section { return s.Platform(kind) }, testPlatform(kind)}
}

// Testable reports whether the section describes a connection that [Service.TestConnection] can try.
func (s Section) Testable() bool { return s.test != nil }

// merge applies a JSON object that holds some of the section's fields, and validates the result.
func (s Section) merge(system *settings.System, patch json.RawMessage) error {
	masked := system.Masked() // A secret that the patch leaves out counts as its mask, which means "as stored".
	merged, stored := s.of(&masked), s.of(system)
	if patch != nil {
		if err := json.Unmarshal(patch, merged); err != nil {
			return err
		}
	}
	err := settings.Accept(merged, stored)
	reflect.ValueOf(stored).Elem().Set(reflect.ValueOf(merged).Elem())
	return err
}

// Settings are the settings with their secrets masked, and the state of the mail that depends on them.
type Settings struct {
	System     settings.System
	DomainFlag string
	Outbox     outbox.OutboxStatus
}

// Settings reads the present settings.
func (s *Service) Settings(now time.Time) (Settings, error) {
	return store.Read(s.DB, func(tx *store.Tx) (Settings, error) { return s.readSettings(tx, now) })
}

func (s *Service) readSettings(tx *store.Tx, now time.Time) (Settings, error) {
	system, systemErr := settings.Stored.Get(tx)
	queue, queueErr := outbox.Status(tx, now)
	return Settings{system.Masked(), s.DomainFlag, queue}, cmp.Or(systemErr, queueErr)
}

// UpdateSettings changes the fields of a section that patch, a JSON object, holds.
func (s *Service) UpdateSettings(by workflow.Caller, section Section, patch json.RawMessage) (Settings, error) {
	return s.changeSettings(by, section.Title, func(tx *store.Tx, system *settings.System) error {
		var given struct{ AuditDays *int }
		if err := section.merge(system, patch); err != nil || json.Unmarshal(patch, &given) != nil || given.AuditDays == nil {
			return err
		}
		return guardAuditDays(tx, by, *given.AuditDays)
	})
}

// SetLogo replaces the logo. With nil, the product's own logo is shown again.
func (s *Service) SetLogo(by workflow.Caller, logo *images.Image) (Settings, error) {
	return s.changeSettings(by, fault.NewText("标志", "Logo"), func(tx *store.Tx, system *settings.System) error {
		return images.Replace(tx, &system.Logo, logo)
	})
}

// changeSettings stores a change and audits the fields that differ.
// Queued mail is retried at once, since the change may have fixed its delivery.
func (s *Service) changeSettings(by workflow.Caller, title fault.Text, change func(*store.Tx, *settings.System) error) (Settings, error) {
	defer s.MailQueued()
	return write(s, by, func(tx *store.Tx) (Settings, error) {
		before, err := settings.Stored.Get(tx)
		if err != nil {
			return Settings{}, err
		}
		after := before
		if err := cmp.Or(change(tx, &after), followSecurity(tx, by, before.Security, after.Security)); err != nil {
			return Settings{}, err
		}
		if changes := settingsChanges(before, after); len(changes) > 0 {
			err = by.Actor().Log(tx, audit.ChangedSettings, "", append([]fault.Text{title}, changes...)...)
		}
		if err := errors.Join(err, settings.Stored.Put(tx, after), outbox.RetryAll(tx, time.Now())); err != nil {
			return Settings{}, err
		}
		return s.readSettings(tx, by.Now)
	})
}
