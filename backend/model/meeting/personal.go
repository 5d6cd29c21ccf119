package meeting

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/org"
	"meetclub/backend/base/store"
)

// ErrPersonalID refuses a personal meeting ID that is malformed or easy to guess.
var ErrPersonalID = fault.Define(fault.Invalid, "bad_personal_id",
	"个人会议号须为 10 位数字，首位是 2 到 9，不能有 5 个连续相同的数字，也不能是顺序数字",
	"A personal meeting ID has 10 digits and starts with 2 to 9; it has no five equal digits in a row and is no plain sequence")

var personalRooms = store.Index[Meeting]{Name: "meetings.personal", Key: func(m *Meeting) string {
	if m.Personal {
		return m.HostID.String()
	}
	return ""
}}

const plainSequences = "01234567890123456789 98765432109876543210"

var personalShape = regexp.MustCompile(`^[2-9]\d{9}$`)

// ParsePersonalID reads a personal meeting ID with any grouping.
func ParsePersonalID(text string) (string, error) {
	id := normalize.Digits(text)
	if !personalShape.MatchString(id) || strings.Contains(plainSequences, id) {
		return "", ErrPersonalID
	}
	for digit := '0'; digit <= '9'; digit++ {
		if strings.Contains(id, strings.Repeat(string(digit), 5)) {
			return "", ErrPersonalID
		}
	}
	return id, nil
}

// PersonalRoomOf finds a host's personal meeting room, if it has been made.
func PersonalRoomOf(tx *store.Tx, host store.ID) (*Meeting, error) {
	return Meetings.Find(tx, personalRooms, host.String())
}

// PersonalTopic is what a personal room is called until its host gives it another topic.
func PersonalTopic(hostName string) fault.Text {
	return fault.NewText(hostName+"的个人会议室", hostName+"’s personal meeting room")
}

// TopicFor returns the topic to show, given the host's current name. A personal room's generated topic is computed here,
// so that it follows the host's name however that gets changed.
func (m *Meeting) TopicFor(hostName string) string {
	if m.NamedIn == "" {
		return m.Topic
	}
	return PersonalTopic(hostName).In(m.NamedIn)
}

// NewPersonalRoom returns an unsaved personal room with an unused number. It starts with a passcode, because that number
// never changes and so becomes widely known.
func NewPersonalRoom(tx *store.Tx, host store.ID, hostName string, lang fault.Language, now time.Time) *Meeting {
	made := WallTimeAt(now.UTC())
	room := &Meeting{
		HostID: host, Kind: KindMeeting, Personal: true, Topic: PersonalTopic(hostName).In(lang), NamedIn: cmp.Or(lang, fault.Chinese), Passcode: NewPasscode(), CreatedAt: now,
		Options: Options{AutoRecord: "none"}, Schedule: Schedule{Start: made, First: made, Last: made, Timezone: "UTC"},
	}
	for room.Number == "" || byNumber.Has(tx, room.Number) {
		room.Number, _ = ParsePersonalID(randomNumber(2e9, 1e10)) // A number that is easy to guess comes back empty, and is drawn again.
	}
	return room
}

// earlyStart is how long before its start a scheduled meeting takes over its host's personal room.
const earlyStart = 30 * time.Minute

// Occupies reports whether m is a meeting in the personal room that is under way or about to start.
func (m *Meeting) Occupies(now time.Time) bool {
	next, ahead := m.Next(now)
	return m.UsePMI && ahead && next.Start.Before(now.Add(earlyStart))
}

// Occupant returns the meeting that is held under a room's number now: a scheduled meeting that occupies a personal room,
// a later part of a series, or else room itself.
func Occupant(tx *store.Tx, room *Meeting, now time.Time) (*Meeting, error) {
	if !room.Personal {
		return nearestPart(tx, room, now)
	}
	meetings, err := InRange(tx, org.Member{User: room.HostID}, now, now.Add(earlyStart))
	for _, m := range meetings {
		if m.HostID == room.HostID && m.Occupies(now) {
			return m, nil
		}
	}
	return room, err
}

// NewPasscode returns six random digits.
func NewPasscode() string { return randomNumber(1e5, 1e6) }

// InPersonalRoom reads the scheduled meetings that use a host's personal meeting ID.
func InPersonalRoom(tx *store.Tx, host store.ID) ([]*Meeting, error) {
	filter := store.Filter{Tags: []string{pmiTag}}.Only(slices.Collect(byHost.IDs(tx, host.String())))
	return Meetings.GetAll(tx, slices.Collect(Meetings.Select(tx, filter)))
}
