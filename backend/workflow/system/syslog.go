package system

import (
	"context"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/syslog"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/auditlog"
	"meetclub/backend/workflow/auth"
)

// Syslog is the section of the settings that says where the audit log is sent.
var Syslog = Section{"syslog", fault.Untranslated("Syslog"), func(s *settings.System) settings.Section { return &s.Syslog }, testSyslog}

func testSyslog(ctx context.Context, system settings.System, _ string, _ fault.Language) (TestResult, error) {
	if !system.Syslog.On() {
		return TestResult{}, fault.InField("receiver", fault.ErrRequired)
	}
	if err := system.Syslog.Send(ctx, []syslog.Message{{At: time.Now(), Kind: "test", Text: []byte(`{"test":true}`)}}); err != nil {
		return TestResult{}, auth.ErrService.With("error", err)
	}
	return TestResult{}, nil
}

func (s *Service) checkSyslog(w *warnings, now time.Time) {
	status, _ := store.Read(s.DB, func(tx *store.Tx) (auditlog.Forwarding, error) { return auditlog.Status(tx, now) }) // The audit screen reports a failed read.
	switch {
	case status.Problem != "":
		w.add("审计日志未能发往 Syslog 服务器（%d 条待发），将会重试。原因：%s", "The audit log is not reaching the syslog receiver (%d waiting), and will be tried again. The reason: %s", status.Waiting, status.Problem)
	case status.Behind:
		w.add("审计日志的 Syslog 外发有延迟，还有 %d 条待发。", "The syslog receiver is behind the audit log (%d waiting).", status.Waiting)
	}
}
