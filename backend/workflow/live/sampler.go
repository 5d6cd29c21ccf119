package live

import (
	"cmp"
	"slices"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/quality"
	"meetclub/backend/workflow/live/room"
)

const (
	// reportInterval is the time that one report of the console covers.
	reportInterval = 6 * time.Second
	// A sample covers sampleInterval for each peoplePerInterval people in the room, and at most chunkInterval. So a
	// room of up to 1,000 makes 200 samples a minute at most, however often its clients report.
	sampleInterval    = 15 * time.Second
	peoplePerInterval = 50
	// chunkInterval is how often a person's samples are stored, and so what a crash can lose.
	chunkInterval = 5 * time.Minute
)

// A sampler turns a room's reports into samples. Only the room's goroutine may use it.
type sampler struct {
	meters    map[string]*meter // The key is the seat's ID.
	sampledAt time.Time
}

// measurements are one person's samples that have yet to be stored.
type measurements struct {
	record  attendance.Record
	samples []quality.Sample
}

// A meter belongs to one open attendance record.
type meter struct {
	measurements
	sum         quality.Sample // This adds up the reports since the last sample.
	reports     int
	first, last time.Time // These are the times of those reports.
	covered     time.Time // The earlier samples reach this far.
}

func (s *sampler) add(m room.Measured, now time.Time) {
	if len(s.meters) == 0 {
		s.meters, s.sampledAt = map[string]*meter{}, now
	}
	to := s.meters[m.Record.Seat]
	if to == nil {
		to = &meter{measurements: measurements{record: m.Record}}
		s.meters[m.Record.Seat] = to
	}
	if m.Reconnected {
		if to.sum.Reconnections++; to.reports == 0 {
			to.first = now
		}
		return
	}
	if to.reports++; to.reports == 1 {
		to.first = now
	}
	to.last = now
	d := room.Directions{UpLossPercent: m.Report.LossPercent, DownLossPercent: m.Report.LossPercent}
	if to.sum.Split = m.Report.Directions != nil; to.sum.Split {
		d = *m.Report.Directions
	}
	to.sum.UpLoss += d.UpLossPercent
	to.sum.DownLoss += d.DownLossPercent
	to.sum.UpKbps += d.UpKbps
	to.sum.DownKbps += d.DownKbps
	to.sum.DelayMs += m.Report.DelayMs
	to.sum.Path = m.Report.Path
}

// withOpenSample returns the meter's samples, and the one that it is working on.
func (m *meter) withOpenSample() []quality.Sample {
	s, n := m.sum, m.reports
	switch {
	case n > 0:
		if s.At = m.first.Add(-reportInterval); s.At.Before(m.covered) {
			s.At = m.covered
		}
		s.Seconds = max(1, int(m.last.Sub(s.At).Round(time.Second).Seconds()))
		s.UpLoss, s.DownLoss = s.UpLoss/float64(n), s.DownLoss/float64(n)
		s.UpKbps, s.DownKbps, s.DelayMs = s.UpKbps/n, s.DownKbps/n, s.DelayMs/n
	case s.Reconnections > 0:
		s.At = m.first
	default:
		return slices.Clone(m.samples)
	}
	return append(slices.Clone(m.samples), s)
}

// tick ends the samples if their time is up, and returns those that are due to be stored.
func (s *sampler) tick(now time.Time) (due []measurements) {
	steps := (len(s.meters) + peoplePerInterval - 1) / peoplePerInterval
	if now.Sub(s.sampledAt) < min(chunkInterval, time.Duration(steps)*sampleInterval) {
		return nil
	}
	s.sampledAt = now
	for _, m := range s.meters {
		*m = meter{measurements: measurements{m.record, m.withOpenSample()}, covered: cmp.Or(m.last, m.covered)}
		if len(m.samples) > 0 && now.Sub(m.samples[0].At) >= chunkInterval {
			due, m.samples = append(due, m.measurements), nil
		}
	}
	return due
}

// finish forgets a seat, and returns what is left to store of it.
func (s *sampler) finish(seat string) []measurements {
	m := s.meters[seat]
	if m == nil {
		return nil
	}
	delete(s.meters, seat)
	return []measurements{{m.record, m.withOpenSample()}}
}

func (s *sampler) finishAll() (due []measurements) {
	for seat := range s.meters {
		due = append(due, s.finish(seat)...)
	}
	return due
}

// storeMeasurements must come after the attendance records, because samples refer to them.
func storeMeasurements(tx *store.Tx, all []measurements) error {
	for _, m := range all {
		id, err := m.record.StoredID(tx)
		if err == nil && id != 0 {
			err = quality.Append(tx, quality.Origin{Record: id, Number: m.record.Number, StartedAt: m.record.StartedAt, Address: m.record.Address}, m.samples)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// UnsavedSamples returns the open attendance record of a seat in a running room, and its samples that are not stored
// yet.
func (r *Rooms) UnsavedSamples(number string, seat room.SeatID) (record attendance.Record, samples []quality.Sample, err error) {
	running, inside := r.byNumber(number), false
	err = ErrNoRoom
	running.read(func(s *room.State) {
		if record, inside = s.OpenRecord(seat); !inside {
			err = errNotInside
			return
		}
		err = nil
		for _, m := range running.changes.measured {
			if m.record.Seat == record.Seat && m.record.JoinedAt.Equal(record.JoinedAt) {
				samples = append(samples, m.samples...)
			}
		}
		if m := running.sampler.meters[record.Seat]; m != nil {
			samples = append(samples, m.withOpenSample()...)
		}
	})
	return record, samples, err
}
