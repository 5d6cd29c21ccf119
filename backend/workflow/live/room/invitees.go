package room

import (
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/meeting"
)

// Credentials are what a seat's holder has proved, and so all that a list of invitees can know them by.
type Credentials struct {
	UserID store.ID
	PassID store.ID
	Email  string // They have proved this address with a code.
}

func (x *seat) credentials() Credentials { return Credentials{x.UserID, x.PassID, x.ProvenEmail} }

// Holders returns the credentials of everyone who has a seat, or could return to one.
func (st *State) Holders() []Credentials {
	return convert(slices.Concat(st.Seats, st.Absent), (*seat).credentials)
}

var noLongerInvited = fault.NewText("不在受邀名单中", "not invited")

// removeUninvited takes away the seats of those who may no longer be in the meeting. Unlike [Remove] it bars nobody,
// so they can come back as soon as they are invited.
func (s *step) removeUninvited(uninvited map[Credentials]bool) {
	if len(uninvited) == 0 {
		return
	}
	goes := func(x *seat) bool { return uninvited[x.credentials()] }
	for _, x := range slices.Concat(s.Seats, s.Absent) {
		if goes(x) && x.UserID != 0 && !slices.Contains(s.Expelled, x.UserID) {
			s.Expelled = append(s.Expelled, x.UserID)
		}
	}
	s.logAbout(nil, audit.Removed, slices.DeleteFunc(slices.Clone(s.Seats), func(x *seat) bool { return !goes(x) }), noLongerInvited)
	s.removeSeats(Removed, goes)
	s.Absent = slices.DeleteFunc(s.Absent, goes)
}

// keepConfidential turns off what a confidential meeting does not have, whatever its options and policy ask for.
func (s *step) keepConfidential() {
	if !s.Confidential {
		return
	}
	s.Watermark, s.AutoRecord, s.RecordingKey = true, "", ""
	s.Recording, s.Transcription = Recording{Cloud: CloudOff}, Transcription{}
}

// PublicTopic returns the topic for lists, records and notices, which people who are not invited can read.
func (st *State) PublicTopic() string { return meeting.PublicTopic(st.Topic, st.Confidential) }

// CheckExport returns an error if no file may enter or leave the room.
func (st *State) CheckExport() error {
	if st.Confidential {
		return meeting.ErrConfidential
	}
	return nil
}
