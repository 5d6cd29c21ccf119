package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/media"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow/live/room"
)

// A Leg is a telephone call, as a room drives it. Its methods must not block.
type Leg interface {
	// Update passes on the seat's state, and the media room that it is in, which is nil while it waits.
	Update(room.LegState, media.Room)
	// End says that the room is done with the call.
	End(room.GoodbyeReason)
}

// A Caller is someone on the telephone. None of it is proof of who they are.
type Caller struct {
	Name    string // Others see this.
	ID      string // This is their number or SIP user. It is empty if they withhold it.
	Phone   string // This is their number, if they have one.
	Address string // This is the trunk's, for a call that came in.
}

// arrival describes a caller to the room of a meeting.
func (r *Rooms) arrival(c Caller, number string) room.Arrival {
	who := attendance.Who{Identity: attendance.Declared, Phone: c.Phone, Address: c.Address, Client: "SIP"}
	if c.ID != "" { // A removal then bars their number, as it does a guest's browser.
		hash := sha256.Sum256([]byte("telephone " + number + " " + c.ID))
		who.Browser = hex.EncodeToString(hash[:16])
	}
	return room.Arrival{Join: room.Join{Name: c.Name}, Who: who, ServerFull: r.full(), NewID: room.SeatID(rand.Text()[:12]), NewKey: rand.Text()}
}

// A HeldSeat is the seat of a [Leg]. It must be released.
type HeldSeat struct {
	rooms   *Rooms
	running *runningRoom
	id      room.LegID
}

func (r *Rooms) hold(leg Leg, running *runningRoom) HeldSeat {
	held := HeldSeat{r, running, room.LegID(r.lastConnID.Add(1))}
	r.legs.Store(held.id, leg)
	return held
}

// unless returns the seat, or if there is an error forgets its leg.
func (h HeldSeat) unless(err error) (HeldSeat, error) {
	if err != nil {
		h.rooms.legs.Delete(h.id)
	}
	return h, err
}

// ToggleMute mutes or unmutes the caller, unless the hosts forbid it.
func (h HeldSeat) ToggleMute() error {
	toggled := &room.MuteToggled{Leg: h.id}
	h.running.applyAndWait(toggled)
	return toggled.Err
}

// ToggleHand raises or lowers the caller's hand.
func (h HeldSeat) ToggleHand() { h.running.post(event{input: room.HandToggled{Leg: h.id}}) }

// Release tells the room that the call has ended.
func (h HeldSeat) Release() {
	h.rooms.legs.Delete(h.id)
	h.running.post(event{input: room.LegEnded{Leg: h.id}})
}

// SeatCaller gives someone who has dialled in a seat, under the rules for any guest. origin starts the links of a room
// that they open.
func (r *Rooms) SeatCaller(number, passcode, origin string, c Caller, leg Leg) (HeldSeat, error) {
	if running := r.byNumber(number); running != nil {
		origin = cmp.Or(running.summary.Load().origin, origin)
	}
	acc, err := r.checkAccess(Claim{Number: number, Passcode: passcode}, Visitor{Address: "telephone " + c.Address + " " + c.ID, Origin: origin, byTelephone: true})
	if err == nil && acc.plan.RealNames != room.NoRealNames && !errors.Is(acc.denied, fault.ErrTooMany) {
		err = room.ErrNoTelephone
	}
	if err := cmp.Or(err, acc.denied); err != nil {
		return HeldSeat{}, err
	}
	if running := r.find(acc.plan.MeetingID); running != nil && running.summary.Load().list != acc.plan.ListID {
		r.refresh(running) // See [Rooms.arrivalOf].
	}
	held, applied := r.hold(leg, nil), make(chan struct{})
	arrived := &room.CallerArrived{Arrival: r.arrival(c, acc.plan.Number), Leg: held.id}
	arrived.Arrival.Plan = &acc.plan
	if held.running = r.enter(acc.plan, event{input: arrived, then: func(*room.State) { close(applied) }}); held.running == nil {
		return held.unless(ErrNoRoom)
	}
	<-applied
	return held.unless(arrived.Err)
}

