// Package bell is the workflow of the console's bell: it delivers the notices that package notify has queued, shows each
// person theirs, and marks them as read. What a notice may say is decided when it is read, since its reader may have lost
// an invitation or a right since it was posted.
package bell

import (
	"context"
	"slices"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/inbox"
	"meetclub/backend/model/presence"
	"meetclub/backend/workflow"
)

// step is how many boxes or notices one transaction writes, so that other writes never wait long.
const step = 100

// Service is safe for concurrent use.
type Service struct {
	DB       *store.DB
	Presence *presence.Hub
}

// Deliver is the periodic job that fills the boxes, tells their owners' tabs, and deletes the notices that have expired.
func (s *Service) Deliver(ctx context.Context, now time.Time) error {
	for ctx.Err() == nil {
		due, err := store.Read(s.DB, func(tx *store.Tx) (bool, error) { return inbox.Waiting(tx) || inbox.Expired(tx, now, 1) != nil, nil })
		if !due {
			return err
		}
		told, err := store.Write(s.DB, func(tx *store.Tx) ([]store.ID, error) {
			if err := inbox.Delete(tx, inbox.Expired(tx, now, step)...); err != nil {
				return nil, err
			}
			return inbox.Deliver(tx, now, step, func(id store.ID) bool {
				user, err := account.Users.Get(tx, id)
				return err == nil && !user.Disabled
			})
		})
		if err != nil {
			return err
		}
		s.Presence.TellOfNotices(told...)
	}
	return nil
}

// List returns the caller's notices; see [Of].
func (s *Service) List(by workflow.Caller) ([]inbox.Item, error) {
	return store.Read(s.DB, func(tx *store.Tx) ([]inbox.Item, error) { return Of(tx, by.User, by.Now) })
}

// MarkRead marks those of the caller's notices as read. It ignores any that they do not have.
func (s *Service) MarkRead(by workflow.Caller, ids []store.ID) error {
	err := s.DB.Update(func(tx *store.Tx) error {
		return inbox.MarkRead(tx, by.User.ID, func(id store.ID) bool { return slices.Contains(ids, id) })
	})
	if err == nil {
		s.Presence.TellOfNotices(by.User.ID)
	}
	return err
}
