package livekit

import (
	"context"
	"sync/atomic"
	"time"

	lk "github.com/livekit/protocol/livekit"
	lksdk "github.com/livekit/server-sdk-go/v2"
	"github.com/pion/rtp"
	"github.com/pion/webrtc/v4"

	"meetclub/backend/media"
)

// In a large room the console subscribes to a microphone only once its holder has announced that they speak. The topic
// and the interval are those of its subscriber.ts.
const (
	speakingTopic    = "speaking"
	announceInterval = time.Second
	speechLevel      = 45 // -dBov
)

// A servedMicrophone implements [media.Microphone] with a participant of its own, which subscribes to nothing.
type servedMicrophone struct {
	room   *room
	peer   media.PeerID
	track  atomic.Pointer[lksdk.LocalTrack] // It is nil while there is no connection.
	spoke  chan struct{}
	cancel context.CancelFunc
	done   chan struct{}
}

func (r *room) serves(id media.PeerID) bool {
	_, served := r.served.Load(id)
	return served
}

// Publish joins again whenever LiveKit drops the microphone.
func (r *room) Publish(ctx context.Context, id media.PeerID) (media.Microphone, error) {
	life, cancel := context.WithCancel(r.ctx)
	m := &servedMicrophone{room: r, peer: id, spoke: make(chan struct{}, 1), cancel: cancel, done: make(chan struct{})}
	r.served.Store(id, m)
	keep := context.AfterFunc(ctx, cancel)
	serve, err := m.join(life)
	if keep(); err != nil {
		close(m.done)
		m.Close()
		return nil, err
	}
	go func() {
		defer close(m.done)
		for serve(); life.Err() == nil; {
			select {
			case <-life.Done():
			case <-time.After(rejoinDelay):
				if serve, err = m.join(life); err == nil {
					serve()
				}
			}
		}
	}()
	return m, nil
}

// join connects once. The function that it returns blocks until the connection is lost or ctx ends, and then
// disconnects.
func (m *servedMicrophone) join(ctx context.Context) (serve func(), err error) {
	node, err := m.room.ensureCreated(ctx)
	if err != nil {
		return nil, err
	}
	token, err := m.room.engine.joinToken(ticketClaims{room: m.room.id, peer: m.peer}, media.Grant{Microphone: true})
	if err != nil {
		return nil, err
	}
	track, err := lksdk.NewLocalTrack(webrtc.RTPCodecCapability{MimeType: webrtc.MimeTypeOpus, ClockRate: 48_000, Channels: 2})
	if err != nil {
		return nil, err
	}
	ctx, lost := context.WithCancel(ctx)
	client := lksdk.NewRoom(&lksdk.RoomCallback{OnDisconnected: lost, OnReconnecting: lost})
	err = client.JoinWithContextAndToken(ctx, node.url.String(), token, lksdk.WithAutoSubscribe(false), lksdk.WithDisableRegionDiscovery(), lksdk.WithDisableTURN())
	if err == nil {
		_, err = client.LocalParticipant.PublishTrack(track, &lksdk.TrackPublicationOptions{Source: lk.TrackSource_MICROPHONE})
	}
	if err != nil {
		lost()
		client.Disconnect()
		return nil, media.ErrUnavailable.WithCause(err)
	}
	m.track.Store(track)
	return func() {
		m.announceSpeech(ctx, client)
		m.track.Store(nil)
		client.Disconnect()
	}, nil
}

// announceSpeech runs until ctx ends.
func (m *servedMicrophone) announceSpeech(ctx context.Context, client *lksdk.Room) {
	for announced := (time.Time{}); ; {
		select {
		case <-ctx.Done():
			return
		case <-m.spoke:
		}
		if time.Since(announced) > announceInterval {
			announced = time.Now()
			_ = client.LocalParticipant.PublishDataPacket(lksdk.UserData([]byte{0}), lksdk.WithDataPublishTopic(speakingTopic)) // It is repeated while they speak.
		}
	}
}

func (m *servedMicrophone) WriteRTP(p *rtp.Packet, level uint8) {
	if track := m.track.Load(); track != nil {
		_ = track.WriteRTP(p, &lksdk.SampleWriteOptions{AudioLevel: &level}) // A failed write is a lost packet.
	}
	if level <= speechLevel {
		select {
		case m.spoke <- struct{}{}:
		default:
		}
	}
}

func (m *servedMicrophone) Close() {
	m.cancel()
	<-m.done
	m.room.served.CompareAndDelete(m.peer, m)
}
