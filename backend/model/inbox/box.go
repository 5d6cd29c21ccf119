package inbox

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/store"
)

// MaxNotices is how many notices a person keeps. The oldest makes room for a new one.
const MaxNotices = 100

// An entry is one notice in one box. Its names are short, because a full box is written again with each new notice.
type entry struct {
	Notice    store.ID `json:"n"`
	Until     int64    `json:"u"` // in Unix seconds
	Recording store.ID `json:"c,omitempty"`
	Read      bool     `json:"r,omitempty"`
}

type box struct {
	ID      store.ID `json:"id"`
	UserID  store.ID `json:"userId"`
	Entries []entry  `json:"entries"` // oldest first
}

var (
	errNoBox = errors.New("no such box")
	byUser   = store.Index[box]{Name: "inbox.boxes.user", Key: func(b *box) string { return b.UserID.String() }}
	boxes    = store.Table[box]{Name: "inbox.boxes", ID: func(b *box) *store.ID { return &b.ID }, ErrNotFound: errNoBox, Indexes: []store.Index[box]{byUser}}
)

func boxOf(tx *store.Tx, user store.ID) (*box, error) {
	b, err := boxes.Find(tx, byUser, user.String())
	if errors.Is(err, errNoBox) {
		return &box{UserID: user}, nil
	}
	return b, err
}

// add puts a notice in the box, and counts in released those that leave it: the expired, an earlier one about the same
// recording, and the oldest of a full box.
func (b *box) add(n *Notice, now time.Time, released map[store.ID]int) {
	b.Entries = slices.DeleteFunc(b.Entries, func(e entry) bool {
		stale := e.Until <= now.Unix() || e.Recording != 0 && e.Recording == n.RecordingID
		if stale {
			released[e.Notice]++
		}
		return stale
	})
	if len(b.Entries) >= MaxNotices {
		released[b.Entries[0].Notice]++
		b.Entries = b.Entries[1:]
	}
	b.Entries = append(b.Entries, entry{Notice: n.ID, Until: n.Until.Unix(), Recording: n.RecordingID})
}

// release takes holders away from notices, and deletes those that are left with none.
func release(tx *store.Tx, released map[store.ID]int) error {
	var kept []*Notice
	var gone []store.ID
	for id, count := range released {
		switch n, err := find(tx, id); {
		case err != nil:
			return err
		case n == nil:
		case n.Holders <= count:
			gone = append(gone, id)
		default:
			n.Holders -= count
			kept = append(kept, n)
		}
	}
	return errors.Join(notices.Amend(tx, kept...), notices.Delete(tx, gone...))
}

// Item is a notice as one person has it.
type Item struct {
	*Notice
	Read bool
}

// Of lists a user's notices, newest first.
func Of(tx *store.Tx, user store.ID, now time.Time) (items []Item, err error) {
	b, err := boxOf(tx, user)
	if err != nil {
		return nil, err
	}
	for _, e := range slices.Backward(b.Entries) {
		n, err := find(tx, e.Notice)
		if err != nil {
			return nil, err
		}
		if n != nil && now.Before(n.Until) {
			items = append(items, Item{n, e.Read})
		}
	}
	return items, nil
}

// MarkRead marks those of a user's notices as read for which pick is true.
func MarkRead(tx *store.Tx, user store.ID, pick func(notice store.ID) bool) error {
	b, err := boxOf(tx, user)
	if err != nil || b.ID == 0 {
		return err
	}
	for i, e := range b.Entries {
		b.Entries[i].Read = e.Read || pick(e.Notice)
	}
	return boxes.Amend(tx, b)
}

// DeleteUser deletes a user's box, and the notices that nobody else has.
func DeleteUser(tx *store.Tx, user store.ID) error {
	b, err := boxOf(tx, user)
	if err != nil || b.ID == 0 {
		return err
	}
	released := map[store.ID]int{}
	for _, e := range b.Entries {
		released[e.Notice]++
	}
	return errors.Join(release(tx, released), boxes.Delete(tx, b.ID))
}
