package account

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"meetclub/backend/base/fault"
)

// A password's length in characters.
const (
	minPassword = 8
	maxPassword = 128
)

// ErrPasswordLength refuses a password that is too short or too long.
var ErrPasswordLength = fault.Define(fault.Invalid, "password_length", "密码长度须为 {min} 到 {max} 个字符", "A password has {min} to {max} characters").
	With("min", minPassword).With("max", maxPassword)

// Hash is a password as it is stored: Argon2id in the PHC string format, which
// carries its own cost. The empty Hash matches no password.
type Hash string

type cost struct {
	memory, passes uint32 // memory is in KiB
	threads        uint8
}

// currentCost is OWASP's recommendation for Argon2id.
var currentCost = cost{memory: 19 * 1024, passes: 2, threads: 1}

// HashCheaply makes new hashes nearly free, and worthless. It is for the TestMain of tests that create many accounts.
func HashCheaply() { currentCost = cost{memory: 8, passes: 1, threads: 1} }

const (
	hashPrefix = "$argon2id$v=19$"
	costFormat = "m=%d,t=%d,p=%d"
)

// hashing is a semaphore that limits the cores and the memory that sign-ins can take from running meetings.
var hashing = make(chan struct{}, 2)

func (c cost) derive(password string, salt []byte) string {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	return base64.RawStdEncoding.EncodeToString(argon2.IDKey([]byte(password), salt, c.passes, c.memory, c.threads, 32))
}

// HashPassword checks and hashes a new password. It is slow: call it outside a transaction.
func HashPassword(password string) (Hash, error) {
	password = norm.NFC.String(password) // Keyboards differ on whether ü is one character or two (RFC 8265, section 4.2).
	if length := utf8.RuneCountInString(password); length < minPassword || length > maxPassword {
		return "", ErrPasswordLength
	}
	c, salt := currentCost, make([]byte, 16)
	rand.Read(salt)
	return Hash(fmt.Sprintf(hashPrefix+costFormat+"$%s$%s",
		c.memory, c.passes, c.threads, base64.RawStdEncoding.EncodeToString(salt), c.derive(password, salt))), nil
}

// Matches reports whether password is the one that was hashed. It takes as long for the empty Hash as for any other, so
// that timing does not reveal which accounts exist.
func (h Hash) Matches(password string) bool {
	c, salt, want := h.parse()
	// Earlier releases hashed a password without Unicode normalization, so the hash may be of the NFC form, the NFD
	// form or a mixture.
	forms := []string{password, norm.NFC.String(password), norm.NFD.String(password)}
	slices.Sort(forms)
	matches := 0
	for _, form := range slices.Compact(forms) {
		matches |= subtle.ConstantTimeCompare([]byte(c.derive(form, salt)), []byte(want))
	}
	return matches == 1
}

func (h Hash) parse() (c cost, salt []byte, key string) {
	if parts := strings.Split(strings.TrimPrefix(string(h), hashPrefix), "$"); len(parts) == 3 {
		_, costErr := fmt.Sscanf(parts[0], costFormat, &c.memory, &c.passes, &c.threads)
		if salt, saltErr := base64.RawStdEncoding.DecodeString(parts[1]); costErr == nil && saltErr == nil {
			return c, salt, parts[2]
		}
	}
	return currentCost, nil, ""
}
