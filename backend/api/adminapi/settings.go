package adminapi

import (
	"meetclub/backend/api/rest"
	"meetclub/backend/connector/mail"
	"meetclub/backend/connector/openai"
	"meetclub/backend/connector/rtmp"
	"meetclub/backend/connector/saml"
	"meetclub/backend/connector/sms"
	"meetclub/backend/connector/syslog"
	"meetclub/backend/connector/workplace"
	"meetclub/backend/model/images"
	"meetclub/backend/model/outbox"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/auth"
	"meetclub/backend/workflow/system"
)

func (h *Handlers) settingsRoutes() {
	rest.Handle(h.Router, "GET /settings", rest.Admins, "Read the system's settings, with secrets masked", h.readSettings)
	rest.Handle(h.Router, "POST /settings/logo", rest.Admins, "Upload the logo", h.saveLogo, rest.TakesFile(images.MaxBytes))
	rest.Handle(h.Router, "DELETE /settings/logo", rest.Admins, "Go back to the product's own logo", h.deleteLogo)
	rest.Handle(h.Router, "POST /settings/ldap/sync", rest.Admins, "Sync the directory now", h.syncDirectory)

	sectionRoutes[settings.General](h, system.General)
	sectionRoutes[settings.SignIn](h, system.SignIn)
	sectionRoutes[settings.Security](h, system.Security)
	sectionRoutes[mail.MailServer](h, system.Mail)
	sectionRoutes[sms.SMSGateway](h, system.SMS)
	sectionRoutes[settings.LDAP](h, system.LDAP)
	sectionRoutes[settings.OIDC](h, system.OIDC)
	sectionRoutes[saml.SAMLProvider](h, system.SAML)
	for _, kind := range workplace.Kinds {
		sectionRoutes[workplace.PlatformApp](h, system.Platform(kind))
	}
	sectionRoutes[rtmp.StreamReceivers](h, system.Streaming)
	sectionRoutes[openai.SpeechServer](h, system.Speech)
	sectionRoutes[openai.ChatServer](h, system.LanguageModel)
	sectionRoutes[syslog.LogReceiver](h, system.Syslog)
}

type systemView struct {
	settings.System
	DomainFlag string              `json:"domainFlag" doc:"The --domain flag, which overrides general.domain."`
	Outbox     outbox.OutboxStatus `json:"outbox"`
}

func viewSettings(s system.Settings, err error) (systemView, error) {
	return systemView{s.System, s.DomainFlag, s.Outbox}, err
}

func (h *Handlers) readSettings(c *rest.Call, _ *rest.None) (systemView, error) {
	return viewSettings(h.System.Settings(c.Now))
}

// A trial is a request to test a connection with a section of settings.
type trial[S any] struct {
	Settings rest.Partial[S] `json:"settings" doc:"They need not be saved. A field that is left out is as saved."`
	To       string          `json:"to,omitempty" doc:"Who gets the test mail or message."`
}

type trialResult struct {
	People int    `json:"people" doc:"How many a directory holds."`
	Answer string `json:"answer,omitempty" doc:"What a model has written. A speech server is sent a short English sentence."`
}

// sectionRoutes registers the route that saves a section of type S and, if the section is a connection, the route that tests it.
func sectionRoutes[S any](h *Handlers, section system.Section) {
	path, title := "/settings/"+section.Name, section.Title.English
	rest.Handle(h.Router, "PUT "+path, rest.Admins, "Change the given "+title+" settings", func(c *rest.Call, in *rest.Body[rest.Partial[S]]) (systemView, error) {
		return viewSettings(h.System.UpdateSettings(c.Caller(), section, in.Body.JSON()))
	})
	if !section.Testable() {
		return
	}
	rest.Handle(h.Router, "POST "+path+"/test", rest.Admins, "Try "+title+" settings", func(c *rest.Call, in *rest.Body[trial[S]]) (trialResult, error) {
		found, err := h.System.TestConnection(c, c.Caller(), section, in.Body.Settings.JSON(), in.Body.To)
		return trialResult(found), err
	})
}

func (h *Handlers) syncDirectory(c *rest.Call, _ *rest.None) (auth.Synced, error) {
	return h.Auth.SyncDirectory(c, c.Caller().Actor())
}

func (h *Handlers) saveLogo(c *rest.Call, _ *rest.Body[rest.Upload]) (systemView, error) {
	logo, err := c.Image()
	if err != nil {
		return systemView{}, err
	}
	return viewSettings(h.System.SetLogo(c.Caller(), logo))
}

func (h *Handlers) deleteLogo(c *rest.Call, _ *rest.None) (systemView, error) {
	return viewSettings(h.System.SetLogo(c.Caller(), nil))
}
