package robot

import (
	"net"
	"sync"
	"time"

	"github.com/pion/interceptor/pkg/twcc"
	"github.com/pion/rtp"

	"meetclub/backend/sfu/batch"
)

const reportDelay = 100 * time.Millisecond

// A skimmer is a socket that keeps RTP from pion, and reads only its headers. That takes a
// third of the time, so two cores can hold a large audience and the server too. The server
// cannot tell: the arrivals are reported as usual.
type skimmer struct {
	net.PacketConn
	skim     func(payloadType uint8)
	feedback rtcpWriter
	began    time.Time
	header   rtp.Header

	mu        sync.Mutex
	arrivals  *twcc.Recorder
	reporting bool
}

func newSkimmer(skim func(payloadType uint8)) (*skimmer, error) {
	conn, err := net.ListenPacket("udp4", "127.0.0.1:0")
	return &skimmer{PacketConn: conn, skim: skim, began: time.Now(), arrivals: twcc.NewRecorder(1)}, err
}

func (s *skimmer) ReadFrom(b []byte) (int, net.Addr, error) {
	for {
		n, from, err := s.PacketConn.ReadFrom(b)
		if err != nil || !batch.IsRTP(b[:n]) {
			return n, from, err
		}
		if _, err := s.header.Unmarshal(b[:n]); err == nil {
			s.skim(s.header.PayloadType)
			s.noteNumber()
		}
	}
}

func (s *skimmer) noteNumber() {
	var number rtp.TransportCCExtension
	if ids := s.header.GetExtensionIDs(); len(ids) == 0 || number.Unmarshal(s.header.GetExtension(ids[0])) != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.arrivals.Record(s.header.SSRC, number.TransportSequence, time.Since(s.began).Microseconds())
	if !s.reporting {
		s.reporting = true
		time.AfterFunc(reportDelay, s.report)
	}
}

func (s *skimmer) report() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reporting = false
	_ = s.feedback(s.arrivals.BuildFeedbackPacket()) // another follows
}
