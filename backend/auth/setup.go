package auth

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"strings"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/fault"
	"meetclub/backend/store"
	"meetclub/backend/typed"
)

// ErrSetupLink refuses a set-up link that is wrong, used or from an earlier start.
var ErrSetupLink = fault.Define(fault.Invalid, "bad_setup_link",
	"初始化链接无效或已使用，请打开服务器最近一次启动时显示的链接",
	"This set-up link is wrong or used; open the one that the server printed when it last started")

// NewOwner is the first account.
type NewOwner struct{ Email, Phone, DisplayName, Password string }

func (s *Service) armSetup(tx *store.Tx) error {
	count, err := account.Users.Count(tx)
	if count == 0 {
		s.setupToken = rand.Text()
	}
	return err
}

// SetupToken is the secret of the set-up link, or "" if there is an owner.
func (s *Service) SetupToken() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.setupToken
}

// SetUp creates the owner, once.
func (s *Service) SetUp(token string, owner NewOwner) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.setupToken == "" || subtle.ConstantTimeCompare([]byte(token), []byte(s.setupToken)) != 1 {
		return ErrSetupLink
	}
	user, err := owner.user()
	if err != nil {
		return err
	}
	if err := s.db.Update(func(tx *store.Tx) error { return account.Users.Put(tx, user) }); err != nil {
		return err
	}
	s.setupToken = ""
	return nil
}

func (o NewOwner) user() (user *account.User, err error) {
	user = &account.User{Role: account.Owner, Type: account.OnPremises, CreatedAt: time.Now()}
	if user.Email, err = typed.Email(o.Email); err != nil {
		return nil, fault.At("email", err)
	}
	if o.Phone != "" {
		if user.Phone, err = typed.Phone(o.Phone); err != nil {
			return nil, fault.At("phone", err)
		}
	}
	mailbox, _, _ := strings.Cut(user.Email, "@")
	if user.DisplayName, err = typed.Required(cmp.Or(o.DisplayName, mailbox), typed.MaxName); err != nil {
		return nil, fault.At("displayName", err)
	}
	if user.Password, err = account.HashPassword(o.Password); err != nil {
		return nil, fault.At("password", err)
	}
	return user, nil
}
