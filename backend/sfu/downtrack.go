package sfu

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pion/rtcp"
	"github.com/pion/rtp"
	"github.com/pion/webrtc/v4"

	"meetclub/backend/sfu/packet"
	"meetclub/backend/sfu/rewrite"
)

const (
	reportInterval = time.Second
	// maxRepairs is how many retransmissions a viewer can save up. It earns
	// one with each packet, so asking can at most double what it is sent.
	maxRepairs = 512
)

// An outlet is where down tracks lead: a client's connection, or a tap.
type outlet interface {
	open() bool
	sendReport(*rtcp.SenderReport)
}

type rtpWriter interface {
	WriteRTP(*rtp.Header, []byte) (int, error)
}

// A downTrack is one outgoing stream. It implements [webrtc.TrackLocal], and
// outlives the feeds that it carries in turn.
type downTrack struct {
	link  outlet
	lane  string
	kind  webrtc.RTPCodecType
	codec webrtc.RTPCodecParameters
	feed  atomic.Pointer[feed]

	mu         sync.Mutex
	writer     rtpWriter // nil until negotiated
	media      rtp.Header
	repair     rtp.Header // of the RTX stream (RFC 4588); its SSRC is 0 if there is none
	payload    []byte
	splicer    *rewrite.Splicer
	following  *upLayer
	repairs    int
	packets    uint32
	octets     uint32
	reportedAt time.Time
}

func newDownTrack(link outlet, lane string, kind webrtc.RTPCodecType) *downTrack {
	codec := opus
	if kind == webrtc.RTPCodecTypeVideo {
		codec = vp8
	}
	return &downTrack{link: link, lane: lane, kind: kind, codec: codec, splicer: rewrite.New(codec.ClockRate)}
}

func (t *downTrack) ID() string                { return t.lane + "-" + t.kind.String() }
func (t *downTrack) RID() string               { return "" }
func (t *downTrack) StreamID() string          { return t.lane }
func (t *downTrack) Kind() webrtc.RTPCodecType { return t.kind }

func (t *downTrack) Bind(ctx webrtc.TrackLocalContext) (chosen webrtc.RTPCodecParameters, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, codec := range ctx.CodecParameters() {
		switch {
		case strings.EqualFold(codec.MimeType, t.codec.MimeType):
			chosen, t.writer = codec, ctx.WriteStream()
			t.media = rtp.Header{Version: 2, PayloadType: uint8(codec.PayloadType), SSRC: uint32(ctx.SSRC())}
		case strings.EqualFold(codec.MimeType, webrtc.MimeTypeRTX):
			t.repair = rtp.Header{Version: 2, PayloadType: uint8(codec.PayloadType), SSRC: uint32(ctx.SSRCRetransmission())}
		}
	}
	if t.writer == nil {
		return chosen, webrtc.ErrUnsupportedCodec
	}
	return chosen, nil
}

func (t *downTrack) Unbind(webrtc.TrackLocalContext) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.writer = nil
	return nil
}

// carry moves the track to another feed, or to none, at the wanted size.
func (t *downTrack) carry(f *feed, size int) {
	if old := t.feed.Swap(f); old != nil && old != f {
		old.unwatch(t)
	}
	if f != nil {
		f.watch(t, size)
	}
}

func (t *downTrack) ready() bool { return t.writer != nil && t.link.open() }

// awaits reports whether only an entry of in is missing for the track to follow it.
func (t *downTrack) awaits(in *upLayer) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ready() && t.following != in
}

func (t *downTrack) pause() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.following = nil
	t.splicer.Pause()
}

// forward sends what in holds, if that is the followed layer. The track stays
// on its layer until the target layer offers an entry.
func (t *downTrack) forward(in *upLayer, isTarget bool, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.ready() {
		return
	}
	for _, p := range in.held {
		if isTarget && p.Entry && t.following != in {
			t.following, t.reportedAt = in, time.Time{}
			t.splicer.Switch(in.stream, p, now)
		}
		if as, ok := t.splicer.Forward(in.stream, p, now); ok {
			t.write(&t.media, uint16(as.Seq), p, as, t.payload[:0])
			t.packets++
			t.octets += uint32(len(t.payload))
			t.repairs = min(t.repairs+1, maxRepairs)
		}
	}
}

func (t *downTrack) resend(seq uint16) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p, as := t.splicer.Recall(seq)
	if p == nil || t.repairs == 0 || !t.ready() {
		return
	}
	t.repairs--
	if t.repair.SSRC == 0 {
		// Safe only because every byte is the same again: others would reuse a GCM nonce.
		t.write(&t.media, seq, p, as, t.payload[:0])
		return
	}
	t.write(&t.repair, t.repair.SequenceNumber+1, p, as, binary.BigEndian.AppendUint16(t.payload[:0], seq))
}

func (t *downTrack) write(header *rtp.Header, seq uint16, p *packet.Packet, as packet.Counters, prefix []byte) {
	header.SequenceNumber, header.Timestamp, header.Marker = seq, uint32(as.Time), p.Marker
	header.Padding, header.PaddingSize = false, 0
	if p.Filler() {
		header.Padding, header.PaddingSize = true, 1
	}
	t.payload = p.AppendPayload(prefix, as)
	_, _ = t.writer.WriteRTP(header, t.payload) // a failed write is a lost packet
}

// report passes the sender's clock on, moved as the timestamps are. The feed's lock is held.
func (t *downTrack) report(now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.following == nil || t.following.clock.at.IsZero() || now.Sub(t.reportedAt) < reportInterval {
		return
	}
	t.reportedAt = now
	c := t.following.clock.advance(now, t.codec.ClockRate)
	t.link.sendReport(&rtcp.SenderReport{
		SSRC: t.media.SSRC, NTPTime: c.ntp, RTPTime: c.ticks + uint32(t.splicer.Offset().Time),
		PacketCount: t.packets, OctetCount: t.octets,
	})
}

// readFeedback serves the viewer's requests until the connection closes.
func (t *downTrack) readFeedback(sender *webrtc.RTPSender, via *network) {
	ssrc := uint32(sender.GetParameters().Encodings[0].SSRC)
	buffer := make([]byte, mtu)
	for {
		n, _, err := sender.Read(buffer)
		if err != nil {
			return
		}
		packets, _ := rtcp.Unmarshal(buffer[:n]) // what does not parse asks for nothing
		for _, p := range packets {
			if slices.Contains(p.DestinationSSRC(), ssrc) {
				t.serve(p, via)
			}
		}
	}
}

func (t *downTrack) serve(request rtcp.Packet, via *network) {
	switch request := request.(type) {
	case *rtcp.TransportLayerNack:
		for _, pair := range request.Nacks {
			for seq := range pair.Range {
				t.resend(seq)
			}
		}
		via.flush()
	case *rtcp.PictureLossIndication, *rtcp.FullIntraRequest:
		if f := t.feed.Load(); f != nil {
			f.refresh(t)
		}
	}
}
