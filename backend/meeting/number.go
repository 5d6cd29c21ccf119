package meeting

import (
	"crypto/rand"
	"math/big"
	"net/url"
	"regexp"

	"meetclub/backend/fault"
	"meetclub/backend/store"
	"meetclub/backend/typed"
)

// What a number can be refused with.
var (
	ErrNumber      = fault.Define(fault.Invalid, "bad_number", "会议号参数错误", "The meeting number parameter is wrong")
	ErrNumberTaken = fault.Define(fault.Invalid, "number_taken", "该会议号已被占用", "This meeting number is taken")
)

// numberShape is 11 digits, or the 10 of a personal meeting ID, alone or in a join link.
var numberShape = regexp.MustCompile(`^(?:.*/[js]/)?(\d{10,11})/?(?:[?#].*)?$`)

// ParseNumber reads a meeting number with any grouping, or a join link.
func ParseNumber(text string) (string, error) {
	if match := numberShape.FindStringSubmatch(typed.Digits(text)); match != nil {
		return match[1], nil
	}
	return "", ErrNumber
}

// randomNumber is unpredictable, because a number may be all it takes to enter.
func randomNumber(from, below int64) string {
	n, _ := rand.Int(rand.Reader, big.NewInt(below-from)) // the system's source does not fail
	return n.Add(n, big.NewInt(from)).String()
}

func freeNumber(tx *store.Tx) string {
	for {
		if number := randomNumber(1e10, 1e11); !byNumber.Has(tx, number) {
			return number
		}
	}
}

// JoinURL is the meeting's link on the server at origin. It carries the passcode.
func (m *Meeting) JoinURL(origin string) string {
	link := origin + "/j/" + m.Number
	if m.Passcode != "" {
		link += "?pwd=" + url.QueryEscape(m.Passcode)
	}
	return link
}
