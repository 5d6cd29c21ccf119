package room

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
	"meetclub/backend/media"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow/documents"
)

const ownerID store.ID = 1

// errDenied stands for whatever the access check finds, which happens outside the room.
var errDenied = fault.Define(fault.Invalid, "passcode_needed", "请输入入会密码", "Please enter the passcode")

// A testRoom wraps the pure state with stand-ins for the room's goroutine, the media engine and the clients.
type testRoom struct {
	*State
	t              require.TestingT
	now            time.Time
	clients        []*client // The index is the connection's ID minus one.
	grants         map[SeatID]media.Grant
	mediaRoom      map[SeatID]Breakout // It says which of the engine's rooms each seat is in.
	documentGrants map[ConnID]documents.Grant
	records        []attendance.Record
	storedChat     StoreChat
	logged         []Logged
	otherEffects   []Effect
	features       []socket.Feature // Each client that arrives lists these.
}

// A client knows only what it was sent.
type client struct {
	room     *testRoom
	conn     ConnID
	userID   store.ID
	closed   bool
	received []socket.Message
	Snapshot
}

func newTestRoom(t require.TestingT, options meeting.Options) *testRoom {
	return &testRoom{
		State: &State{Plan: Plan{
			Room:   Room{Controls: Controls{WaitingRoom: options.WaitingRoom, MuteOnEntry: options.MuteOnEntry}, Recording: Recording{CloudOff, true, true}},
			HostID: ownerID, JoinBeforeHost: options.JoinBeforeHost, Capacity: 5,
		}, grace: DefaultGrace},
		t: t, now: time.Unix(1e9, 0).UTC(), grants: map[SeatID]media.Grant{}, mediaRoom: map[SeatID]Breakout{}, documentGrants: map[ConnID]documents.Grant{},
	}
}

func (s *testRoom) handle(in Input) {
	var answers []Input
	for _, e := range s.Apply(in, s.now) {
		switch e := e.(type) {
		case Send:
			s.clients[e.To-1].receive(e.Event)
		case Multicast:
			for _, to := range e.To {
				s.clients[to-1].receive(e.Event)
			}
		case StoreChat:
			s.storedChat = s.storedChat.Then(e)
		case GrantDocument:
			s.documentGrants[e.Conn] = e.Grant
		case Logged:
			s.logged = append(s.logged, e)
		case HangUp:
			s.clients[e.Conn-1].closed = true
		case AdmitPeer:
			require.NotContains(s.t, s.grants, e.Seat, "in two of the engine's rooms at once")
			s.grants[e.Seat], s.mediaRoom[e.Seat] = e.Grant, e.Breakout
			answers = append(answers, TicketIssued{Request: e, Ticket: media.Ticket{Token: fmt.Sprint(e.Seat, e.serial)}})
		case UpdateGrant:
			require.Contains(s.t, s.grants, e.Seat)
			s.grants[e.Seat] = e.Grant
		case EvictPeer:
			require.Equal(s.t, s.mediaRoom[e.Seat], e.Breakout)
			delete(s.grants, e.Seat)
		case attendance.Record:
			if i := slices.IndexFunc(s.records, func(r attendance.Record) bool { return r.Seat == e.Seat && r.LeftAt.IsZero() }); i >= 0 {
				s.records[i] = e
			} else {
				s.records = append(s.records, e)
			}
		default:
			s.otherEffects = append(s.otherEffects, e)
		}
	}
	for _, answer := range answers {
		s.handle(answer)
	}
}

func (s *testRoom) arrive(a Arrival) *client {
	c := &client{room: s, userID: a.Who.UserID, conn: ConnID(len(s.clients) + 1)}
	s.clients = append(s.clients, c)
	a.Conn, a.NewID, a.NewKey = c.conn, SeatID(fmt.Sprint("seat", c.conn)), fmt.Sprint("key", c.conn)
	a.Features = s.features
	s.handle(a)
	return c
}

func (s *testRoom) owner() *client {
	return s.arrive(Arrival{Join: Join{Name: "Owner", Microphone: true}, Who: attendance.Who{UserID: ownerID}})
}

func (s *testRoom) guest(name string) *client {
	return s.arrive(Arrival{Join: Join{Name: name, Microphone: true}})
}

func (s *testRoom) wait(d time.Duration) {
	s.now = s.now.Add(d)
	s.handle(Tick{})
}

