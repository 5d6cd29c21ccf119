package adminapi

import (
	"cmp"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/live/room"
	"meetclub/backend/workflow/people"
	"meetclub/backend/workflow/system"
)

func (h *Handlers) dashboardRoutes() {
	rest.Handle(h.Router, "GET /dashboard/alerts", rest.Admins, "List what stops the server from working, for a banner on every page", h.readAlerts)
	rest.Handle(h.Router, "GET /dashboard", rest.Admins, "Count users and seats, and list the live rooms", h.readDashboard)
	rest.Handle(h.Router, "GET /dashboard/firstSteps", rest.Admins, "Read which steps after the first start are done", h.readFirstSteps)
	rest.Handle(h.Router, "PATCH /dashboard/firstSteps", rest.Admins, "Record a passed network test, or hide the guide", h.updateFirstSteps)
	rest.Handle(h.Router, "GET /dashboard/rooms/{number}", rest.Admins, "List a live room's people, with their loss, delay and path", h.listConnections)
	rest.Handle(h.Router, "DELETE /dashboard/rooms/{number}", rest.Admins, "End a live room for everyone", h.endRoom)
}

type dashboard struct {
	Users    int                  `json:"users"`
	Disabled int                  `json:"disabled"`
	Groups   int                  `json:"groups"`
	Seats    []seatCount          `json:"seats"`
	Rooms    []live.Summary       `json:"rooms"`
	Warnings []string             `json:"warnings" doc:"What an administrator should see to."`
	Nodes    []system.ClusterNode `json:"nodes,omitempty" doc:"The cluster's nodes. A single server has none."`
}

func (h *Handlers) readDashboard(c *rest.Call, _ *rest.None) (dashboard, error) {
	warnings := inLanguage(h.System.Warnings(c, c.Now), c.Language)
	return store.Read(h.DB, func(tx *store.Tx) (dashboard, error) {
		licenses := account.NewLicenseCounter(tx, c.Now)
		counts, licensesErr := viewLicenses(people.CountLicenses(licenses, account.WholeAccount))
		groups, groupsErr := account.Groups.Count(tx)
		usage := licenses.Usage(account.WholeAccount)
		return dashboard{usage.Users, usage.Disabled, groups, counts, rest.NonNil(h.Rooms.List()), warnings, h.System.Nodes()}, cmp.Or(licensesErr, groupsErr)
	})
}

func (h *Handlers) readFirstSteps(c *rest.Call, _ *rest.None) (system.FirstSteps, error) {
	return h.System.FirstSteps(c.Now)
}

type firstStepsChange struct {
	Network *bool `json:"network,omitempty"`
	Hidden  *bool `json:"hidden,omitempty"`
}

func (h *Handlers) updateFirstSteps(c *rest.Call, in *rest.Body[firstStepsChange]) (system.FirstSteps, error) {
	return h.System.UpdateFirstSteps(c.Caller(), in.Body.Network, in.Body.Hidden)
}

type byNumber struct {
	Number string `path:"number"`
}

func (h *Handlers) listConnections(_ *rest.Call, in *byNumber) ([]room.Connection, error) {
	return h.Rooms.Connections(in.Number)
}

func (h *Handlers) endRoom(c *rest.Call, in *byNumber) (rest.None, error) {
	return rest.None{}, h.System.EndRoom(c.Caller(), in.Number)
}

func (h *Handlers) readAlerts(c *rest.Call, _ *rest.None) ([]string, error) {
	return inLanguage(h.System.Alerts(), c.Language), nil
}

func inLanguage(texts []fault.Text, lang fault.Language) []string {
	return rest.Map(texts, func(text fault.Text) string { return text.In(lang) })
}
