package system

import (
	"errors"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/auditlog"
	"meetclub/backend/workflow/backups"
)

// A Safeguard is one control of a security review. The console has its title and advice.
type Safeguard struct {
	Name string `json:"name" enum:"passwordStrength,passwordHistory,passwordExpiry,idleTimeout,sessionLimits,dormant,signInNotice,twoStepAdmins,twoStepMembers,adminNetworks,registration,auditor,auditRetention,syslog,https,backups,encryptedBackups,secretKey"`
	Met  bool   `json:"met"`
}

// Review says which controls are as strict as the level 3 preset would make them, and which of those that are left to the
// operator are in place. origin is the scheme and host by which people reach the server.
func (s *Service) Review(origin string, now time.Time) ([]Safeguard, error) {
	return store.Read(s.DB, func(tx *store.Tx) ([]Safeguard, error) {
		system, systemErr := settings.Stored.Get(tx)
		state, stateErr := settings.StoredSecurityState.Get(tx)
		backup, backupErr := backups.ReadStatus(tx, now)
		forwarding, forwardingErr := auditlog.Status(tx, now)
		preset := system
		preset.TightenToLevel3()
		is, want := system.Security, preset.Security
		auditors := slices.Collect(account.Users.Select(tx, account.Search{Role: account.Auditor, Disabled: new(false)}.Filter(tx)))
		return []Safeguard{
			{"passwordStrength", is.PasswordMinLength == want.PasswordMinLength && is.PasswordKinds == want.PasswordKinds && is.RefuseCommonPasswords},
			{"passwordHistory", is.PasswordHistory == want.PasswordHistory},
			{"passwordExpiry", is.PasswordDays == want.PasswordDays},
			{"idleTimeout", is.IdleMinutes == want.IdleMinutes},
			{"sessionLimits", is.SessionHours == want.SessionHours && is.MaxSessions == want.MaxSessions},
			{"dormant", is.DormantDays == want.DormantDays},
			{"signInNotice", is.SignInNotice},
			{"twoStepAdmins", is.TwoStepAdmins && is.TwoStepGroupAdmins && is.TwoStepAuditors},
			{"twoStepMembers", is.TwoStepMembers},
			{"adminNetworks", is.AdminNetworks != ""},
			{"registration", !system.SignIn.Registration},
			{"auditor", len(auditors) > 0},
			{"auditRetention", state.OwnersAuditDays >= settings.Level3AuditDays},
			{"syslog", forwarding.On && !forwarding.Behind},
			{"https", strings.HasPrefix(origin, "https://")},
			{"backups", backup.Scheduled && !backup.Overdue && !backup.LastGood.IsZero() && backup.LastFailure.IsZero()},
			{"encryptedBackups", backup.Encrypted},
			{"secretKey", s.DB.Sealed()},
		}, errors.Join(systemErr, stateErr, backupErr, forwardingErr)
	})
}
