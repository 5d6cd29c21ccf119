// Package telephone lets people join meetings by telephone. It takes each call that the SIP agent answers through the
// voice menu, places the calls that hosts ask for, and then holds the call's seat: it tells the caller what happens in
// the room, and plugs their line into its audio.
//
// It owns the SIP agent and the switchboard. It changes the dial plan, and writes the audit entries of calls.
package telephone

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"sync"
	"time"

	"meetclub/backend/base/limit"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/sip"
	"meetclub/backend/media/phone"
	"meetclub/backend/model/dialplan"
	"meetclub/backend/workflow/live"
)

// DefaultPorts has room for 200 calls.
const DefaultPorts = "20000-20399"

// Options are the flags of the telephone.
type Options struct {
	Address    string // Without it, nothing listens.
	TLSAddress string
	Trunks     []string
	Public     string
	Ports      string

	// Only tests shorten these. The first two are those of [sip.Config].
	Quiet, MinSession time.Duration
	Minute            time.Duration // Calls out are charged by it.
}

// Config holds the dependencies of a [Service].
type Config struct {
	Options
	DB         *store.DB
	Rooms      *live.Rooms
	TLS        *tls.Config // It is needed with a TLS address.
	DomainFlag string
	Log        *slog.Logger
}

// Service is the telephone. Its methods may be called from any goroutine.
type Service struct {
	Config
	agent          *sip.Agent // It is nil if nothing listens.
	switchboard    phone.Switchboard
	wrongNumbers   *limit.RateLimiter
	wrongPasscodes *limit.RateLimiter
	ctx            context.Context
	stop           context.CancelFunc
	workers        sync.WaitGroup

	soundsMu sync.Mutex
	sounds   map[dialplan.PromptKey][]int16 // These prompts have been used.

	saving     sync.Mutex // It keeps the registration in step with the stored PBX, and guards unregister.
	unregister func()

	mu           sync.Mutex
	registration Registration
	outgoing     []*outgoing
}

// Open starts listening, if the options have an address.
func Open(config Config) (*Service, error) {
	config.Minute = cmp.Or(config.Minute, time.Minute)
	s := &Service{
		Config: config, sounds: map[dialplan.PromptKey][]int16{}, unregister: func() {}, registration: Registration{State: registrationOff},
		wrongNumbers: limit.NewRateLimiter(trunkNumberBurst, trunkNumberInterval), wrongPasscodes: limit.NewRateLimiter(trunkPasscodeBurst, trunkPasscodeInterval),
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	if err := s.listen(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Service) listen() error {
	on := s.Address != ""
	if was, err := store.Read(s.DB, dialplan.Listening.Get); err != nil {
		return err
	} else if was != on {
		if err := s.DB.UpdateOrDefer(func(tx *store.Tx) error { return dialplan.Listening.Put(tx, on) }); err != nil {
			return err
		}
	}
	if !on && s.TLSAddress != "" {
		return errors.New("--sip-tls needs --sip")
	} else if !on {
		return nil
	}
	config, err := s.agentConfig()
	if err != nil {
		return err
	}
	if s.agent, err = sip.Listen(config, s.answered); err != nil {
		return err
	}
	settings, err := store.Read(s.DB, dialplan.Stored.Get)
	s.register(settings.PBX)
	return err
}

func (s *Service) agentConfig() (config sip.Config, err error) {
	config = sip.Config{Address: s.Address, TLSAddress: s.TLSAddress, TLS: s.TLS, Quiet: s.Quiet, MinSession: s.MinSession, Log: s.Log}
	if config.Trunks, err = normalize.Networks(strings.Join(s.Trunks, ",")); err != nil {
		return config, fmt.Errorf("--sip-trunks: %w", err)
	} else if len(config.Trunks) == 0 {
		return config, errors.New("--sip needs --sip-trunks, the addresses or networks of your PBX or trunk")
	}
	if config.Ports, err = sip.ParsePorts(cmp.Or(s.Ports, DefaultPorts)); err != nil {
		return config, fmt.Errorf("--sip-ports: %w", err)
	}
	if config.Public, err = netip.ParseAddr(s.Public); err != nil && s.Public != "" {
		return config, fmt.Errorf("--sip-public: %q is not an IP address", s.Public)
	}
	return config, nil
}

// Close hangs up every call, and releases every port. The rooms must still be running.
func (s *Service) Close() (err error) {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	if s.agent != nil {
		err = s.agent.Close()
	}
	s.workers.Wait()
	return err
}
