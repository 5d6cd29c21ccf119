package webhook

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

const (
	maxDeliveries = 100 // for each endpoint
	// maxDeliveryAge is short because a body can name a person.
	maxDeliveryAge = 7 * 24 * time.Hour
)

// ErrNoDelivery is returned for a delivery that is no longer kept.
var ErrNoDelivery = fault.Define(fault.NotFound, "delivery_not_found", "推送记录不存在或已过期", "That delivery is no longer kept")

// Status says how far a delivery has got.
type Status string

// The statuses.
const (
	Delivered Status = "delivered"
	Waiting   Status = "waiting" // It is in the queue, to be tried again.
	Failed    Status = "failed"  // It has been given up.
)

// Delivery is what became of one message that has been tried.
type Delivery struct {
	ID       store.ID        `json:"id"`
	Endpoint store.ID        `json:"endpoint"`
	Name     string          `json:"name"` // the Webhook-Id header
	Body     json.RawMessage `json:"body"`
	Status   Status          `json:"status"`
	Attempts int             `json:"attempts"`
	TriedAt  time.Time       `json:"triedAt"`
	Problem  string          `json:"problem,omitempty"` // why the last attempt failed, or ""
}

// Event returns the kind of event that was sent.
func (d *Delivery) Event() Event {
	var body struct{ Type Event }
	_ = json.Unmarshal(d.Body, &body) // This package wrote the body.
	return body.Type
}

var (
	deliveriesByEndpoint = store.Index[Delivery]{Name: "webhooks.deliveries.endpoint", Key: func(d *Delivery) string { return d.Endpoint.String() }}
	deliveriesByTime     = store.Index[Delivery]{Name: "webhooks.deliveries.tried", Key: func(d *Delivery) string { return timeKey(d.TriedAt) }}
	deliveries           = store.Table[Delivery]{
		Name: "webhooks.deliveries", ID: func(d *Delivery) *store.ID { return &d.ID }, ErrNotFound: ErrNoDelivery,
		Indexes: []store.Index[Delivery]{deliveriesByEndpoint, deliveriesByTime},
	}
)

func timeKey(t time.Time) string { return t.UTC().Format("20060102T150405") }

func deliveryIDs(tx *store.Tx, endpoint store.ID) []store.ID {
	return slices.Collect(deliveriesByEndpoint.IDs(tx, endpoint.String()))
}

// Deliveries lists an endpoint's recent deliveries, the newest first.
func Deliveries(tx *store.Tx, endpoint store.ID) ([]*Delivery, error) {
	if _, err := Endpoints.Get(tx, endpoint); err != nil {
		return nil, err
	}
	ids := deliveryIDs(tx, endpoint)
	slices.Reverse(ids)
	return deliveries.GetAll(tx, ids)
}

// noteAttempt adds an attempt to a message's delivery, which it creates the first time.
func noteAttempt(tx *store.Tx, m *message, status Status, failure error, now time.Time) error {
	d, err := deliveries.Get(tx, m.Delivery)
	if errors.Is(err, ErrNoDelivery) {
		d = &Delivery{Endpoint: m.Endpoint, Name: m.Name, Body: m.Body}
	} else if err != nil {
		return err
	}
	d.Status, d.Attempts, d.TriedAt, d.Problem = status, d.Attempts+1, now, ""
	if failure != nil {
		d.Problem = failure.Error()
	}
	if err := deliveries.Put(tx, d); err != nil {
		return err
	}
	m.Delivery = d.ID
	ids := deliveryIDs(tx, m.Endpoint)
	return deliveries.Delete(tx, ids[:max(0, len(ids)-maxDeliveries)]...)
}

// giveUp notes that a message has been dropped from the queue for its age.
func (e *Endpoint) giveUp(tx *store.Tx, m *message, now time.Time) error {
	d, err := deliveries.Get(tx, m.Delivery)
	if errors.Is(err, ErrNoDelivery) {
		e.noteDropped(1, now)
		return nil
	} else if err != nil {
		return err
	}
	d.Status = Failed
	return deliveries.Put(tx, d)
}

// Resend queues a delivery again, with the same body and Webhook-Id, unless it is in the queue already. It resets the
// backoff, so the endpoint is tried at once.
func (e *Endpoint) Resend(tx *store.Tx, id store.ID, now time.Time) (*Delivery, error) {
	d, err := deliveries.Get(tx, id)
	if err != nil {
		return nil, err
	}
	if d.Endpoint != e.ID {
		return nil, ErrNoDelivery
	}
	if e.Failures = 0; d.Status != Waiting {
		d.Status, e.Waiting = Waiting, e.Waiting+1
		err = errors.Join(deliveries.Put(tx, d), queue.Put(tx, &message{Endpoint: e.ID, Name: d.Name, At: now, Body: d.Body, Delivery: d.ID}))
	}
	return d, errors.Join(err, Endpoints.Put(tx, e))
}

// pruneDeliveries deletes the deliveries that are too old. It writes only if there are any.
func pruneDeliveries(db *store.DB, now time.Time) error {
	old := func(tx *store.Tx) []store.ID {
		return slices.Collect(deliveriesByTime.Between(tx, "", timeKey(now.Add(-maxDeliveryAge))))
	}
	due, err := store.Read(db, func(tx *store.Tx) (bool, error) { return len(old(tx)) > 0, nil })
	if !due {
		return err
	}
	return db.Update(func(tx *store.Tx) error { return deliveries.Delete(tx, old(tx)...) })
}
