// Package account owns the records of users and their sessions.
package account

import (
	"time"

	"meetclub/backend/fault"
	"meetclub/backend/store"
	"meetclub/backend/typed"
)

// What a user can be refused with.
var (
	ErrNoUser     = fault.Define(fault.NotFound, "user_not_found", "用户不存在", "The user does not exist")
	ErrEmailTaken = fault.Define(fault.Invalid, "email_taken", "该邮箱已被其他账号使用", "Another account has this e-mail address")
	ErrPhoneTaken = fault.Define(fault.Invalid, "phone_taken", "该手机号已被其他账号使用", "Another account has this phone number")
)

// User is an account. It has an e-mail address, a phone number or both.
type User struct {
	ID          store.ID  `json:"id"`
	Email       string    `json:"email,omitempty"`
	Phone       string    `json:"phone,omitempty"`
	DisplayName string    `json:"displayName"`
	FirstName   string    `json:"firstName,omitempty"`
	LastName    string    `json:"lastName,omitempty"`
	Locale      string    `json:"locale,omitempty"`
	Avatar      string    `json:"avatar,omitempty"`
	Role        Role      `json:"role"`
	Type        Type      `json:"type"`
	Password    Hash      `json:"password,omitempty"`
	CreatedAt   time.Time `json:"createdAt"`
}

var (
	byEmail = store.Index[User]{Name: "users.email", Key: func(u *User) string { return u.Email }, Taken: fault.At("email", ErrEmailTaken)}
	byPhone = store.Index[User]{Name: "users.phone", Key: func(u *User) string { return u.Phone }, Taken: fault.At("phone", ErrPhoneTaken)}
)

// Users is the table of accounts.
var Users = store.Table[User]{
	Name:    "users",
	ID:      func(u *User) *store.ID { return &u.ID },
	Missing: ErrNoUser,
	Indexes: []store.Index[User]{byEmail, byPhone},
}

// ByAddress finds the user with an e-mail address or phone number from [typed.Address].
func ByAddress(tx *store.Tx, address string) (*User, error) {
	if typed.IsEmail(address) {
		return Users.Find(tx, byEmail, address)
	}
	return Users.Find(tx, byPhone, address)
}
