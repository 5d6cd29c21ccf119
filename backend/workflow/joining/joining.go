// Package joining is the workflow of the steps into a room that need more than the room: verifying a
// guest's phone number or an invitee's address, and tying a seat to its user's session and presence. It stores nothing itself.
package joining

import (
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/socket"
	"meetclub/backend/base/store"
	"meetclub/backend/model/presence"
	"meetclub/backend/workflow/auth"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/live/room"
)

// Service is safe for concurrent use.
type Service struct {
	Auth     *auth.Service
	Rooms    *live.Rooms
	Presence *presence.Hub
}

// Look is [live.Rooms.Preview] for a visitor whose claim may prove an invited address.
func (s *Service) Look(claim live.Claim, visitor live.Visitor) (live.Preview, error) {
	visitor.Email = s.Auth.ProvenEmail(claim.EmailProof, time.Now())
	return s.Rooms.Preview(claim, visitor)
}

// Preview is [Service.Look] for a step that needs the passcode: without the passcode it fails.
func (s *Service) Preview(claim live.Claim, visitor live.Visitor) (live.Preview, error) {
	preview, err := s.Look(claim, visitor)
	if preview.PasscodeNeeded {
		return preview, fault.InField("passcode", live.ErrPasscodeNeeded)
	}
	return preview, err
}

// SendGuestCode sends a verification code to a guest's phone. Each text message costs the
// company money, so the guest must name a meeting that they could enter and that asks for a code.
func (s *Service) SendGuestCode(r auth.Request, claim live.Claim, guest live.Visitor, phone string, captcha auth.Captcha) error {
	preview, err := s.Preview(claim, guest)
	switch {
	case err != nil:
		return err
	case preview.RealNames != room.BySMS || preview.RegistrationNeeded:
		return auth.ErrTurnedOff
	}
	if phone, err = normalize.Phone(phone); err != nil {
		return fault.InField("phone", err)
	}
	return s.Auth.SendCode(r, auth.ToJoin, phone, captcha)
}

// VerifyGuest returns a guest's phone number in E.164. If a code is given, it also
// checks the code and returns a signed proof, which the guest sends when joining.
func (s *Service) VerifyGuest(r auth.Request, typed string, code *string) (phone, proof string, err error) {
	if phone, err = normalize.Phone(typed); err != nil || code == nil {
		return phone, "", fault.InField("phone", err)
	}
	proof, err = s.Auth.ProvePhone(r, phone, *code)
	return phone, proof, err
}

// SendInviteeCode mails a code to an address, but only if the meeting is restricted and invites it. The result is the
// same either way.
func (s *Service) SendInviteeCode(r auth.Request, claim live.Claim, visitor live.Visitor, typed string, captcha auth.Captcha) error {
	email, err := normalize.Email(typed)
	if err != nil {
		return fault.InField("email", err)
	}
	invited, err := s.Rooms.InvitesAddress(claim, visitor, email)
	if err != nil {
		return err
	}
	return s.Auth.SendInviteeCode(r, email, invited, captcha)
}

// VerifyInvitee checks a mailed code, and returns a signed proof of the address, which the invitee sends when joining.
func (s *Service) VerifyInvitee(r auth.Request, typed, code string) (string, error) {
	email, err := normalize.Email(typed)
	if err != nil {
		return "", fault.InField("email", err)
	}
	return s.Auth.ProveEmail(r, email, code)
}

// Serve seats a visitor, and serves their socket until it closes. While a signed-in user
// is in the room, their presence says so, and signing out removes them from the room.
func (s *Service) Serve(conn *socket.Conn, join room.Join, visitor live.Visitor) error {
	visitor.Phone, visitor.Email = s.Auth.ProvenPhone(join.Proof, time.Now()), s.Auth.ProvenEmail(join.EmailProof, time.Now())
	visitor.Track = func(meeting, user, session store.ID, signedOut func()) func() {
		leave, stop := s.Presence.EnterRoom(user, meeting), s.Auth.WatchSession(session, signedOut)
		return func() { stop(); leave() }
	}
	return s.Rooms.Serve(conn, join, visitor)
}
