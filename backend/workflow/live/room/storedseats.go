package room

import (
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
)

// These types are the stored form of the seats, and of the people who were removed; see [StoredVersion].

type storedSeat struct {
	storedPublicSeat
	storedPrivateSeat
	attendance.Who
	Attendance   storedAttendance `json:"stay,omitzero"`
	TicketSerial string           `json:"ticket,omitempty"`
}

type storedPublicSeat struct {
	ID               SeatID   `json:"id"`
	Name             string   `json:"name"`
	Avatar           string   `json:"avatar,omitempty"`
	Guest            bool     `json:"guest,omitempty"`
	Outsider         bool     `json:"outsider,omitempty"`
	Role             Role     `json:"role"`
	StandsIn         bool     `json:"standsIn,omitempty"`
	HostsOtherDevice bool     `json:"hostsOtherDevice,omitempty"`
	Place            Place    `json:"place"`
	Away             bool     `json:"away,omitempty"`
	Microphone       bool     `json:"microphone,omitempty"`
	Camera           bool     `json:"camera,omitempty"`
	Sharing          bool     `json:"sharing,omitempty"`
	Hand             int      `json:"hand,omitempty"`
	Board            bool     `json:"board,omitempty"`
	Layer            int      `json:"layer,omitempty"`
	Drawers          Drawers  `json:"drawers,omitempty"`
	Quality          Quality  `json:"quality,omitempty"`
	Breakout         Breakout `json:"breakout,omitempty"`
	Assigned         Breakout `json:"assigned,omitempty"`
	Talking          bool     `json:"talking,omitempty"`
	Alias            int      `json:"alias,omitempty"`
	Recording        bool     `json:"recording,omitempty"`
	MayRecord        bool     `json:"mayRecord,omitempty"`
	AsksToRecord     bool     `json:"asksToRecord,omitempty"`

	Telephone Telephone `json:"telephone,omitempty"`
}

type storedPrivateSeat struct {
	Key           string    `json:"key"`
	Person        string    `json:"person"`
	SessionID     store.ID  `json:"sessionId,omitempty"`
	DroppedAt     time.Time `json:"droppedAt,omitzero"`
	ProvenEmail   string    `json:"provenEmail,omitempty"`
	Interim       bool      `json:"interim,omitempty"`
	ForceMuted    bool      `json:"silenced,omitempty"`
	MayUnmute     bool      `json:"invited,omitempty"`
	CameraStopped bool      `json:"cameraStopped,omitempty"`
	Applied       []string  `json:"applied,omitempty"`
}

type storedAttendance struct {
	Since time.Time `json:"since"`
	Name  string    `json:"name"`
	Role  Role      `json:"role"`
}

type storedRemoval struct {
	Seat    SeatID   `json:"seat,omitempty"`
	Name    string   `json:"name,omitempty"`
	Key     string   `json:"key"`
	UserID  store.ID `json:"userId"`
	PassID  store.ID `json:"passId"`
	Browser string   `json:"browser,omitempty"`
	Address string   `json:"address"`
	Email   string   `json:"email,omitempty"`
}

func storeSeat(x *seat) storedSeat {
	return storedSeat{storedPublicSeat(x.Seat), storedPrivateSeat(x.privateSeat), x.Who, storedAttendance(x.Attendance), x.peer.ticket.Serial}
}

func loadSeat(x storedSeat) *seat {
	return &seat{Seat: Seat(x.storedPublicSeat), privateSeat: privateSeat(x.storedPrivateSeat), Who: x.Who, Attendance: attendanceSpan(x.Attendance), kept: x.keptMedia()}
}
