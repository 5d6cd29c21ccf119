// Package meetingapi has the routes for meetings and webinars: scheduling, invitations, registration, attendance,
// and the running room with its sockets. It reads the database for views, and changes it only through workflows.
package meetingapi

import (
	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/media"
	"meetclub/backend/workflow/joining"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/people"
	"meetclub/backend/workflow/schedule"
	"meetclub/backend/workflow/spreadsheet"
)

// Handlers holds what the routes work with.
type Handlers struct {
	Router       *rest.Router
	DB           *store.DB
	Engine       media.Engine
	Joining      *joining.Service
	People       *people.Service
	Rooms        *live.Rooms
	Schedule     *schedule.Service
	Spreadsheets *spreadsheet.Service
}

// Register adds the routes to the router.
func (h *Handlers) Register() {
	h.meetingRoutes()
	h.occurrenceRoutes()
	h.calendarImportRoutes()
	h.agendaRoutes()
	h.invitationRoutes()
	h.answerRoutes()
	h.planningRoutes()
	h.freeBusyRoutes()
	h.placeRoutes()
	h.roomRoutes()
	h.joinPages()
	h.attendanceRoutes()
	h.webinarRoutes()
}
