package streaming

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAStreamThatWasAcceptedReconnectsAndNotForever(t *testing.T) {
	var b backoff
	now := time.Unix(1e9, 0)
	_, again := b.after(0, now)
	assert.False(t, again)

	for range 2 { // A steady connection begins the count anew.
		began, waits := now, []time.Duration{}
		for wait, again := b.after(steadyAfter, now); again; wait, again = b.after(time.Duration(len(waits)%2), now) {
			waits, now = append(waits, wait/time.Second), now.Add(wait)
		}
		assert.Equal(t, []time.Duration{1, 2, 4, 8, 15, 15}, waits[:6])
		assert.WithinDuration(t, began.Add(giveUpAfter), now, slowestRetry)
	}
}
