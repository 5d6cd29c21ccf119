package room

import (
	"slices"

	"meetclub/backend/model/attendance"
	"meetclub/backend/model/quality"
)

// Quality rates a seat's connection. The zero value means good.
type Quality string

// These are the ratings below good.
const (
	Fair Quality = "fair"
	Poor Quality = "poor"
)

// Report carries a client's own measurements of its connection. The server cannot verify them, so it only displays
// them, and keeps them for administrators.
type Report struct {
	LossPercent float64 `json:"lossPercent" doc:"In the worse direction."`
	DelayMs     int     `json:"delayMs" doc:"The round trip."`
	Path        string  `json:"path" enum:"udp,tcp,relay,blocked,"`

	Directions *Directions `json:"directions,omitempty" doc:"Older clients do not send it."`
}

// Directions holds what a client has measured of its uplink and its downlink.
type Directions struct {
	UpLossPercent   float64 `json:"upLossPercent"`
	DownLossPercent float64 `json:"downLossPercent"`
	UpKbps          int     `json:"upKbps"`
	DownKbps        int     `json:"downKbps"`
}

// Measured is the effect of a report or a reconnection of somebody who is inside.
type Measured struct {
	Record      attendance.Record // This is their open record.
	Report      Report
	Reconnected bool // If it is set, there is no report.
}

// maxKbps is several times what a call can use.
const maxKbps = 65_000

func (Report) Type() string  { return "report" }
func (Report) minRank() rank { return rankWaiting }

func (r Report) run(s *step, by *seat) error {
	if !slices.Contains(quality.Paths, r.Path) {
		r.Path = ""
	}
	by.report = Report{LossPercent: upTo(100, r.LossPercent), DelayMs: upTo(60_000, r.DelayMs), Path: r.Path}
	if d := r.Directions; d != nil {
		by.report.Directions = &Directions{upTo(100, d.UpLossPercent), upTo(100, d.DownLossPercent), upTo(maxKbps, d.UpKbps), upTo(maxKbps, d.DownKbps)}
	}
	if r.Path != "" && !by.Attendance.Since.IsZero() { // Without a path, the client is still connecting.
		s.emit(Measured{Record: s.attendanceOf(by), Report: by.report})
	}
	if by.Role != Viewer { // Viewers have no tiles on which to show it.
		by.Quality = by.report.quality()
	}
	return nil
}

func upTo[N int | float64](most, n N) N { return min(most, max(0, n)) }

func (r Report) quality() Quality {
	switch sample := (quality.Sample{UpLoss: r.LossPercent, DelayMs: r.DelayMs, Path: r.Path}); {
	case sample.Poor():
		return Poor
	case sample.Unsteady():
		return Fair
	}
	return ""
}

// OpenRecord returns the attendance record of a seat, if that seat is inside.
func (st *State) OpenRecord(id SeatID) (attendance.Record, bool) {
	if x := st.byID(id); x != nil && !x.Attendance.Since.IsZero() {
		return st.attendanceOf(x), true
	}
	return attendance.Record{}, false
}
