package privacy

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/limit"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/workflow"
)

// Service is safe for concurrent use.
type Service struct {
	db      *store.DB
	exports *limit.RateLimiter // An export reads much of the database.
}

// New returns a service.
func New(db *store.DB) *Service { return &Service{db, limit.NewRateLimiter(10, time.Minute)} }

// Export returns a zip file of what is stored about a user. They may ask for it themselves, and so may an administrator
// who may manage them.
func (s *Service) Export(by workflow.Caller, id store.ID) ([]byte, error) {
	if err := by.Require(account.Member); err != nil {
		return nil, err
	}
	c, err := store.Read(s.db, func(tx *store.Tx) (*collector, error) {
		user, err := exportable(tx, by.User, id)
		if err != nil {
			return nil, err
		}
		if !s.exports.Allow(by.User.ID.String(), by.Now) {
			return nil, fault.ErrTooMany
		}
		c := &collector{tx: tx, user: user, own: id == by.User.ID, language: by.Language, files: map[string][]row{}}
		return c, c.collect()
	})
	if err != nil {
		return nil, err
	}
	archive, err := zipOf(c.files, by.Now)
	if err != nil {
		return nil, err
	}
	return archive, s.db.Update(func(tx *store.Tx) error { return by.Actor().Log(tx, audit.ExportedPerson, c.user.Label()) })
}

func exportable(tx *store.Tx, by *account.User, id store.ID) (*account.User, error) {
	user, err := account.Users.Get(tx, id)
	switch {
	case err != nil || id == by.ID:
		return user, err
	case !by.Administers(user):
		return nil, account.ErrNoUser
	}
	return user, by.MayManage(user)
}

func zipOf(files map[string][]row, now time.Time) ([]byte, error) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".json", Method: zip.Deflate, Modified: now})
		if err != nil {
			return nil, err
		}
		var value any = files[name]
		if name == "profile" {
			value = files[name][0]
		}
		encoder := json.NewEncoder(file)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(value); err != nil {
			return nil, errors.Join(err, archive.Close())
		}
	}
	err := archive.Close()
	return content.Bytes(), err
}
