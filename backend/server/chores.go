package server

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"meetclub/backend/audit"
	"meetclub/backend/settings"
	"meetclub/backend/store"
)

// choreInterval is the finest that anything periodic is scheduled to.
const choreInterval = time.Minute

// A chore does whatever of its work is due.
type chore func(ctx context.Context, now time.Time) error

// startChores runs each at once and then periodically, apart from the others, until stopped.
func startChores(log *slog.Logger, chores map[string]chore) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for name, do := range chores {
		running.Go(func() {
			for ctx.Err() == nil {
				if err := do(ctx, time.Now()); err != nil && ctx.Err() == nil {
					log.Warn("a periodic job failed", "job", name, "error", err)
				}
				select {
				case <-ctx.Done():
				case <-time.After(choreInterval):
				}
			}
		})
	}
	return func() error {
		cancel()
		running.Wait()
		return nil
	}
}

func pruneAudit(db *store.DB) chore {
	return func(_ context.Context, now time.Time) error {
		return db.Update(func(tx *store.Tx) error {
			system, err := settings.Stored.Get(tx)
			if err != nil {
				return err
			}
			return audit.Prune(tx, now.AddDate(0, 0, -system.General.AuditDays))
		})
	}
}
