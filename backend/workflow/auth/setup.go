package auth

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
)

// ErrSetupLink refuses a setup link that is wrong, has been used, or was printed by an earlier start of the server.
var ErrSetupLink = fault.Define(fault.Invalid, "bad_setup_link",
	"初始化链接无效或已使用，请打开服务器最近一次启动时显示的链接",
	"This set-up link is wrong or used; open the one that the server printed when it last started")

// NewOwner describes the first account, which becomes the owner.
type NewOwner struct {
	Email, Phone, DisplayName, Password string
	From                                string // the client's IP address, or empty if the owner comes from environment variables
}

func (s *Service) createSetupToken(tx *store.Tx) error {
	count, err := account.Users.Count(tx)
	if count == 0 {
		s.setupToken = rand.Text()
	}
	return err
}

// SetupToken returns the secret in the setup link, or "" if there already is an owner.
func (s *Service) SetupToken() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.setupToken
}

// SetUp creates the owner. It succeeds only once.
func (s *Service) SetUp(token string, owner NewOwner) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.setupToken == "" || subtle.ConstantTimeCompare([]byte(token), []byte(s.setupToken)) != 1 {
		return ErrSetupLink
	}
	password, err := AcceptPassword(s.db, owner.Password, &account.User{})
	if err != nil {
		return fault.InField("password", err)
	}
	user := &account.User{
		Email: owner.Email, Phone: owner.Phone, DisplayName: cmp.Or(owner.DisplayName, account.DefaultName(strings.ToLower(cmp.Or(owner.Email, owner.Phone)))),
		Password: password.Hash, Role: account.Owner, Type: account.OnPremises,
	}
	if err := s.db.Update(func(tx *store.Tx) error {
		by := audit.Actor{Address: owner.From, At: time.Now()}
		if err := account.Save(tx, user, by.At); err != nil {
			return err
		}
		return by.Log(tx, audit.AddedUser, user.Label(), audit.Detail(account.RoleField, user.Role.Name()))
	}); err != nil {
		return err
	}
	s.setupToken = ""
	return nil
}
