package auth

import (
	"errors"

	"meetclub/backend/account"
	"meetclub/backend/fault"
	"meetclub/backend/store"
	"meetclub/backend/typed"
)

// ErrWrongPassword is also what an unknown name gets.
var ErrWrongPassword = fault.Define(fault.WrongPassword, "wrong_password", "登录失败，用户名或密码错误", "Login failed, incorrect username or password")

// Credentials are what the sign-in form sends.
type Credentials struct {
	Name, Password string
	Remember       bool
}

// SignIn trades an e-mail address or phone number and its password for a token.
func (s *Service) SignIn(c Credentials, from Device) (string, error) {
	address, _ := typed.Address(c.Name) // a malformed one finds nobody
	user, err := store.Read(s.db, func(tx *store.Tx) (*account.User, error) { return account.ByAddress(tx, address) })
	if errors.Is(err, account.ErrNoUser) {
		user = &account.User{}
	} else if err != nil {
		return "", err
	}
	if !user.Password.Matches(c.Password) {
		return "", ErrWrongPassword
	}
	how := account.LoginPhone
	if typed.IsEmail(address) {
		how = account.LoginEmail
	}
	return store.Write(s.db, func(tx *store.Tx) (string, error) { return s.open(tx, user, how, c.Remember, from) })
}
