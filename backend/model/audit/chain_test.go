package audit

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 123456789, time.FixedZone("", 8*3600))

func day(n int) time.Time { return epoch.AddDate(0, 0, n) }

// logOf returns a log whose entry n was written on day n.
func logOf(t testing.TB, count int) *store.DB {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	for first := 1; first <= count; first += 50_000 {
		var entries []*Entry
		for n := first; n <= min(count, first+49_999); n++ {
			entries = append(entries, Actor{"张三 (z@example.com)", "::1", day(n)}.entry(AddedUser, fmt.Sprint("user\xff", n), []fault.Text{fault.NewText("甲", "<a>")}))
		}
		require.NoError(t, db.Update(func(tx *store.Tx) error { return appendEntries(tx, entries...) }))
	}
	return db
}

func verify(t testing.TB, db *store.DB, checkpoint Link) Report {
	report, err := Verify(t.Context(), db, checkpoint)
	require.NoError(t, err)
	return report
}

type change = func(*store.Tx) error

func edit(id store.ID, do func(*Entry)) change {
	return func(tx *store.Tx) error {
		e, err := Entries.Get(tx, id)
		do(e)
		return errors.Join(err, Entries.Put(tx, e))
	}
}

func remove(ids ...store.ID) change {
	return func(tx *store.Tx) error { return Entries.Delete(tx, ids...) }
}

func logOne(tx *store.Tx) error { return Actor{At: day(99)}.Log(tx, AddedUser, "later") }

func pruneTo(n int, keep ...store.ID) change {
	return func(tx *store.Tx) error {
		return Prune(tx, day(n), &store.Sweep{Limit: 100}, func(e *Entry) bool { return slices.Contains(keep, e.ID) })
	}
}

func TestVerifyNamesTheFirstBadEntry(t *testing.T) {
	rename := func(e *Entry) { e.Name = "somebody else" }
	swap := func(tx *store.Tx) error {
		pair, err := Entries.GetAll(tx, []store.ID{4, 5})
		pair[0].ID, pair[1].ID = 5, 4
		return errors.Join(err, Entries.Put(tx, pair...))
	}
	for name, c := range map[string]struct {
		changes []change
		flaw    Flaw
		bad     store.ID
		entries int
	}{
		"untouched":           {nil, "", 0, 10},
		"changed":             {[]change{edit(4, rename)}, Changed, 4, 3},
		"backdated":           {[]change{edit(10, func(e *Entry) { e.At = e.At.Add(-1) })}, Changed, 10, 9},
		"text moved":          {[]change{edit(2, func(e *Entry) { e.Name, e.Address = e.Name+":", ":1" })}, Changed, 2, 1},
		"reordered":           {[]change{swap}, Changed, 4, 3},
		"removed":             {[]change{remove(4, 5)}, Missing, 4, 3},
		"head cut":            {[]change{remove(1, 2)}, Missing, 1, 0},
		"tail cut":            {[]change{remove(9, 10)}, Missing, 9, 8},
		"tail cut, then used": {[]change{remove(10), logOne}, Missing, 10, 9},
		"tail cut, end moved": {[]change{remove(10), func(tx *store.Tx) error { e, _ := Entries.Get(tx, 9); return newest.Put(tx, Link{9, e.Hash}) }}, Missing, 10, 9},
		"emptied":             {[]change{remove(1, 2, 3, 4, 5, 6, 7, 8, 9, 10)}, Missing, 1, 0},
		"appended":            {[]change{func(tx *store.Tx) error { return Entries.Put(tx, &Entry{}) }}, Inserted, 11, 10},
		"appended, then used": {[]change{func(tx *store.Tx) error { return Entries.Put(tx, &Entry{}) }, logOne}, Changed, 11, 10},
		"hidden": {[]change{func(tx *store.Tx) error {
			e, _ := Entries.Get(tx, 3)
			return errors.Join(Entries.Delete(tx, 3), Entries.Amend(tx, e))
		}}, Hidden, 3, 2},
		"pruned":               {[]change{pruneTo(4), pruneTo(6), logOne}, "", 0, 6},
		"all pruned":           {[]change{pruneTo(50), logOne}, "", 0, 1},
		"pruned, then cut":     {[]change{pruneTo(4), remove(4)}, Missing, 4, 0},
		"put before the start": {[]change{pruneTo(4), func(tx *store.Tx) error { return Entries.Amend(tx, &Entry{ID: 2}) }}, Inserted, 2, 0},
		"held":                 {[]change{pruneTo(6, 1, 3), pruneTo(8, 1, 3, 7)}, "", 0, 6},
		"hold lifted":          {[]change{pruneTo(6, 1, 3), pruneTo(6, 3), pruneTo(6)}, "", 0, 5},
		"held, then changed":   {[]change{pruneTo(6, 1, 3), edit(3, rename)}, Changed, 3, 1},
		"held, then removed":   {[]change{pruneTo(6, 1, 3), remove(3)}, HeldFlaw, 5, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := logOf(t, 10)
			for _, change := range c.changes {
				require.NoError(t, db.Update(change))
			}
			report := verify(t, db, Link{})
			assert.Equal(t, []any{c.flaw, c.bad, c.entries}, []any{report.Flaw, report.Bad, report.Entries})
			assert.Equal(t, c.flaw == "", report.Problem() == fault.Text{})
		})
	}
}

