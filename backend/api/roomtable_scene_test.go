package api_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"meetclub/backend/base/socket"
	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media/phone"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/phonetest"
	"meetclub/backend/testkit/rtmptest"
	"meetclub/backend/testkit/speechtest"
	"meetclub/backend/workflow/live/room"
)

// A stage is what all the cells of the room table share.
type stage struct {
	x         exchange
	receiver  *rtmptest.Receiver
	sentences map[speechtest.Pitch]mediaclient.Clip
	humming   mediaclient.Clip
}

func newStage(x exchange) *stage {
	s := &stage{x, rtmptest.Start(x.t, "rtmp"), map[speechtest.Pitch]mediaclient.Clip{}, phonetest.Encode(phone.Opus, phonetest.Tone(annTone, time.Second))[5:]}
	x.Owner.Call("PUT /settings/streaming", fields{"addresses": s.receiver.Address, "maxStreams": 4}).OK()
	for _, pitch := range []speechtest.Pitch{speechtest.Budget, speechtest.Deadline} {
		s.sentences[pitch] = speechtest.Saying(x.t, pitch)[:2*time.Second/mediaclient.FrameInterval] // It loops until it is heard.
	}
	return s
}

// A scene is the room of one cell.
type scene struct {
	*stage
	t                     *testing.T
	setting, path, number string
	guest                 *apitest.Client
	download              func(path string) []byte
	host, ann, bob        *actor
	annsRoom              room.Breakout

	refused   string // This is the reason of the first refusal.
	witnesses map[string]func() bool
	restarted bool
	again     []func() // These are repeated after the restart.
	afterAct  []func() // These stop the audio once it has been noticed.
}

func (s *stage) open(t *testing.T, setting string, app *desktopApp) *scene {
	sc := &scene{stage: s, t: t, setting: setting, guest: &apitest.Client{T: t, URL: s.x.Guest.URL}, witnesses: map[string]func() bool{}}
	sc.download = func(path string) []byte { return sc.guest.Call("GET /" + path).Body }
	if setting == "desktop app" {
		sc.guest.URL, sc.download = app.url, func(path string) []byte { return app.save(t, path).content }
	}
	owner, plan := *sc.guest, fields{}
	if owner.Token = s.x.Owner.Token; setting == "webinar" {
		plan["kind"] = "webinar"
	}
	path, join := planMeeting(&owner, plan)
	sc.path, sc.number = path, join.Number
	sc.host, sc.ann, sc.bob = sc.enter(&owner, "host"), sc.enter(sc.guest, "ann"), sc.enter(sc.guest, "bob")
	if setting == "breakout" {
		sc.annsRoom = 1
		sc.host.does(room.PlanBreakouts{Names: []string{"Apart"}}, room.Assign{Breakout: 1}, room.Assign{Seat: sc.ann.seat.Self, Breakout: 1}, room.OpenBreakouts{})
		sc.ann.catchUp()
	}
	return sc
}

func (sc *scene) cast() []*actor { return []*actor{sc.host, sc.ann, sc.bob} }

func (sc *scene) called(name string) *actor {
	return sc.cast()[slices.IndexFunc(sc.cast(), func(p *actor) bool { return p.name == name })]
}

// nowAndAgain does something now, and again after the restart, as the console would.
func (sc *scene) nowAndAgain(act func()) {
	act()
	sc.again = append(sc.again, act)
}

func (sc *scene) finishAct() {
	for _, stop := range sc.afterAct {
		stop()
	}
	sc.afterAct = nil
}

func (sc *scene) comeBack() {
	sc.restarted = true
	for _, p := range sc.cast() {
		p.connect()
	}
	for _, act := range sc.again {
		act()
	}
}

// An actor is a person in a scene. Their connection is replaced at the restart.
type actor struct {
	*apitest.Person
	sc     *scene
	client *apitest.Client
	name   string
	seat   room.Snapshot
}

func (sc *scene) enter(c *apitest.Client, name string) *actor {
	p := &actor{sc: sc, client: c, name: name}
	p.connect()
	return p
}

func (sc *scene) joinAs(name string) room.Join {
	unbatched := slices.DeleteFunc(slices.Clone(room.Features), func(f socket.Feature) bool { return f == room.Batches }) // A batch may come late.
	return room.Join{Number: sc.number, Name: name, Browser: strings.Repeat(name, 8), Features: unbatched}
}

func (p *actor) connect() {
	join := p.sc.joinAs(p.name)
	join.Key = p.seat.Key
	p.Person, p.seat = p.client.Join(join)
}

// catchUp returns once the room has handled all that the actor has sent, and they have all that it has sent them so far.
func (p *actor) catchUp() {
	p.Send(room.LoadCaptions{})
	apitest.Next[room.CaptionPage](p.Person)
}

// does sends commands, and reports whether nothing in the scene has been refused.
func (p *actor) does(commands ...room.Command) bool {
	for _, command := range commands {
		p.Send(command)
	}
	p.catchUp()
	p.sc.refused = cmp.Or(p.sc.refused, latestOf[room.Refused](p).Reason)
	return p.sc.refused == ""
}

// dialMedia connects with the ticket for the room that the actor is in now, until the act is over.
func (p *actor) dialMedia() *mediaclient.Client {
	var admitted room.Admitted
	apitest.Until(p.sc.t, "a ticket comes", func() (current bool) {
		for _, message := range p.Received() {
			switch message := message.(type) {
			case room.Snapshot:
				current = false
			case room.Admitted:
				admitted, current = message, true
			}
		}
		return current
	})
	client := p.client.Media(admitted)
	p.sc.afterAct = append(p.sc.afterAct, client.Close)
	return client
}

// toldOf lists the messages of one type that an actor has had, with each snapshot taken apart into messages.
func toldOf[M socket.Message](p *actor) (found []M) {
	note := func(message socket.Message) {
		if m, is := message.(M); is {
			found = append(found, m)
		}
	}
	for _, message := range p.Received() {
		note(message)
		if snapshot, is := message.(room.Snapshot); is {
			note(room.RoomChanged{Room: snapshot.Room})
			for _, seat := range snapshot.Seats {
				note(room.SeatChanged{Seat: seat})
			}
			for _, line := range snapshot.Chat {
				note(line)
			}
			for _, poll := range snapshot.Polls {
				note(poll)
			}
			for _, question := range snapshot.Questions {
				note(question)
			}
		}
	}
	return found
}

func latestOf[M socket.Message](p *actor) (latest M) {
	if all := toldOf[M](p); len(all) > 0 {
		latest = all[len(all)-1]
	}
	return latest
}

// seenAs makes a witness of each actor, who notices by getting such a message.
func seenAs[M socket.Message](sc *scene, wanted func(M) bool) {
	for _, p := range sc.cast() {
		sc.witnesses[p.name] = func() bool { return slices.ContainsFunc(toldOf[M](p), wanted) }
	}
}

func (sc *scene) seenInSeat(id room.SeatID, wanted func(room.Seat) bool) {
	seenAs(sc, func(m room.SeatChanged) bool { return m.Seat.ID == id && wanted(m.Seat) })
}

func (sc *scene) seenInRoom(wanted func(room.Room) bool) {
	seenAs(sc, func(m room.RoomChanged) bool { return wanted(m.Room) })
}

// lookUp makes a witness of each actor, who goes and looks once before the restart and once after it.
func (sc *scene) lookUp(finds func(*actor) bool) {
	sc.nowAndAgain(func() {
		for _, p := range sc.cast() {
			p.catchUp()
			found := finds(p)
			sc.witnesses[p.name] = func() bool { return found }
		}
	})
}
