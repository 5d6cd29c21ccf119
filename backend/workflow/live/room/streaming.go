package room

import (
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/connector/rtmp"
	"meetclub/backend/model/audit"
)

// These errors refuse a stream. None quotes the address, into which somebody may have pasted their key.
var (
	ErrStreamAddress      = fault.Define(fault.Forbidden, "stream_not_allowed", "管理员未允许向此地址推流", "Administrators have not allowed streaming to that address")
	ErrStreamConfidential = fault.Define(fault.Forbidden, "stream_confidential", "保密会议不能直播", "A confidential meeting cannot be streamed")
	ErrStreamRehearsal    = fault.Define(fault.Invalid, "stream_rehearsal", "彩排期间不能直播，请先正式开始网络研讨会", "A rehearsal is never streamed. Start the webinar first")
	ErrStreamRunning      = fault.Define(fault.Invalid, "stream_running", "会议已在直播，请先停止当前直播", "The meeting is being streamed already. Stop that stream first")
)

// StreamStatus says how far a stream has got. It is empty if there is none.
type StreamStatus string

// These are the statuses.
const (
	StreamConnecting   StreamStatus = "connecting" // No receiver has accepted it yet, so nothing has been sent.
	StreamLive         StreamStatus = "live"
	StreamReconnecting StreamStatus = "reconnecting"
	StreamFailed       StreamStatus = "failed" // It has ended without a host's command.
)

// StreamTrouble says why a stream is reconnecting or has failed, or what is wrong with one that is live.
type StreamTrouble string

// These are the kinds of trouble.
const (
	ReceiverUnreachable StreamTrouble = "unreachable"
	ReceiverUntrusted   StreamTrouble = "certificate"
	ReceiverRefused     StreamTrouble = "refused"
	ReceiverDropped     StreamTrouble = "dropped"
	ReceiverSlow        StreamTrouble = "slow"
	TooManyStreams      StreamTrouble = "busy"
	NoFFmpeg            StreamTrouble = "noFfmpeg"
	EncoderOverloaded   StreamTrouble = "overloaded"
	StreamBroken        StreamTrouble = "internal"
	ServerRestarted     StreamTrouble = "restarted"
	BecameConfidential  StreamTrouble = "confidential"
	AddressWithdrawn    StreamTrouble = "withdrawn"
)

// streamTroubles has the words for the audit log.
var streamTroubles = map[StreamTrouble]fault.Text{
	ReceiverUnreachable: fault.NewText("无法连接接收方", "the receiver could not be reached"),
	ReceiverUntrusted:   fault.NewText("接收方的证书不受信任", "the receiver’s certificate is not trusted"),
	ReceiverRefused:     fault.NewText("接收方拒绝推流", "the receiver refused it"),
	ReceiverDropped:     fault.NewText("连接中断", "the connection was lost"),
	ReceiverSlow:        fault.NewText("接收方过慢", "the receiver was too slow"),
	TooManyStreams:      fault.NewText("同时直播的会议数已达上限", "too many streams at once"),
	NoFFmpeg:            fault.NewText("没有可用的 ffmpeg", "no usable ffmpeg"),
	EncoderOverloaded:   fault.NewText("服务器负载过高", "the server was overloaded"),
	StreamBroken:        fault.NewText("服务器出错", "an error on the server"),
	ServerRestarted:     fault.NewText("服务器重启", "the server was restarted"),
	BecameConfidential:  fault.NewText("会议改为保密会议", "the meeting became confidential"),
	AddressWithdrawn:    fault.NewText("该地址已不被允许", "the address is no longer allowed"),
}

// Streaming is what a seat is told about streaming. All but On is for hosts and co-hosts only.
type Streaming struct {
	On        bool          `json:"on" doc:"The main room is being streamed, or will be again once the stream has reconnected."`
	Addresses []string      `json:"addresses,omitempty" doc:"Where the host may stream to."`
	Address   string        `json:"address,omitempty" doc:"Of the stream that status is about."`
	Status    StreamStatus  `json:"status,omitempty" enum:"connecting,live,reconnecting,failed"`
	Trouble   StreamTrouble `json:"trouble,omitempty" enum:"unreachable,certificate,refused,dropped,slow,busy,noFfmpeg,overloaded,internal,restarted,confidential,withdrawn"`
}

