package sfu

import (
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/pion/dtls/v3"
	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/interceptor/pkg/nack"
	"github.com/pion/interceptor/pkg/report"
	"github.com/pion/logging"
	"github.com/pion/sdp/v3"
	"github.com/pion/webrtc/v4"
)

const (
	// socketBuffer holds the keyframes of many senders at once. The kernel may grant less.
	socketBuffer = 4 << 20
	// replayWindow lets in a retransmission that is a round trip late; pion's 64 would not.
	replayWindow = 1024

	audioClockRate = 48_000
	videoClockRate = 90_000
)

var (
	opus = webrtc.RTPCodecParameters{PayloadType: 111, RTPCodecCapability: webrtc.RTPCodecCapability{
		MimeType: webrtc.MimeTypeOpus, ClockRate: audioClockRate, Channels: 2,
		SDPFmtpLine: "minptime=10;useinbandfec=1;usedtx=1",
	}}
	vp8 = webrtc.RTPCodecParameters{PayloadType: 96, RTPCodecCapability: webrtc.RTPCodecCapability{
		MimeType: webrtc.MimeTypeVP8, ClockRate: videoClockRate,
		RTCPFeedback: []webrtc.RTCPFeedback{{Type: "nack"}, {Type: "nack", Parameter: "pli"}, {Type: "ccm", Parameter: "fir"}},
	}}
	vp8RTX = webrtc.RTPCodecParameters{PayloadType: 97, RTPCodecCapability: webrtc.RTPCodecCapability{
		MimeType: webrtc.MimeTypeRTX, ClockRate: videoClockRate, SDPFmtpLine: "apt=96",
	}}
)

// network is the media port, and pion set up for each direction on it.
type network struct {
	mux      ice.UDPMux
	up, down *webrtc.API
	loopback bool
}

func listen(address string) (*network, error) {
	local, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, fmt.Errorf("media address %q: %w", address, err)
	}
	quiet := &logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled}
	mux, err := listenUDP(local, quiet)
	if err != nil {
		return nil, fmt.Errorf("listening for media on %s: %w", address, err)
	}

	settings := webrtc.SettingEngine{LoggerFactory: quiet}
	settings.SetICEUDPMux(mux)
	settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6})
	settings.SetIncludeLoopbackCandidate(true)
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	settings.SetPrflxAcceptanceMinWait(0) // every client's address is learnt that way
	settings.SetICETimeouts(5*time.Second, 10*time.Second, 2*time.Second)
	settings.SetSRTPReplayProtectionWindow(replayWindow)
	settings.SetSRTPProtectionProfiles(dtls.SRTP_AEAD_AES_128_GCM, dtls.SRTP_AES128_CM_HMAC_SHA1_80)

	up, upErr := upAPI(settings)
	down, downErr := downAPI(settings)
	if err := errors.Join(upErr, downErr); err != nil {
		return nil, errors.Join(err, mux.Close())
	}
	return &network{mux: mux, up: up, down: down, loopback: local.IP.IsLoopback()}, nil
}

// listenUDP opens a socket for each address, so that a reply leaves from the address that was called.
func listenUDP(local *net.UDPAddr, logs logging.LoggerFactory) (ice.UDPMux, error) {
	open := func(keep func(net.IP) bool) (*ice.MultiUDPMuxDefault, error) {
		return ice.NewMultiUDPMuxFromPort(local.Port,
			ice.UDPMuxFromPortWithLoopback(), ice.UDPMuxFromPortWithIPFilter(keep), ice.UDPMuxFromPortWithLogger(logs.NewLogger("ice")),
			ice.UDPMuxFromPortWithReadBufferSize(socketBuffer), ice.UDPMuxFromPortWithWriteBufferSize(socketBuffer))
	}
	filters := []func(net.IP) bool{local.IP.Equal}
	if local.IP == nil || local.IP.IsUnspecified() {
		filters = []func(net.IP) bool{net.IP.IsGlobalUnicast, net.IP.IsLoopback} // the latter for a machine that is offline
	}
	for _, keep := range filters {
		if mux, err := open(keep); err != nil || len(mux.GetListenAddresses()) > 0 {
			return mux, err
		}
	}
	return nil, errors.New("no network interface has that address")
}

// upAPI gives senders the feedback that they steer by. It offers no RTX:
// pion's NACK generator does not see what arrives that way, and asks again.
func upAPI(settings webrtc.SettingEngine) (*webrtc.API, error) {
	codecs, interceptors := &webrtc.MediaEngine{}, &interceptor.Registry{}
	nacks, nacksErr := nack.NewGeneratorInterceptor(
		nack.GeneratorInterval(30*time.Millisecond), nack.GeneratorMaxNacksPerPacket(10),
		nack.WithGeneratorLoggerFactory(settings.LoggerFactory))
	reports, reportsErr := report.NewReceiverInterceptor(report.WithReceiverLoggerFactory(settings.LoggerFactory))
	interceptors.Add(nacks)
	interceptors.Add(reports)
	err := errors.Join(nacksErr, reportsErr,
		codecs.RegisterCodec(opus, webrtc.RTPCodecTypeAudio),
		codecs.RegisterCodec(vp8, webrtc.RTPCodecTypeVideo),
		codecs.RegisterHeaderExtension(webrtc.RTPHeaderExtensionCapability{URI: sdp.AudioLevelURI}, webrtc.RTPCodecTypeAudio),
		webrtc.ConfigureSimulcastExtensionHeaders(codecs),
		webrtc.ConfigureTWCCSender(codecs, interceptors),
	)
	return webrtc.NewAPI(webrtc.WithSettingEngine(settings), webrtc.WithMediaEngine(codecs), webrtc.WithInterceptorRegistry(interceptors)), err
}

// downAPI has no interceptors: pion's would keep 1,024 packets for each viewer.
func downAPI(settings webrtc.SettingEngine) (*webrtc.API, error) {
	codecs := &webrtc.MediaEngine{}
	err := errors.Join(
		codecs.RegisterCodec(opus, webrtc.RTPCodecTypeAudio),
		codecs.RegisterCodec(vp8, webrtc.RTPCodecTypeVideo),
		codecs.RegisterCodec(vp8RTX, webrtc.RTPCodecTypeVideo),
	)
	return webrtc.NewAPI(webrtc.WithSettingEngine(settings), webrtc.WithMediaEngine(codecs), webrtc.WithInterceptorRegistry(&interceptor.Registry{})), err
}

func (n *network) close() error { return n.mux.Close() }
