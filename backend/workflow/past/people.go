package past

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow"
)

func matches(keywords string, texts ...string) bool {
	text := normalize.Fold(strings.Join(texts, " "))
	return !slices.ContainsFunc(strings.Fields(normalize.Fold(keywords)), func(word string) bool { return !strings.Contains(text, word) })
}

// Present lists those who came, in order of joining. Anyone but a host gets only their names and roles.
func (s *Service) Present(by workflow.Caller, id store.ID, opened int64, keywords string) (people []attendance.Summary, err error) {
	err = s.read(by, id, opened, func(h *history, _ int, run Run) error {
		for _, p := range run.people {
			if !h.Hosts {
				p = attendance.Summary{Record: &attendance.Record{DisplayName: p.DisplayName, Role: p.Role}}
			}
			if matches(keywords, p.DisplayName, p.RealName, p.Email) {
				people = append(people, p)
			}
		}
		return nil
	})
	return people, err
}

// An Absentee was invited, and did not come.
type Absentee struct {
	Name, Email string // The address is set for someone who was invited by it.
	Optional    bool
}

// Absent lists the users, the addresses and the holders of a webinar's passes that the meeting invites now, and that were
// not in the run. Only hosts may see who is invited.
func (s *Service) Absent(by workflow.Caller, id store.ID, opened int64, keywords string) (absent []Absentee, err error) {
	err = s.read(by, id, opened, func(h *history, _ int, run Run) (err error) {
		if !h.Hosts {
			return fault.ErrForbidden
		}
		if run.People() > 0 { // Once the records have expired, nobody is known to have been absent.
			absent, err = h.absentFrom(run)
		}
		return err
	})
	absent = slices.DeleteFunc(absent, func(a Absentee) bool { return !matches(keywords, a.Name, a.Email) })
	slices.SortStableFunc(absent, func(a, b Absentee) int { return cmp.Compare(a.Name, b.Name) })
	return absent, err
}

func (h *history) absentFrom(run Run) (absent []Absentee, err error) {
	users, passes, addresses := map[store.ID]bool{}, map[store.ID]bool{}, map[string]bool{}
	for _, p := range run.people {
		users[p.UserID], passes[p.PassID], addresses[p.Email] = true, true, true
	}
	delete(addresses, "")
	m, named := h.Meeting, h.Meeting.NamedUsers()
	for _, id := range m.Expected(h.tx) {
		user, err := account.Optional(account.Users.Get(h.tx, id))
		if err != nil {
			return nil, err
		}
		if user == nil || users[id] || addresses[user.Email] || user.Disabled || !run.Running && user.CreatedAt.After(run.Ended) {
			continue
		}
		if id != m.HostID && !slices.Contains(named, id) {
			if _, hidden := account.Contact(h.tx, h.user, id); hidden != nil { // Inviting an enterprise does not open its staff list.
				continue
			}
		}
		if absent = append(absent, Absentee{Name: user.DisplayName, Optional: m.IsOptional(id)}); user.Email != "" {
			addresses[user.Email] = true
		}
	}
	held, err := webinar.Passes.GetAll(h.tx, webinar.All(h.tx, m.ID, webinar.Approved))
	for _, pass := range held {
		if passes[pass.ID] {
			addresses[pass.Email] = true
		}
	}
	for _, pass := range held {
		if !addresses[pass.Email] && (run.Running || pass.CreatedAt.Before(run.Ended)) {
			absent, addresses[pass.Email] = append(absent, Absentee{Name: pass.Name, Email: pass.Email}), true
		}
	}
	for _, email := range m.Invitees.Emails {
		user, userErr := account.Optional(account.ByAddress(h.tx, email))
		if err = errors.Join(err, userErr); !addresses[email] && (user == nil || !users[user.ID]) {
			absent = append(absent, Absentee{Name: email, Email: email})
		}
	}
	return absent, err
}
