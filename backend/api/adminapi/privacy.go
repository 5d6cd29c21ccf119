package adminapi

import (
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/hold"
)

func (h *Handlers) privacyRoutes() {
	rest.Download(h.Router, "GET /users/{id}/data", rest.GroupAdmins.WithoutAPITokens(), "Download what is stored about a user", "application/zip", h.exportPerson)
	rest.Handle(h.Router, "GET /holds/page", rest.Records, "Search the legal holds", h.listHolds)
	rest.Handle(h.Router, "POST /holds", rest.Admins, "Place a legal hold on a meeting or a person", h.placeHold)
	rest.Handle(h.Router, "DELETE /holds/{id}", rest.Owner, "Lift a legal hold", h.liftHold)
}

func (h *Handlers) exportPerson(c *rest.Call, in *rest.ByID) (string, []byte, error) {
	content, err := h.Privacy.Export(c.Caller(), in.ID)
	return "personal-data-" + in.ID.String() + "-" + c.Now.Format(time.DateOnly) + ".zip", content, err
}

type legalHold struct {
	ID       store.ID  `json:"id"`
	Number   string    `json:"number" doc:"Empty for a hold on a person."`
	UserID   store.ID  `json:"userId" doc:"0 for a hold on a meeting."`
	Name     string    `json:"name" doc:"The topic or the person, when the hold was placed. Empty for a meeting that had been deleted."`
	Reason   string    `json:"reason"`
	PlacedBy string    `json:"placedBy"`
	PlacedAt time.Time `json:"placedAt"`
}

func viewHold(h *hold.Hold) (legalHold, error) {
	return legalHold{h.ID, h.Number, h.UserID, h.Name, h.Reason, h.PlacedBy, h.PlacedAt}, nil
}

func (h *Handlers) listHolds(_ *rest.Call, in *rest.Paging) (rest.Page[legalHold], error) {
	return store.Read(h.DB, func(tx *store.Tx) (rest.Page[legalHold], error) {
		return rest.PageOf(tx, &hold.Holds, store.Filter{Keywords: in.Keywords}, *in, viewHold)
	})
}

type newLegalHold struct {
	Number string   `json:"number,omitempty" maxLength:"200" doc:"Give either this or userId."`
	UserID store.ID `json:"userId,omitempty"`
	Reason string   `json:"reason"`
}

func (h *Handlers) placeHold(c *rest.Call, in *rest.Body[newLegalHold]) (legalHold, error) {
	placed, err := h.Holds.Place(c.Caller(), in.Body.Number, in.Body.UserID, in.Body.Reason)
	if err != nil {
		return legalHold{}, err
	}
	return viewHold(placed)
}

func (h *Handlers) liftHold(c *rest.Call, in *rest.ByID) (rest.None, error) {
	return rest.None{}, h.Holds.Lift(c.Caller(), in.ID)
}
