// Package media defines the interface between a meeting and the engine that forwards its audio and video. The meeting
// decides who may send what, and an engine only enforces that decision.
//
// The two engines are in sfu (embedded) and livekit. The packages capture and compose record a room through [Room.Tap],
// package voice listens to it in the same way, and package phone connects telephones to it.
// Nothing under this folder imports a model or a workflow.
package media

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/pion/rtcp"
	"github.com/pion/rtp"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/socket"
)

// Path is where the server mounts an engine's signalling.
const Path = "/media"

// ErrUnavailable means that an engine that runs on other machines cannot be reached, or has refused a call.
var ErrUnavailable = fault.Define(fault.Upstream, "media_unavailable", "媒体服务暂时不可用，请稍后再试或联系管理员", "The media service is not available. Try again later, or tell an administrator")

// RoomID names a room. It is never reused.
type RoomID string

// PeerID identifies a peer, which is a seat in a room as the engine sees it.
type PeerID string

// telephoneSuffix is also known to the console.
const telephoneSuffix = "~telephone"

// Telephone returns the name under which the server publishes the sound of a peer who also has a browser in the room.
func (p PeerID) Telephone() PeerID { return p + telephoneSuffix }

// Person undoes [PeerID.Telephone]. A tap names each track by it.
func (p PeerID) Person() PeerID { return PeerID(strings.TrimSuffix(string(p), telephoneSuffix)) }

// Grant says which sources a peer may publish. A peer with the zero value can only receive.
type Grant struct{ Microphone, Camera, Screen bool }

// Ticket lets one client connect to an engine as one peer.
type Ticket struct {
	Engine string `json:"engine"`
	URL    string `json:"url" doc:"Relative to the server's address."`
	Token  string `json:"token"`
	Serial string `json:"-"` // From this, a [Durable] engine can make the same ticket again. Other engines leave it empty.
}

// Engine forwards media, and serves its own signalling under [Path].
type Engine interface {
	http.Handler
	Open(context.Context, RoomID) (Room, error)
	// Messages lists the engine's signalling messages, for the OpenAPI description.
	Messages() (fromClient, fromServer socket.Catalogue)
	// Close releases the engine's ports. Close the rooms first.
	Close() error
}

// Meter is implemented by an engine that forwards media in this process, and can therefore count it.
type Meter interface {
	Sent() Traffic
	// Load returns the share of the machine's cores, from 0 to 1, that forwarding has kept busy in the last seconds.
	Load() float64
}

// Traffic is the total of the RTP that an engine has sent since it started.
type Traffic struct{ Packets, Bytes uint64 }

// Room is the media side of a running meeting. Whoever has no ticket gets no media.
type Room interface {
	// Admit issues a ticket for a peer. Any earlier ticket of that peer stops working.
	Admit(context.Context, PeerID, Grant) (Ticket, error)
	// Allow changes what an admitted peer may publish.
	Allow(context.Context, PeerID, Grant) error
	// Evict disconnects a peer and revokes its ticket.
	Evict(context.Context, PeerID) error
	// Tap subscribes the server itself to the room. Until ctx ends, it calls the function with every track that is
	// published, now or later. The function must not block, and a track that is read too slowly loses packets.
	Tap(context.Context, func(Track)) error
	// Publish adds a microphone that the server itself feeds, for a peer without a browser. It needs no ticket, and no
	// grant limits it. The peer must not also be admitted; see [PeerID.Telephone]. ctx bounds only this call.
	Publish(context.Context, PeerID) (Microphone, error)
	// Close evicts everyone.
	Close(context.Context) error
}

// Microphone is an Opus track that the server publishes. The caller must close it.
type Microphone interface {
	// WriteRTP sends a packet with its audio level in -dBov (RFC 6464). It does not block, and only one goroutine at a
	// time may call it.
	WriteRTP(p *rtp.Packet, level uint8)
	Close()
}

// TrackInfo says who publishes a track, and from which source. Video is always VP8, and audio is always Opus.
type TrackInfo struct {
	Peer      PeerID `json:"peer"`
	Video     bool   `json:"video"`
	Screen    bool   `json:"screen"` // false for the camera and the microphone
	ClockRate uint32 `json:"clockRate"`
	Served    bool   `json:"served,omitempty"` // It comes from [Room.Publish], and has no [Clock].
}

// Clock maps a track's RTP timestamps to its publisher's wall clock. All tracks of one peer share that clock, which is
// what makes lip sync possible.
type Clock struct {
	RTPTime uint32
	Time    time.Duration // the wall clock at RTPTime, since an epoch that the publisher chooses
}

// ClockOf reads a sender report (RFC 3550, section 6.4.1).
func ClockOf(report *rtcp.SenderReport) Clock {
	seconds, fraction := report.NTPTime>>32, report.NTPTime&(1<<32-1)
	return Clock{RTPTime: report.RTPTime, Time: time.Duration(seconds)*time.Second + time.Duration(fraction*1e9>>32)}
}

// Track is a published track as [Room.Tap] delivers it: one continuous RTP stream. No packets arrive while its source
// is muted or not allowed.
type Track interface {
	Info() TrackInfo
	// ReadRTP returns io.EOF once the source or the tap has ended.
	ReadRTP() (*rtp.Packet, error)
	// Clock returns the mapping from the latest sender report, and false if there has been none.
	Clock() (Clock, bool)
	RequestKeyframe()
	// SetPreferredHeight asks for the simulcast layer of about this height in pixels. The default is the highest layer,
	// and 0 pauses the video.
	SetPreferredHeight(height int)
	// Speaking reports whether this is a microphone into which somebody is speaking now.
	Speaking() bool
}
