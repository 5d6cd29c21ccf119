// Package attendance owns the real-name records of who was in which room and when, and the usage totals behind the
// charts. A record copies every name that it needs, so it stays readable after the user or the meeting has been
// deleted. The package touches only its own buckets, inside the caller's transaction.
package attendance

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// Identity says how a person's identity was established.
type Identity string

// These are in order of decreasing certainty.
const (
	ByAccount Identity = "account"
	BySMS     Identity = "sms"
	Declared  Identity = "declared"
)

// Name returns the label that is shown in exports.
func (i Identity) Name() fault.Text {
	switch i {
	case ByAccount:
		return fault.NewText("账号登录", "Account")
	case BySMS:
		return fault.NewText("短信验证", "SMS code")
	default:
		return fault.NewText("自行填写", "Self-declared")
	}
}

// Who is what is known about a person when they join.
type Who struct {
	UserID   store.ID `json:"userId,omitempty"` // It is 0 for a guest.
	PassID   store.ID `json:"passId,omitempty"` // It is set if they used a webinar's personal link.
	RealName string   `json:"realName,omitempty"`
	Phone    string   `json:"phone,omitempty"`
	Email    string   `json:"email,omitempty"`
	Identity Identity `json:"identity,omitempty"`
	Group    string   `json:"group,omitempty"`
	Address  string   `json:"address,omitempty"`
	Client   string   `json:"client,omitempty"`
	Browser  string   `json:"browser,omitempty"` // This is a hash of their browser's secret, if the client sent one.
}

// PersonKey returns a key that is the same whenever the same person joins. It uses the best evidence there is, and as
// a last resort the IP address with the name that they joined under.
func (w Who) PersonKey(name string) string {
	if w.UserID != 0 {
		return "user " + w.UserID.String()
	}
	return string(w.Identity) + " " + cmp.Or(w.Email, w.Phone, w.Browser, w.Address+" "+name)
}

// MaskedPhone hides the four digits before the last four.
func (w Who) MaskedPhone() string {
	const shown, hidden = 4, "****"
	end := len(w.Phone) - shown
	if end <= len(hidden) {
		return hidden[:min(len(hidden), len(w.Phone))]
	}
	return w.Phone[:end-len(hidden)] + hidden + w.Phone[end:]
}

// Run is one session of a meeting, from the opening of its room to its end.
type Run struct {
	MeetingID store.ID  `json:"meetingId"`
	Number    string    `json:"number"`
	Topic     string    `json:"topic"`
	StartedAt time.Time `json:"startedAt"`
}

func meetingKey(id store.ID) string { return id.String() + " " }

func (r Run) key() string {
	return meetingKey(r.MeetingID) + r.StartedAt.UTC().Format("20060102T150405.000 ")
}

// Begun reports whether anybody has been admitted to the run.
func (r Run) Begun(tx *store.Tx) bool {
	for range startingWith(tx, r.key()) {
		return true
	}
	return false
}

// Record covers one seat's time inside a room. A dropped connection does not end it.
type Record struct {
	ID store.ID `json:"id"`
	Run
	Who
	Seat        string    `json:"seat"`
	DisplayName string    `json:"displayName"` // This is the name that they entered with.
	Role        string    `json:"role"`        // This is the highest role that they held.
	JoinedAt    time.Time `json:"joinedAt"`
	LeftAt      time.Time `json:"leftAt,omitzero"`
	Rejoined    bool      `json:"again,omitempty"` // The person has an earlier record in this run.

	Departments []store.ID `json:"departments,omitempty"` // These are the user's when they joined, and all those above them.
}

func (r *Record) personKey() string { return r.key() + r.PersonKey(r.DisplayName) }

// RoleName returns the label of the record's role, as it is shown in exports. Programs read those, so the labels stay as released.
func (r *Record) RoleName() fault.Text {
	return map[string]fault.Text{
		"host": fault.NewText("主持人", "Host"), "coHost": fault.NewText("联席主持人", "Co-host"), "participant": fault.NewText("参会者", "Participant"),
		"panelist": fault.NewText("嘉宾", "Panelist"), "viewer": fault.NewText("观众", "Viewer"),
	}[r.Role]
}

