package capture

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"meetclub/backend/base/blob"
)

// fetchedName is an empty file in a segment that came from the store. The store may have more of such a segment by now.
const fetchedName = "fetched"

// A Replica is a capture's copy in a store. A store cannot append, so each segment is a folder of pieces there. Only one
// machine ever records a segment, and several may upload or fetch it at once. The methods are safe for concurrent use.
type Replica struct {
	Folder string // the capture on this machine
	Store  blob.Store
	Name   string // the capture's folder in the store

	mu     sync.Mutex
	stored map[int]sizes // what the store is known to have of each segment
}

func (r *Replica) path(segment int) string { return filepath.Join(r.Folder, segmentName(segment)) }

// RecordedHere reports whether the segment in the folder is the original, and so has all that there is of it.
func (r *Replica) RecordedHere(segment int) bool {
	_, timelineErr := os.Stat(filepath.Join(r.path(segment), timelineName))
	_, fetchedErr := os.Stat(filepath.Join(r.path(segment), fetchedName))
	return timelineErr == nil && fetchedErr != nil
}

// Upload sends the store what it lacks of the segments that were recorded here. They may still be growing.
func (r *Replica) Upload(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stored == nil {
		r.stored = map[int]sizes{}
	}
	for _, segment := range Segments(r.Folder) {
		if r.RecordedHere(segment) {
			if err := r.uploadSegment(ctx, segment); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Replica) uploadSegment(ctx context.Context, segment int) error {
	folder := path.Join(r.Name, segmentName(segment))
	if r.stored[segment] == nil {
		pieces, err := r.Store.List(ctx, folder)
		if err != nil {
			return err
		}
		if r.stored[segment], err = r.stateAfter(ctx, folder, pieces); err != nil {
			return err
		}
	}
	current, err := sizesIn(r.path(segment))
	for err == nil && !r.stored[segment].covers(current) {
		next := nextPiece(r.stored[segment], current)
		var content *io.SectionReader
		if content, err = next.encode(r.path(segment)); err != nil {
			break
		}
		if err = r.Store.Put(ctx, path.Join(folder, next.name()), content); err == nil {
			r.stored[segment] = next.To
		}
	}
	return err
}

// stateAfter returns the state that a segment's pieces add up to.
func (r *Replica) stateAfter(ctx context.Context, folder string, pieces []blob.Info) (state sizes, err error) {
	if len(pieces) == 0 {
		return sizes{}, nil
	}
	err = r.read(ctx, path.Join(folder, pieces[len(pieces)-1].Name), func(p piece, _ io.Reader) error {
		state = p.To
		return nil
	})
	return state, err
}

func (r *Replica) read(ctx context.Context, name string, use func(piece, io.Reader) error) error {
	file, err := r.Store.Open(ctx, name)
	if err != nil {
		return err
	}
	defer file.Close()
	p, content, err := decodePiece(file)
	if err == nil {
		err = use(p, content)
	}
	if err != nil {
		return fmt.Errorf("the piece %s: %w", name, err)
	}
	return nil
}

// elsewhere lists the pieces of the segments that were not recorded here.
func (r *Replica) elsewhere(ctx context.Context) (map[int][]blob.Info, error) {
	listed, err := r.Store.List(ctx, r.Name)
	pieces := map[int][]blob.Info{}
	for _, file := range listed {
		folder, name, _ := strings.Cut(file.Name, "/")
		if segment, err := strconv.Atoi(folder); err == nil && segment > 0 && !r.RecordedHere(segment) {
			pieces[segment] = append(pieces[segment], blob.Info{Name: name, Size: file.Size})
		}
	}
	return pieces, err
}

// SizeElsewhere returns how many bytes the store has of the segments that were not recorded here.
func (r *Replica) SizeElsewhere(ctx context.Context) (bytes int64, err error) {
	segments, err := r.elsewhere(ctx)
	for _, pieces := range segments {
		for _, file := range pieces {
			bytes += file.Size
		}
	}
	return bytes, err
}

// Fetch copies into the folder what it lacks of the segments that were not recorded here. It calls checkSpace before each
// piece, and stops at an error from it.
func (r *Replica) Fetch(ctx context.Context, checkSpace func() error) error {
	segments, err := r.elsewhere(ctx)
	for segment, pieces := range segments {
		if err := r.fetchSegment(ctx, segment, pieces, checkSpace); err != nil {
			return err
		}
	}
	return err
}

func (r *Replica) fetchSegment(ctx context.Context, segment int, pieces []blob.Info, checkSpace func() error) error {
	folder, local := path.Join(r.Name, segmentName(segment)), r.path(segment)
	stored, storedErr := r.stateAfter(ctx, folder, pieces)
	here, hereErr := sizesIn(local)
	if err := cmp.Or(storedErr, hereErr); err != nil || here.covers(stored) {
		return err
	}
	if err := cmp.Or(os.MkdirAll(local, 0o700), os.WriteFile(filepath.Join(local, fetchedName), nil, 0o600)); err != nil {
		return err
	}
	for _, file := range pieces {
		if err := checkSpace(); err != nil {
			return err
		}
		if err := r.read(ctx, path.Join(folder, file.Name), func(p piece, content io.Reader) error { return p.apply(local, content) }); err != nil {
			return err
		}
	}
	return nil
}
