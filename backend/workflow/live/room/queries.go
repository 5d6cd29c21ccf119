package room

import (
	"meetclub/backend/base/store"
)

// Connection is one person in a room as an administrator sees them.
type Connection struct {
	Seat    Seat   `json:"seat"`
	Address string `json:"address"`
	Report  Report `json:"report" doc:"Its path is empty until their first report."`
	Client  string `json:"client" required:"false" doc:"The browser and the operating system."`
}

// Connections lists everyone in the room, with what their clients last measured.
func (st *State) Connections() (all []Connection) {
	for _, x := range st.Seats {
		seat := x.Seat
		seat.Quality = x.report.quality()
		all = append(all, Connection{seat, x.Address, x.report, x.Client})
	}
	return all
}

// UsersInside lists the signed-in users who have been admitted.
func (st *State) UsersInside() (users []store.ID) {
	for _, x := range st.Seats {
		if x.Place == Inside && x.UserID != 0 {
			users = append(users, x.UserID)
		}
	}
	return users
}

// SessionOf returns the user who has the seat with that key, and the session that they last connected with.
// Both are 0 for a guest's key or an unknown one.
func (st *State) SessionOf(seatKey string) (user, session store.ID) {
	if x := st.findPresentOrAbsent(func(x *seat) bool { return x.Key == seatKey }); x != nil {
		return x.UserID, x.SessionID
	}
	return 0, 0
}

// ConnOf returns an open connection from that browser, or 0 if it has none.
func (st *State) ConnOf(browser string) ConnID {
	if x := st.find(func(x *seat) bool { return x.Browser == browser && x.conn != 0 }); x != nil {
		return x.conn
	}
	return 0
}