const rejoinedTag = "again"

var (
	errNoRecord = errors.New("no such attendance record")

	byPerson = store.Index[Record]{Name: "attendance.person", Key: (*Record).personKey}
	open     = store.Index[Record]{Name: "attendance.open", Key: func(r *Record) string {
		if r.LeftAt.IsZero() {
			return r.Seat
		}
		return ""
	}}
)

// Records is the table of records, in order of joining. Write to it only through [Save], which keeps the usage totals.
var Records = store.Table[Record]{
	Name:          "attendance",
	ID:            func(r *Record) *store.ID { return &r.ID },
	ErrNotFound:   errNoRecord,
	Indexes:       []store.Index[Record]{byPerson, open},
	BloomFiltered: true,
	Digest: func(r *Record) store.Digest {
		// A phone is matched whole, or a search would unmask it digit by digit.
		// The group gets no pinyin: each spelling fills the Bloom filter further, and slows every search.
		digest := store.Digest{
			Tags:  []string{string(r.Identity), r.Phone},
			Names: []string{r.DisplayName, r.RealName},
			Text:  []string{r.Topic, r.Number, r.MaskedPhone(), r.Email, r.Group, r.Address},
		}
		for _, id := range r.Departments {
			digest.Tags = append(digest.Tags, departmentTag(id))
		}
		if r.Rejoined {
			digest.Tags = append(digest.Tags, rejoinedTag)
		}
		return digest
	},
}

// Save stores the current state of a seat's record: it opens a new one, or updates or closes the open one.
func Save(tx *store.Tx, r Record) error {
	var added Usage
	switch known, err := Records.Find(tx, open, r.Seat); {
	case err == nil:
		r.ID, r.Rejoined, r.Departments = known.ID, known.Rejoined, known.Departments
	case !errors.Is(err, errNoRecord):
		return err
	case byPerson.Has(tx, r.personKey()):
		r.Rejoined = true
	default:
		if added.People = 1; !r.Begun(tx) {
			added.Meetings = 1
		}
	}
	if !r.LeftAt.IsZero() {
		added.Time = r.LeftAt.Sub(r.JoinedAt)
	}
	return errors.Join(Records.Put(tx, &r), addUsage(tx, r.JoinedAt, added))
}

// Prune takes one step of a sweep through the records from before a time. The charts keep their sums.
func Prune(tx *store.Tx, before time.Time, sweep *store.Sweep, keep func(*Record) bool) error {
	return Records.Prune(tx, func(r *Record) time.Time { return r.JoinedAt }, before, sweep, keep)
}

// Summary sums up one record, or all of one person's records in one run.
type Summary struct {
	*Record
	Joins int
	Time  time.Duration // This is their time inside so far. Time on two devices at once counts once.
}

// Summarize returns the summary of this record alone.
func (r *Record) Summarize(now time.Time) Summary { return merge([]*Record{r}, now) }

// SummarizePerson returns the summary of this record together with that person's other records in the run.
func (r *Record) SummarizePerson(tx *store.Tx, now time.Time) (Summary, error) {
	records, err := Records.GetAll(tx, slices.Collect(byPerson.IDs(tx, r.personKey())))
	if err != nil {
		return Summary{}, err
	}
	return merge(records, now), nil
}

var roleRanks = map[string]int{"viewer": 0, "participant": 1, "panelist": 1, "coHost": 2, "host": 3}

// merge sums up records that are in order of joining. The result has the highest role among them.
func merge(records []*Record, now time.Time) Summary {
	summary := Summary{Record: new(*records[0]), Joins: len(records)}
	counted := summary.JoinedAt
	for _, r := range records {
		if roleRanks[r.Role] > roleRanks[summary.Role] {
			summary.Role = r.Role
		}
		if r.JoinedAt.After(counted) {
			counted = r.JoinedAt
		}
		if end := cmp.Or(r.LeftAt, now); end.After(counted) {
			summary.Time += end.Sub(counted)
			summary.LeftAt, counted = r.LeftAt, end
		}
	}
	return summary
}
