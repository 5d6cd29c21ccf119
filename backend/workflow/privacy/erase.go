package privacy

import (
	"errors"
	"slices"
	"strconv"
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
	"meetclub/backend/model/presence"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/transcript"
	"meetclub/backend/model/webhook"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/holds"
)

// A running room would store the person's name again when it ends.
var errInMeeting = fault.Define(fault.Invalid, "erase_in_meeting",
	"{name} 参加的会议仍在进行，请在会议结束后再清除", "A meeting that {name} has joined is still running; erase their data when it has ended")

var erasedName = fault.NewText("已注销用户", "Deleted user")

// An eraser takes one person's name out of what stays after them.
type eraser struct {
	tx    *store.Tx
	user  *account.User
	name  string // what takes the place of theirs
	holds *holds.Scope
	held  int // how many things were left alone because of a hold
}

// Erase removes or anonymises what names a user who is being deleted, except the audit log and whatever is under a legal
// hold, and audits that. It runs in the transaction that deletes them, after their recordings have been reassigned. It
// returns how many records a hold has kept as they were.
func Erase(tx *store.Tx, by workflow.Caller, user *account.User) (held int, err error) {
	e := &eraser{tx: tx, user: user, name: erasedName.In(by.Language), holds: holds.Load(tx)}
	signedIn, userErr := attendance.OfUser(tx, user.ID)
	byEmail, emailErr := attendance.OfGuest(tx, user.Email)
	byPhone, phoneErr := attendance.OfGuest(tx, user.Phone)
	if err := errors.Join(userErr, emailErr, phoneErr); err != nil {
		return 0, err
	}
	own := slices.Concat(signedIn, byEmail, slices.DeleteFunc(byPhone, func(r *attendance.Record) bool { return r.Email != "" && r.Email == user.Email }))
	if err := eachTrace(tx, own, e.meeting); err != nil {
		return 0, err
	}
	if err := errors.Join(e.webhooks(own), e.attendance(own), e.passes(), e.bin(by.Now), presence.ForgetCaller(tx, user.ID), e.notices(), e.holds.Err()); err != nil {
		return 0, err
	}
	kept := audit.Detail(fault.NewText("因法律保全而保留的记录", "Records kept under legal hold"), fault.Untranslated(strconv.Itoa(e.held)))
	return e.held, by.Actor().Log(tx, audit.ErasedPerson, user.Label(), kept)
}

// unheld drops the records that are held, and counts them.
func unheld[T any](e *eraser, records []*T, isHeld func(*T) bool) []*T {
	before := len(records)
	records = slices.DeleteFunc(records, isHeld)
	e.held += before - len(records)
	return records
}

// rename replaces a name if it is the person's, and reports whether it did.
func (e *eraser) rename(v *visit, seat string, name *string) bool {
	theirs := *name != "" && v.is(seat, *name)
	if theirs {
		*name = e.name
	}
	return theirs
}

// retitle replaces a topic that the product made from the person's name, and reports whether it did.
func (e *eraser) retitle(topic *string) bool {
	made := func(name string) []string {
		room := meeting.PersonalTopic(name)
		return []string{room.Chinese, room.English, name + "的快速会议", name + "’s meeting"} // The console makes the last two.
	}
	i := slices.Index(made(e.user.DisplayName), *topic)
	if i >= 0 {
		*topic = made(e.name)[i]
	}
	return i >= 0
}

func (e *eraser) meeting(t *trace) error {
	if slices.ContainsFunc(t.visits, func(v *visit) bool { return v.running }) {
		return errInMeeting.With("name", e.user.DisplayName)
	}
	retitled := slices.DeleteFunc(t.records, func(r *attendance.Record) bool { return e.holds.Attendance(r) || !e.retitle(&r.Topic) })
	return errors.Join(attendance.Records.Put(e.tx, retitled...), e.recordings(t), e.folders(t), e.polls(t), e.questions(t))
}

// attendance comes last, because the other steps find the person by these records.
func (e *eraser) attendance(own []*attendance.Record) error {
	own = unheld(e, own, e.holds.Attendance)
	for _, r := range own {
		e.retitle(&r.Topic)
	}
	return attendance.Anonymize(e.tx, own, e.name)
}

