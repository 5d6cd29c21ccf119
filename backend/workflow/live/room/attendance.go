package room

import (
	"time"

	"meetclub/backend/model/attendance"
)

// An attendanceSpan holds the parts of a seat's open attendance record that can change. The zero value means that no
// record is open.
type attendanceSpan struct {
	Since time.Time
	Name  string
	Role  Role
}

// syncAttendance keeps one attendance record open for each seat that is inside.
func (s *step) syncAttendance() {
	for _, x := range s.departed {
		s.closeAttendance(x)
	}
	for _, x := range s.Seats {
		switch {
		case x.Place != Inside:
			s.closeAttendance(x)
		case x.Attendance.Since.IsZero():
			x.Attendance = attendanceSpan{s.now, x.Name, x.Role}
			s.emit(s.attendanceOf(x))
		case x.Role.rank() > x.Attendance.Role.rank():
			x.Attendance.Role = x.Role
			s.emit(s.attendanceOf(x))
		}
	}
	if x := s.returned; x != nil && !x.Attendance.Since.IsZero() {
		s.emit(Measured{Record: s.attendanceOf(x), Reconnected: true})
	}
}

// closeAttendance closes a seat's open record. If the person was away, it ends when their connection dropped.
func (s *step) closeAttendance(x *seat) {
	if x.Attendance.Since.IsZero() {
		return
	}
	r := s.attendanceOf(x)
	if r.LeftAt = s.now; x.Away {
		r.LeftAt = x.DroppedAt
	}
	if r.LeftAt.Before(r.JoinedAt) { // They were admitted while they were away.
		r.LeftAt = r.JoinedAt
	}
	x.Attendance = attendanceSpan{}
	s.emit(r)
}

// Run identifies this run of the meeting in the attendance records.
func (st *State) Run() attendance.Run {
	return attendance.Run{MeetingID: st.OccupantID, Number: st.Number, Topic: st.PublicTopic(), StartedAt: st.StartedAt}
}

func (st *State) attendanceOf(x *seat) attendance.Record {
	return attendance.Record{Run: st.Run(), Who: x.Who, Seat: string(x.ID), DisplayName: x.Attendance.Name, Role: string(x.Attendance.Role), JoinedAt: x.Attendance.Since}
}
