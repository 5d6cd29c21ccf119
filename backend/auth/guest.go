package auth

import (
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// phoneAudience keeps a proof from passing for any other token that the key signs.
const phoneAudience = "phone"

// ProvePhone trades a [ToJoin] code for a proof that is good for a working day.
// It is signed rather than kept, so that it outlives a restart.
func (s *Service) ProvePhone(r Request, phone, code string) (string, error) {
	if err := s.spendCode(r, ToJoin, phone, code); err != nil {
		return "", err
	}
	return s.sign(jwt.RegisteredClaims{Subject: phone, Audience: []string{phoneAudience}, ExpiresAt: jwt.NewNumericDate(r.Now.Add(shortSession))})
}

// ProvenPhone returns the number in a proof, or "" if it proves none.
func (s *Service) ProvenPhone(proof string, now time.Time) string {
	var c jwt.RegisteredClaims
	if s.parse(proof, &c, now, jwt.WithAudience(phoneAudience)) != nil {
		return ""
	}
	return c.Subject
}
