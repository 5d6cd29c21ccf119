package notify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wneessen/go-mail"

	"meetclub/backend/store"
)

// keepTrying is how long mail waits for a server that will not take it.
const keepTrying = 3 * 24 * time.Hour

type queued struct {
	ID store.ID `json:"id"`
	Mail
	At time.Time `json:"at"`
}

var outbox = store.Table[queued]{Name: "outbox", ID: func(q *queued) *store.ID { return &q.ID }, Missing: errors.New("no such mail")}

// Enqueue stores mail for [MailServer.Drain]. It goes out only if tx commits, and survives a restart.
func Enqueue(tx *store.Tx, now time.Time, mails ...Mail) error {
	records := make([]*queued, len(mails))
	for i, m := range mails {
		records[i] = &queued{Mail: m, At: now}
	}
	return outbox.Put(tx, records...)
}

// Drain sends what is queued, oldest first. Mail that a recipient's server puts
// off stays for the next call; if our own server fails, so does all the rest.
// A crash between sending and deleting sends that one mail again.
func (s *MailServer) Drain(ctx context.Context, db *store.DB, now time.Time) (problems error) {
	ids, err := store.Read(db, func(tx *store.Tx) ([]store.ID, error) { return slices.Sorted(outbox.Select(tx, store.Filter{})), nil })
	if err != nil {
		return err
	}
	dropped := 0
	defer func() {
		if dropped > 0 {
			problems = errors.Join(problems, fmt.Errorf("%d mails were dropped: they had waited three days, or mail is off", dropped))
		}
	}()
	for _, id := range ids {
		q, err := store.Read(db, func(tx *store.Tx) (*queued, error) { return outbox.Get(tx, id) })
		if err != nil {
			return err
		}
		if !s.On() || now.Sub(q.At) >= keepTrying {
			dropped++
		} else {
			err := s.Send(ctx, q.Mail)
			problems = errors.Join(problems, err)
			refusal, answered := errors.AsType[*mail.SendError](err)
			switch {
			case err == nil:
			case !answered || refusal.Reason == mail.ErrSMTPMailFrom || refusal.ErrorCode() == 0:
				return problems
			case refusal.IsTemp():
				continue
			}
		}
		if err := db.Update(func(tx *store.Tx) error { return outbox.Delete(tx, id) }); err != nil {
			return err
		}
	}
	return problems
}
