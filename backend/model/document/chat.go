package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"meetclub/backend/base/store"
)

// KeptLine is a chat message as it is kept after a meeting, or saved to a file.
type KeptLine struct {
	At   time.Time `json:"at"`
	Name string    `json:"name"`
	Text string    `json:"text"`
}

// A keptChat is the public chat of one run of a meeting.
type keptChat struct {
	ID     store.ID   `json:"id"`
	Folder store.ID   `json:"folder"`
	Lines  []KeptLine `json:"lines"`
}

var (
	chatsByFolder = store.Index[keptChat]{Name: "folderChats.folder", Key: func(c *keptChat) string { return c.Folder.String() }}
	chats         = store.Table[keptChat]{
		Name: "folderChats", ID: func(c *keptChat) *store.ID { return &c.ID }, ErrNotFound: errors.New("no such chat"), Indexes: []store.Index[keptChat]{chatsByFolder},
	}
)

func keepChat(tx *store.Tx, folder store.ID, lines []KeptLine) error {
	if len(lines) == 0 {
		return nil
	}
	return chats.Put(tx, &keptChat{Folder: folder, Lines: lines})
}

// ChatOf returns a folder's kept chat, oldest line first.
func ChatOf(tx *store.Tx, folder store.ID) (lines []KeptLine, err error) {
	runs, err := chats.GetAll(tx, slices.Collect(chatsByFolder.IDs(tx, folder.String())))
	for _, run := range runs {
		lines = append(lines, run.Lines...)
	}
	return lines, err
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

// ChatText returns a chat as a text file, with its times in zone. Every line of a message is indented, so that no
// message can pass for somebody else's.
func ChatText(lines []KeptLine, zone *time.Location) []byte {
	text := []byte("\ufeff") // Windows programs need the byte order mark.
	for _, line := range lines {
		text = fmt.Appendf(text, "%s %s\r\n\t%s\r\n", line.At.In(zone).Format(time.DateTime), line.Name, strings.ReplaceAll(line.Text, "\n", "\r\n\t"))
	}
	return text
}
