// Package pastapi has the routes for what people find afterwards: the page of each meeting that took place, and the
// notices behind the bell.
package pastapi

import (
	"meetclub/backend/api/rest"
	"meetclub/backend/workflow/bell"
	"meetclub/backend/workflow/past"
)

// Handlers holds what the routes work with.
type Handlers struct {
	Router *rest.Router
	Past   *past.Service
	Bell   *bell.Service
}

// Register adds the routes to the router.
func (h *Handlers) Register() {
	h.runRoutes()
	h.noticeRoutes()
}
