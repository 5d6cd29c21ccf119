package compose

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"iter"
	"sync"
	"time"

	"meetclub/backend/media"
	"meetclub/backend/media/capture"
)

const (
	// liveDelay is how far a stream runs behind the room. It leaves time for retransmissions, and for decoding.
	liveDelay = time.Second
	// leadFrames is how many frames before it is drawn a frame is laid out, and its decoders are given their input. That hides
	// the time that ffmpeg takes to start and to decode.
	leadFrames = 10
	// hurryAfter is how late the encoder may be before it is given only one frame in hurriedStep, and repeats that.
	hurryAfter  = 500 * time.Millisecond
	hurriedStep = 5
	// maxLag is how late the encoder may be before the stream fails.
	maxLag = 8 * time.Second
	// keyframeFrames makes two seconds, which is what streaming platforms ask for.
	keyframeFrames = "50"
)

// These end a run of a [Live].
var (
	ErrOverloaded = errors.New("the encoder cannot keep up with the meeting")
	ErrEncoder    = errors.New("ffmpeg has failed")
)

// Live composes a room's stage while it runs, as H.264 and AAC in FLV. It may be told about the stage and the marks from
// any goroutine, and remembers both from one run to the next.
type Live struct {
	began       time.Time
	stageEvents eventQueue
	markEvents  eventQueue

	mu     sync.Mutex
	feed   *capture.Feed // It is nil between runs.
	latest []capture.Participant

	// Only a run uses these. They are the stage of the last frame that was laid out, and the marks of the last one drawn.
	stage []capture.Participant
	marks markLayer
}

// Encoding says how a [Live] is encoded.
type Encoding struct {
	FFmpeg string // the path of an ffmpeg with no [MissingFeatures]
	Font   *Font
	FullHD bool // 1080p in place of 720p
}

// NewLive returns a stream with an empty stage.
func NewLive() *Live { return &Live{began: time.Now()} }

func (l *Live) now() time.Duration { return time.Since(l.began) }

// SetStage says who is on the stage from now on.
func (l *Live) SetStage(participants []capture.Participant) {
	l.stageEvents.add(capture.Event{At: l.now(), Stage: &participants})
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.latest = participants; l.feed != nil {
		l.feed.SetStage(participants)
	}
}

// ClearMarks says that no marks lie over the shared screen.
func (l *Live) ClearMarks() { l.markEvents.add(capture.Event{At: l.now(), ClearMarks: true}) }

// ChangeMarks changes the marks over the shared screen, as in [capture.Event.Marks].
func (l *Live) ChangeMarks(marks map[string]json.RawMessage) {
	l.markEvents.add(capture.Event{At: l.now(), Marks: marks})
}

func (l *Live) setFeed(feed *capture.Feed) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.feed = feed; feed != nil {
		feed.SetStage(l.latest)
	}
}

// Run taps the room, and gives send a stream that begins now, at the time 0. It returns when ctx ends, send returns, or
// ffmpeg fails. send must read without delay until flv ends. Only one run may be under way at a time.
func (l *Live) Run(ctx context.Context, room media.Room, encoding Encoding, send func(flv io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	size, kilobits := image.Pt(1280, 720), 2500
	if encoding.FullHD {
		size, kilobits = image.Pt(1920, 1080), 4500
	}
	p := &livePainter{Live: l, cellPainter: newCellPainter(size, encoding.Font), program: encoding.FFmpeg, mixer: newMixer(l.now()), decoders: map[scaledLiveTrack]*liveDecoder{}}
	feed, err := capture.Follow(ctx, room, l.began, func(track media.Track, frames iter.Seq[capture.Frame]) {
		if track.Info().Video {
			p.tracks.follow(track, frames, l.now)
		} else {
			p.mixer.follow(track.Info(), frames)
		}
	})
	if err != nil {
		return err
	}
	defer feed.Stop()
	l.setFeed(feed)
	defer l.setFeed(nil)

	encoder, err := startFFmpeg(ctx, encoding.FFmpeg, livePriority, encoderArgs(kilobits)...)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrEncoder, err)
	}
	encoder.writeInput(func(w io.Writer) { p.paint(ctx, w, cancel) })
	if err := send(encoder.out); err != nil {
		cancel(err)
	}
	cancel(ErrEncoder) // If nothing else is the cause, the encoder's output has ended by itself.
	exit := encoder.wait()
	if cause := context.Cause(ctx); !errors.Is(cause, ErrEncoder) {
		return cause
	}
	return errors.Join(context.Cause(ctx), exit)
}

func encoderArgs(kilobits int) []string {
	return []string{
		"-probesize", "32", "-analyzeduration", "0", "-f", "matroska", "-i", "pipe:0",
		"-vf", "fps=" + framesPerSecond, // This repeats a frame in place of those that were left out in a hurry.
		"-c:v", "libx264", "-preset", "superfast", "-tune", "zerolatency", "-pix_fmt", "yuv420p",
		"-crf", "23", "-maxrate", fmt.Sprint(kilobits, "k"), "-bufsize", fmt.Sprint(2*kilobits, "k"),
		"-g", keyframeFrames, "-keyint_min", keyframeFrames, "-sc_threshold", "0", "-colorspace", "smpte170m", "-color_range", "tv",
		"-af", "pan=stereo|c0=c0|c1=c0", "-c:a", "aac", "-aac_coder", "fast", "-b:a", "128k",
		"-flvflags", "no_duration_filesize", "-flush_packets", "1", "-f", "flv", "pipe:1",
	}
}
