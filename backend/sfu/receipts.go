package sfu

import (
	"math/rand/v2"
	"sync"
	"time"

	"github.com/pion/interceptor"
	"github.com/pion/interceptor/pkg/twcc"
	"github.com/pion/rtcp"
	"github.com/pion/rtp"
	"github.com/pion/sdp/v3"

	"meetclub/backend/sfu/packet"
)

const (
	receiptInterval = 100 * time.Millisecond
	askAgain        = 50 * time.Millisecond
)

// receipts tells one sender when its packets arrived, and which are missing. pion's
// own interceptors do both on goroutines, and waking those cost a tenth of a meeting.
type receipts struct {
	interceptor.NoOp
	began time.Time

	mu       sync.Mutex
	writer   interceptor.RTCPWriter
	arrivals *twcc.Recorder
	sentAt   time.Time
	overdue  *time.Timer // for the last packets before a silence
}

type receiptsFactory struct{}

func (receiptsFactory) NewInterceptor(string) (interceptor.Interceptor, error) {
	r := &receipts{began: time.Now(), arrivals: twcc.NewRecorder(rand.Uint32())}
	r.overdue = time.AfterFunc(time.Hour, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.send(r.arrivals.BuildFeedbackPacket())
	})
	return r, nil
}

func (r *receipts) BindRTCPWriter(writer interceptor.RTCPWriter) interceptor.RTCPWriter {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.writer = writer
	return writer
}

func (r *receipts) Close() error {
	r.overdue.Stop()
	return nil
}

func (r *receipts) BindRemoteStream(info *interceptor.StreamInfo, reader interceptor.RTPReader) interceptor.RTPReader {
	var numberID uint8
	for _, extension := range info.RTPHeaderExtensions {
		if extension.URI == sdp.TransportCCURI {
			numberID = uint8(extension.ID)
		}
	}
	gaps := packet.Gaps{AskAgain: askAgain}
	return interceptor.RTPReaderFunc(func(b []byte, attributes interceptor.Attributes) (int, interceptor.Attributes, error) {
		n, attributes, err := reader.Read(b, attributes)
		if err != nil {
			return n, attributes, err
		}
		if attributes == nil {
			attributes = interceptor.Attributes{}
		}
		header, err := attributes.GetRTPHeader(b[:n])
		if err == nil {
			r.note(header, numberID, &gaps)
		}
		return n, attributes, err
	})
}

func (r *receipts) note(header *rtp.Header, numberID uint8, gaps *packet.Gaps) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	gaps.Fill(header.SequenceNumber, now)
	r.send(gaps.Request(header.SSRC, now))

	var number rtp.TransportCCExtension
	if number.Unmarshal(header.GetExtension(numberID)) != nil {
		return
	}
	r.arrivals.Record(header.SSRC, number.TransportSequence, now.Sub(r.began).Microseconds())
	if now.Sub(r.sentAt) >= receiptInterval {
		r.sentAt = now
		r.send(r.arrivals.BuildFeedbackPacket())
		r.overdue.Reset(receiptInterval * 3 / 2)
	}
}

func (r *receipts) send(packets []rtcp.Packet) {
	if len(packets) > 0 && r.writer != nil {
		_, _ = r.writer.Write(packets, nil) // a failed write is a lost packet
	}
}
