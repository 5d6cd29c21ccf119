package live

import (
	"context"
	"crypto/rand"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/media/capture"
	"meetclub/backend/model/account"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/live/room"
)

// performRecording carries out an effect that drives the cloud recorder.
func (e *effectRunner) performRecording(ctx context.Context, effect room.Effect) error {
	switch effect := effect.(type) {
	case room.StartCapture:
		onFailure := func(err error) {
			e.log.Warn("a recording has stopped", "error", err)
			e.report(room.RecordingFailed{Key: effect.Recording.Key, Err: err})
		}
		if err := e.startCapture(ctx, effect.Recording, onFailure); err != nil {
			onFailure(err)
		}
	case room.UpdateStage:
		if e.recorder != nil {
			e.recorder.SetStage(effect.Participants)
		}
	case capture.ChatMessage:
		if e.recorder != nil {
			e.recorder.AddChat(effect)
		}
	case room.RecordMarks:
		if e.recorder != nil {
			return e.recordedMarks.follow(e.rooms.Documents, effect, e.recorder)
		}
	case room.PauseCapture:
		e.stopCapture()
	case room.FinishRecording:
		return e.rooms.finishRecordings(func(key string) bool { return key == effect.Key })
	}
	return nil
}

func (e *effectRunner) startCapture(ctx context.Context, r recording.Recording, onFailure func(error)) error {
	disk := e.rooms.Recordings
	remaining, err := store.Read(e.rooms.DB, func(tx *store.Tx) (int64, error) { return remainingQuota(tx, r.OwnerID) })
	if err != nil {
		return err
	}
	remaining -= recording.SizeOf(disk.Folder(r.Key))
	var segment int
	// The recorder's goroutine asks the store, so that the room does not wait for it.
	elsewhere := sync.OnceValue(func() int64 { return sizeElsewhere(disk, r.Key, segment) })
	checkLimits := func(written int64) error {
		if written >= remaining || written > 0 && written+elsewhere() >= remaining {
			return recording.ErrQuota
		}
		return disk.Check()
	}
	mediaRoom, err := e.openMediaRoom(ctx, room.MainRoom)
	if err := errors.Join(err, checkLimits(0)); err != nil {
		return err
	}
	lastOnDisk := slices.Max(append(capture.Segments(disk.CaptureFolder(r.Key)), 0))
	if segment, err = store.Write(e.rooms.DB, func(tx *store.Tx) (int, error) { return recording.Begin(tx, r, lastOnDisk) }); err != nil {
		return err
	}
	e.recorder, err = capture.Start(disk.CaptureFolder(r.Key), segment, mediaRoom, capture.Options{CheckLimits: checkLimits, OnFailure: onFailure})
	return err
}

// sizeElsewhere returns the size of the segments before this one that other nodes have recorded. If the store does not
// answer, they count against the quota only once the recording is composed.
func sizeElsewhere(disk recording.Disk, key string, segment int) int64 {
	if disk.Remote == nil || disk.Failing() || len(capture.Segments(disk.CaptureFolder(key))) >= segment {
		return 0
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	bytes, _ := disk.Replica(key).SizeElsewhere(ctx)
	return bytes
}

// keyToResume returns the key under which a reopened room goes on recording. In a cluster without a remote store, no node
// could compose a capture that lies on two of them, so there a new leader starts a recording of its own.
func (r *Rooms) keyToResume(st *room.State, now time.Time) string {
	disk := r.Recordings
	if st.RecordingKey == "" || !disk.Clustered || disk.Remote != nil || len(capture.Segments(disk.CaptureFolder(st.RecordingKey))) > 0 {
		return st.RecordingKey
	}
	return now.UTC().Format("20060102-150405") + "-" + st.Number + "-" + strings.ToLower(rand.Text()[:6])
}

// remainingQuota returns how many more bytes of recordings a user may store.
func remainingQuota(tx *store.Tx, user store.ID) (int64, error) {
	owner, err := account.Users.Get(tx, user)
	if err != nil {
		return 0, err
	}
	policy, err := settings.ChainOf(owner.GroupID, owner.ID).Resolve(tx)
	if err != nil || policy.Quota() == 0 {
		return math.MaxInt64, err
	}
	used, err := recording.BytesUsed(tx, user)
	return policy.Quota() - used, err
}

func (e *effectRunner) stopCapture() {
	e.recordedMarks.stop()
	if e.recorder != nil {
		e.recorder.Stop()
		e.recorder = nil
	}
}

// finishRecordings queues for composing each running recording that the function reports as over. On a full disk the
// write is deferred until there is space. The keys are chosen beforehand, so that a deferred write cannot finish a
// recording that has begun meanwhile.
func (r *Rooms) finishRecordings(over func(key string) bool) error {
	defer r.Recorded()
	running, err := store.Read(r.DB, func(tx *store.Tx) ([]*recording.Recording, error) {
		return recording.WithStatus(tx, recording.Running)
	})
	var keys []string
	for _, found := range running {
		if over(found.Key) {
			keys = append(keys, found.Key)
		}
	}
	if err != nil || len(keys) == 0 {
		return err
	}
	return r.DB.UpdateOrDefer(func(tx *store.Tx) error { return recording.Finish(tx, r.Recordings, keys) })
}