func (e *eraser) recordings(t *trace) error {
	all, err := recording.OfMeeting(e.tx, t.meeting)
	all = slices.DeleteFunc(all, func(r *recording.Recording) bool { return t.at(r.RoomOpenedAt).seats == nil })
	for _, r := range unheld(e, all, e.holds.Recording) {
		if e.retitle(&r.Topic) {
			err = errors.Join(err, recording.Recordings.Put(e.tx, r))
		}
		if r.Kind == recording.KindTranscript {
			err = errors.Join(err, e.transcript(t.at(r.RoomOpenedAt), r.ID))
		}
	}
	return err
}

func (e *eraser) transcript(v *visit, id store.ID) error {
	lines, linesErr := transcript.Read(e.tx, id)
	minutes, err := transcript.MinutesOf(e.tx, id)
	if err := errors.Join(linesErr, err); err != nil {
		return err
	}
	lines = slices.DeleteFunc(lines, func(l *transcript.Line) bool { return !e.rename(v, l.Seat, &l.Name) })
	changed := false
	for _, items := range [][]transcript.MinutesItem{minutes.Items, minutes.Sent.Items} {
		for i := range items {
			changed = e.rename(v, "", &items[i].Owner) || changed
		}
	}
	if changed {
		err = minutes.Save(e.tx)
	}
	return errors.Join(err, transcript.Lines.Amend(e.tx, lines...)) // A line's digest has no name in it.
}

func (e *eraser) folders(t *trace) error {
	all, err := document.FoldersOfMeeting(e.tx, t.meeting)
	all = slices.DeleteFunc(all, func(f *document.Folder) bool { return f.EndedAt.IsZero() })
	for _, f := range unheld(e, all, e.holds.Folder) {
		if e.retitle(&f.Topic) {
			err = errors.Join(err, document.Folders.Put(e.tx, f))
		}
		err = errors.Join(err, document.EditChat(e.tx, f.ID, func(l *document.KeptLine) bool { return e.rename(t.at(l.At), "", &l.Name) }))
	}
	return err
}

func (e *eraser) polls(t *trace) error {
	all, err := poll.ResultsOf(e.tx, t.meeting)
	changed := slices.DeleteFunc(all, func(r *poll.Result) bool {
		theirs := false
		for i := range r.Ballots {
			theirs = e.rename(t.at(r.At), r.Ballots[i].Seat, &r.Ballots[i].Name) || theirs
		}
		return !theirs
	})
	return errors.Join(err, poll.Results.Put(e.tx, unheld(e, changed, e.holds.Poll)...))
}

func (e *eraser) questions(t *trace) error {
	all, err := webinar.QuestionsOf(e.tx, t.meeting)
	changed := slices.DeleteFunc(all, func(q *webinar.QuestionRecord) bool {
		v := t.at(q.At)
		theirs := e.rename(v, "", &q.Asker)
		for i := range q.Answers {
			theirs = e.rename(v, "", &q.Answers[i].By) || theirs
		}
		return !theirs
	})
	return errors.Join(err, webinar.Questions.Put(e.tx, unheld(e, changed, e.holds.Question)...))
}

func (e *eraser) passes() error {
	all, err := webinar.PassesOf(e.tx, e.user.Email)
	for _, p := range unheld(e, all, func(p *webinar.Pass) bool { return e.holds.Meeting(p.MeetingID) }) {
		err = errors.Join(err, webinar.Passes.Delete(e.tx, p.ID))
	}
	return err
}

// webhooks takes the person out of the events that are waiting or could be sent again. No hold covers those.
func (e *eraser) webhooks(own []*attendance.Record) error {
	seats := map[string]bool{}
	for _, r := range own {
		seats[r.Seat] = true
	}
	delete(seats, "")
	return webhook.Anonymize(e.tx, webhook.Person{UserID: e.user.ID, Seats: seats, Name: e.name, Retitle: e.retitle})
}

// bin ends the time that the person's own recordings have in the bin, so that retention purges them at its next run.
func (e *eraser) bin(now time.Time) error {
	all, err := recording.Recordings.GetAll(e.tx, recording.OnShelf(e.tx, recording.Bin, org.Member{User: e.user.ID}))
	for _, r := range all {
		r.DeletedAt = now.Add(-recording.BinRetention)
	}
	return errors.Join(err, recording.Recordings.Put(e.tx, all...))
}
