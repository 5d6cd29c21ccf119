package live

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow/live/room"
)

// Wrong passcodes are rate limited for each meeting and each user, or for a guest each address. A valid join link is
// exempt, so that one person's guesses cannot lock out the other guests in an office.
const (
	wrongPasscodeBurst    = 10
	wrongPasscodeInterval = time.Minute
)

// Meeting numbers that do not exist are rate limited in the same way.
const (
	wrongNumberBurst    = 50
	wrongNumberInterval = 6 * time.Second
)

// These errors deny access to a meeting.
var (
	ErrPasscodeNeeded     = fault.Define(fault.Invalid, "passcode_needed", "请输入入会密码", "Please enter the passcode")
	ErrWrongPasscode      = fault.Define(fault.Invalid, "wrong_passcode", "入会密码错误", "The passcode is wrong")
	ErrSignInNeeded       = fault.Define(fault.Forbidden, "sign_in_needed", "此会议仅限已登录的用户加入", "Only signed-in users may join this meeting")
	ErrUnlicensed         = fault.Define(fault.Forbidden, "webinar_unlicensed", "主持人的账号类型不能举办网络研讨会", "The host’s account can no longer hold webinars")
	ErrOwnerDisabled      = fault.Define(fault.Forbidden, "host_disabled", "主持人的账号已被停用，此会议暂时无法加入", "This meeting cannot be joined, because its host’s account is disabled")
	ErrRegistrationNeeded = fault.Define(fault.Forbidden, "registration_needed", "此网络研讨会须先报名", "Please register for this webinar first")
)

// Claim holds the meeting number and the credentials that a visitor presents.
type Claim struct {
	Number   string `json:"number" doc:"In any grouping, a join link, a pasted invitation, or the name in a personal link."`
	Passcode string `json:"passcode,omitempty"`
	Pass     string `json:"pass,omitempty" doc:"From a webinar's personal link. It stands in for the passcode."`
	LinkKey  string `json:"linkKey,omitempty" doc:"The k of a join link. Its holder is not held up by others' wrong guesses."`

	EmailProof string `json:"emailProof,omitempty" maxLength:"2000" doc:"From /rooms/invitee/verify, for someone who was invited by their address."`
}

// parsed extracts the number and credentials, if the number is really a link or a pasted invitation.
func (c Claim) parsed() Claim {
	pasted, err := meeting.ParsePasted(c.Number)
	if err != nil {
		return c
	}
	return Claim{cmp.Or(pasted.Number, pasted.Vanity), cmp.Or(c.Passcode, pasted.Passcode), cmp.Or(c.Pass, pasted.Pass), cmp.Or(c.LinkKey, pasted.Key), c.EmailProof}
}

// access is the result of checking one visitor's claim against a meeting.
type access struct {
	plan            room.Plan
	list            GuestList
	email           string // The visitor has proved this address, and it is invited.
	group           string // This is the name of the visitor's enterprise.
	alternativeHost bool
	panelist        bool
	linked          bool // The claim has the key of the meeting's join link.
	pass            *webinar.Pass
	denied          error // If set, it says why they may not take a new seat. They may still return to an old one.
}

func (v Visitor) rateLimitKey() string {
	if v.User != nil {
		return "user " + v.User.ID.String()
	}
	return v.Address
}

