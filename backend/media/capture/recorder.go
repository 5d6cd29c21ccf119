package capture

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"meetclub/backend/media"
	"meetclub/backend/media/jitter"
)

const (
	// heartbeatInterval is how often the timeline gets a heartbeat. A segment ends at its last event, so this is the
	// most that is lost if the process is killed.
	heartbeatInterval = time.Second
	// syncInterval is how often the files are synced to disk, and so the most that a power cut loses.
	syncInterval = 4 * time.Second
	// keyframeInterval is the longest time between keyframes. It limits how much must be decoded to seek to any moment.
	keyframeInterval = 20 * time.Second
)

// Options are the callbacks through which the caller supervises a [Recorder].
type Options struct {
	// CheckLimits is called every second with the bytes written so far. An error from it fails the recorder.
	CheckLimits func(written int64) error
	// OnFailure is called at most once, when CheckLimits or a write fails. The caller must still call [Recorder.Stop].
	OnFailure func(error)
}

// Recorder writes one segment. Its methods are safe for concurrent use.
type Recorder struct {
	Options
	folder   string
	began    time.Time
	timeline *os.File
	ctx      context.Context
	cancel   context.CancelFunc
	workers  sync.WaitGroup
	failure  sync.Once
	written  atomic.Int64

	mu      sync.Mutex
	stopped bool
	tracks  int
	cameras *cameraPicker
	offsets map[media.PeerID]*clockOffset
}

// Start taps a room, and begins a segment of the capture in a folder. Its number must be higher than that of every earlier
// segment, including those that other machines wrote.
func Start(folder string, segment int, room media.Room, options Options) (*Recorder, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	r := &Recorder{Options: options, folder: filepath.Join(folder, segmentName(segment)), began: time.Now(), cameras: newCameraPicker(), offsets: map[media.PeerID]*clockOffset{}}
	err := os.Mkdir(r.folder, 0o700)
	if err != nil {
		return nil, err
	}
	if r.timeline, err = r.create(timelineName); err != nil {
		return nil, err
	}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	r.writeEvent(Event{Began: r.began})
	r.workers.Go(r.heartbeat)
	if err := room.Tap(r.ctx, r.addTrack); err != nil {
		r.Stop()
		return nil, err
	}
	return r, nil
}

// Stop ends the segment, and waits until it is on disk.
func (r *Recorder) Stop() {
	r.writeEvent(Event{})
	r.mu.Lock()
	r.stopped = true
	r.mu.Unlock()
	r.cancel()
	r.workers.Wait()
	_, _ = r.timeline.Sync(), r.timeline.Close() // Nothing can be done about an error here.
}

// SetStage records who is on the stage from now on, which also decides whose cameras are captured.
func (r *Recorder) SetStage(participants []Participant) {
	participants = append([]Participant{}, participants...)
	r.writeEvent(Event{Stage: &participants})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cameras.stage = participants
	r.cameras.update()
}

// AddChat records a message of the public chat.
func (r *Recorder) AddChat(message ChatMessage) { r.writeEvent(Event{Chat: &message}) }

// ClearMarks records that no marks lie over the shared screen.
func (r *Recorder) ClearMarks() { r.writeEvent(Event{ClearMarks: true}) }

// ChangeMarks records changes to the marks over the shared screen, as in [Event.Marks].
func (r *Recorder) ChangeMarks(marks map[string]json.RawMessage) {
	r.writeEvent(Event{Marks: marks})
	for _, mark := range marks {
		r.written.Add(int64(len(mark)))
	}
}

func (r *Recorder) create(name string) (*os.File, error) {
	return os.OpenFile(filepath.Join(r.folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
}

// failOn stops capturing and reports err, if it is the first error.
func (r *Recorder) failOn(err error) {
	if err != nil {
		r.failure.Do(func() {
			r.cancel()
			r.OnFailure(err)
		})
	}
}

func (r *Recorder) writeEvent(e Event) {
	e.At = time.Since(r.began)
	r.failOn(json.NewEncoder(r.timeline).Encode(e)) // This is one append, so concurrent events do not interleave.
}

func (r *Recorder) heartbeat() {
	ticker := time.NewTicker(heartbeatInterval)
	defer ticker.Stop()
	for beats := time.Duration(1); ; beats++ {
		select {
		case <-r.ctx.Done():
			return
		case <-ticker.C:
			r.mu.Lock()
			r.cameras.followSpeakers()
			r.mu.Unlock()
			r.writeEvent(Event{})
			r.failOn(r.CheckLimits(r.written.Load()))
			if beats*heartbeatInterval%syncInterval == 0 {
				r.failOn(r.timeline.Sync())
			}
		}
	}
}

func (r *Recorder) addTrack(track media.Track) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return
	}
	info := track.Info()
	if r.offsets[info.Peer] == nil {
		r.offsets[info.Peer] = &clockOffset{}
	}
	r.tracks++
	name, clock := fmt.Sprintf("%d.ivf", r.tracks), &trackTimer{rate: time.Duration(info.ClockRate), peerOffset: r.offsets[info.Peer]}
	r.cameras.add(track)
	r.workers.Go(func() {
		r.failOn(r.writeTrack(track, name, clock))
		r.mu.Lock()
		defer r.mu.Unlock()
		r.cameras.remove(track)
	})
}

// writeTrack writes a track to its own file until the track ends.
func (r *Recorder) writeTrack(track media.Track, name string, clock *trackTimer) error {
	file, err := r.create(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info := track.Info()
	if _, err := file.Write(IVFHeader(info.Video)); err != nil {
		return err
	}
	r.writeEvent(Event{Track: &Track{info, name}})

	var framing framer = &audioFramer{}
	if info.Video {
		framing = &videoFramer{requestKeyframe: track.RequestKeyframe}
	}
	write := func(frames []jitter.Sample) error {
		report, hasReport := track.Clock()
		for _, frame := range frames {
			n, err := file.Write(Frame{clock.timeOf(frame, report, hasReport), frame.Data}.Encode())
			if r.written.Add(int64(n)); err != nil {
				return err
			}
		}
		return nil
	}
	var syncedAt time.Duration
	for {
		packet, ended := track.ReadRTP()
		if ended != nil {
			return errors.Join(write(framing.flush()), file.Sync())
		}
		now := time.Since(r.began)
		if err := write(framing.push(packet, now)); err != nil {
			return err
		}
		if now-syncedAt > syncInterval {
			if syncedAt, err = now, file.Sync(); err != nil {
				return err
			}
		}
	}
}
