package system

import (
	"errors"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow"
)

// Errors for a change of the security settings.
var (
	ErrAuditDays  = fault.Define(fault.Forbidden, "below_owners_retention", "所有者要求审计日志至少保留 {days} 天", "The owner has set the audit log to be kept for at least {days} days")
	ErrOwnNetwork = fault.Define(fault.Invalid, "own_network_missing",
		"您当前的地址 {address} 不在其中，保存后您将无法继续管理", "Your own address, {address}, is not among them, so you would shut yourself out")
)

var ownersAuditDays = fault.NewText("管理员不能低于的审计日志保留天数", "Days of audit log that administrators must keep")

// guardAuditDays remembers the retention of the audit log that the owner sets, and refuses a shorter one from anybody else.
func guardAuditDays(tx *store.Tx, by workflow.Caller, days int) error {
	state, err := settings.StoredSecurityState.Get(tx)
	switch {
	case err != nil:
		return err
	case by.User.Role == account.Owner:
		var changes audit.Changes
		if changes.Number(ownersAuditDays, state.OwnersAuditDays, days); changes == nil {
			return nil
		}
		state.OwnersAuditDays = days
		return errors.Join(settings.StoredSecurityState.Put(tx, state), by.Actor().Log(tx, audit.ChangedSettings, "", changes...))
	case days < state.OwnersAuditDays:
		return fault.InField("auditDays", ErrAuditDays.With("days", state.OwnersAuditDays))
	}
	return nil
}

// followSecurity checks a change of the security rules, and notes which of them it turns on.
func followSecurity(tx *store.Tx, by workflow.Caller, before, after settings.Security) error {
	if after.AdminNetworks != before.AdminNetworks && !after.AllowsAdminAt(by.Address) {
		return fault.InField("adminNetworks", ErrOwnNetwork.With("address", by.Address))
	}
	state, err := settings.StoredSecurityState.Get(tx)
	state.Follow(before, after, by.Now)
	return errors.Join(err, settings.StoredSecurityState.Put(tx, state))
}

// PreviewLevel3 describes each setting that [Service.ApplyLevel3] would change.
func (s *Service) PreviewLevel3(by workflow.Caller) ([]fault.Text, error) {
	return store.Read(s.DB, func(tx *store.Tx) ([]fault.Text, error) {
		before, systemErr := settings.Stored.Get(tx)
		state, stateErr := settings.StoredSecurityState.Get(tx)
		after := before
		after.TightenToLevel3()
		changes := settingsChanges(before, after)
		if by.User.Role == account.Owner && state.OwnersAuditDays < settings.Level3AuditDays {
			changes.Number(ownersAuditDays, state.OwnersAuditDays, after.General.AuditDays)
		}
		return changes, errors.Join(systemErr, stateErr)
	})
}

// ApplyLevel3 tightens the settings to the preset for MLPS level 3.
func (s *Service) ApplyLevel3(by workflow.Caller) error {
	_, err := s.changeSettings(by, fault.NewText("等保三级预设", "Level 3 preset"), func(tx *store.Tx, system *settings.System) error {
		system.TightenToLevel3()
		return guardAuditDays(tx, by, system.General.AuditDays)
	})
	return err
}
