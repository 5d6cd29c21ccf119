package presence

import (
	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
)

// NoticesFeature is known to the clients that have a bell.
const NoticesFeature socket.Feature = "notices"

// NoticesChanged says that the user's notices should be read again.
type NoticesChanged struct{}

func (NoticesChanged) Feature() socket.Feature { return NoticesFeature }
func (NoticesChanged) Type() string            { return "noticesChanged" }

// TellOfNotices tells every tab of these users that their notices have changed.
func (h *Hub) TellOfNotices(users ...store.ID) {
	for _, user := range users {
		h.lockAndSend(user, NoticesChanged{})
	}
}
