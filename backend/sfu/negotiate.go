package sfu

import (
	"net"
	"slices"
	"strings"

	"github.com/pion/ice/v4"
	"github.com/pion/webrtc/v4"
)

// connect opens a peer connection that calls failed when its path is gone for good.
func connect(api *webrtc.API, failed func()) (*webrtc.PeerConnection, error) {
	pc, err := api.NewPeerConnection(webrtc.Configuration{BundlePolicy: webrtc.BundlePolicyMaxBundle})
	if err != nil {
		return nil, err
	}
	pc.OnICEConnectionStateChange(func(state webrtc.ICEConnectionState) {
		if state == webrtc.ICEConnectionStateFailed {
			failed()
		}
	})
	return pc, nil
}

// describe applies a local description and returns it with our candidates.
// They are known at once, so nothing needs to trickle.
func describe(pc *webrtc.PeerConnection, description webrtc.SessionDescription) (string, error) {
	gathered := webrtc.GatheringCompletePromise(pc)
	if err := pc.SetLocalDescription(description); err != nil {
		return "", err
	}
	<-gathered
	return pc.LocalDescription().SDP, nil
}

// accept applies a client's description without its candidates. The server
// answers where a client's checks come from, and calls no address that one names.
func accept(pc *webrtc.PeerConnection, kind webrtc.SDPType, description string) error {
	var kept strings.Builder
	for line := range strings.Lines(description) {
		if !strings.HasPrefix(line, "a=candidate:") && !strings.HasPrefix(line, "a=end-of-candidates") {
			kept.WriteString(line)
		}
	}
	return pc.SetRemoteDescription(webrtc.SessionDescription{Type: kind, SDP: kept.String()})
}

// call carries out a [CallMe].
func (n *network) call(pc *webrtc.PeerConnection, candidates []string) error {
	if !n.loopback || pc == nil {
		return nil
	}
	own, err := net.InterfaceAddrs()
	if err != nil {
		return err
	}
	for _, line := range candidates {
		candidate, err := ice.UnmarshalCandidate(line)
		if err != nil {
			continue
		}
		ours := slices.ContainsFunc(own, func(address net.Addr) bool { return strings.HasPrefix(address.String(), candidate.Address()+"/") })
		if ours {
			if err := pc.AddICECandidate(webrtc.ICECandidateInit{Candidate: line}); err != nil {
				return err
			}
		}
	}
	return nil
}
