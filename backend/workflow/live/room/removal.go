package room

import (
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
)

// listedRemovals is how many of the latest removals hosts see, and so can undo.
const listedRemovals = 100

// A removal holds every way in which the room can recognise someone whom a host has removed.
type removal struct {
	Seat    SeatID
	Name    string
	Key     string
	UserID  store.ID
	PassID  store.ID
	Browser string
	Address string
	Email   string // They had proved this address.
}

// RemovedPerson is a removal as hosts see it.
type RemovedPerson struct {
	Seat SeatID `json:"seat" doc:"The one that they had."`
	Name string `json:"name"`
}

func (st *State) setRemoved(removed []removal) {
	st.Removed, st.RemovedPeople = removed, nil
	for _, r := range removed[max(0, len(removed)-listedRemovals):] {
		if r.Seat != "" { // The first release did not save who it was.
			st.RemovedPeople = append(st.RemovedPeople, RemovedPerson{r.Seat, r.Name})
		}
	}
}

// wasRemoved reports whether a visitor, whose client last held oldKey, is barred from this run.
func (st *State) wasRemoved(who attendance.Who, oldKey string) bool {
	return who.UserID != st.HostID && slices.ContainsFunc(st.Removed, func(r removal) bool {
		return r.Key == oldKey || r.UserID != 0 && r.UserID == who.UserID || r.PassID != 0 && r.PassID == who.PassID ||
			who.UserID == 0 && r.Browser != "" && r.Browser == who.Browser || r.Email != "" && r.Email == who.Email
	})
}

// Remove takes someone out of the room, and bars their account, personal link, proven address and browser from returning. A guest
// could change browsers, so from then on guests from the same address go to the waiting room.
type Remove struct {
	Seat SeatID `json:"seat"`
}

func (Remove) Type() string  { return "remove" }
func (Remove) minRank() rank { return rankCoHost }

func (c Remove) run(s *step, by *seat) error {
	x, err := s.target(by, c.Seat)
	if err == nil {
		s.setRemoved(append(s.Removed, removal{x.ID, x.Name, x.Key, x.UserID, x.PassID, x.Browser, x.Address, x.ProvenEmail}))
		s.logAbout(by, audit.Removed, []*seat{x})
		s.removeSeat(x, Removed)
	}
	return err
}

// AllowBack undoes a [Remove], so that the person can join again like anybody else.
type AllowBack struct {
	Seat SeatID `json:"seat" doc:"From the room's removed."`
}

func (AllowBack) Type() string  { return "allowBack" }
func (AllowBack) minRank() rank { return rankCoHost }

func (c AllowBack) run(s *step, by *seat) error {
	if c.Seat == "" {
		return errMalformed
	}
	if i := slices.IndexFunc(s.Removed, func(r removal) bool { return r.Seat == c.Seat }); i >= 0 {
		s.emit(Logged{s.actor(by), audit.AllowedBack, []string{s.Removed[i].Name}, []fault.Text{InMeeting(s.Number)}})
	}
	s.setRemoved(slices.DeleteFunc(s.Removed, func(r removal) bool { return r.Seat == c.Seat }))
	return nil
}
