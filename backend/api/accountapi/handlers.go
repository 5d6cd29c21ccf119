// Package accountapi has the routes for a user's own account: signing in and up, the profile, security,
// API tokens, contacts and presence. It reads the database for views, and changes it only through workflows.
package accountapi

import (
	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/presence"
	"meetclub/backend/workflow/auth"
	"meetclub/backend/workflow/contacts"
	"meetclub/backend/workflow/people"
	"meetclub/backend/workflow/privacy"
	"meetclub/backend/workflow/schedule"
)

// Handlers holds what the routes work with.
type Handlers struct {
	Router   *rest.Router
	DB       *store.DB
	Auth     *auth.Service
	Contacts *contacts.Service
	People   *people.Service
	Presence *presence.Hub
	Privacy  *privacy.Service
	Schedule *schedule.Service
}

// Register adds the routes to the router.
func (h *Handlers) Register() {
	h.signInRoutes()
	h.samlRoutes()
	h.channelRoutes()
	h.signupRoutes()
	h.profileRoutes()
	h.securityRoutes()
	h.passkeyRoutes()
	h.tokenRoutes()
	h.dataRoutes()
	h.contactRoutes()
	h.presenceRoutes()
}
