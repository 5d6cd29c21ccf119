package meeting

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"meetclub/backend/fault"
	"meetclub/backend/store"
	"meetclub/backend/typed"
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

var personalShape = regexp.MustCompile(`^[2-9]\d{9}$`)

// ParsePersonalID reads a personal meeting ID with any grouping.
func ParsePersonalID(text string) (string, error) {
	id := typed.Digits(text)
	if !personalShape.MatchString(id) || strings.Contains("01234567890123456789 98765432109876543210", id) {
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

// EnsurePersonalRoom makes the room on first need. Its number never changes by
// itself and so gets around, which is why it starts with a passcode.
func EnsurePersonalRoom(tx *store.Tx, host store.ID, topic string, now time.Time) (*Meeting, error) {
	room, err := PersonalRoomOf(tx, host)
	if !errors.Is(err, ErrNoMeeting) {
		return room, err
	}
	room = &Meeting{
		HostID: host, Kind: KindMeeting, Personal: true, Topic: topic, Passcode: NewPasscode(), CreatedAt: now,
		Options: Options{AutoRecord: "none"}, Schedule: Schedule{Start: WallAt(now.UTC()), Timezone: "UTC"},
	}
	for room.Number == "" || byNumber.Has(tx, room.Number) {
		room.Number, _ = ParsePersonalID(randomNumber(2e9, 1e10)) // a weak one is drawn again
	}
	return room, Save(tx, room)
}

// NewPasscode draws six digits.
func NewPasscode() string { return randomNumber(1e5, 1e6) }
