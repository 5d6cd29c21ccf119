package metering

import (
	"cmp"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
)

func TestUsageIsSummedFromTheRecords(t *testing.T) {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	defer db.Close()
	zone := time.FixedZone("", 8*3600)
	at := func(minute int) time.Time { return time.Date(2027, 3, 1, 23, minute, 0, 0, zone) }
	write := func(change func(*store.Tx) error) { require.NoError(t, db.Update(change)) }
	write(func(tx *store.Tx) error {
		return errors.Join(
			account.Groups.Put(tx, &account.Group{Name: "East"}),
			account.Departments.Put(tx, &account.Department{Name: "Sales", GroupID: 1}, &account.Department{Name: "North", GroupID: 1, ParentID: 1}),
			account.Users.Put(tx, &account.User{DisplayName: "Ann", GroupID: 1, Departments: account.SetOf(2)}, &account.User{DisplayName: "Bob"}),
		)
	})
	// The meetings have been deleted, so each counts for whoever was its host.
	stay := func(meeting, user store.ID, role string, from, until int) {
		r := attendance.Record{
			Run: attendance.Run{MeetingID: meeting, StartedAt: at(0)}, Who: attendance.Who{UserID: user},
			Seat: fmt.Sprint(meeting, user, from), Role: role, JoinedAt: at(from),
		}
		if until != 0 {
			r.LeftAt = at(until)
		}
		write(func(tx *store.Tx) error { return attendance.Save(tx, r) })
	}
	read := func(first, last int) *Report {
		require.NoError(t, Counter{db}.Count(t.Context(), time.Now()))
		day := func(n int) time.Time { return time.Date(2027, 3, n, 0, 0, 0, 0, time.UTC) }
		report, err := store.Read(db, func(tx *store.Tx) (*Report, error) {
			return Read(tx, Query{day(first), day(last), zone, fault.English, 0})
		})
		require.NoError(t, err)
		return report
	}
	describe := func(rows ...*Row) (lines []string) {
		for _, r := range rows {
			lines = append(lines, fmt.Sprintf("%s: %d meetings, %d people, %d min, peak %d", cmp.Or(r.Name, "all"), r.Meetings, r.People, r.Minutes(), r.Peak))
		}
		return lines
	}
	stay(1, 1, "host", 0, 30)
	stay(1, 1, "participant", 5, 10) // This is Ann's second device.
	stay(1, 7, "participant", 10, 30)
	stay(2, 2, "host", 20, 0)
	stay(3, 1, "host", 30, 40) // It starts as her first ends.
	stay(4, 0, "participant", 70, 80)
	assert.Equal(t, []string{"all: 3 meetings, 4 people, 70 min, peak 2"}, describe(&read(1, 2).Total), "Bob's meeting is still running")

	stay(2, 2, "host", 20, 24*60+90)
	r := read(1, 3)
	assert.Equal(t, []string{
		"2027-03-01: 3 meetings, 4 people, 1570 min, peak 3", "2027-03-02: 1 meetings, 1 people, 10 min, peak 2", "2027-03-03: 0 meetings, 0 people, 0 min, peak 1",
	}, describe(r.Days...))
	assert.True(t, at(20).Equal(r.Total.PeakAt))
	const anns = ": 2 meetings, 3 people, 60 min, peak 2"
	assert.Equal(t, []string{"No enterprise: 2 meetings, 2 people, 1520 min, peak 2", "East" + anns}, describe(r.Groups...))
	assert.Equal(t, []string{"Sales" + anns, account.PathFrom("Sales", "North").String() + anns}, describe(r.Departments...))
	assert.Equal(t, []string{"Bob: 1 meetings, 1 people, 1510 min, peak 1", "Ann" + anns, "Unknown host: 1 meetings, 1 people, 10 min, peak 1"}, describe(r.Hosts...))
	assert.Equal(t, []string{"all: 1 meetings, 1 people, 10 min, peak 2"}, describe(&read(2, 2).Total), "the peak includes a meeting from the day before")

	stay(3, 1, "host", 42, 45) // She comes back to a room that had waited for her.
	write(func(tx *store.Tx) error { return account.Users.Delete(tx, 1) })
	assert.Equal(t, "Deleted user: 2 meetings, 3 people, 63 min, peak 2", describe(read(1, 1).Hosts...)[1])
}

// BenchmarkAMillionRecords has 100,000 meetings of ten people in half a year. Each person has times of their own.
func BenchmarkAMillionRecords(b *testing.B) {
	db, err := store.Open(b.TempDir(), nil)
	require.NoError(b, err)
	defer db.Close()
	const meetings, people, hosts = 100_000, 10, 20_000
	first := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for from := 0; from < meetings; from += 5000 {
		var records []*attendance.Record
		for i := from * people; i < (from+5000)*people; i++ {
			m, n := i/people, time.Duration(i%people)
			at := first.Add(time.Duration(m) * (180 * 24 * time.Hour / meetings))
			records = append(records, &attendance.Record{
				Run: attendance.Run{MeetingID: store.ID(1 + m), StartedAt: at}, Who: attendance.Who{UserID: store.ID(1 + (m+i%people)%hosts)},
				Role: "host", JoinedAt: at.Add(n * time.Second), LeftAt: at.Add(30*time.Minute + n*time.Second),
			})
		}
		require.NoError(b, db.Update(func(tx *store.Tx) error { return attendance.Records.Put(tx, records...) }))
	}
	began := time.Now()
	require.NoError(b, Counter{db}.Count(b.Context(), began))
	b.Log("counting them all took", time.Since(began))
	for _, days := range []int{30, 180} {
		b.Run(fmt.Sprint(days, " days"), func(b *testing.B) {
			for b.Loop() {
				report, err := store.Read(db, func(tx *store.Tx) (*Report, error) {
					return Read(tx, Query{first, first.AddDate(0, 0, days-1), time.UTC, fault.English, 100})
				})
				require.NoError(b, err)
				require.InDelta(b, meetings*days/180, report.Total.Meetings, 1)
			}
		})
	}
}
