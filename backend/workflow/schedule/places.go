package schedule

import (
	"errors"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/place"
	"meetclub/backend/workflow"
)

// namedClashes is how many dates a refusal names.
const namedClashes = 5

// Errors about booking a place.
var (
	ErrPlaceBooked = fault.Define(fault.Invalid, "place_booked", "“{place}”在以下时间已被预定：{dates}", "“{place}” is already booked on {dates}")
	ErrPlaceInUse  = fault.Define(fault.Invalid, "place_in_use", "还有 {count} 个会议预定了此会议室，请先让主持人改订", "Meetings still have this place booked ({count}); their hosts must move them first")
)

// checkPlace refuses a meeting whose place is taken on any date that is still to come. Write transactions run one at a
// time, so two requests cannot both pass.
func (p *planner) checkPlace(m *meeting.Meeting) error {
	if m.PlaceID == 0 {
		return nil
	}
	others, err := meeting.AtPlace(p.Tx, m.PlaceID, p.Now, meeting.Forever())
	var clashes []meeting.Occurrence
	for _, other := range others {
		if other.ID != m.ID {
			clashes = append(clashes, m.Clashes(&other.Schedule, p.Now, namedClashes+1)...)
		}
	}
	if len(clashes) == 0 {
		return err
	}
	return fault.InField("placeId", ErrPlaceBooked.With("place", place.NameOf(p.Tx, m.PlaceID)).With("dates", listDates(meeting.Earliest(clashes, namedClashes+1))))
}

func listDates(dates []meeting.Occurrence) fault.Text {
	var chinese, english []string
	for _, date := range dates[:min(len(dates), namedClashes)] {
		chinese, english = append(chinese, date.Start.Format("2006年1月2日 15:04")), append(english, date.Start.Format("2 January 2006 at 15:04"))
	}
	list := fault.NewText(strings.Join(chinese, "、"), strings.Join(english, ", "))
	if len(dates) > namedClashes {
		return join(list, fault.NewText(" 等", ", and more"))
	}
	return list
}

// PlaceChange is what an administrator sets in a place. A nil field stays as it is.
type PlaceChange struct {
	Name     *string
	Capacity *int
}

// SavePlace changes a place or, with the ID 0, adds one.
func (s *Service) SavePlace(by workflow.Caller, id store.ID, c PlaceChange) (*place.Place, error) {
	if err := by.Require(account.Admin); err != nil {
		return nil, err
	}
	return store.Write(s.DB, func(tx *store.Tx) (saved *place.Place, err error) {
		if saved = new(place.Place); id != 0 {
			if saved, err = place.Places.Get(tx, id); err != nil {
				return nil, err
			}
		}
		before := *saved
		workflow.SetIfGiven(&saved.Name, c.Name)
		workflow.SetIfGiven(&saved.Capacity, c.Capacity)
		if err := place.Save(tx, saved); err != nil {
			return nil, err
		}
		var changes audit.Changes
		changes.Text(fault.NewText("名称", "Name"), before.Name, saved.Name)
		changes.Number(fault.NewText("容纳人数", "Capacity"), before.Capacity, saved.Capacity)
		return saved, by.Actor().Log(tx, audit.SavedPlace, saved.Name, changes...)
	})
}

// DeletePlace deletes a place that no meeting still needs.
func (s *Service) DeletePlace(by workflow.Caller, id store.ID) error {
	if err := by.Require(account.Admin); err != nil {
		return err
	}
	return s.DB.Update(func(tx *store.Tx) error {
		gone, placeErr := place.Places.Get(tx, id)
		booked, err := meeting.AtPlace(tx, id, by.Now, meeting.Forever())
		booked = slices.DeleteFunc(booked, func(m *meeting.Meeting) bool {
			_, ahead := m.Next(by.Now)
			return !ahead
		})
		if err := errors.Join(placeErr, err); err != nil {
			return err
		} else if len(booked) > 0 {
			return ErrPlaceInUse.With("count", len(booked))
		}
		return errors.Join(place.Places.Delete(tx, id), by.Actor().Log(tx, audit.DeletedPlace, gone.Name))
	})
}

// A Booking is one time at which a place is taken.
type Booking struct {
	Start     time.Time `json:"start"`
	End       time.Time `json:"end"`
	Host      string    `json:"host" doc:"Empty if they are not among your contacts."`
	MeetingID store.ID  `json:"meetingId,omitempty" doc:"Only if you may read the meeting, as is the topic."`
	Topic     string    `json:"topic,omitempty"`
}

// BookingsOf lists a place's bookings that overlap [from, to), in order, as a user may see them.
func BookingsOf(tx *store.Tx, user *account.User, id store.ID, from, to time.Time) ([]Booking, error) {
	meetings, err := meeting.AtPlace(tx, id, from, to)
	member, bookings := account.MemberOf(tx, user), []Booking{}
	for _, m := range meetings {
		var booking Booking
		if host, err := account.Contact(tx, user, m.HostID); err == nil {
			booking.Host = host.DisplayName
		}
		if m.Involves(member) || manages(tx, user, m) {
			booking.MeetingID, booking.Topic = m.ID, m.Topic
		}
		for _, date := range m.During(from, to) {
			booking.Start, booking.End = date.Start.UTC(), date.End.UTC() // The meeting's zone could tell where its host is.
			bookings = append(bookings, booking)
		}
	}
	slices.SortFunc(bookings, func(a, b Booking) int { return a.Start.Compare(b.Start) })
	return bookings, err
}
