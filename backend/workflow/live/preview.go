package live

import (
	"errors"

	"meetclub/backend/workflow/live/room"
)

// Preview is what the join screen shows.
type Preview struct {
	Number             string         `json:"number"`
	PasscodeNeeded     bool           `json:"passcodeNeeded" doc:"Until it is given, the topic and the host are empty."`
	Topic              string         `json:"topic"`
	HostName           string         `json:"hostName"`
	MuteOnEntry        bool           `json:"muteOnEntry"`
	RealNames          room.RealNames `json:"realNames" enum:"none,declared,sms" doc:"What a guest must give."`
	Viewer             bool           `json:"viewer" doc:"The caller would only watch, and needs no devices."`
	Name               string         `json:"name" doc:"The one that a personal link was made for."`
	RegistrationNeeded bool           `json:"registrationNeeded"`
	Streamed           bool           `json:"streamed,omitempty" doc:"The meeting is being streamed live."`
}

// Preview checks a claim without taking a seat.
func (r *Rooms) Preview(claim Claim, visitor Visitor) (Preview, error) {
	acc, err := r.checkAccess(claim, visitor)
	p := acc.plan
	hosts := acc.alternativeHost || visitor.User != nil && visitor.User.ID == p.HostID
	preview := Preview{
		Number: p.Number, RealNames: p.RealNames, Viewer: p.Webinar.On && !hosts && !acc.panelist,
		PasscodeNeeded: errors.Is(acc.denied, ErrPasscodeNeeded), RegistrationNeeded: errors.Is(acc.denied, ErrRegistrationNeeded),
	}
	switch {
	case err != nil:
		return Preview{}, err
	case preview.PasscodeNeeded:
		return preview, nil
	case acc.denied != nil && !preview.RegistrationNeeded:
		return Preview{}, acc.denied
	case acc.pass != nil:
		preview.Name = acc.pass.Name
	}
	preview.Topic, preview.HostName, preview.MuteOnEntry = p.Topic, p.HostName, p.Controls.MuteOnEntry && !hosts
	if running := r.find(p.MeetingID); running != nil {
		preview.Streamed = running.summary.Load().streaming
	}
	return preview, nil
}

// PlanOfLink returns the plan of the meeting that a guest's link leads to, but only if the link holds a secret: the
// passcode, a webinar's pass, or for a meeting without a passcode the link's key. A wrong one counts as a guess.
// It never returns the plan of a confidential meeting.
func (r *Rooms) PlanOfLink(claim Claim, guest Visitor) (room.Plan, bool) {
	acc, err := r.checkAccess(claim, guest)
	admitted := err == nil && (acc.denied == nil || errors.Is(acc.denied, ErrRegistrationNeeded))
	if !admitted || acc.plan.Confidential || acc.plan.Passcode == "" && acc.pass == nil && !acc.linked {
		return room.Plan{}, false
	}
	return acc.plan, true
}
