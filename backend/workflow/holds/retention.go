package holds

import (
	"context"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/document"
	"meetclub/backend/model/hold"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow/auditlog"
)

// sweepStep is how many records of each table one transaction looks at, so that other writes never wait long.
const sweepStep = 2000

// Retention deletes the attendance records, polls, questions, meeting materials and audit entries that are past their
// retention period and not held. Only one goroutine may use it.
type Retention struct {
	DB *store.DB

	at progress
}

// progress is how far retention has got under one set of holds. It starts again when they change.
type progress struct {
	holds       []store.ID
	sweeps      sweeps
	heldFolders map[store.ID]bool
}

type sweeps struct{ entries, records, polls, questions store.Sweep }

// Prune deletes everything that is due at now.
func (r *Retention) Prune(ctx context.Context, now time.Time) error {
	system, err := store.Read(r.DB, settings.Stored.Get)
	entriesBefore, before := now.AddDate(0, 0, -system.General.AuditDays), now.AddDate(0, 0, -system.General.RecordDays)
	for moved := true; moved && err == nil && ctx.Err() == nil; {
		var next sweeps
		err = r.DB.Update(func(tx *store.Tx) error {
			r.restartIfHoldsChanged(tx)
			next = r.at.sweeps
			return next.step(tx, entriesBefore, before)
		})
		if moved = next != r.at.sweeps; err == nil {
			r.at.sweeps = next
		}
	}
	if err != nil {
		return err
	}
	return r.pruneFolders(ctx, before)
}

func (r *Retention) restartIfHoldsChanged(tx *store.Tx) {
	if ids := hold.IDs(tx); r.at.heldFolders == nil || !slices.Equal(ids, r.at.holds) {
		fresh := store.Sweep{Limit: sweepStep}
		r.at = progress{ids, sweeps{fresh, fresh, fresh, fresh}, map[store.ID]bool{}}
	}
}

func (s *sweeps) step(tx *store.Tx, entriesBefore, before time.Time) error {
	entriesBefore, err := auditlog.PruneBefore(tx, entriesBefore)
	held := Load(tx)
	return errors.Join(
		err, audit.Prune(tx, entriesBefore, &s.entries, held.Entry), attendance.Prune(tx, before, &s.records, held.Attendance),
		poll.Prune(tx, before, &s.polls, held.Poll), webinar.Prune(tx, before, &s.questions, held.Question), held.Err(),
	)
}

// pruneFolders gives each folder a transaction of its own, because one can be large.
func (r *Retention) pruneFolders(ctx context.Context, before time.Time) error {
	due, err := store.Read(r.DB, func(tx *store.Tx) ([]store.ID, error) { return document.Expired(tx, before), nil })
	for _, id := range due {
		if err != nil || ctx.Err() != nil {
			break
		}
		if r.at.heldFolders[id] {
			continue
		}
		err = r.DB.Update(func(tx *store.Tx) error {
			f, err := document.Folders.Get(tx, id)
			if err != nil || f.At.After(before) || f.EndedAt.After(before) { // It may have been used again meanwhile.
				return err
			}
			if err := Check(tx, (*Scope).Folder, f); err != nil {
				return err
			}
			return document.DeleteFolder(tx, id)
		})
		if r.at.heldFolders[id] = errors.Is(err, ErrHeld); r.at.heldFolders[id] || errors.Is(err, document.ErrNoDocument) {
			err = nil
		}
	}
	return err
}
