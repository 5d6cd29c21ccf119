package schedule

import (
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/dialplan"
	"meetclub/backend/model/settings"
)

// findDialIn notes how the meeting can be called, if it can. The summary must have its room's number and options.
func (c *Summary) findDialIn(tx *store.Tx, policy settings.Policy) (err error) {
	if c.Options.AdmitsCallers() && !c.Webinar.Registration.On && policy.Of(settings.RealNames).Value != settings.On {
		c.dialIn, err = dialplan.DialInFor(tx, c.Number, c.TelephonePasscode())
	}
	return err
}

// dialInLines returns the part of an invitation about the telephone. The holder of a personal link gets none, because it
// would give away the passcode.
func (c Summary) dialInLines(lang fault.Language) (lines []string) {
	if c.dialIn == nil || c.pass != "" {
		return nil
	}
	if lines = []string{""}; len(c.dialIn.Numbers) > 0 {
		lines = append(lines, fault.NewText("电话入会：", "Join by telephone:").In(lang))
	}
	for _, n := range c.dialIn.Numbers {
		// Mail and chat programs find a number with its pauses by themselves, and show it as a link.
		oneTap := strings.ReplaceAll(strings.TrimPrefix(n.Link, "tel:"), "%23", "#")
		lines = append(lines, strings.TrimSpace(n.Number+" "+n.Label), fault.NewText("一键拨号：", "One tap: ").In(lang)+oneTap)
	}
	if c.dialIn.SIPAddress != "" {
		lines = append(lines, fault.NewText("会议室终端（SIP）：", "Room system (SIP): ").In(lang)+c.dialIn.SIPAddress)
	}
	if c.dialIn.Passcode != c.Passcode {
		lines = append(lines, fault.NewText("电话入会密码：", "Telephone passcode: ").In(lang)+c.dialIn.Passcode)
	}
	return lines
}
