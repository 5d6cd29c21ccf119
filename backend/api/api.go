// Package api assembles the HTTP interface from the packages below it.
//
// Package rest is the plumbing. Each package named for its resources (accountapi, adminapi, meetingapi,
// documentapi, recordingapi, siteapi) declares routes and only translates: a handler decodes its input, calls one
// workflow and encodes the result. A handler may read the database for a list or a view, and never writes it.
//
// The handlers' types are the source of the OpenAPI description, and so of the console's types. The Go name
// of a body or a reply is its schema's name, so it is part of the released API and is unique across these packages.
//
// The tests in this folder drive a whole server over HTTP.
package api

import (
	"log/slog"
	"net/http"
	"time"

	"meetclub/backend/api/accountapi"
	"meetclub/backend/api/adminapi"
	"meetclub/backend/api/documentapi"
	"meetclub/backend/api/meetingapi"
	"meetclub/backend/api/pastapi"
	"meetclub/backend/api/recordingapi"
	"meetclub/backend/api/rest"
	"meetclub/backend/api/scimapi"
	"meetclub/backend/api/siteapi"
	"meetclub/backend/api/telephoneapi"
	"meetclub/backend/base/store"
	"meetclub/backend/media"
	"meetclub/backend/model/presence"
	"meetclub/backend/workflow/auth"
	"meetclub/backend/workflow/backups"
	"meetclub/backend/workflow/bell"
	"meetclub/backend/workflow/contacts"
	"meetclub/backend/workflow/documents"
	"meetclub/backend/workflow/holds"
	"meetclub/backend/workflow/joining"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/past"
	"meetclub/backend/workflow/people"
	"meetclub/backend/workflow/policy"
	"meetclub/backend/workflow/privacy"
	"meetclub/backend/workflow/recordings"
	"meetclub/backend/workflow/schedule"
	"meetclub/backend/workflow/scim"
	"meetclub/backend/workflow/spreadsheet"
	"meetclub/backend/workflow/staffsync"
	"meetclub/backend/workflow/system"
	"meetclub/backend/workflow/telephone"
	"meetclub/backend/workflow/transcripts"
)

// Config is what the routes work with.
type Config struct {
	DB           *store.DB // for reading only: every change goes through a workflow
	Auth         *auth.Service
	Backups      *backups.Service
	Bell         *bell.Service
	Contacts     *contacts.Service
	Documents    *documents.Service
	Joining      *joining.Service
	Past         *past.Service
	People       *people.Service
	Policy       *policy.Service
	Holds        *holds.Service
	Privacy      *privacy.Service
	Recordings   *recordings.Service
	Rooms        *live.Rooms
	Schedule     *schedule.Service
	SCIM         *scim.Service
	Spreadsheets *spreadsheet.Service
	StaffSync    *staffsync.Service
	System       *system.Service
	Telephone    *telephone.Service
	Transcripts  *transcripts.Service
	Presence     *presence.Hub
	Engine       media.Engine

	Log      *slog.Logger
	Reach    rest.Reach
	Answered func(status int, took time.Duration) // is told of each finished request, for the metrics
	Console  http.Handler                         // serves every path that is not a route
}

// New returns a router with every route registered.
func New(c Config) *rest.Router {
	router := rest.NewRouter(rest.Config{DB: c.DB, Auth: c.Auth, Log: c.Log, Reach: c.Reach, Answered: c.Answered, Console: c.Console})
	for _, handlers := range []interface{ Register() }{
		&siteapi.Handlers{Router: router, DB: c.DB, Auth: c.Auth},
		&accountapi.Handlers{
			Router: router, DB: c.DB, Auth: c.Auth, Contacts: c.Contacts, People: c.People, Presence: c.Presence, Privacy: c.Privacy, Schedule: c.Schedule,
		},
		&adminapi.Handlers{
			Router: router, DB: c.DB, Auth: c.Auth, People: c.People, Policy: c.Policy, Rooms: c.Rooms, Spreadsheets: c.Spreadsheets,
			StaffSync: c.StaffSync, System: c.System, Backups: c.Backups, Holds: c.Holds, Privacy: c.Privacy,
		},
		&meetingapi.Handlers{
			Router: router, DB: c.DB, Engine: c.Engine, Joining: c.Joining, People: c.People, Rooms: c.Rooms, Schedule: c.Schedule, Spreadsheets: c.Spreadsheets,
		},
		&documentapi.Handlers{Router: router, DB: c.DB, Documents: c.Documents, Rooms: c.Rooms},
		&recordingapi.Handlers{Router: router, DB: c.DB, Recordings: c.Recordings, Transcripts: c.Transcripts},
		&pastapi.Handlers{Router: router, Past: c.Past, Bell: c.Bell},
		&telephoneapi.Handlers{Router: router, Rooms: c.Rooms, Telephone: c.Telephone},
		&scimapi.Handlers{Router: router, SCIM: c.SCIM},
	} {
		handlers.Register()
	}
	return router
}

// Describe returns the OpenAPI description without a running server.
func Describe(engine media.Engine) ([]byte, error) { return New(Config{Engine: engine}).Describe() }
