package live

import (
	"errors"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/live/room"
)

// planOf reads a room's plan from its meeting, its host and the policy. It also returns who may be in the room.
func (r *Rooms) planOf(tx *store.Tx, m *meeting.Meeting, origin string, now time.Time) (room.Plan, GuestList, error) {
	host, hostErr := account.Users.Get(tx, m.HostID)
	occupant, occupantErr := meeting.Occupant(tx, m, now)
	if err := errors.Join(hostErr, occupantErr); err != nil {
		return room.Plan{}, GuestList{}, err
	}
	capacity, capacityErr := account.CapacityOf(tx, host, now)
	policy, policyErr := settings.ChainOf(host.GroupID, host.ID).Resolve(tx)
	run := r.runOf(m.ID, now)
	if !m.Personal { // Each part of a split series has its own options, and a room stays with the part that it began with.
		if held, err := meeting.Meetings.Get(tx, run.list); err == nil {
			occupant = held
		}
		m.Options = occupant.Options
	}
	policy.ApplyLocks(m.Options.Switches())
	m.Options.Confidential = m.Options.Confidential || run.confidential
	listed, err := listedMeeting(tx, m, occupant, run.list)
	if err != nil {
		return room.Plan{}, GuestList{}, err
	}
	if m.Options.Restricted() {
		occupant = listed
	}
	locks := map[string]bool{}
	for _, setting := range policy {
		locks[string(setting.Key)] = setting.LockedBy != ""
	}
	// A meeting from before passcodes were required keeps its link, and is guarded by the waiting room instead.
	if required := policy.Of(settings.PasscodeRequired); m.Passcode == "" && required.Value == settings.On && required.LockedBy != "" {
		m.Options.WaitingRoom, locks[room.WaitingRoomPolicy] = true, true
	}
	system, systemErr := settings.Stored.Get(tx)
	realNames := room.NoRealNames
	if policy.Of(settings.RealNames).Value == settings.On {
		if realNames = room.Declared; system.SMS.On() {
			realNames = room.BySMS
		}
	}
	transcription := policy.Of(settings.Transcription).Value
	transcribes := system.Speech.On() && transcription != settings.Forbidden
	polls, pollsErr := poll.Prepared(tx, occupant.ID)
	o := m.Options
	p := room.Plan{
		Room: room.Room{
			Number: m.Number, Topic: occupant.TopicFor(host.DisplayName), HostName: host.DisplayName, Passcode: m.Passcode,
			JoinURL: m.JoinURL(origin), Watermark: o.Watermark, Confidential: o.Confidential, StartedAt: now,
			Recording: room.Recording{
				Cloud: room.CloudOff, CloudAllowed: policy.Of(settings.CloudRecording).Value == settings.On, LocalAllowed: policy.Of(settings.LocalRecording).Value == settings.On,
			},
			Transcription: room.Transcription{
				Available: transcribes, Translates: transcribes && system.LanguageModel.On(), Required: transcribes && transcription == settings.Required,
			},
			Controls: room.Controls{
				WaitingRoom: o.WaitingRoom, MuteOnEntry: o.MuteOnEntry, OnlyHostsShare: policy.Of(settings.WhoCanShare).Value == "host",
				ViewerChat: room.ToAll, AnonymousQuestions: m.Webinar.AnonymousQuestions, KeepChat: o.KeepChat,
			},
		},
		MeetingID: m.ID, OccupantID: occupant.ID, HostID: m.HostID, OwnerName: host.DisplayName, HostKey: host.HostKey, Capacity: capacity.Meeting,
		JoinBeforeHost: o.JoinBeforeHost, AuthenticatedOnly: o.AuthenticatedOnly, AutoRecord: policy.AutoRecordMode(o.AutoRecord), RealNames: realNames, PolicyLocks: locks,
		WantsTranscript: o.Transcript, Date: occupant.DateAt(now), PreparedPolls: polls, ListID: listed.ID, Called: run.called,
		StreamAddresses: system.Streaming.List(),
	}
	if host.Disabled {
		p.HostKey, p.OwnerDisabled = "", true
	}
	if m.Kind == meeting.KindWebinar {
		p.Webinar, p.Capacity = room.Webinar{On: true, Rehearsing: m.Webinar.Rehearsal}, capacity.Webinar
	}
	return p, GuestList{m, occupant, o, host.GroupID, run.called}, errors.Join(capacityErr, policyErr, systemErr, pollsErr)
}

// followInterval is how long a running room may take to notice that its policy or its owner has changed.
const followInterval = time.Second

// MeetingChanged tells a meeting's room, if it has one, that the meeting has been changed.
func (r *Rooms) MeetingChanged(id store.ID, origin string) error {
	if running := r.find(id); running != nil {
		return r.sendPlan(running, origin)
	}
	return nil
}

func (r *Rooms) sendPlan(running *runningRoom, origin string) error {
	r.planOrder.Lock()
	defer r.planOrder.Unlock()
	p, err := store.Read(r.DB, func(tx *store.Tx) (p room.Plan, err error) {
		m, err := meeting.Meetings.Get(tx, running.summary.Load().meeting)
		if err != nil {
			return p, err
		}
		p, list, err := r.planOf(tx, m, origin, time.Now())
		if err == nil {
			p.Uninvited, err = list.uninvitedIn(tx, running)
		}
		return p, err
	})
	if err == nil {
		running.post(event{input: room.PlanChanged(p)})
	}
	return err
}

// refresh reads a room's plan again, and logs any error.
func (r *Rooms) refresh(running *runningRoom) {
	// A missing meeting is no error here: whoever deleted it also ends its room.
	if err := r.sendPlan(running, running.summary.Load().origin); err != nil && !errors.Is(err, meeting.ErrNoMeeting) {
		running.log.Error("a room could not follow its meeting", "error", err)
	}
}

// followPlans refreshes every room until the rooms are closed. Policies, enterprises and users
// are changed in many places, among them a directory's sync, and none of those needs to know about rooms.
func (r *Rooms) followPlans() {
	for {
		select {
		case <-r.ctx.Done():
			return
		case <-time.After(followInterval):
			for _, running := range r.all() {
				r.refresh(running)
			}
		}
	}
}
