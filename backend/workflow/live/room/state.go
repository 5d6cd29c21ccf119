// Package room holds the rules of one running meeting, as a pure state machine. [State.Apply] takes an [Input], such
// as an arrival or a client's command, changes the state, and returns the effects that should follow: messages to
// send, calls to the media engine and records to store.
//
// The package reads no clock, does no I/O and starts no goroutine; package live does all of that. It also defines the
// messages of the room socket (protocol.go) and the form in which a room is saved (stored*.go). Each command is a type
// in the file of its topic, such as chat.go or polls.go.
package room

import (
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
	"meetclub/backend/media"
	"meetclub/backend/model/attendance"
)

// State is one room. It is plain data, which only [State.Apply] changes while the room runs. Its exported fields
// survive a restart, in the form of a [storedRoom].
type State struct {
	Plan
	Seats         []*seat // They are in order of arrival.
	Absent        []*seat // Their grace period is over, but they may still return.
	HostHasJoined bool
	LastNumber    int        // One counter numbers raised hands, chat lines, polls and questions.
	Chat          []ChatLine // It is stored apart from the rest; see [StoreChat].
	Files         []File
	Polls         []*roomPoll
	PollsDrafted  bool // The polls that were prepared for the meeting have been added.
	Questions     []*roomQuestion
	RecordingKey  string // It names the cloud recording from its start to its stop, and is empty otherwise.
	LastAlias     int
	Removed       []removal  // Only [State.setRemoved] changes it.
	Expelled      []store.ID // These users lost their seats because they were not invited, and have not come back.

	lastSentRoom     Room // This is what clients were last sent.
	batcher          batcher
	chatBytes        int
	chatRewritten    int // These many bytes of the stored chat are changed copies of earlier lines.
	documents        []*openDocument
	recorder         recorderState
	stream           streamState
	streamer         streamerState
	listening        []Listen // This is what speech recognition was last told.
	captions         []*keptCaption
	viewersCountedAt time.Time
	viewerChatLimit  rateLimiter   // All of a webinar's viewers share it.
	wrongHostKeys    []time.Time   // These are the times of recent wrong guesses.
	grace            time.Duration // A seat stays listed this long after its connection drops.
}

// New returns an empty room. A seat stays listed for the grace period after its connection drops.
func New(plan Plan, grace time.Duration) *State { return &State{Plan: plan, grace: grace} }

// ConnID identifies one socket connection. 0 means none.
type ConnID uint64

// A seat is one person in the room: what others see of them, who they are, and what has been sent about them.
type seat struct {
	Seat
	attendance.Who
	privateSeat
	Attendance attendanceSpan

	report        Report
	chatLimit     rateLimiter
	wroteAt       time.Time // Slow mode counts from here.
	conn          ConnID
	language      fault.Language
	takesBatches  bool // Its client has listed [Batches].
	pagesChat     bool // Its client has listed [ChatHistory].
	takesRichChat bool // Its client has listed [RichChat].
	takesCaptions bool // Its client has listed [Captions].
	showsStream   bool // Its client has listed [LiveStream].
	toldOfStream  bool // See [step.tellOlderClientsOfStream].
	captions      ReadCaptions
	lastNotice    fault.Text // See [step.tellOlderClientsOfCaptions].
	graceEnds     time.Time  // A seat that is away becomes absent at this time.
	networkFailed bool       // Its last connection was lost rather than closed.
	kept          keptMedia

	lastSent       Seat       // This is what others were last sent about this seat.
	lastVisibility visibility // Its last snapshot was made for this visibility.
	peer           peerState
	leg            leg
}

// privateSeat is what the room keeps about a seat and shows to nobody.
type privateSeat struct {
	Key         string
	Person      string   // It is the same for all seats of one person.
	SessionID   store.ID // This is the session that a user last connected with.
	DroppedAt   time.Time
	ProvenEmail string // This is the invited address that they have proved with a code.

	Interim       bool // They are host only because the last host went away.
	ForceMuted    bool // The room has muted them, and they have not unmuted since.
	MayUnmute     bool // They may unmute even while the room forbids it.
	CameraStopped bool // A host has stopped their camera, and has not asked for it since.

	Applied []string // These are the IDs of their latest commands; see [step.acknowledge].
}

// An Input is anything that happens to a room.
type Input interface{ applyTo(*step) }

