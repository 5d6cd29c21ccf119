// Package place owns the physical meeting rooms that can be booked. A booking is a field of its meeting.
package place

import (
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
)

const maxPlaces = 2000

// Errors about a place.
var (
	ErrNoPlace   = fault.Define(fault.NotFound, "place_not_found", "会议室不存在", "There is no such place")
	ErrNameTaken = fault.Define(fault.Invalid, "place_taken", "已有同名会议室", "Another place has this name")
	ErrTooMany   = fault.Define(fault.Invalid, "too_many_places", "最多 {max} 间会议室", "There can be at most {max} places").With("max", maxPlaces)
)

// Place is a physical meeting room.
type Place struct {
	ID       store.ID `json:"id"`
	Name     string   `json:"name"`
	Capacity int      `json:"capacity" doc:"How many it seats. 0 is not known."`
}

// Places is the table of places. Write through [Save].
var Places = store.Table[Place]{
	Name: "places", ID: func(p *Place) *store.ID { return &p.ID }, ErrNotFound: ErrNoPlace, Ranked: true,
	Digest: func(p *Place) store.Digest { return store.Digest{Names: []string{p.Name}} },
	Indexes: []store.Index[Place]{{
		Name: "places.name", Key: func(p *Place) string { return strings.ToLower(normalize.Code(p.Name)) }, ErrDuplicate: fault.InField("name", ErrNameTaken),
	}},
}

// Save checks a place and stores it.
func Save(tx *store.Tx, p *Place) (err error) {
	if p.Name, err = normalize.Required(p.Name, normalize.MaxName); err != nil {
		return fault.InField("name", err)
	}
	count, err := Places.Count(tx)
	if err != nil {
		return err
	} else if p.ID == 0 && count >= maxPlaces {
		return ErrTooMany
	}
	return Places.Put(tx, p)
}

// NameOf returns a place's name, or "" if id is 0 or the place has been deleted.
func NameOf(tx *store.Tx, id store.ID) string {
	if p, err := Places.Get(tx, id); err == nil {
		return p.Name
	}
	return ""
}
