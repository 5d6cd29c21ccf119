package server

import (
	"context"
	"crypto/tls"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/outbox"
	"meetclub/backend/model/settings"
	"meetclub/backend/server/certs"
	"meetclub/backend/workflow/holds"
)

// jobInterval is how often most maintenance jobs run.
const jobInterval = time.Minute

// webhookInterval is how often the queues of webhooks and cards are checked, and so the longest that a new event waits.
const webhookInterval = time.Second

// acmeInterval keeps retries under Let's Encrypt's limit of five failed validations an hour.
const acmeInterval = 15 * time.Minute

func sendMail(db *store.DB) job {
	return func(ctx context.Context, now time.Time) error {
		system, err := store.Read(db, settings.Stored.Get)
		if err != nil {
			return err
		}
		return outbox.Drain(ctx, db, &system.Mail, now)
	}
}

// prune deletes the records that are past their retention period; see [holds.Retention].
func prune(db *store.DB) job { return (&holds.Retention{DB: db}).Prune }

// fetchCertificate requests the ACME certificate in advance, so that the first visitor does not wait for it, and a
// failure appears in the log.
func fetchCertificate(source certs.Source) job {
	return func(ctx context.Context, _ time.Time) error {
		fetched := make(chan error, 1)
		go func() { // autocert takes no context, and gives up after five minutes
			_, err := source.Certificate(&tls.ClientHelloInfo{})
			fetched <- err
		}()
		select {
		case err := <-fetched:
			return err
		case <-ctx.Done():
			return nil
		}
	}
}
