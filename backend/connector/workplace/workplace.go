// Package workplace talks to the apps that a company's staff live in: WeCom, DingTalk and Feishu. For each it signs a
// person in, reads the people and departments, and sends a card. It stores nothing but access tokens, in memory.
package workplace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
)

// The kinds of platform, as settings and routes name them.
const (
	WeCom    = "wecom"
	DingTalk = "dingtalk"
	Feishu   = "feishu"
)

// Kinds lists the platforms.
var Kinds = []string{WeCom, DingTalk, Feishu}

// ErrOutsider means that whoever signed in is not a member of the company.
var ErrOutsider = errors.New("not a member of the company")

// PlatformApp holds the settings of the company's own app on one platform.
type PlatformApp struct {
	Enabled     bool   `json:"enabled"`
	AppID       string `json:"appId" maxLength:"200" doc:"WeCom's corp ID, DingTalk's client ID, or Feishu's app ID."`
	AgentID     string `json:"agentId" pattern:"^\\s*\\d{0,18}\\s*$" patternDescription:"digits" doc:"Feishu has none."`
	Secret      string `json:"secret" maxLength:"500"`
	Enterprise  string `json:"enterprise" doc:"The group that its people and departments go into. Empty is the account itself."`
	Cards       bool   `json:"cards" doc:"Sends invitations and other notices."`
	SyncMinutes int    `json:"syncMinutes" minimum:"0" maximum:"10080" doc:"0 syncs by hand only."`
	APIURL      string `json:"apiUrl" maxLength:"2000" doc:"Replaces the platform's own origin, for a private deployment or a proxy."`
	LoginURL    string `json:"loginUrl" maxLength:"2000" doc:"Replaces the origin of the platform's sign-in page."`
}

// On reports whether an app has been entered, even if it is turned off.
func (a *PlatformApp) On() bool { return a.AppID != "" }

// Secrets returns the secret fields by name, and a string that identifies where they are sent.
func (a *PlatformApp) Secrets() (map[string]*string, string) {
	return map[string]*string{"secret": &a.Secret}, a.APIURL
}

// Normalize cleans up what an administrator entered, and returns an error that names the first invalid field.
func (a *PlatformApp) Normalize() (err error) {
	a.AppID, a.AgentID, a.Secret = normalize.Code(a.AppID), normalize.Code(a.AgentID), strings.TrimSpace(a.Secret)
	if a.Enterprise, err = normalize.Optional(a.Enterprise, normalize.MaxName); err != nil {
		return fault.InField("enterprise", err)
	}
	if a.APIURL, err = normalize.Origin(a.APIURL); err != nil {
		return fault.InField("apiUrl", err)
	}
	if a.LoginURL, err = normalize.Origin(a.LoginURL); err != nil {
		return fault.InField("loginUrl", err)
	}
	if a.Enabled && a.AppID == "" {
		return fault.InField("appId", fault.ErrRequired)
	} else if a.Enabled && a.Secret == "" {
		return fault.InField("secret", fault.ErrRequired)
	}
	return nil
}

// Person is a member of the company, as the platform has them. Fields that the app may not read are empty.
type Person struct {
	ID                 string
	Name, Email, Phone string
	Title, Number      string
	Units              []string
	Left               bool
}

// Unit is a department. Its parent is not among the company's units if it is at the top.
type Unit struct{ ID, Parent, Name string }

// Card is a message with one button.
type Card struct{ Title, Text, Button, URL string }

// A Platform is the company's app on one of the platforms.
type Platform interface {
	// AuthURL returns the page that signs somebody in, and sends them back to redirect with a code. inApp says that they
	// are in the platform's own app, where there is nothing to scan.
	AuthURL(redirect, state string, inApp bool) string
	// Identify redeems a code. It returns [ErrOutsider] for anybody but a member.
	Identify(ctx context.Context, code, redirect string) (Person, error)
	// Units lists the departments that the app may see, and the IDs of all the places in which there may be people.
	Units(ctx context.Context) (units []Unit, places []string, err error)
	// People lists those who are directly in one place.
	People(ctx context.Context, place string) ([]Person, error)
	// Send delivers a card. A platform that can do so drops a second card with the same key.
	Send(ctx context.Context, to string, card Card, key string) error
}

// Clients keeps each platform's access token between calls, since the platforms limit how often one may be fetched. The
// zero value is ready, and it is safe for concurrent use.
type Clients struct {
	mu     sync.Mutex
	byKind map[string]*client
}

// For returns one of the [Kinds] of platform with some settings.
func (c *Clients) For(kind string, app PlatformApp) Platform {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKind == nil {
		c.byKind = map[string]*client{}
	}
	if c.byKind[kind] == nil || c.byKind[kind].app != app {
		c.byKind[kind] = &client{app: app}
	}
	return map[string]Platform{WeCom: weCom{c.byKind[kind]}, DingTalk: dingTalk{c.byKind[kind]}, Feishu: feishu{c.byKind[kind]}}[kind]
}

// Company is everything that an app may read.
type Company struct {
	Units  []Unit
	People []Person
}

// Read reads a whole company, and tells progress how many of its places it has read. Each person is listed once.
func Read(ctx context.Context, p Platform, progress func(done, total int)) (company Company, err error) {
	var places []string
	if company.Units, places, err = p.Units(ctx); err != nil {
		return company, err
	}
	seen := map[string]bool{}
	for i, place := range places {
		progress(i, len(places))
		people, err := p.People(ctx, place)
		if err != nil {
			return company, err
		}
		for _, person := range people {
			if person.ID != "" && !seen[person.ID] {
				seen[person.ID], company.People = true, append(company.People, person)
			}
		}
	}
	return company, nil
}

// Error is a platform's refusal.
type Error struct {
	Code, Message string
	Advice        fault.Text // what an administrator should do about it, if we know
	kind          errorKind
}

type errorKind int

const (
	refused      errorKind = iota // The app or its settings are at fault.
	expiredToken                  // A new token will do.
	rateLimited
	badRecipient // Only this person cannot be reached.
)

func (e *Error) Error() string { return fmt.Sprintf("%s (%s)", cmp.Or(e.Message, "refused"), e.Code) }

func isKind(err error, kind errorKind) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.kind == kind
}

// IsUndeliverable reports whether sending failed because of the recipient, so that trying again would not help.
func IsUndeliverable(err error) bool { return isKind(err, badRecipient) }

var checkCredentials = fault.NewText("请检查应用的 ID 和密钥。", "Check the app's ID and secret.")

var trustAddress = fault.NewText("请把本服务器的出口 IP 加入应用的可信 IP。", "Add this server's outgoing address to the app's trusted IPs.")

var widenScope = fault.NewText("请扩大应用的可见范围或通讯录权限范围。", "Widen the part of the company that the app may see.")
