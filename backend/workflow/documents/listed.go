package documents

import (
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/document"
)

// Listed is [document.FoldersOf] without the folders that the user has lost because their meeting became confidential.
// A list or a search would give its topic away.
func (s *Service) Listed(tx *store.Tx, user *account.User, keywords string, now time.Time) (store.Filter, error) {
	var ids []store.ID
	for id := range document.Folders.Select(tx, document.FoldersOf(tx, user.ID, keywords)) {
		f, err := document.Folders.Get(tx, id)
		if err != nil {
			return store.Filter{}, err
		}
		if f.HostID != user.ID {
			a, err := s.accessTo(tx, f, user, now)
			if err != nil {
				return store.Filter{}, err
			}
			if !a.hosts && !a.attended {
				continue
			}
		}
		ids = append(ids, id)
	}
	return store.Filter{}.Only(ids), nil
}
