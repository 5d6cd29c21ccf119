package system

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/workplace"
	"meetclub/backend/model/account"
	"meetclub/backend/model/webhook"
	"meetclub/backend/workflow/backups"
)

const (
	// CertificateNotice is how long before a certificate expires the dashboard warns. Automatic ones are renewed before that.
	CertificateNotice = 14 * 24 * time.Hour
	// diskNotice is the free space above the reserve, in bytes, below which the dashboard warns. It holds a few hours of recording.
	diskNotice = 5 << 30
)

var diskFullAlert = fault.NewText("数据目录所在磁盘已满，任何修改都无法保存。请立即清理或扩容，之后无需重启。",
	"The data folder’s disk is full, so nothing can be saved. Free or add some space now; no restart is needed.")

// Alerts lists what stops the server from working right now.
func (s *Service) Alerts() []fault.Text {
	if s.DB.DiskFull() {
		return []fault.Text{diskFullAlert}
	}
	return nil
}

// Warnings lists the alerts, and after them the less urgent problems that an administrator should see to.
func (s *Service) Warnings(ctx context.Context, now time.Time) []fault.Text {
	w := warnings(append(s.Alerts(), s.Recordings.MissingTools(ctx)...))
	w = append(w, ClusterWarnings(s.Nodes())...)
	s.checkDisk(&w)
	s.checkStorage(&w)
	s.checkCertificate(&w, now)
	s.checkWebhooks(&w)
	s.checkMail(&w, now)
	s.checkSyncs(&w)
	s.checkBackups(&w, now)
	s.checkSyslog(&w, now)
	return w
}

type warnings []fault.Text

func (w *warnings) add(chinese, english string, args ...any) {
	*w = append(*w, fault.NewText(fmt.Sprintf(chinese, args...), fmt.Sprintf(english, args...)))
}

func (s *Service) checkSyncs(w *warnings) {
	for _, kind := range workplace.Kinds {
		name := account.Source(kind).Name()
		if state := s.StaffSync.State(kind); state.Report.Held {
			w.add(name.Chinese+"的同步将停用 %d 人，正在等待管理员在系统设置中确认。", "The sync of "+name.English+" would disable %d people, and waits for you to confirm it in the system settings.", state.Report.Leavers)
		} else if state.Err != nil {
			*w = append(*w, fault.NewText(name.Chinese+"的同步失败，详见系统设置。", "The sync of "+name.English+" has failed. The system settings say why."))
		}
	}
}

func (s *Service) checkBackups(w *warnings, now time.Time) {
	// The backups screen reports a failed read.
	status, _ := store.Read(s.DB, func(tx *store.Tx) (backups.Status, error) { return backups.ReadStatus(tx, now) })
	*w = append(*w, status.Warnings(now)...)
}

func (s *Service) checkDisk(w *warnings) {
	disk := s.Recordings.Disk
	switch free, err := disk.Free(); {
	case s.DB.DiskFull(): // There is an alert for this already.
	case err != nil || free < disk.Reserve:
		w.add("数据目录所在磁盘的剩余空间不足 %d MB，云录制已暂停使用。", "The data folder’s disk has under %d MB left, so cloud recording is off.", disk.Reserve>>20)
	case free < disk.Reserve+diskNotice:
		w.add("数据目录所在磁盘仅剩 %.1f GB，请清理录制或扩容。", "The data folder’s disk has only %.1f GB left. Delete some recordings, or add space.", float64(free)/(1<<30))
	}
}

func (s *Service) checkCertificate(w *warnings, now time.Time) {
	if s.CertificateExpiry == nil {
		return
	}
	switch expiry := s.CertificateExpiry(); {
	case expiry.IsZero():
		w.add("尚未取得 HTTPS 证书，原因见服务器日志。", "There is no HTTPS certificate yet. The server’s log says why.")
	case expiry.Before(now):
		w.add("HTTPS 证书已于 %s 过期，请更换。", "The HTTPS certificate expired on %s. Please replace it.", expiry.Format(time.DateOnly))
	case expiry.Sub(now) < CertificateNotice:
		w.add("HTTPS 证书将于 %s 到期，请及时更换。", "The HTTPS certificate expires on %s. Please renew it.", expiry.Format(time.DateOnly))
	}
}

func (s *Service) checkWebhooks(w *warnings) {
	endpoints, _ := store.Read(s.DB, webhook.All) // The webhooks screen reports a failed read.
	for _, e := range endpoints {
		if e.Failures > 2 {
			w.add("发往 %s 的 Webhook 持续失败：%s", "The webhook to %s keeps failing: %s", hostOnly(e.URL), e.Problem)
		}
	}
}

func (s *Service) checkMail(w *warnings, now time.Time) {
	current, err := s.Settings(now)
	if err != nil || !current.System.Mail.On() { // The settings screen reports a failed read.
		return
	}
	if cmp.Or(s.DomainFlag, current.System.General.Domain) == "" {
		w.add("请设置域名（系统设置 → 常规）。设置之前，邮件中只有会议号和密码，没有入会链接。",
			"Please set domain (System settings → General). Until then, mail gives the number and passcode without a link.")
	}
	queue := current.Outbox
	if queue.Held.Reply != "" {
		w.add("有 %d 封邮件尚未发出，将会重试。最近一次的原因：%s", "Mail is waiting and will be tried again (%d in all). The latest reason: %s", queue.Waiting, queue.Held.Reply)
	}
	if now.Sub(queue.Dropped.At) < 24*time.Hour {
		w.add("发给 %s 的邮件无法送达：%s", "A mail to %s could not be delivered: %s", queue.Dropped.To, queue.Dropped.Reply)
	}
}
