package meetingapi

import (
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/workflow/schedule"
)

func (h *Handlers) agendaRoutes() {
	rest.Handle(h.Router, "GET /agenda", rest.SignedIn, "List every date that concerns you in a window", h.readAgenda)
	rest.Handle(h.Router, "GET /meetings/page", rest.SignedIn, "List your upcoming or previous meetings, each with its nearest date", h.listMeetings)
}

// maxWindow is the longest range of an agenda. It is enough for all the weeks of a calendar's month view.
const maxWindow = 62 * 24 * time.Hour

var errWindow = fault.Define(fault.Invalid, "window_too_wide", "时间范围最多 62 天", "A window is at most 62 days")

type agendaEntry struct {
	MeetingSummary
	Date       occurrence      `json:"date" doc:"For an instant meeting that is over, when people were in it."`
	InProgress bool            `json:"inProgress"`
	Answer     planning.Answer `json:"answer,omitempty" enum:"yes,no,maybe" doc:"What the agenda's user has said for this date."`
}

// viewAgenda describes each meeting once, however many of its occurrences are listed.
func (h *Handlers) viewAgenda(c *rest.Call, items []schedule.AgendaItem) []agendaEntry {
	summaries := map[store.ID]MeetingSummary{}
	return rest.Map(items, func(item schedule.AgendaItem) agendaEntry {
		if _, known := summaries[item.Meeting.ID]; !known {
			summaries[item.Meeting.ID] = h.viewSummary(c, item.Meeting)
		}
		return agendaEntry{summaries[item.Meeting.ID], occurrence(item.Date), item.Live, item.Meeting.Response.For(item.Date.ID)}
	})
}

// Window holds the query parameters of a stretch of time.
type Window struct {
	From time.Time `query:"from" required:"true"`
	To   time.Time `query:"to" required:"true" doc:"Not included. At most 62 days after from."`
}

func (w Window) check() error {
	if w.To.Before(w.From) {
		return fault.InField("to", errEndsFirst)
	} else if w.To.Sub(w.From) > maxWindow {
		return fault.InField("to", errWindow)
	}
	return nil
}

type agendaQuery struct {
	Window
	rest.ForHost
}

func (h *Handlers) readAgenda(c *rest.Call, in *agendaQuery) ([]agendaEntry, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	items, err := h.Schedule.Agenda(c.Caller(), in.HostID, in.From, in.To)
	return h.viewAgenda(c, items), err
}

type meetingQuery struct {
	When string       `query:"when" enum:"upcoming,previous" default:"upcoming"`
	Kind meeting.Kind `query:"kind" enum:"meeting,webinar" doc:"Without it, both."`
	rest.Paging
}

func (h *Handlers) listMeetings(c *rest.Call, in *meetingQuery) (rest.Page[agendaEntry], error) {
	search := meeting.Search{Backwards: in.When == "previous", Kind: in.Kind, Keywords: in.Keywords}
	items, total, err := h.Schedule.List(c.Caller(), search, in.Window())
	return rest.Page[agendaEntry]{List: h.viewAgenda(c, items), Total: total}, err
}
