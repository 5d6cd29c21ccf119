package schedule

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/imported"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/schedule/icalimport"
)

const (
	// MaxImported is how many meetings one import adds.
	MaxImported = 500
	// importReadTime bounds the work on a file whose rules are costly to expand.
	importReadTime = 15 * time.Second
)

var errImportTooMany = fault.Define(fault.Invalid, "import_too_many", "一次最多导入 {max} 个会议", "One import adds at most {max} meetings")

// Why an event is skipped or is not suggested, beyond what the file says.
var (
	importedBefore = fault.Define(fault.Invalid, "imported_before", "此前已导入", "It was imported before")
	changedSince   = fault.Define(fault.Invalid, "changed_since_import", "此前已导入，但文件中的时间有变化。请直接修改该会议", "It was imported before, and its times in the file have changed since. Edit the meeting to match")
	exportedHere   = fault.Define(fault.Invalid, "exported_here", "这是本系统中已有的会议", "It is a meeting on this server already")
	exportedByUs   = fault.Define(fault.Invalid, "exported_elsewhere", "由会议俱乐部导出，原会议已删除或在其他服务器上", "MeetClub exported it, from a meeting that was deleted or is on another server")
	deletedSince   = fault.Define(fault.Invalid, "deleted_since_import", "此前导入过，之后已被删除", "It was imported before, and then deleted")
	invitedAlready = fault.Define(fault.Invalid, "imported_by_colleague", "同事已导入此日程，您的日历中已有该会议", "A colleague has imported it, and it is in your calendar already")
	othersEvent    = fault.Define(fault.Invalid, "other_organizer", "组织者是 {email}，建议由其导入；如果由您导入，您将成为主持人", "{email} organizes it, and should import it. If you do, you become the host")
	privateEvent   = fault.Define(fault.Invalid, "private_event", "这是私人日程，将导入为保密会议", "It is private, and would become a confidential meeting")
	pastEvent      = fault.Define(fault.Invalid, "event_over", "已结束", "It is over")
	inviteesCut    = fault.Define(fault.Invalid, "invitees_cut", "受邀人数超过上限，有 {count} 人不会导入", "Attendees over the limit of invitees are left out: {count}")
)

// ImportStatus says what an import does, or has done, with an event.
type ImportStatus string

// The statuses.
const (
	ImportSuggested ImportStatus = "suggested" // It is imported unless the caller chooses others.
	ImportOptional  ImportStatus = "optional"  // It is imported only if the caller chooses it.
	ImportSkipped   ImportStatus = "skipped"
	ImportDone      ImportStatus = "imported"
	ImportFailed    ImportStatus = "failed"
)

// Import is a request to turn a calendar file's events into meetings that the caller hosts.
type Import struct {
	File     []byte
	Timezone string   // for times that name none; by default the caller's
	Keys     []string // the events to import; nil means the suggested ones
	Invite   bool     // whether invitations are sent
	DryRun   bool
}

// ImportRow is one event of a file, with what becomes of it. Skipped has the reason if it is skipped or has failed.
type ImportRow struct {
	icalimport.Event
	Status    ImportStatus
	Invitees  meeting.Invitees
	Date      meeting.Occurrence // the next date, or the last
	MeetingID store.ID
}

// Import reads a calendar file and, unless it is a dry run, adds the chosen events. Each has a transaction of its own,
// so other writers do not wait long, and an import that is cut short can simply be repeated.
func (s *Service) Import(ctx context.Context, by workflow.Caller, in Import) ([]ImportRow, error) {
	zone, err := meeting.Zone(cmp.Or(in.Timezone, by.User.Timezone, "UTC"))
	if err != nil {
		return nil, fault.InField("timezone", err)
	}
	reading, stop := context.WithTimeout(ctx, importReadTime)
	defer stop()
	events, err := icalimport.Reader{Zone: zone, Language: by.Language, Now: by.Now}.Read(reading, in.File)
	if err != nil {
		return nil, fault.InField("file", err)
	}
	rows := make([]ImportRow, len(events))
	var chosen []int
	for i, event := range events {
		if reading.Err() != nil {
			return nil, fault.InField("file", icalimport.ErrTooLarge)
		}
		if rows[i], err = read(s, by, func(p *planner) (ImportRow, error) { return p.judgeImport(event) }); err != nil {
			return nil, err
		}
		if status := rows[i].Status; status == ImportSuggested && in.Keys == nil || status != ImportSkipped && slices.Contains(in.Keys, event.Key) {
			chosen = append(chosen, i)
		}
	}
	if in.DryRun {
		return rows, nil
	}
	if len(chosen) > MaxImported {
		return nil, errImportTooMany.With("max", MaxImported)
	}
	for _, i := range chosen {
		row, err := write(s, by, func(p *planner) (ImportRow, error) { return p.importEvent(events[i], in.Invite) })
		if err == nil {
			rows[i] = row
		} else if refusal := fault.From(err); slices.Contains([]fault.Code{fault.Invalid, fault.Forbidden, fault.TooMany}, refusal.Code) {
			rows[i].Status, rows[i].Skipped = ImportFailed, refusal
		} else {
			return nil, err
		}
	}
	return rows, nil
}

