// Package inbox owns the notices behind the console's bell. A notice is stored once, however many people get it, and each
// person's box lists the ones that they have. Posting only queues a notice, so that a change which concerns thousands of
// people does not write thousands of boxes. The package knows users, meetings and recordings only by ID.
package inbox

import (
	"errors"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// MaxAge is how long a notice is kept at most.
const MaxAge = 30 * 24 * time.Hour

// Kind says what a notice is about.
type Kind string

// These are the kinds.
const (
	Invited    Kind = "invited"
	Changed    Kind = "changed"
	Cancelled  Kind = "cancelled"
	Declined   Kind = "declined"
	Reminder   Kind = "reminder"
	MissedCall Kind = "missedCall"
	Recording  Kind = "recording"
	Transcript Kind = "transcript"
	Minutes    Kind = "minutes"
	Other      Kind = "other"
)

// A Person is somebody whom a notice names. The ID is 0 if only their name is known.
type Person struct {
	ID   store.ID `json:"id,omitempty"`
	Name string   `json:"name"`
}

// A Notice has its words in both languages and its times as instants, so that it can be shown in whatever language and
// zone its reader has by then.
type Notice struct {
	ID       store.ID   `json:"id"`
	Kind     Kind       `json:"kind"`
	Headline fault.Text `json:"headline"` // It never has the topic, which may have to be hidden later.
	People   []Person   `json:"people,omitempty"`
	Path     string     `json:"path,omitempty"` // of the console's page, unless that follows from the meeting or the recording

	MeetingID    store.ID  `json:"meetingId,omitempty"`
	RecordingID  store.ID  `json:"recordingId,omitempty"`
	Topic        string    `json:"topic,omitempty"`
	Confidential bool      `json:"confidential,omitempty"` // The meeting was confidential when the notice was posted.
	Start        time.Time `json:"start,omitzero"`
	End          time.Time `json:"end,omitzero"`

	At      time.Time `json:"at"`
	Until   time.Time `json:"until"`
	Holders int       `json:"holders"` // This counts the people who have it or are still to get it. It is deleted with the last.
}

func timeKey(t time.Time) string { return t.UTC().Format(time.RFC3339) }

var (
	errNoNotice = errors.New("no such notice in the inbox")

	byExpiry  = store.Index[Notice]{Name: "inbox.notices.expiry", Key: func(n *Notice) string { return timeKey(n.Until) }}
	byMeeting = store.Index[Notice]{Name: "inbox.notices.meeting", Key: func(n *Notice) string { return n.MeetingID.String() }}
	byPerson  = store.Index[Notice]{Name: "inbox.notices.person", Keys: func(n *Notice) (keys []string) {
		for _, p := range n.People {
			keys = append(keys, p.key())
		}
		return slices.Compact(slices.Sorted(slices.Values(keys)))
	}}
	notices = store.Table[Notice]{
		Name: "inbox.notices", ID: func(n *Notice) *store.ID { return &n.ID }, ErrNotFound: errNoNotice, Indexes: []store.Index[Notice]{byExpiry, byMeeting, byPerson},
	}
)

func (p Person) key() string {
	if p.ID == 0 {
		return "name " + p.Name
	}
	return "user " + p.ID.String()
}

// find returns nil for a notice that has been deleted.
func find(tx *store.Tx, id store.ID) (*Notice, error) {
	n, err := notices.Get(tx, id)
	if errors.Is(err, errNoNotice) {
		return nil, nil
	}
	return n, err
}

// Expired lists up to limit notices whose time has passed.
func Expired(tx *store.Tx, now time.Time, limit int) (ids []store.ID) {
	for id := range byExpiry.Between(tx, "0", timeKey(now)) {
		if ids = append(ids, id); len(ids) == limit {
			break
		}
	}
	return ids
}

// Delete deletes notices. The boxes that list them skip them from then on.
func Delete(tx *store.Tx, ids ...store.ID) error { return notices.Delete(tx, ids...) }

// Conceal replaces the topic in the notices about a meeting that is about to be deleted, after which nothing could tell
// who is still invited. Unless the meeting is confidential now, it does so only in those from a time when it was.
func Conceal(tx *store.Tx, meeting store.ID, confidential bool, topic string) error {
	all, err := notices.GetAll(tx, slices.Collect(byMeeting.IDs(tx, meeting.String())))
	all = slices.DeleteFunc(all, func(n *Notice) bool { return !confidential && !n.Confidential })
	for _, n := range all {
		n.Topic = topic
	}
	return errors.Join(err, notices.Amend(tx, all...))
}

// Anonymize puts another name in place of a person's, in the notices that others have.
func Anonymize(tx *store.Tx, who Person, name string) error {
	keys := []string{who.key(), Person{Name: who.Name}.key()}
	ids := slices.AppendSeq(slices.Collect(byPerson.IDs(tx, keys[0])), byPerson.IDs(tx, keys[1]))
	all, err := notices.GetAll(tx, slices.Compact(slices.Sorted(slices.Values(ids))))
	for _, n := range all {
		n.People = slices.DeleteFunc(n.People, func(p Person) bool {
			theirs := slices.Contains(keys, p.key())
			if theirs && p.Name != "" {
				rename := strings.NewReplacer(p.Name, name).Replace
				n.Headline, n.Topic = fault.NewText(rename(n.Headline.Chinese), rename(n.Headline.English)), rename(n.Topic)
			}
			return theirs
		})
	}
	return errors.Join(err, notices.Put(tx, all...))
}
