package accountapi

import (
	"time"

	"meetclub/backend/api/rest"
)

func (h *Handlers) dataRoutes() {
	rest.Download(h.Router, "GET /profile/data", rest.NoAPIToken, "Download what is stored about you", "application/zip", h.exportOwnData)
}

func (h *Handlers) exportOwnData(c *rest.Call, _ *rest.None) (string, []byte, error) {
	content, err := h.Privacy.Export(c.Caller(), c.User.ID)
	return "personal-data-" + c.Now.Format(time.DateOnly) + ".zip", content, err
}
