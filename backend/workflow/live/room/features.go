package room

import (
	"slices"
	"time"

	"meetclub/backend/base/socket"
)

// These features have been added to the room socket since the first release. A client lists those that it knows in its
// [Join], and the server lists its own in each [Snapshot].
const (
	// Acks answers a command that has an ID with an [Ack] or a [Refused], and carries it out only once.
	Acks socket.Feature = "acks"
	// Heartbeat answers a [Ping], because a page cannot see the WebSocket's own pings.
	Heartbeat socket.Feature = "heartbeat"
	// UndoRemoval adds the command [AllowBack].
	UndoRemoval socket.Feature = "undoRemoval"
	// PrivateReplies lets a viewer answer a private message.
	PrivateReplies socket.Feature = "privateReplies"
	// Batches sends a [Batch] in place of a message for each thing that others do, and a large room's seats as a
	// [Roster].
	Batches socket.Feature = "batches"
	// ChatHistory puts only the end of the chat into a snapshot, and adds the command [LoadChat] for the rest.
	ChatHistory socket.Feature = "chatHistory"
	// Captions adds the commands [ReadCaptions], [LoadCaptions] and [SaveTranscript]. A client that lists it must show
	// the room's [Transcription].
	Captions socket.Feature = "captions"
	// RichChat adds replies, mentions and images to chat lines, the commands [ReactToLine] and [DeleteLine], the message
	// [LineChanged], and the controls over who may write and whether the chat is kept.
	RichChat socket.Feature = "richChat"
	// Documents adds the document socket, the sharing of a whiteboard, and the commands [Annotate] and [LimitDrawing].
	Documents socket.Feature = "documents"
	// PollSets adds the command [DraftPollSet], for a poll with several questions or with right answers.
	PollSets socket.Feature = "pollSets"
	// LiveStream adds the commands [StartStream] and [StopStream]. A client that lists it must show the room's [Streaming].
	LiveStream socket.Feature = "streaming"
)

// Features lists every feature that this release knows.
var Features = []socket.Feature{Acks, Heartbeat, UndoRemoval, PrivateReplies, Batches, ChatHistory, Captions, RichChat, Documents, PollSets, LiveStream}

// rememberedCommands is how many command IDs are remembered for each seat. A client with no more than that many
// unanswered can be sure that none is carried out twice.
const rememberedCommands = 64

// Ack says that the command with this ID has been carried out. It follows the events that the command caused.
type Ack struct {
	ID string `json:"id"`
}

// Ping asks whether the connection still works.
type Ping struct{}

// Pong answers a [Ping].
type Pong struct {
	Now time.Time `json:"now" doc:"The server's clock."`
}

func (Ack) Type() string  { return "ack" }
func (Ping) Type() string { return "ping" }
func (Pong) Type() string { return "pong" }

func (Ack) Feature() socket.Feature  { return Acks }
func (Pong) Feature() socket.Feature { return Heartbeat }

// acknowledge remembers that a command has been carried out, in case the connection
// drops before the answer arrives. A refused command changed nothing, and can simply be tried again.
func (s *step) acknowledge(by *seat, id string) {
	if id == "" {
		return
	}
	if !slices.Contains(by.Applied, id) {
		by.Applied = append(by.Applied[max(0, len(by.Applied)+1-rememberedCommands):], id)
	}
	if by.conn != 0 {
		s.acks = append(s.acks, Send{by.conn, Ack{id}})
	}
}
