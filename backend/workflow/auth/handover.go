package auth

import (
	"time"

	"golang.org/x/oauth2"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
)

// The desktop app does not show other sites' pages, so its single sign-on takes place in a browser. The browser then
// hands the sign-in over to the app with a one-time code. As in PKCE (RFC 7636), that code is useless without the
// verifier, which never leaves the app.

// freshSignIn is how recent a sign-in must be to be handed over. It keeps a stolen token from being exchanged for a
// longer session.
const freshSignIn = 10 * time.Minute

type handover struct {
	user      *account.User
	twoStep   bool
	challenge string
}

// BeginHandover returns a one-time code for the desktop app. The caller must have signed in by single sign-on a moment
// ago.
func (s *Service) BeginHandover(r Request, who Identity, challenge string) (string, error) {
	session := who.Session
	handedOver := session.ExpiresAt.Sub(session.CreatedAt) > shortSession // Otherwise each handed-over session could be exchanged for another.
	if session.LoginType != account.LoginSSO || r.Now.Sub(session.CreatedAt) > freshSignIn || handedOver {
		return "", ErrStale
	}
	return s.handovers.add(handover{who.User, session.TwoStep, challenge}, r.Now), nil
}

// FinishHandover exchanges the code for the app's own session. It asks for no second factor, because the browser has
// already passed that.
func (s *Service) FinishHandover(r Request, code, verifier string) (Outcome, error) {
	h, ok := s.handovers.take(code, r.Now)
	if !ok || h.challenge != oauth2.S256ChallengeFromVerifier(verifier) {
		return Outcome{}, ErrStale
	}
	token, err := store.Write(s.db, func(tx *store.Tx) (string, error) {
		return s.completeSignIn(tx, r, authenticated{user: h.user, loginType: account.LoginSSO, remember: true, twoStep: h.twoStep})
	})
	return Outcome{Token: token}, err
}
