package recordings

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/s3"
	"meetclub/backend/media/capture"
	"meetclub/backend/model/recording"
	"meetclub/backend/testkit/s3test"
)

// A testNode has a disk of its own, and shares the database and the store.
type testNode struct {
	*Service
	mover  *Mover
	bucket *s3.Bucket
	t      *testing.T
}

// twoNodes returns a cluster whose recording 1 has the key "a".
func twoNodes(t *testing.T, r recording.Recording) (remote *s3test.Store, a, b testNode) {
	t.Parallel()
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	remote = s3test.Start(t)
	node := func() testNode {
		bucket := remote.Open()
		disk := recording.Disk{Root: t.TempDir(), Backing: blob.Backing{Remote: bucket, Clustered: true}}
		return testNode{&Service{Config: Config{DB: db, Disk: disk, Log: slog.New(slog.DiscardHandler)}}, &Mover{DB: db, Disk: disk}, bucket, t}
	}
	r.Key = "a"
	require.NoError(t, db.Update(func(tx *store.Tx) error { return recording.Recordings.Put(tx, &r) }))
	return remote, node(), node()
}

func (n testNode) write(name, content string) {
	s3test.Put(n.t, n.Disk.Files().Local, name, []byte(content))
}

// capture makes the first segment that many seconds long.
func (n testNode) capture(seconds int) {
	var timeline string
	for second := range seconds + 1 {
		timeline += fmt.Sprintf("{\"at\":%d}\n", time.Duration(second)*time.Second)
	}
	n.write("a/tape/00001/timeline.jsonl", timeline)
}

func (n testNode) gather(now time.Time) error {
	r, err := n.get(1)
	require.NoError(n.t, err)
	err = n.gatherCapture(n.t.Context(), r, now)
	n.putOff(r, err, now)
	return err
}

func TestComposingWaitsForWhatTheStoreNeverGot(t *testing.T) {
	remote, a, b := twoNodes(t, recording.Recording{Status: recording.Running, Segments: []time.Duration{0}})
	ctx, now := t.Context(), time.Now()
	a.capture(60)
	require.ErrorIs(t, b.gather(now.Add(-10*patience)), errAwaitsNode)
	require.ErrorIs(t, b.gather(now), errAwaitsNode, "with nothing at all, it waits for good")
	require.NoError(t, a.mover.UploadRunning(ctx, now))

	remote.Down.Store(true)
	a.capture(600)
	require.NoError(t, a.mover.UploadRunning(ctx, now))
	require.NoError(t, a.gather(now), "the node that has it all needs no store")
	require.ErrorIs(t, b.gather(now), errAwaitsStore)

	remote.Down.Store(false)
	require.NoError(t, errors.Join(a.bucket.Check(ctx), b.bucket.Check(ctx)))
	require.ErrorIs(t, b.gather(now), errAwaitsNode)
	assert.Equal(t, time.Minute, capture.Length(b.Disk.CaptureFolder("a"), 1))
	require.NoError(t, b.gather(now.Add(patience+time.Second)), "a part is better than nothing")

	require.NoError(t, errors.Join(a.mover.Sweep(ctx, now), b.gather(now)))
	assert.Equal(t, 10*time.Minute, capture.Length(b.Disk.CaptureFolder("a"), 1))
}

func TestAFormerLeaderGivesUpItsOwnVersionOfAVideo(t *testing.T) {
	remote, a, b := twoNodes(t, recording.Recording{Status: recording.Ready, ToStore: true, Size: 6})
	ctx, now := t.Context(), time.Now()
	a.capture(1)
	require.NoError(t, a.mover.uploadCapture(ctx, "a"))
	a.write("a/video.mp4", "old")
	a.write("stranger/video.mp4", "from a newer database")
	b.capture(1)
	b.write("a/video.mp4", "chosen")

	require.NoError(t, errors.Join(a.mover.Sweep(ctx, now), a.mover.SweepStore(ctx, now)))
	assert.NoDirExists(t, a.Disk.Folder("a"))
	assert.DirExists(t, a.Disk.Folder("stranger"))
	require.Len(t, remote.Names("recordings"), 1)
	assert.Len(t, remote.Names("recordings/a/tape"), 1, "the capture stays until the video has arrived")
	_, err := a.Disk.Files().Open(ctx, recording.Video.Of("a"))
	require.ErrorIs(t, err, blob.ErrElsewhere)

	require.NoError(t, b.mover.Sweep(ctx, now))
	assert.NoDirExists(t, b.Disk.Folder("a"))
	stored, err := a.Disk.Files().Remote.List(ctx, "")
	require.NoError(t, err)
	assert.Equal(t, []blob.Info{{Name: "a/video.mp4", Size: 6}}, stored)
}

func TestAPurgeReachesTheStoreAndEveryNode(t *testing.T) {
	remote, a, b := twoNodes(t, recording.Recording{Status: recording.Failed, DeletedAt: time.Now()})
	ctx, now := t.Context(), time.Now()
	a.capture(1)
	require.NoError(t, a.mover.Sweep(ctx, now))
	s3test.Put(t, a.bucket, "recordings/stranger/video.mp4", []byte("x"))

	remote.Down.Store(true)
	require.NoError(t, b.purge(1, noAudit))
	require.ErrorIs(t, b.mover.FinishPurges(ctx, now), blob.ErrUnavailable)
	remote.Down.Store(false)
	require.Len(t, remote.Names("recordings/a"), 1)
	require.NoError(t, errors.Join(b.Expire(ctx, now), b.bucket.Check(ctx), b.mover.FinishPurges(ctx, now)))
	assert.Empty(t, remote.Names("recordings/a"))

	a.capture(2)
	require.NoError(t, a.mover.uploadCapture(ctx, "a"), "an upload arrives late")
	require.NoError(t, errors.Join(a.mover.Sweep(ctx, now), b.mover.SweepStore(ctx, now)))
	assert.NoDirExists(t, a.Disk.Folder("a"))
	assert.Equal(t, []string{"stranger/video.mp4"}, remote.Names("recordings"))
}

func TestAudioIsBorrowedFromTheStoreForTranscribing(t *testing.T) {
	_, a, _ := twoNodes(t, recording.Recording{Status: recording.Ready})
	_, _, err := a.borrowAudio(t.Context(), "a")
	require.ErrorIs(t, err, blob.ErrElsewhere)
	for _, part := range []recording.Part{recording.Audio, recording.Voices} {
		s3test.Put(t, a.Disk.Files().Remote, part.Of("a"), []byte(part))
		folder, release, err := a.borrowAudio(t.Context(), "a")
		require.NoError(t, err)
		content, err := os.ReadFile(part.In(folder))
		require.NoError(t, err)
		assert.EqualValues(t, part, content)
		release()
		assert.NoDirExists(t, folder)
	}
}
