// Package webhook notifies a company's own systems of events, following the Standard Webhooks specification. It owns the
// endpoints, their queue and their deliveries, and sends HTTP requests only to those endpoints. An event is queued in the same transaction
// as the change that it reports.
package webhook

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
)

const (
	// MaxWaiting bounds an endpoint's queue, which an import or a receiver that is down would otherwise fill.
	MaxWaiting = 20_000

	maxEndpoints = 10
	secretPrefix = "whsec_"
)

// Errors about an endpoint.
var (
	ErrNoEndpoint = fault.Define(fault.NotFound, "webhook_not_found", "Webhook 不存在", "There is no such webhook")
	ErrPingFailed = fault.Define(fault.Upstream, "webhook_failed", "对方未接收测试事件：{error}", "The receiver did not take the test event: {error}")
	ErrTooMany    = fault.Define(fault.Invalid, "too_many_webhooks", "最多 {max} 个 Webhook", "There can be at most {max} webhooks").With("max", maxEndpoints)
)

// Endpoint is a URL that receives some kinds of event.
type Endpoint struct {
	ID     store.ID `json:"id"`
	URL    string   `json:"url"`
	Events []Event  `json:"events"`
	Key    []byte   `json:"key"`

	TriedAt  time.Time `json:"triedAt,omitzero"`
	Problem  string    `json:"problem,omitempty"`  // why that attempt failed, or ""
	Failures int       `json:"failures,omitempty"` // consecutive failed attempts

	Waiting   int       `json:"waiting,omitempty"` // the queue's length, without the messages that an earlier release queued
	Dropped   int       `json:"dropped,omitempty"` // events that were given up without one attempt
	DroppedAt time.Time `json:"droppedAt,omitzero"`
}

// Secret returns the signing key in the form that Standard Webhooks libraries take.
func (e *Endpoint) Secret() string { return secretPrefix + base64.StdEncoding.EncodeToString(e.Key) }

// A message is one event that is queued for one endpoint.
type message struct {
	ID       store.ID        `json:"id"`
	Endpoint store.ID        `json:"endpoint"`
	Name     string          `json:"name"` // the Webhook-Id header, by which a receiver detects a duplicate
	At       time.Time       `json:"at"`
	Body     json.RawMessage `json:"body"`
	Delivery store.ID        `json:"delivery,omitempty"` // set once it has been tried
}

// Endpoints is the table of endpoints. Write through [Save].
var Endpoints = store.Table[Endpoint]{Name: "webhooks", ID: func(e *Endpoint) *store.ID { return &e.ID }, ErrNotFound: ErrNoEndpoint}

var (
	errNoMessage = errors.New("no such webhook message")
	byEndpoint   = store.Index[message]{Name: "webhooks.queue.endpoint", Key: func(m *message) string { return m.Endpoint.String() }}
	queue        = store.Table[message]{
		Name: "webhooks.queue", ID: func(m *message) *store.ID { return &m.ID }, ErrNotFound: errNoMessage, Indexes: []store.Index[message]{byEndpoint},
	}
)

// All lists the endpoints, oldest first.
func All(tx *store.Tx) ([]*Endpoint, error) {
	return Endpoints.GetAll(tx, slices.Sorted(Endpoints.Select(tx, store.Filter{})))
}

// Save validates and stores an endpoint, and gives a new one its signing key. It resets the backoff, so queued messages
// are retried at once.
func Save(tx *store.Tx, e *Endpoint) error {
	address, err := normalize.URL(e.URL, "https", "http")
	if err != nil {
		return fault.InField("url", err)
	}
	if len(e.Events) == 0 {
		return fault.InField("events", fault.ErrRequired)
	}
	e.URL, e.Events, e.Failures = address.String(), slices.Compact(slices.Sorted(slices.Values(e.Events))), 0
	if e.ID == 0 {
		count, err := Endpoints.Count(tx)
		if err == nil && count >= maxEndpoints {
			err = ErrTooMany
		}
		if err != nil {
			return err
		}
		e.Key = make([]byte, 32)
		rand.Read(e.Key)
	}
	return Endpoints.Put(tx, e)
}

// Delete removes an endpoint with its queued messages and its deliveries.
func Delete(tx *store.Tx, id store.ID) error {
	return errors.Join(
		Endpoints.Delete(tx, id), queue.Delete(tx, slices.Collect(byEndpoint.IDs(tx, id.String()))...),
		deliveries.Delete(tx, deliveryIDs(tx, id)...),
	)
}

// QueueLength counts the messages that have yet to be delivered.
func QueueLength(tx *store.Tx) (int, error) { return queue.Count(tx) }

// Wanted reports whether any endpoint takes one of the events.
func Wanted(tx *store.Tx, events ...Event) (bool, error) {
	endpoints, err := All(tx)
	return slices.ContainsFunc(endpoints, func(e *Endpoint) bool {
		return slices.ContainsFunc(events, func(event Event) bool { return slices.Contains(e.Events, event) })
	}), err
}

// Emit queues an event for the endpoints that want it.
func Emit(tx *store.Tx, event Event, at time.Time, data any) error {
	return EmitEach(tx, event, at, []any{data})
}

// EmitEach is [Emit] for many events of one kind. Those that do not fit into an endpoint's queue are counted and dropped.
func EmitEach[Payload any](tx *store.Tx, event Event, at time.Time, payloads []Payload) error {
	if len(payloads) == 0 {
		return nil
	}
	endpoints, err := All(tx)
	for _, e := range endpoints {
		if !slices.Contains(e.Events, event) {
			continue
		}
		taken := len(payloads)
		if !event.neverDropped() {
			taken = min(taken, max(0, MaxWaiting-e.Waiting))
		}
		messages := make([]*message, taken)
		for i := range messages {
			messages[i] = newMessage(event, at, payloads[i])
			messages[i].Endpoint = e.ID
		}
		e.Waiting += taken
		e.noteDropped(len(payloads)-taken, at)
		err = errors.Join(err, queue.Put(tx, messages...), Endpoints.Put(tx, e))
	}
	return err
}

func (e *Endpoint) noteDropped(count int, at time.Time) {
	if count > 0 {
		e.Dropped, e.DroppedAt = e.Dropped+count, at
	}
}

func newMessage(event Event, at time.Time, data any) *message {
	body, _ := json.Marshal(map[string]any{"type": event, "timestamp": at.UTC(), "data": data}) // The payloads are plain structs, so this cannot fail.
	return &message{Name: "msg_" + rand.Text(), At: at, Body: body}
}
