package webhook

import (
	"bytes"
	"encoding/json"
	"errors"

	"meetclub/backend/base/store"
)

// editStep is how many bodies [Anonymize] holds in memory at once.
const editStep = 1000

// A Person is somebody who is to be taken out of the events that are still stored.
type Person struct {
	UserID  store.ID
	Seats   map[string]bool          // These find them where they came as a guest.
	Name    string                   // This takes the place of their name.
	Retitle func(topic *string) bool // It replaces a topic that was made from their name, and reports whether it did.
}

// Anonymize takes a person out of the queued events and the kept deliveries, so that neither a retry nor a resend names them.
func Anonymize(tx *store.Tx, p Person) error {
	return errors.Join(
		editBodies(tx, &queue, func(m *message) bool { return p.leave(&m.Body) }),
		editBodies(tx, &deliveries, func(d *Delivery) bool { return p.leave(&d.Body) }),
	)
}

// editBodies stores the records of a table for which edit reports a change.
func editBodies[T any](tx *store.Tx, table *store.Table[T], edit func(*T) bool) error {
	for ids := table.After(tx, 0, editStep); len(ids) > 0; ids = table.After(tx, ids[len(ids)-1], editStep) {
		records, err := table.GetAll(tx, ids)
		for _, record := range records {
			if edit(record) {
				err = errors.Join(err, table.Put(tx, record))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// leave takes the person out of one body, and reports whether they were in it.
func (p Person) leave(body *json.RawMessage) bool {
	var event map[string]any
	decoder := json.NewDecoder(bytes.NewReader(*body))
	decoder.UseNumber()
	_ = decoder.Decode(&event) // This package wrote the body.
	data, _ := event["data"].(map[string]any)
	seat, _ := data["participantId"].(string)
	topic, _ := data["topic"].(string)

	theirs, retitled := data["userId"] == json.Number(p.UserID.String()) || p.Seats[seat], p.Retitle(&topic)
	switch {
	case theirs && seat != "":
		data["name"] = p.Name
	case theirs:
		data["displayName"] = p.Name
		delete(data, "email")
		delete(data, "employeeNumber")
	case !retitled:
		return false
	}
	if retitled {
		data["topic"] = topic
	}
	*body, _ = json.Marshal(event) // What was decoded can be encoded.
	return true
}
