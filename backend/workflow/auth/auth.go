// Package auth is the sign-in workflow. It authenticates people by password, passkey, verification code, LDAP or single sign-on,
// with lockout, captchas and a second factor, and it issues and checks session tokens. It also covers registration,
// password reset, first-time setup and the LDAP sync.
//
// It writes users, sessions and audit entries, reads the settings, and calls the mail, SMS, LDAP and OpenID Connect
// connectors. Short-lived secrets such as codes and captchas are kept only in memory.
package auth

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/limit"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/saml"
	"meetclub/backend/connector/workplace"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
)

// Service signs people in. It is safe for concurrent use.
type Service struct {
	DomainFlag string // overrides the domain in the settings; set it before first use
	Platforms  workplace.Clients

	db  *store.DB
	log *slog.Logger
	key []byte // signs tokens

	attemptLocks keyedMutex
	captchas     *expiringStore[[]byte]
	codes        *expiringStore[*sentCode]
	tickets      *expiringStore[verifiedAddress]
	challenges   *expiringStore[challenge]
	enrolments   *expiringStore[string]
	flows        *expiringStore[ssoFlow]
	samlRequests *expiringStore[saml.Request] // by state
	samlClaims   *expiringStore[samlAnswer]   // by code
	samlKeysLock sync.Mutex
	ceremonies   *expiringStore[ceremony]
	handovers    *expiringStore[handover]
	limits       rateLimiters

	ctx        context.Context // for sending codes, which goes on after the request has been answered
	stop       context.CancelFunc
	deliveries sync.WaitGroup

	mu         sync.Mutex
	setupToken string // "" once there is an owner

	syncedAt time.Time // only Maintain uses it
}

// rateLimiters slow down guessing and abuse. A whole office may share one IP address, so an address with many failures
// is asked for captchas instead of being blocked. A request that presents a password, a code or a ticket is never
// refused because of what others at its address have done.
type rateLimiters struct {
	captchas *limit.RateLimiter // by IP address
	flows    *limit.RateLimiter // by IP address; single sign-ons and passkey sign-ins that were begun and not finished
	signIns  *limit.RateLimiter // by IP address and account
	failures *failureBudget
	sends    *limit.RateLimiter // by IP address; codes that can be requested without a captcha
	resends  *limit.RateLimiter // by recipient
	daily    *limit.RateLimiter // by recipient
}

// signingKey signs tokens. It is stored in the database, so that everyone stays signed in when the database is copied
// or restored.
var signingKey = store.Value[[]byte]{Name: "auth.key"}

// New returns the service. On the first start, it generates the signing key.
func New(db *store.DB, log *slog.Logger) (*Service, error) {
	s := &Service{
		db: db, log: log,
		captchas: newExpiringStore[[]byte](2 * time.Minute), codes: newExpiringStore[*sentCode](codeTTL), tickets: newExpiringStore[verifiedAddress](10 * time.Minute),
		challenges: newExpiringStore[challenge](5 * time.Minute), enrolments: newExpiringStore[string](15 * time.Minute), flows: newExpiringStore[ssoFlow](10 * time.Minute),
		samlRequests: newExpiringStore[saml.Request](10 * time.Minute), samlClaims: newExpiringStore[samlAnswer](2 * time.Minute),
		handovers: newExpiringStore[handover](2 * time.Minute), ceremonies: newExpiringStore[ceremony](5 * time.Minute),
		limits: rateLimiters{
			captchas: limit.NewRateLimiter(1000, 50*time.Millisecond), flows: limit.NewRateLimiter(1000, 50*time.Millisecond), signIns: limit.NewRateLimiter(1000, 50*time.Millisecond),
			failures: newFailureBudget(limit.NewRateLimiter(100, 6*time.Second)), sends: limit.NewRateLimiter(20, time.Minute),
			resends: limit.NewRateLimiter(1, time.Minute), daily: limit.NewRateLimiter(10, 24*time.Hour/10),
		},
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	return s, db.Update(func(tx *store.Tx) (err error) {
		if err := s.createSetupToken(tx); err != nil {
			return err
		}
		if s.key, err = signingKey.Get(tx); err != nil || s.key != nil {
			return err
		}
		s.key = make([]byte, 32)
		rand.Read(s.key)
		return signingKey.Put(tx, s.key)
	})
}

// Close cancels the sending of any codes that is still in progress, and waits for it to stop.
func (s *Service) Close() {
	s.stop()
	s.deliveries.Wait()
}

// Request describes the caller: their IP address, their client program, their language, and the time of the call.
type Request struct {
	context.Context
	Address, Client string
	Language        fault.Language
	Now             time.Time
}

func (r Request) actor(name string) audit.Actor {
	return audit.Actor{Name: name, Address: r.Address, At: r.Now}
}

func (s *Service) system() (settings.System, error) { return store.Read(s.db, settings.Stored.Get) }

// Maintain is the periodic maintenance job. It deletes expired sign-in failures, and runs the LDAP sync if that is due.
func (s *Service) Maintain(ctx context.Context, now time.Time) error {
	system, err := store.Write(s.db, func(tx *store.Tx) (settings.System, error) {
		if err := account.ForgetOldFailures(tx, now); err != nil {
			return settings.System{}, err
		}
		return settings.Stored.Get(tx)
	})
	every := time.Duration(system.LDAP.SyncMinutes) * time.Minute
	if err != nil || !system.LDAP.Enabled || every == 0 || now.Sub(s.syncedAt) < every {
		return err
	}
	s.syncedAt = now
	_, err = s.SyncDirectory(ctx, audit.Actor{At: now})
	return err
}
