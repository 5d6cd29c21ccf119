package capture

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// maxPiece bounds the memory that an upload takes, and the work that a failed one loses.
	maxPiece = 4 << 20
	// maxHeader holds the sizes of 50,000 tracks.
	maxHeader = 4 << 20
)

// sizes maps the names of a segment's files to their lengths. The files only grow, so it identifies a state of the segment.
type sizes map[string]int64

// sizesIn looks at the timeline before the tracks, so that every track that the timeline names is in the result.
func sizesIn(segment string) (sizes, error) {
	timeline, err := os.Stat(filepath.Join(segment, timelineName))
	if errors.Is(err, fs.ErrNotExist) {
		return sizes{}, nil
	} else if err != nil {
		return nil, err
	}
	found := sizes{timelineName: timeline.Size()}
	entries, err := os.ReadDir(segment)
	for _, entry := range entries {
		if isTrack(entry.Name()) {
			info, err := os.Stat(filepath.Join(segment, entry.Name())) // On Windows, the entry of a file that is open has an old size.
			if err != nil {
				return nil, err
			}
			found[entry.Name()] = info.Size()
		}
	}
	return found, err
}

func isTrack(name string) bool {
	number, isIVF := strings.CutSuffix(name, ".ivf")
	return isIVF && strings.Trim(number, "0123456789") == ""
}

// covers reports whether s has everything that other has.
func (s sizes) covers(other sizes) bool {
	for name, size := range other {
		if s[name] < size {
			return false
		}
	}
	return true
}

// names puts the timeline last, so that a segment that is copied only in part names nothing that it lacks.
func (s sizes) names() []string {
	return slices.Sorted(maps.Keys(s)) // The name of a track starts with a digit, and so sorts before the timeline's.
}

// A piece is what a segment's files gained between two states. It is stored as this header on one line of JSON, followed
// by each file's new bytes in the order of [sizes.names].
type piece struct {
	From sizes `json:"from"`
	To   sizes `json:"to"`
}

// nextPiece goes from one state towards another, as far as one piece may.
func nextPiece(from, towards sizes) piece {
	p, room := piece{from, sizes{}}, int64(maxPiece)
	maps.Copy(p.To, from)
	for _, name := range towards.names() {
		if gain := min(towards[name]-from[name], room); gain > 0 {
			p.To[name], room = from[name]+gain, room-gain
		}
	}
	return p
}

// name sorts after the names of all the pieces that this one builds on. It is never used twice, so an upload that arrives
// late or twice cannot replace another, and only repeats some bytes.
func (p piece) name() string {
	var total int64
	for _, size := range p.To {
		total += size
	}
	return fmt.Sprintf("%015d-%s", total, rand.Text()[:10])
}

// encode reads the piece's bytes from a segment's folder.
func (p piece) encode(segment string) (*io.SectionReader, error) {
	var encoded bytes.Buffer
	if err := json.NewEncoder(&encoded).Encode(p); err != nil {
		return nil, err
	}
	for _, name := range p.To.names() {
		gain := p.To[name] - p.From[name]
		if gain == 0 {
			continue
		}
		file, err := os.Open(filepath.Join(segment, name))
		if err != nil {
			return nil, err
		}
		_, err = io.CopyN(&encoded, io.NewSectionReader(file, p.From[name], gain), gain)
		if err := cmp.Or(err, file.Close()); err != nil {
			return nil, err
		}
	}
	return io.NewSectionReader(bytes.NewReader(encoded.Bytes()), 0, int64(encoded.Len())), nil
}

// decodePiece reads a piece's header, and returns a reader of the bytes after it.
func decodePiece(stored io.Reader) (p piece, content io.Reader, err error) {
	buffered := bufio.NewReader(io.LimitReader(stored, maxHeader+maxPiece))
	header, err := buffered.ReadBytes('\n')
	if err := cmp.Or(err, json.Unmarshal(header, &p)); err != nil {
		return p, nil, err
	}
	for name, size := range p.To {
		if name != timelineName && !isTrack(name) || p.From[name] < 0 || size < p.From[name] {
			return p, nil, fmt.Errorf("its entry for %q is damaged", name)
		}
	}
	return p, buffered, nil
}

// apply writes the piece's bytes into a segment's folder. Doing so twice changes nothing.
func (p piece) apply(segment string, content io.Reader) error {
	for _, name := range p.To.names() {
		if gain := p.To[name] - p.From[name]; gain > 0 {
			if err := writeAt(filepath.Join(segment, name), p.From[name], content, gain); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeAt(path string, offset int64, content io.Reader, size int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err == nil && end < offset {
		err = errors.New("a piece before it is missing")
	}
	if err == nil {
		_, err = io.CopyN(io.NewOffsetWriter(file, offset), content, size)
	}
	return cmp.Or(err, file.Close())
}
