// Package recording owns the records of cloud recordings, the rules for who may see each, and the layout of their folders.
// A transcript has such a record too, so that it is shared, kept and deleted under the same rules.
// The package writes only its own table. It knows users and meetings only by ID.
package recording

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/org"
	"meetclub/backend/base/store"
)

// BinRetention is how long a deleted recording can be restored.
const BinRetention = 30 * 24 * time.Hour

// Errors about a recording.
var (
	ErrNoRecording = fault.Define(fault.NotFound, "recording_not_found", "录制不存在，或您无权查看", "There is no such recording, or it is not shared with you")
	ErrQuota       = fault.Define(fault.TooLarge, "recording_quota", "云录制空间已用完，请删除一些录制", "The cloud recording quota is used up; please delete some recordings")
)

// Status is the stage that a recording has reached.
type Status string

// The statuses.
const (
	Running    Status = "recording"
	Processing Status = "processing"
	Ready      Status = "ready"
	Failed     Status = "failed"
)

// Sharing is who, besides its owner, may watch a recording once it is ready.
type Sharing struct {
	Participants bool `json:"participants" doc:"The users who were in the room that time."`
	Company      bool `json:"company" doc:"The owner's enterprise, or every user if the owner is in none."`
	Download     bool `json:"download" doc:"Whoever may watch may also download."`
}

