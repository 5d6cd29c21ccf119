package store

import (
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"strings"

	"golang.org/x/crypto/chacha20poly1305"
)

// KeyPrefix starts the text of a [Key], so that no other file is mistaken for one.
const KeyPrefix = "MEETCLUB-SECRET-KEY-"

var errNoKeyText = errors.New("it holds no secret key; make one with meetclub secret-key new")

// A Key encrypts the secrets in a database. The cipher is XChaCha20-Poly1305, whose nonces are long enough to be
// random however many records are written.
type Key struct{ aead cipher.AEAD }

// NewKeyText returns a random key in the form that [ParseKey] reads.
func NewKeyText() string {
	secret := make([]byte, chacha20poly1305.KeySize)
	rand.Read(secret)
	return KeyPrefix + hex.EncodeToString(secret)
}

// ParseKey reads the text of a key. Its error never quotes the text.
func ParseKey(text string) (*Key, error) {
	digits, prefixed := strings.CutPrefix(strings.TrimSpace(text), KeyPrefix)
	secret, err := hex.DecodeString(digits)
	if err != nil || !prefixed {
		return nil, errNoKeyText
	}
	aead, err := chacha20poly1305.NewX(secret)
	if err != nil {
		return nil, errNoKeyText
	}
	return &Key{aead}, nil
}

// encrypt returns a nonce followed by the ciphertext. The result decrypts only with the same place, so a record
// cannot be copied over another one.
func (k *Key) encrypt(plain, place []byte) []byte {
	nonce := make([]byte, chacha20poly1305.NonceSizeX, chacha20poly1305.NonceSizeX+len(plain)+chacha20poly1305.Overhead)
	rand.Read(nonce)
	return k.aead.Seal(nonce, nonce, plain, place)
}

func (k *Key) decrypt(sealed, place []byte) ([]byte, error) {
	if len(sealed) < chacha20poly1305.NonceSizeX {
		return nil, ErrDamaged
	}
	plain, err := k.aead.Open(nil, sealed[:chacha20poly1305.NonceSizeX], sealed[chacha20poly1305.NonceSizeX:], place)
	if err != nil {
		return nil, ErrDamaged
	}
	return plain, nil
}
