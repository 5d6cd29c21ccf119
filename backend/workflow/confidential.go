package workflow

import (
	"errors"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/settings"
)

// IsConfidential reports whether a stored meeting is confidential now: by its own option, its personal room's, or a locked
// policy. With an error, it reports true.
func IsConfidential(tx *store.Tx, m *meeting.Meeting) (bool, error) {
	host, hostErr := account.Users.Get(tx, m.HostID)
	room, roomErr := m.Room(tx)
	if err := errors.Join(hostErr, roomErr); err != nil {
		return true, err
	}
	options := m.Options
	if m.UsePMI {
		options = room.Options
	}
	policy, err := settings.ChainOf(host.GroupID, host.ID).Resolve(tx)
	policy.ApplyLocks(options.Switches())
	return options.Confidential || err != nil, err
}

// PublicTopic returns a stored meeting's topic for those who need not be invited, such as administrators.
func PublicTopic(tx *store.Tx, m *meeting.Meeting) (string, error) {
	confidential, err := IsConfidential(tx, m)
	return meeting.PublicTopic(m.Topic, confidential), err
}