// judgeImport decides whether an event can be imported, and whether to suggest it.
func (p *planner) judgeImport(event icalimport.Event) (row ImportRow, err error) {
	row = ImportRow{Event: event, Status: ImportSkipped}
	if row.Skipped != nil {
		return row, nil //nolint:nilerr // The reason is part of the result.
	}
	row.Date = event.Schedule.Nearest(p.Now)
	var doubts []*fault.Error
	if row.Skipped, doubts, err = p.importHistory(event); row.Skipped != nil || err != nil {
		return row, err
	}
	if !row.Date.End.After(p.Now) {
		doubts = append(doubts, pastEvent)
	}
	if event.Organizer != "" && event.Organizer != p.User.Email {
		doubts = append(doubts, othersEvent.With("email", event.Organizer))
	}
	if event.Private {
		if err := p.applyOptions(&meeting.Meeting{}, importChange(event)); err != nil { // Policy may forbid confidential meetings.
			row.Skipped = fault.From(err)
			return row, nil
		}
		doubts = append(doubts, privateEvent)
	}
	if row.Status, row.Notes = ImportSuggested, slices.Concat(doubts, event.Notes); doubts != nil {
		row.Status = ImportOptional
	}
	return row, p.importInvitees(&row)
}

// importHistory looks for the meeting that an event has come from, or has already become.
func (p *planner) importHistory(event icalimport.Event) (skipped *fault.Error, doubts []*fault.Error, err error) {
	var id store.ID
	var created int64
	if _, err := fmt.Sscanf(event.UID, "%d-%d@meetclub", &id, &created); err == nil {
		if m, err := meeting.Meetings.Get(p.Tx, id); err == nil && m.CreatedAt.UnixMicro() == created {
			return exportedHere, nil, nil
		}
		doubts = append(doubts, exportedByUs)
	}
	earlier, err := imported.Of(p.Tx, event.Key)
	if err == nil && len(earlier) == 0 && event.SeriesKey != "" {
		earlier, err = imported.Of(p.Tx, event.SeriesKey)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, record := range earlier {
		m, err := meeting.Meetings.Get(p.Tx, record.MeetingID)
		switch mine := record.UserID == p.User.ID; {
		case errors.Is(err, meeting.ErrNoMeeting):
			if mine {
				doubts = append(doubts, deletedSince)
			}
		case err != nil:
			return nil, nil, err
		case mine && record.Version != importVersion(event):
			return changedSince, nil, nil
		case mine || m.HostID == p.User.ID:
			return importedBefore, nil, nil
		case m.Involves(account.MemberOf(p.Tx, p.User)) && !slices.Contains(doubts, invitedAlready):
			doubts = append(doubts, invitedAlready)
		}
	}
	return nil, doubts, nil
}

// importVersion is a hash of an event's times. It does not depend on the zone in which a single date is stored.
func importVersion(event icalimport.Event) string {
	s := event.Schedule
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, s.Start.In(s.Zone()).Unix(), s.Minutes, s.Rule, s.Exceptions)))
}

// importInvitees invites the organizer and the attendees: as users if the caller can see them, and else by address.
func (p *planner) importInvitees(row *ImportRow) error {
	addresses := row.Attendees
	if row.Organizer != "" && !slices.Contains(addresses, row.Organizer) {
		addresses = append([]string{row.Organizer}, addresses...)
	}
	if len(addresses) == 0 {
		return nil
	}
	hidden, cut := account.HiddenFrom(p.Tx, p.User), 0
	for _, email := range addresses {
		user, err := account.Optional(account.ByAddress(p.Tx, email))
		switch contact := user != nil && user.IsContact(hidden); {
		case err != nil:
			return err
		case email == p.User.Email:
		case contact && len(row.Invitees.Users) < maxInvitedUsers:
			row.Invitees.Users = append(row.Invitees.Users, user.ID)
		case !contact && len(row.Invitees.Emails) < maxInvitedAddresses:
			row.Invitees.Emails = append(row.Invitees.Emails, email)
		default:
			cut++
		}
	}
	if cut > 0 {
		row.Note(inviteesCut.With("count", cut))
	}
	return nil
}

func importChange(event icalimport.Event) Change {
	s := event.Schedule
	c := Change{Topic: &event.Topic, Agenda: &event.Agenda, Start: new(s.Start.String()), Timezone: &s.Timezone, Rule: &s.Rule, Minutes: &s.Minutes}
	if event.Private {
		c.Switches = map[string]*bool{"confidential": new(true)}
	}
	return c
}

// importEvent adds one meeting. It judges the event again, since another request may have imported it meanwhile.
func (p *planner) importEvent(event icalimport.Event, invite bool) (ImportRow, error) {
	row, err := p.judgeImport(event)
	if err != nil || row.Status == ImportSkipped {
		return row, err
	}
	// The invitees are added in a second step, so that creating the meeting mails nobody.
	m, err := p.create(meeting.KindMeeting, importChange(event))
	if err != nil {
		return row, err
	}
	m.Exceptions = event.Schedule.Exceptions
	if err := p.save(m, Change{Invitees: &row.Invitees}); err != nil {
		return row, err
	}
	row.Status, row.MeetingID = ImportDone, m.ID
	err = imported.Remember(p.Tx, imported.Event{Key: event.Key, UserID: p.User.ID, MeetingID: m.ID, Version: importVersion(event)})
	if err != nil || !invite {
		return row, err
	}
	summary, to, err := p.summaryAndRecipients(m)
	if err != nil {
		return row, err
	}
	return row, p.queueMail(invited, summary, nil, to)
}
