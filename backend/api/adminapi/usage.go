package adminapi

import (
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/workflow/metering"
	"meetclub/backend/workflow/spreadsheet"
)

// usageRowsShown is the length of each list in a reply. The workbook has every row.
const usageRowsShown = 100

func (h *Handlers) usageRoutes() {
	rest.Handle(h.Router, "GET /usage", rest.Admins, "Sum the meetings that have ended by day, enterprise, department and host", h.readUsageReport)
	rest.Download(h.Router, "GET /usage/_export", rest.Admins, "Download the usage as a workbook", spreadsheet.ContentType, h.exportUsage)
}

type usageRange struct {
	First string `query:"first" required:"true" format:"date"`
	Last  string `query:"last" required:"true" format:"date" doc:"Included. A range is at most 366 days."`
	rest.InZone
}

func (in *usageRange) query(c *rest.Call, limit int) (metering.Query, error) {
	zone, err := in.Zone()
	first, _ := time.Parse(time.DateOnly, in.First) // The schema has checked that both are dates.
	last, _ := time.Parse(time.DateOnly, in.Last)
	return metering.Query{First: first, Last: last, Zone: zone, Language: c.Language, Limit: limit}, err
}

type usageRow struct {
	ID        store.ID  `json:"id"`
	Name      string    `json:"name" doc:"For a day, its date."`
	GroupName string    `json:"groupName" doc:"Of a department or a host."`
	Meetings  int       `json:"meetings"`
	People    int       `json:"people" doc:"Each counts once a meeting."`
	Minutes   int       `json:"minutes" doc:"Of all participants."`
	Peak      int       `json:"peak" doc:"The most people at once."`
	PeakAt    time.Time `json:"peakAt,omitzero"`
}

func viewUsageRow(r *metering.Row) usageRow {
	return usageRow{r.ID, r.Name, r.Group, r.Meetings, r.People, r.Minutes(), r.Peak, r.PeakAt}
}

type usageReport struct {
	Total       usageRow   `json:"total"`
	Days        []usageRow `json:"days"`
	Groups      []usageRow `json:"groups" doc:"The 100 with the most minutes, as are the departments and the hosts."`
	Departments []usageRow `json:"departments" doc:"Each includes those beneath it."`
	Hosts       []usageRow `json:"hosts"`
	Incomplete  bool       `json:"incomplete" doc:"Earlier meetings are still being counted, as after an upgrade."`
}

func (h *Handlers) readUsageReport(c *rest.Call, in *usageRange) (usageReport, error) {
	query, err := in.query(c, usageRowsShown)
	if err != nil {
		return usageReport{}, err
	}
	r, err := store.Read(h.DB, func(tx *store.Tx) (*metering.Report, error) { return metering.Read(tx, query) })
	if err != nil {
		return usageReport{}, err
	}
	return usageReport{
		viewUsageRow(&r.Total), rest.Map(r.Days, viewUsageRow), rest.Map(r.Groups, viewUsageRow),
		rest.Map(r.Departments, viewUsageRow), rest.Map(r.Hosts, viewUsageRow), r.Incomplete,
	}, nil
}

func (h *Handlers) exportUsage(c *rest.Call, in *usageRange) (string, []byte, error) {
	query, err := in.query(c, 0)
	if err != nil {
		return "", nil, err
	}
	content, err := h.Spreadsheets.ExportUsage(c.Caller(), query)
	return c.WorkbookName(fault.NewText("用量统计", "usage")), content, err
}
