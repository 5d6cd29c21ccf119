package adminapi

import (
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/audit"
	"meetclub/backend/workflow/spreadsheet"
)

func (h *Handlers) auditRoutes() {
	rest.Handle(h.Router, "GET /audit/page", rest.Records, "Search the audit log", h.listAudit)
	rest.Download(h.Router, "GET /audit/_export", rest.Records, "Download the audit log as a workbook", spreadsheet.ContentType, h.exportAudit)
}

// AuditFilter holds the query parameters that the audit log's list and its export share.
type AuditFilter struct {
	Kind audit.Kind `query:"kind" enum:"signIn,change,export,meeting"`
	From time.Time  `query:"from"`
	To   time.Time  `query:"to" doc:"Not included."`
}

func (f AuditFilter) search(keywords string) audit.Search {
	return audit.Search{Keywords: keywords, Kind: f.Kind, From: f.From, Before: f.To}
}

type auditEntry struct {
	ID         store.ID     `json:"id"`
	At         time.Time    `json:"at"`
	Actor      string       `json:"actor" doc:"Empty for the server itself."`
	Address    string       `json:"address"`
	Action     audit.Action `json:"action"`
	ActionName string       `json:"actionName"`
	Target     string       `json:"target"`
	Detail     string       `json:"detail"`
}

type auditQuery struct {
	rest.Paging
	AuditFilter
}

func (h *Handlers) listAudit(c *rest.Call, in *auditQuery) (rest.Page[auditEntry], error) {
	return store.Read(h.DB, func(tx *store.Tx) (rest.Page[auditEntry], error) {
		filter, err := in.search(in.Keywords).Filter(tx)
		if err != nil {
			return rest.Page[auditEntry]{}, err
		}
		return rest.PageOf(tx, &audit.Entries, filter, in.Paging, func(e *audit.Entry) (auditEntry, error) {
			return auditEntry{e.ID, e.At, e.Name, e.Address, e.Action, e.Action.Name().In(c.Language), e.Target, e.Detail.In(c.Language)}, nil
		})
	})
}

type auditExport struct {
	Keywords string `query:"keywords" maxLength:"200"`
	AuditFilter
	rest.InZone
}

func (h *Handlers) exportAudit(c *rest.Call, in *auditExport) (string, []byte, error) {
	zone, err := in.Zone()
	if err != nil {
		return "", nil, err
	}
	content, err := h.Spreadsheets.ExportAudit(c.Caller(), in.search(in.Keywords), zone)
	return c.WorkbookName(fault.NewText("审计日志", "audit-log")), content, err
}
