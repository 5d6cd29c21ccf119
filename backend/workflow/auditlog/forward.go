// Package auditlog sends the audit log to a syslog receiver, and says how far that has got. The log itself is the
// queue: the package stores only a cursor into it.
package auditlog

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/syslog"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
)

const (
	// batchSize is how many entries go over one connection.
	batchSize = 2000
	// retryAfter is how long a receiver is left alone after a failure, unless its settings change.
	retryAfter = 10 * time.Second
)

// A cursor says how much of the log one receiver has.
type cursor struct {
	Address string   `json:"address"`
	Sent    store.ID `json:"sent"` // The receiver has read every entry up to this one.
	// Settled is Sent as it was one batch earlier. After a failure we go back to it, because a receiver that has died
	// may have had the last batch only in its memory.
	Settled store.ID `json:"settled"`
	Problem string   `json:"problem,omitempty"` // why the last try failed
}

var storedCursor = store.Value[cursor]{Name: "audit.syslog"}

// cursorFor returns the cursor of a receiver. A new receiver starts at the beginning of the log.
func cursorFor(tx *store.Tx, to syslog.LogReceiver) (cursor, error) {
	c, err := storedCursor.Get(tx)
	if c.Address != to.Address() {
		c = cursor{Address: to.Address()}
	}
	return c, err
}

// Forwarder sends each entry at least once, in order. Only one goroutine may use it.
type Forwarder struct {
	DB *store.DB

	to      syslog.LogReceiver // the settings at the last call
	retryAt time.Time
}

// Forward sends the entries that the receiver lacks.
func (f *Forwarder) Forward(ctx context.Context, now time.Time) error {
	system, err := store.Read(f.DB, settings.Stored.Get)
	if err != nil {
		return err
	}
	if to := system.Syslog; to != f.to {
		if f.to.On() && to.Address() != f.to.Address() && f.retryAt.IsZero() {
			// The old receiver gets one more try, so that it learns who turned it off.
			_, err = f.sendBatch(ctx)
		}
		f.to, f.retryAt = to, time.Time{}
	}
	if !f.to.On() || now.Before(f.retryAt) {
		return err
	}
	f.retryAt = time.Time{}
	for more := true; more; {
		if more, err = f.sendBatch(ctx); err != nil {
			f.retryAt = now.Add(retryAfter)
		}
	}
	return err
}

// sendBatch sends the next entries, and reports whether it succeeded and there may be more.
func (f *Forwarder) sendBatch(ctx context.Context) (more bool, err error) {
	var was cursor
	var entries []*audit.Entry
	if err := f.DB.View(func(tx *store.Tx) (err error) {
		if was, err = cursorFor(tx, f.to); err == nil {
			entries, err = audit.Entries.GetAll(tx, audit.Entries.After(tx, was.Sent, batchSize))
		}
		return err
	}); err != nil || len(entries) == 0 {
		return false, err
	}
	messages := make([]syslog.Message, len(entries))
	for i, e := range entries {
		messages[i] = messageOf(e)
	}
	next := cursor{Address: was.Address, Sent: entries[len(entries)-1].ID, Settled: was.Sent}
	if err = f.to.Send(ctx, messages); err != nil {
		next.Sent, next.Settled, next.Problem = was.Settled, was.Settled, normalize.Truncate(err.Error(), 300)
		if ctx.Err() != nil || next == was {
			return false, err
		}
	}
	err = errors.Join(err, f.DB.Update(func(tx *store.Tx) error { return storedCursor.Put(tx, next) }))
	return err == nil && len(entries) == batchSize, err
}

// A line is the text of an entry's message. It has every field that the hash covers.
type line struct {
	ID        store.ID     `json:"id"`
	Hash      string       `json:"hash"`
	At        time.Time    `json:"at"`
	Actor     string       `json:"actor"`
	Address   string       `json:"address"`
	Action    audit.Action `json:"action"`
	Target    string       `json:"target"`
	Chinese   string       `json:"detailZh"`
	English   string       `json:"detailEn"`
	Truncated bool         `json:"truncated,omitempty"`
}

// messageOf shortens an entry that is too long for a receiver, which would otherwise cut its JSON or drop it.
func messageOf(e *audit.Entry) syslog.Message {
	l := line{e.ID, e.Hash, e.At.UTC(), e.Name, e.Address, e.Action, e.Target, e.Detail.Chinese, e.Detail.English, false}
	text, _ := json.Marshal(l) // The time was read from JSON, and nothing else can fail.
	for length := syslog.MaxText / 2; len(text) > syslog.MaxText && length > 0; length /= 2 {
		for _, field := range []*string{&l.Actor, &l.Address, &l.Target, &l.Chinese, &l.English} {
			*field = normalize.Truncate(*field, length)
		}
		l.Truncated = true
		text, _ = json.Marshal(l)
	}
	return syslog.Message{At: e.At, Kind: string(e.Action.Kind()), Text: text}
}
