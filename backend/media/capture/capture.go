// Package capture writes a room's tracks to a folder as they arrive, and reads them back. It gets the tracks through
// [media.Room.Tap], so it works with either engine, and it touches nothing outside the folder that it is given. It
// decodes nothing and only appends, so a process that is killed leaves a capture that is shorter but still valid.
//
// A capture has one numbered subfolder for each segment, which is the stretch from a start or a resume to the next
// pause. A segment holds one IVF file for each track, and a timeline with one JSON [Event] on each line. Package
// compose turns a capture into an MP4. A [Replica] copies a capture to a store while it grows, and back to another machine.
package capture

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"meetclub/backend/media"
)

const timelineName = "timeline.jsonl"

// Participant is someone on the stage, that is, someone who appears in the recording.
type Participant struct {
	Peer    media.PeerID `json:"peer"`
	Name    string       `json:"name"`
	Camera  bool         `json:"camera,omitempty"`
	Sharing bool         `json:"sharing,omitempty"`
}

// ChatMessage is a message in the public chat.
type ChatMessage struct {
	ID      int    `json:"id,omitempty"`
	Deleted bool   `json:"deleted,omitempty"` // The message with this ID is left out of the recording.
	Name    string `json:"name"`
	Text    string `json:"text"`
}

// Track is a captured track, and the IVF file that holds its frames.
type Track struct {
	media.TrackInfo
	File string `json:"file"`
}

// Event is one line of a timeline. An event with only a time is a heartbeat, which shows that the segment was still
// being recorded.
type Event struct {
	At    time.Duration  `json:"at"`             // since the segment began
	Began time.Time      `json:"began,omitzero"` // when that was; only the first event has it
	Track *Track         `json:"track,omitempty"`
	Stage *[]Participant `json:"stage,omitempty"` // everyone who is on the stage from now on
	Chat  *ChatMessage   `json:"line,omitempty"`

	ClearMarks bool                       `json:"clearMarks,omitempty"`
	Marks      map[string]json.RawMessage `json:"marks,omitempty"` // changed marks over the shared screen, by ID; null for one that was erased
}

// Segment is one uninterrupted stretch of a capture, as read back from disk.
type Segment struct {
	Began  time.Time // zero in a capture of the first release
	Events []Event
	Length time.Duration
}

func segmentName(number int) string { return fmt.Sprintf("%05d", number) }

// Segments returns the numbers of the segments that are in a folder, in order.
func Segments(folder string) (numbers []int) {
	entries, _ := os.ReadDir(folder) // The folder does not exist until the first segment.
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil && number > 0 {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// Length returns how long the part of a segment is that is in a folder. It is 0 if none of it can be read.
func Length(folder string, segment int) time.Duration {
	read, _ := readSegment(filepath.Join(folder, segmentName(segment)))
	return read.Length
}

// Read returns the segments of the capture in a folder, in order. Each [Track.File] in them is a full path.
func Read(folder string) (segments []Segment, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		segment, err := readSegment(filepath.Join(folder, entry.Name()))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		segments = append(segments, segment)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return segments, err
}

func readSegment(folder string) (segment Segment, err error) {
	file, err := os.Open(filepath.Join(folder, timelineName))
	if err != nil {
		return segment, err
	}
	defer file.Close()
	for lines := json.NewDecoder(bufio.NewReader(file)); ; {
		var e Event
		if lines.Decode(&e) != nil { // This is the end of the file, or a last line that a crash cut short.
			return segment, nil
		}
		if !e.Began.IsZero() {
			segment.Began = e.Began
		}
		if e.Track != nil {
			e.Track.File = filepath.Join(folder, e.Track.File)
		}
		segment.Events, segment.Length = append(segment.Events, e), e.At
	}
}
