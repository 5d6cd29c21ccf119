// Package live runs meetings. One goroutine owns each room: it applies an input
// to plain state in a pure step, and carries out the effects that come back.
package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/fault"
	"meetclub/backend/limit"
	"meetclub/backend/media"
	"meetclub/backend/recording"
	"meetclub/backend/socket"
	"meetclub/backend/store"
	"meetclub/backend/typed"
)

// defaultGrace covers a reload or a change of network.
const defaultGrace = 30 * time.Second

// Config is what rooms need.
type Config struct {
	DB         *store.DB
	Engine     media.Engine
	Files      string // the folder of the chat's files
	Recordings recording.Disk
	Recorded   func() // wakes whatever composes them
	Log        *slog.Logger
	Grace      time.Duration // how long a seat outlives its connection; 0 is the default
}

// Rooms is every running room.
type Rooms struct {
	Config
	guesses  *limit.Keyed
	misses   *limit.Keyed
	checkers *limit.Keyed
	checks   atomic.Int32
	links    atomic.Uint64
	ctx      context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup

	mu   sync.Mutex
	open map[store.ID]*room // by meeting
}

// New reopens the rooms that were running when the server last stopped. Close it even after an error.
func New(config Config) (*Rooms, error) {
	config.Grace = cmp.Or(config.Grace, defaultGrace)
	r := &Rooms{
		Config: config, open: map[store.ID]*room{},
		guesses: limit.New(guessBurst, guessInterval), misses: limit.New(missBurst, missInterval), checkers: limit.New(checkBurst, checkInterval),
	}
	r.ctx, r.stop = context.WithCancel(context.Background())
	return r, r.reopen(time.Now())
}

// Close stops every room and waits for them.
func (r *Rooms) Close() {
	r.mu.Lock()
	r.stop()
	r.mu.Unlock()
	r.running.Wait()
}

// Visitor is who knocks.
type Visitor struct {
	User *account.User // nil for a guest
	// Attend, if set, is called once they have reached the room, with a way to put
	// them out of it. What it returns is called when their connection ends.
	Attend  func(signedOut func()) (done func())
	Address string
	Client  string // the User-Agent
	Phone   string // of a guest, if they have proved it by SMS
	Origin  string // the server's address as links should name it
}

// Serve runs one person's room socket until it closes. It returns an error
// only if they were turned away before reaching the room.
func (r *Rooms) Serve(conn *socket.Conn, join Join, visitor Visitor) error {
	door, err := r.knock(Claim{join.Number, join.Passcode, join.Pass}, visitor)
	if err != nil {
		return err
	}
	a := arrival{
		Join: join, link: linkID(r.links.Add(1)), language: fault.Negotiate(join.Language), alternative: door.alternative, panelist: door.panelist,
		newID: SeatID(rand.Text()[:12]), newKey: rand.Text(), plan: &door.plan,
	}
	a.who, err = door.identify(join, visitor)
	a.barred = cmp.Or(door.barred, err)
	if user := visitor.User; user != nil {
		a.avatar, a.Name = user.Avatar, cmp.Or(typed.Line(a.Name), user.DisplayName)
	}
	if a.Name, err = typed.Required(a.Name, typed.MaxName); err != nil {
		return fault.At("name", err)
	}
	if a.barred != nil && r.find(door.plan.MeetingID) == nil { // so they have no seat to return to
		return a.barred
	}

	room := r.enter(door.plan, event{a, conn})
	if room == nil {
		return nil
	}
	defer room.post(event{input: drop{a.link}})
	if visitor.Attend != nil {
		defer visitor.Attend(func() { room.post(event{input: revocation{a.link}}) })()
	}
	for {
		message, err := conn.Receive()
		if c, ok := message.(command); err == nil && ok {
			room.post(event{input: order{a.link, c}})
		} else {
			return nil
		}
	}
}

// enter posts an arrival to the meeting's room, opening one if need be. It returns nil at shutdown.
func (r *Rooms) enter(p plan, arrival event) *room {
	for {
		// A room that closes this instant has already left the map.
		if room := r.roomFor(p); room == nil || room.post(arrival) {
			return room
		}
	}
}

func (r *Rooms) roomFor(p plan) *room {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil {
		return nil
	}
	if r.open[p.MeetingID] == nil {
		r.open[p.MeetingID] = r.start(&state{plan: p, grace: r.Grace}, 0)
	}
	return r.open[p.MeetingID]
}

func (r *Rooms) start(st *state, saved store.ID) *room {
	room := &room{
		log: r.Log.With("meeting", st.MeetingID), inbox: make(chan event), closed: make(chan struct{}),
		state: st, links: map[linkID]*socket.Conn{},
	}
	room.errand = &errands{
		rooms: r, log: room.log, report: func(in input) { room.post(event{input: in}) },
		wake: make(chan struct{}, 1), media: map[Breakout]media.Room{},
	}
	room.saver = &saver{rooms: r, log: room.log, id: saved, latest: make(chan saving, 1)}
	room.publish()
	r.running.Go(room.saver.run)
	r.running.Go(room.errand.run)
	r.running.Go(func() {
		room.log.Info("room opened")
		room.run(r.ctx)
		r.mu.Lock()
		delete(r.open, st.MeetingID)
		r.mu.Unlock()
		close(room.closed)
		room.errand.finish()
		close(room.saver.latest)
		room.log.Info("room closed")
	})
	return room
}

func (r *Rooms) find(meeting store.ID) *room {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.open[meeting]
}

// End ends meetings for everyone, whether they are in their own rooms or have a personal one.
func (r *Rooms) End(meetings ...store.ID) {
	r.mu.Lock()
	open := maps.Clone(r.open)
	r.mu.Unlock()
	for id, room := range open {
		if slices.Contains(meetings, id) || slices.Contains(meetings, room.summary.Load().occupant) {
			room.post(event{input: closure{}})
		}
	}
}
