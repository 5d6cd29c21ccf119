package backups

import (
	"cmp"
	"fmt"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

const (
	// keptFailures is how many failed runs stay in the history.
	keptFailures = 5
	// retryDelay is how long after a failure the schedule tries again.
	retryDelay = time.Hour
	// lateAfter is how long past its period the last backup counts as old. It leaves time for a large one to finish.
	lateAfter = 3 * time.Hour
	// failureNotice is how long the dashboard warns of a failure that no schedule will put right.
	failureNotice = 24 * time.Hour
)

// Run is one attempt at a backup. One without a problem has been restored on trial.
type Run struct {
	At         time.Time  `json:"at"`
	File       string     `json:"file,omitempty"` // its name in the folder
	Size       int64      `json:"size,omitempty"`
	Manual     bool       `json:"manual,omitempty"`
	Encrypted  bool       `json:"encrypted,omitempty"`
	Recordings bool       `json:"recordings,omitempty"`
	Waiting    bool       `json:"waiting,omitempty"` // It is still to be moved to the remote store.
	Problem    fault.Text `json:"problem,omitzero"`
}

// Failed reports whether the run left no backup.
func (r Run) Failed() bool { return r.Problem != fault.Text{} }

// history lists the runs, newest first.
var history = store.Value[[]Run]{Name: "backups.history"}

// due returns when the schedule makes its next backup, which is in the past if the server was down at that time.
// It is zero without a schedule.
func due(plan Plan, runs []Run) time.Time {
	if !plan.Enabled {
		return time.Time{}
	} else if len(runs) == 0 {
		return plan.next(plan.TimedAt)
	}
	next := plan.next(latest(plan.TimedAt, runs[0].At))
	if retry := runs[0].At.Add(retryDelay); runs[0].Failed() && retry.Before(next) {
		return retry
	}
	return next
}

// Status sums up the backups.
type Status struct {
	Scheduled   bool
	Encrypted   bool       // a public key is set, so new backups are encrypted
	LastGood    time.Time  // zero if there has been none
	LastFailure time.Time  // zero unless the latest run failed
	Problem     fault.Text // why it failed
	Overdue     bool       // the schedule should have made a newer backup by now
}

// ReadStatus reads the state of the backups.
func ReadStatus(tx *store.Tx, now time.Time) (Status, error) {
	plan, planErr := storedPlan.Get(tx)
	runs, runsErr := history.Get(tx)
	status := Status{Scheduled: plan.Enabled, Encrypted: plan.Recipient != ""}
	for i, run := range runs {
		if !run.Failed() {
			status.LastGood = run.At
			break
		} else if i == 0 {
			status.LastFailure, status.Problem = run.At, run.Problem
		}
	}
	status.Overdue = plan.Enabled && now.Sub(latest(status.LastGood, plan.EnabledAt)) > plan.period()+lateAfter
	return status, cmp.Or(planErr, runsErr)
}

// Warnings returns what the dashboard says about the backups.
func (s Status) Warnings(now time.Time) (warnings []fault.Text) {
	if !s.LastFailure.IsZero() && (s.Scheduled || now.Sub(s.LastFailure) < failureNotice) {
		warnings = append(warnings, fault.NewText("最近一次备份失败："+s.Problem.Chinese, "The last backup failed: "+s.Problem.English))
	}
	switch hours := int(now.Sub(s.LastGood).Hours()); {
	case !s.Overdue:
	case s.LastGood.IsZero():
		warnings = append(warnings, fault.NewText("定时备份尚未成功过，请查看系统设置 → 备份。", "No scheduled backup has succeeded yet. See System settings → Backups."))
	default:
		warnings = append(warnings, fault.NewText(
			fmt.Sprintf("已有 %d 小时没有成功备份，请查看系统设置 → 备份。", hours),
			fmt.Sprintf("The last good backup is %d hours old. See System settings → Backups.", hours)))
	}
	return warnings
}
