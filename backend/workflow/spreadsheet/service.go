// Package spreadsheet is the workflow of importing users from the workbooks and CSV files that companies
// really keep, and of exporting users, attendance and the audit log as workbooks. An import writes users,
// groups, departments and the audit log. An export writes only its own audit entry.
package spreadsheet

import (
	"cmp"
	"errors"
	"sync"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/poll"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/auth"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/people"
	"meetclub/backend/workflow/schedule"
)

// Service is safe for concurrent use. A workbook can take much memory, so it runs one import and one export at a time.
type Service struct {
	DB    *store.DB
	Rooms *live.Rooms

	importing, exporting sync.Mutex
}

// ImportRequest is a file of users, and how to import it.
type ImportRequest struct {
	Content []byte
	ReadOptions
	DryRun bool // reports what would happen, and stores nothing

	// These apply to new accounts only, where a row does not say otherwise.
	Password string // must be changed at the first sign-in; with "", they have no password
	Type     account.Type
	Expires  string
	GroupID  store.ID
}

// ImportUsers adds and updates users from a file. It returns what it found in the file, and what it did.
func (s *Service) ImportUsers(by workflow.Caller, r ImportRequest) (*List, Result, error) {
	if err := by.Require(account.GroupAdmin); err != nil {
		return nil, Result{}, err
	}
	defaults, err := r.defaults(s.DB, by.User)
	if err == nil && defaults.GroupID != 0 {
		_, err = store.Read(s.DB, func(tx *store.Tx) (*account.Group, error) { return people.Group(tx, by.User, defaults.GroupID) })
	}
	if err != nil {
		return nil, Result{}, err
	}

	s.importing.Lock()
	defer s.importing.Unlock()
	list, err := Read(r.Content, r.ReadOptions)
	if errors.Is(err, ErrLabel) {
		return nil, Result{}, fault.InField("encoding", err)
	} else if err != nil {
		return nil, Result{}, fault.InField("file", err)
	}
	result, err := Import(s.DB, list, ImportOptions{By: by.User, Actor: by.Actor(), Defaults: defaults, DryRun: r.DryRun})
	return list, result, err
}

// defaults returns the user that each new account starts as. The password is hashed once and shared, since hashing is slow.
func (r ImportRequest) defaults(db *store.DB, by *account.User) (d account.User, err error) {
	d = account.User{Role: account.Member, Type: cmp.Or(r.Type, account.Basic), GroupID: r.GroupID, MustChangePassword: r.Password != ""}
	if by.Role == account.GroupAdmin {
		d.GroupID = cmp.Or(d.GroupID, by.GroupID)
	}
	if r.Expires != "" {
		if d.Expires, err = account.ParseDate(r.Expires); err != nil {
			return d, fault.InField("expire_time", err)
		}
	}
	if r.Password != "" {
		var password account.NewPassword
		password, err = auth.AcceptPassword(db, r.Password, &d)
		d.Password = password.Hash
	}
	return d, fault.InField("password", err)
}

// ExportUsers returns a workbook of the users that an administrator's search finds.
func (s *Service) ExportUsers(by workflow.Caller, search account.Search) ([]byte, error) {
	return s.export(by, by.Require(account.GroupAdmin), audit.ExportedUsers, func(tx *store.Tx) ([]byte, error) {
		return writeUsers(tx, people.UserFilter(tx, by.User, search), by.Language)
	})
}

// ExportAudit returns a workbook of the audit entries that a search finds, with their times in zone.
func (s *Service) ExportAudit(by workflow.Caller, search audit.Search, zone *time.Location) ([]byte, error) {
	return s.export(by, by.RequireRecords(), audit.ExportedAudit, func(tx *store.Tx) ([]byte, error) {
		filter, err := search.Filter(tx)
		if err != nil {
			return nil, err
		}
		return writeAudit(tx, filter, by.Language, zone)
	})
}

// ExportAttendance returns a workbook of the attendance that an administrator's search finds across all meetings.
func (s *Service) ExportAttendance(by workflow.Caller, search attendance.Search, zone *time.Location) ([]byte, error) {
	return s.export(by, by.RequireRecords(), audit.ExportedAttendance, func(tx *store.Tx) ([]byte, error) {
		report := NewReport(by.Language, zone)
		report.Attendance(tx, search, by.Now)
		return report.Finish()
	})
}

// ExportReport returns the report of search.Meeting, which the caller must host: its attendance
// and polls, and a webinar's registrants and questions. It includes those of a room that is still running.
func (s *Service) ExportReport(by workflow.Caller, search attendance.Search, zone *time.Location) ([]byte, error) {
	return s.export(by, by.Require(account.Member), audit.ExportedAttendance, func(tx *store.Tx) ([]byte, error) {
		m, err := schedule.Exportable(tx, by.User, search.Meeting)
		if err != nil {
			return nil, err
		}
		// If the room ends now, this transaction does not see what it stores, so nothing is listed twice.
		runningPolls, runningQuestions := s.Rooms.PollsAndQuestions(m.ID)
		report := NewReport(by.Language, zone)
		report.Attendance(tx, search, by.Now)
		if m.Kind == meeting.KindWebinar {
			report.Webinar(tx, m.ID, by.Now, runningQuestions...)
		}
		polls, pollsErr := poll.ResultsOf(tx, m.ID)
		report.Polls(append(polls, runningPolls...))
		content, err := report.Finish()
		return content, errors.Join(pollsErr, err)
	})
}

// ExportPolls returns a workbook of poll results alone.
func ExportPolls(results []*poll.Result, lang fault.Language, zone *time.Location) ([]byte, error) {
	report := NewReport(lang, zone)
	report.Polls(results)
	return report.Finish()
}

// export builds a workbook unless the caller has been refused. It fails if the audit entry cannot be stored.
func (s *Service) export(by workflow.Caller, refused error, action audit.Action, build func(*store.Tx) ([]byte, error)) ([]byte, error) {
	if refused != nil {
		return nil, refused
	}
	s.exporting.Lock()
	defer s.exporting.Unlock()
	content, err := store.Read(s.DB, build)
	if err != nil {
		return nil, err
	}
	if err := s.DB.Update(func(tx *store.Tx) error { return by.Actor().Log(tx, action, "") }); err != nil {
		return nil, err
	}
	return content, nil
}
