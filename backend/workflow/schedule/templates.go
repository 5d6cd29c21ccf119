package schedule

import (
	"errors"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/poll"
	"meetclub/backend/workflow"
)

const maxTemplates = 40

// Errors about templates.
var (
	ErrNoTemplate       = fault.Define(fault.NotFound, "template_not_found", "模板不存在", "There is no such template")
	ErrTooManyTemplates = fault.Define(fault.Invalid, "too_many_templates", "最多 {max} 个模板", "You can have at most {max} templates").With("max", maxTemplates)
)

// A Template is a copy of a meeting that its owner starts new ones from. It has no number, and nobody can join it.
type Template struct {
	ID      store.ID             `json:"id"`
	Name    string               `json:"name"`
	Meeting meeting.Meeting      `json:"meeting"` // Its host is the template's owner.
	Polls   []poll.Questionnaire `json:"polls,omitempty"`
}

var (
	templatesByOwner = store.Index[Template]{Name: "templates.owner", Key: func(t *Template) string { return t.Meeting.HostID.String() }}
	templates        = store.Table[Template]{
		Name: "templates", ID: func(t *Template) *store.ID { return &t.ID }, ErrNotFound: ErrNoTemplate, Indexes: []store.Index[Template]{templatesByOwner},
	}
)

func templateIDs(tx *store.Tx, owner store.ID) []store.ID {
	return slices.Collect(templatesByOwner.IDs(tx, owner.String()))
}

// Templates lists the caller's templates, oldest first.
func (s *Service) Templates(by workflow.Caller) ([]*Template, error) {
	return read(s, by, func(p *planner) ([]*Template, error) { return templates.GetAll(p.Tx, templateIDs(p.Tx, p.Caller.ID)) })
}

// Template returns one of the caller's templates as a meeting.
func (s *Service) Template(by workflow.Caller, id store.ID) (Summary, error) {
	return read(s, by, func(p *planner) (Summary, error) {
		if !slices.Contains(templateIDs(p.Tx, p.Caller.ID), id) {
			return Summary{}, ErrNoTemplate
		}
		t, err := templates.Get(p.Tx, id)
		if err != nil {
			return Summary{}, err
		}
		summary, err := p.show(&t.Meeting)
		summary.Link, summary.Polls = "", t.Polls
		return summary, err
	})
}

// SaveTemplate copies a meeting that the caller may change. It replaces a template of theirs that has the same name.
func (s *Service) SaveTemplate(by workflow.Caller, name string, meetingID store.ID) (*Template, error) {
	name, err := normalize.Required(name, normalize.MaxName)
	if err != nil {
		return nil, fault.InField("name", err)
	}
	return write(s, by, func(p *planner) (*Template, error) {
		m, err := p.own(meetingID)
		if err != nil {
			return nil, err
		} else if m.Personal {
			return nil, ErrPersonalRoom
		}
		held, heldErr := templates.GetAll(p.Tx, templateIDs(p.Tx, p.Caller.ID))
		polls, pollsErr := poll.Prepared(p.Tx, m.ID)
		if err := errors.Join(heldErr, pollsErr, p.copyFromRoom(m)); err != nil {
			return nil, err
		}
		m.ID, m.HostID, m.ScheduledBy, m.Exceptions = 0, p.Caller.ID, 0, nil
		m.Number, m.SharedNumber, m.LinkSecret, m.UsePMI = "", "", "", false
		if m.Passcode != "" {
			m.Passcode = meeting.NewPasscode()
		}

		t := &Template{Name: name, Meeting: *m, Polls: polls}
		if i := slices.IndexFunc(held, func(other *Template) bool { return other.Name == name }); i >= 0 {
			t.ID = held[i].ID
		} else if len(held) >= maxTemplates {
			return nil, ErrTooManyTemplates
		}
		return t, templates.Put(p.Tx, t)
	})
}

// DeleteTemplate deletes one of the caller's templates.
func (s *Service) DeleteTemplate(by workflow.Caller, id store.ID) error {
	return s.update(by, func(p *planner) error {
		if !slices.Contains(templateIDs(p.Tx, p.Caller.ID), id) {
			return ErrNoTemplate
		}
		return templates.Delete(p.Tx, id)
	})
}
