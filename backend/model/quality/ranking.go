package quality

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"meetclub/backend/base/store"
)

// WorstCalls returns up to limit calls that had trouble and ran after a time, the worst first.
func WorstCalls(tx *store.Tx, since time.Time, limit int) ([]*Call, error) {
	all, err := Calls.GetAll(tx, slices.Collect(troubledCalls.Between(tx, timeKey(since), "\xff")))
	slices.SortStableFunc(all, func(a, b *Call) int { return WorstFirst(a.Totals, b.Totals) })
	return all[:min(limit, len(all))], err
}

// RecentCalls returns up to limit calls that ran after a time, the latest first. A number limits them to one meeting.
func RecentCalls(tx *store.Tx, since time.Time, number string, limit int) ([]*Call, error) {
	found := callsByTime.Between(tx, timeKey(since), "\xff")
	if number != "" {
		found = callsByRun.Between(tx, number+" ", number+"!")
	}
	ids := slices.Collect(found)
	slices.Reverse(ids)
	all, err := Calls.GetAll(tx, ids[:min(limit, len(ids))])
	return slices.DeleteFunc(all, func(c *Call) bool { return c.At.Before(since) }), err
}

// StaysOf returns the stays of a call, the worst first.
func StaysOf(tx *store.Tx, call store.ID) ([]*Stay, error) {
	all, err := stays.GetAll(tx, slices.Collect(staysByCall.IDs(tx, call.String())))
	slices.SortStableFunc(all, func(a, b *Stay) int { return WorstFirst(a.Totals, b.Totals) })
	return all, err
}

// WorstNetworks returns up to limit networks that had trouble, the worst first. Each is summed over the days from the
// one that since falls on.
func WorstNetworks(tx *store.Tx, since time.Time, limit int) ([]*Network, error) {
	first := timeKey(dayOf(since))
	troubled, err := networks.GetAll(tx, slices.Collect(troubledNetworks.Between(tx, first, "\xff")))
	if err != nil {
		return nil, err
	}
	worst := sumByPrefix(troubled)
	var ids []store.ID // Their good days count too, towards the share of time that was poor.
	for _, n := range worst[:min(limit, len(worst))] {
		ids = slices.AppendSeq(ids, networksByPrefix.Between(tx, n.Prefix+" "+first, n.Prefix+"!"))
	}
	days, err := networks.GetAll(tx, ids)
	return sumByPrefix(days), err
}

func sumByPrefix(days []*Network) []*Network {
	sums := map[string]*Network{}
	for _, day := range days {
		if sum := sums[day.Prefix]; sum == nil {
			sums[day.Prefix] = day
		} else {
			sum.People += day.People
			sum.add(day.Totals)
		}
	}
	return slices.SortedFunc(maps.Values(sums), func(a, b *Network) int {
		return cmp.Or(WorstFirst(a.Totals, b.Totals), cmp.Compare(a.Prefix, b.Prefix))
	})
}
