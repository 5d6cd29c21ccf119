package room

import (
	"crypto/subtle"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/model/audit"
)

// These errors refuse a [ClaimHost].
var (
	ErrOwnerHosts   = fault.Define(fault.Forbidden, "owner_hosts", "会议的创建者正在主持", "The meeting's own host is here")
	ErrWrongHostKey = fault.Define(fault.Invalid, "wrong_host_key", "主持人密钥错误", "The host key is wrong")
)

// makeHost gives a seat the host's role and demotes the previous host. Nothing else sets that role, so there are never
// two hosts.
func (s *step) makeHost(x *seat) {
	if old := s.host(); old != nil {
		old.Role = s.roleAfterHosting(old)
	}
	x.StandsIn = x.StandsIn && x.Role == Host || x.Role == CoHost
	x.Role, x.Place, x.Talking, x.Interim, s.HostHasJoined = Host, Inside, false, false, true
}

func (st *State) roleAfterHosting(x *seat) Role {
	if x.StandsIn {
		return CoHost
	}
	return st.speakerRole()
}

// ensureHost picks a new host when the last one has gone. In order, it prefers the same user on another device, the
// meeting's owner, a co-host, a signed-in user and a guest, and among equals the earliest arrival. It never picks a
// viewer.
func (s *step) ensureHost() {
	if !s.HostHasJoined || s.host() != nil {
		return
	}
	wasHost := func(x *seat) bool {
		return slices.ContainsFunc(s.departed, func(gone *seat) bool { return gone.Role == Host && !gone.Guest && gone.UserID == x.UserID })
	}
	for _, fit := range []func(*seat) bool{
		wasHost,
		func(x *seat) bool { return x.UserID == s.HostID },
		func(x *seat) bool { return x.Role == CoHost },
		func(x *seat) bool { return !x.Guest },
		everyone,
	} {
		if x := s.find(func(x *seat) bool { return x.rank() >= rankParticipant && !x.Away && x.Telephone != Caller && fit(x) }); x != nil {
			s.makeHost(x)
			x.Interim = !wasHost(x) && x.UserID != s.HostID
			return
		}
	}
}

// updateHostInfo refreshes the fields that describe the current host to clients.
func (s *step) updateHostInfo() {
	host := s.host()
	if s.HostName = s.OwnerName; host != nil && host.UserID != s.HostID {
		s.HostName = host.Name
	}
	for _, x := range s.Seats {
		x.HostsOtherDevice = host != nil && x != host && !x.Guest && x.UserID == host.UserID
	}
}

// SetRole makes someone a co-host or a participant, or hands the meeting over.
type SetRole struct {
	Seat SeatID `json:"seat"`
	Role Role   `json:"role" enum:"host,coHost,participant"`
}

func (SetRole) Type() string  { return "setRole" }
func (SetRole) minRank() rank { return rankHost }

func (c SetRole) run(s *step, by *seat) error {
	x, err := s.target(by, c.Seat)
	switch {
	case err != nil:
		return err
	case x.rank() < rankParticipant:
		return ErrNoSeat
	case x.Telephone == Caller && c.Role != Participant:
		return ErrCallerHosts
	case c.Role == Host:
		s.makeHost(x)
	case c.Role == CoHost:
		x.Role = CoHost
	case c.Role == Participant:
		x.Role = s.speakerRole()
	default:
		return errMalformed
	}
	s.logRole(by, x)
	return nil
}

// A room accepts this many wrong host keys within the window. The count is for the whole room, because a guest can
// take a new seat at will.
const (
	maxWrongHostKeys   = 5
	wrongHostKeyWindow = 10 * time.Minute
)

// ClaimHost takes the host's role with the meeting owner's host key, unless
// the owner is hosting. The owner needs no key.
type ClaimHost struct {
	Key string `json:"key"`
}

func (ClaimHost) Type() string  { return "claimHost" }
func (ClaimHost) minRank() rank { return rankWaiting }

func (c ClaimHost) run(s *step, by *seat) error {
	if by.UserID != s.HostID {
		if err := s.checkHostKey(c.Key); err != nil {
			return err
		}
	}
	s.log(by, audit.ClaimedHost)
	s.makeHost(by)
	return nil
}

func (s *step) checkHostKey(key string) error {
	if host := s.host(); host != nil && host.UserID == s.HostID && !host.Away {
		return ErrOwnerHosts
	}
	s.wrongHostKeys = slices.DeleteFunc(s.wrongHostKeys, func(at time.Time) bool { return s.now.Sub(at) >= wrongHostKeyWindow })
	if len(s.wrongHostKeys) >= maxWrongHostKeys {
		return fault.ErrTooMany
	}
	if s.HostKey == "" || subtle.ConstantTimeCompare([]byte(normalize.Digits(key)), []byte(s.HostKey)) != 1 {
		s.wrongHostKeys = append(s.wrongHostKeys, s.now)
		return ErrWrongHostKey
	}
	return nil
}
