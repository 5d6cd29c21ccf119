// Bench measures the built binary from outside, on loopback, against the targets in docs/performance.md, and writes the
// figures to build/bin/bench.json. Its arguments name the scenarios to run. Without any, it runs them all.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"time"
)

func main() {
	log.SetFlags(0)
	debug.SetGCPercent(400) // Collect less often, since the test clients share the cores with the server.
	b := &bench{figures: map[string]float64{}}
	for _, scenario := range []struct {
		name string
		run  func(*bench)
	}{
		{"unconfigured", unconfigured}, {"accounts", accounts}, {"scale", scale}, {"kills", kills},
		{"webinar", webinar}, {"network", network}, {"recording", recording},
		{"capacity", capacity}, {"allhands", allHands}, {"moderation", moderation}, {"together", together}, {"sync", staffSync},
		{"captions", captions}, {"words", wordErrors}, {"transcripts", transcriptSearch},
		{"failover", failover}, {"cluster", clusterCost},
		{"callers", callers}, {"opuscallers", opusCallers}, {"calldelay", callDelay},
		{"browsers", browsers}, {"comparison", comparison}, {"growth", growth}, {"soak", soak},
	} {
		if only := os.Args[1:]; len(only) == 0 || slices.Contains(only, scenario.name) {
			scenario.run(b)
			b.cleanUp()
		}
	}
	figures, err := json.MarshalIndent(b.figures, "", "  ")
	if err == nil {
		err = os.WriteFile("build/bin/bench.json", figures, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
	if b.missed {
		log.Fatal("a target was missed")
	}
}

// bench collects the figures. It also implements the methods of testing.T that apitest and testify need.
type bench struct {
	figures  map[string]float64
	missed   bool
	cleanups []func()
}

func (*bench) Helper()                           {}
func (*bench) Errorf(format string, args ...any) { log.Printf(format, args...) }
func (b *bench) Cleanup(do func())               { b.cleanups = append(b.cleanups, do) }

func (b *bench) FailNow() {
	b.cleanUp()
	os.Exit(1)
}

func (b *bench) cleanUp() {
	for _, do := range slices.Backward(b.cleanups) {
		do()
	}
	b.cleanups = nil
}

// measure times several runs, and checks the slowest against the target.
func (b *bench) measure(name string, target time.Duration, runs int, run func()) {
	b.recordTimes(name, target, timeEach(runs, run))
}

func timeEach(runs int, run func()) []time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		began := time.Now()
		run()
		times[i] = time.Since(began)
	}
	return times
}

// recordTimes prints the median and the slowest of some times, and records the slowest as a figure.
func (b *bench) recordTimes(name string, target time.Duration, times []time.Duration) {
	slices.Sort(times)
	median, slowest, verdict := times[len(times)/2], times[len(times)-1], "ok"
	if slowest > target {
		b.missed, verdict = true, "MISSED"
	}
	b.figures[name+"Ms"] = math.Round(slowest.Seconds()*1e4) / 10
	fmt.Printf("%-24s median %8.1f ms   slowest %8.1f ms   target %-6v %s\n", name, median.Seconds()*1e3, slowest.Seconds()*1e3, target, verdict)
}

// record reports a figure that is not a duration, and whether it met its target.
func (b *bench) record(name string, value float64, target string, met bool) {
	verdict := "ok"
	if !met {
		b.missed, verdict = true, "MISSED"
	}
	b.figures[name] = math.Round(value*1000) / 1000
	fmt.Printf("%-24s %-40v target %-6s %s\n", name, b.figures[name], target, verdict)
}

// atMost records a figure that has an upper limit. A limit of 0 means that it has no target.
func (b *bench) atMost(name string, value, limit float64) {
	if limit == 0 {
		b.record(name, value, "none", true)
	} else {
		b.record(name, value, fmt.Sprintf("%.4g", limit), value <= limit)
	}
}
