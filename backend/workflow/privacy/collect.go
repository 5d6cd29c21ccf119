package privacy

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/org"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/document"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/transcript"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/holds"
)

// A row is one object in an export. Its fields are picked one by one, so that a secret which is added to a stored record
// later cannot find its way in.
type row map[string]any

// A collector gathers the files of one person's export.
type collector struct {
	tx       *store.Tx
	user     *account.User
	own      bool // The person asked for the export themselves.
	language fault.Language
	files    map[string][]row
}

func (c *collector) add(file string, r row) { c.files[file] = append(c.files[file], r) }

// hides reports whether a meeting's topic and content stay out of the export, because the meeting is confidential and
// somebody else asked.
func (c *collector) hides(confidential bool) bool { return confidential && !c.own }

func (c *collector) collect() error {
	for _, file := range []string{"devices", "meetings", "attendance", "recordings", "transcripts", "chat", "votes", "questions", "registrations", "notices", "audit"} {
		c.files[file] = []row{}
	}
	own, err := attendance.OfUser(c.tx, c.user.ID)
	for _, r := range own {
		c.add("attendance", row{
			"topic": r.Topic, "number": r.Number, "name": r.DisplayName, "realName": r.RealName, "email": r.Email, "phone": r.Phone, "role": r.Role,
			"joinedAt": r.JoinedAt, "leftAt": orNull(r.LeftAt), "ipAddress": r.Address, "client": r.Client,
		})
	}
	return errors.Join(err, c.profile(), c.meetings(), c.recordings(), c.registrations(), c.notices(), c.audit(), eachTrace(c.tx, own, func(t *trace) error {
		if confidential, err := t.confidential(c.tx); err != nil || c.hides(confidential) {
			return err
		}
		return errors.Join(c.transcripts(t), c.chat(t), c.votes(t), c.questions(t))
	}))
}

func orNull(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}

func (c *collector) profile() error {
	u := c.user
	enterprise, departments, linked := "", []string{}, []row{}
	if u.GroupID != 0 {
		group, err := account.Groups.Get(c.tx, u.GroupID)
		if err != nil {
			return err
		}
		enterprise = group.Name
	}
	in, departmentsErr := account.Departments.GetAll(c.tx, account.MemberOf(c.tx, u).Departments)
	for _, d := range in {
		departments = append(departments, d.Name)
	}
	identities, identitiesErr := account.IdentitiesOf(c.tx, u.ID)
	for _, i := range identities {
		linked = append(linked, row{"source": i.Source, "subject": i.Subject})
	}
	c.add("profile", row{
		"id": u.ID, "displayName": u.DisplayName, "firstName": u.FirstName, "lastName": u.LastName, "email": u.Email, "phone": u.Phone,
		"jobTitle": u.JobTitle, "employeeNumber": u.EmployeeNumber, "enterprise": enterprise, "departments": departments,
		"role": u.Role.Name().In(c.language), "language": u.Locale, "timezone": u.Timezone, "personalLink": u.Vanity, "avatar": u.Avatar,
		"createdAt": u.CreatedAt, "disabled": u.Disabled, "twoStepVerification": u.SecondFactor.Secret != "",
		"directoryName": u.Directory.Name, "identities": linked,
	})
	sessions, err := account.SessionsOf(c.tx, u.ID)
	for _, s := range sessions {
		c.add("devices", row{"client": s.Client, "ipAddress": s.Address, "signedInAt": s.CreatedAt, "apiToken": s.LoginType == account.LoginToken})
	}
	return errors.Join(departmentsErr, identitiesErr, err)
}

func (c *collector) meetings() error {
	hosted, err := meeting.HostedBy(c.tx, c.user.ID)
	for _, m := range hosted {
		confidential, checkErr := workflow.IsConfidential(c.tx, m)
		if err = errors.Join(err, checkErr); c.hides(confidential) {
			m.Topic, m.Agenda = meeting.HiddenTopic, ""
		}
		c.add("meetings", row{
			"topic": m.Topic, "agenda": m.Agenda, "number": cmp.Or(m.Number, m.SharedNumber), "kind": m.Kind, "personalRoom": m.Personal,
			"start": m.Start, "timezone": m.Timezone, "minutes": m.Minutes, "repeats": m.Rule, "createdAt": m.CreatedAt,
		})
	}
	return err
}

