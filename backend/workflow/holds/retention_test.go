package holds

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/document"
	"meetclub/backend/model/hold"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/webinar"
)

func TestRetentionPassesWhatIsHeld(t *testing.T) {
	t.Parallel()
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	defer db.Close()
	now := time.Now()
	old := now.AddDate(-2, 0, 0)
	// Meeting 1 is held by number, and has more records than one step takes. The held user was in meeting 2.
	require.NoError(t, db.Update(func(tx *store.Tx) error {
		err := errors.Join(
			account.Users.Put(tx, &account.User{Email: "held@example.com"}),
			hold.Place(tx, &hold.Hold{Number: "80000000001", Reason: "a"}), hold.Place(tx, &hold.Hold{UserID: 1, Reason: "b"}),
			audit.Actor{Name: "Held (held@example.com)", At: old}.Log(tx, audit.SignedIn, ""),
		)
		for i, users := range [][]store.ID{make([]store.ID, sweepStep+1), {1, 2}, {2}} {
			run := attendance.Run{MeetingID: store.ID(i + 1), Number: fmt.Sprint("8000000000", i+1), StartedAt: old}
			var records []*attendance.Record
			for _, user := range users {
				records = append(records, &attendance.Record{Run: run, Who: attendance.Who{UserID: user}, JoinedAt: old, LeftAt: old})
			}
			err = errors.Join(err, attendance.Records.Put(tx, records...), audit.Actor{At: old}.Log(tx, audit.EndedMeeting, run.Number),
				poll.Results.Put(tx, &poll.Result{MeetingID: run.MeetingID, At: old}),
				webinar.Questions.Put(tx, &webinar.QuestionRecord{MeetingID: run.MeetingID, Question: webinar.Question{At: old}}),
				document.Close(tx, document.About{MeetingID: run.MeetingID, At: old}, old, users, []document.KeptLine{{}}))
		}
		return err
	}))

	retention := Retention{DB: db}
	for lifted, want := range [][]int{{sweepStep + 2, 2, 2, 2, 2}, {1, 1, 1, 1, 1}, {0, 0, 0, 0, 0}} {
		if lifted > 0 {
			require.NoError(t, db.Update(func(tx *store.Tx) error { return hold.Holds.Delete(tx, store.ID(lifted)) }))
		}
		require.NoError(t, retention.Prune(t.Context(), now))
		var left []int
		for _, count := range []func(*store.Tx) (int, error){attendance.Records.Count, poll.Results.Count, webinar.Questions.Count, document.Folders.Count, audit.Entries.Count} {
			n, err := store.Read(db, count)
			require.NoError(t, err)
			left = append(left, n)
		}
		assert.Equal(t, want, left, "with %d lifted", lifted)
		report, err := audit.Verify(t.Context(), db, audit.Link{})
		require.NoError(t, err)
		assert.Empty(t, report.Flaw)
	}
}
