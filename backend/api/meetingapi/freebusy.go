package meetingapi

import (
	"cmp"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/workflow/schedule"
)

func (h *Handlers) freeBusyRoutes() {
	rest.Handle(h.Router, "GET /freebusy", rest.SignedIn, "Read when people are busy, and when they work", h.readFreeBusy)
	rest.Handle(h.Router, "GET /freebusy/suggestions", rest.SignedIn, "List the first times that suit them all", h.suggestTimes)
}

// FreeBusyFilter holds the query parameters of both routes. The time zone is for those who have not chosen one.
type FreeBusyFilter struct {
	Users  []uint64 `query:"users" required:"true" maxItems:"100" doc:"Separated by commas. Whoever is not among your contacts is left out."`
	Except store.ID `query:"except" doc:"A meeting that does not count."`
	Window
	rest.InZone
}

func (f *FreeBusyFilter) query() (schedule.FreeBusyQuery, error) {
	zone, err := f.Zone()
	users := rest.Map(f.Users, func(id uint64) store.ID { return store.ID(id) })
	return schedule.FreeBusyQuery{Users: users, From: f.From, To: f.To, Except: f.Except, Zone: zone}, cmp.Or(err, f.check())
}

func (h *Handlers) readFreeBusy(c *rest.Call, in *FreeBusyFilter) ([]schedule.FreeBusy, error) {
	query, err := in.query()
	if err != nil {
		return nil, err
	}
	return h.Schedule.FreeBusy(c.Caller(), query)
}

type suggestionQuery struct {
	FreeBusyFilter
	Minutes int      `query:"durationMinutes" default:"60" minimum:"1" maximum:"1440"`
	PlaceID store.ID `query:"placeId"`
}

func (h *Handlers) suggestTimes(c *rest.Call, in *suggestionQuery) ([]time.Time, error) {
	query, err := in.query()
	if err != nil {
		return nil, err
	}
	return h.Schedule.Suggest(c.Caller(), query, time.Duration(in.Minutes)*time.Minute, in.PlaceID)
}
