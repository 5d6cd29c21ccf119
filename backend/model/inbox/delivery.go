package inbox

import (
	"errors"
	"maps"
	"slices"
	"time"

	"meetclub/backend/base/store"
)

// A delivery lists the people who are still to get a notice.
type delivery struct {
	ID     store.ID   `json:"id"`
	Notice store.ID   `json:"notice"`
	To     []store.ID `json:"to"`
}

var deliveries = store.Table[delivery]{Name: "inbox.deliveries", ID: func(d *delivery) *store.ID { return &d.ID }, ErrNotFound: errors.New("no such delivery")}

// Post queues a notice for [Deliver]. It writes two records, whatever the number of users.
func Post(tx *store.Tx, n Notice, users ...store.ID) error {
	to := slices.Compact(slices.Sorted(slices.Values(users)))
	if len(to) == 0 {
		return nil
	}
	if latest := n.At.Add(MaxAge); n.Until.IsZero() || n.Until.After(latest) {
		n.Until = latest
	}
	n.Holders = len(to)
	if err := notices.Put(tx, &n); err != nil {
		return err
	}
	return deliveries.Put(tx, &delivery{Notice: n.ID, To: to})
}

// Waiting reports whether [Deliver] has anything to do.
func Waiting(tx *store.Tx) bool { return len(deliveries.After(tx, 0, 1)) > 0 }

// Deliver puts queued notices into boxes, in the order of posting and for at most limit recipients. It skips those who are
// not active, and returns the users whose boxes it has changed.
func Deliver(tx *store.Tx, now time.Time, limit int, active func(user store.ID) bool) ([]store.ID, error) {
	changed, released := map[store.ID]*box{}, map[store.ID]int{}
	for _, id := range deliveries.After(tx, 0, limit) {
		d, err := deliveries.Get(tx, id)
		if err != nil {
			return nil, err
		}
		n, err := find(tx, d.Notice)
		if err != nil {
			return nil, err
		}
		for ; len(d.To) > 0 && limit > 0; d.To, limit = d.To[1:], limit-1 {
			user := d.To[0]
			if n == nil || !active(user) {
				released[d.Notice]++
				continue
			}
			if changed[user] == nil {
				if changed[user], err = boxOf(tx, user); err != nil {
					return nil, err
				}
			}
			changed[user].add(n, now, released)
		}
		if len(d.To) > 0 {
			err = deliveries.Amend(tx, d)
		} else {
			err = deliveries.Delete(tx, id)
		}
		if err != nil {
			return nil, err
		}
		if limit == 0 {
			break
		}
	}
	return slices.Collect(maps.Keys(changed)), errors.Join(boxes.Put(tx, slices.Collect(maps.Values(changed))...), release(tx, released))
}
