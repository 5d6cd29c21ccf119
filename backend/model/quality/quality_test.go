package quality

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
)

var ten = time.Date(2027, 3, 1, 10, 0, 0, 0, time.UTC).Local()

// minutes returns one sample like s for each minute in [from, until) after ten o'clock.
func minutes(from, until int, s Sample) (all []Sample) {
	for m := from; m < until; m++ {
		s.At, s.Seconds = ten.Add(time.Duration(m)*time.Minute), 60
		all = append(all, s)
	}
	return all
}

func TestTheVerdictNamesTheWorstStretchOfEachTrouble(t *testing.T) {
	var v Verdict
	v.Add(minutes(0, 1, Sample{Split: true, UpLoss: 20})...)
	v.Add(minutes(1, 5, Sample{Split: true, UpLoss: 2.9, DelayMs: 299})...)
	v.Add(minutes(5, 7, Sample{Split: true, UpLoss: 10})...)
	v.Add(Sample{At: ten.Add(7 * time.Minute), Reconnections: 2})
	v.Add(minutes(7, 9, Sample{Split: true, UpLoss: 14, DelayMs: 400})...)
	v.Add(minutes(20, 21, Sample{Split: true, UpLoss: 30})...) // After a silence, this is another episode.
	v.Add(minutes(21, 22, Sample{UpLoss: 4, DownLoss: 4})...)
	v.Add(minutes(22, 23, Sample{Path: Blocked, UpLoss: 50})...)
	at := func(m time.Duration) time.Time { return ten.Add(m * time.Minute) }
	assert.Equal(t, []Episode{
		{NoPath, at(22), at(23), 60, 100}, {UplinkLoss, at(5), at(9), 240, 12}, {LongDelay, at(7), at(9), 120, 400}, {EitherLoss, at(21), at(22), 60, 4},
	}, v.Findings())
	assert.Equal(t, []int{720, 480, 420, 2}, []int{v.Seconds, v.UnsteadySeconds, v.PoorSeconds, v.Reconnections})
}

func TestCallsAndNetworksAreRankedAndExpire(t *testing.T) {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	defer db.Close()
	good, bad := Sample{Split: true, Path: "udp", DelayMs: 20, UpKbps: 700, DownKbps: 1500}, Sample{Split: true, Path: "relay", DownLoss: 12.5, Reconnections: 1}
	const day = 24 * 60
	require.NoError(t, db.Update(func(tx *store.Tx) error {
		add := func(record store.ID, number, address string, samples []Sample) {
			require.NoError(t, Append(tx, Origin{record, number, ten, address}, samples))
		}
		add(1, "111", "10.1.1.5", minutes(0, 5, good))
		add(2, "111", "2001:db8:1:2::9", minutes(0, 1, bad))
		add(3, "222", "10.1.1.6", minutes(0, 2, bad))
		add(3, "222", "10.1.1.6", minutes(2, 4, bad))
		add(4, "333", "10.1.1.7", minutes(day, day+1, good))
		add(5, "333", "10.2.0.1", minutes(day, day+1, good))
		return nil
	}))
	require.NoError(t, db.View(func(tx *store.Tx) error {
		calls, err := WorstCalls(tx, ten, 10)
		require.NoError(t, err)
		require.Len(t, calls, 2)
		assert.Equal(t, []any{"222", 1, 1, "111", 2, 1}, []any{calls[0].Number, calls[0].People, calls[0].PoorPeople, calls[1].Number, calls[1].People, calls[1].PoorPeople})
		worst, err := WorstNetworks(tx, ten, 10)
		require.NoError(t, err)
		require.Len(t, worst, 2)
		assert.Equal(t, []any{"10.1.1.0/24", 3, 600, 240, "2001:db8:1::/48"}, []any{worst[0].Prefix, worst[0].People, worst[0].Seconds, worst[0].PoorSeconds, worst[1].Prefix})
		verdict, samples, err := Timeline(tx, 3)
		assert.Equal(t, minutes(0, 4, bad), samples)
		assert.Equal(t, 240, verdict.Findings()[0].Seconds, "an episode runs on across saves")
		return err
	}))

	left := func(after time.Duration, bound int) (counts [4]int) {
		require.NoError(t, Pruner{db}.prune(t.Context(), ten.Add(after), bound))
		for i, count := range []func(*store.Tx) (int, error){chunks.Count, stays.Count, Calls.Count, networks.Count} {
			counts[i], err = store.Read(db, count)
			require.NoError(t, err)
		}
		return counts
	}
	assert.Equal(t, [4]int{6, 5, 3, 4}, left(29*24*time.Hour, maxRows))
	assert.Equal(t, [4]int{4, 4, 3, 4}, left(0, 4))
	assert.Equal(t, [4]int{2, 2, 1, 2}, left((30*24+1)*time.Hour, maxRows))
	assert.Equal(t, [4]int{}, left(32*24*time.Hour, maxRows))
}
