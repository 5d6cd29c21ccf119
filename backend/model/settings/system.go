// Package settings owns what administrators configure: the system settings, and the meeting policy at its three levels
// of account, group and user. It validates connection settings with the connectors' help, and imports no other model.
package settings

import (
	"cmp"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/mail"
	"meetclub/backend/connector/openai"
	"meetclub/backend/connector/rtmp"
	"meetclub/backend/connector/saml"
	"meetclub/backend/connector/sms"
	"meetclub/backend/connector/syslog"
	"meetclub/backend/connector/workplace"
)

// System holds all system settings, in sections that are saved one at a time. The API exposes these types exactly as
// they are stored, so a new field must be optional.
type System struct {
	General       General               `json:"general"`
	SignIn        SignIn                `json:"signIn"`
	Security      Security              `json:"security" required:"false"`
	Mail          mail.MailServer       `json:"mail"`
	SMS           sms.SMSGateway        `json:"sms"`
	LDAP          LDAP                  `json:"ldap"`
	OIDC          OIDC                  `json:"oidc"`
	SAML          saml.SAMLProvider     `json:"saml" required:"false"`
	WeCom         workplace.PlatformApp `json:"wecom" required:"false"`
	DingTalk      workplace.PlatformApp `json:"dingtalk" required:"false"`
	Feishu        workplace.PlatformApp `json:"feishu" required:"false"`
	Speech        openai.SpeechServer   `json:"speech"`
	LanguageModel openai.ChatServer     `json:"languageModel"`
	Syslog        syslog.LogReceiver    `json:"syslog" required:"false"`
	Streaming     rtmp.StreamReceivers  `json:"streaming" required:"false"`
	Logo          string                `json:"logo" doc:"A path, or empty."`
}

// Stored holds the settings.
var Stored = store.Value[System]{Name: "settings", Default: func() System {
	app := workplace.PlatformApp{Cards: true} // It syncs only by hand at first, so that there is time for a preview.
	return System{
		WeCom: app, DingTalk: app, Feishu: app,
		General:       General{Watermark: true, AuditDays: 190, RecordDays: 365},
		Security:      Security{PasswordMinLength: 8, PasswordKinds: 1, PasswordWarningDays: 14},
		Mail:          mail.MailServer{Port: 587, Security: "starttls"},
		Syslog:        syslog.LogReceiver{Port: 6514},
		Streaming:     rtmp.StreamReceivers{MaxStreams: 2},
		SMS:           sms.SMSGateway{Vendor: "gateway"},
		LanguageModel: openai.ChatServer{PartLength: 6000, MaxTokens: 2000},
		LDAP: LDAP{
			Filter: "(objectClass=person)", LoginAttribute: "uid", NameAttribute: "cn", EmailAttribute: "mail",
			PhoneAttribute: "mobile", SyncMinutes: 60,
		},
	}
}}

// Platform returns the settings of one of [workplace.Kinds], or nil for any other name.
func (s *System) Platform(kind string) *workplace.PlatformApp {
	return map[string]*workplace.PlatformApp{workplace.WeCom: &s.WeCom, workplace.DingTalk: &s.DingTalk, workplace.Feishu: &s.Feishu}[kind]
}

// SignInSources lists the outside systems, other than OpenID Connect, at which people can sign in.
func (s *System) SignInSources() []string {
	sources := slices.DeleteFunc(slices.Clone(workplace.Kinds), func(kind string) bool { return !s.Platform(kind).Enabled })
	if s.SAML.Enabled {
		sources = append(sources, "saml")
	}
	return sources
}

// Title returns the product's name in this installation.
func (s *System) Title(lang fault.Language) string {
	return cmp.Or(s.General.Title, fault.NewText("会议俱乐部", "MeetClub").In(lang))
}

// General holds the public address, the branding and the retention periods.
type General struct {
	Domain        string `json:"domain" doc:"The --domain flag overrides it."`
	Title         string `json:"title" doc:"Empty is the product's own name."`
	Watermark     bool   `json:"watermark"`
	WatermarkText string `json:"watermarkText" doc:"Empty is the title."`
	SettingsPanel bool   `json:"settingsPanel" doc:"Offers the appearance controls in a drawer on every screen."`
	AuditDays     int    `json:"auditDays" minimum:"1" maximum:"3650"`
	RecordDays    int    `json:"recordDays" minimum:"1" maximum:"3650" doc:"Of the attendance records."`
}

// Secrets implements [Section].
func (*General) Secrets() (map[string]*string, string) { return nil, "" }

// Normalize implements [Section].
func (g *General) Normalize() (err error) {
	if g.Domain, err = normalize.Origin(g.Domain); err != nil {
		return fault.InField("domain", err)
	}
	if g.Title, err = normalize.Optional(g.Title, normalize.MaxName); err != nil {
		return fault.InField("title", err)
	}
	g.WatermarkText, err = normalize.Optional(g.WatermarkText, normalize.MaxName)
	return fault.InField("watermarkText", err)
}

// SignIn holds the settings of the sign-in methods that are built in, as opposed to LDAP and OpenID Connect.
type SignIn struct {
	AlwaysCaptcha bool   `json:"alwaysCaptcha"`
	EmailCode     bool   `json:"emailCode" doc:"Signing in with a mailed code."`
	Registration  bool   `json:"registration"`
	Contact       string `json:"contact" doc:"Whom people are told to ask. Anyone can read it."`
}

// Secrets implements [Section].
func (*SignIn) Secrets() (map[string]*string, string) { return nil, "" }

// Normalize implements [Section].
func (s *SignIn) Normalize() (err error) {
	s.Contact, err = normalize.Optional(s.Contact, 200)
	return fault.InField("contact", err)
}
