// Package rtmptest is an RTMP receiver that runs inside a test, and can fail on demand.
package rtmptest

import (
	"crypto/tls"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bluenviron/gortmplib"
	"github.com/bluenviron/gortmplib/pkg/amf0"
	"github.com/bluenviron/gortmplib/pkg/message"
	"github.com/stretchr/testify/require"

	"meetclub/backend/testkit/syslogtest"
)

// Key is the only stream key that a receiver accepts. It has a query, as those of many platforms do.
const Key = "s3cret-name?token=s3cret-token"

// Receiver keeps what it has learnt about each stream that it has accepted.
type Receiver struct {
	Address         string
	RootCertificate string // It is empty without TLS.

	mu      sync.Mutex
	resumed sync.Cond
	paused  bool
	streams []*Stream
	sockets []net.Conn
}

// Stream is what has arrived on one connection.
type Stream struct {
	Width      float64 // from the metadata
	Video      []Frame
	Audio      []time.Duration
	Pongs      int
	SaidItsEnd bool
	Closed     bool
}

// Frame is a frame of video.
type Frame struct {
	At       time.Duration
	Keyframe bool
}

// Start runs a receiver on loopback until the test ends. The scheme is rtmp or rtmps.
func Start(t *testing.T, scheme string) *Receiver {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	r := &Receiver{Address: scheme + "://" + listener.Addr().String() + "/live"}
	r.resumed.L = &r.mu
	if scheme == "rtmps" {
		certificate, key := syslogtest.Certificate(t)
		pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
		require.NoError(t, err)
		r.RootCertificate, listener = certificate, tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{pair}})
	}
	var accepting, serving sync.WaitGroup
	accepting.Go(func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			r.change(func() { r.sockets = append(r.sockets, socket) })
			serving.Go(func() { r.serve(socket) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		accepting.Wait()
		r.Drop()
		r.Pause(false)
		serving.Wait()
	})
	return r
}

func (r *Receiver) change(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *Receiver) serve(socket net.Conn) {
	defer socket.Close()
	conn := &gortmplib.ServerConn{RW: socket}
	if conn.Initialize() != nil || conn.AcceptConn() != nil {
		return
	}
	if key := strings.TrimPrefix(conn.URL.String(), r.Address+"/"); key != Key {
		status := amf0.Object{{Key: "level", Value: "error"}, {Key: "description", Value: "no stream is called " + key}} // Real ones quote it too.
		_ = conn.Write(&message.CommandAMF0{ChunkStreamID: 5, Name: "onStatus", Arguments: []any{nil, status}})
		return
	}
	stream := &Stream{}
	r.change(func() { r.streams = append(r.streams, stream) })
	defer r.change(func() { stream.Closed = true })
	for err := conn.AcceptAction(); err == nil; {
		var received message.Message
		received, err = conn.Read()
		r.change(func() {
			for r.paused {
				r.resumed.Wait()
			}
			stream.note(received)
		})
		if video, ok := received.(*message.Video); ok && video.IsKeyFrame {
			_ = conn.Write(&message.UserControlPingRequest{}) // If the sender has gone, the next read says so.
		}
	}
}

func (s *Stream) note(received message.Message) {
	switch m := received.(type) {
	case *message.Video:
		if m.Type == message.VideoTypeAU {
			s.Video = append(s.Video, Frame{m.DTS, m.IsKeyFrame})
		}
	case *message.Audio:
		if m.AACType == message.AudioAACTypeAU {
			s.Audio = append(s.Audio, m.DTS)
		}
	case *message.DataAMF0:
		if metadata, ok := m.Payload[len(m.Payload)-1].(amf0.ECMAArray); ok {
			s.Width, _ = amf0.Object(metadata).GetFloat64("width")
		}
	case *message.UserControlPingResponse:
		s.Pongs++
	case *message.CommandAMF0:
		s.SaidItsEnd = s.SaidItsEnd || m.Name == "deleteStream"
	}
}

// Stream returns the accepted stream with that index, or an empty one if there is none yet.
func (r *Receiver) Stream(index int) (stream Stream) {
	r.change(func() {
		if index < len(r.streams) {
			stream = *r.streams[index]
			stream.Video, stream.Audio = slices.Clip(stream.Video), slices.Clip(stream.Audio)
		}
	})
	return stream
}

// Pause stops or resumes reading.
func (r *Receiver) Pause(paused bool) {
	r.change(func() { r.paused = paused })
	r.resumed.Broadcast()
}

// Drop closes every connection.
func (r *Receiver) Drop() {
	r.change(func() {
		for _, socket := range r.sockets {
			_ = socket.Close() // It may be closed already.
		}
	})
}