// An Effect is work that a step leaves to its caller. It is one of the types below, a recorder or stream effect, a [Listen], a
// [StopListening], a [DeleteFile], a [StoreChat], a [GrantDocument], a [Logged], a [Measured], an [UpdateLeg], an [EndLeg], or an
// [attendance.Record] to store.
type Effect any

type (
	// Send sends an event on a connection.
	Send struct {
		To    ConnID
		Event socket.Message
	}
	// Multicast sends the same event on several connections.
	Multicast struct {
		To    []ConnID
		Event socket.Message
	}
	// HangUp closes a connection after what has been sent on it.
	HangUp struct {
		Conn   ConnID
		Reason string
	}
	// AdmitPeer asks the media engine for a ticket, which comes back as a [TicketIssued].
	AdmitPeer struct {
		Peer
		Grant  media.Grant
		serial int
	}
	// UpdateGrant changes what a peer may publish.
	UpdateGrant struct {
		Peer
		Grant media.Grant
	}
	// EvictPeer removes a peer from the media engine.
	EvictPeer struct{ Peer }
)

// A Peer is a seat in one of the media engine's rooms. Each breakout room is a separate room there.
type Peer struct {
	Seat     SeatID
	Breakout Breakout
}

// A step is the handling of one input. It reads no clock and does no I/O.
type step struct {
	*State
	now         time.Time
	byModerator bool  // The input is the command of a host or a co-host.
	keeper      *seat // The input is this seat's command about the cloud recording or the transcript.
	returned    *seat // The input is this seat's reconnection.
	departed    []*seat
	effects     []Effect
	acks        []Effect // They are sent after the events that their commands caused.
}

// Apply handles one input and returns its effects. The input only changes the state. The room's invariants are then
// restored, and the effects are derived by comparing the state with what clients, the media engine, the recorder and
// the attendance records were last told.
func (st *State) Apply(in Input, now time.Time) []Effect {
	s := &step{State: st, now: now}
	kept := s.keeping()
	in.applyTo(s)
	s.keepConfidential()
	s.ensureHost()
	s.updateHostInfo()
	s.advanceLobby()
	s.closeDueBreakouts()
	s.enforcePermissions()
	s.autoRecord()
	s.draftPreparedPolls()
	s.syncTranscription()
	s.settleStream()
	s.syncLegs()
	s.broadcast()
	s.syncMedia()
	s.syncDocuments()
	s.syncRecorder()
	s.syncStream()
	s.syncAttendance()
	s.logKeeping(kept)
	return append(s.effects, s.acks...)
}

func (s *step) emit(e Effect) { s.effects = append(s.effects, e) }

func (s *step) send(to *seat, event socket.Message) {
	if to.leg.overhear(event); to.conn != 0 {
		s.emit(Send{to.conn, event})
	}
}

func (s *step) sendAll(event socket.Message, pick func(*seat) bool) {
	for _, x := range s.Seats {
		if pick(x) {
			s.send(x, event)
		}
	}
}

func everyone(*seat) bool { return true }

func (st *State) nextNumber() int {
	st.LastNumber++
	return st.LastNumber
}

func (st *State) find(match func(*seat) bool) *seat {
	if i := slices.IndexFunc(st.Seats, match); i >= 0 {
		return st.Seats[i]
	}
	return nil
}

func (st *State) byID(id SeatID) *seat { return st.find(func(x *seat) bool { return x.ID == id }) }

func (st *State) byConn(conn ConnID) *seat {
	return st.find(func(x *seat) bool { return x.conn == conn })
}

func (st *State) host() *seat { return st.find(func(x *seat) bool { return x.Role == Host }) }

// disconnect says goodbye on a seat's connection, if it has one.
func (s *step) disconnect(x *seat, why GoodbyeReason) {
	if x.conn != 0 {
		s.send(x, Goodbye{why})
		s.emit(HangUp{x.conn, string(why)})
		x.conn = 0
	}
}

// removeSeat takes a seat out of the room.
func (s *step) removeSeat(x *seat, why GoodbyeReason) {
	s.disconnect(x, why)
	s.endLeg(x, why)
	x.endShare()
	s.Seats = slices.DeleteFunc(s.Seats, func(other *seat) bool { return other == x })
	s.departed = append(s.departed, x)
}

func (s *step) removeSeats(why GoodbyeReason, pick func(*seat) bool) {
	for _, x := range slices.Clone(s.Seats) {
		if pick(x) {
			s.removeSeat(x, why)
		}
	}
}
