package auth

import (
	"errors"
	"sync"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
)

// Errors for a failed sign-in. An unknown name gets the same errors as a real account.
var (
	ErrWrongPassword = fault.Define(fault.WrongPassword, "wrong_password", "登录失败，用户名或密码错误", "Login failed, incorrect username or password")
	ErrLocked        = fault.Define(fault.Locked, "locked", "账号已被锁定 30 分钟", "Account locked for 30 minutes")

	// errWrongCaptchaNext has the same text as ErrWrongPassword. Its reason tells the client that the next attempt
	// needs a captcha.
	errWrongCaptchaNext = fault.Define(fault.WrongPassword, "wrong_password_captcha_next", "登录失败，用户名或密码错误", "Login failed, incorrect username or password")
)

// A keyedMutex lets only one attempt run at a time for each key, so that parallel guesses cannot get ahead of the
// failure count.
type keyedMutex struct {
	mu   sync.Mutex
	busy map[string]chan struct{}
}

func (k *keyedMutex) lock(key string) (release func()) {
	for {
		k.mu.Lock()
		done, busy := k.busy[key]
		if !busy {
			done = make(chan struct{})
			if k.busy == nil {
				k.busy = map[string]chan struct{}{}
			}
			k.busy[key] = done
		}
		k.mu.Unlock()
		if !busy {
			return func() {
				k.mu.Lock()
				delete(k.busy, key)
				k.mu.Unlock()
				close(done)
			}
		}
		<-done
	}
}

// A lockoutTarget is the account, or the unknown name, that an attempt's failure counts against.
type lockoutTarget struct {
	key   string   // see [account.Failures]
	label string   // for the audit log
	user  store.ID // 0 for an unknown name
}

func targetOf(user *account.User) lockoutTarget {
	return lockoutTarget{user.LockKey(), user.Label(), user.ID}
}

// noteFailure counts a failure for the notice that the user gets at their next sign-in.
func (t lockoutTarget) noteFailure(tx *store.Tx, r Request) error {
	if t.user == 0 {
		return nil
	}
	return account.UpdateActivity(tx, t.user, func(a *account.Activity) {
		a.History.Failures, a.History.FailedAt, a.History.FailedAddress = a.History.Failures+1, r.Now, r.Address
	})
}

// withLockout calls try to check a password or a code, unless the target is locked out. try gets the number of recent
// failures, and returns whether the secret was wrong, and its error. A wrong secret is counted and written to the audit
// log.
func (s *Service) withLockout(r Request, t lockoutTarget, try func(failures int) (wrong bool, err error)) error {
	defer s.attemptLocks.lock(t.key)()
	failures, err := store.Read(s.db, func(tx *store.Tx) (*account.Failures, error) { return account.FailuresOf(tx, t.key, r.Now) })
	if err != nil {
		return err
	}
	if failures.Locked() {
		return ErrLocked
	}
	wrong, refusal := try(failures.Count)
	if !wrong {
		return refusal
	}

	err = s.db.Update(func(tx *store.Tx) (err error) {
		if failures, err = account.RecordFailure(tx, t.key, r.Now); err != nil {
			return err
		}
		action := audit.SignInFailed
		if failures.Locked() {
			action = audit.LockedOut
		}
		return errors.Join(t.noteFailure(tx, r), r.actor(t.label).Log(tx, action, ""))
	})
	switch {
	case err != nil:
		return err
	case failures.Locked():
		return ErrLocked
	case failures.Count >= account.CaptchaAfter && errors.Is(refusal, ErrWrongPassword):
		return errWrongCaptchaNext
	}
	return refusal
}
