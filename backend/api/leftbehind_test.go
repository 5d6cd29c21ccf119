package api_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"meetclub/backend/base/store"
	"meetclub/backend/model/presence"
	"meetclub/backend/model/quality"
	"meetclub/backend/model/recording"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/s3test"
	"meetclub/backend/workflow/bell"
	"meetclub/backend/workflow/holds"
	"meetclub/backend/workflow/recordings"
)

// These say what has become of something that a meeting left behind.
const (
	kept = "kept"
	anon = "kept, without Annika's name"
	gone = "gone"
)

// These are the columns of [leftBehind].
const (
	restored = iota
	inS3
	newLeader
	expired
	expiredOnHold
	erased
	erasedOnHold
	attendeeDeleted
	hostSucceeded
	hostDeleted
	fateCount
)

// leftBehind says what each fate does to each thing. A thing is there if what read returns has its mark.
var leftBehind = []struct {
	name string
	want [fateCount]string
	mark string
	read func(*pastWebinar) string
}{
	// restored, in S3, new leader, expired, the same on hold, erased, the same on hold, attendee deleted, host succeeded, host deleted
	{"attendance", [...]string{kept, kept, kept, gone, kept, anon, kept, kept, kept, kept}, "Launch", (*pastWebinar).attendance},
	{"recording", [...]string{kept, kept, kept, gone, kept, kept, kept, kept, kept, gone}, "ftyp", (*pastWebinar).video},
	{"transcript", [...]string{kept, kept, kept, gone, kept, anon, kept, kept, kept, gone}, "budget", (*pastWebinar).transcript},
	{"minutes", [...]string{kept, kept, kept, gone, kept, anon, kept, kept, kept, gone}, "send the plan", (*pastWebinar).minutes},
	{"notes", [...]string{kept, kept, kept, gone, kept, kept, kept, kept, kept, kept}, "written", (*pastWebinar).notes},
	{"board", [...]string{kept, kept, kept, gone, kept, kept, kept, kept, kept, kept}, "written", (*pastWebinar).board},
	{"chat", [...]string{kept, kept, kept, gone, kept, anon, kept, kept, kept, kept}, "Hello", (*pastWebinar).chat},
	{"polls", [...]string{kept, kept, kept, gone, kept, anon, kept, kept, kept, gone}, "Ship it?", (*pastWebinar).polls},
	{"questions", [...]string{kept, kept, kept, gone, kept, anon, kept, kept, kept, gone}, "When?", (*pastWebinar).questions},
	{"quality", [...]string{kept, kept, kept, gone, gone, anon, kept, kept, kept, kept}, "findings", (*pastWebinar).quality},
	{"the host's notice", [...]string{kept, kept, kept, gone, gone, anon, anon, kept, gone, gone}, "has declined", (*pastWebinar).notices},
	{"page", [...]string{kept, kept, kept, gone, kept, anon, kept, kept, kept, kept}, "roleName", (*pastWebinar).page},
}

func (w *pastWebinar) expect(fate int) {
	w.t.Helper()
	for _, thing := range leftBehind {
		text, got := thing.read(w), kept
		switch named, replaced := strings.Contains(text, "Annika"), strings.Contains(text, "Deleted user"); {
		case !strings.Contains(text, thing.mark):
			got = gone
		case replaced && !named:
			got = anon
		case replaced:
			got = "only partly without her name"
		}
		assert.Equal(w.t, thing.want[fate], got, "%s: %.600q", thing.name, text)
	}
}

func TestEverythingLeftBehindMeetsEveryFate(t *testing.T) {
	t.Parallel()
	t.Run("on one server", func(t *testing.T) {
		t.Parallel()
		s := apitest.Start(t)
		original, backup := holdWebinar(t, s.Owner), filepath.Join(t.TempDir(), "backup")
		require.NoError(t, server.Backup(t.Context(), s.Config.Data, backup, true))
		require.NoError(t, s.Close())

		// Each fate meets a copy of its own, which is restored from the backup.
		for name, c := range map[string]struct {
			fate  int
			steps []fateStep
		}{
			"restored":         {restored, nil},
			"expired":          {expired, []fateStep{passYears}},
			"expired on hold":  {expiredOnHold, []fateStep{placeHold, tryToDestroy, passYears}},
			"erased":           {erased, []fateStep{eraseAnnika, findHerOnlyInTheAuditLog}},
			"erased on hold":   {erasedOnHold, []fateStep{placeHold, eraseAnnika}},
			"attendee deleted": {attendeeDeleted, []fateStep{deleteAnnika}},
			"host succeeded":   {hostSucceeded, []fateStep{succeedHost}},
			"host deleted":     {hostDeleted, []fateStep{deleteHost}},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				data := filepath.Join(t.TempDir(), "data")
				require.NoError(t, server.Restore(t.Context(), data, backup))
				s := apitest.Start(t, func(c *server.Config) { c.Data = data })
				w := original.at(t, s.URL)
				for _, step := range c.steps {
					step(w, s)
				}
				w.expect(c.fate)
			})
		}
	})

	t.Run("in a cluster with S3", func(t *testing.T) {
		t.Parallel()
		remote := s3test.Start(t)
		leader, others := apitest.NewCluster(t, storingIn(remote.Config)).Start().Leader()
		w := holdWebinar(t, others[0].Guest.SignIn(apitest.OwnerEmail))
		awaitEmpty(t, leader.Config.Data, "recordings")
		w.expect(inS3)
		leader.Stop()
		others.Leader()
		apitest.Until(t, "the new leader serves", func() bool { return w.owner.Call("GET /users/me").Status == 200 })
		w.expect(newLeader)
	})
}

