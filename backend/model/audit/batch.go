package audit

import (
	"fmt"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// namedTargets is how many targets the summary entry of a batch names. Every target also has an entry of its own.
const namedTargets = 10

// Batch collects the entries of a bulk change, one for each target, and stores them together.
type Batch struct {
	Actor   Actor
	entries []*Entry
}

// Add adds the entry that [Actor.Log] would store.
func (b *Batch) Add(action Action, target string, details ...fault.Text) {
	b.entries = append(b.entries, b.Actor.entry(action, target, details))
}

// Len returns how many entries have been added.
func (b *Batch) Len() int { return len(b.entries) }

// Store stores the entries.
func (b *Batch) Store(tx *store.Tx) error { return appendEntries(tx, b.entries...) }

// Finish stores the entries, followed by a summary entry that names the first few targets.
func (b *Batch) Finish(tx *store.Tx, action Action, target string, details ...fault.Text) error {
	var targets []string
	for _, entry := range b.entries[:min(len(b.entries), namedTargets)] {
		targets = append(targets, entry.Target)
	}
	named := fault.NewText(strings.Join(targets, "、"), strings.Join(targets, ", "))
	if more := len(b.entries) - len(targets); more > 0 {
		named = fault.NewText(fmt.Sprintf("%s 及另外 %d 项", named.Chinese, more), fmt.Sprintf("%s and %d more", named.English, more))
	}
	if len(targets) > 0 {
		details = append(details, named)
	}
	b.Add(action, target, details...)
	return b.Store(tx)
}
