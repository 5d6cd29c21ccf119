package sfu

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"meetclub/backend/socket"
)

var errNegotiation = errors.New("negotiating")

// A session is one signalling socket and its two peer connections, each opened
// on first need. The goroutine in run owns them.
type session struct {
	peer    *peer
	conn    *socket.Conn
	changed chan struct{}   // the room's feeds are not what they were
	muted   map[Source]bool // guarded by the room's lock
	gone    atomic.Bool

	up   *uplink
	down *downlink
}

func newSession(p *peer, conn *socket.Conn) *session {
	s := &session{peer: p, conn: conn, changed: make(chan struct{}, 1), muted: map[Source]bool{}}
	s.up, s.down = newUplink(s), newDownlink(s)
	return s
}

// wake never blocks: many changes collapse into one look at the room.
func (s *session) wake() {
	select {
	case s.changed <- struct{}{}:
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
		return s.peer.room.engine.network.call(pc, m.Candidates)
	case View:
		s.down.view(m.Wants)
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
