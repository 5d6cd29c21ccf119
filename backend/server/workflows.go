package server

import (
	"meetclub/backend/api"
	"meetclub/backend/model/presence"
	"meetclub/backend/workflow/bell"
	"meetclub/backend/workflow/contacts"
	"meetclub/backend/workflow/holds"
	"meetclub/backend/workflow/joining"
	"meetclub/backend/workflow/past"
	"meetclub/backend/workflow/people"
	"meetclub/backend/workflow/policy"
	"meetclub/backend/workflow/privacy"
	"meetclub/backend/workflow/schedule"
	"meetclub/backend/workflow/scim"
	"meetclub/backend/workflow/spreadsheet"
	"meetclub/backend/workflow/system"
)

// withWorkflows completes the API's configuration with the workflows that
// have no goroutine of their own, and so need no place in the order of shutdown.
func withWorkflows(c api.Config, mailQueued func()) api.Config {
	domain := c.Reach.Domain
	c.Presence = presence.NewHub(c.DB, c.Log)
	c.Joining = &joining.Service{Auth: c.Auth, Rooms: c.Rooms, Presence: c.Presence}
	c.Contacts = &contacts.Service{DB: c.DB, Auth: c.Auth, Rooms: c.Rooms, Presence: c.Presence}
	c.Presence.Missed = c.Contacts.NotifyMissed
	c.Schedule = schedule.New(schedule.Config{DB: c.DB, Auth: c.Auth, Rooms: c.Rooms, Joining: c.Joining, DomainFlag: domain, MailQueued: mailQueued})
	c.People = &people.Service{DB: c.DB, Auth: c.Auth, Rooms: c.Rooms, Schedule: c.Schedule, MailQueued: mailQueued}
	c.Past, c.Bell = &past.Service{DB: c.DB, Documents: c.Documents}, &bell.Service{DB: c.DB, Presence: c.Presence}
	c.Policy = &policy.Service{DB: c.DB}
	c.Holds, c.Privacy = &holds.Service{DB: c.DB}, privacy.New(c.DB)
	c.SCIM = &scim.Service{DB: c.DB}
	c.Spreadsheets = &spreadsheet.Service{DB: c.DB, Rooms: c.Rooms}
	c.System = &system.Service{
		DB: c.DB, Rooms: c.Rooms, Recordings: c.Recordings, StaffSync: c.StaffSync, DomainFlag: domain, CertificateExpiry: c.Reach.Expiry, MailQueued: mailQueued,
	}
	return c
}
