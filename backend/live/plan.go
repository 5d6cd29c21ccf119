package live

import (
	"errors"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/meeting"
	"meetclub/backend/settings"
	"meetclub/backend/store"
)

// plan is what a room takes from its meeting when it opens. See [replan] for what may change later.
type plan struct {
	Room              `json:"room"`
	MeetingID         store.ID        `json:"meetingId"`
	OccupantID        store.ID        `json:"occupantId"` // the same, unless a scheduled meeting has this personal room
	HostID            store.ID        `json:"hostId"`
	HostKey           string          `json:"hostKey"`
	Capacity          int             `json:"capacity"`
	JoinBeforeHost    bool            `json:"joinBeforeHost"`
	AuthenticatedOnly bool            `json:"authenticatedOnly"`
	RealNames         RealNames       `json:"realNames"`
	AutoRecord        string          `json:"autoRecord"`  // empty once it has been done
	PolicyLocks       map[string]bool `json:"policyLocks"` // by policy
}

// planOf also returns the meeting that has the room: in a personal room, that may be a scheduled one.
func planOf(tx *store.Tx, m *meeting.Meeting, origin string, now time.Time) (plan, *meeting.Meeting, error) {
	host, hostErr := account.Users.Get(tx, m.HostID)
	occupant, occupantErr := meeting.Occupant(tx, m, now)
	if err := errors.Join(hostErr, occupantErr); err != nil {
		return plan{}, nil, err
	}
	capacity, capacityErr := account.CapacityOf(tx, host, now)
	policy, policyErr := settings.ChainOf(host.GroupID, host.ID).Resolve(tx)
	policy.Bind(m.Options.Switches())
	locks := map[string]bool{}
	for _, setting := range policy {
		locks[string(setting.Key)] = setting.LockedBy != ""
	}
	system, systemErr := settings.Stored.Get(tx)
	realNames := NoRealNames
	if policy.Of(settings.RealNames).Value == settings.On {
		if realNames = Declared; system.SMS.On() {
			realNames = BySMS
		}
	}
	o := m.Options
	p := plan{
		Room: Room{
			Number: m.Number, Topic: occupant.Topic, HostName: host.DisplayName, Passcode: m.Passcode,
			JoinURL: m.JoinURL(origin), Watermark: o.Watermark, StartedAt: now,
			Recording: Recording{CloudOff, policy.Of(settings.CloudRecording).Value == settings.On, policy.Of(settings.LocalRecording).Value == settings.On},
			Controls: Controls{
				WaitingRoom: o.WaitingRoom, MuteOnEntry: o.MuteOnEntry, OnlyHostsShare: policy.Of(settings.WhoCanShare).Value == "host",
				ViewerChat: ToAll, AnonymousQuestions: m.Webinar.AnonymousQuestions,
			},
		},
		MeetingID: m.ID, OccupantID: occupant.ID, HostID: m.HostID, HostKey: host.HostKey, Capacity: capacity.Meeting,
		JoinBeforeHost: o.JoinBeforeHost, AuthenticatedOnly: o.AuthenticatedOnly, AutoRecord: policy.Recorded(o.AutoRecord), RealNames: realNames, PolicyLocks: locks,
	}
	if m.Kind == meeting.KindWebinar {
		p.Webinar, p.Capacity = Webinar{On: true, Rehearsing: m.Webinar.Rehearsal}, capacity.Webinar
	}
	return p, occupant, errors.Join(capacityErr, policyErr, systemErr)
}

// replan is a meeting's plan as it is now. A room that has not begun takes all of it. After
// that its hosts set the options, and only whose meeting it is and how to get in still follow.
type replan plan

func (p replan) happen(s *step) {
	if !s.Hosted && s.Tape == "" && s.find(func(x *seat) bool { return x.Place == Inside }) == nil {
		p.StartedAt = s.StartedAt
		s.plan = plan(p)
		return
	}
	s.HostID, s.HostName, s.HostKey = p.HostID, p.HostName, p.HostKey
	if s.Passcode != p.Passcode { // or else the link keeps the address that the host knows the server by
		s.Passcode, s.JoinURL = p.Passcode, p.JoinURL
	}
}

// Replan tells a meeting's room, if it has one, that the meeting has been changed.
func (r *Rooms) Replan(id store.ID, origin string) error {
	room := r.find(id)
	if room == nil {
		return nil
	}
	p, err := store.Read(r.DB, func(tx *store.Tx) (p plan, err error) {
		m, err := meeting.Meetings.Get(tx, id)
		if err == nil {
			p, _, err = planOf(tx, m, origin, time.Now())
		}
		return p, err
	})
	if err == nil {
		room.post(event{input: replan(p)})
	}
	return err
}
