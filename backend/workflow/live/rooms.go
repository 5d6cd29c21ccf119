// Package live runs meetings. It checks who may join, serves the room sockets, and gives each room one goroutine,
// which applies inputs to the pure state machine of package room and carries out the effects.
//
// It owns the saved rooms and the chat's files. It reads meetings, accounts and policy, writes attendance, call quality, poll
// results, recordings, transcripts and the audit log, and is the only workflow that calls the media engine.
package live

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"meetclub/backend/base/limit"
	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
	"meetclub/backend/media"
	"meetclub/backend/model/recording"
	"meetclub/backend/workflow/documents"
	"meetclub/backend/workflow/live/captions"
	"meetclub/backend/workflow/live/room"
	"meetclub/backend/workflow/live/streaming"
)

// Config holds the dependencies of [Rooms].
type Config struct {
	DB         *store.DB
	Engine     media.Engine
	Documents  *documents.Service
	Files      string // This folder holds the files that are sent in chats.
	Recordings recording.Disk
	Recorded   func() // It is called when a recording is ready to be composed.
	FFmpeg     string // This and the font are for live streams; see [streaming.Service].
	Font       string
	Log        *slog.Logger
	Grace      time.Duration // A seat stays listed this long after its connection drops. 0 means [room.DefaultGrace].
	MaxPeople  uint          // This is the most people in all rooms together. 0 means as many as the machine can serve.
	InCharge   func() error  // In a cluster, it returns an error once this node is no longer the leader. It may be nil.
}

// Rooms manages all running rooms. Its methods may be called from any goroutine.
type Rooms struct {
	Config
	wrongPasscodes   *limit.RateLimiter
	wrongNumbers     *limit.RateLimiter
	networkTestLimit *limit.RateLimiter
	networkTests     atomic.Int32
	streams          *streaming.Service
	storeIsEmpty     atomic.Bool // The remote store has no chat files and needs none, so it need not be listed.
	lastConnID       atomic.Uint64
	legs             sync.Map // room.LegID → Leg
	ctx              context.Context
	stop             context.CancelFunc
	goroutines       sync.WaitGroup

	planOrder sync.Mutex // It is held from reading a plan until posting it, so that an older plan cannot overtake a newer one.

	mu    sync.Mutex
	open  map[store.ID]*runningRoom // The key is the meeting's ID.
	calls []call
}

// New reopens the rooms that were running when the server last stopped. The caller must close the result even after an
// error.
func New(config Config) (*Rooms, error) {
	config.Grace = cmp.Or(config.Grace, room.DefaultGrace)
	r := &Rooms{
		Config: config, open: map[store.ID]*runningRoom{},
		wrongPasscodes: limit.NewRateLimiter(wrongPasscodeBurst, wrongPasscodeInterval), wrongNumbers: limit.NewRateLimiter(wrongNumberBurst, wrongNumberInterval), networkTestLimit: limit.NewRateLimiter(networkTestBurst, networkTestInterval),
	}
	r.streams = &streaming.Service{DB: config.DB, FFmpeg: config.FFmpeg, Font: config.Font}
	r.ctx, r.stop = context.WithCancel(context.Background())
	r.fenceMedia()
	r.goroutines.Go(r.followPlans)
	return r, r.reopen(time.Now())
}

// Close stops every room and waits for them.
func (r *Rooms) Close() {
	r.mu.Lock()
	r.stop()
	r.mu.Unlock()
	r.goroutines.Wait()
}

// enter posts an arrival to the meeting's room, and opens the room if it is not running. It returns nil at shutdown.
func (r *Rooms) enter(plan room.Plan, arrival event) *runningRoom {
	for {
		// If the room closes at this moment, it has already left the map, and the next try opens a new one.
		if running := r.roomFor(plan); running == nil || running.post(arrival) {
			return running
		}
	}
}

