package room

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"meetclub/backend/model/attendance"
)

// A seat whose connection has ended is first away: the others still see it, and
// its media may still flow. After the grace period it is absent: gone for everyone
// else, and remembered so that the person can come back as themselves.
const (
	// DefaultGrace is long enough for a reload or a change of network.
	DefaultGrace = 30 * time.Second
	// maxAbsent bounds how many absent seats a long webinar remembers. The oldest are forgotten first.
	maxAbsent = 1000
	// outageGracePeriods is how long an empty room waits for people whose network failed, because a whole office can
	// go offline at once.
	outageGracePeriods = 10
)

// Disconnected is the input for a connection that ended without a [Leave].
type Disconnected struct {
	Conn          ConnID
	NetworkFailed bool // The network failed, as opposed to a tab being closed.
}

func (d Disconnected) applyTo(s *step) {
	if x := s.byConn(d.Conn); x != nil {
		x.markAway(s.now)
		x.graceEnds, x.networkFailed = s.now.Add(s.grace), d.NetworkFailed
	}
}

func (x *seat) markAway(now time.Time) { x.conn, x.Away, x.DroppedAt, x.Sharing = 0, true, now, false }

// Resume prepares a room that [Decode] has read. Every connection ended when the room was last
// saved, and each seat gets a whole grace period from now in which to be taken again.
func (st *State) Resume(savedAt, now time.Time, grace time.Duration) {
	st.grace = grace
	for _, x := range st.Seats {
		if !x.Away {
			x.markAway(savedAt)
		}
		x.graceEnds = now.Add(grace)
		x.forgetLeg(now)
		x.toldOfStream = st.stream.running() && x.Place == Inside // An older client must still learn that it has ended.
	}
}

// markAbsent takes out the seats whose grace period is over, and remembers them.
func (s *step) markAbsent() {
	for _, x := range slices.Clone(s.Seats) {
		if x.Away && x.leg.id == 0 && !s.now.Before(x.graceEnds) {
			s.removeSeat(x, Left)
			s.Absent = append(s.Absent[max(0, len(s.Absent)+1-maxAbsent):], x)
		}
	}
}

// Over reports whether the room has nobody in it, and nobody to wait for.
func (st *State) Over(now time.Time) bool {
	return len(st.Seats) == 0 && !slices.ContainsFunc(st.Absent, func(x *seat) bool {
		return x.networkFailed && now.Sub(x.DroppedAt) < outageGracePeriods*st.grace
	})
}

// keyPrefix starts every seat key of this run of the meeting. A client that was offline when its run ended can thus be
// told so, instead of being let into the next run.
func (st *State) keyPrefix() string { return strconv.FormatInt(st.StartedAt.UnixNano(), 36) + "." }

// KeyHasRunPrefix reports whether a seat key says which run it belongs to. The first release's keys do not.
func KeyHasRunPrefix(key string) bool { return strings.Contains(key, ".") }

// findPresentOrAbsent is like [State.find], but also searches the absent seats.
func (st *State) findPresentOrAbsent(match func(*seat) bool) *seat {
	if x := st.find(match); x != nil {
		return x
	}
	if i := slices.IndexFunc(st.Absent, match); i >= 0 {
		return st.Absent[i]
	}
	return nil
}

// belongsTo reports whether a seat is that visitor's, by something that nobody else
// can claim: an account, a personal link or a browser's secret. A name or a phone number is not enough.
func (x *seat) belongsTo(who attendance.Who) bool {
	if x.UserID != who.UserID || x.PassID != who.PassID {
		return false
	}
	return x.UserID != 0 || x.PassID != 0 || x.Browser != "" && x.Browser == who.Browser && x.Phone == who.Phone
}

// formerSeat finds the seat that an arrival is returning to, or returns nil. The seat's key is enough by itself.
// Someone without it, as in a reopened tab, must have passed the access check.
func (s *step) formerSeat(a Arrival) (*seat, error) {
	if x := s.findPresentOrAbsent(func(x *seat) bool { return x.Key == a.Key && (x.UserID == 0 || x.UserID == a.Who.UserID) }); x != nil {
		return x, s.restore(x)
	}
	x := s.findPresentOrAbsent(func(x *seat) bool { return (x.Away || x.awaited()) && x.belongsTo(a.Who) })
	hasAccess := a.Denied == nil && !s.wasRemoved(a.Who, a.Key)
	if x == nil || !hasAccess {
		return nil, nil
	}
	if err := s.restore(x); err != nil {
		return nil, err
	}
	x.Name, x.Camera, x.Recording = a.Name, a.Camera && !x.CameraStopped, false
	if x.Telephone == "" { // Otherwise the microphone is the telephone's, which the new tab knows nothing of.
		x.Microphone = a.Microphone && !x.ForceMuted
	}
	if s.roleFor(a) == Host {
		s.makeHost(x)
	}
	return x, nil
}

// restore puts an absent seat back into the room, which may have changed meanwhile. The room's lock does not apply.
func (s *step) restore(x *seat) error {
	i := slices.Index(s.Absent, x)
	if i < 0 {
		return nil
	}
	switch host := s.host(); {
	case x.Role != Host:
	case x.Interim:
		x.Role = s.roleAfterHosting(x)
	case host != nil && !host.Interim && x.UserID != s.HostID: // Somebody has taken over on purpose.
		x.Role = CoHost
	}
	if err := s.checkCapacity(x); err != nil {
		return err
	}
	s.Absent = slices.Delete(s.Absent, i, i+1)
	x.lastSent, x.peer = Seat{}, peerState{serial: x.peer.serial}
	if x.Role == Host {
		s.makeHost(x)
	}
	if !s.Breakouts.has(x.Assigned) {
		x.Assigned = MainRoom
	}
	switch {
	case !s.Breakouts.Open:
		x.Breakout = MainRoom
	case x.rank() < rankCoHost || !s.Breakouts.has(x.Breakout):
		x.Breakout = x.Assigned
	}
	s.Seats = append(s.Seats, x)
	return nil
}
