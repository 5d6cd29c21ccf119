package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"math/big"
	"sync/atomic"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/mail"
	"meetclub/backend/connector/sms"
	"meetclub/backend/model/account"
	"meetclub/backend/model/settings"
)

const (
	codeTTL   = 5 * time.Minute
	codeTries = 5
)

// Purpose is what a verification code may be used for.
type Purpose string

// The purposes.
const (
	ToRegister Purpose = "register"
	ToReset    Purpose = "reset"
	ToSignIn   Purpose = "login"
	ToJoin     Purpose = "join" // to join a meeting as a guest
)

// Errors about verification codes.
var (
	ErrWrongCode = fault.Define(fault.Invalid, "wrong_code", "验证码错误或已失效", "This code is wrong or has expired")
	ErrNoMail    = fault.Define(fault.Invalid, "no_mail", "服务器未配置邮件，请联系管理员", "This server cannot send mail; please ask an administrator")
	ErrNoSMS     = fault.Define(fault.Invalid, "no_sms", "服务器未配置短信，请联系管理员", "This server cannot send text messages; please ask an administrator")
	ErrTurnedOff = fault.Define(fault.Forbidden, "turned_off", "管理员未开启此功能", "An administrator has not turned this on")
)

type sentCode struct {
	digits string
	tries  atomic.Int32
}

func sixDigits() string {
	n, _ := rand.Int(rand.Reader, big.NewInt(1e6)) // the system's source does not fail
	return fmt.Sprintf("%06d", n)
}

func codeKey(purpose Purpose, address string) string { return string(purpose) + " " + address }

// checkCodeAvailable returns an error unless the settings allow a code for that purpose, and can send one to that
// address.
func checkCodeAvailable(system settings.System, purpose Purpose, address string) error {
	byMail := normalize.IsEmail(address)
	switch {
	case purpose == ToRegister && !system.SignIn.Registration, purpose == ToSignIn && (!system.SignIn.EmailCode || !byMail):
		return ErrTurnedOff
	case byMail && !system.Mail.On():
		return ErrNoMail
	case !byMail && !system.SMS.On():
		return ErrNoSMS
	}
	return nil
}

// mayUseCode reports whether a code may replace a user's password. It never may for the owner or an auditor:
// administrators control the mail and SMS settings, so they could intercept the code.
func mayUseCode(user *account.User) bool {
	return user != nil && !user.Disabled && !user.Role.Independent() && !user.External()
}

// allowCode checks and spends the limits on asking for a code. It returns the settings that it has read.
func (s *Service) allowCode(r Request, purpose Purpose, address string, captcha Captcha) (settings.System, error) {
	system, err := s.system()
	if err != nil {
		return system, err
	}
	if err := checkCodeAvailable(system, purpose, address); err != nil {
		return system, err
	}
	if !s.limits.sends.Allow(r.Address, r.Now) || system.SignIn.AlwaysCaptcha {
		if err := s.checkCaptcha(r, captcha); err != nil {
			return system, err
		}
	}
	if !s.limits.resends.Allow(codeKey(purpose, address), r.Now) || !s.limits.daily.Allow(address, r.Now) {
		return system, fault.ErrTooMany
	}
	return system, nil
}

// SendCode sends a verification code to an address, which must come from [normalize.Address]. Neither its result nor
// its timing reveals whether an account has that address.
func (s *Service) SendCode(r Request, purpose Purpose, address string, captcha Captcha) error {
	system, err := s.allowCode(r, purpose, address, captcha)
	if err != nil {
		return err
	}
	user, err := store.Read(s.db, func(tx *store.Tx) (*account.User, error) { return account.Optional(account.ByAddress(tx, address)) })
	if err != nil || (purpose == ToReset || purpose == ToSignIn) && !mayUseCode(user) {
		return err
	}

	code := &sentCode{digits: sixDigits()}
	s.codes.put(codeKey(purpose, address), code, r.Now)
	system.General.Domain = cmp.Or(s.DomainFlag, system.General.Domain)
	s.deliveries.Go(func() {
		if err := DeliverCode(s.ctx, system, address, code.digits, r.Language); err != nil {
			s.log.Warn("a code could not be sent", "error", err)
		}
	})
	return nil
}

// DeliverCode sends a code by mail or by SMS, depending on the kind of address.
func DeliverCode(ctx context.Context, system settings.System, address, code string, lang fault.Language) error {
	title := system.Title(lang)
	text := fmt.Sprintf(fault.NewText(
		"【%s】您的验证码是 %s，5 分钟内有效。如非本人操作，请忽略。",
		"[%s] Your code is %s. It is good for 5 minutes. If you did not ask for it, ignore this.").In(lang), title, code)
	if !normalize.IsEmail(address) {
		return system.SMS.Send(ctx, sms.Message{Phone: address, Code: code, Text: text})
	}
	subject := fault.NewText(title+"验证码", "Your "+title+" code").In(lang)
	return system.Mail.Send(ctx, mail.Message{Domain: system.General.Domain, SenderName: title, To: address, Subject: subject, Text: text})
}

// consumeCode checks a code. A correct code can be used only once, and a wrong one uses up one of the tries.
func (s *Service) consumeCode(r Request, purpose Purpose, address, digits string) error {
	system, err := s.system()
	if err != nil {
		return err
	}
	if err := checkCodeAvailable(system, purpose, address); err != nil {
		return err
	}
	key := codeKey(purpose, address)
	code, sent := s.codes.peek(key, r.Now)
	if sent && code.tries.Add(1) <= codeTries && subtle.ConstantTimeCompare([]byte(normalize.Digits(digits)), []byte(code.digits)) == 1 {
		if _, first := s.codes.take(key, r.Now); first {
			return nil
		}
	}
	return fault.InField("code", ErrWrongCode)
}
