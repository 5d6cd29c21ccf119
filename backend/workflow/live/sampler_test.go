package live

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"meetclub/backend/model/attendance"
	"meetclub/backend/workflow/live/room"
)

func TestSamplesAreBoundedHoweverManyReport(t *testing.T) {
	for _, c := range []struct {
		name         string
		people, most int
		every        time.Duration
	}{{"a flood", 1, 241, 20 * time.Millisecond}, {"a meeting", 50, 50 * 241, reportInterval}, {"a webinar", 1000, 1000 * 13, reportInterval}} {
		t.Run(c.name, func(t *testing.T) {
			var s sampler
			var stored []measurements
			start := time.Now()
			for now := start; now.Before(start.Add(time.Hour)); now = now.Add(c.every) {
				for i := range c.people {
					s.add(room.Measured{Record: attendance.Record{Seat: strconv.Itoa(i)}, Report: room.Report{LossPercent: 4, Path: "udp"}}, now)
				}
				stored = append(stored, s.tick(now)...)
			}
			stored = append(stored, s.finishAll()...)
			samples, seconds := 0, 0
			for _, m := range stored {
				for _, sample := range m.samples {
					samples, seconds = samples+1, seconds+sample.Seconds
					assert.InDelta(t, 4, sample.Loss(), 0.001)
				}
			}
			assert.LessOrEqual(t, samples, c.most)
			assert.LessOrEqual(t, len(stored), 13*c.people, "writes")
			assert.InDelta(t, 3600, seconds/c.people, 30, "the samples cover the hour once")
		})
	}
}
