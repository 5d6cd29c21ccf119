// Package backups is the workflow of the backups that the server makes itself: their schedule, their history, and how
// many are kept. Package server supplies the function that writes one.
//
// A backup holds the owner's credentials. So nothing here reads one out, no caller names a path, and only the owner
// chooses the key that they are encrypted to.
package backups

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"filippo.io/age"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/workflow"
)

// An Order describes one backup to write.
type Order struct {
	File       string
	Recordings bool
	Recipients []age.Recipient
}

// Service is safe for concurrent use, except that only one goroutine may call [Service.Maintain].
type Service struct {
	DB       *store.DB
	Folder   string                             // where the backups go
	SameDisk func() bool                        // whether that is on the data folder's disk
	Write    func(context.Context, Order) error // writes a backup, and keeps it only if it restores
	Wake     func()                             // wakes the job that calls Maintain

	blob.Backing // With a remote store, a backup is made and tried in Folder, and then moved there.

	requested, running atomic.Bool
	pausedUntil        time.Time // set when a run could not be recorded, so that it is not repeated at once
}

// Overview is all that the console shows.
type Overview struct {
	Plan    Plan
	Runs    []Run           // newest first
	Missing map[string]bool // the files of good runs that are no longer in the folder
	Next    time.Time       // zero without a schedule
	Running bool
}

// Overview reads the plan and the history.
func (s *Service) Overview(by workflow.Caller) (Overview, error) {
	if err := by.Require(account.Admin); err != nil {
		return Overview{}, err
	}
	// This is read before the history, so that a run which ends in between shows in at least one of them.
	running := s.busy()
	plan, runs, err := s.read()
	return Overview{plan, runs, s.missing(runs), due(plan, runs), running}, err
}

func (s *Service) busy() bool { return s.requested.Load() || s.running.Load() }

func (s *Service) read() (plan Plan, runs []Run, err error) {
	err = s.DB.View(func(tx *store.Tx) (err error) {
		if plan, err = storedPlan.Get(tx); err == nil {
			runs, err = history.Get(tx)
		}
		return err
	})
	return plan, runs, err
}

// Change is what to set in the plan. A nil field stays as it is.
type Change struct {
	Enabled    *bool
	Frequency  *Frequency
	Weekday    *time.Weekday
	Time       *string
	Timezone   *string
	Keep       *int
	Recordings *bool
}

// Edit changes the schedule. A lower number to keep takes effect after the next good backup.
func (s *Service) Edit(by workflow.Caller, change Change) error {
	return s.changePlan(by, account.Admin, func(plan *Plan) error {
		workflow.SetIfGiven(&plan.Enabled, change.Enabled)
		workflow.SetIfGiven(&plan.Frequency, change.Frequency)
		workflow.SetIfGiven(&plan.Weekday, change.Weekday)
		workflow.SetIfGiven(&plan.Time, change.Time)
		workflow.SetIfGiven(&plan.Timezone, change.Timezone)
		workflow.SetIfGiven(&plan.Keep, change.Keep)
		workflow.SetIfGiven(&plan.Recordings, change.Recordings)
		return plan.validate()
	})
}

// SetRecipient sets the age public key that new backups are encrypted to, or removes it. Only the owner may.
func (s *Service) SetRecipient(by workflow.Caller, recipient string) error {
	return s.changePlan(by, account.Owner, func(plan *Plan) error {
		if plan.Recipient = strings.TrimSpace(recipient); plan.Recipient == "" {
			return nil
		}
		if _, err := ParseRecipient(plan.Recipient); err != nil {
			return fault.InField("recipient", err)
		}
		return nil
	})
}

func (s *Service) changePlan(by workflow.Caller, needs account.Role, change func(*Plan) error) error {
	if err := by.Require(needs); err != nil {
		return err
	}
	return s.DB.Update(func(tx *store.Tx) error {
		before, err := storedPlan.Get(tx)
		after := before
		if err := cmp.Or(err, change(&after)); err != nil || after == before {
			return err
		}
		if after.Enabled && !before.Enabled {
			after.EnabledAt = by.Now
		}
		if after.Enabled != before.Enabled || after.Timing != before.Timing {
			after.TimedAt = by.Now
		}
		return errors.Join(storedPlan.Put(tx, after), by.Actor().Log(tx, audit.ChangedSettings, "", describeChanges(before, after)...))
	})
}

func describeChanges(before, after Plan) audit.Changes {
	weekday := func(p Plan) fault.Text {
		return fault.NewText("周"+string([]rune("日一二三四五六")[p.Weekday]), p.Weekday.String())
	}
	changes := audit.Changes{fault.NewText("备份", "Backups")}
	changes.Bool(fault.NewText("定时备份", "Scheduled"), before.Enabled, after.Enabled)
	changes.Phrase(fault.NewText("频率", "How often"), frequencies[before.Frequency].name, frequencies[after.Frequency].name)
	changes.Phrase(fault.NewText("日期", "Day"), weekday(before), weekday(after))
	changes.Text(fault.NewText("时间", "Time"), before.Time, after.Time)
	changes.Text(fault.NewText("时区", "Time zone"), before.Timezone, after.Timezone)
	changes.Number(fault.NewText("保留份数", "Backups to keep"), before.Keep, after.Keep)
	changes.Bool(fault.NewText("包含云录制", "With recordings"), before.Recordings, after.Recordings)
	changes.Text(fault.NewText("加密公钥", "Public key"), before.Recipient, after.Recipient)
	return changes
}

// Start has a backup made now, in the background. While one is being made, it does nothing.
func (s *Service) Start(by workflow.Caller) error {
	if err := by.Require(account.Admin); err != nil {
		return err
	}
	if s.running.Load() || !s.requested.CompareAndSwap(false, true) {
		return nil
	}
	defer s.Wake()
	// A backup to another disk is still worth making when the data folder's is full.
	return s.DB.UpdateOrDefer(func(tx *store.Tx) error { return by.Actor().Log(tx, audit.StartedBackup, "") })
}
