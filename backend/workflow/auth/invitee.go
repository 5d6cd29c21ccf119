package auth

import (
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
)

const emailPurpose = "email"

// SendInviteeCode mails a [ToJoin] code to an address if it is invited, and no disabled user's. For any other address it
// sends nothing, but checks and spends the same limits as [Service.SendCode], so that no answer tells the two apart.
func (s *Service) SendInviteeCode(r Request, email string, invited bool, captcha Captcha) error {
	if invited && !s.isDisabledAddress(email) {
		return s.SendCode(r, ToJoin, email, captcha)
	}
	_, err := s.allowCode(r, ToJoin, email, captcha)
	return err
}

// ProveEmail exchanges a [ToJoin] code for a token that proves that someone reads an address. The token is valid for a
// working day.
func (s *Service) ProveEmail(r Request, email, code string) (string, error) {
	if err := s.consumeCode(r, ToJoin, email, code); err != nil {
		return "", err
	}
	return s.SignStatement(emailPurpose, email, r.Now.Add(shortSession))
}

// ProvenEmail returns the address in a token from [Service.ProveEmail], or "" if the token is not valid or the address is
// that of a disabled user.
func (s *Service) ProvenEmail(proof string, now time.Time) string {
	email := s.VerifyStatement(emailPurpose, proof, now)
	if email == "" || s.isDisabledAddress(email) {
		return ""
	}
	return email
}

func (s *Service) isDisabledAddress(email string) bool {
	disabled, err := store.Read(s.db, func(tx *store.Tx) (bool, error) { return account.IsDisabledAddress(tx, email), nil })
	return disabled || err != nil
}
