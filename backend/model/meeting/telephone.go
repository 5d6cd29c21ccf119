package meeting

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
)

// TelephonePasscode returns the passcode that a caller keys in. For a passcode that is not all digits, it is eight
// digits that change with it.
func (m *Meeting) TelephonePasscode() string {
	if strings.Trim(m.Passcode, "0123456789") == "" {
		return m.Passcode
	}
	mac := hmac.New(sha256.New, []byte(m.LinkSecret))
	mac.Write([]byte("telephone " + m.Passcode))
	return fmt.Sprintf("%08d", binary.BigEndian.Uint64(mac.Sum(nil))%1e8)
}

// AdmitsCallers reports whether someone on the telephone, who cannot prove who they are, may be in the meeting.
func (o *Options) AdmitsCallers() bool { return !o.Restricted() && !o.AuthenticatedOnly }