func (r *Rooms) checkAccess(claim Claim, visitor Visitor) (access, error) {
	claim, now := claim.parsed(), time.Now()
	guessedTooOften := r.wrongNumbers.Exhausted(visitor.rateLimitKey(), now)
	return store.Read(r.DB, func(tx *store.Tx) (access, error) {
		m, err := findMeeting(tx, claim.Number)
		switch {
		case err != nil && guessedTooOften:
			return access{}, fault.ErrTooMany
		case errors.Is(err, meeting.ErrNoMeeting):
			r.wrongNumbers.Allow(visitor.rateLimitKey(), now)
			return access{}, err
		case err != nil:
			return access{}, err
		}
		p, list, err := r.planOf(tx, m, visitor.Origin, now)
		if err != nil {
			return access{}, err
		}
		acc, user := access{plan: p, list: list}, cmp.Or(visitor.User, &account.User{})
		if list.occupant.InvitesAddress(visitor.Email) {
			acc.email = visitor.Email
		}
		uninvited := list.refusal(tx, visitor.User, nil, acc.email)
		acc.group = account.GroupNames{}.Of(tx, user.GroupID)
		acc.linked = claim.LinkKey != "" && subtle.ConstantTimeCompare([]byte(claim.LinkKey), []byte(m.LinkKey())) == 1
		switch {
		case guessedTooOften && !acc.linked && !hasPass(tx, m.ID, claim.Pass):
			acc.denied = fault.ErrTooMany // The answer is the same as for a number that does not exist.
		case p.OwnerDisabled:
			acc.denied = ErrOwnerDisabled
		case p.Webinar.On && p.Capacity == 0:
			acc.denied = ErrUnlicensed
		case list.occupant.MayHost(user.ID), uninvited == nil && list.delegated(tx, user.ID):
			acc.alternativeHost = user.ID != m.HostID
		case slices.Contains(m.Webinar.Panelists, user.ID):
			acc.panelist = true
		case claim.Pass != "":
			acc.denied = acc.checkPass(tx, claim.Pass, visitor)
			acc.denied = cmp.Or(list.refusal(tx, visitor.User, acc.pass, acc.email), acc.denied)
		case uninvited != nil:
			acc.denied = uninvited
		default:
			if visitor.byTelephone {
				p.Passcode = m.TelephonePasscode()
			}
			acc.denied = r.checkPasscode(p, claim.Passcode, acc.linked, visitor)
			if acc.denied == nil && m.Webinar.Registration.On && !list.options.NeedsInvitation() && acc.email == "" && !m.Involves(account.MemberOf(tx, user)) {
				acc.denied = ErrRegistrationNeeded
			}
		}
		return acc, nil
	})
}

func hasPass(tx *store.Tx, meeting store.ID, token string) bool {
	_, err := webinar.ByToken(tx, meeting, token)
	return token != "" && err == nil
}

// checkPass looks up the token of a webinar's personal link, and returns the reason why it does not admit its holder,
// or nil.
func (acc *access) checkPass(tx *store.Tx, token string, visitor Visitor) (err error) {
	if acc.pass, err = webinar.ByToken(tx, acc.plan.MeetingID, token); err != nil {
		return err
	}
	if acc.panelist = acc.pass.Panelist; !acc.panelist && visitor.User == nil && acc.plan.AuthenticatedOnly {
		err = ErrSignInNeeded
	}
	return cmp.Or(acc.pass.Status.Err(), err)
}

// findMeeting finds a meeting by its number, or a personal room by the name in its link.
func findMeeting(tx *store.Tx, number string) (*meeting.Meeting, error) {
	m, err := meeting.ByNumber(tx, number)
	if !errors.Is(err, meeting.ErrNumber) || !account.IsVanity(number) {
		return m, err
	}
	host, err := account.Optional(account.ByVanity(tx, number))
	// The full stop may belong to a sentence that ended with the link.
	if trimmed := strings.TrimRight(number, "."); host == nil && err == nil && trimmed != number {
		return findMeeting(tx, trimmed)
	}
	if host == nil {
		return nil, cmp.Or[error](err, meeting.ErrNoMeeting)
	}
	return meeting.PersonalRoomOf(tx, host.ID)
}

func (r *Rooms) checkPasscode(m room.Plan, passcode string, linked bool, visitor Visitor) error {
	switch {
	case visitor.User == nil && m.AuthenticatedOnly:
		return ErrSignInNeeded
	case m.Passcode == "":
		return nil
	case passcode == "":
		return ErrPasscodeNeeded
	case linked && passcode == m.Passcode: // The link's key changes with the passcode, so its holder has been told this one.
		return nil
	}
	return r.wrongPasscodes.CheckSecret(visitor.rateLimitKey()+" "+m.Number, normalize.Code(passcode), m.Passcode, time.Now(), fault.InField("passcode", ErrWrongPasscode))
}
