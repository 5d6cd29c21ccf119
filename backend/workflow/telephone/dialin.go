package telephone

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/sip"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/dialplan"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/live"
)

// maxTries is how often one call is asked for the number, and then for the passcode.
const maxTries = 3

// Each caller's guesses are limited as a guest's are. A caller can make up their number, so wrong meeting numbers are
// also limited for the whole trunk, and wrong passcodes for the trunk and the meeting.
const (
	trunkNumberBurst, trunkNumberInterval     = 200, time.Second
	trunkPasscodeBurst, trunkPasscodeInterval = 50, 12 * time.Second
)

// answered takes a call that has come in through the menu and the meeting.
func (s *Service) answered(call *sip.Call) {
	var plan dialplan.Settings
	var origin string
	err := s.DB.View(func(tx *store.Tx) (err error) {
		system, systemErr := settings.Stored.Get(tx)
		plan, err = dialplan.Stored.Get(tx)
		origin = cmp.Or(s.DomainFlag, system.General.Domain)
		return errors.Join(err, systemErr)
	})
	if err != nil {
		s.Log.Error("a call could not be taken", "error", err)
		return
	}
	l := s.newLeg(call, plan)
	defer l.line.Close()
	caller := callerOf(call.Caller, l.languages[0])
	caller.Address = call.Trunk.String()
	number, passcode := meetingIn(call.Dialled, plan)
	seat, err := l.menu(number, passcode, func(number, passcode string) (live.HeldSeat, error) {
		return s.limitTrunk(caller.Address, number, passcode, func() (live.HeldSeat, error) { return s.Rooms.SeatCaller(number, passcode, origin, caller, l) })
	})
	switch {
	case err == nil:
		l.attend(seat)
	case errors.Is(err, errSilent):
		l.sayGoodbye("")
	default:
		l.sayGoodbye(l.promptFor(err))
	}
}

// meetingIn reads the user part of sip:NUMBER@host or sip:NUMBER.PASSCODE@host. It finds nothing in one of our own numbers.
func meetingIn(dialled string, plan dialplan.Settings) (number, passcode string) {
	number, passcode, _ = strings.Cut(dialled, ".")
	isOurs := func(n dialplan.DialInNumber) bool {
		return strings.HasSuffix(dialplan.Digits(n.Number), strings.TrimLeft(number, "0"))
	}
	if parsed, err := meeting.ParseNumber(number); err != nil || parsed != number || number == plan.PBX.Username || slices.ContainsFunc(plan.DialIn.Numbers, isOurs) {
		return "", ""
	}
	return number, passcode
}

var errSilent = errors.New("the caller keyed in nothing")

// menu asks for what is missing or wrong of the number and the passcode, until join gives a seat or the tries are used up.
func (l *leg) menu(number, passcode string, join func(number, passcode string) (live.HeldSeat, error)) (seat live.HeldSeat, err error) {
	if err = errSilent; number != "" {
		seat, err = join(number, passcode)
	}
	unknown := func() bool {
		return errors.Is(err, errSilent) || errors.Is(err, meeting.ErrNoMeeting) || errors.Is(err, meeting.ErrNumber)
	}
	lead := []string{"welcome"} // A number that is no meeting's is taken for one by which the PBX reaches us.
	for try := 0; try < maxTries && unknown(); try++ {
		if number, lead, err = l.ask(maxDigits, append(lead, "number")...), nil, errSilent; number != "" {
			seat, err = join(number, "")
		}
		if number != "" && unknown() {
			lead = []string{"wrongNumber"}
		}
	}
	for try := 0; try < maxTries && (errors.Is(err, live.ErrPasscodeNeeded) || errors.Is(err, live.ErrWrongPasscode)); try++ {
		if errors.Is(err, live.ErrWrongPasscode) {
			lead = []string{"wrongPasscode"}
		}
		if passcode, lead, err = l.ask(maxDigits, append(lead, "passcode")...), nil, live.ErrPasscodeNeeded; passcode != "" {
			seat, err = join(number, passcode)
		}
	}
	if errors.Is(err, live.ErrPasscodeNeeded) {
		err = errSilent
	}
	return seat, err
}

// limitTrunk counts an attempt's wrong guess against its trunk, and makes none once the trunk is over its limit.
func (s *Service) limitTrunk(trunk, number, passcode string, attempt func() (live.HeldSeat, error)) (live.HeldSeat, error) {
	now, key := time.Now(), trunk+" "+number
	if !s.wrongNumbers.Allow(trunk, now) {
		return live.HeldSeat{}, fault.ErrTooMany
	}
	if passcode != "" && !s.wrongPasscodes.Allow(key, now) {
		s.wrongNumbers.Refund(trunk, now)
		return live.HeldSeat{}, fault.ErrTooMany
	}
	seat, err := attempt()
	if !errors.Is(err, meeting.ErrNoMeeting) {
		s.wrongNumbers.Refund(trunk, now)
	}
	if passcode != "" && !errors.Is(err, live.ErrWrongPasscode) {
		s.wrongPasscodes.Refund(key, now)
	}
	return seat, err
}

// callerOf describes the holder of a SIP user. A number is masked, and a name such as a room system's is shown as it is.
func callerOf(user string, language fault.Language) live.Caller {
	const publicLength, shownOfExtension = 11, 2
	user = normalize.Truncate(user, normalize.MaxName)
	target, err := dialplan.ParseTarget(user)
	switch number := target.User; {
	case slices.Contains([]string{"", "anonymous", "unknown", "restricted", "unavailable", "private"}, strings.ToLower(user)):
		return live.Caller{Name: fault.NewText("电话用户", "Caller").In(language)}
	case err != nil || target.Host != "":
		return live.Caller{Name: user, ID: user}
	case len(number) >= publicLength:
		return live.Caller{Name: attendance.Who{Phone: number}.MaskedPhone(), ID: number, Phone: number}
	default:
		return live.Caller{Name: "****" + number[len(number)-min(shownOfExtension, len(number)/2):], ID: number, Phone: number}
	}
}
