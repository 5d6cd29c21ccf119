// Package system is the workflow of running the installation: its settings, its webhooks, the dashboard's
// warnings, and ending a room by force. It writes settings, the logo, webhook endpoints and the audit log.
// The methods that change or send something refuse a caller who is not an administrator.
package system

import (
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/recordings"
	"meetclub/backend/workflow/staffsync"
)

// Service is safe for concurrent use.
type Service struct {
	StaffSync  *staffsync.Service
	DB         *store.DB
	Rooms      *live.Rooms
	Recordings *recordings.Service

	DomainFlag        string               // the --domain flag, which overrides the domain in the settings
	CertificateExpiry func() time.Time     // nil when HTTPS is off
	Cluster           func() []ClusterNode // nil on a single server
	MailQueued        func()               // wakes the job that sends the outbox
}

// write runs change in a write transaction, if the caller is an administrator.
func write[T any](s *Service, by workflow.Caller, change func(*store.Tx) (T, error)) (result T, err error) {
	if err := by.Require(account.Admin); err != nil {
		return result, err
	}
	return store.Write(s.DB, change)
}

// EndRoom ends the running room with that number for everyone.
func (s *Service) EndRoom(by workflow.Caller, number string) error {
	if err := by.Require(account.Admin); err != nil {
		return err
	}
	topic, err := s.Rooms.EndByNumber(number)
	if err != nil {
		return err
	}
	return s.DB.Update(func(tx *store.Tx) error {
		return by.Actor().Log(tx, audit.EndedMeeting, number, fault.Untranslated(topic))
	})
}
