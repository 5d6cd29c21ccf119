// Package siteapi serves what needs no sign-in: the site's description, the web app manifest, the health
// check, the private CA's certificate and uploaded images. It only reads.
package siteapi

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/dialplan"
	"meetclub/backend/model/images"
	"meetclub/backend/model/place"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/auth"
)

const rootPath = "/ca.crt"

// Handlers holds what the routes work with.
type Handlers struct {
	Router *rest.Router
	DB     *store.DB
	Auth   *auth.Service
}

// Register adds the routes to the router.
func (h *Handlers) Register() {
	h.Router.Get("/healthz", h.readHealth)
	h.Router.Get("/manifest.webmanifest", h.serveManifest)
	h.Router.Get(rootPath, h.downloadRoot)
	h.Router.Get(images.PathPrefix+"*", h.serveImage)
	rest.Handle(h.Router, "GET /site", rest.Anyone, "Read what the console needs before anyone signs in", h.readSite)
}

type site struct {
	SetupNeeded bool   `json:"setupNeeded" doc:"There is no owner yet."`
	Domain      string `json:"domain"`
	SecureURL   string `json:"secureUrl" doc:"Where others reach this server over HTTPS, or empty."`
	RootURL     string `json:"rootUrl" doc:"The private CA's certificate, or empty."`

	Title         string `json:"title" doc:"Empty is the product's own name."`
	Logo          string `json:"logo" doc:"A path, or empty."`
	Watermark     bool   `json:"watermark"`
	WatermarkText string `json:"watermarkText" doc:"Empty is the title."`
	SettingsPanel bool   `json:"settingsPanel"`

	AlwaysCaptcha bool   `json:"alwaysCaptcha"`
	Registration  bool   `json:"registration"`
	EmailCode     bool   `json:"emailCode"`
	Mail          bool   `json:"mail"`
	SMS           bool   `json:"sms"`
	Directory     bool   `json:"directory"`
	SSO           bool   `json:"sso"`
	Speech        bool   `json:"speech" doc:"A speech server is connected."`
	LanguageModel bool   `json:"languageModel"`
	Contact       string `json:"contact" doc:"Whom to ask for help with signing in."`

	PasswordMinLength int `json:"passwordMinLength" required:"false"`
	PasswordKinds     int `json:"passwordKinds" required:"false" doc:"How many of lower case, upper case, digits and symbols a new password needs."`

	Places        bool     `json:"places" required:"false" doc:"There is a place to book."`
	Telephone     bool     `json:"telephone" required:"false" doc:"The server was started with --sip."`
	SignInSources []string `json:"signInSources" required:"false" doc:"Which of wecom, dingtalk, feishu and saml people can sign in at."`

	Features []string `json:"features" required:"false" doc:"What this release has and the first had not. The desktop app carries its own console, which may be newer than the server."`
}

// features are named for the screens that need them.
var features = []string{"materials", "preparedPolls", "departments", "identities", "security", "teamPlanning", "telephone"}

func (h *Handlers) readSite(c *rest.Call, _ *rest.None) (site, error) {
	system, err := store.Read(h.DB, settings.Stored.Get)
	general, signIn := system.General, system.SignIn
	s := site{
		SetupNeeded: h.Auth.SetupToken() != "", Domain: h.Router.Domain(), SecureURL: h.secureURL(c.HTTP),
		Title: general.Title, Logo: system.Logo, Watermark: general.Watermark, WatermarkText: general.WatermarkText, SettingsPanel: general.SettingsPanel,
		AlwaysCaptcha: signIn.AlwaysCaptcha, Registration: signIn.Registration, EmailCode: signIn.EmailCode && system.Mail.On(), Contact: signIn.Contact,
		Mail: system.Mail.On(), SMS: system.SMS.On(), Directory: system.LDAP.Enabled, SSO: system.OIDC.Enabled,
		PasswordMinLength: system.Security.PasswordMinLength, PasswordKinds: system.Security.PasswordKinds,
		Speech: system.Speech.On(), LanguageModel: system.LanguageModel.On(), Features: features, SignInSources: system.SignInSources(),
	}
	if h.Router.Reach.Root != nil {
		s.RootURL = rootPath
	}
	places, placesErr := store.Read(h.DB, place.Places.Count)
	s.Places = places > 0
	listening, listeningErr := store.Read(h.DB, dialplan.Listening.Get)
	s.Telephone = listening
	return s, errors.Join(err, placesErr, listeningErr)
}

func (h *Handlers) secureURL(r *http.Request) string {
	host := (&url.URL{Host: r.Host}).Hostname()
	switch domain := h.Router.Domain(); {
	case strings.HasPrefix(domain, "https://"):
		return domain
	case h.Router.Reach.HTTPSPort == "":
		return ""
	case rest.IsLoopback(host):
		return h.Router.Reach.LANURL
	default:
		return "https://" + net.JoinHostPort(host, h.Router.Reach.HTTPSPort)
	}
}

func (h *Handlers) downloadRoot(w http.ResponseWriter, r *http.Request) {
	if h.Router.Reach.Root == nil {
		h.Router.Refuse(w, r, rest.ErrNoRoute)
		return
	}
	w.Header().Set("Content-Type", "application/x-x509-ca-cert")
	w.Header().Set("Content-Disposition", `attachment; filename="meetclub-ca.crt"`)
	_, _ = w.Write(h.Router.Reach.Root)
}

// serveImage asks for no token, because an <img> element cannot send one. An image's path is random and cannot be guessed.
func (h *Handlers) serveImage(w http.ResponseWriter, r *http.Request) {
	p, err := store.Read(h.DB, func(tx *store.Tx) (*images.Image, error) { return images.ByPath(tx, r.URL.Path) })
	if err != nil {
		h.Router.Refuse(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	_, _ = w.Write(p.PNG)
}
