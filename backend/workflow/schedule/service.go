// Package schedule is the workflow of planning meetings and webinars: their times, options and invitees
// under meeting policy, registration, and the invitations and calendars that describe them. It writes
// meetings and webinar passes, queues mail in the same transaction, and then tells the running room.
package schedule

import (
	"time"

	"meetclub/backend/base/limit"
	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/auth"
	"meetclub/backend/workflow/joining"
	"meetclub/backend/workflow/live"
)

const (
	// Each user may invite this many addresses that they typed in at once, and then one more in each interval.
	inviteBurst    = 2000
	inviteInterval = 30 * time.Second

	// Each registration sends mail, so they are limited by IP address. The burst is large because a whole office may share one.
	registrationBurst    = 100
	registrationInterval = 5 * time.Second

	// A host is told of one invitee's refusals of one meeting this many times at once, and then once in each interval.
	refusalBurst    = 10
	refusalInterval = time.Hour
)

// Config is what a [Service] works with.
type Config struct {
	DB         *store.DB
	Auth       *auth.Service
	Rooms      *live.Rooms
	Joining    *joining.Service
	DomainFlag string // the --domain flag, which overrides the domain in the settings
	MailQueued func() // wakes the job that sends the outbox
}

// Service is safe for concurrent use. Its methods open the transactions, and a [planner] does the work inside them.
type Service struct {
	Config
	inviteLimiter       *limit.RateLimiter // by user
	registrationLimiter *limit.RateLimiter // by IP address
	refusalLimiter      *limit.RateLimiter // by meeting and invitee
}

// New returns a service.
func New(config Config) *Service {
	return &Service{config, limit.NewRateLimiter(inviteBurst, inviteInterval), limit.NewRateLimiter(registrationBurst, registrationInterval), limit.NewRateLimiter(refusalBurst, refusalInterval)}
}

func (s *Service) planner(tx *store.Tx, by workflow.Caller) *planner {
	return &planner{
		Tx: tx, User: by.User, Caller: by.User, Address: by.Address, Origin: by.Origin, DomainFlag: s.DomainFlag, Language: by.Language, Now: by.Now,
		auth: s.Auth, inviteLimiter: s.inviteLimiter, roomInUse: s.Rooms.HostsAnother,
	}
}

// read runs query in a read transaction.
func read[T any](s *Service, by workflow.Caller, query func(*planner) (T, error)) (T, error) {
	return store.Read(s.DB, func(tx *store.Tx) (T, error) { return query(s.planner(tx, by)) })
}

// write runs change in a write transaction, and then has any mail that it queued sent.
func write[T any](s *Service, by workflow.Caller, change func(*planner) (T, error)) (T, error) {
	defer s.MailQueued()
	return store.Write(s.DB, func(tx *store.Tx) (T, error) { return change(s.planner(tx, by)) })
}

// update is [write] for a change that returns nothing.
func (s *Service) update(by workflow.Caller, change func(*planner) error) error {
	defer s.MailQueued()
	return s.DB.Update(func(tx *store.Tx) error { return change(s.planner(tx, by)) })
}

// Get returns a meeting that the caller hosts, is invited to or manages for its host.
func (s *Service) Get(by workflow.Caller, id store.ID) (Summary, error) {
	return read(s, by, func(p *planner) (Summary, error) {
		m, err := visible(p.Tx, p.User, id)
		if err != nil {
			return Summary{}, err
		}
		return p.show(m)
	})
}

// Create schedules a meeting and invites its invitees. Without a start, it is an instant meeting. Its host is the
// caller, unless host names somebody else.
func (s *Service) Create(by workflow.Caller, host store.ID, kind meeting.Kind, c Change) (Summary, error) {
	return s.saveAndNotifyRoom(by, func(p *planner) (*meeting.Meeting, error) {
		if err := p.scheduleFor(host, c); err != nil {
			return nil, err
		}
		return p.create(kind, c)
	})
}

// Update changes a whole series, or the personal room. Only the host and their delegates may.
func (s *Service) Update(by workflow.Caller, id store.ID, c Change) (Summary, error) {
	return s.saveAndNotifyRoom(by, func(p *planner) (*meeting.Meeting, error) { return p.update(id, c) })
}

// saveAndNotifyRoom stores a change to a meeting, and then tells its room if one is running.
func (s *Service) saveAndNotifyRoom(by workflow.Caller, change func(*planner) (*meeting.Meeting, error)) (Summary, error) {
	summary, err := write(s, by, func(p *planner) (Summary, error) {
		m, err := change(p)
		if err != nil {
			return Summary{}, err
		}
		return p.show(m)
	})
	if err != nil {
		return Summary{}, err
	}
	return summary, s.Rooms.MeetingChanged(summary.RoomID, by.Origin)
}

// Delete cancels a whole series, and ends its room. Only the host and their delegates may.
func (s *Service) Delete(by workflow.Caller, id store.ID) error {
	err := s.update(by, func(p *planner) error { return p.delete(id) })
	if err == nil {
		s.Rooms.End(id)
	}
	return err
}
