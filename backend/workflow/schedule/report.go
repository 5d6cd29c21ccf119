package schedule

import (
	"meetclub/backend/base/fault"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/webhook"
)

// A happening is something that is done to a meeting, as others outside it come to know of it.
type happening struct {
	event      webhook.Event
	forAnother audit.Action
}

var (
	created = happening{webhook.MeetingCreated, audit.ScheduledFor}
	changed = happening{webhook.MeetingUpdated, audit.RescheduledFor}
	deleted = happening{webhook.MeetingDeleted, audit.CancelledFor}
)

// report tells the webhooks, and writes into the audit log who has acted for whom. Neither gets a confidential topic.
func (p *planner) report(what happening, m Summary) error {
	payload := webhook.Scheduled{
		MeetingID: m.ID, Number: m.Number, Topic: meeting.PublicTopic(m.Topic, m.Options.Confidential), HostID: m.HostID,
		Recurring: m.Rule != "", Webinar: m.Kind == meeting.KindWebinar,
	}
	if !m.Instant && !m.Personal {
		payload.StartsAt, payload.Minutes, payload.Timezone = m.Start.In(m.Zone()), m.Minutes, m.Timezone
	}
	if err := webhook.Emit(p.Tx, what.event, p.Now, payload); err != nil || !p.actsForAnother() {
		return err
	}
	actor := audit.Actor{Name: p.Caller.Label(), Address: p.Address, At: p.Now}
	return actor.Log(p.Tx, what.forAnother, m.Number, audit.Detail(fault.NewText("代表", "For"), fault.Untranslated(p.User.Label())))
}
