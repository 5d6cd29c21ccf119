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

	"meetclub/backend/sfu/batch"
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
	ports    []*batch.Port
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
	ports, err := listenUDP(local)
	var muxes []ice.UDPMux
	for _, port := range ports {
		muxes = append(muxes, ice.NewUDPMuxDefault(ice.UDPMuxParams{UDPConn: port, Logger: quiet.NewLogger("ice")}))
	}
	mux := ice.NewMultiUDPMuxDefault(muxes...)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("listening for media on %s: %w", address, err), mux.Close())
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
	return &network{ports: ports, mux: mux, up: up, down: down, loopback: local.IP.IsLoopback()}, nil
}

// listenUDP opens a socket for each address, so that a reply leaves from the address that was called.
func listenUDP(local *net.UDPAddr) (ports []*batch.Port, err error) {
	ips, err := ownAddresses(local.IP)
	if err != nil {
		return nil, err
	}
	for _, ip := range ips {
		conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: ip, Port: local.Port})
		if err != nil {
			return ports, err
		}
		_, _ = conn.SetReadBuffer(socketBuffer), conn.SetWriteBuffer(socketBuffer) // a smaller one works too
		port, err := batch.Wrap(conn)
		if ports = append(ports, port); err != nil {
			return ports, err
		}
	}
	return ports, nil
}

// ownAddresses is the one wanted, or else all that others could call.
func ownAddresses(wanted net.IP) (ips []net.IP, err error) {
	if wanted != nil && !wanted.IsUnspecified() {
		return []net.IP{wanted}, nil
	}
	interfaces, err := net.Interfaces()
	for _, card := range interfaces {
		addresses, _ := card.Addrs() // a card that has gone has none
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && card.Flags&net.FlagUp != 0 && network.IP.IsGlobalUnicast() {
				ips = append(ips, network.IP)
			}
		}
	}
	if len(ips) == 0 { // the machine is offline
		ips = []net.IP{net.IPv4(127, 0, 0, 1)}
	}
	return ips, err
}

// flush sends the RTP that has been written. Whoever writes some calls it.
func (n *network) flush() {
	for _, port := range n.ports {
		port.Flush()
	}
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
