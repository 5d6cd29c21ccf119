package meetingapi

import (
	"cmp"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/place"
	"meetclub/backend/workflow/schedule"
)

func (h *Handlers) placeRoutes() {
	rest.Handle(h.Router, "GET /places", rest.SignedIn, "List the places, with their bookings if a window is given", h.listPlaces)
	rest.Handle(h.Router, "GET /places/{id}", rest.SignedIn, "Read one place likewise", h.readPlace)
	rest.Handle(h.Router, "POST /places", rest.Admins, "Add a place", h.addPlace)
	rest.Handle(h.Router, "PATCH /places/{id}", rest.Admins, "Change a place", h.editPlace)
	rest.Handle(h.Router, "DELETE /places/{id}", rest.Admins, "Delete a place that no meeting still needs", h.deletePlace)
}

type placeView struct {
	place.Place
	Bookings []schedule.Booking `json:"bookings"`
}

// BookingWindow is a [Window] that may be left out.
type BookingWindow struct {
	From time.Time `query:"from"`
	To   time.Time `query:"to" doc:"Not included. At most 62 days after from."`
}

func (w BookingWindow) view(tx *store.Tx, c *rest.Call, p *place.Place) (placeView, error) {
	if err := Window(w).check(); err != nil || w.To.IsZero() {
		return placeView{*p, []schedule.Booking{}}, err
	}
	bookings, err := schedule.BookingsOf(tx, c.User, p.ID, w.From, w.To)
	return placeView{*p, bookings}, err
}

type placesQuery struct {
	rest.Paging
	BookingWindow
}

func (h *Handlers) listPlaces(c *rest.Call, in *placesQuery) (rest.Page[placeView], error) {
	return store.Read(h.DB, func(tx *store.Tx) (rest.Page[placeView], error) {
		return rest.PageOf(tx, &place.Places, store.Filter{Keywords: in.Keywords}, in.Paging, func(p *place.Place) (placeView, error) { return in.view(tx, c, p) })
	})
}

type placeQuery struct {
	ID store.ID `path:"id"`
	BookingWindow
}

func (h *Handlers) readPlace(c *rest.Call, in *placeQuery) (placeView, error) {
	return store.Read(h.DB, func(tx *store.Tx) (placeView, error) {
		p, err := place.Places.Get(tx, in.ID)
		if err != nil {
			return placeView{}, err
		}
		return in.view(tx, c, p)
	})
}

type placeForm struct {
	Name     *string `json:"name,omitempty" doc:"Needed for a new place."`
	Capacity *int    `json:"capacity,omitempty" minimum:"0" maximum:"100000"`
}

func (h *Handlers) addPlace(c *rest.Call, in *rest.Body[placeForm]) (place.Place, error) {
	saved, err := h.Schedule.SavePlace(c.Caller(), 0, schedule.PlaceChange(in.Body))
	return *cmp.Or(saved, &place.Place{}), err
}

func (h *Handlers) editPlace(c *rest.Call, in *rest.BodyByID[placeForm]) (place.Place, error) {
	if in.ID == 0 {
		return place.Place{}, place.ErrNoPlace
	}
	saved, err := h.Schedule.SavePlace(c.Caller(), in.ID, schedule.PlaceChange(in.Body))
	return *cmp.Or(saved, &place.Place{}), err
}

func (h *Handlers) deletePlace(c *rest.Call, in *rest.ByID) (rest.None, error) {
	return rest.None{}, h.Schedule.DeletePlace(c.Caller(), in.ID)
}
