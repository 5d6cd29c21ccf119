package account

import (
	"encoding/json"
	"time"
)

// A Passkey is a WebAuthn credential.
type Passkey struct {
	ID         string          `json:"id"` // the credential's ID in base64url
	Name       string          `json:"name"`
	CreatedAt  time.Time       `json:"createdAt"`
	UsedAt     time.Time       `json:"usedAt,omitzero"`
	Credential json.RawMessage `json:"credential"` // as the WebAuthn library describes it
}

// PasskeyList holds a user's passkeys as JSON. It is a string so that users can be compared with ==.
type PasskeyList string

// ListOfPasskeys packs passkeys into a list, which is "" if there are none.
func ListOfPasskeys(keys []Passkey) PasskeyList {
	if len(keys) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(keys) // Each credential has come from json.Marshal, so this cannot fail.
	return PasskeyList(encoded)
}

// All unpacks the list.
func (l PasskeyList) All() (keys []Passkey) {
	_ = json.Unmarshal([]byte(l), &keys) // It fails only for the empty list.
	return keys
}
