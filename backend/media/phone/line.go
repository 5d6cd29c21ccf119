package phone

import (
	"context"
	"sync"
	"time"

	"github.com/pion/rtp"
)

const (
	// maxCatchUp is how many frames are made at once after the process has been held up. Older ones are left out.
	maxCatchUp = 5
	// duckedShare divides the meeting's sound while a prompt plays over it.
	duckedShare = 4
	// ownEncoderFrames is how long a line keeps its own encoder after it last heard something that the others did not.
	// Each change of encoder is a faint click, which must not come with every pause between words.
	ownEncoderFrames = 100
	// maxPrompts bounds what waits to be said. Beyond it, the oldest is dropped.
	maxPrompts = 16
)

// A Line is the sound of one call, in both directions. Its methods may be called from any goroutine.
type Line struct {
	send func(Codec, []byte)
	in   playout

	mu      sync.Mutex
	codec   Codec
	encoder Encoder
	ownFor  int // See [ownEncoderFrames].
	muted   bool
	prompts [][]int16
	said    chan struct{} // It is closed when the prompts have run out.

	stopAlone func() // It stops the clock of a line that is in no room.
}

// NewLine starts a line, which calls send with a payload every [FrameTime] until it is closed. send must not block.
func NewLine(codec Codec, send func(Codec, []byte)) *Line {
	l := &Line{send: send, codec: codec, encoder: NewEncoder(codec), said: make(chan struct{})}
	close(l.said)
	l.runAlone()
	return l
}

func (l *Line) runAlone() {
	l.stopAlone = startClock(func() {
		l.in.skip()
		l.play(new(frame), nil)
	})
}

// Close stops a line, which must not be plugged into a room.
func (l *Line) Close() { l.stopAlone() }

// SetCodec changes the codec of what is sent.
func (l *Line) SetCodec(codec Codec) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if codec != l.codec {
		l.codec, l.encoder = codec, NewEncoder(codec)
	}
}

// Receive takes a packet from the caller. One that holds no sound must be passed with an empty payload, so that its
// sequence number is not missed.
func (l *Line) Receive(codec Codec, p *rtp.Packet) { l.in.push(codec, p) }

// SetMuted says whether the room is kept from hearing the caller.
func (l *Line) SetMuted(muted bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.muted = muted
}

func (l *Line) isMuted() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.muted
}

// Say plays sounds to the caller alone, after those that are playing. The channel is closed once all have been played.
func (l *Line) Say(sounds ...[]int16) (said <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.prompts) == 0 && len(sounds) > 0 {
		l.said = make(chan struct{})
	}
	l.prompts = append(l.prompts, sounds...)
	l.prompts = l.prompts[max(0, len(l.prompts)-maxPrompts):]
	return l.said
}

// Hush stops the prompts.
func (l *Line) Hush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.prompts) > 0 {
		l.prompts = nil
		close(l.said)
	}
}

// play sends one frame, with any prompt over it. If shared is set, others hear the same frame, and it returns that frame
// in Opus, encoded once for all of them.
func (l *Line) play(heard *frame, shared func() []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ownFor = max(0, l.ownFor-1); shared == nil || len(l.prompts) > 0 {
		l.ownFor = ownEncoderFrames
	}
	if l.ownFor == 0 && l.codec == Opus { // G.711 costs too little to be worth sharing.
		l.send(l.codec, shared())
		return
	}
	out := *heard
	if len(l.prompts) > 0 {
		var prompt frame
		if l.prompts[0] = l.prompts[0][copy(prompt[:], l.prompts[0]):]; len(l.prompts[0]) == 0 {
			if l.prompts = l.prompts[1:]; len(l.prompts) == 0 {
				close(l.said)
			}
		}
		for i := range out {
			out[i] = clip(int32(out[i])/duckedShare + int32(prompt[i]))
		}
	}
	l.send(l.codec, l.encoder.Encode(out[:]))
}

// startClock calls tick once for each [FrameTime] that passes. The function that it returns waits for the last call.
func startClock(tick func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		began, ticker := time.Now(), time.NewTicker(FrameTime)
		defer ticker.Stop()
		for done := 0; ; {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			due := int(time.Since(began) / FrameTime)
			for done = max(done, due-maxCatchUp); done < due; done++ {
				tick()
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
