package account

import (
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
	assert.True(t, hash.Matches(" 灯笼-ｒｉｖｅｒ "))
	assert.False(t, hash.Matches("灯笼-river"), "passwords are not normalised")
	assert.False(t, Hash("").Matches(""))
}

func TestPasswordLengthCountsCharacters(t *testing.T) {
	for length, want := range map[int]error{7: ErrPasswordLength, 8: nil, 128: nil, 129: ErrPasswordLength} {
		_, err := HashPassword(strings.Repeat("密", length))
		assert.ErrorIs(t, err, want, length)
	}
}