func (r *Rooms) roomFor(plan room.Plan) *runningRoom {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil {
		return nil
	}
	if r.open[plan.MeetingID] == nil {
		r.open[plan.MeetingID] = r.start(room.New(plan, r.Grace), 0, "")
	}
	return r.open[plan.MeetingID]
}

// start runs a room's three goroutines: its own, its saver's and its effect runner's.
// savedID and savedKey are from the room's stored record if it is being reopened, or else zero.
func (r *Rooms) start(state *room.State, savedID store.ID, savedKey mediaKey) *runningRoom {
	running := &runningRoom{
		log: r.Log.With("meeting", state.MeetingID), inbox: make(chan event), closed: make(chan struct{}),
		state: state, conns: map[room.ConnID]*socket.Conn{}, members: map[room.ConnID]*documents.Member{},
		changes: changes{chat: state.WholeChat()}, // An earlier release saved the chat inside the room.
	}
	running.effects = &effectRunner{
		rooms: r, log: running.log, report: func(in room.Input) { running.post(event{input: in}) },
		wake: make(chan struct{}, 1), media: map[room.Breakout]media.Room{},
	}
	running.effects.captions = captions.NewSession(r.ctx, r.DB, running.log, running.effects.report)
	running.effects.stream.Session = r.streams.NewSession(running.log, running.effects.report)
	running.effects.takeOverMedia(state, savedKey)
	running.saver = &saver{rooms: r, log: running.log, id: savedID, mediaKey: running.effects.mediaKey, latest: make(chan pendingSave, 1)}
	running.publishSummary()
	r.goroutines.Go(running.saver.run)
	r.goroutines.Go(func() {
		running.effects.run() // It returns only after the room's goroutine has finished with the state.
		if running.over {
			r.finishTranscript(running)
		}
	})
	r.goroutines.Go(func() {
		running.log.Info("room opened")
		running.run(r.ctx)
		over := state.Over(time.Now())
		r.mu.Lock()
		delete(r.open, state.MeetingID)
		r.calls = slices.DeleteFunc(r.calls, func(c call) bool { return c.meeting == state.MeetingID })
		r.mu.Unlock()
		close(running.closed)
		running.effects.meetingOver = over
		running.effects.finish()
		close(running.saver.latest)
		running.log.Info("room closed")
	})
	return running
}

// byNumber returns the running room with that meeting number, or nil.
func (r *Rooms) byNumber(number string) *runningRoom {
	for _, running := range r.all() {
		if running.summary.Load().Number == number {
			return running
		}
	}
	return nil
}

// find returns the running room of a meeting, or nil.
func (r *Rooms) find(meeting store.ID) *runningRoom {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.open[meeting]
}

func (r *Rooms) all() []*runningRoom {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.open))
}

// End ends these meetings for everyone, including any that is being held in a personal room.
func (r *Rooms) End(meetings ...store.ID) {
	for _, running := range r.all() {
		if summary := running.summary.Load(); slices.Contains(meetings, summary.meeting) || slices.Contains(meetings, summary.occupant) {
			running.post(event{input: room.ForcedEnd{}})
		}
	}
}

// HostsAnother reports whether another meeting is being held in this meeting's room.
func (r *Rooms) HostsAnother(meeting store.ID) bool {
	running := r.find(meeting)
	return running != nil && running.summary.Load().occupant != meeting
}

// EndByNumber ends the room with that number for everyone, and returns its public topic.
func (r *Rooms) EndByNumber(number string) (topic string, err error) {
	err = ErrNoRoom
	r.byNumber(number).postAndWait(event{input: room.ForcedEnd{}, then: func(s *room.State) { topic, err = s.PublicTopic(), nil }})
	return topic, err
}

// RevokePasses removes whoever joined a meeting's room with one of these personal links.
func (r *Rooms) RevokePasses(meeting store.ID, passes []store.ID) {
	if running := r.find(meeting); running != nil {
		running.post(event{input: room.PassesRevoked(passes)})
	}
}