// A Dialler is a person in a room, with what the telephone needs to know of them and of their meeting.
type Dialler struct {
	User      store.ID // It is 0 for a guest.
	Moderator bool
	Passcode  string // This is the one for callers.

	Confidential  bool // No telephone may be connected.
	AdmitsCallers bool // A host may call people in.
	TakesDialIn   bool // They may also dial in themselves.

	rooms   *Rooms
	running *runningRoom
	seat    SeatCredentials
}

// Dialler finds the holder of a seat that is inside.
func (r *Rooms) Dialler(seat SeatCredentials) (Dialler, error) {
	d, err := Dialler{rooms: r, running: r.byNumber(seat.Number), seat: seat}, error(room.ErrNotSeated)
	d.running.read(func(s *room.State) { d.User, d.Moderator, err = s.HolderOf(seat.Key) })
	if err != nil {
		return Dialler{}, err
	}
	err = d.readMeeting()
	return d, err
}

func (d *Dialler) readMeeting() error {
	return d.rooms.DB.View(func(tx *store.Tx) error {
		m, err := meeting.Meetings.Get(tx, d.running.summary.Load().meeting)
		if err != nil {
			return err
		}
		plan, list, err := d.rooms.planOf(tx, m, "", time.Now())
		d.Passcode, d.Confidential = m.TelephonePasscode(), plan.Confidential
		d.AdmitsCallers = list.options.AdmitsCallers() && plan.RealNames == room.NoRealNames
		d.TakesDialIn = d.AdmitsCallers && !m.Webinar.Registration.On
		return err
	})
}

// RoomClosed is closed when the dialler's meeting has ended.
func (d Dialler) RoomClosed() <-chan struct{} { return d.running.closed }

// CheckCallOut returns the reason why the dialler may not call somebody into the room, or nil.
func (d Dialler) CheckCallOut(c Caller) error {
	if !d.Moderator {
		return fault.ErrForbidden
	} else if !d.AdmitsCallers {
		return room.ErrNoTelephone
	}
	a, err := d.rooms.arrival(c, d.seat.Number), error(ErrNoRoom)
	d.running.read(func(s *room.State) { err = s.CheckCallOut(a) })
	return err
}

// SeatCalled gives a seat to someone whom the dialler has called.
func (d Dialler) SeatCalled(c Caller, leg Leg) (HeldSeat, error) {
	if err := d.readMeeting(); err != nil {
		return HeldSeat{}, err
	} else if !d.AdmitsCallers { // The meeting has been changed while the telephone rang.
		return HeldSeat{}, room.ErrNoTelephone
	}
	held := d.rooms.hold(leg, d.running)
	arrived := &room.CallerArrived{Arrival: d.rooms.arrival(c, d.seat.Number), Leg: held.id, Invited: true, Err: ErrNoRoom}
	d.running.applyAndWait(arrived)
	return held.unless(arrived.Err)
}

// MoveSound makes a call carry the dialler's own sound.
func (d Dialler) MoveSound(leg Leg) (HeldSeat, error) {
	held := d.rooms.hold(leg, d.running)
	moved := &room.SoundMoved{SeatKey: d.seat.Key, Leg: held.id, Err: ErrNoRoom}
	d.running.applyAndWait(moved)
	return held.unless(moved.Err)
}

// MuteTelephone mutes or unmutes the telephone to which a person has moved their sound.
func (r *Rooms) MuteTelephone(seat SeatCredentials, muted bool) error {
	in := &room.LegMuted{SeatKey: seat.Key, Muted: muted, Err: room.ErrNotSeated}
	r.byNumber(seat.Number).applyAndWait(in)
	return in.Err
}

func (e *effectRunner) updateLeg(ctx context.Context, update room.UpdateLeg) (err error) {
	found, held := e.rooms.legs.Load(update.Leg)
	if !held {
		return nil
	}
	var mediaRoom media.Room
	if update.State.Place == room.Inside {
		if mediaRoom, err = e.openMediaRoom(ctx, update.State.Breakout); err != nil {
			found.(Leg).End(room.Failed)
			return err
		}
	}
	found.(Leg).Update(update.State, mediaRoom)
	return nil
}

func (r *Rooms) endLeg(end room.EndLeg) {
	if found, held := r.legs.Load(end.Leg); held {
		found.(Leg).End(end.Why)
	}
}
