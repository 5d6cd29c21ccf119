package meetingapi

import (
	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/planning"
	"meetclub/backend/workflow/schedule"
)

func (h *Handlers) planningRoutes() {
	rest.Handle(h.Router, "GET /profile/delegates", rest.SignedIn, "List who may schedule for you, and for whom you may", h.readDelegates)
	rest.Handle(h.Router, "PUT /profile/delegates", rest.SignedIn, "Say who may schedule for you", h.setDelegates)
	rest.Handle(h.Router, "GET /profile/planning", rest.SignedIn, "Read your working hours and reminder time", h.readPreferences)
	rest.Handle(h.Router, "PUT /profile/planning", rest.SignedIn, "Change either of them", h.setPreferences)
	rest.Handle(h.Router, "GET /templates", rest.SignedIn, "List your templates", h.listTemplates)
	rest.Handle(h.Router, "POST /templates", rest.SignedIn, "Save a meeting as a template, in place of one with the same name", h.saveTemplate)
	rest.Handle(h.Router, "GET /templates/{id}", rest.SignedIn, "Read a template as a meeting without a number", h.readTemplate)
	rest.Handle(h.Router, "DELETE /templates/{id}", rest.SignedIn, "Delete a template", h.deleteTemplate)
}

type delegation struct {
	Users      []rest.Named `json:"users" doc:"They may schedule for you."`
	Principals []rest.Named `json:"principals" doc:"You may schedule for them."`
}

func viewDelegation(d schedule.Delegation, err error) (delegation, error) {
	named := func(u *account.User) rest.Named { return rest.Named{ID: u.ID, Name: u.DisplayName} }
	return delegation{rest.Map(d.Delegates, named), rest.Map(d.Principals, named)}, err
}

func (h *Handlers) readDelegates(c *rest.Call, _ *rest.None) (delegation, error) {
	return viewDelegation(h.Schedule.Delegation(c.Caller()))
}

type delegatesForm struct {
	Users *[]store.ID `json:"users,omitempty" maxItems:"20" doc:"They are replaced whole."`
}

func (h *Handlers) setDelegates(c *rest.Call, in *rest.Body[delegatesForm]) (delegation, error) {
	if in.Body.Users == nil {
		return h.readDelegates(c, nil)
	}
	return viewDelegation(h.Schedule.SetDelegates(c.Caller(), *in.Body.Users))
}

type planningPreferences struct {
	WorkingHours    *planning.WorkingHours `json:"workingHours,omitempty"`
	ReminderMinutes *int                   `json:"reminderMinutes,omitempty" enum:"0,5,10,15,30,60" doc:"0 is no reminder. Until it is set, the console reminds 5 minutes ahead and cards come 10 ahead."`
}

func viewPreferences(p *planning.Preferences, err error) (planningPreferences, error) {
	if err != nil {
		return planningPreferences{}, err
	}
	return planningPreferences{&p.Hours, p.ReminderMinutes}, nil
}

func (h *Handlers) readPreferences(c *rest.Call, _ *rest.None) (planningPreferences, error) {
	return viewPreferences(store.Read(h.DB, func(tx *store.Tx) (*planning.Preferences, error) { return planning.PreferencesOf(tx, c.User.ID) }))
}

func (h *Handlers) setPreferences(c *rest.Call, in *rest.Body[planningPreferences]) (planningPreferences, error) {
	return viewPreferences(h.Schedule.SetPreferences(c.Caller(), in.Body.WorkingHours, in.Body.ReminderMinutes))
}

type templateView struct {
	rest.Named
	Kind meeting.Kind `json:"kind" enum:"meeting,webinar"`
}

func viewTemplate(t *schedule.Template) templateView {
	return templateView{rest.Named{ID: t.ID, Name: t.Name}, t.Meeting.Kind}
}

func (h *Handlers) listTemplates(c *rest.Call, _ *rest.None) ([]templateView, error) {
	all, err := h.Schedule.Templates(c.Caller())
	return rest.Map(all, viewTemplate), err
}

type templateForm struct {
	Name      string   `json:"name"`
	MeetingID store.ID `json:"meetingId"`
}

func (h *Handlers) saveTemplate(c *rest.Call, in *rest.Body[templateForm]) (templateView, error) {
	saved, err := h.Schedule.SaveTemplate(c.Caller(), in.Body.Name, in.Body.MeetingID)
	if err != nil {
		return templateView{}, err
	}
	return viewTemplate(saved), nil
}

func (h *Handlers) readTemplate(c *rest.Call, in *rest.ByID) (meetingView, error) {
	m, err := h.Schedule.Template(c.Caller(), in.ID)
	return h.viewMeeting(c, m, err)
}

func (h *Handlers) deleteTemplate(c *rest.Call, in *rest.ByID) (rest.None, error) {
	return rest.None{}, h.Schedule.DeleteTemplate(c.Caller(), in.ID)
}
