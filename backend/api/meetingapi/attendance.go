package meetingapi

import (
	"cmp"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/workflow/schedule"
	"meetclub/backend/workflow/spreadsheet"
)

func (h *Handlers) attendanceRoutes() {
	rest.Handle(h.Router, "GET /joinedUsers/page", rest.Records, "Search the real-name records", h.listAttendance)
	rest.Download(h.Router, "GET /joinedUsers/_export", rest.Records, "Download the real-name records as a workbook", spreadsheet.ContentType, h.exportAttendance)
	rest.Handle(h.Router, "GET /joinedUsers/departments", rest.Records, "Sum the real-name records for a department and its children, or for those at the top", h.sumByDepartment)
	rest.Handle(h.Router, "GET /dashboard/usage", rest.Admins, "Count meetings, people and minutes for each day", h.readUsage)
	rest.Handle(h.Router, "GET /meetings/{id}/attendance", rest.SignedIn, "Search the records of a meeting that you host", h.listMeetingAttendance)
	rest.Download(h.Router, "GET /meetings/{id}/report", rest.SignedIn, "Download the report of a meeting or webinar that you host", spreadsheet.ContentType, h.exportReport)
}

// AttendanceFilter holds the query parameters that the lists and the exports of attendance share.
type AttendanceFilter struct {
	Identity     attendance.Identity `query:"identity" enum:"account,sms,declared"`
	DepartmentID store.ID            `query:"departmentId" doc:"Those who were in it, or beneath it, when they joined."`
	From         time.Time           `query:"from" doc:"Of joining."`
	To           time.Time           `query:"to" doc:"Not included."`
	Merged       bool                `query:"merged" doc:"One row for each person each time that a meeting ran."`
}

func (f AttendanceFilter) search(tx *store.Tx, keywords string, meeting store.ID) attendance.Search {
	search := attendance.Search{Keywords: keywords, Identity: f.Identity, Meeting: meeting, From: f.From, Before: f.To, Merged: f.Merged}
	if d, err := account.Departments.Get(tx, f.DepartmentID); err == nil {
		search.Departments = d.Merged
	}
	if f.DepartmentID != 0 {
		search.Departments = append(search.Departments, f.DepartmentID)
	}
	return search
}

type attendanceRow struct {
	ID            store.ID            `json:"id"`
	MeetingNumber string              `json:"meetingNumber"`
	Topic         string              `json:"topic"`
	DisplayName   string              `json:"displayName"`
	RealName      string              `json:"realName"`
	Phone         string              `json:"phone" doc:"Masked. Keywords that are a whole number find it."`
	Email         string              `json:"email"`
	Identity      attendance.Identity `json:"identity" enum:"account,sms,declared"`
	GroupName     string              `json:"groupName"`
	Role          string              `json:"role" doc:"The highest that they held."`
	RoleName      string              `json:"roleName"`
	Address       string              `json:"address"`
	Client        string              `json:"client"`
	JoinedAt      time.Time           `json:"joinedAt"`
	LeftAt        time.Time           `json:"leftAt,omitzero" doc:"Absent while they are there."`
	Seconds       int                 `json:"seconds"`
	Joins         int                 `json:"joins"`
}

func pageOfAttendance(tx *store.Tx, c *rest.Call, search attendance.Search, p rest.Paging) (rest.Page[attendanceRow], error) {
	filter, err := search.Filter(tx)
	if err != nil {
		return rest.Page[attendanceRow]{}, err
	}
	return rest.PageOf(tx, &attendance.Records, filter, p, func(r *attendance.Record) (attendanceRow, error) {
		s, err := search.Summarize(tx, r, c.Now)
		if err != nil {
			return attendanceRow{}, err
		}
		return attendanceRow{
			s.ID, s.Number, s.Topic, s.DisplayName, s.RealName, s.MaskedPhone(), s.Email, s.Identity, s.Group, s.Role, s.RoleName().In(c.Language),
			s.Address, s.Client, s.JoinedAt, s.LeftAt, int(s.Time.Seconds()), s.Joins,
		}, nil
	})
}

type attendanceQuery struct {
	rest.Paging
	AttendanceFilter
}

func (h *Handlers) listAttendance(c *rest.Call, in *attendanceQuery) (rest.Page[attendanceRow], error) {
	return store.Read(h.DB, func(tx *store.Tx) (rest.Page[attendanceRow], error) {
		return pageOfAttendance(tx, c, in.search(tx, in.Keywords, 0), in.Paging)
	})
}

type meetingAttendanceQuery struct {
	ID store.ID `path:"id"`
	rest.Paging
	AttendanceFilter
}

func (h *Handlers) listMeetingAttendance(c *rest.Call, in *meetingAttendanceQuery) (rest.Page[attendanceRow], error) {
	return store.Read(h.DB, func(tx *store.Tx) (rest.Page[attendanceRow], error) {
		if _, err := schedule.Hosted(tx, c.User, in.ID); err != nil {
			return rest.Page[attendanceRow]{}, err
		}
		return pageOfAttendance(tx, c, in.search(tx, in.Keywords, in.ID), in.Paging)
	})
}

// AttendanceExport holds the query parameters of an attendance workbook.
type AttendanceExport struct {
	Keywords string `query:"keywords" maxLength:"200"`
	AttendanceFilter
	rest.InZone
}

func (in *AttendanceExport) read(db *store.DB, meeting store.ID) (attendance.Search, *time.Location, error) {
	zone, zoneErr := in.Zone()
	search, err := store.Read(db, func(tx *store.Tx) (attendance.Search, error) { return in.search(tx, in.Keywords, meeting), nil })
	return search, zone, cmp.Or(zoneErr, err)
}

func (h *Handlers) exportAttendance(c *rest.Call, in *AttendanceExport) (string, []byte, error) {
	search, zone, err := in.read(h.DB, 0)
	if err != nil {
		return "", nil, err
	}
	content, err := h.Spreadsheets.ExportAttendance(c.Caller(), search, zone)
	return c.WorkbookName(fault.NewText("实名记录", "attendance")), content, err
}

type reportQuery struct {
	ID store.ID `path:"id"`
	AttendanceExport
}

func (h *Handlers) exportReport(c *rest.Call, in *reportQuery) (string, []byte, error) {
	search, zone, err := in.read(h.DB, in.ID)
	if err != nil {
		return "", nil, err
	}
	content, err := h.Spreadsheets.ExportReport(c.Caller(), search, zone)
	return c.WorkbookName(fault.NewText("会议报告", "report")), content, err
}
