package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/audit"
	"meetclub/backend/auth/ldap"
	"meetclub/backend/fault"
	"meetclub/backend/settings"
	"meetclub/backend/store"
	"meetclub/backend/typed"
)

// What working with another service can fail with.
var (
	// ErrService shows the real error, so it is for administrators only.
	ErrService       = fault.Define(fault.Upstream, "service_failed", "连接失败：{error}", "The connection failed: {error}")
	ErrNobody        = fault.Define(fault.Upstream, "empty_directory", "目录中没有符合条件的用户，请检查 Base DN 和过滤器", "Nobody in the directory matches; check the base DN and the filter")
	errDirectoryDown = fault.Define(fault.Upstream, "directory_down", "登录失败，企业目录暂时无法连接", "Login failed, the directory does not answer")
)

// A mirror makes accounts match the directory's entries, inside one transaction.
type mirror struct {
	tx    *store.Tx
	now   time.Time
	seats *account.Seats
}

func newMirror(tx *store.Tx, now time.Time) *mirror {
	return &mirror{tx, now, account.NewSeats(tx, now)}
}

// reflect creates or updates a person's account, and returns it as it is and as it was.
func (m *mirror) reflect(person ldap.Person) (user, before *account.User, err error) {
	email, _ := typed.Email(person.Email) // a malformed value is as good as none
	phone, _ := typed.Phone(person.Phone)
	if before, err = m.match(person.ID, email); err != nil {
		return nil, nil, err
	}
	user = new(*cmp.Or(before, &account.User{Role: account.Member, Type: account.Basic}))
	user.Directory.ID, user.Directory.Name = person.ID, strings.ToLower(typed.Clip(typed.Code(person.Login), typed.MaxEmail))
	user.DisplayName = typed.Clip(cmp.Or(person.Name, user.DisplayName, person.Login), typed.MaxName)
	user.Password, user.MustChangePassword = "", false
	if person.Disabled != user.Disabled && (person.Disabled || user.Directory.Left) {
		user.Disabled, user.Directory.Left = person.Disabled, person.Disabled
	}
	if err := errors.Join(m.adopt(&user.Email, email), m.adopt(&user.Phone, phone), m.place(user, person.Group)); err != nil {
		return nil, nil, err
	}
	if before != nil && *user == *before {
		return user, before, nil
	}
	return user, before, m.seats.Save(user)
}

// match links an entry to an existing account once, by e-mail, and never to the owner's.
func (m *mirror) match(id, email string) (*account.User, error) {
	if user, err := account.Optional(account.Users.Find(m.tx, account.ByDirectoryID, id)); user != nil || err != nil {
		return user, err
	}
	user, err := account.Optional(account.ByAddress(m.tx, email))
	if user != nil && (user.Role == account.Owner || user.Directory.ID != "") {
		return nil, nil
	}
	return user, err
}

// adopt takes an address over, unless an account has it already.
func (m *mirror) adopt(field *string, address string) error {
	holder, err := account.Optional(account.ByAddress(m.tx, address))
	if address != "" && holder == nil {
		*field = address
	}
	return err
}

// place leaves a group's administrator where they are: a move would hand them another group.
func (m *mirror) place(user *account.User, name string) error {
	if name = typed.Clip(name, typed.MaxName); name == "" || user.Role == account.GroupAdmin {
		return nil
	}
	group, err := account.GroupByName(m.tx, name)
	if errors.Is(err, account.ErrNoGroup) {
		group = &account.Group{Name: name, CreatedAt: m.now}
		err = account.SaveGroup(m.tx, group)
	}
	if err == nil {
		user.GroupID = group.ID
	}
	return err
}

// Synced counts what a sync did. Skipped people found no free seat.
type Synced struct {
	Added    int `json:"added"`
	Updated  int `json:"updated"`
	Disabled int `json:"disabled"`
	Skipped  int `json:"skipped"`
}

// ReadDirectory lists everyone. An empty list is an error, or a slip in the filter would disable the company.
func ReadDirectory(ctx context.Context, config settings.LDAP) ([]ldap.Person, error) {
	people, err := ldap.Everyone(ctx, config)
	if err != nil {
		return nil, ErrService.With("error", err)
	}
	if len(people) == 0 {
		return nil, ErrNobody
	}
	return people, nil
}

// Sync gives everyone in the directory an account, and disables those who have left it.
func (s *Service) Sync(ctx context.Context, by audit.Actor) (Synced, error) {
	system, err := store.Read(s.db, settings.Stored.Get)
	if err != nil {
		return Synced{}, err
	}
	if !system.LDAP.Enabled {
		return Synced{}, ErrTurnedOff
	}
	people, err := ReadDirectory(ctx, system.LDAP)
	if err != nil {
		return Synced{}, err
	}
	return store.Write(s.db, func(tx *store.Tx) (done Synced, err error) {
		m := newMirror(tx, by.At)
		if done.Disabled, err = m.disableLeavers(people); err != nil { // first, which frees their seats
			return done, err
		}
		if err := m.reflectAll(people, &done); err != nil || done == (Synced{}) {
			return done, err
		}
		counts := []any{done.Added, done.Updated, done.Disabled, done.Skipped}
		return done, by.Did(tx, audit.SyncedDirectory, "", fault.Say(
			fmt.Sprintf("新增 %d，更新 %d，停用 %d，跳过 %d", counts...), fmt.Sprintf("%d added, %d updated, %d disabled, %d skipped", counts...)))
	})
}

func (m *mirror) reflectAll(people []ldap.Person, done *Synced) error {
	for _, person := range people {
		if person.Disabled && !account.ByDirectoryID.Has(m.tx, person.ID) {
			continue
		}
		switch user, before, err := m.reflect(person); {
		case errors.Is(err, account.ErrNoSeat), errors.Is(err, account.ErrNoGroupSeat):
			done.Skipped++
		case err != nil:
			return err
		case before == nil:
			done.Added++
		case user.Disabled && !before.Disabled:
			done.Disabled++
		case *user != *before:
			done.Updated++
		}
	}
	return nil
}

func (m *mirror) disableLeavers(people []ldap.Person) (count int, err error) {
	present := map[string]bool{}
	for _, person := range people {
		present[person.ID] = true
	}
	linked, err := account.Users.GetAll(m.tx, slices.Collect(account.ByDirectoryID.Between(m.tx, "", "\xff")))
	if err != nil {
		return 0, err
	}
	for _, user := range linked {
		if present[user.Directory.ID] || user.Disabled {
			continue
		}
		user.Disabled, user.Directory.Left = true, true
		if err := m.seats.Save(user); err != nil {
			return 0, err
		}
		count++
	}
	return count, nil
}
