package live

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/fault"
	"meetclub/backend/meeting"
	"meetclub/backend/settings"
	"meetclub/backend/store"
	"meetclub/backend/typed"
)

// Wrong passcodes are rationed for each address and meeting.
const (
	guessBurst    = 10
	guessInterval = time.Minute
)

// Why somebody may not come in.
var (
	ErrPasscodeNeeded = fault.Define(fault.Invalid, "passcode_needed", "请输入入会密码", "Please enter the passcode")
	ErrWrongPasscode  = fault.Define(fault.Invalid, "wrong_passcode", "入会密码错误", "The passcode is wrong")
	ErrSignInNeeded   = fault.Define(fault.Forbidden, "sign_in_needed", "此会议仅限已登录的用户加入", "Only signed-in users may join this meeting")
	ErrWebinar        = fault.Define(fault.Invalid, "webinar_unsupported", "此版本还不能举办网络研讨会", "This version cannot run webinars yet")
)

// A door is a meeting as one visitor finds it.
type door struct {
	plan        plan
	group       string // the name of the visitor's enterprise
	alternative bool   // the visitor is an alternative host
	barred      error  // why they cannot take a new seat; they may still return to one
}

func (r *Rooms) knock(number, passcode string, visitor Visitor) (door, error) {
	return store.Read(r.DB, func(tx *store.Tx) (door, error) {
		m, err := find(tx, number)
		if err != nil {
			return door{}, err
		}
		if m.Kind == meeting.KindWebinar {
			return door{}, ErrWebinar
		}
		p, occupant, err := planOf(tx, m, visitor.Origin, time.Now())
		if err != nil {
			return door{}, err
		}
		d, user := door{plan: p}, visitor.User
		if user != nil {
			d.group = account.GroupNames{}.Of(tx, user.GroupID)
		}
		if user != nil && occupant.MayHost(user.ID) {
			d.alternative = user.ID != m.HostID
		} else {
			d.barred = r.check(p, passcode, visitor)
		}
		return d, nil
	})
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
	return plan{
		Room: Room{
			Number: m.Number, Topic: occupant.Topic, HostName: host.DisplayName, Passcode: m.Passcode,
			JoinURL: m.JoinURL(origin), Watermark: o.Watermark, StartedAt: now,
			Controls: Controls{WaitingRoom: o.WaitingRoom, MuteOnEntry: o.MuteOnEntry, OnlyHostsShare: policy.Of(settings.WhoCanShare).Value == "host"},
		},
		MeetingID: m.ID, OccupantID: occupant.ID, HostID: m.HostID, HostKey: host.HostKey, Capacity: capacity.Meeting,
		JoinBeforeHost: o.JoinBeforeHost, AuthenticatedOnly: o.AuthenticatedOnly, RealNames: realNames, PolicyLocks: locks,
	}, occupant, errors.Join(capacityErr, policyErr, systemErr)
}

// find takes a meeting number, or the name in a personal link.
func find(tx *store.Tx, number string) (*meeting.Meeting, error) {
	m, err := meeting.ByNumber(tx, number)
	if !errors.Is(err, meeting.ErrNumber) || !account.IsVanity(number) {
		return m, err
	}
	host, err := account.Optional(account.ByVanity(tx, number))
	if host == nil {
		return nil, cmp.Or[error](err, meeting.ErrNoMeeting)
	}
	return meeting.PersonalRoomOf(tx, host.ID)
}

func (r *Rooms) check(m plan, passcode string, visitor Visitor) error {
	switch {
	case visitor.User == nil && m.AuthenticatedOnly:
		return ErrSignInNeeded
	case m.Passcode == "":
		return nil
	case passcode == "":
		return ErrPasscodeNeeded
	}
	guesser, now := visitor.Address+" "+m.Number, time.Now()
	if !r.guesses.Spend(guesser, now) {
		return fault.ErrTooMany
	}
	if subtle.ConstantTimeCompare([]byte(typed.Code(passcode)), []byte(m.Passcode)) != 1 {
		return fault.At("passcode", ErrWrongPasscode)
	}
	r.guesses.Refund(guesser, now)
	return nil
}

// Preview is what the join screen shows.
type Preview struct {
	Number         string    `json:"number"`
	PasscodeNeeded bool      `json:"passcodeNeeded" doc:"Until it is given, the topic and the host are empty."`
	Topic          string    `json:"topic"`
	HostName       string    `json:"hostName"`
	MuteOnEntry    bool      `json:"muteOnEntry"`
	RealNames      RealNames `json:"realNames" enum:"none,declared,sms" doc:"What a guest must give."`
}

// Preview checks a number and a passcode without taking a seat.
func (r *Rooms) Preview(number, passcode string, visitor Visitor) (Preview, error) {
	door, err := r.knock(number, passcode, visitor)
	p := door.plan
	switch {
	case err != nil:
		return Preview{}, err
	case errors.Is(door.barred, ErrPasscodeNeeded):
		return Preview{Number: p.Number, PasscodeNeeded: true, RealNames: p.RealNames}, nil
	case door.barred != nil:
		return Preview{}, door.barred
	}
	hosts := door.alternative || visitor.User != nil && visitor.User.ID == p.HostID
	return Preview{Number: p.Number, Topic: p.Topic, HostName: p.HostName, MuteOnEntry: p.Controls.MuteOnEntry && !hosts, RealNames: p.RealNames}, nil
}
