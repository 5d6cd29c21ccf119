package limit

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestKeysSpendApartAndRecover(t *testing.T) {
	now := time.Unix(1e9, 0)
	tries := New(2, time.Minute)

	assert.True(t, tries.Spend("a", now))
	assert.True(t, tries.Spend("a", now))
	assert.False(t, tries.Spend("a", now))
	assert.True(t, tries.Spend("b", now))

	tries.Refund("a", now)
	assert.True(t, tries.Spend("a", now))
	assert.False(t, tries.Spend("a", now.Add(59*time.Second)))
	assert.True(t, tries.Spend("a", now.Add(61*time.Second)))

	tries.Spend("c", now.Add(time.Hour))
	assert.Len(t, tries.buckets, 1, "idle keys are forgotten")
}
