package schedule

import (
	"meetclub/backend/model/planning"
	"meetclub/backend/workflow"
)

// SetPreferences changes the caller's working hours and reminder time. A nil value stays as it is.
func (s *Service) SetPreferences(by workflow.Caller, hours *planning.WorkingHours, reminderMinutes *int) (*planning.Preferences, error) {
	return write(s, by, func(p *planner) (*planning.Preferences, error) {
		own, err := planning.PreferencesOf(p.Tx, p.User.ID)
		if err != nil {
			return nil, err
		}
		if workflow.SetIfGiven(&own.Hours, hours); reminderMinutes != nil {
			own.ReminderMinutes = reminderMinutes
		}
		return own, own.Save(p.Tx)
	})
}
