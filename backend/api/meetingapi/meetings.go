package meetingapi

import (
	"cmp"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/poll"
	"meetclub/backend/workflow/schedule"
)

func (h *Handlers) meetingRoutes() {
	rest.Handle(h.Router, "POST /meetings", rest.SignedIn, "Create a meeting", h.createMeeting)
	rest.Handle(h.Router, "GET /meetings/personal", rest.SignedIn, "Read your personal meeting room", h.readPersonalRoom)
	rest.Handle(h.Router, "GET /meetings/{id}", rest.SignedIn, "Read a meeting that you host or are invited to", h.readMeeting)
	rest.Handle(h.Router, "PATCH /meetings/{id}", rest.SignedIn, "Change the given fields of a whole series", h.editMeeting)
	rest.Handle(h.Router, "DELETE /meetings/{id}", rest.SignedIn, "Delete a whole series, and end its room", h.deleteMeeting)
	rest.Handle(h.Router, "POST /users/{id}/transferMeetings", rest.GroupAdmins, "Give a disabled user's meetings to a colleague", h.transferMeetings)
}

type optionsForm struct {
	WaitingRoom       *bool   `json:"waitingRoom,omitempty"`
	JoinBeforeHost    *bool   `json:"joinBeforeHost,omitempty"`
	MuteOnEntry       *bool   `json:"muteOnEntry,omitempty"`
	AuthenticatedOnly *bool   `json:"authenticatedOnly,omitempty"`
	Watermark         *bool   `json:"watermark,omitempty"`
	Transcript        *bool   `json:"transcript,omitempty" doc:"Save a transcript from the start. It needs a speech server."`
	KeepChat          *bool   `json:"keepChat,omitempty" doc:"Keep the public chat with the meeting's materials."`
	InviteesOnly      *bool   `json:"inviteesOnly,omitempty" doc:"Only hosts, panelists and invitees get in. Others who are in the room are removed."`
	EnterpriseOnly    *bool   `json:"enterpriseOnly,omitempty" doc:"Likewise, but the host's enterprise gets in too."`
	Confidential      *bool   `json:"confidential,omitempty" doc:"Invitees only, the watermark, and no recording, transcript, file or export, whatever the other options say."`
	AutoRecord        *string `json:"autoRecord,omitempty" enum:"none,local,cloud"`
}

type inviteesForm struct {
	Users       []store.ID `json:"users,omitempty" maxItems:"1000"`
	Groups      []store.ID `json:"groups,omitempty" maxItems:"100"`
	Departments []store.ID `json:"departments,omitempty" maxItems:"100" doc:"Whoever is in one, or beneath it, at the time."`
	Emails      []string   `json:"emails,omitempty" maxItems:"200"`
}

// MeetingFields are the fields that a host sets. A field that is left out stays as it is, or takes its default from policy.
type MeetingFields struct {
	Topic            *string               `json:"topic,omitempty" doc:"Needed for a new meeting."`
	Agenda           *string               `json:"agenda,omitempty"`
	Start            *string               `json:"start,omitempty" doc:"Wall time, as 2027-03-15T09:00:00. Without it, a new meeting is an instant one."`
	Timezone         *string               `json:"timezone,omitempty" doc:"An IANA name. By default the one in your profile, or else UTC."`
	DurationMinutes  *int                  `json:"durationMinutes,omitempty" minimum:"1" maximum:"1440"`
	Rrule            *string               `json:"rrule,omitempty" maxLength:"500" doc:"RFC 5545, without RRULE:. A moved or deleted date stays so for as long as the series has its day."`
	Passcode         *string               `json:"passcode,omitempty" doc:"Where policy requires one and none is given, it is drawn."`
	UsePmi           *bool                 `json:"usePmi,omitempty" doc:"Meet in your personal room. The passcode and options are then that room's."`
	Options          optionsForm           `json:"options,omitzero"`
	Invitees         *inviteesForm         `json:"invitees,omitempty" doc:"They are replaced whole."`
	OptionalInvitees *[]store.ID           `json:"optionalInvitees,omitempty" maxItems:"1000" doc:"The users who need not come. Any who is not invited yet is added."`
	PlaceID          *store.ID             `json:"placeId,omitempty" doc:"0 is none."`
	AlternativeHosts *[]store.ID           `json:"alternativeHosts,omitempty" maxItems:"20"`
	Webinar          *webinarForm          `json:"webinar,omitempty" doc:"For that kind only. It is replaced whole."`
	Polls            *[]poll.Questionnaire `json:"polls,omitempty" maxItems:"100" doc:"Each room of the meeting starts with them as drafts. They are replaced whole."`

	Add            peopleForm     `json:"add,omitzero" doc:"People to add to the lists, whoever else is on them."`
	Remove         peopleForm     `json:"remove,omitzero" doc:"People to take off the lists."`
	WebinarChanges webinarChanges `json:"webinarChanges,omitzero" doc:"Sets the given settings of a webinar, and leaves the others."`
}

