package livekit

import (
	"context"
	"crypto/rand"
	"io"
	"sync"
	"sync/atomic"
	"time"

	lk "github.com/livekit/protocol/livekit"
	lksdk "github.com/livekit/server-sdk-go/v2"
	"github.com/pion/rtcp"
	"github.com/pion/rtp"
	"github.com/pion/webrtc/v4"

	"meetclub/backend/media"
)

const (
	// tapPrefix begins the identity under which a tap joins. It cannot clash with a peer's ID, which never has a colon.
	tapPrefix   = "tap:"
	rejoinDelay = time.Second
)

// Tap joins as a hidden participant, and joins again whenever LiveKit drops it.
func (r *room) Tap(ctx context.Context, onTrack func(media.Track)) error {
	if err := r.addWorker(); err != nil {
		return err
	}
	defer r.workers.Done()
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(r.ctx, cancel)
	wait, err := r.joinTap(ctx, onTrack)
	if err != nil {
		cancel()
		return err
	}
	r.workers.Go(func() {
		for wait(); ctx.Err() == nil; {
			if wait, err = r.joinTap(ctx, onTrack); err == nil {
				wait()
				continue
			}
			select {
			case <-ctx.Done():
			case <-time.After(rejoinDelay):
			}
		}
	})
	return nil
}

// joinTap connects a tap once. The function that it returns blocks until the connection is lost or ctx ends, and then
// disconnects, which ends the tap's tracks.
func (r *room) joinTap(ctx context.Context, onTrack func(media.Track)) (wait func(), err error) {
	node, err := r.ensureCreated(ctx)
	if err != nil {
		return nil, err
	}
	token, err := r.engine.joinToken(ticketClaims{room: r.id, peer: media.PeerID(r.ownTaps + rand.Text())}, media.Grant{})
	if err != nil {
		return nil, err
	}
	ctx, lost := context.WithCancel(ctx)
	var announcing sync.Mutex
	client := lksdk.NewRoom(&lksdk.RoomCallback{OnDisconnected: lost, OnReconnecting: lost, ParticipantCallback: lksdk.ParticipantCallback{
		OnTrackSubscribed: func(remote *webrtc.TrackRemote, publication *lksdk.RemoteTrackPublication, publisher *lksdk.RemoteParticipant) {
			t := &tappedTrack{remote: remote, publication: publication, publisher: publisher, served: r.serves(media.PeerID(publisher.Identity()))}
			publication.OnRTCP(t.onRTCP)
			announcing.Lock()
			defer announcing.Unlock()
			if ctx.Err() == nil {
				onTrack(t)
			}
		},
		OnTrackUnsubscribed: func(remote *webrtc.TrackRemote, _ *lksdk.RemoteTrackPublication, _ *lksdk.RemoteParticipant) {
			if remote != nil {
				_ = remote.SetReadDeadline(time.Now()) // This unblocks the reader. It fails only if the track has already ended.
			}
		},
	}})
	if err := client.JoinWithContextAndToken(ctx, node.url.String(), token, lksdk.WithDisableRegionDiscovery(), lksdk.WithDisableTURN()); err != nil {
		lost()
		client.Disconnect()
		return nil, media.ErrUnavailable.WithCause(err)
	}
	return func() {
		<-ctx.Done()
		client.Disconnect()
	}, nil
}

// A tappedTrack implements [media.Track].
type tappedTrack struct {
	remote      *webrtc.TrackRemote
	publication *lksdk.RemoteTrackPublication
	publisher   *lksdk.RemoteParticipant
	served      bool
	clock       atomic.Pointer[media.Clock]
}

func (t *tappedTrack) Info() media.TrackInfo {
	source := t.publication.Source()
	return media.TrackInfo{
		Peer: media.PeerID(t.publisher.Identity()).Person(), Served: t.served, Video: t.remote.Kind() == webrtc.RTPCodecTypeVideo,
		Screen: source == lk.TrackSource_SCREEN_SHARE || source == lk.TrackSource_SCREEN_SHARE_AUDIO, ClockRate: t.remote.Codec().ClockRate,
	}
}

func (t *tappedTrack) ReadRTP() (*rtp.Packet, error) {
	p, _, err := t.remote.ReadRTP()
	if err != nil {
		return nil, io.EOF
	}
	return p, nil
}

func (t *tappedTrack) onRTCP(p rtcp.Packet) {
	if report, ok := p.(*rtcp.SenderReport); ok && !t.served && report.SSRC == uint32(t.remote.SSRC()) {
		t.clock.Store(new(media.ClockOf(report)))
	}
}

func (t *tappedTrack) Clock() (media.Clock, bool) {
	if c := t.clock.Load(); c != nil {
		return *c, true
	}
	return media.Clock{}, false
}

func (t *tappedTrack) RequestKeyframe() { t.publisher.WritePLI(t.remote.SSRC()) }

func (t *tappedTrack) SetPreferredHeight(height int) {
	if t.publication.SetEnabled(height > 0); height > 0 {
		t.publication.SetVideoDimensions(uint32(height*16/9), uint32(height))
	}
}

func (t *tappedTrack) Speaking() bool {
	return t.publication.Source() == lk.TrackSource_MICROPHONE && t.publisher.IsSpeaking()
}
