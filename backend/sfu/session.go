package sfu

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"meetclub/backend/socket"
)

const restartInterval = 3 * time.Second

var errNegotiation = errors.New("negotiating")

// A session is one signalling socket and its two peer connections, each opened
// on first need. The goroutine in run owns them.
type session struct {
	peer    *peer
	conn    *socket.Conn
	host    string          // by which the client reached us
	changed chan struct{}   // the room's feeds are not what they were
	silent  chan struct{}   // a connection no longer hears the client
	muted   map[Source]bool // guarded by the room's lock
	gone    atomic.Bool

	up          *uplink
	down        *downlink
	restartedAt time.Time
}

func newSession(p *peer, conn *socket.Conn, host string) *session {
	s := &session{peer: p, conn: conn, host: host, changed: make(chan struct{}, 1), silent: make(chan struct{}, 1), muted: map[Source]bool{}}
	s.up, s.down = newUplink(s), newDownlink(s)
	return s
}

func (s *session) network() *network { return s.peer.room.engine.network }

func (s *session) wake() { nudge(s.changed) }

// nudge never blocks: many changes collapse into one look.
func nudge(signal chan struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// cut stops everything that flows to the client, and ends the session.
// Any goroutine may call it, a pion callback too.
func (s *session) cut() {
	s.gone.Store(true)
	s.conn.Drop()
}

func (s *session) run(token string) error {
	if !s.peer.room.enter(s, token) {
		return nil
	}
	s.conn.Send(s.network().paths(s.host))
	inbox := make(chan socket.Message)
	var reader sync.WaitGroup
	reader.Go(func() {
		defer close(inbox)
		for {
			message, err := s.conn.Receive()
			if err != nil {
				return
			}
			inbox <- message
		}
	})

	err := s.serve(inbox)

	s.peer.room.leave(s)
	s.cut()
	for range inbox { // frees the reader
	}
	reader.Wait()
	s.up.close()
	s.down.close()
	return err
}

func (s *session) serve(inbox <-chan socket.Message) error {
	for {
		var err error
		select {
		case <-s.changed:
			err = s.down.carry(s.peer.room.feedsFor(s))
		case <-s.silent:
			if time.Since(s.restartedAt) > restartInterval { // the two connections fall silent together
				err = s.restartICE()
			}
		case now := <-s.down.reshare.C:
			err = s.down.allocate(now)
		case message, open := <-inbox:
			if !open {
				return nil
			}
			err = s.handle(message)
		}
		if err != nil {
			return fmt.Errorf("%w: %w", errNegotiation, err)
		}
	}
}

func (s *session) handle(message socket.Message) error {
	switch m := message.(type) {
	case UpOffer:
		return s.up.answer(m)
	case DownAnswer:
		return s.down.answered(m.SDP)
	case CallMe:
		pc := s.down.pc
		if m.Up {
			pc = s.up.pc
		}
		return s.network().call(pc, m.Candidates)
	case View:
		return s.down.view(m.Wants)
	case Restart:
		return s.restartICE()
	case Mute:
		if !m.Source.valid() {
			return socket.ErrMalformed
		}
		s.peer.room.mute(s, m.Source, m.Muted)
	default:
		return socket.ErrMalformed
	}
	return nil
}

func (s *session) restartICE() error {
	s.restartedAt = time.Now()
	s.conn.Send(s.network().paths(s.host))
	return s.down.restartICE()
}
