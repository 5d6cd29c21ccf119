package sfu

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pion/rtp"

	"meetclub/backend/media"
)

// A servedMicrophone implements [media.Microphone]. It is an ordinary published track, whose packets come from this
// process in place of a [receiver].
type servedMicrophone struct {
	published *publishedTrack
	layer     *upLayer
	closing   sync.Once
}

func (r *room) Publish(_ context.Context, id media.PeerID) (media.Microphone, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.peers == nil {
		return nil, errRoomClosed
	}
	p := &peer{id: id, room: r, served: true, grant: media.Grant{Microphone: true}}
	pub := &publishedTrack{peer: p, source: Microphone, enabled: true}
	m := &servedMicrophone{published: pub, layer: pub.addLayer(0, 0)}
	r.published, p.published = append(r.published, pub), []*publishedTrack{pub}
	r.addSenders(1)
	r.announce(p)
	return m, nil
}

func (m *servedMicrophone) WriteRTP(p *rtp.Packet, level uint8) {
	if cached := m.layer.stream.Push(p); cached != nil {
		m.published.enqueue(m.layer, cached, level, time.Now())
	}
}

func (m *servedMicrophone) Close() {
	m.closing.Do(func() {
		p := m.published.peer
		r := p.room
		r.mu.Lock()
		defer r.mu.Unlock()
		m.published.setEnabled(false)
		r.published = slices.DeleteFunc(r.published, func(pub *publishedTrack) bool { return pub == m.published })
		r.withdraw(p)
		r.addSenders(-1)
	})
}
