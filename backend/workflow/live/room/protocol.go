package room

import (
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/socket"
	"meetclub/backend/media"
)

// maxMessage is the size limit of a client's message in bytes. It is far above that of any valid command.
const maxMessage = 64 << 10

// These list the messages of the room socket in each direction.
var (
	FromClient = socket.Protocol{MaxBytes: maxMessage, Incoming: socket.Catalogue{
		Join{}, Ping{}, Leave{}, SetDevices{}, Share{}, Rename{}, Hand{}, Say{}, LoadChat{}, React{}, ClaimHost{}, Report{},
		Admit{}, SendBack{}, Remove{}, AllowBack{}, Stop{}, Ask{}, Control{}, SetRole{}, End{},
		DraftPoll{}, RunPoll{}, DeletePoll{}, Vote{},
		PlanBreakouts{}, Assign{}, OpenBreakouts{}, Visit{}, Broadcast{}, Recall{},
		GoLive{}, Promote{}, AllowTalk{}, PutQuestion{}, Upvote{}, Respond{},
		Record{}, RecordLocally{}, AllowRecording{}, StartStream{}, StopStream{},
		ReadCaptions{}, LoadCaptions{}, SaveTranscript{},
		ReactToLine{}, DeleteLine{}, Annotate{}, LimitDrawing{}, DraftPollSet{},
	}}
	FromServer = socket.Protocol{MaxBytes: 8 << 20, Incoming: socket.Catalogue{
		Snapshot{}, RoomChanged{}, SeatChanged{}, SeatLeft{}, ChatLine{}, Reacted{}, Poll{}, PollDeleted{}, Question{},
		Admitted{}, Stopped{}, Asked{}, Refused{}, Goodbye{}, Ack{}, Pong{}, Batch{}, Roster{}, ChatPage{},
		Caption{}, CaptionPage{}, LineChanged{},
	}}
)

// SeatID names a seat. It is also the seat's peer in the media engine.
type SeatID = media.PeerID

// Role is what a seat may do in its room.
type Role string

// These are the roles.
const (
	Host        Role = "host"
	CoHost      Role = "coHost"
	Participant Role = "participant"
	Panelist    Role = "panelist" // In a webinar, this takes the place of Participant.
	Viewer      Role = "viewer"
)

// Place says whether a seat has been admitted, or else where it waits.
type Place string

// These are the places. Only a seat that is inside sends or receives media.
const (
	Lobby       Place = "lobby"   // They wait until the host arrives, or the webinar goes live.
	WaitingRoom Place = "waiting" // They wait until a host admits them.
	Inside      Place = "inside"
)

// Seat is a person as the others see them.
type Seat struct {
	ID               SeatID `json:"id"`
	Name             string `json:"name"`
	Avatar           string `json:"avatar"`
	Guest            bool   `json:"guest"`
	Outsider         bool   `json:"outsider,omitempty" doc:"A user who is not in the enterprise of the meeting's owner."`
	Role             Role   `json:"role" enum:"host,coHost,participant,panelist,viewer"`
	StandsIn         bool   `json:"standsIn,omitempty" doc:"A host who was a co-host, and will be one again."`
	HostsOtherDevice bool   `json:"hostsOtherDevice,omitempty" doc:"The host's own user again. It takes over when the host leaves."`
	Place            Place  `json:"place" enum:"lobby,waiting,inside"`
	Away             bool   `json:"away" doc:"Their connection dropped, and the seat is being kept."`
	Microphone       bool   `json:"microphone"`
	Camera           bool   `json:"camera"`
	Sharing          bool   `json:"sharing"`
	Hand             int    `json:"hand" doc:"0 when down. A hand that went up earlier has a lower number."`

	Board   bool    `json:"board,omitempty" doc:"They present the whiteboard. Their screen track shows it, for recordings and for older clients."`
	Layer   int     `json:"layer,omitempty" doc:"Names the marks over their screen. 0 until somebody annotates it."`
	Drawers Drawers `json:"drawers,omitempty" enum:",hosts,sharer" doc:"Who may draw on what they share. Empty for everyone."`

	Quality Quality `json:"quality,omitempty" enum:"fair,poor" doc:"Left out while their connection is good."`

	Breakout Breakout `json:"breakout" doc:"Where they are; 0 is the main room."`
	Assigned Breakout `json:"assigned" doc:"Where they belong while breakouts are open."`

	Talking bool `json:"talking" doc:"A viewer who may use their microphone."`
	Alias   int  `json:"alias" doc:"A number that stands for a viewer, whose name other viewers never get."`

	Recording    bool `json:"recording" doc:"Their page records locally."`
	MayRecord    bool `json:"mayRecord" doc:"A host has allowed them to record locally."`
	AsksToRecord bool `json:"asksToRecord"`

	Telephone Telephone `json:"telephone,omitempty" enum:",caller,sound" doc:"A caller has no browser. With sound, they speak and listen by telephone, and their voice is the peer ID~telephone."`
}

