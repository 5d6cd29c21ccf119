package schedule

import (
	"meetclub/backend/base/fault"
	"meetclub/backend/model/audit"
)

// A happening is something that is done to a meeting, as others outside it come to know of it.
type happening struct {
	forAnother audit.Action
}

var (
	created = happening{audit.ScheduledFor}
	changed = happening{audit.RescheduledFor}
	deleted = happening{audit.CancelledFor}
)

// report writes into the audit log who has acted for whom. It names the meeting by its number, since its topic may be confidential.
func (p *planner) report(what happening, m Summary) error {
	if !p.actsForAnother() {
		return nil
	}
	actor := audit.Actor{Name: p.Caller.Label(), Address: p.Address, At: p.Now}
	return actor.Log(p.Tx, what.forAnother, m.Number, audit.Detail(fault.NewText("代表", "For"), fault.Untranslated(p.User.Label())))
}
