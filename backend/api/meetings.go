package api

import (
	"cmp"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/fault"
	"meetclub/backend/meeting"
	"meetclub/backend/settings"
	"meetclub/backend/store"
)

const defaultMinutes = 60

func (a *API) meetingRoutes() {
	handle(a, route{"POST /meetings", signedIn, "Create a meeting"}, a.createMeeting)
	handle(a, route{"GET /meetings/{id}", signedIn, "Read a meeting"}, a.readMeeting)
	handle(a, route{"DELETE /meetings/{id}", signedIn, "Delete a meeting, and end its room"}, a.deleteMeeting)
}

type meetingOptions struct {
	WaitingRoom       bool   `json:"waitingRoom" required:"false"`
	JoinBeforeHost    bool   `json:"joinBeforeHost" required:"false"`
	MuteOnEntry       bool   `json:"muteOnEntry" required:"false"`
	AuthenticatedOnly bool   `json:"authenticatedOnly" required:"false"`
	Watermark         bool   `json:"watermark" required:"false"`
	AutoRecord        string `json:"autoRecord" required:"false" enum:"none,local,cloud"`
}

type meetingForm struct {
	Topic           string         `json:"topic"`
	Kind            meeting.Kind   `json:"kind,omitempty" enum:"meeting,webinar"`
	Start           string         `json:"start,omitempty" doc:"Wall time, as 2027-03-15T09:00:00. Without it, now."`
	Timezone        string         `json:"timezone,omitempty" doc:"An IANA name."`
	DurationMinutes int            `json:"durationMinutes,omitempty" minimum:"1" maximum:"1440"`
	Passcode        *string        `json:"passcode,omitempty" doc:"Where policy requires one and none is given, it is drawn."`
	Options         meetingOptions `json:"options,omitzero"`
}

type meetingView struct {
	ID              store.ID       `json:"id"`
	Kind            meeting.Kind   `json:"kind" enum:"meeting,webinar"`
	Topic           string         `json:"topic"`
	Number          string         `json:"number"`
	Passcode        string         `json:"passcode"`
	JoinURL         string         `json:"joinUrl"`
	Start           string         `json:"start"`
	Timezone        string         `json:"timezone"`
	DurationMinutes int            `json:"durationMinutes"`
	Options         meetingOptions `json:"options"`
	People          int            `json:"people" doc:"How many are in its room now."`
}

func (a *API) viewMeeting(c *call, m *meeting.Meeting) meetingView {
	return meetingView{
		ID: m.ID, Kind: m.Kind, Topic: m.Topic, Number: m.Number, Passcode: m.Passcode, JoinURL: m.JoinURL(a.origin(c.request)),
		Start: m.Start.String(), Timezone: m.Timezone, DurationMinutes: m.Minutes, Options: meetingOptions(m.Options),
		People: a.Rooms.Seats(m.ID),
	}
}

func (f meetingForm) schedule(now time.Time) (meeting.Schedule, error) {
	s := meeting.Schedule{Timezone: cmp.Or(f.Timezone, "UTC"), Minutes: cmp.Or(f.DurationMinutes, defaultMinutes)}
	zone, err := meeting.Zone(s.Timezone)
	if err != nil {
		return s, fault.At("timezone", err)
	}
	if s.Start = meeting.WallAt(now.In(zone)); f.Start != "" {
		s.Start, err = meeting.ParseWall(f.Start)
	}
	return s, fault.At("start", err)
}

func (a *API) createMeeting(c *call, in *body[meetingForm]) (meetingView, error) {
	f := in.Body
	schedule, err := f.schedule(c.Now)
	if err != nil {
		return meetingView{}, err
	}
	f.Options.AutoRecord = cmp.Or(f.Options.AutoRecord, "none")
	m := &meeting.Meeting{
		HostID: c.User.ID, Kind: cmp.Or(f.Kind, meeting.KindMeeting), Topic: f.Topic,
		Options: meeting.Options(f.Options), Schedule: schedule, CreatedAt: c.Now,
	}
	err = a.DB.Update(func(tx *store.Tx) error {
		capacity, capacityErr := account.CapacityOf(tx, c.User, c.Now)
		policy, policyErr := settings.ChainOf(c.User.GroupID, c.User.ID).Resolve(tx)
		if err := cmp.Or(capacityErr, policyErr); err != nil {
			return err
		}
		if m.Kind == meeting.KindWebinar && capacity.Webinar == 0 {
			return fault.ErrForbidden
		}
		if policy.Of(settings.PasscodeRequired).Value == settings.On {
			m.Passcode = meeting.NewPasscode()
			if set(&m.Passcode, f.Passcode); m.Passcode == "" {
				return fault.At("passcode", fault.ErrRequired)
			}
		}
		set(&m.Passcode, f.Passcode)
		return meeting.Save(tx, m)
	})
	if err != nil {
		return meetingView{}, err
	}
	return a.viewMeeting(c, m), nil
}

// ownMeeting hides other people's meetings as if they did not exist.
func ownMeeting(tx *store.Tx, user *account.User, id store.ID) (*meeting.Meeting, error) {
	m, err := meeting.Meetings.Get(tx, id)
	if err == nil && m.HostID != user.ID {
		return nil, meeting.ErrNoMeeting
	}
	return m, err
}

func (a *API) readMeeting(c *call, in *byID) (meetingView, error) {
	m, err := store.Read(a.DB, func(tx *store.Tx) (*meeting.Meeting, error) { return ownMeeting(tx, c.User, in.ID) })
	if err != nil {
		return meetingView{}, err
	}
	return a.viewMeeting(c, m), nil
}

func (a *API) deleteMeeting(c *call, in *byID) (none, error) {
	err := a.DB.Update(func(tx *store.Tx) error {
		if _, err := ownMeeting(tx, c.User, in.ID); err != nil {
			return err
		}
		return meeting.Meetings.Delete(tx, in.ID)
	})
	if err == nil {
		a.Rooms.End(in.ID)
	}
	return none{}, err
}
