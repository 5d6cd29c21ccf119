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
	rest.Handle(h.Router, "GET /audit/verify", rest.Records, "Verify the audit log's hash chain", h.verifyAudit)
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
	Hash       string       `json:"hash" required:"false" doc:"It covers this entry and all before it."`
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
			return auditEntry{e.ID, e.At, e.Name, e.Address, e.Action, e.Action.Name().In(c.Language), e.Target, e.Detail.In(c.Language), e.Hash}, nil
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

type auditCheck struct {
	Checkpoint string `query:"checkpoint" maxLength:"100" doc:"One from an earlier verification, which the log must still match."`
}

type auditVerdict struct {
	Intact          bool      `json:"intact"`
	Entries         int       `json:"entries" doc:"How many were found to be in order."`
	Oldest          store.ID  `json:"oldest" doc:"The entry with which the chain starts, or 0."`
	Since           time.Time `json:"since,omitzero" required:"false" doc:"The time of that entry."`
	Checkpoint      string    `json:"checkpoint" doc:"The newest entry's ID and hash, to be noted elsewhere. Empty if the log is broken."`
	CheckpointFound bool      `json:"checkpointFound" doc:"The given checkpoint matches. False with an intact log means that retention has deleted its entry."`
	BadEntry        store.ID  `json:"badEntry" doc:"The first entry with a flaw, or 0."`
	Problem         string    `json:"problem"`
}

func (h *Handlers) verifyAudit(c *rest.Call, in *auditCheck) (auditVerdict, error) {
	checkpoint, err := audit.ParseCheckpoint(in.Checkpoint)
	if err != nil {
		return auditVerdict{}, fault.InField("checkpoint", err)
	}
	r, err := audit.Verify(c, h.DB, checkpoint)
	verdict := auditVerdict{r.Flaw == "", r.Entries, r.Oldest, r.Since, "", r.CheckpointFound, r.Bad, r.Problem().In(c.Language)}
	if verdict.Intact {
		verdict.Checkpoint = r.Newest.String()
	}
	return verdict, err
}
