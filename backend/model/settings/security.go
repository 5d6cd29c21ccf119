package settings

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
)

// Security holds the rules for passwords, sessions and administrators. Each is off by default.
type Security struct {
	PasswordMinLength     int  `json:"passwordMinLength" minimum:"8" maximum:"64"`
	PasswordKinds         int  `json:"passwordKinds" minimum:"1" maximum:"4" doc:"How many of lower case, upper case, digits and other characters a password has."`
	PasswordHistory       int  `json:"passwordHistory" minimum:"0" maximum:"24" doc:"How many of a user's latest passwords, the present one included, cannot be set again."`
	PasswordDays          int  `json:"passwordDays" minimum:"0" maximum:"3650" doc:"Until a password expires. 0 is never."`
	PasswordWarningDays   int  `json:"passwordWarningDays" minimum:"1" maximum:"90"`
	RefuseCommonPasswords bool `json:"refuseCommonPasswords"`

	IdleMinutes  int  `json:"idleMinutes" minimum:"0" maximum:"10080" doc:"0 is no idle timeout."`
	SessionHours int  `json:"sessionHours" minimum:"0" maximum:"720" doc:"The longest session. 0 leaves it at 12 hours, or 30 days with remember."`
	MaxSessions  int  `json:"maxSessions" minimum:"0" maximum:"100" doc:"For each user. One more sign-in ends the oldest. 0 is no limit."`
	DormantDays  int  `json:"dormantDays" minimum:"0" maximum:"3650" doc:"An account that is unused for this long is disabled. 0 is never."`
	SignInNotice bool `json:"signInNotice" doc:"Tells each user of their last sign-in, and of the failures since."`

	AdminNetworks string `json:"adminNetworks" maxLength:"4000" doc:"The addresses and networks from which administrators may work, one on each line. Empty is any."`

	TwoStepAdmins      bool `json:"twoStepAdmins" doc:"Requires two-step verification of the owner and the administrators."`
	TwoStepGroupAdmins bool `json:"twoStepGroupAdmins"`
	TwoStepAuditors    bool `json:"twoStepAuditors"`
	TwoStepMembers     bool `json:"twoStepMembers"`
}

// Secrets implements [Section].
func (*Security) Secrets() (map[string]*string, string) { return nil, "" }

// Normalize implements [Section].
func (s *Security) Normalize() error {
	networks, err := normalize.Networks(s.AdminNetworks)
	lines := make([]string, len(networks))
	for i, network := range networks {
		lines[i] = network.String()
	}
	s.AdminNetworks = strings.Join(lines, "\n")
	return fault.InField("adminNetworks", err)
}

// AllowsAdminAt reports whether administrators may work from an IP address.
func (s *Security) AllowsAdminAt(address string) bool {
	networks, _ := normalize.Networks(s.AdminNetworks) // They were checked when they were saved.
	ip, _ := netip.ParseAddr(address)                  // A malformed address is in no network.
	return len(networks) == 0 || slices.ContainsFunc(networks, func(network netip.Prefix) bool { return network.Contains(ip.Unmap().WithZone("")) })
}

// SecurityState is what is remembered about the rules besides their values.
type SecurityState struct {
	// These say when each rule was last turned on. Time before that does not count against anybody.
	IdleSince    time.Time `json:"idleSince,omitzero"`
	DormantSince time.Time `json:"dormantSince,omitzero"`
	ExpirySince  time.Time `json:"expirySince,omitzero"`

	// OwnersAuditDays is the retention of the audit log as the owner last set it. Administrators cannot go below it.
	OwnersAuditDays int `json:"ownersAuditDays,omitempty"`
}

// StoredSecurityState holds the [SecurityState].
var StoredSecurityState = store.Value[SecurityState]{Name: "securityState"}

// Follow notes which rules a change of the settings has turned on.
func (s *SecurityState) Follow(before, after Security, now time.Time) {
	note := func(since *time.Time, before, after int) {
		if before == 0 && after > 0 {
			*since = now
		}
	}
	note(&s.IdleSince, before.IdleMinutes, after.IdleMinutes)
	note(&s.DormantSince, before.DormantDays, after.DormantDays)
	note(&s.ExpirySince, before.PasswordDays, after.PasswordDays)
}

// Level3AuditDays is the longest that six months can be, which is how long the Cybersecurity Law asks for logs to be kept.
const Level3AuditDays = 184

// TightenToLevel3 applies the values that assessors of MLPS level 3 (GB/T 22239-2019) commonly ask for. The standard names
// the controls, and leaves most numbers open. A value that is already stricter stays.
func (s *System) TightenToLevel3() {
	atMost := func(limit *int, most int) {
		if *limit == 0 || *limit > most {
			*limit = most
		}
	}
	rules := &s.Security
	rules.PasswordMinLength, rules.PasswordKinds, rules.PasswordHistory = max(rules.PasswordMinLength, 10), max(rules.PasswordKinds, 3), max(rules.PasswordHistory, 5)
	atMost(&rules.PasswordDays, 90)
	atMost(&rules.IdleMinutes, 30)
	atMost(&rules.SessionHours, 12)
	atMost(&rules.MaxSessions, 3)
	atMost(&rules.DormantDays, 90)
	rules.RefuseCommonPasswords, rules.SignInNotice = true, true
	rules.TwoStepAdmins, rules.TwoStepGroupAdmins, rules.TwoStepAuditors = true, true, true
	s.General.AuditDays = max(s.General.AuditDays, Level3AuditDays)
	s.SignIn.Registration = false
}
