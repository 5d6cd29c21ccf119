package meetingapi

import (
	"cmp"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
)

func (h *Handlers) occurrenceRoutes() {
	rest.Handle(h.Router, "POST /meetings/preview", rest.SignedIn, "List the next dates of a rule", h.previewDates)
	rest.Handle(h.Router, "GET /meetings/{id}/occurrences", rest.SignedIn, "List a meeting's dates", h.listOccurrences)
	rest.Handle(h.Router, "PATCH /meetings/{id}/occurrences/{occurrenceId}", rest.SignedIn, "Move one date", h.moveOccurrence)
	rest.Handle(h.Router, "DELETE /meetings/{id}/occurrences/{occurrenceId}", rest.SignedIn, "Delete one date; with the last one goes the meeting", h.deleteOccurrence)
	rest.Handle(h.Router, "GET /meetings/{id}/occurrences/{occurrenceId}/following", rest.SignedIn, "Read a series as it is from one date on", h.readFollowing)
	rest.Handle(h.Router, "PATCH /meetings/{id}/occurrences/{occurrenceId}/following", rest.SignedIn, "Change one date and those after it, which become a meeting under the same number", h.editFollowing)
	rest.Handle(h.Router, "DELETE /meetings/{id}/occurrences/{occurrenceId}/following", rest.SignedIn, "Delete one date and those after it", h.deleteFollowing)
}

var errEndsFirst = fault.Define(fault.Invalid, "end_before_start", "结束时间不能早于开始时间", "The end is before the start")

type occurrence struct {
	ID    string    `json:"id" doc:"The original wall time, as 20270315T090000. It survives a move."`
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
}

type occurrenceQuery struct {
	ID   store.ID  `path:"id"`
	From time.Time `query:"from"`
	To   time.Time `query:"to" doc:"Not included."`
	rest.Paging
}

func (h *Handlers) listOccurrences(c *rest.Call, in *occurrenceQuery) (rest.Page[occurrence], error) {
	to := cmp.Or(in.To, meeting.Forever())
	if !in.To.IsZero() && to.Before(in.From) {
		return rest.Page[occurrence]{}, fault.InField("to", errEndsFirst)
	}
	m, err := h.Schedule.Get(c.Caller(), in.ID)
	if err != nil {
		return rest.Page[occurrence]{}, err
	}
	return rest.PageOfSeq(m.Occurrences(in.From, to), in.Paging, func(o meeting.Occurrence) (occurrence, error) { return occurrence(o), nil })
}

// OccurrencePath holds the path parameters that name one occurrence of a meeting.
type OccurrencePath struct {
	ID         store.ID `path:"id"`
	Occurrence string   `path:"occurrenceId"`
}

type move struct {
	Start           *string `json:"start,omitempty" doc:"Wall time in the meeting's zone."`
	DurationMinutes *int    `json:"durationMinutes,omitempty" minimum:"1" maximum:"1440"`
}

type moveInput struct {
	OccurrencePath
	Body move
}

func (h *Handlers) moveOccurrence(c *rest.Call, in *moveInput) (occurrence, error) {
	moved, err := h.Schedule.MoveOccurrence(c.Caller(), in.ID, in.Occurrence, in.Body.Start, in.Body.DurationMinutes)
	return occurrence(moved), err
}

func (h *Handlers) deleteOccurrence(c *rest.Call, in *OccurrencePath) (rest.None, error) {
	return rest.None{}, h.Schedule.DeleteOccurrence(c.Caller(), in.ID, in.Occurrence)
}

func (h *Handlers) readFollowing(c *rest.Call, in *OccurrencePath) (meetingView, error) {
	m, err := h.Schedule.Following(c.Caller(), in.ID, in.Occurrence)
	return h.viewMeeting(c, m, err)
}

type followingInput struct {
	OccurrencePath
	Body MeetingFields
}

func (h *Handlers) editFollowing(c *rest.Call, in *followingInput) (meetingView, error) {
	m, err := h.Schedule.UpdateFollowing(c.Caller(), in.ID, in.Occurrence, in.Body.change())
	return h.viewMeeting(c, m, err)
}

func (h *Handlers) deleteFollowing(c *rest.Call, in *OccurrencePath) (rest.None, error) {
	return rest.None{}, h.Schedule.DeleteFollowing(c.Caller(), in.ID, in.Occurrence)
}

type ruleForm struct {
	Start     string   `json:"start"`
	Timezone  string   `json:"timezone"`
	Rrule     string   `json:"rrule" maxLength:"500"`
	MeetingID store.ID `json:"meetingId,omitempty" doc:"The series that would be changed, whose moved and deleted dates then count."`
	From      string   `json:"from,omitempty" maxLength:"15" doc:"The ID of the date from which it would be changed."`
}

type datesPreview struct {
	Repeats string      `json:"repeats" doc:"The rule in words."`
	Starts  []time.Time `json:"starts" doc:"The next six, or the first six of a series that is over."`
	Dropped int         `json:"dropped" doc:"How many moved or deleted dates of that series fall on days that it would no longer have."`
}

func (h *Handlers) previewDates(c *rest.Call, in *rest.Body[ruleForm]) (datesPreview, error) {
	f := in.Body
	preview, err := h.Schedule.PreviewRule(c.Caller(), f.Start, f.Timezone, f.Rrule, f.MeetingID, f.From)
	return datesPreview{preview.Repeats.In(c.Language), preview.Starts, preview.Dropped}, err
}
