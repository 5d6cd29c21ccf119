// Package hold owns the records of legal holds. What a hold covers is worked out in workflow/holds.
package hold

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
)

const (
	maxHolds  = 1000
	maxReason = 500 // characters
)

var (
	errNoHold  = fault.Define(fault.NotFound, "hold_not_found", "此法律保全不存在或已解除", "There is no such hold, or it has been lifted")
	errTooMany = fault.Define(fault.Invalid, "too_many_holds", "最多可同时设置 1000 项法律保全", "There can be at most 1,000 holds at a time")
)

// Hold keeps what is stored about one meeting or one person. Several can cover the same one, each for its own reason.
type Hold struct {
	ID store.ID `json:"id"`

	Number    string   `json:"number,omitempty"`
	MeetingID store.ID `json:"meetingId,omitempty"` // the meeting that had the number when the hold was placed

	UserID    store.ID `json:"userId,omitempty"`
	Addresses []string `json:"addresses,omitempty"` // the user's when the hold was placed, by which the audit log names them

	Name     string    `json:"name,omitempty"` // the meeting's topic, or the user's label
	Reason   string    `json:"reason"`
	PlacedBy string    `json:"placedBy"`
	PlacedAt time.Time `json:"placedAt"`
}

// Holds is the table of the holds that are in force. Add to it with [Place].
var Holds = store.Table[Hold]{
	Name: "holds", ID: func(h *Hold) *store.ID { return &h.ID }, ErrNotFound: errNoHold,
	Digest: func(h *Hold) store.Digest {
		return store.Digest{Names: []string{h.Name}, Text: []string{h.Number, h.Reason, h.PlacedBy}}
	},
}

// Place validates a new hold and stores it.
func Place(tx *store.Tx, h *Hold) (err error) {
	if h.Reason, err = normalize.Required(h.Reason, maxReason); err != nil {
		return fault.InField("reason", err)
	}
	switch count, err := Holds.Count(tx); {
	case err != nil:
		return err
	case count >= maxHolds:
		return errTooMany
	}
	return Holds.Put(tx, h)
}

// IDs lists the holds that are in force, newest first.
func IDs(tx *store.Tx) []store.ID { return slices.Collect(Holds.Select(tx, store.Filter{})) }

// Rename gives the holds on a meeting another name, such as when its topic must no longer be shown.
func Rename(tx *store.Tx, meeting store.ID, name string) error {
	all, err := Holds.GetAll(tx, IDs(tx))
	all = slices.DeleteFunc(all, func(h *Hold) bool { return h.MeetingID != meeting })
	for _, h := range all {
		h.Name = name
	}
	return errors.Join(err, Holds.Put(tx, all...))
}
