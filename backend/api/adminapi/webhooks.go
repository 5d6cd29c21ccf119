package adminapi

import (
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/webhook"
	"meetclub/backend/workflow/system"
)

func (h *Handlers) webhookRoutes() {
	rest.Handle(h.Router, "GET /webhooks", rest.Admins, "List the webhooks", h.listWebhooks)
	rest.Handle(h.Router, "POST /webhooks", rest.Admins, "Add a webhook, and see its secret once", h.addWebhook)
	rest.Handle(h.Router, "PUT /webhooks/{id}", rest.Admins, "Change a webhook", h.editWebhook)
	rest.Handle(h.Router, "DELETE /webhooks/{id}", rest.Admins, "Delete a webhook", h.deleteWebhook)
	rest.Handle(h.Router, "POST /webhooks/{id}/test", rest.Admins, "Send a webhook a ping", h.pingWebhook)
	rest.Handle(h.Router, "GET /webhooks/{id}/deliveries", rest.Admins, "List a webhook's last 100 deliveries", h.listDeliveries)
	rest.Handle(h.Router, "POST /webhooks/{id}/deliveries/{deliveryId}/resend", rest.Admins, "Send a delivery again", h.resendDelivery)
}

// WebhookForm is a webhook's URL and the events that are sent to it.
type WebhookForm struct {
	URL    string          `json:"url" maxLength:"2000"`
	Events []webhook.Event `json:"events" maxItems:"20" enum:"meeting.created,meeting.updated,meeting.deleted,meeting.started,meeting.ended,participant.joined,participant.left,recording.ready,transcript.ready,user.created,user.disabled"`
}

type webhookView struct {
	ID store.ID `json:"id"`
	WebhookForm
	TriedAt time.Time `json:"triedAt,omitzero"`
	Problem string    `json:"problem" doc:"Why that try failed, or empty."`
	Secret  string    `json:"secret,omitempty" doc:"Only in the answer to adding it."`

	Waiting   int       `json:"waiting" required:"false" doc:"Events that have yet to be delivered."`
	Dropped   int       `json:"dropped" required:"false" doc:"Events that were never tried, because too many were waiting or they grew too old."`
	DroppedAt time.Time `json:"droppedAt,omitzero" doc:"When that last happened."`
}

func viewWebhook(e *webhook.Endpoint) webhookView {
	return webhookView{
		ID: e.ID, WebhookForm: WebhookForm{e.URL, e.Events}, TriedAt: e.TriedAt, Problem: e.Problem,
		Waiting: e.Waiting, Dropped: e.Dropped, DroppedAt: e.DroppedAt,
	}
}

func (h *Handlers) listWebhooks(*rest.Call, *rest.None) ([]webhookView, error) {
	endpoints, err := store.Read(h.DB, webhook.All)
	return rest.Map(endpoints, viewWebhook), err
}

// webhookChange is [WebhookForm] where a field that is left out stays as it is.
type webhookChange struct {
	URL    *string         `json:"url,omitempty" maxLength:"2000"`
	Events []webhook.Event `json:"events,omitempty" maxItems:"20" enum:"meeting.created,meeting.updated,meeting.deleted,meeting.started,meeting.ended,participant.joined,participant.left,recording.ready,transcript.ready,user.created,user.disabled"`
}

func (h *Handlers) addWebhook(c *rest.Call, in *rest.Body[WebhookForm]) (webhookView, error) {
	e, err := h.System.AddWebhook(c.Caller(), in.Body.URL, in.Body.Events)
	if err != nil {
		return webhookView{}, err
	}
	view := viewWebhook(e)
	view.Secret = e.Secret()
	return view, nil
}

func (h *Handlers) editWebhook(c *rest.Call, in *rest.BodyByID[webhookChange]) (webhookView, error) {
	e, err := h.System.EditWebhook(c.Caller(), in.ID, system.WebhookChange(in.Body))
	if err != nil {
		return webhookView{}, err
	}
	return viewWebhook(e), nil
}

func (h *Handlers) deleteWebhook(c *rest.Call, in *rest.ByID) (rest.None, error) {
	return rest.None{}, h.System.DeleteWebhook(c.Caller(), in.ID)
}

func (h *Handlers) pingWebhook(c *rest.Call, in *rest.ByID) (rest.None, error) {
	return rest.None{}, h.System.PingWebhook(c, c.Caller(), in.ID)
}

type webhookDelivery struct {
	ID        store.ID       `json:"id"`
	MessageID string         `json:"messageId" doc:"The webhook-id header."`
	Event     webhook.Event  `json:"event"`
	Status    webhook.Status `json:"status" enum:"delivered,waiting,failed"`
	Attempts  int            `json:"attempts"`
	TriedAt   time.Time      `json:"triedAt"`
	Problem   string         `json:"problem" doc:"Why the last attempt failed, or empty."`
}

func viewDelivery(d *webhook.Delivery) webhookDelivery {
	return webhookDelivery{d.ID, d.Name, d.Event(), d.Status, d.Attempts, d.TriedAt, d.Problem}
}

func (h *Handlers) listDeliveries(_ *rest.Call, in *rest.ByID) ([]webhookDelivery, error) {
	all, err := store.Read(h.DB, func(tx *store.Tx) ([]*webhook.Delivery, error) { return webhook.Deliveries(tx, in.ID) })
	return rest.Map(all, viewDelivery), err
}

type byDelivery struct {
	ID         store.ID `path:"id"`
	DeliveryID store.ID `path:"deliveryId"`
}

func (h *Handlers) resendDelivery(c *rest.Call, in *byDelivery) (webhookDelivery, error) {
	d, err := h.System.ResendWebhook(c.Caller(), in.ID, in.DeliveryID)
	if err != nil {
		return webhookDelivery{}, err
	}
	return viewDelivery(d), nil
}
