package account

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPasswordMatchesOnlyItself(t *testing.T) {
	hash, err := HashPassword(" 灯笼-ｒｉｖｅｒ ")
	require.NoError(t, err)
	again, err := HashPassword(" 灯笼-ｒｉｖｅｒ ")
	require.NoError(t, err)

	assert.NotEqual(t, hash, again, "each has its own salt")
	assert.Contains(t, string(hash), "$argon2id$v=19$m=19456,t=2,p=1$")
	assert.True(t, hash.Matches(" 灯笼-ｒｉｖｅｒ "))
	assert.False(t, hash.Matches("灯笼-river"), "width and spaces count")
	assert.False(t, Hash("").Matches(""))
}

func TestPasswordLengthCountsCharacters(t *testing.T) {
	for length, want := range map[int]error{7: ErrPasswordLength, 8: nil, 128: nil, 129: ErrPasswordLength} {
		_, err := HashPassword(strings.Repeat("密", length))
		assert.ErrorIs(t, err, want, length)
	}
}

func TestAPasswordIsTheSameInEitherUnicodeForm(t *testing.T) {
	const composed, decomposed, mixed = "Gr\u00fc\u00dfe-K\u00f6ln", "Gru\u0308\u00dfe-Ko\u0308ln", "Gr\u00fc\u00dfe-Ko\u0308ln"
	hash, err := HashPassword(decomposed)
	require.NoError(t, err)
	for _, typed := range []string{composed, decomposed, mixed} {
		assert.True(t, hash.Matches(typed), "%+q", typed)
	}
	assert.False(t, hash.Matches("Gru\u00dfe-Koln"))

	// asTyped is how the first release stored a password.
	asTyped := func(password string) Hash {
		c := cost{memory: 8, passes: 1, threads: 1}
		return Hash(fmt.Sprintf("$argon2id$v=19$m=8,t=1,p=1$c2FsdHNhbHQ$%s", c.derive(password, []byte("saltsalt"))))
	}
	assert.True(t, asTyped(composed).Matches(decomposed))
	assert.True(t, asTyped(decomposed).Matches(composed))
	assert.True(t, asTyped(mixed).Matches(mixed))
}
