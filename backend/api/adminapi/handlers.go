// Package adminapi has the routes for administration: users, groups, departments, licences, meeting policy, settings,
// webhooks, the audit log and the dashboard. It reads the database for views, and changes it only through workflows.
package adminapi

import (
	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/workflow/auth"
	"meetclub/backend/workflow/backups"
	"meetclub/backend/workflow/holds"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/people"
	"meetclub/backend/workflow/policy"
	"meetclub/backend/workflow/privacy"
	"meetclub/backend/workflow/spreadsheet"
	"meetclub/backend/workflow/staffsync"
	"meetclub/backend/workflow/system"
)

// Handlers holds what the routes work with.
type Handlers struct {
	Router       *rest.Router
	DB           *store.DB
	Auth         *auth.Service
	Backups      *backups.Service
	People       *people.Service
	Policy       *policy.Service
	Holds        *holds.Service
	Privacy      *privacy.Service
	Rooms        *live.Rooms
	Spreadsheets *spreadsheet.Service
	StaffSync    *staffsync.Service
	System       *system.Service
}

// Register adds the routes to the router.
func (h *Handlers) Register() {
	h.userRoutes()
	h.spreadsheetRoutes()
	h.groupRoutes()
	h.departmentRoutes()
	h.licenseRoutes()
	h.policyRoutes()
	h.settingsRoutes()
	h.securityRoutes()
	h.sourceRoutes()
	h.webhookRoutes()
	h.backupRoutes()
	h.dashboardRoutes()
	h.qualityRoutes()
	h.usageRoutes()
	h.auditRoutes()
	h.privacyRoutes()
}
