package sfu

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pion/rtcp"
	"github.com/pion/rtp"
	"github.com/pion/webrtc/v4"

	"meetclub/backend/media"
)

// tapQueue is how many packets wait for the reader of a tapped track. That is a few seconds of video, in case the disk
// stalls.
const tapQueue = 1024

// A tap subscribes the server itself to every published track of a room. The room's lock guards it.
type tap struct {
	onTrack func(media.Track)
	tracks  map[*publishedTrack]*tappedTrack
}

func (r *room) Tap(ctx context.Context, onTrack func(media.Track)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.peers == nil {
		return errRoomClosed
	}
	t := &tap{onTrack, map[*publishedTrack]*tappedTrack{}}
	r.taps = append(r.taps, t)
	t.add(r.published)
	context.AfterFunc(ctx, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.taps = slices.DeleteFunc(r.taps, func(other *tap) bool { return other == t })
		t.remove(r.published)
	})
	return nil
}

// add starts a tapped track for each of these that has none. It subscribes only after the callback, which may have set
// a preferred height.
func (t *tap) add(published []*publishedTrack) {
	for _, pub := range published {
		if t.tracks[pub] == nil && !pub.peer.receiveOnly() {
			track := newTappedTrack(pub)
			t.tracks[pub] = track
			t.onTrack(track)
			if track.down.published.Load() == nil {
				track.SetPreferredHeight(maxHeight)
			}
		}
	}
}

// remove ends the tapped tracks of these.
func (t *tap) remove(published []*publishedTrack) {
	for _, pub := range published {
		if track := t.tracks[pub]; track != nil {
			track.end()
			delete(t.tracks, pub)
		}
	}
}

// A tappedTrack implements [media.Track]. It has an ordinary down track, and acts as that track's sink and writer in
// place of a peer connection.
type tappedTrack struct {
	published *publishedTrack
	down      *downTrack
	packets   chan *rtp.Packet
	clock     atomic.Pointer[media.Clock]

	mu    sync.Mutex
	ended bool
}

func newTappedTrack(pub *publishedTrack) *tappedTrack {
	t, kind := &tappedTrack{published: pub, packets: make(chan *rtp.Packet, tapQueue)}, webrtc.RTPCodecTypeAudio
	if pub.source.isVideo() {
		kind = webrtc.RTPCodecTypeVideo
	}
	t.down = newDownTrack(t, &outbox{}, "tap", kind)
	t.down.writer = t
	return t
}

func (t *tappedTrack) end() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ended = true
	t.down.setSource(nil, 0, anyLayer)
	close(t.packets)
}

func (t *tappedTrack) SetPreferredHeight(height int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.ended {
		t.down.setSource(t.published, height, anyLayer)
	}
}

func (t *tappedTrack) Info() media.TrackInfo {
	source, peer := t.published.source, t.published.peer
	return media.TrackInfo{Peer: peer.id.Person(), Video: source.isVideo(), Screen: source.videoSource() == Screen, ClockRate: t.down.codec.ClockRate, Served: peer.served}
}

func (t *tappedTrack) ReadRTP() (*rtp.Packet, error) {
	if p, open := <-t.packets; open {
		return p, nil
	}
	return nil, io.EOF
}

func (t *tappedTrack) Clock() (media.Clock, bool) {
	if c := t.clock.Load(); c != nil {
		return *c, true
	}
	return media.Clock{}, false
}

func (t *tappedTrack) RequestKeyframe() { t.published.requestKeyframe(t.down) }

func (t *tappedTrack) Speaking() bool { return t.published.loudness(time.Now()) > 0 }

func (*tappedTrack) writable() bool      { return true }
func (*tappedTrack) hearsEveryone() bool { return true }

func (t *tappedTrack) writeSenderReport(report *rtcp.SenderReport) {
	t.clock.Store(new(media.ClockOf(report)))
}

func (t *tappedTrack) WriteRTP(header *rtp.Header, payload []byte) (int, error) {
	select {
	case t.packets <- &rtp.Packet{Header: *header, Payload: bytes.Clone(payload)}:
	default:
	}
	return len(payload), nil
}