// Link shares a recording with anyone who has it. The zero value is none.
type Link struct {
	Token     string    `json:"token"`
	Passcode  string    `json:"passcode"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

// Expired reports whether the link's time has passed.
func (l Link) Expired(now time.Time) bool { return !l.ExpiresAt.IsZero() && !now.Before(l.ExpiresAt) }

// Recording is one cloud recording from its start to its stop. It continues through pauses and server restarts.
type Recording struct {
	ID           store.ID  `json:"id"`
	Kind         Kind      `json:"kind,omitempty"`
	Key          string    `json:"key"` // names its folder
	MeetingID    store.ID  `json:"meetingId"`
	Number       string    `json:"number"`
	RoomOpenedAt time.Time `json:"roomAt"` // when its room opened
	Topic        string    `json:"topic"`
	OwnerID      store.ID  `json:"ownerId"`
	StartedAt    time.Time `json:"startedAt"`

	Status   Status        `json:"status"`
	Problem  fault.Text    `json:"problem,omitzero"` // why it failed
	Duration time.Duration `json:"duration,omitempty"`
	Size     int64         `json:"size,omitempty"` // of all its files
	HasChat  bool          `json:"hasChat,omitempty"`
	Spans    []Span        `json:"spans,omitempty"` // nil in a recording of the first release

	// Segments has an entry for each segment of the capture that any node has begun. The entry is 0, unless the segment could
	// not be uploaded: then it says how long the segment is at least, so that another node knows to wait for it.
	Segments []time.Duration `json:"segments,omitempty"`
	ToStore  bool            `json:"toStore,omitempty"` // It was composed while there was a remote store, so its files go there unasked.

	Transcribing        bool       `json:"transcribing,omitempty"`       // A video is queued to be given a transcript.
	TranscribingProblem fault.Text `json:"transcribingProblem,omitzero"` // why the last try failed

	Sharing     Sharing    `json:"sharing,omitzero"`
	Attendees   []store.ID `json:"attendees,omitempty"`   // as they were when it was last shared
	GroupID     store.ID   `json:"groupId,omitempty"`     // the owner's group when it was last shared
	Departments []store.ID `json:"departments,omitempty"` // Whoever is in one, or beneath it, may watch.
	Link        Link       `json:"link,omitzero"`
	DeletedAt   time.Time  `json:"deletedAt,omitzero"`
	RestoredAt  time.Time  `json:"restoredAt,omitzero"` // Retention starts again from this time.
}

// InBin reports whether it has been deleted, and waits to be purged.
func (r *Recording) InBin() bool { return !r.DeletedAt.IsZero() }

// Restore takes it out of the bin as a private recording. Whoever lost access when it was deleted does not get it back.
func (r *Recording) Restore(now time.Time) {
	r.DeletedAt, r.RestoredAt = time.Time{}, now
	r.Sharing, r.Attendees, r.Departments, r.Link = Sharing{}, nil, nil, Link{}
}

// Shelf is one of the three lists in which a user sees recordings.
type Shelf string

// The shelves.
const (
	Mine   Shelf = "mine"
	Shared Shelf = "shared"
	Bin    Shelf = "bin"
)

func (s Shelf) keyFor(user store.ID) string { return string(s) + " " + user.String() }

// companyKey is the index key of the recordings that are shared with a group. The group 0 means every user.
func companyKey(group store.ID) string { return "company " + group.String() }

func (r *Recording) shelfKeys() []string {
	if r.InBin() {
		return []string{Bin.keyFor(r.OwnerID)}
	}
	keys := []string{Mine.keyFor(r.OwnerID)}
	if r.Status == Ready && r.Sharing.Company {
		keys = append(keys, companyKey(r.GroupID))
	}
	if r.Status == Ready && r.Sharing.Participants {
		for _, user := range r.Attendees {
			keys = append(keys, Shared.keyFor(user))
		}
	}
	if r.Status == Ready {
		keys = append(keys, departmentKeys(r.Departments)...)
	}
	return keys
}

func departmentKeys(departments []store.ID) (keys []string) {
	for _, id := range departments {
		keys = append(keys, "department "+id.String())
	}
	return keys
}

func sharedKeys(who org.Member) []string {
	return append(departmentKeys(who.Departments), Shared.keyFor(who.User), companyKey(who.Group), companyKey(0))
}

// SharedWith reports whether the owner has shared the recording with a user, directly or through their group or a department.
func (r *Recording) SharedWith(who org.Member) bool {
	theirs := sharedKeys(who)
	return slices.ContainsFunc(r.shelfKeys(), func(key string) bool { return slices.Contains(theirs, key) })
}

// LinkValid reports whether the link with that token opens the recording now.
func (r *Recording) LinkValid(token string, now time.Time) bool {
	return token != "" && token == r.Link.Token && r.Status == Ready && !r.InBin() && !r.Link.Expired(now)
}

var (
	byKey    = store.Index[Recording]{Name: "recordings.key", Key: func(r *Recording) string { return r.Key }}
	byLink   = store.Index[Recording]{Name: "recordings.link", Key: func(r *Recording) string { return r.Link.Token }}
	byStatus = store.Index[Recording]{Name: "recordings.status", Key: func(r *Recording) string { return string(r.Status) }}
	byShelf  = store.Index[Recording]{Name: "recordings.shelf", Keys: (*Recording).shelfKeys}
)

// Recordings is the table of recordings.
var Recordings = store.Table[Recording]{
	Name: "recordings", ID: func(r *Recording) *store.ID { return &r.ID }, ErrNotFound: ErrNoRecording,
	Indexes: []store.Index[Recording]{byKey, byLink, byStatus, byShelf, byRun, byTranscribing},
	Digest: func(r *Recording) store.Digest {
		return store.Digest{Tags: r.Kind.tags(), Text: []string{r.Topic, r.Number}}
	},
}

// ByKey finds the recording that a folder belongs to.
func ByKey(tx *store.Tx, key string) (*Recording, error) { return Recordings.Find(tx, byKey, key) }

// ByLink finds the recording that has a link with that token, even if the link has expired.
func ByLink(tx *store.Tx, token string) (*Recording, error) {
	return Recordings.Find(tx, byLink, token)
}

// WithStatus lists recordings, oldest first.
func WithStatus(tx *store.Tx, status Status) ([]*Recording, error) {
	return Recordings.GetAll(tx, slices.Collect(byStatus.IDs(tx, string(status))))
}

// OnShelf lists the recordings on a user's shelf.
func OnShelf(tx *store.Tx, shelf Shelf, who org.Member) (ids []store.ID) {
	if shelf != Shared {
		return slices.Collect(byShelf.IDs(tx, shelf.keyFor(who.User)))
	}
	for _, key := range sharedKeys(who) {
		ids = slices.AppendSeq(ids, byShelf.IDs(tx, key))
	}
	own := OnShelf(tx, Mine, who)
	return slices.DeleteFunc(ids, func(id store.ID) bool {
		_, isOwn := slices.BinarySearch(own, id)
		return isOwn
	})
}

// BytesUsed returns the size of a user's recordings, without those in the bin.
func BytesUsed(tx *store.Tx, user store.ID) (bytes int64, err error) {
	own, err := Recordings.GetAll(tx, OnShelf(tx, Mine, org.Member{User: user}))
	for _, r := range own {
		bytes += r.Size
	}
	return bytes, err
}

// Begin stores a new, running recording, or continues the one with that key, and returns the number of its next segment.
// That is above lastOnDisk too, because earlier releases did not count segments. It fails for a recording that has been stopped.
func Begin(tx *store.Tx, fresh Recording, lastOnDisk int) (segment int, err error) {
	r, err := Recordings.Find(tx, byKey, fresh.Key)
	switch {
	case errors.Is(err, ErrNoRecording):
		r, fresh.Status = &fresh, Running
	case err != nil:
		return 0, err
	case r.Status != Running:
		return 0, ErrNoRecording
	}
	segment = max(len(r.Segments), lastOnDisk) + 1
	r.Segments = append(r.Segments, make([]time.Duration, segment-len(r.Segments))...)
	return segment, Recordings.Put(tx, r)
}

// Finish queues the running recordings that have those keys for composing.
func Finish(tx *store.Tx, disk Disk, keys []string) error {
	running, err := WithStatus(tx, Running)
	running = slices.DeleteFunc(running, func(r *Recording) bool { return !slices.Contains(keys, r.Key) })
	for _, r := range running {
		r.Status, r.Size = Processing, SizeOf(disk.Folder(r.Key)) // The capture counts against the quota while it waits.
	}
	return errors.Join(err, Recordings.Put(tx, running...))
}

// Reassign gives a deleted user's recordings to a successor, or moves them into the bin if that is 0.
func Reassign(tx *store.Tx, leaver, successor store.ID, now time.Time) error {
	own, err := Recordings.GetAll(tx, OnShelf(tx, Mine, org.Member{User: leaver}))
	for _, r := range own {
		if successor != 0 {
			r.OwnerID = successor
		} else {
			r.DeletedAt = now
		}
	}
	return errors.Join(err, Recordings.Put(tx, own...))
}
