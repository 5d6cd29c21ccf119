package live

import (
	"cmp"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow/live/room"
)

// probeTimeout is how long a reopened tab waits to learn whether its browser's earlier connection is still alive.
const probeTimeout = 2 * time.Second

var errUnknownCommand = fault.Define(fault.Invalid, "unknown_command", "服务器版本较旧，不支持此操作", "This server is too old for that command")

// Visitor describes the caller who wants to join, as the HTTP layer has identified them.
type Visitor struct {
	User    *account.User // It is nil for a guest.
	Session store.ID
	// Track, if set, is called once a signed-in user has reached the room. Calling signedOut removes them from it. The
	// function that Track returns is called when their connection ends.
	Track   func(meeting, user, session store.ID, signedOut func()) (done func())
	Address string
	Client  string // This is the User-Agent header.
	Phone   string // It is set for a guest who has proved their number by SMS.
	Email   string // It is set for someone who has proved an address with a mailed code.
	Origin  string // Links to the server should start with this address.

	byTelephone bool // They can give the passcode only in digits.
}

// Serve runs one person's room socket until it closes. It returns an error
// only if they were turned away before reaching the room.
func (r *Rooms) Serve(conn *socket.Conn, join room.Join, visitor Visitor) error {
	conn.SetPeerFeatures(join.Features)
	a, err := r.arrivalOf(join, visitor)
	switch {
	case errors.Is(err, account.ErrSessionOver):
		sayGoodbye(conn, room.SignedOut)
		return nil
	case errors.Is(err, ErrNoRoom):
		sayGoodbye(conn, room.Ended)
		return nil
	case err != nil:
		return err
	}
	running := r.enter(*a.Plan, event{input: a, conn: conn})
	if running == nil {
		conn.CloseRestart()
		return nil
	}
	if a.Who.UserID != 0 && visitor.Track != nil {
		defer visitor.Track(a.Plan.MeetingID, a.Who.UserID, a.Session, func() { running.post(event{input: room.SessionRevoked{Conn: a.Conn}}) })()
	}
	err = r.readCommands(conn, running, a)
	running.post(event{input: room.Disconnected{Conn: a.Conn, NetworkFailed: !socket.ClosedByPeer(err)}})
	return nil
}

func sayGoodbye(conn *socket.Conn, why room.GoodbyeReason) {
	conn.Send(room.Goodbye{Why: why})
	conn.CloseNormal(string(why))
}

// arrivalOf checks a join as far as that can be done outside the room's goroutine.
// It returns [ErrNoRoom] for someone who is coming back to a room that has ended.
func (r *Rooms) arrivalOf(join room.Join, visitor Visitor) (room.Arrival, error) {
	acc, err := r.checkAccess(Claim{join.Number, join.Passcode, join.Pass, join.LinkKey, join.EmailProof}, visitor)
	running := r.find(acc.plan.MeetingID)
	switch {
	case running == nil && room.KeyHasRunPrefix(join.Key) && (err == nil || errors.Is(err, meeting.ErrNoMeeting) || errors.Is(err, fault.ErrTooMany)):
		return room.Arrival{}, ErrNoRoom
	case err != nil:
		return room.Arrival{}, err
	}
	a := room.Arrival{
		Join: join, Conn: room.ConnID(r.lastConnID.Add(1)), Locale: fault.Negotiate(join.Language), Session: visitor.Session,
		AlternativeHost: acc.alternativeHost, Panelist: acc.panelist, ServerFull: r.full(), NewID: room.SeatID(rand.Text()[:12]), NewKey: rand.Text(), Plan: &acc.plan,
		ProvenEmail: acc.email,
	}
	if user := visitor.User; user != nil {
		a.Avatar, a.Name = user.Avatar, cmp.Or(normalize.Line(a.Name), user.DisplayName)
		a.Outsider = user.GroupID != acc.list.hostGroup
	}
	var nameErr error
	a.Name, nameErr = normalize.Required(a.Name, normalize.MaxName)
	a.Who, err = acc.identify(join, visitor)
	// Someone who is over the limit on guesses gets only that error. An error about their name would reveal that the
	// meeting exists.
	if a.Denied = acc.denied; !errors.Is(a.Denied, fault.ErrTooMany) {
		a.Denied = cmp.Or(fault.InField("name", nameErr), acc.denied, err)
	}

	if running != nil && running.summary.Load().list != acc.plan.ListID {
		r.refresh(running) // Those who wait for an earlier meeting must leave before the arrival's plan shows them this one's topic.
	}
	switch {
	case running == nil: // There is no old seat that they could return to.
		return a, a.Denied
	case join.Key == "":
		running.dropDeadConnection(a.Who.Browser)
	case visitor.User == nil:
		err = r.allowExpiredToken(running, &a)
		return a, err
	}
	return a, nil
}

// allowExpiredToken lets a user whose token has expired during the meeting return to their seat,
// and to nothing else. It returns [account.ErrSessionOver] if they have been signed out.
func (r *Rooms) allowExpiredToken(running *runningRoom, a *room.Arrival) error {
	var user, sessionID store.ID
	running.read(func(s *room.State) { user, sessionID = s.SessionOf(a.Key) })
	if sessionID == 0 {
		return nil
	}
	session, err := store.Read(r.DB, func(tx *store.Tx) (*account.Session, error) { return account.Sessions.Get(tx, sessionID) })
	if err != nil {
		return err
	}
	if session.UserID != user {
		return account.ErrSessionOver
	}
	a.Who.UserID, a.Session, a.Denied = user, sessionID, ErrSignInNeeded
	return nil
}

// dropDeadConnection notices now, rather than at the next ping, that a browser has lost its earlier
// connection. Its seat is then away, so a reopened tab takes that seat and is not listed beside it.
func (r *runningRoom) dropDeadConnection(browser string) {
	if browser == "" {
		return
	}
	var id room.ConnID
	var conn *socket.Conn
	r.read(func(s *room.State) {
		id = s.ConnOf(browser)
		conn = r.conns[id]
	})
	if conn != nil && !conn.Ping(probeTimeout) {
		r.post(event{input: room.Disconnected{Conn: id, NetworkFailed: true}})
		conn.Drop()
	}
}

// readCommands posts a connection's commands to its room, and returns the error that ended the connection.
func (r *Rooms) readCommands(conn *socket.Conn, running *runningRoom, a room.Arrival) error {
	for {
		received, err := conn.ReceiveEnvelope()
		if err != nil {
			return err
		}
		if !slices.Contains(a.Features, room.Acks) {
			received.ID = ""
		}
		if _, claims := received.Message.(room.ClaimHost); claims { // The host key's owner may have been disabled a moment ago.
			r.refresh(running)
		}
		switch message := received.Message.(type) {
		case room.Command:
			running.post(event{input: room.CommandReceived{Conn: a.Conn, Command: message, ID: received.ID}})
		case room.Ping:
			conn.Send(room.Pong{Now: time.Now()})
		case room.Join:
			conn.CloseViolation("join was sent twice")
		default:
			refused := room.Refusal(message, errUnknownCommand, a.Locale)
			refused.ID = received.ID
			conn.Send(refused)
		}
	}
}
