package system

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/webhook"
	"meetclub/backend/workflow"
)

// WebhookChange is what to set in a webhook endpoint. A nil field stays as it is.
type WebhookChange struct {
	URL    *string
	Events []webhook.Event
}

// AddWebhook creates an endpoint with a new signing secret.
func (s *Service) AddWebhook(by workflow.Caller, address string, events []webhook.Event) (*webhook.Endpoint, error) {
	return write(s, by, func(tx *store.Tx) (*webhook.Endpoint, error) {
		e := &webhook.Endpoint{}
		return e, saveWebhook(tx, by, e, WebhookChange{&address, events})
	})
}

// EditWebhook changes an endpoint.
func (s *Service) EditWebhook(by workflow.Caller, id store.ID, change WebhookChange) (*webhook.Endpoint, error) {
	return write(s, by, func(tx *store.Tx) (*webhook.Endpoint, error) {
		e, err := webhook.Endpoints.Get(tx, id)
		if err != nil {
			return nil, err
		}
		return e, saveWebhook(tx, by, e, change)
	})
}

func saveWebhook(tx *store.Tx, by workflow.Caller, e *webhook.Endpoint, change WebhookChange) error {
	before := *e
	if workflow.SetIfGiven(&e.URL, change.URL); change.Events != nil {
		e.Events = change.Events
	}
	if err := webhook.Save(tx, e); err != nil {
		return err
	}
	var changes audit.Changes
	changes.Text(fault.NewText("主机", "Host"), hostOnly(before.URL), hostOnly(e.URL))
	changes.Secret(fault.NewText("地址", "Address"), before.URL, e.URL)
	changes.Text(fault.NewText("事件", "Events"), eventList(before.Events), eventList(e.Events))
	return by.Actor().Log(tx, audit.SavedWebhook, hostOnly(e.URL), changes...)
}

// DeleteWebhook removes an endpoint and the events that are queued for it.
func (s *Service) DeleteWebhook(by workflow.Caller, id store.ID) error {
	if err := by.Require(account.Admin); err != nil {
		return err
	}
	return s.DB.Update(func(tx *store.Tx) error {
		e, err := webhook.Endpoints.Get(tx, id)
		if err != nil {
			return err
		}
		return errors.Join(webhook.Delete(tx, e.ID), by.Actor().Log(tx, audit.DeletedWebhook, hostOnly(e.URL)))
	})
}

// PingWebhook sends an endpoint a test event, and waits for its answer.
func (s *Service) PingWebhook(ctx context.Context, by workflow.Caller, id store.ID) error {
	e, err := store.Read(s.DB, func(tx *store.Tx) (*webhook.Endpoint, error) { return webhook.Endpoints.Get(tx, id) })
	if err := cmp.Or(by.Require(account.Admin), err); err != nil {
		return err
	}
	return e.SendPing(ctx, s.DB, by.Now)
}

// ResendWebhook queues one of an endpoint's recent deliveries again.
func (s *Service) ResendWebhook(by workflow.Caller, id, delivery store.ID) (*webhook.Delivery, error) {
	return write(s, by, func(tx *store.Tx) (*webhook.Delivery, error) {
		e, err := webhook.Endpoints.Get(tx, id)
		if err != nil {
			return nil, err
		}
		d, err := e.Resend(tx, delivery, by.Now)
		if err != nil {
			return nil, err
		}
		return d, by.Actor().Log(tx, audit.ResentWebhook, hostOnly(e.URL), fault.Untranslated(string(d.Event())+" "+d.Name))
	})
}

// hostOnly returns the host of a webhook's URL. Logs and warnings leave out the rest, which may hold a secret.
func hostOnly(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Host
	}
	return ""
}

func eventList(events []webhook.Event) string {
	names := make([]string, len(events))
	for i, event := range events {
		names[i] = string(event)
	}
	return strings.Join(names, ", ")
}
