package document

import (
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/store"
)

// FoldersOfMeeting lists the folders of all of a meeting's dates.
func FoldersOfMeeting(tx *store.Tx, meeting store.ID) ([]*Folder, error) {
	return Folders.GetAll(tx, slices.Collect(foldersByDate.Between(tx, meeting.String()+" ", meeting.String()+"!")))
}

// EditChat calls edit with each line of a folder's kept chat, and stores those for which it reports a change.
func EditChat(tx *store.Tx, folder store.ID, edit func(*KeptLine) bool) error {
	runs, err := chats.GetAll(tx, slices.Collect(chatsByFolder.IDs(tx, folder.String())))
	for _, run := range runs {
		changed := false
		for i := range run.Lines {
			changed = edit(&run.Lines[i]) || changed
		}
		if changed {
			err = errors.Join(err, chats.Put(tx, run))
		}
	}
	return err
}

// Expired lists the folders from before a time, oldest first.
func Expired(tx *store.Tx, before time.Time) []store.ID {
	return slices.Collect(foldersByAge.Between(tx, "", timeKey(before)))
}