func (c *client) receive(event socket.Message) {
	require.False(c.room.t, c.closed, "sent to a closed socket")
	c.received = append(c.received, event)
	switch e := event.(type) {
	case Snapshot:
		c.Snapshot = e
	case SeatChanged:
		if i := slices.IndexFunc(c.Seats, func(x Seat) bool { return x.ID == e.Seat.ID }); i >= 0 {
			c.Seats[i] = e.Seat
		} else {
			c.Seats = append(c.Seats, e.Seat)
		}
	case RoomChanged:
		c.Room = e.Room
	case ChatLine:
		c.addLines(e)
	case LineChanged:
		c.changeLines(e.Line)
	case ChatPage:
		c.Chat, c.EarlierChat = append(e.Lines, c.Chat...), e.Earlier
	case Roster:
		c.Seats = []Seat{c.seat()}
		c.receiveBatch(Batch{Seats: e.Seats})
	case Batch:
		c.receiveBatch(e)
	case Poll:
		c.Polls = append(slices.DeleteFunc(c.Polls, func(p Poll) bool { return p.ID == e.ID }), e)
	case Question:
		c.Questions = append(slices.DeleteFunc(c.Questions, func(q Question) bool { return q.ID == e.ID }), e)
	case PollDeleted:
		c.Polls = slices.DeleteFunc(c.Polls, func(p Poll) bool { return p.ID == e.ID })
	case SeatLeft:
		c.Seats = slices.DeleteFunc(c.Seats, func(x Seat) bool { return x.ID == e.ID })
	}
}

func (c *client) addLines(lines ...ChatLine) {
	for _, line := range lines {
		if i, known := slices.BinarySearchFunc(c.Chat, line, func(a, b ChatLine) int { return a.ID - b.ID }); !known {
			c.Chat = slices.Insert(c.Chat, i, line)
		}
	}
}

func (c *client) changeLines(lines ...ChatLine) {
	for _, line := range lines {
		if i, known := findLine(c.Chat, line.ID); known {
			line.FromName = c.Chat[i].FromName
			c.Chat[i] = line
		}
	}
}

// receiveBatch applies a batch as the console does.
func (c *client) receiveBatch(batch Batch) {
	for _, fields := range batch.Seats {
		if fields["id"] == c.Self {
			continue
		}
		i := slices.IndexFunc(c.Seats, func(x Seat) bool { return x.ID == fields["id"] })
		if i < 0 {
			i, c.Seats = len(c.Seats), append(c.Seats, plainSeat)
		}
		encoded, err := json.Marshal(fields)
		require.NoError(c.room.t, errors.Join(err, json.Unmarshal(encoded, &c.Seats[i])))
	}
	c.Seats = slices.DeleteFunc(c.Seats, func(x Seat) bool { return x.ID != c.Self && slices.Contains(batch.Left, x.ID) })
	c.addLines(batch.Chat...)
	c.changeLines(batch.ChangedLines...)
}

// send sends a command, and returns the reason it was refused for, if it was.
func (c *client) send(cmd Command) string {
	before := len(c.received)
	c.room.handle(CommandReceived{c.conn, cmd, ""})
	refused, _ := last[Refused](c.received[before:])
	return refused.Reason
}

// joinRefusal is the reason that its join was refused for, if it was.
func (c *client) joinRefusal() string {
	refused, _ := last[Refused](c.received)
	return refused.Reason
}

func (c *client) drop() {
	c.closed = true
	c.room.handle(Disconnected{c.conn, true})
}

// comeBack returns with the seat's key, and with nothing else that would let it in.
func (c *client) comeBack() *client {
	return c.room.arrive(Arrival{Join: Join{Key: c.Key}, Who: attendance.Who{UserID: c.userID}, Denied: errDenied})
}

func (c *client) sees(other *client) (Seat, bool) {
	if i := slices.IndexFunc(c.Seats, func(x Seat) bool { return x.ID == other.Self }); i >= 0 {
		return c.Seats[i], true
	}
	return Seat{}, false
}

func (c *client) seat() Seat {
	seat, _ := c.sees(c)
	return seat
}

func (c *client) hasTicket() bool {
	_, ok := last[Admitted](c.received)
	return ok
}

func last[M socket.Message](heard []socket.Message) (found M, ok bool) {
	for _, message := range slices.Backward(heard) {
		if found, ok = message.(M); ok {
			break
		}
	}
	return found, ok
}