type peopleForm struct {
	Invitees         inviteesForm `json:"invitees,omitzero"`
	AlternativeHosts []store.ID   `json:"alternativeHosts,omitempty" maxItems:"20"`
	Panelists        []store.ID   `json:"panelists,omitempty" maxItems:"100"`
}

func (f peopleForm) people() schedule.People {
	return schedule.People{Invitees: meeting.Invitees(f.Invitees), AlternativeHosts: f.AlternativeHosts, Panelists: f.Panelists}
}

type webinarChanges struct {
	Rehearsal          *bool `json:"rehearsal,omitempty"`
	AnonymousQuestions *bool `json:"anonymousQuestions,omitempty"`
	Registers          *bool `json:"registers,omitempty" doc:"As registration.on. The remaining fields are those of registration too."`
	Manual             *bool `json:"manual,omitempty"`

	Limit     *int                    `json:"limit,omitempty" minimum:"0" maximum:"10000"`
	ClosesAt  *string                 `json:"closesAt,omitempty"`
	Questions *[]meeting.FormQuestion `json:"questions,omitempty" maxItems:"20"`
}

type webinarForm struct {
	Panelists          []store.ID           `json:"panelists,omitempty" maxItems:"100" doc:"Users. Outsiders get passes."`
	Rehearsal          bool                 `json:"rehearsal,omitempty" doc:"Viewers wait until a host goes live."`
	AnonymousQuestions bool                 `json:"anonymousQuestions,omitempty"`
	Registration       meeting.Registration `json:"registration,omitzero"`
}

type webinarView struct {
	Panelists          []rest.Named         `json:"panelists"`
	Rehearsal          bool                 `json:"rehearsal"`
	AnonymousQuestions bool                 `json:"anonymousQuestions"`
	Registration       meeting.Registration `json:"registration"`
}

func (f MeetingFields) change() schedule.Change {
	o := f.Options
	return schedule.Change{
		Topic: f.Topic, Agenda: f.Agenda, Start: f.Start, Timezone: f.Timezone, Minutes: f.DurationMinutes, Rule: f.Rrule,
		Passcode: f.Passcode, UsePMI: f.UsePmi, Invitees: (*meeting.Invitees)(f.Invitees), AlternativeHosts: f.AlternativeHosts, Polls: f.Polls,
		OptionalInvitees: f.OptionalInvitees, Place: f.PlaceID, Add: f.Add.people(), Remove: f.Remove.people(), WebinarChanges: schedule.WebinarChange(f.WebinarChanges),
		Webinar: (*meeting.Webinar)(f.Webinar), AutoRecord: o.AutoRecord, Switches: map[string]*bool{
			"waitingRoom": o.WaitingRoom, "joinBeforeHost": o.JoinBeforeHost, "muteOnEntry": o.MuteOnEntry,
			"authenticatedOnly": o.AuthenticatedOnly, "watermark": o.Watermark, "transcript": o.Transcript, "keepChat": o.KeepChat,
			"inviteesOnly": o.InviteesOnly, "enterpriseOnly": o.EnterpriseOnly, "confidential": o.Confidential,
		},
	}
}

type newMeeting struct {
	Kind   meeting.Kind `json:"kind,omitempty" enum:"meeting,webinar"`
	HostID store.ID     `json:"hostId,omitempty" doc:"Somebody whose delegate you are. An administrator may name anyone."`
	MeetingFields
}

func (h *Handlers) createMeeting(c *rest.Call, in *rest.Body[newMeeting]) (meetingView, error) {
	m, err := h.Schedule.Create(c.Caller(), in.Body.HostID, cmp.Or(in.Body.Kind, meeting.KindMeeting), in.Body.change())
	return h.viewMeeting(c, m, err)
}

func (h *Handlers) editMeeting(c *rest.Call, in *rest.BodyByID[MeetingFields]) (meetingView, error) {
	m, err := h.Schedule.Update(c.Caller(), in.ID, in.Body.change())
	return h.viewMeeting(c, m, err)
}

func (h *Handlers) readMeeting(c *rest.Call, in *rest.ByID) (meetingView, error) {
	m, err := h.Schedule.Get(c.Caller(), in.ID)
	return h.viewMeeting(c, m, err)
}

func (h *Handlers) readPersonalRoom(c *rest.Call, in *rest.ForHost) (meetingView, error) {
	room, err := h.Schedule.PersonalRoomOf(c.Caller(), in.HostID)
	return h.viewMeeting(c, room, err)
}

func (h *Handlers) deleteMeeting(c *rest.Call, in *rest.ByID) (rest.None, error) {
	return rest.None{}, h.Schedule.Delete(c.Caller(), in.ID)
}

type transferForm struct {
	TransferTo store.ID `json:"transferTo" doc:"The new host."`
}

type transferResult struct {
	Meetings int `json:"meetings" doc:"How many have the new host. The personal room is not among them."`
}

func (h *Handlers) transferMeetings(c *rest.Call, in *rest.BodyByID[transferForm]) (transferResult, error) {
	count, err := h.Schedule.Transfer(c.Caller(), in.ID, in.Body.TransferTo)
	return transferResult{count}, err
}
