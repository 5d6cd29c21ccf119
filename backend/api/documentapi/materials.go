package documentapi

import (
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/document"
)

func (h *Handlers) materialRoutes() {
	rest.Handle(h.Router, "POST /meetings/{id}/occurrences/{occurrenceId}/materials", rest.SignedIn, "Find or make the materials of one date", h.prepareMaterials)
	rest.Handle(h.Router, "GET /materials/page", rest.SignedIn, "List the materials of meetings that you host or have attended", h.listMaterials)
	rest.Handle(h.Router, "GET /materials/{id}", rest.SignedIn, "Read what one date's materials hold", h.readMaterials)
	rest.Handle(h.Router, "DELETE /materials/{id}", rest.SignedIn, "Delete one date's materials for good", h.deleteMaterials)
}

// MaterialsSummary is what lists show of a meeting's materials.
type MaterialsSummary struct {
	ID        store.ID  `json:"id" doc:"The folder, as the document socket calls it."`
	MeetingID store.ID  `json:"meetingId"`
	Topic     string    `json:"topic"`
	At        time.Time `json:"at"`
	Held      bool      `json:"held"`
	HasNotes  bool      `json:"hasNotes"`
	HasBoard  bool      `json:"hasBoard"`
	HasChat   bool      `json:"hasChat"`
}

func summaryOf(f *document.Folder) MaterialsSummary {
	return MaterialsSummary{f.ID, f.MeetingID, f.Topic, f.At, !f.EndedAt.IsZero(), f.HasNotes, f.HasBoard, f.HasChat}
}

type materialsView struct {
	MaterialsSummary
	Boards    []boardView `json:"boards" doc:"Those that you may read."`
	Watermark bool        `json:"watermark"`
	MayDelete bool        `json:"mayDelete"`

	Confidential bool `json:"confidential" required:"false" doc:"Offer no export."`
}

type boardView struct {
	Breakout int    `json:"breakout" doc:"0 for the main room."`
	Title    string `json:"title"`
}

type datePath struct {
	ID         store.ID `path:"id"`
	Occurrence string   `path:"occurrenceId"`
}

func (h *Handlers) prepareMaterials(c *rest.Call, in *datePath) (materialsView, error) {
	id, err := h.Documents.Prepare(c.Caller(), in.ID, in.Occurrence)
	if err != nil {
		return materialsView{}, err
	}
	return h.readMaterials(c, &rest.ByID{ID: id})
}

func (h *Handlers) listMaterials(c *rest.Call, in *rest.Paging) (rest.Page[MaterialsSummary], error) {
	return store.Read(h.DB, func(tx *store.Tx) (rest.Page[MaterialsSummary], error) {
		filter, err := h.Documents.Listed(tx, c.User, in.Keywords, c.Now)
		if err != nil {
			return rest.Page[MaterialsSummary]{}, err
		}
		return rest.PageOf(tx, &document.Folders, filter, *in, func(f *document.Folder) (MaterialsSummary, error) {
			return summaryOf(f), nil
		})
	})
}

func (h *Handlers) readMaterials(c *rest.Call, in *rest.ByID) (materialsView, error) {
	m, err := h.Documents.Read(c.Caller(), in.ID)
	if err != nil {
		return materialsView{}, err
	}
	boards := rest.Map(m.Boards, func(d *document.Document) boardView { return boardView{d.Breakout, d.Title} })
	view := materialsView{summaryOf(m.Folder), boards, m.Watermark, m.Hosts, m.Confidential}
	view.HasBoard, view.HasChat = len(boards) > 0, m.Chat
	return view, nil
}

func (h *Handlers) deleteMaterials(c *rest.Call, in *rest.ByID) (rest.None, error) {
	return rest.None{}, h.Documents.Delete(c.Caller(), in.ID)
}
