package auth

import (
	"context"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/webhook"
	"meetclub/backend/workflow/provision"
)

// NoteActivity records that a session's user did something at a time, for the idle timeout and the rule about dormant
// accounts. To spare the disk it writes only when the time has moved on by a twentieth of the timeout, or by an hour.
func (s *Service) NoteActivity(who Identity, at time.Time) {
	step := time.Hour
	if idle := time.Duration(who.Rules.IdleMinutes) * time.Minute; idle > 0 && who.Session.LoginType != account.LoginToken {
		step = min(step, idle/20)
	} else if who.Rules.DormantDays == 0 {
		return
	}
	if at.Sub(latest(who.Session.ActiveAt, who.Session.CreatedAt)) < step {
		return
	}
	err := s.db.Update(func(tx *store.Tx) error {
		session, err := account.Sessions.Get(tx, who.Session.ID)
		if err != nil {
			return err
		}
		session.ActiveAt = latest(session.ActiveAt, at)
		return errors.Join(account.Sessions.Put(tx, session), account.MarkUsed(tx, who.User.ID, session.ActiveAt))
	})
	if err != nil && !errors.Is(err, account.ErrSessionOver) && !fault.IsDiskFull(err) {
		s.log.Warn("the use of a session could not be recorded", "error", err)
	}
}

// DisableDormant is the periodic job that disables the accounts that nobody has used for too long. It spares the owner and
// the auditors, since administrators control the setting.
func (s *Service) DisableDormant(ctx context.Context, now time.Time) error {
	const batch = 1000
	dormant, err := store.Read(s.db, func(tx *store.Tx) ([]store.ID, error) {
		rules, err := ReadRules(tx)
		if rules.DormantDays == 0 {
			return nil, err
		}
		return dormantAmong(tx, slices.Collect(account.Users.Select(tx, account.Search{Disabled: new(false)}.Filter(tx))), now)
	})
	for ids := range slices.Chunk(dormant, batch) {
		if err == nil && ctx.Err() == nil {
			err = s.db.Update(func(tx *store.Tx) error { return disableDormant(tx, ids, now) })
		}
	}
	return err
}

func dormantAmong(tx *store.Tx, ids []store.ID, now time.Time) (dormant []store.ID, err error) {
	rules, err := ReadRules(tx)
	if err != nil || rules.DormantDays == 0 {
		return nil, err
	}
	for _, id := range ids {
		user, userErr := account.Optional(account.Users.Get(tx, id))
		activity, err := account.ActivityOf(tx, id)
		if err := errors.Join(userErr, err); err != nil {
			return nil, err
		}
		if user != nil && !user.Disabled && !user.Role.Independent() &&
			now.Sub(latest(user.CreatedAt, activity.UsedAt, rules.DormantSince)) >= time.Duration(rules.DormantDays)*day {
			dormant = append(dormant, id)
		}
	}
	return dormant, nil
}

func disableDormant(tx *store.Tx, candidates []store.ID, now time.Time) error {
	ids, idsErr := dormantAmong(tx, candidates, now) // Somebody may have signed in since they were listed.
	users, err := account.Users.GetAll(tx, ids)
	if err := errors.Join(idsErr, err); err != nil {
		return err
	}
	licenses, log := account.NewLicenseCounter(tx, now), audit.Batch{Actor: audit.Actor{At: now}}
	for _, user := range users {
		user.Disabled = true
		if err := licenses.Save(user); err != nil {
			return err
		}
		log.Add(audit.DisabledDormant, user.Label())
	}
	return errors.Join(log.Store(tx), provision.Announce(tx, webhook.UserDisabled, now, users...))
}
