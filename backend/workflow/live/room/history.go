package room

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"meetclub/backend/base/socket"
	"meetclub/backend/model/document"
)

const (
	// maxChatBytes bounds a room's chat, at some 50,000 ordinary lines. Beyond it, the oldest quarter is dropped.
	maxChatBytes = 16 << 20
	// lineOverhead is about how many bytes a line takes besides its text.
	lineOverhead = 256
	seatIDBytes  = 15

	// A page of the chat ends at whichever of these it reaches first.
	pageLines = 50
	pageBytes = 24 << 10

	// unpagedLines is how far back the snapshot reaches for a client without [ChatHistory], as in the first release.
	unpagedLines = 300
)

func (line ChatLine) bytes() int {
	seats := len(line.Mentions)
	for _, r := range line.Reactions {
		seats += len(r.Seats)
	}
	return lineOverhead + len(line.Text) + len(line.ReplyTo.Text) + seats*seatIDBytes
}

// StoreChat is the effect that adds lines to the stored chat, which is kept apart from the rest of a saved room.
// A line that has changed is added again, and the last copy counts.
type StoreChat struct {
	Lines   []ChatLine
	Replace bool // The stored lines are deleted first.
}

// Then returns the one effect that does what c and then next would do.
func (c StoreChat) Then(next StoreChat) StoreChat {
	if next.Replace {
		return next
	}
	return StoreChat{append(c.Lines, next.Lines...), c.Replace}
}

// WholeChat returns the effect that stores all of the chat anew.
func (st *State) WholeChat() StoreChat { return StoreChat{slices.Clone(st.Chat), true} }

func (st *State) setChat(lines []ChatLine) {
	st.Chat, st.chatBytes, st.chatRewritten = lines, 0, 0
	for _, line := range lines {
		st.chatBytes += line.bytes()
	}
}

func (s *step) appendLine(line ChatLine) {
	s.Chat, s.chatBytes = append(s.Chat, line), s.chatBytes+line.bytes()
	s.emit(StoreChat{Lines: []ChatLine{line}})
	if s.chatBytes > maxChatBytes {
		excess := maxChatBytes / 4
		s.deleteLines(func(oldest ChatLine) bool {
			excess -= oldest.bytes()
			return excess > 0
		})
	}
}

// deleteLines deletes the lines that pick chooses, with their files. It asks about the oldest line first.
func (s *step) deleteLines(pick func(ChatLine) bool) {
	var kept []ChatLine
	for _, line := range s.Chat {
		if pick(line) {
			s.deleteFile(line.File)
		} else {
			kept = append(kept, line)
		}
	}
	if len(kept) < len(s.Chat) {
		s.setChat(kept)
		s.emit(s.WholeChat())
	}
}

// LoadChat asks for the [ChatPage] that ends just before a line.
type LoadChat struct {
	Before int `json:"before" doc:"The id of the oldest line that the client has."`
}

func (LoadChat) Type() string  { return "loadChat" }
func (LoadChat) minRank() rank { return rankViewer }

func (c LoadChat) run(s *step, by *seat) error {
	s.send(by, s.chatBefore(c.Before, by.visibility()))
	return nil
}

// ChatPage answers a [LoadChat].
type ChatPage struct {
	Before  int        `json:"before" doc:"As it was asked for."`
	Lines   []ChatLine `json:"lines" doc:"At most 50, oldest first."`
	Earlier bool       `json:"earlier" doc:"There are more lines before these."`
}

func (ChatPage) Type() string            { return "chatPage" }
func (ChatPage) Feature() socket.Feature { return ChatHistory }

// findLine returns the place of a line in a chat, or the place where it would be.
func findLine(chat []ChatLine, id int) (int, bool) {
	return slices.BinarySearchFunc(chat, id, func(line ChatLine, id int) int { return cmp.Compare(line.ID, id) })
}

// withLine adds a line to a chat, or replaces its earlier copy.
func withLine(chat []ChatLine, line ChatLine) []ChatLine {
	i, found := findLine(chat, line.ID)
	if found {
		chat[i] = line
		return chat
	}
	return slices.Insert(chat, i, line)
}

func (st *State) chatBefore(id int, view visibility) ChatPage {
	page, bytes := ChatPage{Before: id, Lines: []ChatLine{}}, 0
	end, _ := findLine(st.Chat, id)
	for _, line := range slices.Backward(st.Chat[:end]) {
		if !view.canRead(line) {
			continue
		}
		if page.Earlier = len(page.Lines) == pageLines || bytes >= pageBytes; page.Earlier {
			break
		}
		page.Lines, bytes = append(page.Lines, view.redactLine(line)), bytes+line.bytes()
	}
	slices.Reverse(page.Lines)
	return page
}

func (st *State) latestChat(view visibility) []ChatLine {
	lines := []ChatLine{}
	for _, line := range st.Chat[max(0, len(st.Chat)-unpagedLines):] {
		if view.canRead(line) {
			lines = append(lines, view.redactLine(line))
		}
	}
	return lines
}

// publicName is the name of a line's writer wherever the line is kept. Viewers are anonymous there.
func (line ChatLine) publicName() string {
	if line.Alias != 0 {
		return fmt.Sprint("#", line.Alias)
	}
	return line.FromName
}

// public reports whether everyone in the main room can read a line.
func (line ChatLine) public() bool { return line.To == "" && !line.Panel && line.Breakout == MainRoom }

// KeptChat returns the lines that stay with the meeting afterwards. Of a file, only the name stays.
func (st *State) KeptChat() (kept []document.KeptLine) {
	for _, line := range st.Chat {
		if st.Controls.KeepChat && line.public() && line.Deleted == "" {
			kept = append(kept, document.KeptLine{At: line.At, Name: line.publicName(), Text: line.keptText()})
		}
	}
	return kept
}

// ChatFor returns all that an HTTP caller can read of the chat, for them to save.
func (st *State) ChatFor(seatKey string) (lines []document.KeptLine, err error) {
	by, err := st.byKey(seatKey, rankViewer)
	if err := cmp.Or(err, st.CheckExport()); err != nil {
		return nil, err
	}
	view := by.visibility()
	for _, line := range st.Chat {
		if !view.canRead(line) || line.Deleted != "" {
			continue
		}
		name := cmp.Or(view.redactLine(line).FromName, line.publicName())
		if line.To != "" {
			name += " → " + line.ToName
		}
		lines = append(lines, document.KeptLine{At: line.At, Name: name, Text: line.keptText()})
	}
	return lines, nil
}

// keptText returns what stays of a line after the meeting. Files are not kept, so a paper clip marks the name of one.
func (line ChatLine) keptText() string {
	if line.File.Name == "" {
		return line.Text
	}
	return strings.TrimSpace(line.Text + " 📎 " + line.File.Name)
}
