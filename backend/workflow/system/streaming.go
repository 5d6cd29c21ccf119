package system

import (
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
)

// Streaming is the section that lists where meetings may be streamed.
var Streaming = Section{"streaming", fault.NewText("直播推流", "Live streaming"), func(s *settings.System) settings.Section { return &s.Streaming }, nil}

// streamAddressChanges names each address that was added or removed. The two lists as a whole would be cut short in the
// audit log, and the change lost.
func streamAddressChanges(before, after []string) (changes audit.Changes) {
	onlyIn := func(list, other []string, label fault.Text) {
		for _, address := range list {
			if !slices.Contains(other, address) {
				changes = append(changes, audit.Detail(label, fault.Untranslated(address)))
			}
		}
	}
	onlyIn(after, before, fault.NewText("允许推流地址", "Address allowed"))
	onlyIn(before, after, fault.NewText("移除推流地址", "Address removed"))
	return changes
}
