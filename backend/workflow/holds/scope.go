package holds

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/document"
	"meetclub/backend/model/hold"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow"
)

// These errors refuse to destroy something that is held. They do not say why it is held, or on whose account.
var (
	ErrHeld        = fault.Define(fault.Invalid, "legal_hold", "此内容处于法律保全中，解除前不能彻底删除或修改", "This is under a legal hold, and cannot be destroyed or altered until the hold is lifted")
	errMeetingHeld = fault.Define(fault.Invalid, "legal_hold", "会议“{topic}”处于法律保全中，解除前不能删除", "The meeting “{topic}” is under a legal hold, and cannot be deleted until the hold is lifted")
)

// Scope says what the holds cover, inside one transaction. Its methods cannot fail, so that they can serve as filters.
// After a failed read they answer that everything is held, and [Scope.Err] says why.
type Scope struct {
	tx  *store.Tx
	err error

	numbers   map[string]bool
	meetings  map[store.ID]bool
	users     map[store.ID]bool
	addresses []string

	seen map[store.ID]meetingCover
}

// A meetingCover is how the holds bear on one meeting.
type meetingCover struct {
	whole    bool // It has, or once met under, a held number.
	attended bool // A held person has been in it.
}

// Load reads the holds that are in force.
func Load(tx *store.Tx) *Scope {
	s := &Scope{tx: tx, numbers: map[string]bool{}, meetings: map[store.ID]bool{}, users: map[store.ID]bool{}, seen: map[store.ID]meetingCover{}}
	all, err := hold.Holds.GetAll(tx, hold.IDs(tx))
	s.err = err
	for _, h := range all {
		if h.UserID == 0 {
			s.numbers[h.Number], s.meetings[h.MeetingID] = true, true
			continue
		}
		s.users[h.UserID], s.addresses = true, append(s.addresses, h.Addresses...)
		user, err := account.Optional(account.Users.Get(tx, h.UserID))
		if s.note(err); user != nil {
			s.addresses = append(s.addresses, AddressesOf(user)...)
		}
	}
	delete(s.meetings, 0)
	return s
}

// Check returns [ErrHeld] if a record is held. Pass the method of [Scope] for its type, such as (*Scope).Folder.
func Check[T any](tx *store.Tx, held func(*Scope, T) bool, record T) error {
	if s := Load(tx); held(s, record) {
		return cmp.Or[error](s.err, ErrHeld)
	}
	return nil
}

// CheckMeeting returns an error if a meeting may not be deleted: it is held, or the polls or questions that would go
// with it are.
func CheckMeeting(tx *store.Tx, id store.ID) error {
	s := Load(tx)
	if s.empty() {
		return nil
	}
	m, meetingErr := meeting.Meetings.Get(tx, id)
	polls, pollsErr := poll.ResultsOf(tx, id)
	questions, questionsErr := webinar.QuestionsOf(tx, id)
	held := s.Meeting(id) || slices.ContainsFunc(polls, s.Poll) || slices.ContainsFunc(questions, s.Question)
	if err := errors.Join(meetingErr, pollsErr, questionsErr, s.err); err != nil || !held {
		return err
	}
	topic, _ := workflow.PublicTopic(tx, m) // A topic that cannot be checked is hidden, and the refusal stands.
	return errMeetingHeld.With("topic", topic)
}

// Err returns the first read that failed.
func (s *Scope) Err() error { return s.err }

func (s *Scope) note(err error) { s.err = cmp.Or(s.err, err) }

func (s *Scope) empty() bool { return s.err == nil && len(s.numbers)+len(s.users) == 0 }

// User reports whether a person is held.
func (s *Scope) User(id store.ID) bool { return s.users[id] || s.err != nil }

// Meeting reports whether a meeting is held as a whole.
func (s *Scope) Meeting(id store.ID) bool {
	return s.meetings[id] || len(s.numbers) > 0 && s.cover(id).whole || s.err != nil
}

// cover goes by attendance, because a meeting in a personal room has no number of its own, and a deleted one has no
// record. The attendance that it looks for is itself held, so the answer lasts as long as the hold.
func (s *Scope) cover(id store.ID) meetingCover {
	cover, known := s.seen[id]
	if known {
		return cover
	}
	records, err := attendance.OfMeeting(s.tx, id)
	s.note(err)
	if m, err := meeting.Meetings.Get(s.tx, id); err == nil { // The later part of a split series may not have met yet.
		cover.whole = s.numbers[cmp.Or(m.Number, m.SharedNumber)]
	} else if !errors.Is(err, meeting.ErrNoMeeting) {
		s.note(err)
	}
	for _, r := range records {
		cover.whole, cover.attended = cover.whole || s.numbers[r.Number], cover.attended || s.users[r.UserID]
	}
	s.seen[id] = cover
	return cover
}

// run reports whether one run of a meeting is held, with the meeting or because a held person was in it.
func (s *Scope) run(id store.ID, opened time.Time) bool {
	for user := range s.users {
		if (attendance.Run{MeetingID: id, StartedAt: opened}).Attended(s.tx, user) {
			return true
		}
	}
	return s.Meeting(id)
}

// Attendance reports whether an attendance record is held.
func (s *Scope) Attendance(r *attendance.Record) bool {
	return s.numbers[r.Number] || s.meetings[r.MeetingID] || s.User(r.UserID)
}

// Recording reports whether a recording or a transcript is held.
func (s *Scope) Recording(r *recording.Recording) bool {
	return s.numbers[r.Number] || s.User(r.OwnerID) || s.run(r.MeetingID, r.RoomOpenedAt)
}

// Folder reports whether a meeting's materials are held.
func (s *Scope) Folder(f *document.Folder) bool {
	return s.User(f.HostID) || slices.ContainsFunc(f.Attendees, s.User) || s.Meeting(f.MeetingID)
}

// Poll reports whether the result of a poll is held.
func (s *Scope) Poll(r *poll.Result) bool { return s.run(r.MeetingID, r.At) }

// Question reports whether a question is held. It does not say in which run it was asked, so any run counts.
func (s *Scope) Question(q *webinar.QuestionRecord) bool {
	return len(s.users) > 0 && s.cover(q.MeetingID).attended || s.Meeting(q.MeetingID)
}

var (
	digits          = regexp.MustCompile(`\d+`)
	recordingTarget = regexp.MustCompile(` \(#(\d+)\)$`)
)

// Entry reports whether an audit entry is held: it is by or about a held person, has a held meeting's number in it, or
// is about a held recording.
func (s *Scope) Entry(e *audit.Entry) bool {
	if s.empty() {
		return false
	}
	numbers := digits.FindAllString(e.Target+" "+e.Detail.English, -1)
	if audit.Names(e.Name, s.addresses) || audit.Names(e.Target, s.addresses) || slices.ContainsFunc(numbers, func(n string) bool { return s.numbers[n] }) {
		return true
	}
	if parts := recordingTarget.FindStringSubmatch(e.Target); parts != nil {
		id, _ := strconv.ParseUint(parts[1], 10, 64) // A number that is too large is no recording's.
		r, err := recording.Recordings.Get(s.tx, store.ID(id))
		if err == nil {
			return s.Recording(r)
		} else if !errors.Is(err, recording.ErrNoRecording) {
			s.note(err)
		}
	}
	return s.err != nil
}
