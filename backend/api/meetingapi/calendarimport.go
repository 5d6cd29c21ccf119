package meetingapi

import (
	"strings"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/workflow/schedule"
	"meetclub/backend/workflow/schedule/icalimport"
)

func (h *Handlers) calendarImportRoutes() {
	rest.Handle(h.Router, "POST /meetings/_import", rest.SignedIn, "Add meetings from an iCalendar file", h.importCalendar, rest.TakesFile(icalimport.MaxBytes))
}

type calendarImportForm struct {
	rest.Upload
	DryRun   bool   `json:"dry_run,omitempty" doc:"Only list the events."`
	Keys     string `json:"keys,omitempty" maxLength:"12500" doc:"The keys of up to 500 events to import, separated by commas. Without it, the suggested ones."`
	Invite   bool   `json:"send_invitations,omitempty"`
	Timezone string `json:"timezone,omitempty" maxLength:"100" doc:"For times that name no zone. By default the one in your profile, or else UTC."`
}

type calendarImportNote struct {
	Reason  string `json:"reason" doc:"A stable code."`
	Message string `json:"message"`
}

type calendarImportEvent struct {
	Key        string                `json:"key"`
	Status     schedule.ImportStatus `json:"status" enum:"suggested,optional,skipped,imported,failed"`
	Topic      string                `json:"topic"`
	Day        string                `json:"day" doc:"Its first day as the file writes it, or empty."`
	Start      time.Time             `json:"start,omitzero" doc:"Of its next date, or its last. Left out if its times cannot be imported."`
	End        time.Time             `json:"end,omitzero"`
	Repeats    string                `json:"repeats" doc:"The rule in words."`
	Exceptions int                   `json:"exceptions" doc:"How many dates are moved or deleted."`
	Invitees   int                   `json:"invitees"`
	Notes      []calendarImportNote  `json:"notes" doc:"Why it is skipped, has failed or is not suggested, and what it loses."`
	MeetingID  store.ID              `json:"meetingId,omitempty" doc:"Of the meeting that this call has added."`
}

type calendarImportReport struct {
	Events []calendarImportEvent `json:"events"`
}

func (h *Handlers) importCalendar(c *rest.Call, in *rest.Body[calendarImportForm]) (report calendarImportReport, err error) {
	request := schedule.Import{Timezone: in.Body.Timezone, Invite: in.Body.Invite, DryRun: in.Body.DryRun}
	if request.File, err = c.File(); err != nil {
		return report, err
	}
	if in.Body.Keys != "" {
		request.Keys = strings.Split(in.Body.Keys, ",")
	}
	rows, err := h.Schedule.Import(c.HTTP.Context(), c.Caller(), request)
	report.Events = rest.NonNil(rest.Map(rows, func(row schedule.ImportRow) calendarImportEvent { return viewImportRow(row, c.Language) }))
	return report, err
}

func viewImportRow(row schedule.ImportRow, lang fault.Language) calendarImportEvent {
	view := calendarImportEvent{
		Key: row.Key, Status: row.Status, Topic: row.Topic, Day: row.Day, Start: row.Date.Start, End: row.Date.End,
		Exceptions: len(row.Schedule.Exceptions), Invitees: len(row.Invitees.Users) + len(row.Invitees.Emails), MeetingID: row.MeetingID,
	}
	if row.Schedule.Rule != "" {
		view.Repeats = row.Schedule.Repeats().In(lang)
	}
	notes := row.Notes
	if row.Skipped != nil {
		notes = []*fault.Error{row.Skipped}
	}
	view.Notes = rest.NonNil(rest.Map(notes, func(note *fault.Error) calendarImportNote { return calendarImportNote{note.Reason, note.Message(lang)} }))
	return view
}
