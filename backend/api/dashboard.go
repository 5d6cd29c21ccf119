package api

import (
	"cmp"
	"fmt"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/audit"
	"meetclub/backend/fault"
	"meetclub/backend/live"
	"meetclub/backend/store"
	"meetclub/backend/webhook"
)

func (a *API) dashboardRoutes() {
	handle(a, route{"GET /dashboard", admins, "Count users and seats, and list the live rooms"}, a.readDashboard)
	handle(a, route{"GET /dashboard/rooms/{number}", admins, "List a live room's people, with their loss, delay and path"}, a.listConnections)
	handle(a, route{"DELETE /dashboard/rooms/{number}", admins, "End a live room for everyone"}, a.shutRoom)
}

type dashboard struct {
	Users    int            `json:"users"`
	Disabled int            `json:"disabled"`
	Groups   int            `json:"groups"`
	Seats    []seatCount    `json:"seats"`
	Rooms    []live.Summary `json:"rooms"`
	Warnings []string       `json:"warnings" doc:"What an administrator should see to."`
}

func (a *API) readDashboard(c *call, _ *none) (dashboard, error) {
	return store.Read(a.DB, func(tx *store.Tx) (dashboard, error) {
		seats := account.NewSeats(tx, c.Now)
		counts, seatsErr := countSeats(seats, account.WholeAccount)
		groups, groupsErr := account.Groups.Count(tx)
		usage := seats.Usage(account.WholeAccount)
		return dashboard{usage.Users, usage.Disabled, groups, counts, listed(a.Rooms.List()), a.warnings(tx, c)}, cmp.Or(seatsErr, groupsErr)
	})
}

type byNumber struct {
	Number string `path:"number"`
}

func (a *API) listConnections(_ *call, in *byNumber) ([]live.Connection, error) {
	return a.Rooms.Connections(in.Number)
}

func (a *API) shutRoom(c *call, in *byNumber) (none, error) {
	topic, err := a.Rooms.Shut(in.Number)
	if err != nil {
		return none{}, err
	}
	return none{}, a.DB.Update(func(tx *store.Tx) error {
		return c.actor().Did(tx, audit.EndedMeeting, in.Number, fault.Verbatim(topic))
	})
}

const (
	// CertificateNotice is how long before its end a certificate is warned of. Automatic ones are renewed earlier.
	CertificateNotice = 14 * 24 * time.Hour
	// diskNotice is how far above the reserve the disk is warned of: a few hours of recording.
	diskNotice = 5 << 30
)

func (a *API) warnings(tx *store.Tx, c *call) []string {
	warnings := []string{}
	warn := func(chinese, english string, args ...any) {
		warnings = append(warnings, fmt.Sprintf(fault.Say(chinese, english).In(c.Language), args...))
	}
	for _, missing := range a.Studio.Missing() {
		warnings = append(warnings, missing.In(c.Language))
	}
	switch free, err := a.Studio.Disk.Free(); {
	case err != nil || free < a.Studio.Disk.Reserve:
		warn("数据目录所在磁盘的剩余空间不足 %d MB，云录制已暂停使用。", "The data folder’s disk has under %d MB left, so cloud recording is off.", a.Studio.Disk.Reserve>>20)
	case free < a.Studio.Disk.Reserve+diskNotice:
		warn("数据目录所在磁盘仅剩 %.1f GB，请清理录制或扩容。", "The data folder’s disk has only %.1f GB left. Delete some recordings, or add space.", float64(free)/(1<<30))
	}
	if a.Reach.Expiry != nil {
		switch expiry := a.Reach.Expiry(); {
		case expiry.IsZero():
			warn("尚未取得 HTTPS 证书，原因见服务器日志。", "There is no HTTPS certificate yet. The server’s log says why.")
		case expiry.Before(c.Now):
			warn("HTTPS 证书已于 %s 过期，请更换。", "The HTTPS certificate expired on %s. Please replace it.", expiry.Format(time.DateOnly))
		case expiry.Sub(c.Now) < CertificateNotice:
			warn("HTTPS 证书将于 %s 到期，请及时更换。", "The HTTPS certificate expires on %s. Please renew it.", expiry.Format(time.DateOnly))
		}
	}
	endpoints, _ := webhook.All(tx) // their own screen reports a failure
	for _, e := range endpoints {
		if e.Failures > 2 {
			warn("发往 %s 的 Webhook 持续失败：%s", "The webhook to %s keeps failing: %s", hostOnly(e.URL), e.Problem)
		}
	}
	return warnings
}