// streamState is the room's latest stream.
type streamState struct {
	serial  int // It tells this stream's reports from those of earlier ones.
	address string
	key     rtmp.Key // It is kept only until the end of the step that starts the stream.
	status  StreamStatus
	trouble StreamTrouble
}

func (s streamState) running() bool { return s.status != "" && s.status != StreamFailed }

// savedAddress is all that is saved of a stream. Its key is not, so it cannot go on after a restart.
func (s streamState) savedAddress() string {
	if !s.running() {
		return ""
	}
	return s.address
}

// interruptedStream returns the stream of a room that was saved with that address. The room's first step ends it.
func interruptedStream(address string) streamState {
	if address == "" {
		return streamState{}
	}
	return streamState{address: address, status: StreamReconnecting, trouble: ServerRestarted}
}

// StartStream sends the main room's stage to a receiver. Its progress follows in the room's [Streaming].
type StartStream struct {
	Address string   `json:"address" doc:"One of the room's streaming.addresses."`
	Key     rtmp.Key `json:"key" doc:"The stream key. The server neither stores it nor sends it back."`
}

func (StartStream) Type() string  { return "startStream" }
func (StartStream) minRank() rank { return rankHost }

func (c StartStream) run(s *step, by *seat) error {
	address, valid := rtmp.Canonical(c.Address)
	key, err := c.Key.Normalize()
	switch {
	case s.Confidential:
		return ErrStreamConfidential
	case !valid || !slices.Contains(s.StreamAddresses, address):
		return ErrStreamAddress
	case s.Webinar.Rehearsing:
		return ErrStreamRehearsal
	case s.stream.running():
		return ErrStreamRunning
	case err != nil:
		return err
	}
	s.stream = streamState{serial: s.stream.serial + 1, address: address, key: key, status: StreamConnecting}
	s.log(by, audit.SetStream, started[true], fault.Untranslated(address))
	return nil
}

// StopStream ends the stream, or dismisses the report of one that has failed.
type StopStream struct{}

func (StopStream) Type() string  { return "stopStream" }
func (StopStream) minRank() rank { return rankCoHost }

func (StopStream) run(s *step, by *seat) error {
	s.endStream(by, "")
	return nil
}

// StreamChanged is the input by which the stream with that serial reports its status.
type StreamChanged struct {
	Serial  int
	Status  StreamStatus
	Trouble StreamTrouble
}

func (c StreamChanged) applyTo(s *step) {
	switch {
	case c.Serial != s.stream.serial || !s.stream.running():
	case c.Status == StreamFailed:
		s.endStream(nil, c.Trouble)
	default:
		s.stream.status, s.stream.trouble = c.Status, c.Trouble
	}
}

// endStream ends the stream. With a trouble it counts as failed, and the hosts are shown why.
func (s *step) endStream(by *seat, trouble StreamTrouble) {
	details := []fault.Text{started[false], fault.Untranslated(s.stream.address)}
	ended := streamState{serial: s.stream.serial}
	if trouble != "" {
		details = append(details, streamTroubles[trouble])
		ended.address, ended.status, ended.trouble = s.stream.address, StreamFailed, trouble
	}
	if s.stream.running() {
		s.log(by, audit.SetStream, details...)
	}
	s.stream = ended
}

// settleStream ends a stream that may not go on, and puts the result into the [Room].
func (s *step) settleStream() {
	switch {
	case !s.stream.running():
	case s.stream.trouble == ServerRestarted:
		s.endStream(nil, ServerRestarted)
	case s.Confidential:
		s.endStream(nil, BecameConfidential)
	case !slices.Contains(s.StreamAddresses, s.stream.address):
		s.endStream(nil, AddressWithdrawn)
	case s.Webinar.Rehearsing || s.find(func(x *seat) bool { return x.Place == Inside }) == nil:
		s.endStream(nil, "")
	}
	now := s.stream
	s.Streaming = Streaming{On: now.running() && now.status != StreamConnecting, Address: now.address, Status: now.status, Trouble: now.trouble}
	if !s.Confidential && len(s.StreamAddresses) > 0 {
		s.Streaming.Addresses = s.StreamAddresses
	}
}