// Room is what a seat is told about its meeting.
type Room struct {
	Number    string    `json:"number"`
	Topic     string    `json:"topic"`
	HostName  string    `json:"hostName" doc:"Of whoever hosts now, or else of the meeting's owner."`
	Passcode  string    `json:"passcode" doc:"This and the link are empty for a seat that is not inside."`
	JoinURL   string    `json:"joinUrl"`
	Watermark bool      `json:"watermark" doc:"Show the viewer's own name over the video."`
	StartedAt time.Time `json:"startedAt"`
	Controls  Controls  `json:"controls"`
	Breakouts Breakouts `json:"breakouts"`
	Webinar   Webinar   `json:"webinar"`
	Recording Recording `json:"recording"`

	Confidential  bool            `json:"confidential,omitempty" doc:"Offer no file and no export."`
	Transcription Transcription   `json:"transcription,omitzero" required:"false"`
	Streaming     Streaming       `json:"streaming,omitzero" required:"false"`
	RemovedPeople []RemovedPerson `json:"removed,omitempty" doc:"For hosts: the last 100 people who were removed."`
}

// Controls are what hosts can change while a room runs.
type Controls struct {
	Locked         bool   `json:"locked"`
	WaitingRoom    bool   `json:"waitingRoom"`
	MuteOnEntry    bool   `json:"muteOnEntry"`
	NoUnmuting     bool   `json:"noUnmuting"`
	OnlyHostsShare bool   `json:"onlyHostsShare"`
	Spotlight      SeatID `json:"spotlight" doc:"Who has everyone's stage, or empty."`

	ViewerChat         ChatScope `json:"viewerChat" enum:"all,panel,nobody"`
	SlowSeconds        int       `json:"slowSeconds" doc:"How long a viewer waits between two chat lines."`
	AnonymousQuestions bool      `json:"anonymousQuestions"`

	ChatLimit   ChatLimit `json:"chatLimit,omitempty" enum:"public,hosts,nobody" doc:"Whom participants may write to. Left out for anyone."`
	KeepChat    bool      `json:"keepChat,omitempty" doc:"The public chat stays with the meeting afterwards."`
	NotesLocked bool      `json:"notesLocked,omitempty" doc:"Only hosts may edit the notes."`
}

// RoomChanged replaces the client's copy of the room.
type RoomChanged struct { //nolint:revive // The name stutters, but it is a released schema name.
	Room Room `json:"room"`
}

// Join opens the room socket.
type Join struct {
	Number     string `json:"number"`
	Passcode   string `json:"passcode,omitempty"`
	Name       string `json:"name,omitempty" doc:"A signed-in user may leave it out."`
	Token      string `json:"token,omitempty" doc:"The access token, if signed in."`
	Pass       string `json:"pass,omitempty" doc:"From a webinar's personal link. It stands in for the passcode."`
	Key        string `json:"key,omitempty" doc:"From an earlier snapshot, to take that seat again."`
	LinkKey    string `json:"linkKey,omitempty" doc:"The k of a join link."`
	Browser    string `json:"browser,omitempty" doc:"A random secret that a browser keeps. It tells guests apart, and finds the seat of a tab that was closed."`
	Language   string `json:"language,omitempty" doc:"Of refusals, as in Accept-Language."`
	Microphone bool   `json:"microphone,omitempty"`
	Camera     bool   `json:"camera,omitempty"`

	RealName string `json:"realName,omitempty" doc:"Of a guest, where the preview asks for real names."`
	Phone    string `json:"phone,omitempty" doc:"Likewise."`
	Proof    string `json:"proof,omitempty" doc:"From /rooms/verify, in place of the phone."`

	EmailProof string `json:"emailProof,omitempty" doc:"From /rooms/invitee/verify, for someone who was invited by their address."`

	Features []socket.Feature `json:"features,omitempty" doc:"Those that the client knows. With none it gets only the first release's messages."`
}

