package auth

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"image/png"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
)

const (
	stepSeconds   = 30
	recoveryCodes = 8
)

// Errors about the second factor.
var (
	ErrWrongFactor    = fault.Define(fault.Invalid, "wrong_factor", "验证码错误或已使用", "This code is wrong or has been used")
	ErrStale          = fault.Define(fault.Invalid, "stale", "操作已超时，请重新开始", "This took too long; please start again")
	ErrFactorRequired = fault.Define(fault.Invalid, "factor_required", "您的角色必须使用两步验证，请先添加另一种验证方式", "Your role must have two-step verification; add another way first")
	ErrHasFactor      = fault.Define(fault.Invalid, "has_factor", "两步验证已开启", "Two-step verification is already on")
)

// A challenge is a sign-in that is waiting for its second factor.
type challenge authenticated

// AnswerChallenge finishes a sign-in with a code from the user's authenticator app, or with a recovery code.
func (s *Service) AnswerChallenge(r Request, key, code string) (Outcome, error) {
	pending, ok := s.challenges.peek(key, r.Now)
	if !ok {
		return Outcome{}, ErrStale
	}
	if err := s.consumeFactorCode(r, pending.user, code); err != nil {
		return Outcome{}, err
	}
	s.challenges.take(key, r.Now)
	pending.twoStep = true
	token, err := store.Write(s.db, func(tx *store.Tx) (string, error) { return s.completeSignIn(tx, r, authenticated(pending)) })
	return Outcome{Token: token}, err
}

// consumeFactorCode checks a second-factor code and marks it as used. A wrong code counts towards the lockout.
func (s *Service) consumeFactorCode(r Request, user *account.User, code string) error {
	return s.withLockout(r, targetOf(user), func(int) (bool, error) {
		err := s.db.Update(func(tx *store.Tx) error {
			user, err := account.Users.Get(tx, user.ID)
			if err != nil {
				return err
			}
			if !consumeTOTP(&user.SecondFactor, code, r.Now) {
				return fault.InField("code", ErrWrongFactor)
			}
			return account.Users.Put(tx, user)
		})
		return errors.Is(err, ErrWrongFactor), err
	})
}

// consumeTOTP reports whether code is a valid TOTP code or recovery code, and marks it as used in factor. It also
// accepts the time steps just before and after the current one, because phones' clocks drift.
func consumeTOTP(factor *account.SecondFactor, code string, now time.Time) bool {
	code = strings.ToUpper(normalize.Digits(code))
	current := now.Unix() / stepSeconds
	for step := max(current-1, factor.LastStep+1); factor.Secret != "" && step <= current+1; step++ {
		want, err := totp.GenerateCode(factor.Secret, time.Unix(step*stepSeconds, 0))
		if err == nil && subtle.ConstantTimeCompare([]byte(code), []byte(want)) == 1 {
			factor.LastStep = step
			return true
		}
	}
	unused := strings.Fields(factor.Recovery)
	i := slices.Index(unused, hashRecovery(code))
	if i >= 0 {
		factor.Recovery = strings.Join(slices.Delete(unused, i, i+1), " ")
	}
	return i >= 0
}

// hashRecovery hashes a recovery code. A fast hash is enough, because a code has 60 random bits.
func hashRecovery(code string) string {
	sum := sha256.Sum256([]byte(code))
	return hex.EncodeToString(sum[:])
}

// Enrolment is what a user needs to set up an authenticator app: the secret, and a QR code of it as a data URL.
type Enrolment struct{ Secret, QRCode string }

// Enrol begins to turn on a second factor. The account does not change until [Service.EnableFactor].
func (s *Service) Enrol(r Request, user *account.User, password, issuer string) (Enrolment, error) {
	if user.SecondFactor.Secret != "" {
		return Enrolment{}, ErrHasFactor
	}
	if err := s.ConfirmPassword(r, user, password); err != nil {
		return Enrolment{}, fault.InField("password", err)
	}
	key, err := totp.Generate(totp.GenerateOpts{Issuer: issuer, AccountName: user.Address()})
	if err != nil {
		return Enrolment{}, err
	}
	image, err := key.Image(360, 360)
	if err != nil {
		return Enrolment{}, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, image)
	s.enrolments.put(user.ID.String(), key.Secret(), r.Now)
	return Enrolment{key.Secret(), "data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())}, err
}

// EnableFactor turns the second factor on, given the first code from the app. It returns the recovery codes, which
// cannot be read again later.
func (s *Service) EnableFactor(r Request, who Identity, code string) ([]string, error) {
	secret, ok := s.enrolments.peek(who.User.ID.String(), r.Now)
	if !ok {
		return nil, ErrStale
	}
	factor := account.SecondFactor{Secret: secret}
	if !consumeTOTP(&factor, code, r.Now) {
		return nil, fault.InField("code", ErrWrongFactor)
	}
	s.enrolments.take(who.User.ID.String(), r.Now)
	var codes, hashes []string
	for range recoveryCodes {
		code := rand.Text()[:12]
		codes, hashes = append(codes, code[:4]+"-"+code[4:8]+"-"+code[8:]), append(hashes, hashRecovery(code))
	}
	factor.Recovery = strings.Join(hashes, " ")
	return codes, s.updateOwnAccount(r, who, audit.SetSecondFactor, func(user *account.User, session *account.Session) error {
		factor.Passkeys = user.SecondFactor.Passkeys
		user.SecondFactor, session.TwoStep = factor, true
		return nil
	}, fault.NewText("关闭 → 开启", "off → on"))
}

// DisableFactor turns the second factor off, given a valid code.
func (s *Service) DisableFactor(r Request, who Identity, code string) error {
	if err := s.consumeFactorCode(r, who.User, code); err != nil {
		return err
	}
	return s.updateOwnAccount(r, who, audit.SetSecondFactor, func(user *account.User, _ *account.Session) error {
		user.SecondFactor = account.SecondFactor{Passkeys: user.SecondFactor.Passkeys}
		return who.Rules.keepsRequiredFactor(user)
	}, fault.NewText("开启 → 关闭", "on → off"))
}

// keepsRequiredFactor returns an error if a user is about to give up the last second factor, and their role needs one.
func (r Rules) keepsRequiredFactor(user *account.User) error {
	if r.RequiresTwoStep(user.Role) && !user.SecondFactor.On() {
		return ErrFactorRequired
	}
	return nil
}
