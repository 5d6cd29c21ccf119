package live

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"meetclub/backend/base/normalize"
	"meetclub/backend/model/images"
	"meetclub/backend/workflow/live/room"
)

func (r *Rooms) pathOf(f room.File) string { return filepath.Join(r.Files, f.ID) }

// UploadFile stores a file of a known size, and posts it to the chat.
func (r *Rooms) UploadFile(seat SeatCredentials, to room.SeatID, name string, size int64, content io.Reader) error {
	if err := r.Recordings.Check(); err != nil { // Chat files share the recordings' disk, and its reserve of free space.
		return err
	}
	f := room.File{ID: rand.Text(), Name: normalize.FileName(name), Size: size}
	started := &room.UploadStarted{SeatKey: seat.Key, To: to, File: f, Err: room.ErrNotSeated}
	if r.byNumber(seat.Number).applyAndWait(started); started.Err != nil {
		return started.Err
	}
	err := r.writeFile(f, content)
	if err == nil {
		finished := &room.UploadFinished{SeatKey: seat.Key, To: to, File: f, Image: r.imageIn(f), Err: room.ErrNotSeated}
		r.byNumber(seat.Number).applyAndWait(finished)
		err = finished.Err
	}
	if err != nil {
		_ = os.Remove(r.pathOf(f)) // If this fails, the next start of the server deletes the file.
		r.byNumber(seat.Number).applyAndWait(room.UploadFailed{File: f})
	}
	return err
}

func (r *Rooms) writeFile(f room.File, content io.Reader) error {
	out, err := os.OpenFile(r.pathOf(f), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(out, content, f.Size)
	if _, ours := errors.AsType[*os.PathError](err); err != nil && !ours {
		err = room.ErrFileCut.WithCause(err)
	}
	return errors.Join(err, out.Close())
}

// maxShownImage is the size of the largest image that is shown in place, which everybody then downloads.
const maxShownImage = 10 << 20

// imageIn returns the size of the image in a file, or the zero value if the file is not one to show.
func (r *Rooms) imageIn(f room.File) room.Image {
	file, err := os.Open(r.pathOf(f))
	if err != nil {
		return room.Image{}
	}
	defer file.Close()
	info, err := images.Inspect(file)
	if err != nil || f.Size > maxShownImage {
		return room.Image{}
	}
	return room.Image{Width: info.Width, Height: info.Height}
}

// FindFile finds a file of a running room.
func (r *Rooms) FindFile(number, id string) (name, path string, err error) {
	err = room.ErrNoFile
	r.byNumber(number).read(func(s *room.State) {
		if i := slices.IndexFunc(s.Files, func(f room.File) bool { return f.ID == id }); i >= 0 {
			name, path, err = s.Files[i].Name, r.pathOf(s.Files[i]), s.CheckExport()
		}
	})
	return name, path, err
}

// deleteOrphanFiles deletes the chat files that belong to no reopened room, such as those left by a crash.
func (r *Rooms) deleteOrphanFiles(kept []room.File) error {
	if err := os.MkdirAll(r.Files, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(r.Files)
	for _, entry := range entries {
		if !slices.ContainsFunc(kept, func(f room.File) bool { return f.ID == entry.Name() }) {
			err = errors.Join(err, os.Remove(r.pathOf(room.File{ID: entry.Name()})))
		}
	}
	return err
}
