package quality

import (
	"context"
	"errors"
	"time"

	"meetclub/backend/base/store"
)

// pruneBatch keeps each transaction short, so that other writes never wait long.
const pruneBatch = 2000

// Pruner deletes what is older than [KeptDays], and the oldest rows of a table that is over its bound.
type Pruner struct{ DB *store.DB }

// Prune is the periodic job.
func (p Pruner) Prune(ctx context.Context, now time.Time) error { return p.prune(ctx, now, maxRows) }

func (p Pruner) prune(ctx context.Context, now time.Time, bound int) error {
	before := timeKey(now.AddDate(0, 0, -KeptDays))
	return errors.Join(
		trim(ctx, p.DB, &chunks, chunksByTime, before, bound), trim(ctx, p.DB, &stays, staysByTime, before, bound),
		trim(ctx, p.DB, &Calls, callsByTime, before, bound), trim(ctx, p.DB, &networks, networksByTime, before, bound),
	)
}

func trim[T any](ctx context.Context, db *store.DB, table *store.Table[T], byTime store.Index[T], before string, bound int) error {
	for ctx.Err() == nil {
		due, err := store.Read(db, func(tx *store.Tx) (ids []store.ID, err error) {
			count, err := table.Count(tx)
			until, limit := before, pruneBatch
			if count > bound {
				until, limit = "\xff", min(limit, count-bound)
			}
			for id := range byTime.Between(tx, "", until) {
				if ids = append(ids, id); len(ids) == limit {
					break
				}
			}
			return ids, err
		})
		if err != nil || len(due) == 0 {
			return err
		}
		if err := db.Update(func(tx *store.Tx) error { return table.Delete(tx, due...) }); err != nil {
			return err
		}
	}
	return nil
}