func (c *collector) recordings() error {
	who := org.Member{User: c.user.ID}
	own, err := recording.Recordings.GetAll(c.tx, append(recording.OnShelf(c.tx, recording.Mine, who), recording.OnShelf(c.tx, recording.Bin, who)...))
	for _, r := range own {
		c.add("recordings", row{
			"topic": r.Topic, "number": r.Number, "transcript": r.Kind == recording.KindTranscript, "startedAt": r.StartedAt,
			"seconds": int(r.Duration.Seconds()), "bytes": r.Size, "deletedAt": orNull(r.DeletedAt),
		})
	}
	return err
}

func (c *collector) registrations() error {
	passes, err := webinar.PassesOf(c.tx, c.user.Email)
	for _, p := range passes {
		m, meetingErr := meeting.Meetings.Get(c.tx, p.MeetingID)
		if meetingErr != nil {
			return meetingErr
		}
		confidential, checkErr := workflow.IsConfidential(c.tx, m)
		err = errors.Join(err, checkErr)
		topic := meeting.PublicTopic(m.Topic, c.hides(confidential))
		c.add("registrations", row{"topic": topic, "name": p.Name, "email": p.Email, "replies": p.Replies, "status": p.Status, "at": p.CreatedAt})
	}
	return err
}

func (c *collector) transcripts(t *trace) error {
	all, err := recording.OfMeeting(c.tx, t.meeting)
	for _, r := range all {
		v := t.at(r.RoomOpenedAt)
		if v.seats == nil {
			continue
		}
		lines, linesErr := transcript.Read(c.tx, r.ID)
		err = errors.Join(err, linesErr)
		for _, l := range lines {
			if !l.Gap && v.isSurely(l.Seat, l.Name) {
				c.add("transcripts", row{"topic": r.Topic, "at": l.At, "text": l.Text})
			}
		}
	}
	return err
}

func (c *collector) chat(t *trace) error {
	folders, err := document.FoldersOfMeeting(c.tx, t.meeting)
	for _, f := range folders {
		lines, linesErr := document.ChatOf(c.tx, f.ID)
		err = errors.Join(err, linesErr)
		for _, l := range lines {
			if t.at(l.At).isSurely("", l.Name) {
				c.add("chat", row{"topic": f.Topic, "at": l.At, "text": l.Text})
			}
		}
	}
	return err
}

func (c *collector) votes(t *trace) error {
	results, err := poll.ResultsOf(c.tx, t.meeting)
	for _, r := range results {
		for _, b := range r.Ballots {
			if v := t.at(r.At); v.isSurely(b.Seat, b.Name) {
				var chosen []string
				for _, i := range b.Choices {
					chosen = append(chosen, r.Options[i])
				}
				c.add("votes", row{"topic": v.Topic, "at": r.At, "question": r.Question, "chosen": chosen})
			}
		}
	}
	return err
}

func (c *collector) questions(t *trace) error {
	all, err := webinar.QuestionsOf(c.tx, t.meeting)
	for _, q := range all {
		v := t.at(q.At)
		if v.isSurely("", q.Asker) {
			c.add("questions", row{"topic": v.Topic, "at": q.At, "asked": q.Text})
		}
		for _, a := range q.Answers {
			if v.isSurely("", a.By) {
				c.add("questions", row{"topic": v.Topic, "at": q.At, "answered": a.Text})
			}
		}
	}
	return err
}

// audit adds the entries that are by the person or about them, without what they say of anybody else.
func (c *collector) audit() error {
	addresses := holds.AddressesOf(c.user)
	var ids []store.ID
	for _, address := range addresses {
		ids = slices.AppendSeq(ids, audit.Entries.Select(c.tx, store.Filter{Keywords: address}))
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		e, err := audit.Entries.Get(c.tx, id)
		if err != nil {
			return err
		}
		by, about := audit.Names(e.Name, addresses), audit.Names(e.Target, addresses)
		// An earlier account may have had the address. And a hold is not disclosed to the person whom it concerns.
		if !by && !about || e.At.Before(c.user.CreatedAt.Add(-time.Minute)) || e.Action == audit.PlacedHold || e.Action == audit.LiftedHold {
			continue
		}
		r := row{"id": e.ID, "at": e.At, "action": e.Action.Name().In(c.language), "byThem": by, "aboutThem": about}
		if by {
			r["ipAddress"] = e.Address
		}
		// A detail names another person as "name (address)".
		if detail := e.Detail.In(c.language); (about || e.Action.Kind() == audit.SignedIn.Kind()) && !strings.Contains(detail, " (") {
			r["detail"] = detail
		}
		c.add("audit", r)
	}
	return nil
}
