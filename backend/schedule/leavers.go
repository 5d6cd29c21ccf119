package schedule

import (
	"errors"

	"meetclub/backend/meeting"
	"meetclub/backend/store"
)

// Release hands a leaver's meetings to a successor, or cancels them if that is 0.
// It returns the meetings that are no more.
func (p *Planner) Release(leaver, successor store.ID) (gone []store.ID, err error) {
	p.Outbound = nil // the administrator chose none of the addresses
	meetings, err := meeting.HostedBy(p.Tx, leaver)
	if err != nil {
		return nil, err
	}
	var personal []store.ID // goes last: other meetings may use its number
	for _, m := range meetings {
		switch {
		case m.Personal:
			personal = append(personal, m.ID)
		case successor == 0:
			gone, err = append(gone, m.ID), p.cancel(m)
		default:
			err = p.handOver(m, successor)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, id := range personal {
		gone, err = append(gone, id), errors.Join(err, p.forget(id))
	}
	return gone, err
}

func (p *Planner) handOver(m *meeting.Meeting, successor store.ID) error {
	before, err := CardOf(p.Tx, m, p.Origin)
	if err != nil {
		return err
	}
	m.Sequence++
	if err := p.inherit(m); err != nil {
		return err
	}
	m.HostID, m.UsePMI = successor, false
	before.HostID = successor // who must not be told that it is cancelled for them
	if err := meeting.Save(p.Tx, m); err != nil {
		return err
	}
	return p.announceChange(before, m)
}
