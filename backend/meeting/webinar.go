package meeting

import (
	"slices"
	"time"

	"meetclub/backend/fault"
	"meetclub/backend/store"
	"meetclub/backend/typed"
)

const maxQuestion = 100 // characters

// Why somebody cannot register.
var (
	ErrNoRegistration     = fault.Define(fault.Invalid, "no_registration", "此会议无需报名", "This meeting takes no registration")
	ErrRegistrationClosed = fault.Define(fault.Invalid, "registration_closed", "报名已截止", "Registration has closed")
	ErrQuestionRepeats    = fault.Define(fault.Invalid, "question_repeats", "报名问题不能重复", "Two questions are the same")
)

// Webinar is what a meeting of that kind has beyond the rest.
type Webinar struct {
	Panelists          []store.ID   `json:"panelists,omitempty"` // users; outsiders have passes
	Rehearsal          bool         `json:"rehearsal,omitempty"`
	AnonymousQuestions bool         `json:"anonymousQuestions,omitempty"`
	Registration       Registration `json:"registration,omitzero"`
}

// Registration is how viewers get their personal links. It is for the whole series.
type Registration struct {
	On        bool           `json:"on,omitempty"`
	Manual    bool           `json:"manual,omitempty" doc:"A host approves each registrant."`
	Limit     int            `json:"limit,omitempty" minimum:"0" maximum:"10000" doc:"Of registrants who are approved or waiting; 0 is 10,000."`
	ClosesAt  string         `json:"closesAt,omitempty" doc:"Wall time in the webinar's zone. Without it, registration closes when the last date ends."`
	Questions []FormQuestion `json:"questions,omitempty" maxItems:"20" doc:"Besides the name and e-mail address."`
}

// FormQuestion is a field of the registration page.
type FormQuestion struct {
	Label    string `json:"label"`
	Required bool   `json:"required,omitempty"`
}

// Tidy checks what a host typed.
func (r *Registration) Tidy() (err error) {
	if r.ClosesAt != "" {
		closes, err := ParseWall(r.ClosesAt)
		if err != nil {
			return fault.At("webinar.registration.closesAt", err)
		}
		r.ClosesAt = closes.String()
	}
	for i := range r.Questions {
		q := &r.Questions[i]
		if q.Label, err = typed.Required(q.Label, maxQuestion); err == nil && slices.ContainsFunc(r.Questions[:i], func(o FormQuestion) bool { return o.Label == q.Label }) {
			err = ErrQuestionRepeats
		}
		if err != nil {
			return fault.At("webinar.registration.questions", err)
		}
	}
	return nil
}

// TakesRegistrations returns why not, if it does not.
func (m *Meeting) TakesRegistrations(now time.Time) error {
	r := m.Webinar.Registration
	closes, unset := ParseWall(r.ClosesAt)
	switch _, ahead := m.Next(now); {
	case !r.On:
		return ErrNoRegistration
	case !ahead, unset == nil && !now.Before(closes.In(m.Zone())):
		return ErrRegistrationClosed
	}
	return nil
}
