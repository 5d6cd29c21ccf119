package meeting

import (
	"slices"

	"meetclub/backend/base/fault"
)

// HiddenTopic stands for a confidential meeting's topic in everything that others can read. It has both languages,
// because it is stored in records that are later read in either.
const HiddenTopic = "保密会议 Confidential"

// ErrConfidential refuses a file or an export.
var ErrConfidential = fault.Define(fault.Forbidden, "confidential", "保密会议不能传送文件或导出内容", "A confidential meeting has no files and no exports")

// PublicTopic returns the topic that people who are not invited may see.
func PublicTopic(topic string, confidential bool) string {
	if confidential {
		return HiddenTopic
	}
	return topic
}

// NeedsInvitation reports whether only the invited get in.
func (o *Options) NeedsInvitation() bool { return o.InviteesOnly || o.Confidential }

// Restricted reports whether the link and the passcode are not enough to get in.
func (o *Options) Restricted() bool { return o.NeedsInvitation() || o.EnterpriseOnly }

// InvitesAddress reports whether the host has typed an e-mail address into the list of invitees.
func (m *Meeting) InvitesAddress(email string) bool { return slices.Contains(m.Invitees.Emails, email) }
