package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/images"
	"meetclub/backend/workflow/live/room"
)

// files returns the chat's files. Each stays on the disk that received it until its room ends, and a remote store gets a copy.
func (r *Rooms) files() blob.Area { return r.Recordings.Area(r.Files, "chat") }

func (r *Rooms) pathOf(f room.File) string { return r.files().Local.Path(f.ID) }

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
		r.copyToStore(f)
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

// OpenFile opens a file of a running room. The caller must close it.
func (r *Rooms) OpenFile(ctx context.Context, number, id string) (name string, content *blob.File, err error) {
	err = room.ErrNoFile
	r.byNumber(number).read(func(s *room.State) {
		if i := slices.IndexFunc(s.Files, func(f room.File) bool { return f.ID == id }); i >= 0 {
			name, err = s.Files[i].Name, s.CheckExport()
		}
	})
	if err != nil {
		return "", nil, err
	}
	content, err = r.files().Open(ctx, id)
	return name, content, err
}

// copyToStore uploads a file before it is posted, so that it outlives this machine. If the store is down or slow, the file
// is posted anyway, and [Rooms.SyncFiles] uploads it later.
func (r *Rooms) copyToStore(f room.File) {
	defer r.storeIsEmpty.Store(false)
	if r.Recordings.Remote == nil || r.Recordings.Failing() {
		return
	}
	ctx, cancel := context.WithTimeout(r.ctx, 20*time.Second)
	defer cancel()
	if err := r.files().Upload(ctx, f.ID); err != nil {
		r.Log.Warn("a chat file will be uploaded later", "error", err)
	}
}

// filesSweptAt is when chat files were last deleted from the remote store.
var filesSweptAt = store.Value[time.Time]{Name: "rooms.filesSwept"}

// SyncFiles makes the remote store hold exactly the files of the running rooms. So an upload or a deletion that was missed,
// by this node or another, needs no record. It must not run while the rooms are being closed.
func (r *Rooms) SyncFiles(ctx context.Context, now time.Time) (err error) {
	if r.Recordings.Remote == nil || r.Recordings.Failing() || r.storeIsEmpty.Swap(true) {
		return nil
	}
	wanted := map[string]int64{}
	defer func() {
		if err != nil || len(wanted) > 0 {
			r.storeIsEmpty.Store(false)
		}
	}()
	// A room lists a file before it is uploaded. So the store is listed first, or a new file could look unwanted.
	files := r.files()
	stored, storedErr := files.Remote.List(ctx, "")
	for _, running := range r.all() {
		running.read(func(s *room.State) {
			for _, f := range s.Files {
				wanted[f.ID] = f.Size
			}
		})
	}
	local, localErr := files.Local.List(ctx, "")
	if err := cmp.Or(storedErr, localErr); err != nil {
		return err
	}
	for _, file := range local {
		if size, isWanted := wanted[file.Name]; isWanted && size == file.Size && !slices.Contains(stored, file) {
			err = errors.Join(err, files.Upload(ctx, file.Name))
		}
	}
	unwanted := slices.DeleteFunc(stored, func(file blob.Info) bool { return wanted[file.Name] > 0 })
	if len(unwanted) == 0 {
		return err
	}
	// The write fails on a node that has stopped leading without knowing it, and whose rooms are therefore out of date.
	if err := r.DB.Update(func(tx *store.Tx) error { return filesSweptAt.Put(tx, now) }); err != nil {
		return err
	}
	for _, file := range unwanted {
		err = errors.Join(err, files.Remote.Delete(ctx, file.Name))
	}
	return err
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