type fateStep func(*pastWebinar, *apitest.Server)

func placeHold(w *pastWebinar, _ *apitest.Server) {
	w.owner.Call("POST /holds", fields{"number": w.number, "reason": "Case 12"}).OK()
}

func tryToDestroy(w *pastWebinar, _ *apitest.Server) {
	for name, reply := range map[string]apitest.Reply{
		"the meeting":   w.host.Call("DELETE " + w.path),
		"the materials": w.host.Call("DELETE /materials/1"),
		"a line":        w.host.Call("DELETE /transcripts/lines/1"),
		"the minutes":   w.host.Call("PUT /transcripts/"+w.transcriptID+"/minutes", fields{"revision": 1, "items": []fields{}}),
		"a new draft":   w.host.Call("POST /transcripts/" + w.transcriptID + "/minutes"),
		"the host":      w.owner.Multipart("POST /users/delete", fields{"ids": w.hostID}),
	} {
		assert.Equal(w.t, "legal_hold", reply.Reason, name)
	}
	notes, _ := w.host.OpenDocument(inFolder("1", theNotes))
	notes.Put("b", 0, "AAE=")
	assert.NotEmpty(w.t, refusalOf(notes))
	notes.Disconnect()
}

// passYears runs the jobs of retention as they would run in one year's time, and in two.
func passYears(w *pastWebinar, s *apitest.Server) {
	require.NoError(w.t, s.Close())
	db, err := store.Open(s.Config.Data, server.Migrations)
	require.NoError(w.t, err)
	files, err := recordings.New(recordings.Config{DB: db, Disk: recording.Disk{Root: filepath.Join(s.Config.Data, "recordings")}, Log: s.Config.Log})
	require.NoError(w.t, err)
	records, notices := &holds.Retention{DB: db}, &bell.Service{DB: db, Presence: presence.NewHub(db, s.Config.Log)}
	for _, years := range []int{1, 2} {
		ctx, now := w.t.Context(), time.Now().AddDate(years, 0, 0)
		require.NoError(w.t, errors.Join(records.Prune(ctx, now), files.Expire(ctx, now), quality.Pruner{DB: db}.Prune(ctx, now), notices.Deliver(ctx, now)))
	}
	require.NoError(w.t, db.Close())
	s.Restart()
}

func eraseAnnika(w *pastWebinar, _ *apitest.Server) {
	w.owner.Multipart("POST /users/delete", fields{"ids": w.annikaID, "erase": true}).OK()
}

// findHerOnlyInTheAuditLog searches every table and index, so it also covers what no route shows, such as webhooks' bodies.
func findHerOnlyInTheAuditLog(w *pastWebinar, s *apitest.Server) {
	require.NoError(w.t, s.Close())
	db, err := bbolt.Open(filepath.Join(s.Config.Data, store.FileName), 0o600, &bbolt.Options{ReadOnly: true})
	require.NoError(w.t, err)
	inAuditLog := 0
	require.NoError(w.t, errors.Join(db.View(func(tx *bbolt.Tx) error {
		return tx.ForEach(func(table []byte, b *bbolt.Bucket) error {
			return b.ForEach(func(key, value []byte) error {
				if stored := strings.ToLower(fmt.Sprintf("%s: %s %s", table, key, value)); !strings.HasPrefix(stored, "audit") {
					assert.NotContains(w.t, stored, "annika")
				} else {
					inAuditLog += strings.Count(stored, "annika")
				}
				return nil
			})
		})
	}), db.Close()))
	assert.Positive(w.t, inAuditLog)
	s.Restart()
}

func deleteAnnika(w *pastWebinar, _ *apitest.Server) {
	w.owner.Multipart("POST /users/delete", fields{"ids": w.annikaID}).OK()
}

func succeedHost(w *pastWebinar, _ *apitest.Server) {
	w.owner.Multipart("POST /users/delete", fields{"ids": w.hostID, "transferTo": 1}).OK()
	w.reader = w.owner
	assert.Equal(w.t, []any{"Launch"}, column(w.reader, "/materials/page", "topic"))
}

func deleteHost(w *pastWebinar, _ *apitest.Server) {
	w.owner.Multipart("POST /users/delete", fields{"ids": w.hostID}).OK()
	w.reader = w.annika
}
