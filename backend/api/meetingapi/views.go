package meetingapi

import (
	"cmp"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/model/poll"
	"meetclub/backend/workflow/schedule"
)

type meetingOptions struct {
	WaitingRoom       bool   `json:"waitingRoom"`
	JoinBeforeHost    bool   `json:"joinBeforeHost"`
	MuteOnEntry       bool   `json:"muteOnEntry"`
	AuthenticatedOnly bool   `json:"authenticatedOnly"`
	Watermark         bool   `json:"watermark"`
	Transcript        bool   `json:"transcript"`
	KeepChat          bool   `json:"keepChat"`
	InviteesOnly      bool   `json:"inviteesOnly" required:"false"`
	EnterpriseOnly    bool   `json:"enterpriseOnly" required:"false"`
	Confidential      bool   `json:"confidential" required:"false"`
	AutoRecord        string `json:"autoRecord" enum:"none,local,cloud"`
}

type invitedUser struct {
	rest.Named
	Optional bool            `json:"optional" required:"false"`
	Answer   planning.Answer `json:"answer" required:"false" enum:"yes,no,maybe," doc:"For the series."`
}

type inviteesView struct {
	Users       []invitedUser `json:"users"`
	Groups      []rest.Named  `json:"groups"`
	Departments []rest.Named  `json:"departments" required:"false"`
	Emails      []string      `json:"emails"`
}

// MeetingSummary is what lists show of a meeting.
type MeetingSummary struct {
	ID            store.ID     `json:"id"`
	Kind          meeting.Kind `json:"kind" enum:"meeting,webinar"`
	Topic         string       `json:"topic"`
	Number        string       `json:"number"`
	JoinURL       string       `json:"joinUrl"`
	Host          rest.Named   `json:"host"`
	HostAvatar    string       `json:"hostAvatar" doc:"A path, or empty."`
	MayHost       bool         `json:"mayHost" doc:"You are its host, an alternative host or the host's delegate."`
	MayChange     bool         `json:"mayChange" required:"false" doc:"You are its host or the host's delegate."`
	ScheduledBy   string       `json:"scheduledBy,omitempty" doc:"The name of whoever scheduled it for its host."`
	Place         *rest.Named  `json:"place,omitempty"`
	Timezone      string       `json:"timezone"`
	Rrule         string       `json:"rrule"`
	Repeats       string       `json:"repeats" doc:"The rule in words."`
	RepeatsAsHeld string       `json:"repeatsAsHeld" doc:"The same, with the count or last day that remains after dates were moved or deleted."`
	Instant       bool         `json:"instant" doc:"It was started, not scheduled, so it has no planned end."`
	People        int          `json:"people" doc:"How many are in its room now."`
	Confidential  bool         `json:"confidential" required:"false"`
}

type meetingView struct {
	MeetingSummary
	Agenda           string               `json:"agenda"`
	Passcode         string               `json:"passcode"`
	UsePmi           bool                 `json:"usePmi"`
	Personal         bool                 `json:"personal" doc:"It is a personal meeting room, and has no time."`
	Start            string               `json:"start"`
	DurationMinutes  int                  `json:"durationMinutes"`
	Exceptions       int                  `json:"exceptions" doc:"How many dates were moved or deleted."`
	Options          meetingOptions       `json:"options"`
	Invitees         inviteesView         `json:"invitees" doc:"Empty unless you may host it."`
	AlternativeHosts []rest.Named         `json:"alternativeHosts"`
	Webinar          webinarView          `json:"webinar" doc:"Empty for a meeting."`
	Polls            []poll.Questionnaire `json:"polls,omitempty" doc:"Left out unless you may host it."`
}

func (h *Handlers) viewSummary(c *rest.Call, m *schedule.Summary) MeetingSummary {
	view := MeetingSummary{
		ID: m.ID, Kind: m.Kind, Topic: m.Topic, Number: m.Number, JoinURL: m.Link, Host: rest.Named{ID: m.HostID, Name: m.Host.DisplayName},
		MayHost: m.Hosts, MayChange: m.Manages, ScheduledBy: m.SchedulerName(), Timezone: m.Timezone, Rrule: m.Rule, Repeats: m.Repeats().In(c.Language), People: h.Rooms.SeatCount(m.RoomID),
		RepeatsAsHeld: m.RepeatsWithExceptions().In(c.Language), Instant: m.Instant, HostAvatar: m.Host.Avatar, Confidential: m.Options.Confidential,
	}
	if m.PlaceName != "" {
		view.Place = &rest.Named{ID: m.PlaceID, Name: m.PlaceName}
	}
	return view
}

// viewMeeting shows the meeting that a workflow has returned, unless that failed.
func (h *Handlers) viewMeeting(c *rest.Call, m schedule.Summary, err error) (meetingView, error) {
	if err != nil {
		return meetingView{}, err
	}
	return store.Read(h.DB, func(tx *store.Tx) (meetingView, error) {
		users := func(ids []store.ID) []rest.Named {
			return names(tx, &account.Users, ids, func(u *account.User) string { return u.DisplayName })
		}
		groups := names(tx, &account.Groups, m.Invitees.Groups, func(g *account.Group) string { return g.Name })
		invited := rest.Map(users(m.Invitees.Users), func(user rest.Named) invitedUser {
			response, failed := planning.ResponseOf(tx, m.ID, planning.Invitee{UserID: user.ID})
			err = cmp.Or(err, failed)
			return invitedUser{user, m.IsOptional(user.ID), cmp.Or(response, &planning.Response{}).Series}
		})
		w := m.Webinar
		return meetingView{
			MeetingSummary: h.viewSummary(c, &m), Agenda: m.Agenda, Passcode: m.Passcode, UsePmi: m.UsePMI, Personal: m.Personal,
			Start: m.Start.String(), DurationMinutes: m.Minutes, Exceptions: len(m.Exceptions), Options: meetingOptions(m.Options),
			Invitees:         inviteesView{invited, groups, rest.NameDepartments(account.NewTree(tx), m.Invitees.Departments), rest.NonNil(m.Invitees.Emails)},
			AlternativeHosts: users(m.AlternativeHosts),
			Webinar:          webinarView{users(w.Panelists), w.Rehearsal, w.AnonymousQuestions, w.Registration},
			Polls:            m.Polls,
		}, err
	})
}

// names looks up the names of records. It leaves out any that have been deleted.
func names[T any](tx *store.Tx, table *store.Table[T], ids []store.ID, name func(*T) string) []rest.Named {
	list := []rest.Named{}
	for _, id := range ids {
		if record, err := table.Get(tx, id); err == nil {
			list = append(list, rest.Named{ID: id, Name: name(record)})
		}
	}
	return list
}
