package provision

import (
	"errors"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/webhook"
)

// Announce queues a webhook event for each of these users, who must have been stored. It is for a change that no
// [Batch] makes.
func Announce(tx *store.Tx, event webhook.Event, at time.Time, users ...*account.User) error {
	payloads := make([]webhook.User, len(users))
	for i, u := range users {
		payloads[i] = webhook.User{UserID: u.ID, DisplayName: u.DisplayName, Email: u.Email, EmployeeNumber: u.EmployeeNumber, GroupID: u.GroupID, Disabled: u.Disabled}
	}
	return webhook.EmitEach(tx, event, at, payloads)
}

// unannounced holds the users of a batch whose webhook events have yet to be queued.
type unannounced struct {
	wanted            bool // Some endpoint takes events about users. If none does, nobody is collected.
	created, disabled []*account.User
}

func (u *unannounced) note(before, after *account.User) {
	switch {
	case !u.wanted:
	case before == nil:
		u.created = append(u.created, after)
	case after.Disabled && !before.Disabled:
		u.disabled = append(u.disabled, after)
	}
}

// Announce queues the webhook events for the changes that have been noted. A caller that stores many users at once
// calls it afterwards, when the new ones have their IDs.
func (b *Batch) Announce() error {
	due := b.unannounced
	b.unannounced = unannounced{wanted: due.wanted}
	return errors.Join(Announce(b.tx, webhook.UserCreated, b.Actor.At, due.created...), Announce(b.tx, webhook.UserDisabled, b.Actor.At, due.disabled...))
}
