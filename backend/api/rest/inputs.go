package rest

import (
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
)

// None is the input or output of a route that has none.
type None struct{}

// Body is an input that has a body and no parameters.
type Body[T any] struct{ Body T }

// ByID is an input that is only an ID in the path.
type ByID struct {
	ID store.ID `path:"id"`
}

// BodyByID is an input that has an ID in the path and a body.
type BodyByID[T any] struct {
	ID   store.ID `path:"id"`
	Body T
}

// ForHost is the query parameter with which a delegate asks about the user for whom they schedule.
type ForHost struct {
	HostID store.ID `query:"hostId" doc:"Somebody whose delegate you are. By default, you."`
}

// CaptchaAnswer is embedded in the forms for which the server may demand a captcha.
type CaptchaAnswer struct {
	Key  string `json:"captchaKey,omitempty"`
	Code string `json:"captchaCode,omitempty"`
}

// Confirmation is the body of a sensitive action, for which the caller types their password again.
type Confirmation struct {
	Password string `json:"password" doc:"Your own, if the account has one."`
}

// InZone is the query parameter of the routes that format times or count days in the reader's time zone.
type InZone struct {
	Timezone string `query:"timezone" default:"UTC"`
}

// Zone loads the time zone that the parameter names.
func (z InZone) Zone() (*time.Location, error) {
	zone, err := meeting.Zone(z.Timezone)
	return zone, fault.InField("timezone", err)
}
