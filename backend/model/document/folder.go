package document

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/store"
)

// About says which date of which meeting a folder belongs to. It copies what is needed to show the folder, so that the
// folder outlives its meeting.
type About struct {
	MeetingID store.ID  `json:"meetingId"`
	Date      string    `json:"date"` // It tells the folders of one meeting apart, and sorts them.
	HostID    store.ID  `json:"hostId"`
	Topic     string    `json:"topic"`
	At        time.Time `json:"at"` // This is when the date starts.
	Watermark bool      `json:"watermark,omitempty"`

	Confidential bool `json:"confidential,omitempty"` // Nothing in the folder may be exported.
}

// Folder holds the documents and the kept chat of one date of a meeting. The console calls it the meeting's materials.
type Folder struct {
	ID store.ID `json:"id"`
	About
	EndedAt   time.Time  `json:"endedAt,omitzero"` // It is zero until the meeting has been held.
	Attendees []store.ID `json:"attendees,omitempty"`

	HasNotes bool `json:"hasNotes,omitempty"`
	HasBoard bool `json:"hasBoard,omitempty"`
	HasChat  bool `json:"hasChat,omitempty"`
}

func dateKey(meeting store.ID, date string) string { return meeting.String() + " " + date + " " }

func timeKey(t time.Time) string { return t.UTC().Format(time.RFC3339) }

var (
	foldersByDate = store.Index[Folder]{Name: "folders.date", Key: func(f *Folder) string { return dateKey(f.MeetingID, f.Date) }}
	foldersByAge  = store.Index[Folder]{Name: "folders.age", Key: func(f *Folder) string { return max(timeKey(f.At), timeKey(f.EndedAt)) }}
	foldersByUser = store.Index[Folder]{Name: "folders.user", Keys: func(f *Folder) (keys []string) {
		if f.HasNotes || f.HasBoard || f.HasChat {
			for _, user := range sortedSet(f.Attendees, f.HostID) {
				keys = append(keys, user.String())
			}
		}
		return keys
	}}
)

// Folders is the table of folders.
var Folders = store.Table[Folder]{
	Name: "folders", ID: func(f *Folder) *store.ID { return &f.ID }, ErrNotFound: ErrNoDocument,
	Indexes: []store.Index[Folder]{foldersByDate, foldersByAge, foldersByUser},
	Digest:  func(f *Folder) store.Digest { return store.Digest{Names: []string{f.Topic}} },
}

func sortedSet(ids []store.ID, more ...store.ID) []store.ID {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids, more))))
}

// FindFolder returns the folder of a meeting's date. If there is none, it returns a new one that has not been stored.
func FindFolder(tx *store.Tx, about About) (*Folder, error) {
	f, err := Folders.Find(tx, foldersByDate, dateKey(about.MeetingID, about.Date))
	if errors.Is(err, ErrNoDocument) {
		return &Folder{About: about}, nil
	}
	return f, err
}

// FoldersOf returns the filter for the folders with something in them whose meeting a user has hosted or attended.
func FoldersOf(tx *store.Tx, user store.ID, keywords string) store.Filter {
	return store.Filter{Keywords: keywords}.Only(slices.Collect(foldersByUser.IDs(tx, user.String())))
}

// FoldersOfMeeting lists the folders of all of a meeting's dates.
func FoldersOfMeeting(tx *store.Tx, meeting store.ID) ([]*Folder, error) {
	return Folders.GetAll(tx, slices.Collect(foldersByDate.Between(tx, meeting.String()+" ", meeting.String()+"!")))
}

// Expired lists the folders from before a time, oldest first.
func Expired(tx *store.Tx, before time.Time) []store.ID {
	return slices.Collect(foldersByAge.Between(tx, "", timeKey(before)))
}

// EarlierNotes returns the latest folder of an earlier date of the same meeting that has notes, or nil.
func (f *Folder) EarlierNotes(tx *store.Tx) (*Folder, error) {
	earlier := slices.Collect(foldersByDate.Between(tx, f.MeetingID.String()+" ", dateKey(f.MeetingID, f.Date)))
	for _, id := range slices.Backward(earlier) {
		if other, err := Folders.Get(tx, id); err != nil || other.HasNotes {
			return other, err
		}
	}
	return nil, nil
}

func noteContents(tx *store.Tx, folder store.ID, kind Kind) error {
	f, err := Folders.Get(tx, folder)
	if err != nil {
		return err
	}
	f.HasNotes, f.HasBoard = f.HasNotes || kind == Notes, f.HasBoard || kind == Board
	return Folders.Put(tx, f)
}

// Close records the end of a run of the meeting: who attended, and its chat if that is kept. It deletes the marks. A
// meeting in which nobody opened a document and no chat is kept gets no folder.
func Close(tx *store.Tx, about About, at time.Time, attendees []store.ID, chat []KeptLine) error {
	f, err := FindFolder(tx, about)
	if err != nil || f.ID == 0 && len(chat) == 0 {
		return err
	}
	if about.Confidential && !f.Confidential {
		f.Attendees = nil // An earlier run on this date was open to people who may not read this one's notes.
	}
	about.Confidential = about.Confidential || f.Confidential
	f.About, f.EndedAt, f.Attendees, f.HasChat = about, at, sortedSet(f.Attendees, attendees...), f.HasChat || len(chat) > 0
	if err := Folders.Put(tx, f); err != nil {
		return err
	}
	return errors.Join(keepChat(tx, f.ID, chat), deleteDocuments(tx, f.ID, func(d *Document) bool { return d.Kind == Marks }))
}

// DeleteFolder deletes a folder with everything in it.
func DeleteFolder(tx *store.Tx, id store.ID) error {
	return errors.Join(deleteDocuments(tx, id, func(*Document) bool { return true }), deleteAll(tx, &chats, chatsByFolder, id), Folders.Delete(tx, id))
}

// DeletePrepared deletes the folders of those dates of a meeting that were never held.
func DeletePrepared(tx *store.Tx, meeting store.ID) error {
	all, err := FoldersOfMeeting(tx, meeting)
	for _, f := range all {
		if f.EndedAt.IsZero() {
			err = errors.Join(err, DeleteFolder(tx, f.ID))
		}
	}
	return err
}

// MovePrepared gives another meeting the folders of those dates, from one on, that have not been held.
func MovePrepared(tx *store.Tx, from, to store.ID, firstDate string) error {
	all, err := Folders.GetAll(tx, slices.Collect(foldersByDate.Between(tx, dateKey(from, firstDate), from.String()+"!")))
	all = slices.DeleteFunc(all, func(f *Folder) bool { return !f.EndedAt.IsZero() })
	for _, f := range all {
		f.MeetingID = to
	}
	return errors.Join(err, Folders.Put(tx, all...))
}

// HandOver makes a user the host of all of a meeting's folders, so that they are in that user's list.
func HandOver(tx *store.Tx, meeting, host store.ID) error {
	all, err := FoldersOfMeeting(tx, meeting)
	for _, f := range all {
		f.HostID = host
	}
	return errors.Join(err, Folders.Put(tx, all...))
}