// Snapshot is everything that a seat can see. It is the first message, and is sent again whenever the seat's
// visibility changes.
type Snapshot struct {
	Self      SeatID     `json:"self"`
	Key       string     `json:"key" doc:"The secret that takes this seat again after a dropped connection."`
	Room      Room       `json:"room"`
	Seats     []Seat     `json:"seats" doc:"In order of arrival."`
	Chat      []ChatLine `json:"chat"`
	Polls     []Poll     `json:"polls"`
	Questions []Question `json:"questions"`

	Features []socket.Feature `json:"features,omitempty" doc:"Those that the server knows. The first release lists none."`
	Now      time.Time        `json:"now,omitzero" doc:"The server's clock."`

	RosterFollows bool `json:"rosterFollows,omitempty" doc:"Seats has only the client's own. The others come in a roster message."`
	EarlierChat   bool `json:"earlierChat,omitempty" doc:"There are lines before these, which loadChat fetches."`
}

// SeatChanged adds or replaces a seat.
type SeatChanged struct {
	Seat Seat `json:"seat"`
}

// SeatLeft removes a seat that has left, or that the client may no longer see.
type SeatLeft struct {
	ID SeatID `json:"id"`
}

// Admitted carries the ticket to the media engine.
type Admitted struct {
	Ticket media.Ticket `json:"ticket"`
}

// Source is a kind of media that a person publishes.
type Source string

// These are the sources.
const (
	Microphone Source = "microphone"
	Camera     Source = "camera"
	Screen     Source = "screen"
)

// Stopped says that the room, not the person, turned one of their sources off.
type Stopped struct {
	Source Source `json:"source" enum:"microphone,camera,screen"`
}

// Asked passes on a host's request that the person turn a source on.
type Asked struct {
	Source Source `json:"source" enum:"microphone,camera"`
}

// Refused answers a message that was not carried out. After a refused join the socket closes.
type Refused struct {
	Command string     `json:"command"`
	Code    fault.Code `json:"code"`
	Reason  string     `json:"reason"`
	Msg     string     `json:"msg"`
	ID      string     `json:"id,omitempty" doc:"Of the command, if it had one."`
}

// GoodbyeReason says why the server has closed a seat's socket for good.
type GoodbyeReason string

// These are the reasons.
const (
	Left      GoodbyeReason = "left"
	Ended     GoodbyeReason = "ended"
	Removed   GoodbyeReason = "removed"
	Revoked   GoodbyeReason = "revoked"   // Their personal link was revoked.
	Replaced  GoodbyeReason = "replaced"  // The seat was taken over by another window.
	SignedOut GoodbyeReason = "signedOut" // The account was disabled, deleted or signed out.
	Failed    GoodbyeReason = "failed"    // The media engine did not admit them.
)

// Goodbye is the last message. A socket that closes without one should be opened again.
type Goodbye struct {
	Why GoodbyeReason `json:"why" enum:"left,ended,removed,revoked,replaced,signedOut,failed"`
}

func (Join) Type() string        { return "join" }
func (Snapshot) Type() string    { return "snapshot" }
func (SeatChanged) Type() string { return "seatChanged" }
func (SeatLeft) Type() string    { return "seatLeft" }
func (Admitted) Type() string    { return "admitted" }
func (Stopped) Type() string     { return "stopped" }
func (Asked) Type() string       { return "asked" }
func (RoomChanged) Type() string { return "roomChanged" }
func (Refused) Type() string     { return "refused" }
func (Goodbye) Type() string     { return "goodbye" }

// Refusal turns the error of a client's message into a reply in the client's language.
func Refusal(of socket.Message, err error, lang fault.Language) Refused {
	known := fault.From(err)
	return Refused{Command: of.Type(), Code: known.Code, Reason: known.Reason, Msg: known.Message(lang)}
}
