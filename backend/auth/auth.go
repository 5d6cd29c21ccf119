// Package auth is the workflow of getting in: setting up the owner, signing
// in, and telling whose token this is.
package auth

import (
	"crypto/rand"
	"sync"

	"meetclub/backend/store"
)

// Service signs people in. It is safe for concurrent use.
type Service struct {
	db  *store.DB
	key []byte // signs tokens

	mu         sync.Mutex
	setupToken string // "" once there is an owner
}

// signingKey lives in the database, so that a copy of it keeps everyone signed in.
var signingKey = store.Value[[]byte]{Name: "auth.key"}

// New prepares the service, and makes the signing key on a first start.
func New(db *store.DB) (*Service, error) {
	s := &Service{db: db}
	return s, db.Update(func(tx *store.Tx) (err error) {
		if err := s.armSetup(tx); err != nil {
			return err
		}
		if s.key, err = signingKey.Get(tx); err != nil || s.key != nil {
			return err
		}
		s.key = make([]byte, 32)
		rand.Read(s.key)
		return signingKey.Put(tx, s.key)
	})
}

// Device is where a request comes from.
type Device struct{ Address, Client string }
