package transcripts

import (
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/transcript"
)

// Listed reports whether a user may know of a video or a transcript: they may open it, or it is theirs and not ready yet.
func Listed(tx *store.Tx, user *account.User, r *recording.Recording) bool {
	return r.OwnerID == user.ID && !r.InBin() || mayOpen(tx, user, r)
}

// HasMinutes reports whether a transcript that is [Listed] has minutes that [Service.Minutes] would give the user.
func HasMinutes(tx *store.Tx, user *account.User, r *recording.Recording) (bool, error) {
	m, err := transcript.MinutesOf(tx, r.ID)
	return err == nil && (m.Sent.Revision > 0 || m.Revision > 0 && r.OwnerID == user.ID), err
}
