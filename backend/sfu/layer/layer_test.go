package layer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var start = time.Unix(1e9, 0)

func TestChoose(t *testing.T) {
	all := []Status{{180, start}, {360, start}, {720, start}}
	topStopped := []Status{{180, start}, {360, start}, {720, start.Add(-2 * time.Second)}}
	for name, c := range map[string]struct {
		layers     []Status
		size, want int
	}{
		"a thumbnail":          {all, 100, 0},
		"a little stretch":     {all, 225, 0},
		"a gallery tile":       {all, 226, 1},
		"a large screen":       {all, 2000, 2},
		"out of sight":         {all, 0, None},
		"the top has stopped":  {topStopped, 720, 1},
		"the top is not there": {[]Status{{180, start}, {}, {}}, 720, 0},
		"only the top is":      {[]Status{{}, {}, {720, start}}, 100, 2},
		"nothing yet":          {make([]Status, 3), 720, None},
	} {
		assert.Equal(t, c.want, Choose(c.layers, c.size), name)
	}
}

func TestFiftyJoinsInASecondCostTwoRequests(t *testing.T) {
	var keyframes Keyframes
	requests := 0
	for join := range 50 {
		keyframes.Want()
		if keyframes.Due(start.Add(time.Duration(join) * 20 * time.Millisecond)) {
			requests++
			keyframes.Got()
		}
	}
	assert.Equal(t, 2, requests)
}

func TestRequestsAreSpacedNeededAndRepeatedUntilAnswered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var keyframes Keyframes
		var askedAt time.Time
		now, needed := start, false
		t.Repeat(map[string]func(*rapid.T){
			"want": func(*rapid.T) { keyframes.Want(); needed = true },
			"got":  func(*rapid.T) { keyframes.Got(); needed = false },
			"wait": func(t *rapid.T) {
				now = now.Add(time.Duration(rapid.IntRange(0, 700).Draw(t, "ms")) * time.Millisecond)
				due := keyframes.Due(now)
				require.Equal(t, needed && now.Sub(askedAt) >= askInterval, due)
				if due {
					askedAt = now
				}
			},
		})
	})
}