func TestOnlyACheckpointShowsAWholeRewrite(t *testing.T) {
	t.Parallel()
	db := logOf(t, 2*step)
	noted, err := ParseCheckpoint(" " + verify(t, db, Link{}).Newest.String() + "\n")
	require.NoError(t, errors.Join(err, db.Update(logOne)))
	assert.True(t, verify(t, db, noted).CheckpointFound)
	assert.Equal(t, Rewritten, verify(t, logOf(t, 3), noted).Flaw, "as after restoring an earlier backup")

	require.NoError(t, errors.Join(db.Update(edit(7, func(e *Entry) { e.Target = "" })), db.Update(Chain)))
	assert.Equal(t, 2*step+1, verify(t, db, Link{}).Entries)
	assert.Equal(t, Rewritten, verify(t, db, noted).Flaw)
}

func TestRetentionMayOvertakeAVerification(t *testing.T) {
	t.Parallel()
	db := logOf(t, step+200)
	var v verifier
	require.NoError(t, errors.Join(db.View(v.checkNext), db.Update(func(tx *store.Tx) error {
		return errors.Join(Prune(tx, day(step+100), &store.Sweep{Limit: 2 * step}, func(*Entry) bool { return false }), logOne(tx))
	}), db.View(v.checkNext)))
	assert.Equal(t, []any{true, Flaw(""), store.ID(step + 201)}, []any{v.done, v.Flaw, v.Newest.ID})
}

// The expected hash comes from sha256sum, over the netstrings that the documentation describes.
func TestTheHashIsAsDocumented(t *testing.T) {
	e := Entry{ID: 7, Actor: Actor{"张三", "::1", epoch}, Action: SignedIn, Detail: fault.NewText("甲", "a")}
	assert.Equal(t, "5ddd0e7f263b5371ba198764599e492a80a9e228fe47cbbdbebc818402119c9c", e.sum("ab"))
}

func BenchmarkVerifyAMillion(b *testing.B) {
	db := logOf(b, 1_000_000)
	for b.Loop() {
		require.Equal(b, 1_000_000, verify(b, db, Link{}).Entries)
	}
}

// BenchmarkHashAnImport is what the chain adds to an import of 100,000 rows.
func BenchmarkHashAnImport(b *testing.B) {
	e := Actor{"张三 (z@example.com)", "::1", epoch}.entry(AddedUser, "李四 (l@example.com)", []fault.Text{fault.NewText("角色：成员", "Role: member")})
	for b.Loop() {
		for range 100_000 {
			e.Hash = e.sum(e.Hash)
		}
	}
}
