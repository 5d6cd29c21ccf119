package main

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/stretchr/testify/require"
)

// A browserRun is the output of one of frontend/e2e/*.bench.ts, which prints each figure as "figure NAME VALUE".
type browserRun struct {
	b      *bench
	output []byte
}

func (b *bench) playwright(file string, environment ...string) browserRun {
	playwright := exec.Command("npm", "--prefix", "frontend", "run", "e2e", "--", file)
	playwright.Env = slices.Concat(os.Environ(), environment, []string{"BENCH=1"})
	output, err := playwright.CombinedOutput()
	require.NoError(b, err, "%s", output)
	return browserRun{b, output}
}

// figures returns every value of a figure, in ascending order.
func (r browserRun) figures(name string) (values []float64) {
	for _, match := range regexp.MustCompile(`figure `+name+` (\S+)`).FindAllSubmatch(r.output, -1) {
		value, err := strconv.ParseFloat(string(match[1]), 64)
		require.NoError(r.b, err)
		values = append(values, value)
	}
	require.NotEmpty(r.b, values, name)
	return slices.Sorted(slices.Values(values))
}

// times reads figures that are in milliseconds.
func (r browserRun) times(name string) (times []time.Duration) {
	for _, ms := range r.figures(name) {
		times = append(times, time.Duration(ms*float64(time.Millisecond)))
	}
	return times
}

// browsers measures joining, recovery and speech on a lossy link in real browsers.
func browsers(b *bench) {
	b.recordTimes("picturesAfterRestart", 10*time.Second, b.playwright("restart.bench.ts").times("picturesAfterRestart"))
	b.recordTimes("picturesAfterFailover", 15*time.Second, b.playwright("failover.bench.ts").times("picturesAfterFailover"))
	joining := b.playwright("join.bench.ts")
	b.recordTimes("unwatchedCameraBack", time.Second, joining.times("cameraBack"))
	joins := joining.times("firstPicture")
	median := joins[len(joins)/2]
	b.record("firstPictureMedianMs", float64(median.Milliseconds()), "1000", median <= time.Second)
	loss := b.playwright("loss.bench.ts")
	b.atMost("lostPercentDown", loss.figures("lostPercentDown")[0], 0)
	for _, name := range []string{"concealedPercentClean", "concealedPercentDown", "concealedPercentUp"} {
		b.atMost(name, loss.figures(name)[0], 1)
	}
}
